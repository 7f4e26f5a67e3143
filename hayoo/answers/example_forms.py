"""The forms of query that the start page and the help illustrate, and how to make one of each."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from hayoo.answers.specimens import Specimens
from hayoo.index.format import scopes

# Offers queries of one form, the best first.
Draw = Callable[[Specimens], Iterable[str]]


class Form(NamedTuple):
    meaning: str
    # Each gives one example.
    draws: list[Draw]
    # If given, an example must be read in this way.
    read_as: str = ""
    is_per_language: bool = False
    is_misspelt: bool = False


def _names(pattern: str = "{}") -> Draw:
    return lambda found: map(pattern.format, found.names)


def _starts(pattern: str = "{}") -> Draw:
    return lambda found: (pattern.format(name[:-2]) for name in found.names if len(name) > 5)


def _typos(pattern: str = "{}") -> Draw:
    """Swap the third letter and the fourth."""
    return lambda found: (
        pattern.format(name[:2] + name[3] + name[2] + name[4:])
        for name in found.names
        if len(name) > 5 and name.isalpha() and name[2] != name[3]
    )


def _types(pattern: str) -> Draw:
    return lambda found: (pattern.format(hit.name) for hit in found.types)


def _results(pattern: str) -> Draw:
    return lambda found: map(pattern.format, found.results)


def _values(pattern: str, prefix: str) -> Draw:
    return lambda found: map(pattern.format, found.commonest(prefix))


def _parts(found: Specimens) -> Iterator[str]:
    for name in found.names:
        if len(parts := re.findall(r"[A-Z]?[a-z]{3,}", name)) > 1:
            yield " ".join(parts).lower()


def _operators(found: Specimens) -> Iterator[str]:
    yield from (f"({hit.name})" for hit in found.best("kind:operator"))
    for language in found.snapshot.generation.languages:
        yield from list(language.operator_names)[:2]


def _qualified(found: Specimens) -> Iterator[str]:
    return (hit.qualified_name for hit in found.imported if hit.qualified_name != hit.name)


def _path_ends(found: Specimens) -> Iterator[str]:
    for name in _qualified(found):
        if end := re.search(r"(?<=[.:])\w+(?:\.|::|#)\w+$", name):
            yield end[0]


def _imports(found: Specimens) -> Iterator[str]:
    for hit in found.types:
        if hit.module and hit._rules.name_import:
            yield from filter(None, [hit._rules.import_line(hit._definition, hit.module)])


def _constructions(found: Specimens) -> Iterator[str]:
    for language in found.snapshot.generation.languages:
        if keyword := language.constructor_keyword:
            for hit in found.best(f"kind:constructor language:{language.name}", 2):
                yield f"{keyword} {hit.name}()"


def _sentences(found: Specimens) -> Iterator[str]:
    return map(" ".join, found.sentences)


def _neighbours(pattern: str) -> Draw:
    """Two words that occur side by side. Short ones are mostly stop words."""
    return lambda found: (
        pattern.format(*pair)
        for words in [*found.sentences, *map(str.split, found.headings)]
        for pair in pairwise(words)
        if min(map(len, pair)) > 4
    )


def _signatures(found: Specimens) -> Iterator[str]:
    return (typed.text for typed in found.typed)


def _wildcards(found: Specimens) -> Iterator[str]:
    return (typed._replace(arguments=["_", *typed.arguments[1:]]).text for typed in found.typed)


def _signature_starts(found: Specimens) -> Iterator[str]:
    """Only for the languages whose signatures are not parsed."""
    for hit in found.functions:
        if not hit._rules.grammar and (start := (hit.signature or "").partition("(")[0]):
            yield f"signature:{start}"


def _instances(pattern: str, kind: str) -> Draw:
    def draw(found: Specimens) -> Iterator[str]:
        if found.snapshot.text.has_scope(scopes.KIND, "instance"):
            for instance in found.best("kind:instance", 1):
                hits = found.best(f"kind:{kind} language:{instance.language}")
                yield from (pattern.format(hit.name) for hit in hits)

    return draw


def _in_package(pattern: str) -> Draw:
    def draw(found: Specimens) -> Iterator[str]:
        homes = [(hit.name, hit.package, hit.version) for hit in found.functions]
        homes += [("", site.package, site.version) for site in found.sites]
        for name, package, version in homes:
            if version or "{version}" not in pattern:
                yield pattern.format(name=name, package=package, version=version).strip()

    return draw


def _in_module(pattern: str) -> Draw:
    return lambda found: (pattern.format(name=h.name, module=h.module) for h in found.imported)


def _prose_languages(found: Specimens) -> Iterator[str]:
    sections = found.snapshot.text.sections
    return (f"language:{code}" for code in sorted(sections, key=lambda code: -sections[code]))


def _categories(found: Specimens) -> Iterator[str]:
    for site in found.sites:
        yield from (f"category:{word}" for word in re.findall(r"\w+", site.category.lower()))


START = [
    Form("a name", [lambda found: (hit.name for hit in found.functions)]),
    Form("a type", [_signatures], "type"),
    Form("the start of a name", [_starts()]),
    Form("what it does", [_sentences]),
    Form("a qualified name", [_qualified]),
    Form("everything in a module", [_in_module("+{module}")]),
    Form("the instances of a class", [_instances("instance {}", "class")], "instances"),
    Form("a heading in a guide", [lambda found: found.headings]),
]

HELP = {
    "Names": [
        Form("A name or its start. Then parts of names, then descriptions.", [_names(), _starts()]),
        Form("Several parts of a name, in any order.", [_parts]),
        Form("An operator, or what defines it.", [_operators]),
        Form("A typo is corrected, unless it is in quotes.", [_typos()], is_misspelt=True),
        Form("Names and words within a typo or two.", [_typos("~{}")]),
        Form("Names in exactly this case.", [_types("!{}")]),
        Form("A kind, and then a name.", [lambda f: (f"{h.kind}:{h.name}" for h in f.types)]),
    ],
    "Qualified names": [
        Form("As its language writes it.", [_qualified], is_per_language=True),
        Form("The end of a path is enough.", [_path_ends]),
        Form(
            "By an alias or a variable from the docs' examples.",
            [Specimens.aliased],
            is_per_language=True,
        ),
        Form("A member that a type has from another.", [Specimens.inherited], is_per_language=True),
        Form("A pasted call counts as its name.", [_names("{}(x)"), _constructions]),
        Form("A pasted import counts as its name.", [_imports], "path", is_per_language=True),
    ],
    "Words": [
        Form("A sentence. Not every word need occur.", [_sentences]),
        Form("A heading in a guide.", [lambda found: found.headings]),
        Form("A phrase.", [_neighbours('"{} {}"')]),
        Form(
            "Logic, in capitals. Brackets group.",
            [_neighbours("{} AND {}"), _neighbours("{} OR {}"), _neighbours("{} NOT {}")],
        ),
        Form("Only in these contexts.", [_names("name:{}"), _names("name,description:{}")]),
    ],
    "Types": [
        Form(
            "A type in its own language's notation, with any receiver as the first argument. "
            "Variable names and argument order are free. General types and synonyms match too.",
            [_signatures],
            "type",
            is_per_language=True,
        ),
        Form("An underscore fits anything.", [_wildcards], "type"),
        Form("What makes one.", [_results("-> {}")], "type"),
        Form("What takes one.", [_results("{} ->")], "type"),
        Form(
            "A name and a type.",
            [lambda found: (f"{typed.name} :: {typed.text}" for typed in found.typed)],
            "name and type",
        ),
        Form("A type with no arrow.", [_results(":: {}")], "type"),
        Form(
            "The instances of a class, or of a type.",
            [_instances("instance {}", "class"), _instances("instance _ {}", "type")],
            "instances",
        ),
        Form("The start of a signature, as written.", [_signature_starts], is_per_language=True),
    ],
    "Filters": [
        Form("In a package.", [_in_package("{name} +{package}")]),
        Form("In that version of it.", [_in_package("{name} +{package}-{version}")]),
        Form("Not defined in a package.", [_in_package("{name} -{package}")]),
        Form(
            "In a module or below it. Alone, everything in the module.",
            [_in_module("{name} +{module}"), _in_module("+{module}")],
        ),
        Form("Of one kind.", [lambda found: (f"kind:{hit.kind}" for hit in found.types)]),
        Form(
            "Modules only, or packages only.", [lambda _: ["is:module"], lambda _: ["is:package"]]
        ),
        Form(
            "In one language, or in prose of one.",
            [_values("language:{}", scopes.LANGUAGE), _prose_languages],
        ),
        Form("The whole name must match.", [_names("{} is:exact")]),
        Form(
            "Only what is deprecated, or none of that.",
            [lambda _: ["is:deprecated"], _names("{} -is:deprecated")],
        ),
        Form(
            "What was added in a release, or in that and later ones.",
            [_values("since:{}", scopes.SINCE), _values("since:{}+", scopes.SINCE)],
        ),
        Form("In packages of one category.", [_categories]),
        Form("In a named set of packages.", [_values("set:{}", scopes.SET)]),
    ],
}
