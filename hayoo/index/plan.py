"""The first half of the reduce: which hits there are, where each is shown, and how much it weighs.

The writers of a generation all work from the plan, so they can run side by side.
"""

from collections.abc import Container, Iterator
from pathlib import Path

import msgspec

from hayoo.index.parts import PagePart, Part, read_part
from hayoo.index.sites import Site, SiteFinder, plain_anchor


class Module(msgspec.Struct, array_like=True, frozen=True, gc=False):
    site: int
    # Empty for a package's contents page.
    name: str
    # Empty for a module that has no page.
    file: str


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
    files: list[str]


class Layout(msgspec.Struct):
    sites: list[Site]
    inputs: list[Input]
    modules: list[Module] = []
    # For each module, the hit behind each anchor of its page.
    anchors: list[dict[str, int]] = []

    def pages(self, sites: Container[int] | None = None) -> Iterator[tuple[int, int, PagePart]]:
        """Yield each page with its number and its site's, holding one part at a time."""
        number = 0
        for site, source in enumerate(self.inputs):
            if sites is not None and site not in sites:
                number += len(source.files)
                continue
            part = read_part(source.part, Part)
            for file in source.files:
                yield number, site, part.pages[file]
                number += 1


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
        self._pages = {(module.site, module.file): number for number, module in backwards}
        self._anywhere = {module.file: number for number, module in backwards}
        self._site = -1
        self._known: dict[str, tuple[int | None, str]] = {}

    def page(self, origin: int, href: str) -> tuple[int | None, str]:
        """Return the page and anchor that a link on the page `origin` means."""
        if href.startswith("#"):
            return origin, plain_anchor(href[1:])
        site = self.layout.modules[origin].site
        if site != self._site:
            self._site, self._known = site, {}
        if href not in self._known:
            path, _, anchor = href.partition("#")
            target, file = self.finder.follow(site, path)
            page = self._pages.get((-1 if target is None else target, file))
            if page is None and target in (None, site) and file != "index.html":
                page = self._anywhere.get(file)
            self._known[href] = page, plain_anchor(anchor)
        return self._known[href]

    def hit(self, origin: int, href: str) -> int | None:
        page, anchor = self.page(origin, href)
        return None if page is None else self.layout.anchors[page].get(anchor)
