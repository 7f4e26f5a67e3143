"""Where a crawl starts, and which of a page's links it follows."""

from collections.abc import Iterator
from functools import lru_cache

from hayoo.errors import SourceError
from hayoo.sources.crawl import links, urls
from hayoo.sources.crawl.frontier import Stored, Task
from hayoo.sources.crawl.hackage import Hackage
from hayoo.sources.pages import Surroundings
from hayoo.sources.rules import Source


class Route:
    def __init__(self, source: Source, around: Surroundings) -> None:
        start = urls.normalise(source.location)
        if start is None:
            raise SourceError(f"'{source.location}' is no URL that can be fetched.")
        self.source, self.around, self.start = source, around, start
        self.hackage = Hackage.at(start)
        self.root = self.hackage.root if self.hackage else urls.folder_of(start)
        self.objection = lru_cache(maxsize=200_000)(urls.Scope(source, self.root, around).objection)

    def with_documents(self) -> "Route":
        if self.around.with_documents:
            return self
        return Route(self.source, self.around._replace(with_documents=True))

    def is_sitemap(self, task: Task) -> bool:
        is_seed = not task.depth and not task.redirects
        return (is_seed and task.url != self.start) or links.is_sitemap(task.url)

    def onward(self, task: Task, stored: Stored) -> list[Task]:
        return [following for following, objection in self.follow(task, stored) if not objection]

    def follow(self, task: Task, stored: Stored) -> Iterator[tuple[Task, str | None]]:
        """Yield each link, with any reason not to follow it."""
        found = stored.links.split()
        if self.hackage and stored.digest and not task.url.endswith(".cabal"):
            found = self.hackage.choose(task.url, found)
        from_sitemap = self.is_sitemap(task)
        for url in found:
            if stored.is_redirect:
                following = Task(url, task.depth, task.redirects + 1)
            else:
                following = Task(url, task.depth + 1)
            is_sitemap = (
                from_sitemap and links.is_sitemap(url) and urls.origin(url) == urls.origin(task.url)
            )
            objection = None if is_sitemap else self.objection(url)
            if not objection and following.depth > self.source.depth:
                objection = "beyond the depth limit"
            yield following, objection
