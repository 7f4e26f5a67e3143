"""Writes the URLs of indexed pages, and mends the links on them."""

import os
from functools import cached_property

from hayoo.answers.homes import Homes
from hayoo.common.caching import cached_method
from hayoo.common.naming import page_address, quoted
from hayoo.index.format import scopes
from hayoo.index.format.generation import Generation, Place
from hayoo.languages import language
from hayoo.search.text.index import TextIndex, within

_IN_ANCHORS = ":%=(),/"
_MOST_NAMESAKES = 50


def stored_name(folder: str, path: str) -> str:
    """A local page is known as `a.html`, though its file may be `a.html.gz`."""
    whole = os.path.join(folder, path)
    return f"{path}.gz" if not os.path.exists(whole) and os.path.exists(f"{whole}.gz") else path


class Locator:
    """Local pages go under `docs_root`, or else to `file:`."""

    def __init__(self, generation: Generation, docs_root: str | None) -> None:
        self._generation, self._docs_root = generation, docs_root
        self.module = cached_method(self._module)
        self.site = cached_method(self._site)
        self._home = cached_method(self._home_url)
        self._page = cached_method(self._page_url)

    def _home_url(self, site: int) -> str:
        return self.file(site, self._generation.site(site).home)

    def _page_url(self, number: int) -> str:
        module = self._generation.module(number)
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
        url = self._page(number)
        if not anchor:
            return url
        return f"{url}#{quoted(anchor, _IN_ANCHORS)}"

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
        if href.startswith("#"):
            return f"{self.page(page)}#{self._working_anchor(module.site, module.file, href[1:])}"
        return self.link_from_site(module.site, module.file, href)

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
            definition.anchor if place.anchor is None else place.anchor
            for definition in map(generation.definition, numbers)
            for place in definition.places()
            if (page := generation.module(place.page)).site == site and page.file == path
        }

    @cached_property
    def _text(self) -> TextIndex:
        return TextIndex(self._generation)

    @cached_property
    def _homes(self) -> Homes:
        return Homes(self._generation, self._text)
