"""Writes the URLs of indexed pages, and mends the links on them."""

import os
from functools import cached_property

from hayoo.answers.address import Address
from hayoo.answers.homes import Homes
from hayoo.common.caching import cached_method
from hayoo.common.naming import ENTRY_SCHEME, fragment, page_address, quoted
from hayoo.index.format import scopes
from hayoo.index.format.generation import Generation, Place, StoredDefinition
from hayoo.index.format.queries import within
from hayoo.languages import language
from hayoo.model.kinds import SECTION
from hayoo.search.text.index import TextIndex

_IN_ADDRESSES = ":@/"
_MOST_NAMESAKES = 50
_KEPT_LINKS = 10_000


def stored_name(folder: str, path: str) -> str:
    """A local page is known as `a.html`, though its file may be `a.html.gz`."""
    whole = os.path.join(folder, path)
    return f"{path}.gz" if not os.path.exists(whole) and os.path.exists(f"{whole}.gz") else path


def _source_page(definition: StoredDefinition) -> int:
    return definition.page if definition.source_page is None else definition.source_page


def source_file(generation: Generation, definition: StoredDefinition) -> str | None:
    """Return the path of the file that a definition was read from, if that is source code."""
    module = generation.module(_source_page(definition))
    site, path = generation.site(module.site), definition.source.partition("#")[0]
    if not (site.is_code and path) or site.is_former:
        return None
    return os.path.normpath(os.path.join(site.folder, os.path.dirname(module.file), path))


class Locator:
    """Local pages go under `docs_root`, or else to `file:`.

    Source code has no pages. Its entries have the server's own view, or else their source.
    """

    def __init__(self, generation: Generation, docs_root: str | None) -> None:
        self._generation, self._docs_root = generation, docs_root
        self.module = cached_method(self._module)
        self.site = cached_method(self._site)
        self._home = cached_method(self._home_url)
        self._page = cached_method(self._page_url)
        self._linked = cached_method(self._linked_url, _KEPT_LINKS)

    def _home_url(self, site: int) -> str:
        found = self._generation.site(site)
        if found.is_code and self._docs_root is not None:
            return self._route(f"packages/{quoted(found.slug)}")
        return self.file(site, found.home)

    def _route(self, path: str) -> str:
        """Return the URL of one of the server's routes. They lie beside the docs."""
        root = self._docs_root or ""
        return root.removesuffix("docs/") + path if root.endswith("docs/") else f"{root}../{path}"

    def address(self, definition: StoredDefinition, place: Place) -> Address:
        name = self._generation.qualified_name(definition, place)
        if definition.kind == SECTION:
            name = f"{self._generation.module(place.page).file}#{definition.anchor_at(place)}"
        return self._address(place.module, name)

    def _address(self, number: int, name: str) -> Address:
        module = self._generation.module(number)
        site = self._generation.site(module.site)
        return Address(module.language, site.package, site.version, name)

    def view(self, address: Address) -> str:
        return self._route(f"entry?name={quoted(str(address), _IN_ADDRESSES)}")

    def entry(self, definition: StoredDefinition, place: Place) -> str:
        if definition.kind == "package":
            return self.homes(place)[1]
        if self.is_code(place.page) and definition.kind != "instance":
            if self._docs_root is not None:
                return self.view(self.address(definition, place))
            if source := self.source(definition, place):
                return source
        return self.page(place.page, definition.anchor_at(place))

    def source(self, definition: StoredDefinition, place: Place) -> str | None:
        module = self._generation.module(_source_page(definition))
        if not definition.source or self._generation.site(module.site).is_former:
            return None
        if self._docs_root is None or not source_file(self._generation, definition):
            return self.link(_source_page(definition), definition.source)
        address = quoted(str(self.address(definition, place)), _IN_ADDRESSES)
        file, _, line = definition.source.rpartition("/")[2].partition("#")
        return self._route(f"source?name={address}&file={quoted(file)}#{quoted(line)}")

    def is_code(self, module: int) -> bool:
        return self._generation.site(self._generation.module(module).site).is_code

    def _page_url(self, number: int) -> str:
        module = self._generation.module(number)
        site = self._generation.site(module.site)
        # A library's page need not be one of its files: a listing has many modules.
        if site.is_code and not os.path.exists(os.path.join(site.folder, module.file)):
            for definition, place in self._homes.declarations(module):
                if place.page == number and (path := source_file(self._generation, definition)):
                    return self.file(module.site, os.path.relpath(path, site.folder))
        return self.file(module.site, module.file)

    def _site(self, number: int) -> str:
        site = self._generation.site(number)
        if site.url:
            return site.url
        if self._docs_root is None:
            return f"file://{quoted(site.folder)}/"
        return f"{self._docs_root}{quoted(site.slug)}/"

    def file(self, site: int, path: str) -> str:
        found = self._generation.site(site)
        if self._docs_root is None and not found.url:
            path = stored_name(found.folder, path)
        return self.site(site) + page_address(path, bool(found.url))

    def page(self, number: int, anchor: str = "") -> str:
        if self._docs_root is not None and self.is_code(number):
            module = self._generation.module(number)
            rules = language(module.language)
            parts = filter(None, [module.name, rules.name_at(anchor) or anchor])
            return self.view(self._address(number, rules.module_separator.join(parts)))
        return self._page(number) + fragment(anchor)

    def homes(self, place: Place) -> tuple[str, str]:
        """Return the URLs of a place's module and package. Its page stands in for the module."""
        site = self._generation.module(place.module).site
        return self.module(place.module) or self._page(place.page), self._home(site)

    def _module(self, number: int) -> str | None:
        home = self._homes.of_module(number)
        return self.page(home.page, home.anchor or "") if home else None

    def owner(self, place: Place, parent: str) -> str:
        """Return the URL of the type that a member belongs to, or else of its module."""
        home = self._homes.of_type(self._generation.module(place.module), parent)
        return self.page(home.page, home.anchor or "") if home else self.homes(place)[0]

    def link(self, page: int, href: str) -> str | None:
        """Return a working URL for a link on a page, or None if it leads to nothing indexed."""
        if href.startswith(("https://", "http://", "mailto:")):
            return href
        module = self._generation.module(page)
        if href.startswith(f"{ENTRY_SCHEME}:"):
            return self._linked(page, href)
        if href.startswith("#"):
            return f"{self.page(page)}#{self._working_anchor(module.site, module.file, href[1:])}"
        return self.link_from_site(module.site, module.file, href)

    def _linked_url(self, page: int, href: str) -> str | None:
        name, _, anchor = href.removeprefix(f"{ENTRY_SCHEME}:").partition("#")
        home = self._homes.of_link(self._generation.module(page), name, anchor)
        return self.page(home.page, home.anchor or "") if home else None

    def link_from_site(self, origin: int, page: str, href: str) -> str | None:
        address, mark, anchor = href.partition("#")
        written, query_mark, query = address.partition("?")
        site, path = self._generation.finder.follow(origin, written, page)
        if site is None or not written or ":" in path:
            return None
        if not path or path.endswith("/"):
            # Some builds link only to a package's `src` folder, which has no page of its own.
            if language(self._generation.site(site).language).has_module_pages:
                return None
            path += "" if self._generation.site(site).url else "index.html"
        anchor = self._working_anchor(site, path, anchor) if anchor else ""
        # Haddock's pages link to those that a listing stands in for.
        if path.endswith(".html") and self._generation.site(site).is_code:
            number = self._pages_of_code.get((site, path))
            return None if number is None else self.page(number, anchor)
        return f"{self.file(site, path)}{query_mark}{query}{mark}{anchor}"

    def _working_anchor(self, number: int, path: str, anchor: str) -> str:
        site = self._generation.site(number)
        rules = language(site.language)
        if other := rules.other_anchor(anchor):
            name, alternative = other
            shown = self._anchors_of(name, number, path)
            return alternative if alternative in shown and anchor not in shown else anchor
        is_served = self._docs_root is not None and not site.url
        return rules.anchor_without_scripts(anchor) if is_served else anchor

    def _anchors_of(self, name: str, site: int, path: str) -> set[str]:
        """Return the anchors of all that has this name on one page."""
        generation, index = self._generation, self._text
        in_package = index.scope(scopes.PACKAGE, generation.site(site).package)
        numbers = index.most_important(within(index.named("", name), in_package), _MOST_NAMESAKES)
        return {
            definition.anchor_at(place)
            for _, definition in generation.definitions(numbers)
            for place in definition.places()
            if (page := generation.module(place.page)).site == site and page.file == path
        }

    @cached_property
    def _pages_of_code(self) -> dict[tuple[int, str], int]:
        pages = enumerate(self._generation.modules)
        return {(p.site, p.file): n for n, p in pages if self._generation.site(p.site).is_code}

    @cached_property
    def _text(self) -> TextIndex:
        return TextIndex(self._generation)

    @cached_property
    def _homes(self) -> Homes:
        return Homes(self._generation, self._text)
