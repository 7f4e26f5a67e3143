"""The first half of the reduce: the definitions, where each is shown, and how much it weighs.

The writers of a generation all work from the plan, so they can run side by side. It is stored in
slices, one for each input, so that a writer holds only the definitions of the part in hand.
"""

from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, cast

import msgspec

from hayoo.index.format.citations import Guide
from hayoo.index.format.sites import Site
from hayoo.index.format.tables import Table, write_table
from hayoo.index.map.facts import NO_FACTS
from hayoo.index.map.parts import Content, Guides, PagePart, PartPages, read_part, write_part
from hayoo.index.reduce.version_notes import VersionNote
from hayoo.model.entry import Base, Entry

# The code that one site of docs describes lies in a few parts.
_KEPT_PARTS = 8


class NotAmendableError(Exception):
    """A change reaches beyond its own definitions, so the whole plan must be made again."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise NotAmendableError(otherwise)


class Module(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """What one page has of one module. The code calls it a page too."""

    site: int
    # Empty for a package's contents page.
    name: str
    # Empty for a module that has no page.
    file: str
    language: str


class Place(msgspec.Struct, array_like=True, frozen=True, gc=False, omit_defaults=True):
    """A module that exports a definition."""

    module: int
    # The module whose page shows it. It is another for a `module X` re-export.
    page: int
    # Only where this page differs from the definition's own entry.
    anchor: str | None = None
    signature: str | None = None
    fields: dict[str, str] | None = None


class Loan(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """What source code adds to an entry of built docs."""

    # The page and position of the code's entry, and then of its overloads.
    lenders: list[tuple[int, int]]
    # The first one's heading says more, so it is shown.
    has_heading: bool


class Definition(msgspec.Struct, array_like=True, gc=False):
    """One function or type, however many pages show it."""

    # The page that its content comes from, and its position among that page's entries.
    page: int
    position: int
    is_instance: bool
    # The best first.
    places: tuple[Place, ...]
    importance: float = 0
    # Definitions are numbered in the order of their pages, and then instances are.
    number: int = 0
    # Its number in the text index. See `carry.py`.
    text_id: int = 0
    loan: Loan | None = None


class Declaration(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """A type or class, which signatures may name."""

    definition: Definition
    name: str
    kind: str
    parent: str
    bases: tuple[Base, ...]


def package_entry(entries: Sequence[Entry], position: int, package: str) -> Entry:
    """Return a page's entry. A package's is named only now, and may be one past the end."""
    if position == len(entries):
        return Entry(package, "package")
    entry = entries[position]
    return msgspec.structs.replace(entry, name=package) if entry.kind == "package" else entry


def with_stand_in(page: PagePart) -> PagePart:
    page.entries.append(Entry("", "package"))
    page.facts.append(NO_FACTS)
    return page


class Layout(msgspec.Struct):
    sites: list[Site]
    inputs: list[PartPages]
    guides: list[Guides] = []
    # The number of each input's first page, and then the number of pages.
    starts: list[int] = []
    modules: list[Module] = []
    # For each site, its share of the links between packages, from 0 to 1.
    site_ranks: list[float] = []
    # For each site, what its modules and types pass on to their members.
    version_notes: list[dict[str, VersionNote]] = []

    # How good each module is to import from, and those that re-export it whole.
    module_scores: list[float] = []
    exporters: dict[int, list[int]] = {}

    # In an amendment, the inputs that changed. The writers then see no others.
    amended_inputs: list[int] = []
    # The generation whose text index is carried on, the first text id that it lacks, and those
    # of its definitions that are gone.
    base: str = ""
    first_new_text_id: int = 0
    spent_text_ids: list[int] = []

    def input_of(self, page: int) -> int:
        return bisect_right(self.starts, page) - 1


class Citing(msgspec.Struct):
    """What points to what. A hub goes by the number of its definition, or else by a higher one."""

    targets: dict[int, list[int]] = {}
    guides: dict[int, Guide] = {}
    # What others say beside their links to each definition.
    passages: dict[int, list[str]] = {}


class Draft(msgspec.Struct):
    """The whole plan, as the planner holds it."""

    layout: Layout
    definitions: list[Definition] = []
    # For each module, the definition behind each anchor of its page.
    anchors: list[dict[str, int]] = []
    declarations: list[Declaration] = []
    # The fields and variables whose `bases` name their types.
    fields: list[Declaration] = []
    citing: Citing = msgspec.field(default_factory=Citing)
    # A byte for each definition but the instances. `format/citations.py` reads it.
    usefulness: bytes = b""

    def write(self, folder: Path) -> None:
        encode, layout = msgspec.msgpack.Encoder().encode, self.layout
        by_page: list[list[Definition]] = [[] for _ in range(layout.starts[-1])]
        for definition in self.definitions:
            by_page[definition.page].append(definition)
        slices = (
            by_page[start:end] for start, end in zip(layout.starts, layout.starts[1:], strict=False)
        )
        folder.mkdir(exist_ok=True)
        write_part(folder / "layout", layout)
        write_part(folder / "declarations", self.declarations)
        write_part(folder / "fields", self.fields)
        write_table(str(folder / "definitions"), map(encode, slices))
        write_table(str(folder / "anchors"), map(encode, self.anchors))
        importance = array("f", [definition.importance for definition in self.definitions])
        write_table(str(folder / "importance"), [importance.tobytes(), self.usefulness])
        write_part(folder / "citing", self.citing)


class Plan:
    """The stored plan, as the writers read it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.layout = layout = read_part(folder / "layout", Layout)
        self.sites, self.modules = layout.sites, layout.modules
        self.importance = Table(str(folder / "importance")).view(0).cast("f")
        self.usefulness = Table(str(folder / "importance"))[1]
        self._definitions, anchors = (
            Table(str(folder / "definitions")),
            Table(str(folder / "anchors")),
        )
        self.anchors = lru_cache(maxsize=5000)(lambda page: msgspec.msgpack.decode(anchors[page]))
        self._whole = lru_cache(maxsize=_KEPT_PARTS)(self._pages_of)

    def _pages_of(self, number: int, view: type[Content]) -> list[Content]:
        return [page for _, _, page in self.layout.inputs[number].pages(view)]

    def page(self, number: int, view: type[Content]) -> Content:
        """Return a page out of turn."""
        source = self.layout.input_of(number)
        pages: list[Any] = self._whole(source, view)
        return cast(Content, pages[number - self.layout.starts[source]])

    def definitions_of(self, source: int) -> list[list[Definition]]:
        """Return those of each page of an input."""
        return msgspec.msgpack.decode(self._definitions[source], type=list[list[Definition]])

    def declarations(self) -> list[Declaration]:
        return read_part(self.folder / "declarations", list[Declaration])

    def citing(self) -> Citing:
        return read_part(self.folder / "citing", Citing)

    def fields(self) -> list[Declaration]:
        return read_part(self.folder / "fields", list[Declaration])

    def pages(
        self, view: type[Content], least_text_id: int = 0
    ) -> Iterator[tuple[Content, list[Definition]]]:
        """Yield each page with the definitions whose content it has, reading one part at a time."""
        for number in self.layout.amended_inputs or range(len(self._definitions)):
            by_page = self.definitions_of(number)
            if least_text_id:
                by_page = [
                    [
                        definition
                        for definition in definitions
                        if definition.text_id >= least_text_id
                    ]
                    for definitions in by_page
                ]
            if any(by_page):
                pages = (page for _, _, page in self.layout.inputs[number].pages(view))
                yield from (pair for pair in zip(pages, by_page, strict=True) if pair[1])
