"""Draws from an index what example queries are made of, the most important first."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from hayoo.answers.hits import Hit
from hayoo.answers.snapshot import Snapshot
from hayoo.common.errors import QueryError
from hayoo.common.naming import dotted
from hayoo.index.format import fields, scopes
from hayoo.index.format.queries import all_of, any_of
from hayoo.index.format.sites import Site
from hayoo.model.grammar import Heading, TypeSyntaxError
from hayoo.model.kinds import SECTION

_POOL = 100
_PLAIN_NAME = r"[^\W\d_]\w{2,}"
_SHORT_TYPE = 32


class Typed(NamedTuple):
    """A function's type, as a query in its language writes it."""

    name: str
    arguments: list[str]
    result: str
    separator: str

    @property
    def text(self) -> str:
        return f"{self.separator.join(self.arguments)} -> {self.result}"


class Specimens:
    """Of one programming language, or of the whole index. Each kind is fetched when first used."""

    def __init__(self, snapshot: Snapshot, language: str = "") -> None:
        self.snapshot, self._language = snapshot, language

    def best(self, filters: str, count: int = 10) -> list[Hit]:
        try:
            language = f"language:{self._language}" if self._language else ""
            return list(self.snapshot.search(f"{filters} {language}", limit=count))
        except QueryError:
            return []

    @cached_property
    def by_language(self) -> list["Specimens"]:
        languages = sorted(self.snapshot.generation.languages, key=lambda each: each.precedence)
        return [Specimens(self.snapshot, each.name) for each in languages]

    @cached_property
    def functions(self) -> list[Hit]:
        """Where there are none, any other names stand in."""
        found = self.best("kind:function", _POOL)
        found = found or self.best(f"-kind:package -kind:{SECTION}", _POOL)
        return [hit for hit in found if re.fullmatch(_PLAIN_NAME, hit.name)]

    @cached_property
    def imported(self) -> list[Hit]:
        """The functions that have a module. Built-ins come last, since nobody qualifies them."""
        found = (hit for hit in self.functions if hit.module)
        return sorted(found, key=lambda hit: hit.module in hit._rules.always_imported)

    @cached_property
    def types(self) -> list[Hit]:
        return [hit for hit in self.best("kind:class kind:type", 30) if hit.name.isidentifier()]

    @cached_property
    def headings(self) -> list[str]:
        """The words of sections' headings, without their numbers."""
        sections = self.best(f"kind:{SECTION}", 30)
        headings = (re.sub(r"^[\d. ]+", "", hit.name) for hit in sections)
        return [heading.lower() for heading in headings if re.fullmatch(r"\w[\w ]+", heading)]

    @cached_property
    def names(self) -> list[str]:
        """An index of prose has only words."""
        words = (word for heading in self.headings for word in heading.split() if len(word) > 3)
        return [hit.name for hit in self.functions] or list(words)

    @cached_property
    def sentences(self) -> list[list[str]]:
        """The words of short summaries, and then the first words of longer ones."""
        summaries = (hit.summary.lower().removesuffix(".").split() for hit in self.functions)
        plain = [words for words in summaries if len(words) > 3 and "".join(words).isalpha()]
        return [words[:6] for words in sorted(plain, key=lambda words: len(words) > 6)]

    @cached_property
    def sites(self) -> list[Site]:
        generation = self.snapshot.generation
        ranked = sorted(range(len(generation.site_ranks)), key=lambda n: -generation.site_ranks[n])
        return [site for site in map(generation.site, ranked[:30]) if site.is_current]

    @cached_property
    def typed(self) -> list[Typed]:
        """The plainest first: short, starting with a named type, and with two arguments."""
        found = (typed for hit in self.functions if (typed := _typed(hit)))
        return sorted(
            found,
            key=lambda t: (
                len(t.text) > _SHORT_TYPE,
                len(t.arguments[0]) < 3,
                len(t.arguments) != 2,
            ),
        )

    @cached_property
    def results(self) -> list[str]:
        """The names of types that functions return."""
        found = (typed.result for typed in self.typed)
        return [name for name in dict.fromkeys(found) if name.isalnum() and len(name) > 2]

    def commonest(self, prefix: str) -> list[str]:
        """Return the values of a filter."""
        terms = self.snapshot.text.engine.terms(fields.SCOPE, prefix)
        values = (term.removeprefix(prefix) for term, _ in sorted(terms, key=lambda t: -t[1]))
        # A `version_set` is no source's name.
        return [value for value in values if prefix != scopes.SET or "@" not in value]

    def aliased(self) -> Iterator[str]:
        """Yield functions under the names that the docs' examples give their modules or types."""
        aliases = self.snapshot.generation.aliases
        for home in [*self.best("kind:module", 30), *self.types] if aliases else ():
            names = [a for a in aliases.get(home.name, ()) if _abbreviates(a, home.name)]
            for alias in names[:1]:
                for name in self._functions_under(home.qualified_name)[:1]:
                    yield f"{alias}.{name}"

    def inherited(self) -> Iterator[str]:
        """Yield methods under the names of types that have them only from an ancestor."""
        for hit in self.types:
            for ancestor in self.snapshot.generation.ancestors(hit._scored.number)[:1]:
                for name in self._functions_under(ancestor.path):
                    if not self.snapshot.text.has_name(hit.name, name):
                        yield f"{hit.name}{hit._rules.member_separator}{name}"

    def _functions_under(self, path: str) -> list[str]:
        index = self.snapshot.text
        kinds = any_of([index.scope(scopes.KIND, kind) for kind in ("function", "method")])
        numbers = index.most_important(all_of([index.under(path), kinds]), 10)
        names = (each.name for _, each in self.snapshot.generation.definitions(numbers))
        return [name for name in names if re.fullmatch(_PLAIN_NAME, name)]


def _abbreviates(alias: str, path: str) -> bool:
    """`pd` for `pandas` explains itself, and `x` or `result` does not."""
    name = dotted(path).rpartition(".")[2]
    fits = re.match(".*".join(map(re.escape, alias)), name, re.IGNORECASE)
    return bool(fits) and len(alias) < len(name) and (len(alias) > 1 or alias.isupper())


def _typed(hit: Hit) -> Typed | None:
    grammar, entry = hit._rules.grammar, hit._definition
    if not grammar or not entry.signature:
        return None
    around = entry.name, entry.kind, hit.module or "", entry.parent, entry.owner
    try:
        signatures = grammar.heading(Heading(entry.signature, *around))
    except TypeSyntaxError:
        return None
    if not signatures:
        return None
    scheme, constructors, variables = signatures[0]
    names = {number: each.name for number, each in enumerate(constructors)}
    names |= {-1 - number: name for number, name in enumerate(variables)}
    terms = *scheme.arguments, scheme.result
    *arguments, result = (grammar.show(term, lambda head: names.get(head, "_")) for term in terms)
    # Types with wildcards, tuples or functions in them are harder to read.
    if not arguments or re.search(r"\b_\b|->|\(", " ".join([*arguments, result])):
        return None
    return Typed(hit.name, arguments, result, " -> " if grammar.is_curried else ", ")
