"""Finds what a name stands for, to the letter. Unlike a search, it guesses nothing."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hayoo.answers.address import Address, read_address
from hayoo.answers.hits import Hit
from hayoo.answers.snapshot import Snapshot
from hayoo.common import limits
from hayoo.common.errors import QueryError
from hayoo.common.naming import dotted, has_stray_bytes, is_version, version_key
from hayoo.common.patterns import lazy
from hayoo.index.format import scopes
from hayoo.index.format.generation import Ancestor, Generation, Module, Place, StoredDefinition
from hayoo.index.format.queries import all_of
from hayoo.languages import language
from hayoo.model.kinds import CONTAINERS, KIND_GROUPS, SECTION
from hayoo.search.qualifiers import type_of

_SEPARATOR = lazy(r"(?<=[\w'$\])])(?:\.|::|#)(?=.)")
# `vec!`, `Vec<T>::new` and `@cache`, less what is no part of the name.
_DRESSING = lazy(r"(?<=\w)(?:!(?=\(|$)|(?:::)?<[\w\s,.:?&'<>\[\]]*>)|^@(?=\w)|(?<=\));$")
# `Data.Map.(!)` and `(Data.Map.!)`.
_BRACKETED_OPERATOR = lazy(r"(?:^|(?<=\.))\(((?:\w+\.)*[^\w\s(),]+)\)$")
_STRING_OR_CHARACTER = lazy(r""""(?:[^"\\]|\\.)*"|(?<!\w)'(?:[^'\\]|\\.)*'|.""")
# Python's reader writes these into the declaration of their class.
_MOST_NAMESAKES = 200
# From a name to its owner, to that one's type or alias, and so on.
_MOST_STEPS = 5
_MOST_PATHS = 5


class Match(NamedTuple):
    number: int
    definition: StoredDefinition
    place: Place
    # The name is its whole one, and not only the end of that.
    is_whole: bool = True
    # How the name leads to it, if it is another's: "inherited from NDFrame".
    way: str = ""
    # The type that was asked for, which inherits it.
    heir: "Match | None" = None


class Found(NamedTuple):
    """One entry, and how a name leads to it."""

    overloads: list[Hit]
    way: str = ""
    heir: Hit | None = None


class Lookup:
    def __init__(self, snapshot: Snapshot, text: str) -> None:
        self.snapshot, self._generation = snapshot, snapshot.generation
        text = " ".join(text.replace("\N{BYTE ORDER MARK}", "").split()).strip("`")
        if not text or len(text) > limits.QUERY_CHARACTERS or has_stray_bytes(text):
            raise QueryError(f"Give a name of 1 to {limits.QUERY_CHARACTERS} characters, in UTF-8.")
        address = read_address(text)
        self.address = address and self._with_whole_version(address)
        self.name = self.address.name if self.address else text

    def _with_whole_version(self, address: Address) -> Address:
        """`@2.2` means the newest 2.2, as `+flask-2.2` does."""
        if not address.version.strip("."):
            return address
        fitting = [
            site.version
            for site in self._generation.sites
            if (site.language, site.package.lower())
            == (address.language.lower(), address.package.lower())
            and is_version(site.version, address.version)
        ]
        if not fitting or address.version in fitting:
            return address
        return address._replace(version=max(fitting, key=version_key))

    def entries(self, docs_root: str | None) -> list[Found]:
        """Return each entry that the name may mean."""
        found = self.matches(self.name) or self._as_code()
        found = found or (list(self._sections(self.address)) if self.address else [])
        # A package is often named after its chief module.
        found = [match for match in found if match.definition.kind != "package"] or found
        by_address: dict[str | None, Found] = {}
        for match in found:
            hit = self.snapshot.hit(*match[:3], docs_root)
            heir = match.heir and self.snapshot.hit(*match.heir[:3], docs_root)
            by_address.setdefault(hit.address, Found([], match.way, heir)).overloads.append(hit)
        for entry in by_address.values():
            entry.overloads.sort(key=lambda hit: hit._scored.number)
        return list(by_address.values())

    def _as_code(self) -> list[Match]:
        """Read it as code writes it. `Path("a").exists()` is a member of what `Path` gives."""
        plain = _BRACKETED_OPERATOR.sub(r"\1", _DRESSING.sub("", self.name))
        first, *rest = _between_calls(plain)
        found = self.matches(first) if first not in ("", self.name) else []
        for path in rest:
            members = (m for called in found[:_MOST_PATHS] for m in self._of_result(called, path))
            found = list({match.number: match for match in members}.values())
        qualifier, last = split_name(first)
        rules = self.snapshot.generation.languages
        languages = [each.name for each in rules if last in each.constructor_names]
        if not (found or rest) and qualifier and languages:
            classes = (m for m in self.matches(qualifier) if self._language(m) in languages)
            way = f"its declaration has the parameters of {last}"
            kinds = ("class", "exception")
            return [m._replace(way=way) for m in classes if m.definition.kind in kinds]
        return found

    def _of_result(self, called: Match, path: str) -> list[Match]:
        definition = called.definition
        if definition.kind in KIND_GROUPS["function"]:
            result = type_of(self._generation, definition, is_called=True)
        else:
            result = dotted(self._generation.qualified_name(definition, called.place))
        if not result:
            return []
        name = f"{result}.{path}"
        # The result may be another package's.
        found = self.matches(name) or Lookup(self.snapshot, path).matches(name)
        return [match for match in found if self._language(match) == self._language(called)]

    def matches(self, name: str, steps: int = _MOST_STEPS) -> list[Match]:
        named = list(self._named(name))
        if (whole := [match for match in named if match.is_whole]) or not steps:
            return whole
        qualifier, last = split_name(name)
        if not qualifier:
            return named
        owners = self.matches(qualifier, steps - 1)
        # Where `Data.Map` is a module, `Data.Map.x` is not the end of `RIO.Data.Map.x`.
        if any(owner.is_whole for owner in owners) or self._is_module(qualifier):
            return self._inherited([owner for owner in owners if owner.is_whole], last, steps)
        return named or self._aliased(name, steps) or self._inherited(owners, last, steps)

    def _is_module(self, name: str) -> bool:
        if not self.snapshot.text.has_scope(scopes.MODULE, name):
            return False
        index = self.snapshot.text
        # The terms are blind to case, and `String` is not the module `string`.
        return any(
            dotted(self._generation.module(place.module).name) == dotted(name)
            for number in index.most_important(index.scope(scopes.MODULE, name), 3)
            for place in self._generation.definition(number).places()
        )

    def _named(self, name: str) -> Iterator[Match]:
        """Yield each definition whose qualified name ends in this one, the most important first."""
        index, numbers = self.snapshot.text, []
        cuts = [(0, 0), *(separator.span() for separator in _SEPARATOR.finditer(name))]
        for qualifier, last in ((name[:start], name[end:]) for start, end in cuts):
            if index.has_scope(scopes.CASED_NAME, last):
                query = [index.named(qualifier, last)]
                if self.address:
                    query.append(index.scope(scopes.PACKAGE, self.address.package))
                numbers += index.most_important(all_of(query), _MOST_NAMESAKES)
                if len(numbers) == _MOST_NAMESAKES:
                    unqualified = all_of([*query, index.unqualified])
                    numbers += index.most_important(unqualified, _MOST_NAMESAKES)
        for number, definition in self._generation.definitions(list(dict.fromkeys(numbers))):
            fits = [(self._fit(name, definition, place), place) for place in definition.places()]
            fit, place = max(fits, key=lambda pair: pair[0])
            if fit:
                yield Match(number, definition, place, fit > 1)

    def _fit(self, name: str, definition: StoredDefinition, place: Place) -> int:
        """Return 2 for its whole name, 1 for the end of that, and otherwise 0."""
        module = self._generation.module(place.module)
        if not self._is_wanted(module):
            return 0
        rules, name = language(module.language), dotted(name)
        whole = dotted(self._generation.qualified_name(definition, place))
        within = whole.removeprefix(dotted(module.name))
        is_built_in = module.name in rules.always_imported and definition.kind not in CONTAINERS
        if name == whole or (is_built_in and f".{name}" == within):
            return 2
        in_code = rules.local_name(module.name) + within
        return int(whole.endswith((f".{name}", f"/{name}")) or name == in_code)

    def _is_wanted(self, module: Module) -> bool:
        site, address = self._generation.site(module.site), self.address
        if address is None:
            return site.is_current
        return (address.language.lower(), address.package.lower()) == (
            module.language,
            site.package.lower(),
        ) and (site.version == address.version if address.version else site.is_current)

    def _inherited(self, owners: Iterable[Match], name: str, steps: int) -> list[Match]:
        # A base may lie in any package.
        anywhere = Lookup(self.snapshot, name)
        found: list[Match] = []
        for owner in owners:
            others = paths_of(self._generation, owner.definition, owner.place)[1:]
            is_type = owner.definition.kind not in CONTAINERS and not self._is_free(owner)
            same = [Ancestor(path, 0, "the same as") for path in others if is_type]
            for base in same + self._generation.ancestors(owner.number):
                path = f"{base.path}.{name}"
                if members := self.matches(path, 0) or anywhere.matches(path, 0):
                    way = f"{base.relation} {base.path}"
                    found += [each._replace(way=way, heir=owner) for each in members]
                    break
            else:
                found += anywhere._of_value(owner, name, steps)
        return list({match.number: match for match in found}.values())

    def _of_value(self, owner: Match, name: str, steps: int) -> list[Match]:
        """`sys.stdout.write` is a method of the type of `sys.stdout`."""
        its_type = type_of(self._generation, owner.definition, is_called=False)
        if not its_type or its_type.rpartition(".")[2] == owner.definition.name:
            return []
        way, spoken = f"{owner.definition.name} has the type {its_type}", self._language(owner)
        members = self.matches(f"{its_type}.{name}", steps - 1)
        return [match._replace(way=way) for match in members if self._language(match) == spoken]

    def _is_free(self, match: Match) -> bool:
        return language(self._language(match)).members_belong_to_module

    def _language(self, match: Match) -> str:
        return self._generation.module(match.place.module).language

    def _aliased(self, name: str, steps: int) -> list[Match]:
        head, _, tail = dotted(name).partition(".")
        listed = self._generation.settings["ranking"]["aliases"].get(head)
        targets = [target for target, _ in self._generation.alias_targets(head)]
        for target in [listed] if listed else targets[:1]:
            if target != head and (found := self.matches(f"{target}.{tail}", steps - 1)):
                return [m._replace(way=m.way or f"{head} stands for {target}") for m in found]
        return []

    def _sections(self, address: Address) -> Iterator[Match]:
        generation = self._generation
        file, _, anchor = address.name.rpartition("#")

        def page_of(number: int) -> int:
            """Definitions are stored page by page, and instances after them."""
            definition = generation.definition(number)
            return len(generation.modules) if definition.kind == "instance" else definition.page

        amendments = generation.amendments
        numbers = range(amendments.added.start)
        for page, module in enumerate(generation.modules) if file else ():
            if module.file != file or not self._is_wanted(module):
                continue
            start = bisect_left(numbers, page, key=page_of)
            on_page = numbers[start : bisect_left(numbers, page + 1, start, key=page_of)]
            kept = [n for n in (*on_page, *amendments.added) if n not in amendments.removed]
            for number, found in generation.definitions(kept):
                if (found.page, found.kind, found.anchor) == (page, SECTION, anchor):
                    yield Match(number, found, Place(page, page))


def _between_calls(code: str) -> list[str]:
    """Return `a.b` and `c` for `a.b(x, f(y)).c()`."""
    paths, depth = [""], 0
    for piece in _STRING_OR_CHARACTER.findall(code):
        if piece == "(":
            paths += [""] * (not depth)
            depth += 1
        elif depth:
            depth -= piece == ")"
        else:
            paths[-1] += piece
    return [paths[0], *filter(None, (path.lstrip(".:#") for path in paths[1:]))]


def paths_of(generation: Generation, definition: StoredDefinition, place: Place) -> list[str]:
    """Return its path at this place, then its others. A type's members may lie under only one."""
    places = [place, *definition.places()[:_MOST_PATHS]]
    return list(dict.fromkeys(dotted(generation.qualified_name(definition, at)) for at in places))


def split_name(name: str) -> tuple[str, str]:
    """Return the qualifier, which may be empty, and the last part."""
    *_, last = None, *_SEPARATOR.finditer(name)
    return (name[: last.start()], name[last.end() :]) if last else ("", name)
