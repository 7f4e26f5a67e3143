"""Turns filters and qualifiers into queries on the scope field, and picks the module to show."""

from collections.abc import Iterable, Sequence

from tantivy import Query

from hayoo.common.errors import QueryError, closest, suggest
from hayoo.common.naming import dotted, split_version
from hayoo.index.format import scopes, scripts
from hayoo.index.format.analysis import fold
from hayoo.index.format.fields import SCOPE
from hayoo.index.format.generation import Generation, Place, StoredDefinition
from hayoo.search.query.tree import Filter, Word
from hayoo.search.text.index import TextIndex, all_of, any_of, within

KIND_GROUPS = {
    "function": ("function", "operator", "method"),
    "type": ("data", "newtype", "synonym", "family", "type", "struct", "enum", "union", "typedef"),
    "value": ("function", "operator", "method", "constructor", "field", "pattern", "value"),
}
_USUAL_KINDS = (
    "class",
    "module",
    "package",
    "instance",
    "section",
    "macro",
    *KIND_GROUPS["value"],
    *KIND_GROUPS["type"],
)
# Not part of the query language. Completion uses it to look past the names that it has.
NAME_FILTER = "name"
# Hoogle's clients send these to mean "everything".
_WHOLE_SETS = ("stackage", "all", "installed", "haskell-platform", "included-with-ghc")


class Scope:
    """The filters of one query."""

    def __init__(self, generation: Generation, index: TextIndex, is_listing: bool) -> None:
        self._generation, self._index = generation, index
        self._aliases: dict[str, str] = generation.settings["ranking"]["aliases"]
        # A bare `+Module` lists that module alone. With a word, its submodules are searched too.
        self._is_listing = is_listing
        self._modules: list[str] = []
        self._packages: list[str] = []
        self._unknown: list[tuple[Filter, str]] = []
        self._qualifiers: dict[str, Query] = {}
        self._sets: list[str] = []
        self._languages: dict[bool, set[str]] = {False: set(), True: set()}
        self.is_narrowed = self.is_only_by_language = self.wants_instances = False

    def combine(self, required: Sequence[Filter], excluded: Sequence[Filter]) -> Query | None:
        """Values of one key are alternatives. Different keys must all hold."""
        by_key: dict[str, list[Query]] = {}
        for wanted in required:
            if (query := self.query(wanted)) is not None:
                by_key.setdefault(self.key(wanted), []).append(query)
        unwanted = [q for f in excluded if (q := self.query(f, is_negated=True)) is not None]
        for is_wanted, filters in ((True, required), (False, excluded)):
            self._languages[is_wanted] = {
                self._language(f.value) for f in filters if f.key == "language" and f.value
            }
        self.is_narrowed = bool(by_key or unwanted)
        self.is_only_by_language = all(f.key == "language" for f in (*required, *excluded))
        if "set" not in by_key and self._index.has_term(SCOPE, scopes.SUPERSEDED):
            unwanted.append(self._index.term(SCOPE, scopes.SUPERSEDED))
            self.is_only_by_language = False
        if not by_key and not unwanted:
            return None
        return all_of([any_of(queries) for queries in by_key.values()], but=unwanted)

    def _language(self, written: str) -> str:
        """Return `rust` for `rs`, and `de` for `German`."""
        names = {short: e.name for e in self._generation.languages for short in e.short_names}
        names |= {name: code for code, name in scripts.NAMES.items()}
        return names.get(fold(written), fold(written))

    def allows_language(self, language: str) -> bool:
        wanted, unwanted = self._languages[True], self._languages[False]
        return language not in unwanted and (not wanted or language in wanted)

    def key(self, wanted: Filter) -> str:
        if wanted.key != "+":
            return "kind" if wanted.key == "is" else wanted.key
        value = wanted.value
        if split_version(value)[1]:
            return "package"
        is_package, is_module = (self._has(p, value) for p in (scopes.PACKAGE, scopes.MODULE))
        if not value[0].isupper() and (is_package or is_module):
            return "package" if is_package else "module"
        if "." in dotted(value) or is_module:
            return "module"
        if not value[0].isupper():
            return "package"
        return "package" if any(s.package == value for s in self._generation.sites) else "module"

    def query(self, wanted: Filter, is_negated: bool = False) -> Query | None:
        """Return None for a filter that allows everything.

        An exclusion looks only at where a hit is shown, or `-rio` would hide half of base.
        """
        key, value = self.key(wanted), wanted.value
        if not value or (
            key == "set" and value.lower() in _WHOLE_SETS and not self._has(scopes.SET, value)
        ):
            return None
        if key == "set" and not is_negated:
            self._sets.append(fold(value))
        if wanted.key == "is":
            kind = next((k for k in ("module", "package") if k.startswith(value)), None)
            return self._term(scopes.KIND, kind) if kind else None
        if key == NAME_FILTER:
            return self._term(scopes.CASED_NAME, value)
        if key == "kind":
            return self._kind(wanted, is_negated)
        if key == "module":
            query = self._module(value, is_negated)
        elif key == "package":
            query = self._package(value, is_negated)
        elif key == "language":
            query = self._term(scopes.LANGUAGE, self._language(value))
        else:
            query = self._term(scopes.SET, value)
        if not is_negated and not self._is_known(key, value) and not self._index.count(query):
            self._unknown.append((wanted, key))
        return query

    def _is_known(self, key: str, value: str) -> bool:
        """Looking a term up is far quicker than counting its hits."""
        if key == "language":
            return self._has(scopes.LANGUAGE, self._language(value))
        prefix = {"module": scopes.MODULE, "package": scopes.PACKAGE, "set": scopes.SET}[key]
        return self._has(prefix, value)

    def _term(self, prefix: str, value: str) -> Query:
        return self._index.term(SCOPE, scopes.term(prefix, value))

    def _starting(self, prefix: str, value: str) -> Query:
        return self._index.starting(SCOPE, scopes.term(prefix, value))

    def _has(self, prefix: str, value: str) -> bool:
        return self._index.has_term(SCOPE, scopes.term(prefix, value))

    def _kind(self, wanted: Filter, is_negated: bool) -> Query:
        kind = fold(wanted.value)
        if kind not in (*KIND_GROUPS, *_USUAL_KINDS) and not self._has(scopes.KIND, kind):
            fix = suggest(kind, {*KIND_GROUPS, *self.known(scopes.KIND)})
            raise QueryError(f"There is no kind '{wanted.value}'. {fix}", wanted.position)
        self.wants_instances |= kind == "instance" and not is_negated
        return any_of([self._term(scopes.KIND, k) for k in KIND_GROUPS.get(kind, [kind])])

    def _package(self, name: str, is_negated: bool) -> Query:
        if not self._has(scopes.PACKAGE, name):
            name = split_version(name)[0]
        if is_negated:
            return self._term(scopes.HOME_PACKAGE, name)
        self._packages.append(fold(name))
        is_whole = self._has(scopes.PACKAGE, name)
        return (self._term if is_whole else self._starting)(scopes.PACKAGE, name)

    def _module(self, written: str, is_negated: bool) -> Query:
        name = dotted(written).strip(".")
        prefix = scopes.HOME_MODULE if is_negated else scopes.MODULE
        itself = self._term(prefix, name)
        if not is_negated:
            self._modules.append(name)
        exists = self._has(prefix, name)
        # Hoogle's `module:.Data.Map.` means exactly that module.
        if exists and (written.endswith(".") or (self._is_listing and not is_negated)):
            return itself
        if exists or is_negated or written.startswith("."):
            return any_of([itself, self._starting(prefix, name + ".")])
        whole_parts = self._starting(scopes.MODULE_ENDING, name + ".")
        if self._index.count(whole_parts):
            return whole_parts
        return self._starting(scopes.MODULE_ENDING, name)

    def qualifier_levels(self, word: Word) -> list[Query]:
        """Return the hits that a qualifier may mean, from its closest reading to its loosest."""
        written = word.qualifier
        name = dotted(self._aliases.get(written, written))
        self._modules.append(name)
        itself, ending = (
            self._term(scopes.MODULE, name),
            self._term(scopes.MODULE_ENDING, name + "."),
        )
        # `string.format` is no more a method of `string.Formatter` than of any other class.
        free = all_of([itself], but=[self._index.term(SCOPE, scopes.MEMBER)])
        has_members = self._index.has_term(SCOPE, scopes.MEMBER)
        if "." in name and self._has(scopes.MODULE, name):
            return [any_of([free, ending]), itself] if has_members else [itself]
        close = [free if has_members else itself, ending]
        loose = [self._starting(scopes.MODULE_ENDING, name if len(name) > 2 else name + ".")]
        loose += [itself] * has_members
        if written.isupper():
            close.append(self._term(scopes.INITIALS, written))
            loose.append(self._starting(scopes.INITIALS, written))
        if name[0].islower() and self._has(scopes.PACKAGE, name):
            close.append(self._term(scopes.PACKAGE, name))
            self._packages.append(fold(name))
        self._qualifiers[written] = any_of(close + loose)
        levels = [any_of(close), self._qualifiers[written]]
        if word.separator == ".":
            return levels
        # `String::len` and `String#length` are in different languages.
        languages = [
            e.name for e in self._generation.languages if word.separator == e.member_separator
        ]
        return [within(levels[0], any_of(list(map(self._index.in_language, languages)))), *levels]

    def known(self, prefix: str) -> list[str]:
        terms = self._index.searcher.terms_with_prefix(SCOPE, prefix)
        return [term.removeprefix(prefix) for term, _ in terms]

    def complaints(self) -> Iterable[tuple[Filter, str, str | None]]:
        """Yield each filter that names nothing, what it should name, and the likely fix."""
        dead = (name for name, query in self._qualifiers.items() if not self._index.count(query))
        for wanted, key in [*self._unknown, *((Filter("+", name, 0), "module") for name in dead)]:
            if key == "package":
                names = [site.package for site in self._generation.sites]
            elif key == "module":
                length = len(wanted.value)
                names = [m.name for m in self._generation.modules if abs(len(m.name) - length) < 4]
            else:
                names = self.known(scopes.LANGUAGE if key == "language" else scopes.SET)
            yield wanted, key, closest(wanted.value, names)

    def place(self, definition: StoredDefinition) -> Place:
        """Return the place that the filters ask for, or else the best."""
        if len(definition.stored_places) == 1 or not (
            self._modules or self._packages or self._sets
        ):
            return definition.place(0)

        home = self._generation.module(definition.place(0).module).site

        def fit(place: Place) -> tuple[bool, int, bool, bool, int]:
            module = self._generation.module(place.module)
            site = self._generation.site(module.site)
            package = fold(site.package)
            name = fold(dotted(module.name))
            closeness = max(
                (scopes.qualifier_fit(m, module.name) for m in self._modules), default=0
            )
            return (
                any(name in site.sets for name in self._sets) if self._sets else site.is_current,
                max((package.startswith(p) + (package == p) for p in self._packages), default=0),
                any(f"{name}.".startswith(f"{fold(m)}.") for m in self._modules),
                (module.site == home and 0 < closeness < scopes.WHOLE_NAME)
                or closeness == scopes.WHOLE_NAME,
                closeness,
            )

        return max(definition.places(), key=fit)
