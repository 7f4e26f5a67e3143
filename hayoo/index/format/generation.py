"""One published generation, open for reading. It stays whole even if a later build removes it."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from hayoo.common.caching import cached_method
from hayoo.common.errors import IndexUnavailableError
from hayoo.index.format.aliases import names_by_target, targets_of
from hayoo.index.format.amendments import Amendments
from hayoo.index.format.citations import Citations
from hayoo.index.format.decoding import json_decoder
from hayoo.index.format.embedded import EmbeddedEngine
from hayoo.index.format.engine import Engine
from hayoo.index.format.hoogle_rows import SEPARATOR
from hayoo.index.format.integrity import blaming_damage, check_sizes, verify
from hayoo.index.format.settings import read_settings
from hayoo.index.format.sites import Site, SiteFinder
from hayoo.index.format.store import current_generation, damaged, unreadable
from hayoo.index.format.tables import KeyedTable, Table
from hayoo.index.format.typetables import TypeTables
from hayoo.languages import language
from hayoo.model.kinds import CONTAINERS, SECTION
from hayoo.model.language import Language

if TYPE_CHECKING:
    from hayoo.index.format.typeindex import TypeIndex


class Module(NamedTuple):
    site: int
    name: str
    file: str
    language: str


class Place(NamedTuple):
    """A module that exports a definition, and the page that shows it there."""

    module: int
    page: int
    anchor: str | None = None
    signature: str | None = None
    fields: dict[str, str] | None = None


class StoredDefinition(NamedTuple):
    """A definition in the file `records`: the fields of its best entry, then where it is shown."""

    name: str
    kind: str
    anchor: str
    signature: str
    declaration: str
    links: list[tuple[int, int, str]]
    doc: str
    parent: str
    source: str
    deprecated: str
    fixity: str
    since: str
    fields: dict[str, str] | None
    owner: str
    keywords: str
    is_minor: bool
    previews: dict[str, str]
    # The page that the content is from. Its links are relative to that.
    page: int
    stored_places: list[Any]
    # The page that its source link is relative to, if that is another.
    source_page: int | None = None
    # With these, its terms can be worked out again from the record alone.
    heading_language: str = ""
    is_further_overload: bool = False

    def place(self, position: int) -> Place:
        stored = self.stored_places[position]
        return Place(stored, stored) if isinstance(stored, int) else Place(*stored)

    def at(self, place: Place) -> "StoredDefinition":
        """Fields tell of a page: what is stable in one module may be experimental in another."""
        return self if place.fields is None else self._replace(fields=place.fields)

    def anchor_at(self, place: Place) -> str:
        return self.anchor if place.anchor is None else place.anchor

    def places(self) -> list[Place]:
        return [self.place(position) for position in range(len(self.stored_places))]


class Ancestor(NamedTuple):
    """A type whose members another has too."""

    # With dots between its parts.
    path: str
    # How many steps away it is, and the words for the first of them.
    distance: int
    relation: str


class Generation:
    def __init__(self, index: str, folder: str, engine: Engine | None = None) -> None:
        """With an `engine`, the folder need not have the files that the engine stands in for."""
        self.index, self.folder = index, folder
        check_sizes(folder)
        self._load = json_decoder()
        self.settings = read_settings(os.path.join(folder, "settings.json"))
        self._modules, self._sites, constants = (
            Table(os.path.join(folder, name)) for name in ("modules", "sites", "constants")
        )
        self.importance = constants.view(0).cast("f")
        self.amendments = Amendments(self.settings, len(self.importance))
        self.site_ranks = constants.view(1).cast("f")
        revision = self.settings["revision"]
        self._type_tables = {
            language: TypeTables(os.path.join(folder, "types", language), revision)
            for language in self.settings["typed_languages"]
        }
        is_revised = revision > 1
        self._aliases = Table(os.path.join(folder, "aliases")) if is_revised else None
        self._ancestors = KeyedTable(os.path.join(folder, "ancestors")) if is_revised else None
        self.citations = Citations(folder) if revision > 2 else None
        self.types = cached_method(self._types)
        self.engine = engine or EmbeddedEngine(
            index, folder, len(self.importance), self.citations, self.settings
        )
        self.module = cached_method(self._module)
        self.site = cached_method(self._site)

    def definition(self, number: int) -> StoredDefinition:
        return self.decoded(next(self.engine.records([number])))

    def definitions(self, numbers: Sequence[int]) -> Iterator[tuple[int, StoredDefinition]]:
        """A distant engine is asked for many at once."""
        for number, record in zip(numbers, self.engine.records(numbers), strict=True):
            yield number, self.decoded(record)

    def decoded(self, record: bytes) -> StoredDefinition:
        return StoredDefinition(*self._load(record.partition(SEPARATOR)[0]))

    def qualified_name(self, definition: StoredDefinition, place: Place) -> str:
        if definition.kind in (*CONTAINERS, SECTION, "instance"):
            return definition.name
        module = self.module(place.module)
        return language(module.language).qualified_name(definition.at(place), module.name)

    def alias_targets(self, name: str) -> list[tuple[str, str]]:
        return targets_of(self._aliases, name) if self._aliases else []

    @cached_property
    def aliases(self) -> dict[str, list[str]]:
        return names_by_target(self._aliases) if self._aliases else {}

    def ancestors(self, number: int) -> list[Ancestor]:
        stored = self._ancestors and self._ancestors.get(number)
        return list(map(Ancestor._make, self._load(stored))) if stored else []

    @cached_property
    def sites(self) -> list[Site]:
        return [self.site(number) for number in range(len(self._sites))]

    @cached_property
    def modules(self) -> list[Module]:
        return [self.module(number) for number in range(len(self._modules))]

    @cached_property
    def shared_names(self) -> set[str]:
        """The names of the packages that more than one language has."""
        counts = Counter(package for package, _ in {(s.package, s.language) for s in self.sites})
        return {package for package, count in counts.items() if count > 1}

    @cached_property
    def languages(self) -> list[Language]:
        """The programming languages that have entries here."""
        return list(map(language, self.settings["languages"]))

    @cached_property
    def finder(self) -> SiteFinder:
        return SiteFinder(self.sites)

    def _module(self, number: int) -> Module:
        return Module(*self._load(self._modules[number]))

    def _site(self, number: int) -> Site:
        return Site(*self._load(self._sites[number]))

    def _types(self, language: str) -> "TypeIndex":
        from hayoo.index.format.typeindex import TypeIndex

        return TypeIndex(self._type_tables[language], self.amendments.outdated)


def open_generation(index: str, is_verified: bool = False) -> Generation:
    """Verifying reads every byte, so it is for processes that last."""
    while True:
        folder = current_generation(index)
        try:
            return open_folder(index, folder, is_verified)
        except IndexUnavailableError:
            # Otherwise, builds removed it between our reading the manifest and the files.
            if folder == current_generation(index):
                raise


def open_folder(index: str, folder: str, is_verified: bool) -> Generation:
    if is_verified:
        verify(index, folder)
    try:
        with blaming_damage(index, folder):
            return Generation(index, folder)
    except PermissionError as error:
        raise unreadable(error) from error
    except (OSError, ValueError) as error:
        raise damaged(index, error) from error
