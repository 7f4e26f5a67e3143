"""Where a crawl starts, and which of a page's links it follows."""

from collections.abc import Container
from functools import lru_cache

from hayoo.common.errors import SourceError
from hayoo.sources.crawl import links, urls
from hayoo.sources.crawl.frontier import Stored, Task
from hayoo.sources.crawl.hackage import Hackage
from hayoo.sources.crawl.listings import Listings
from hayoo.sources.noise import NOISE
from hayoo.sources.pages import Surroundings
from hayoo.sources.rules import Source

# Stored in place of the rules by which a page's links were read.
SITEMAP_INDEX = "sitemap index"


class Route:
    def __init__(self, source: Source, around: Surroundings) -> None:
        start = urls.normalise(source.location)
        if start is None:
            raise SourceError(f"'{source.location}' is no URL that can be fetched.")
        self.source, self.around, self.start = source, around, start
        self.hackage = Hackage.at(start)
        self.root = self.hackage.root if self.hackage else urls.folder_of(start)
        self.objection = lru_cache(maxsize=200_000)(urls.Scope(source, self.root, around).objection)
        self._listings = Listings(self.root, around)

    def with_documents(self) -> "Route":
        if self.around.with_documents:
            return self
        return Route(self.source, self.around._replace(with_documents=True))

    def is_sitemap(self, task: Task) -> bool:
        is_seed = not task.depth and not task.redirects
        return (is_seed and task.url != self.start) or links.is_sitemap(task.url)

    def may_be_sitemap(self, task: Task) -> bool:
        """A text that the crawl starts from is a sitemap or a document, by what it holds."""
        is_text = task.url == self.start and urls.has_suffix(task.url, urls.TEXT_SITEMAP_SUFFIXES)
        return is_text or self.is_sitemap(task)

    def _is_text_sitemap(self, url: str, task: Task, stored: Stored) -> bool:
        """Only the way that leads to it tells one from a document."""
        is_pointer = stored.is_redirect or stored.link_rules == SITEMAP_INDEX
        return (
            is_pointer
            and self.is_sitemap(task)
            and urls.has_suffix(url, urls.TEXT_SITEMAP_SUFFIXES)
        )

    def onward(self, task: Task, stored: Stored, queued: Container[str] = ()) -> list[Task]:
        """Return the links to follow, but for those that are `queued`."""
        depth, redirects = step(task, stored)
        return [
            Task(url, 0)
            if self._is_text_sitemap(url, task, stored)
            else Task(url, depth, redirects)
            for url, objection in self.follow(task, stored).items()
            if not objection and url not in queued
        ]

    def follow(self, task: Task, stored: Stored) -> dict[str, str | None]:
        """Return each link, with any reason not to follow it."""
        found = stored.links.split()
        if self.hackage and stored.digest and not task.url.endswith(".cabal"):
            found = self.hackage.choose(task.url, found)
        objections = dict(zip(found, map(self.objection, found), strict=True))
        allowed = [url for url in found if not objections[url]]
        page = "" if self.is_sitemap(task) else stored.digest
        objections |= dict.fromkeys(self._listings.among(allowed, task.url, page), NOISE)
        if self.is_sitemap(task):
            for url in found:
                is_sitemap = links.is_sitemap(url) or self._is_text_sitemap(url, task, stored)
                if is_sitemap and urls.origin(url) == urls.origin(task.url):
                    objections[url] = None
        if step(task, stored)[0] > self.source.depth:
            return {url: reason or "beyond the depth limit" for url, reason in objections.items()}
        return objections


def step(task: Task, stored: Stored) -> tuple[int, int]:
    """Return the depth of a page's links, and how many redirects in a row lead to them."""
    return (task.depth, task.redirects + 1) if stored.is_redirect else (task.depth + 1, 0)
