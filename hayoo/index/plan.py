"""The first half of the reduce: which hits there are, where each is shown, and how much it weighs.

The writers of a generation all work from the plan, so they can run side by side.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from hayoo.extract.entries import Entry
from hayoo.index.facts import Facts
from hayoo.index.parts import PagePart, Part, read_part
from hayoo.index.sites import Site, SiteFinder, plain_anchor
from hayoo.languages import HASKELL


class Module(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """What one page has of one module. The code calls it a page too."""

    site: int
    # Empty for a package's contents page.
    name: str
    # Empty for a module that has no page.
    file: str
    language: str


class Place(msgspec.Struct, array_like=True, frozen=True, gc=False, omit_defaults=True):
    """A module that exports a hit."""

    module: int
    # The module whose page shows it. It is another for a `module X` re-export.
    page: int
    # Only where this page differs from the hit's own record.
    anchor: str | None = None
    signature: str | None = None


class PlannedHit(msgspec.Struct, array_like=True, gc=False):
    # The page that its content comes from, and its position among that page's entries.
    page: int
    position: int
    is_instance: bool
    # The best first.
    places: list[Place]
    importance: float = 0


class Input(msgspec.Struct, frozen=True):
    """The pages that one site takes from a part."""

    part: str
    site: int
    # From the site's root to the part's folder.
    prefix: str
    # With the factor that the policies put on the importance of each.
    files: dict[str, float]
    # The page that stands in for a missing contents page, if it is one of these.
    stand_in: str

    def pages(self, package: str) -> Iterator[tuple[str, PagePart]]:
        part = read_part(self.part, Part)
        for file in self.files:
            first = part.pages[file][0]
            if file == self.stand_in:
                first.entries.append(Entry(package, "package"))
                first.facts.append(Facts(0, 0, (), ()))
            for page in part.pages[file]:
                for position, entry in enumerate(page.entries):
                    if entry.kind == "package":
                        page.entries[position] = msgspec.structs.replace(entry, name=package)
                yield file, page


class Layout(msgspec.Struct):
    sites: list[Site]
    inputs: list[Input]
    # The number of each input's first page, and then the number of pages.
    starts: list[int] = []
    modules: list[Module] = []
    # For each module, the hit behind each anchor of its page.
    anchors: list[dict[str, int]] = []

    def input_of(self, page: int) -> int:
        return bisect_right(self.starts, page) - 1

    def pages(self, wanted: Iterable[int]) -> Iterator[tuple[int, PagePart]]:
        """Yield these pages and their neighbours by number, holding one part at a time."""
        for number in sorted(set(map(self.input_of, wanted))):
            source = self.inputs[number]
            pages = source.pages(self.sites[source.site].package)
            yield from enumerate((page for _, page in pages), self.starts[number])


class Plan(Layout):
    # In the order of their pages. A hit's number is its position here.
    hits: list[PlannedHit] = []
    # For each site, its share of the links between packages, from 0 to 1.
    site_ranks: list[float] = []

    # Each hit's number in the text index. See `carry.py`.
    tickets: list[int] = []
    # The generation whose text index is carried on, the first ticket that it lacks, and those
    # of its hits that are gone.
    base: str = ""
    first_new_ticket: int = 0
    spent_tickets: list[int] = []

    def hits_by_page(self, least_ticket: int = 0) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {}
        for number, hit in enumerate(self.hits):
            if self.tickets[number] >= least_ticket:
                found.setdefault(hit.page, []).append(number)
        return found


def read_plan(path: Path) -> Plan:
    return read_part(path, Plan)


class Linker:
    """Follows links to pages and to hits."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.finder = SiteFinder(layout.sites)
        backwards = [(n, module) for n, module in enumerate(layout.modules) if module.file][::-1]
        backwards.sort(key=lambda pair: layout.sites[pair[1].site].is_current)
        self._pages = {self._key(m.site, m.file): number for number, m in backwards}
        self._anywhere = {m.file: number for number, m in backwards if m.language == HASKELL}
        self._folder = -1, ""
        self._known: dict[str, tuple[int | None, str]] = {}

    def _key(self, site: int, file: str) -> tuple[str, str]:
        """Packages may share a root, as crates do. A folder's own page has several names."""
        return self.layout.sites[site].folder, file.removesuffix("index.html").removesuffix(".")

    def page(self, origin: int, href: str) -> tuple[int | None, str]:
        """Return the page and anchor that a link on the page `origin` means."""
        if href.startswith("#"):
            return origin, plain_anchor(href[1:])
        here = self.layout.modules[origin]
        if (folder := (here.site, here.file.rpartition("/")[0])) != self._folder:
            self._folder, self._known = folder, {}
        if href not in self._known:
            path, _, anchor = href.partition("#")
            target, file = self.finder.follow(here.site, path, here.file)
            page = None if target is None or not path else self._pages.get(self._key(target, file))
            is_haddock = here.language == HASKELL and file != "index.html"
            if page is None and target in (None, here.site) and is_haddock:
                page = self._anywhere.get(file)
            self._known[href] = page, plain_anchor(anchor)
        return self._known[href]

    def hit(self, origin: int, href: str) -> int | None:
        page, anchor = self.page(origin, href)
        return None if page is None else self.layout.anchors[page].get(anchor)
