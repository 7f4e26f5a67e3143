"""Follows links to pages and to definitions, during a build."""

from collections.abc import Callable, Mapping

from hayoo.common.naming import ENTRY_SCHEME
from hayoo.index.format.sites import SiteFinder, plain_anchor
from hayoo.index.reduce.plan import Layout, Module
from hayoo.languages import language

_UNKNOWN = -1


class Linker:
    def __init__(self, layout: Layout, anchors: Callable[[int], Mapping[str, int]]) -> None:
        """`anchors` gives the definition behind each anchor of a page."""
        self.layout, self._anchors = layout, anchors
        self.finder = SiteFinder(layout.sites)
        backwards = [(n, module) for n, module in enumerate(layout.modules) if module.file][::-1]
        backwards.sort(key=lambda pair: layout.sites[pair[1].site].is_current)
        self._pages = {self._key(m.site, m.file): number for number, m in backwards}
        # A page that is named after its module can be found though the link's folder is dead.
        self._anywhere = {m.file: n for n, m in backwards if language(m.language).has_module_pages}
        # Links that name a module have the anchors of source code.
        backwards.sort(key=lambda pair: layout.sites[pair[1].site].is_code)
        self._modules = {(m.language, m.name): number for number, m in backwards}
        self._folder = _UNKNOWN, ""
        # By the path or the whole link, for links from the folder in hand.
        self._known_pages: dict[str, int | None] = {}
        self._known_definitions: dict[str, int | None] = {}
        self._here: Module | None = None

    def _key(self, site: int, file: str) -> tuple[str, str]:
        """Packages may share a root, as crates do. A folder's own page has several names."""
        return self.layout.sites[site].folder, file.removesuffix("index.html").removesuffix(".")

    def _move_to(self, here: Module) -> None:
        self._here = here
        if (folder := (here.site, here.file.rpartition("/")[0])) != self._folder:
            self._folder, self._known_pages, self._known_definitions = folder, {}, {}

    def page(self, origin: int, href: str) -> int | None:
        """Return the page that a link on the page `origin` means."""
        path = href.partition("#")[0]
        return self._page_from(self.layout.modules[origin], path) if path else origin

    def _page_from(self, here: Module, path: str) -> int | None:
        if path.startswith(f"{ENTRY_SCHEME}:"):
            return self._modules.get((here.language, path.partition(":")[2]))
        if here is not self._here:
            self._move_to(here)
        if (page := self._known_pages.get(path, _UNKNOWN)) == _UNKNOWN:
            target, file = self.finder.follow(here.site, path, here.file)
            page = None if target is None else self._pages.get(self._key(target, file))
            is_of_module = language(here.language).has_module_pages and file != "index.html"
            if page is None and target in (None, here.site) and is_of_module:
                page = self._anywhere.get(file)
            self._known_pages[path] = page
        return page

    def definition(self, origin: int, href: str) -> int | None:
        if href[:1] in "#":
            return self._anchors(origin).get(plain_anchor(href[1:]))
        return self.definition_from(self.layout.modules[origin], href)

    def definition_from(self, here: Module, href: str) -> int | None:
        """Follow a link to another page, from one that need not be indexed."""
        if here is not self._here:
            self._move_to(here)
        if (definition := self._known_definitions.get(href, _UNKNOWN)) == _UNKNOWN:
            path, _, anchor = href.partition("#")
            page = self._page_from(here, path) if path else None
            definition = None if page is None else self._anchors(page).get(plain_anchor(anchor))
            self._known_definitions[href] = definition
        return definition
