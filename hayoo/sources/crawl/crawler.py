"""Crawls a site breadth first.

A page that cannot be had just now keeps its earlier copy, and its earlier links are followed. So a
host that is down loses nothing, and only a page that is gone, or no longer linked, disappears.
"""

import asyncio
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import lru_cache, partial

import msgspec

from hayoo.errors import SourceError
from hayoo.sources.crawl import links, urls
from hayoo.sources.crawl.client import REDIRECTS, Client, Reply, UnavailableError
from hayoo.sources.crawl.frontier import Frontier, Stored, Task
from hayoo.sources.crawl.hackage import Hackage
from hayoo.sources.fetched import Bodies, Fetched, list_fetched, with_own_encoding
from hayoo.sources.pages import DOCUMENT_SUFFIXES, Listing, Surroundings
from hayoo.sources.rules import Source

_UNAVAILABLE = "unavailable"
_MOST_REDIRECTS = 10
# Calendars and sortable tables vary a query string without end.
_MOST_QUERY_STRINGS = 100
# More than one host's share, so that parsing and other hosts go on meanwhile.
_SPARE_WORKERS = 3


def crawl(source: Source, around: Surroundings, listing: Listing) -> None:
    start = urls.normalise(source.location)
    if start is None:
        raise SourceError(f"'{source.location}' is no URL that can be fetched.")
    bodies = Bodies(around.workspace)
    # The pace and the names may change without ending a round.
    rules = Source(
        start, **{key: getattr(source, key) for key in ("scope", "include", "exclude", "depth")}
    )
    path = around.workspace / "crawl.sqlite"
    try:
        with closing(Frontier(path)) as frontier:
            crawler = _Crawler(source, start, around, frontier, bodies)
            if around.may_fetch:
                if not around.is_second_look:
                    frontier.start_round(msgspec.json.encode(rules).decode())
                asyncio.run(crawler.run())
                bodies.keep_only(frontier.end_round())
            crawler.report(listing)
    except sqlite3.Error as error:
        raise SourceError(
            f"Cannot keep the crawl in {path}: {error}. If it is damaged, delete it."
        ) from error


class _Crawler:
    def __init__(
        self, source: Source, start: str, around: Surroundings, frontier: Frontier, bodies: Bodies
    ) -> None:
        self.source, self.start, self.around = source, start, around
        self.frontier, self.bodies = frontier, bodies
        self.hackage = Hackage.at(start)
        self.root = self.hackage.root if self.hackage else urls.folder_of(start)
        self.objection = lru_cache(maxsize=200_000)(urls.Scope(source, self.root, around).objection)
        self.link_rules = repr([source.links, source.prefilter])
        self.sitemaps = {url for url in map(urls.normalise, source.sitemaps) if url}
        self.queued: set[tuple[str, int]] = set()
        self.unfetched: list[str] = []

    async def run(self) -> None:
        self.client = Client(self.source, self.start)
        async with self.client.session:
            await self.seed()
            if self.around.is_second_look:
                found = (pair for page in list(self.frontier.done()) for pair in self.follow(*page))
                self.frontier.add(task for task, objection in found if not objection)
            done = [task.url for task, _ in self.frontier.done()]
            room = self.source.max_pages - len(done)
            variants = Counter(url.partition("?")[0] for url in done)
            while level := self.frontier.next_level() or self.stranded():
                tasks = []
                for task in level:
                    address = task.url.partition("?")[0]
                    variants[address] += 1
                    if variants[address] > _MOST_QUERY_STRINGS:
                        self.frontier.finish(task.url, Stored(problem="URL that looks endless"), [])
                    else:
                        tasks.append(task)
                if room <= 0:
                    self.unfetched = [task.url for task in tasks]
                    break
                queue = iter(tasks[:room])
                room -= len(tasks[:room])
                await asyncio.gather(
                    *(self.work(queue) for _ in range(self.source.per_host + _SPARE_WORKERS))
                )

    def stranded(self) -> list[Task]:
        """A new page that failed may hide the way to known ones, so ask for those directly."""
        if any(
            stored.problem.startswith(f"{_UNAVAILABLE} (") for _, stored in self.frontier.done()
        ):
            earlier = self.frontier.unreached()
            self.frontier.add(task for task in earlier if not self.objection(task.url))
        return self.frontier.next_level()

    async def seed(self) -> None:
        try:
            declared = list((await self.client.robots(self.start)).sitemaps)
        except UnavailableError:
            declared = self.frontier.earlier_seeds()
        # Hackage's sitemap lists every version of every package.
        for url in map(urls.normalise, [] if self.hackage else declared):
            if url and url != self.start and urls.origin(url) == urls.origin(self.start):
                self.sitemaps.add(url)
        self.frontier.add(Task(url, 0) for url in (self.start, *sorted(self.sitemaps)))

    async def work(self, queue: Iterator[Task]) -> None:
        for task in queue:
            earlier = self.frontier.stored(task.url)._replace(problem="")
            try:
                stored = await self.visit(task, earlier)
            except UnavailableError as error:
                kept = _UNAVAILABLE + ", so the earlier copy is kept" * bool(earlier.digest)
                stored = earlier._replace(problem=f"{kept} ({error})")
            found = [
                t
                for t, objection in self.follow(task, stored)
                if not objection and t[:2] not in self.queued
            ]
            self.queued.update(each[:2] for each in found)
            self.frontier.finish(task.url, stored, found)
            self.around.on_fetch(1)

    def is_sitemap(self, url: str) -> bool:
        return url in self.sitemaps or links.is_sitemap(url)

    async def visit(self, task: Task, earlier: Stored) -> Stored:
        url = task.url
        if not (await self.client.robots(url)).can_fetch(url, links.AGENT):
            return Stored(problem="forbidden by robots.txt")
        has_copy = bool(earlier.digest) and self.bodies.path(earlier.digest).exists()
        conditions = {"If-None-Match": earlier.etag, "If-Modified-Since": earlier.modified}
        headers = {name: value for name, value in conditions.items() if value and has_copy}
        is_page = partial(urls.is_page_type, url, self.around.with_documents)
        is_wanted = (lambda _: True) if self.is_sitemap(url) else is_page
        reply = await self.client.fetch(url, headers, is_wanted)
        if reply.status == 304 and has_copy:
            if earlier.link_rules == self.link_rules:
                return earlier
            return await asyncio.to_thread(
                self.with_links, url, self.bodies.read(earlier.digest), earlier
            )
        if reply.status in REDIRECTS:
            target = urls.normalise(reply.headers.get("Location", ""), url)
            if target is None or target == url or task.redirects >= _MOST_REDIRECTS:
                return Stored(problem="redirect that leads nowhere")
            # Login and maintenance pages are reached by a temporary redirect.
            if earlier.digest and (reply.status not in (301, 308) or self.objection(target)):
                raise UnavailableError(f"HTTP {reply.status}")
            return Stored(links=target, is_redirect=True)
        if reply.status in (404, 410):
            return Stored(problem="page that is gone")
        if reply.status != 200:
            raise UnavailableError(f"HTTP {reply.status}")
        if reply.body is not None and not reply.body.strip():
            raise UnavailableError("an empty reply")
        if reply.body is None or reply.is_cut_short:
            return Stored(problem="oversized page" if reply.is_cut_short else urls.NO_PAGE)
        return await asyncio.to_thread(self.keep, url, reply.body, reply)

    def keep(self, url: str, body: bytes, reply: Reply) -> Stored:
        wishes = " ".join(
            sorted(word for tag in reply.robots_tags for word in links.directives(tag))
        )
        etag, modified = (reply.headers.get(name, "") for name in ("ETag", "Last-Modified"))
        validators = [value if value.isascii() else "" for value in (etag, modified)]
        body = with_own_encoding(body, reply.headers.get("Content-Type", ""))
        return self.with_links(
            url,
            body,
            Stored(self.bodies.write(body), len(body), validators[0], validators[1], wishes),
        )

    def with_links(self, url: str, body: bytes, stored: Stored) -> Stored:
        found = None
        if not self.is_sitemap(url):
            is_document = url.partition("?")[0].lower().endswith(DOCUMENT_SUFFIXES)
            body = b"" if is_document else body
            found = links.page_links(url, body, set(stored.wishes.split()), self.source)
        with suppress(ValueError):
            found = found or links.sitemap_links(url, body)
        if found is None:
            return Stored(problem=urls.NO_PAGE)
        return stored._replace(
            links=" ".join(found.links), may_index=found.may_index, link_rules=self.link_rules
        )

    def follow(self, task: Task, stored: Stored) -> Iterator[tuple[Task, str | None]]:
        """Yield each link, with any reason not to follow it."""
        found = stored.links.split()
        if self.hackage and stored.digest and not task.url.endswith(".cabal"):
            found = self.hackage.choose(task.url, found)
        from_sitemap = self.is_sitemap(task.url)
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

    def report(self, listing: Listing) -> None:
        pages = []
        declined: dict[str, str] = dict.fromkeys(self.unfetched, "beyond the page limit")
        reached = set()
        for task, stored in self.frontier.done(in_this_round=False):
            url = task.url
            reached.add(url)
            if stored.problem:
                listing.skip(stored.problem, url)
            if stored.may_index and stored.digest:
                pages.append(Fetched(url, stored.digest, stored.size, stored.modified))
            elif stored.digest and not self.is_sitemap(url):
                listing.skip("forbidden by a robots tag", url)
            for following, objection in self.follow(task, stored):
                if stored.is_redirect and objection == urls.OUTSIDE:
                    listing.skip("redirect outside the scope", f"{url} to {following.url}")
                elif objection and objection not in (urls.OUTSIDE, urls.NO_PAGE):
                    declined[following.url] = objection
        for url in sorted(declined.keys() - reached):
            listing.skip(declined[url], url)
        list_fetched(pages, self.root, self.bodies, self.around.is_noise, listing)
