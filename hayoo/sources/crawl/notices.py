"""Recognises a "back soon" page. It gives itself away by coming for another known URL too."""

import asyncio
import re
from contextlib import suppress
from typing import NamedTuple

import zstandard
from lxml import etree

from hayoo.sources.crawl import links
from hayoo.sources.crawl.client import Client
from hayoo.sources.crawl.frontier import Frontier, Stored, Task
from hayoo.sources.crawl.hosts import UnavailableError
from hayoo.sources.crawl.route import Route
from hayoo.sources.crawl.urls import place
from hayoo.sources.fetched import Bodies, with_own_encoding

_LARGEST_NOTICE_BYTES = 1 << 20
# A nonce or the page's name may be all letters, and so look like any other word.
_MOST_VARYING_WORDS = 5
_TIME_OR_PATH = re.compile(r"[\d/]")


class Wording(NamedTuple):
    words: frozenset[str]
    # Pages that send the reader on are all worded alike.
    destination: str = ""

    @classmethod
    def of(cls, url: str, body: bytes) -> "Wording":
        if (tree := links.parse(body)) is None:
            return cls(frozenset())
        destination = place(links.refresh_target(url, tree) or url)
        etree.strip_elements(tree, "script", "style", etree.Comment, with_tail=False)
        words = {word for text in tree.itertext() for word in text.split()}
        return cls(
            frozenset(word for word in words if not _TIME_OR_PATH.search(word)),
            destination if destination != place(url) else "",
        )

    def is_like(self, other: "Wording") -> bool:
        common = len(self.words & other.words)
        varying = max(len(self.words), len(other.words)) - common
        return self.destination == other.destination and varying <= min(common, _MOST_VARYING_WORDS)

    def keeps_most_of(self, earlier: "Wording") -> bool:
        return 2 * len(self.words & earlier.words) > len(earlier.words)


class Notices:
    def __init__(self, client: Client, frontier: Frontier, bodies: Bodies) -> None:
        self._client, self._frontier, self._bodies = client, frontier, bodies
        self._seen: list[Wording] = []

    async def is_notice(self, route: Route, task: Task, earlier: Stored, stored: Stored) -> bool:
        home = task.url
        if earlier.is_redirect and not earlier.digest:
            home, earlier = earlier.links, self._frontier.stored(earlier.links)
        if stored.digest == earlier.digest or stored.size > _LARGEST_NOTICE_BYTES:
            return False
        if not (earlier.digest or self._seen):
            return False
        now, before = await self._wording(task.url, stored), await self._wording(home, earlier)
        if earlier.digest and now.is_like(before):
            return False
        if any(map(now.is_like, self._seen)):
            return True
        is_intact = now.keeps_most_of(before) and not _has_shrunk(route, task, earlier, stored)
        if not earlier.digest or is_intact or not await self._has_witness(route, home, before, now):
            return False
        if await self._leads_on(route, task, stored, now):
            return False
        self._seen.append(now)
        return True

    async def _has_witness(self, route: Route, url: str, before: Wording, now: Wording) -> bool:
        """Whether the known page before or after this one has turned into the same."""
        for side in self._frontier.neighbours(url):
            for other, earlier in side:
                # `docs/` and `docs/index.html` are alike on a healthy site too.
                if place(other) == place(url) or route.objection(other):
                    continue
                was = await self._wording(other, earlier)
                are_twins = was.is_like(before) and now.keeps_most_of(before)
                if are_twins or was.is_like(now):
                    continue
                if (body := await self._ask(other)) and now.is_like(Wording.of(other, body)):
                    return True
                break
        return False

    async def _leads_on(self, route: Route, task: Task, stored: Stored, now: Wording) -> bool:
        """A site that has moved its pages may give its new front page for all the old URLs."""

        def unknown(url: str, page: Stored) -> list[str]:
            wanted = (onward.url for onward in route.onward(task._replace(url=url), page))
            return [link for link in wanted if not self._frontier.stored(link).digest]

        for url in unknown(task.url, stored)[:1]:
            if (body := await self._ask(url)) and not now.is_like(Wording.of(url, body)):
                found = links.page_links(url, body, set(), route.source)
                return bool(unknown(url, Stored(links=" ".join(found.links))))
        return False

    async def _ask(self, url: str) -> bytes:
        with suppress(UnavailableError):
            reply = await self._client.page(url, {}, lambda _: True, _LARGEST_NOTICE_BYTES)
            if reply and reply.body:
                return with_own_encoding(reply.body, reply.headers.get("Content-Type", ""))
        return b""

    async def _wording(self, url: str, stored: Stored) -> Wording:
        body = copy_of(stored, self._frontier, self._bodies)
        return await asyncio.to_thread(Wording.of, url, body)


def copy_of(stored: Stored, frontier: Frontier, bodies: Bodies) -> bytes:
    """Return a page's stored body, or nothing if that is lost."""
    with suppress(zstandard.ZstdError):
        if stored.digest and frontier.has_body(stored.digest):
            return bodies.read(stored.digest)
    return b""


def _has_shrunk(route: Route, task: Task, earlier: Stored, stored: Stored) -> bool:
    before, after = ({t.url for t in route.onward(task, s)} - {task.url} for s in (earlier, stored))
    return 2 * stored.size < earlier.size or 2 * len(before & after) < len(before)
