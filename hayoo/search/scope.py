"""Turns filters into queries on the scope field, and picks the module to show."""

import re
from collections.abc import Iterable, Sequence

from hayoo.common.caching import cached_method
from hayoo.common.errors import QueryError, closest, suggest
from hayoo.common.naming import dotted, is_release, is_version, split_version, version_key
from hayoo.index.format import scopes, scripts
from hayoo.index.format.analysis import fold
from hayoo.index.format.fields import SCOPE
from hayoo.index.format.generation import Generation, Place, StoredDefinition
from hayoo.index.format.queries import NOTHING, AnyTerm, Query, Term, all_of, any_of
from hayoo.model.kinds import KIND_GROUPS
from hayoo.search.query.tree import Filter
from hayoo.search.text.index import TextIndex

_MOST_COMPLAINTS = 5
# The first revision of the index that has terms for deprecation and for `since`.
_KNOWS_VERSIONS = 2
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
        self.modules: list[str] = []
        # What examples use a qualifier for. They count where no place fits it as it was typed.
        self.aliased_modules: list[str] = []
        self.packages: list[str] = []
        self.unknown: list[tuple[Filter, str]] = []
        # Each filter that had no effect, or not the effect that was asked for.
        self.notices: list[str] = []
        # A hit is shown at the place where it has this qualified name, if it has one.
        self.qualified_name = ""
        self._sets: list[str] = []
        # The versions that filters such as `+text-1.2` ask for, and what each has.
        self._picked: dict[tuple[str, str], Query] = {}
        self._languages: dict[bool, set[str]] = {False: set(), True: set()}
        self.is_narrowed = self.is_only_by_language = self.wants_instances = False
        self._imported_as = cached_method(self._modules_imported_as)

    def combine(self, required: Sequence[Filter], excluded: Sequence[Filter]) -> Query | None:
        """Values of one key are alternatives. Different keys must all hold."""
        by_key: dict[str, list[Query]] = {}
        # Sets come first, since they decide which version of a package is searched.
        for wanted in sorted(required, key=lambda each: each.key != "set"):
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
            superseded = Term(SCOPE, scopes.SUPERSEDED)
            unwanted.append(all_of([superseded], but=self._picked.values()))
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
            is_kind = wanted.key == "is" and wanted.value != "deprecated"
            return "kind" if is_kind else wanted.key
        value = wanted.value
        if split_version(value)[1]:
            return "package"
        is_package, is_module = (
            self._index.has_scope(p, value) for p in (scopes.PACKAGE, scopes.MODULE)
        )
        if not value[0].isupper() and (is_package or is_module):
            return "package" if is_package else "module"
        if "." in dotted(value) or ":" in value or is_module or self._imported_as(value):
            return "module"
        if not value[0].isupper():
            return "package"
        return "package" if any(s.package == value for s in self._generation.sites) else "module"

    def query(self, wanted: Filter, is_negated: bool = False) -> Query | None:
        """Return None for a filter that allows everything.

        An exclusion looks only at where a hit is shown, or `-rio` would hide half of base.
        """
        key, value = self.key(wanted), wanted.value
        if not value:
            return self._ignored(f"'{wanted.key}:' has no value")
        if (
            key == "set"
            and value.lower() in _WHOLE_SETS
            and not self._index.has_scope(scopes.SET, value)
        ):
            return None
        if key == "set" and not is_negated:
            self._sets.append(fold(value))
        if key in ("is", "since") and self._generation.settings["revision"] < _KNOWS_VERSIONS:
            return self._ignored(f"'{wanted.key}:{value}' needs this index to be built again")
        if wanted.key == "is":
            return self._is(wanted, is_negated)
        if key == "since":
            return self._since(value)
        if key == NAME_FILTER:
            return self._index.scope(scopes.CASED_NAME, value)
        if key == "kind":
            return self._kind(wanted, is_negated)
        query: Query | None
        if key == "module":
            query = self._modules(value, is_negated)
        elif key == "package":
            query = self._package(value, is_negated)
        elif key == "language":
            query = self._index.scope(scopes.LANGUAGE, self._language(value))
        else:
            query = self._index.scope(scopes.SET, value)
        if query and not self._is_known(key, value) and not self._index.count(query):
            if is_negated:
                return self._ignored(f"No {key} called '{value}' is indexed", "excluding it")
            if not (
                key == "package" and self._index.has_scope(scopes.PACKAGE, split_version(value)[0])
            ):
                self.unknown.append((wanted, key))
        return query

    def _ignored(self, reason: str, what: str = "it") -> Query | None:
        self.notices.append(f"{reason}, so {what} has no effect.")
        return None

    def _is(self, wanted: Filter, is_negated: bool) -> Query | None:
        value = wanted.value
        if value == "deprecated":
            return Term(SCOPE, scopes.DEPRECATED)
        if "exact".startswith(value):
            return self._ignored("'is:exact' cannot be negated") if is_negated else None
        kind = next((k for k in ("module", "package") if k.startswith(value)), value)
        if self._index.has_kind(kind):
            return self._kind(wanted._replace(value=kind), is_negated)
        return self._ignored(f"'is:{value}' is neither exact, deprecated nor a kind")

    def _since(self, written: str) -> Query | None:
        """`3.9` is that release, with `3.9.1` too. `3.9+` and `>=3.9` take in all later ones."""
        if not re.fullmatch(r"(?:>=)?v?\d+(?:\.\d+)*\+?", written):
            return self._ignored(f"'since:{written}' names no version, such as 3.9 or 3.9+")
        least, is_open = version_key(written), written[0] == ">" or written[-1] == "+"
        terms = [
            scopes.SINCE + version
            for version in self.known(scopes.SINCE)
            if is_release(version, least) or (is_open and version_key(version) > least)
        ]
        return AnyTerm(SCOPE, terms)

    def _is_known(self, key: str, value: str) -> bool:
        """Looking a term up is far quicker than counting its hits."""
        if key == "language":
            return self._index.has_scope(scopes.LANGUAGE, self._language(value))
        prefix = {"module": scopes.MODULE, "package": scopes.PACKAGE, "set": scopes.SET}[key]
        return self._index.has_scope(prefix, value)

    def _starting(self, prefix: str, value: str) -> Query:
        return self._index.starting(SCOPE, scopes.term(prefix, value))

    def _kind(self, wanted: Filter, is_negated: bool) -> Query:
        kind = fold(wanted.value)
        if not self._index.has_kind(kind):
            fix = suggest(kind, {*KIND_GROUPS, *self.known(scopes.KIND)})
            raise QueryError(f"There is no kind '{wanted.value}'. {fix}", wanted.position)
        self.wants_instances |= kind == "instance" and not is_negated
        return any_of([self._index.scope(scopes.KIND, k) for k in KIND_GROUPS.get(kind, [kind])])

    def _package(self, name: str, is_negated: bool) -> Query | None:
        # Manifests and code differ in this: `serde-json` is `serde_json`.
        spellings = (name, name.replace("-", "_"), name.replace("_", "-"))
        name = next(
            (each for each in spellings if self._index.has_scope(scopes.PACKAGE, each)), name
        )
        if not self._index.has_scope(scopes.PACKAGE, name):
            name, version = split_version(name)
            if version and not is_negated and (picked := self._pick(name, version)):
                return picked
            if version and (problem := self._other_version(name, version)):
                if is_negated:
                    return self._ignored(problem, "excluding it")
                self.notices.append(f"{problem}.")
                return NOTHING
        if is_negated:
            return self._index.scope(scopes.HOME_PACKAGE, name)
        self.packages.append(fold(name))
        is_whole = self._index.has_scope(scopes.PACKAGE, name)
        return (self._index.scope if is_whole else self._starting)(scopes.PACKAGE, name)

    def _pick(self, package: str, version: str) -> Query | None:
        """Return what this version has, if it is kept beside the one that is searched anyway."""
        sites = [
            site
            for site in self._generation.sites
            if fold(site.package) == fold(package) and is_version(site.version, version)
        ]
        if self._sets or not sites or any(site.is_current for site in sites):
            return None
        site = max(sites, key=lambda s: (s.version == version, version_key(s.version)))
        self.packages.append(fold(package))
        # A set has one version of each package.
        query = all_of(
            [
                self._index.scope(scopes.PACKAGE, package),
                self._index.scope(scopes.SET, site.sets[0]),
            ]
        )
        self._picked[site.package, site.version] = query
        return query

    def _other_version(self, package: str, version: str) -> str:
        """Say what is searched of a package, unless that is this version."""
        sites = [s for s in self._generation.sites if fold(s.package) == fold(package)]
        searched = [
            s for s in sites if {*s.sets} & {*self._sets} or (s.is_current and not self._sets)
        ]
        if not searched or any(is_version(site.version, version) for site in searched):
            return ""
        if any(is_version(site.version, version) for site in sites):
            return f"{package} {version} is not among the versions that are searched"
        found = ", ".join(dict.fromkeys(site.version or "one with no version" for site in sites))
        return f"The index has no {package} {version}, but {found}"

    def _modules_imported_as(self, name: str) -> list[str]:
        """Go's code says `http` for `net/http`."""
        namers = [each for each in self._generation.languages if each.local_name(name) == name]
        paths = self.known(scopes.MODULE) if namers else []
        candidates = (path for path in paths if "/" in path and name in path)
        return [path for path in candidates if any(e.local_name(path) == name for e in namers)]

    def _modules(self, written: str, is_negated: bool) -> Query:
        package, _, inner = written.partition(":")
        is_whole = self._index.has_scope(scopes.MODULE, written)
        # `node:fs` is the module `fs` of the package `node`.
        if (
            not is_whole
            and inner
            and self._index.has_scope(scopes.MODULE, inner)
            and self._index.has_scope(scopes.PACKAGE, package)
        ):
            in_package = self._index.scope(scopes.PACKAGE, package)
            return all_of([in_package, self._module(inner, is_negated)])
        paths = self._imported_as(written)
        names = [written] * (is_whole or not paths) + paths
        queries = [self._module(name, is_negated) for name in names]
        return any_of(queries) if paths else queries[0]

    def _module(self, written: str, is_negated: bool) -> Query:
        name = dotted(written).rstrip(".")
        # The dot of `./src/shelf` is part of its name.
        name = name if name.startswith("./") else name.lstrip(".")
        prefix = scopes.HOME_MODULE if is_negated else scopes.MODULE
        itself = self._index.scope(prefix, name)
        if not is_negated:
            self.modules.append(name)
        exists = self._index.has_scope(prefix, name)
        # Hoogle's `module:.Data.Map.` means exactly that module.
        if exists and (written.endswith(".") or (self._is_listing and not is_negated)):
            return itself
        # Its `module:.Data.Ma` means the modules whose whole names begin so.
        if written.startswith("."):
            return itself if written.endswith(".") else self._starting(prefix, name)
        if exists or is_negated:
            return any_of([itself, self._starting(prefix, name + ".")])
        whole_parts = self._starting(scopes.MODULE_ENDING, name + ".")
        if self._index.count(whole_parts):
            return whole_parts
        return self._starting(scopes.MODULE_ENDING, name)

    def known(self, prefix: str) -> list[str]:
        terms = self._index.engine.terms(SCOPE, prefix)
        return [term.removeprefix(prefix) for term, _ in terms]

    def complaints(self) -> Iterable[tuple[Filter, str, str | None]]:
        """Yield each filter that names nothing, what it should name, and the likely fix."""
        for wanted, key in list(dict.fromkeys(self.unknown))[:_MOST_COMPLAINTS]:
            if key == "package":
                names = [site.package for site in self._generation.sites]
            elif key == "module":
                length = len(wanted.value)
                names = [m.name for m in self._generation.modules if abs(len(m.name) - length) < 4]
            else:
                names = self.known(scopes.LANGUAGE if key == "language" else scopes.SET)
            yield wanted, key, closest(wanted.value, names)

    @property
    def chooses_places(self) -> bool:
        """If not, each hit is shown at its best place."""
        return bool(self.modules or self.packages or self._sets)

    def place(self, definition: StoredDefinition) -> Place:
        """Return the place that the filters ask for, or else the best."""
        modules, generation = self.modules, self._generation
        if len(definition.stored_places) == 1 or not self.chooses_places:
            return definition.place(0)

        home = generation.module(definition.place(0).module).site
        if self.aliased_modules:
            names = (generation.module(place.module).name for place in definition.places())
            if not any(scopes.qualifier_fit(m, name) for name in names for m in modules):
                modules = self.aliased_modules

        def fit(place: Place) -> tuple[int, ...]:
            module = self._generation.module(place.module)
            site = self._generation.site(module.site)
            package = fold(site.package)
            name = fold(dotted(module.name))
            closeness = max((scopes.qualifier_fit(m, module.name) for m in modules), default=0)
            return (
                (site.package, site.version) in self._picked,
                any(name in site.sets for name in self._sets) if self._sets else site.is_current,
                self._generation.qualified_name(definition, place) == self.qualified_name,
                max((package.startswith(p) + (package == p) for p in self.packages), default=0),
                any(f"{name}.".startswith(f"{fold(m)}.") for m in modules),
                (module.site == home and 0 < closeness < scopes.WHOLE_NAME)
                or closeness == scopes.WHOLE_NAME,
                closeness,
            )

        return max(definition.places(), key=fit)
