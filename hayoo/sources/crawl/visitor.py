"""Asks for one URL, and works out what is to be stored for it."""

import asyncio
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from hayoo.sources.crawl import links, urls
from hayoo.sources.crawl.client import REDIRECTS, Client, Reply
from hayoo.sources.crawl.frontier import Stored, Task
from hayoo.sources.crawl.hosts import UnavailableError
from hayoo.sources.crawl.route import Route
from hayoo.sources.fetched import Bodies, with_own_encoding

_MOST_REDIRECTS = 10
_LARGEST_NOTICE_BYTES = 1 << 20


class Visitor:
    def __init__(self, client: Client, bodies: Bodies, has_body: Callable[[str], bool]) -> None:
        self._client, self._bodies, self._has_body = client, bodies, has_body
        self._notices: set[bytes] = set()

    async def visit(self, route: Route, task: Task, earlier: Stored) -> Stored:
        url = task.url
        if not await self._is_allowed(url):
            return Stored(problem="forbidden by robots.txt")
        has_copy = bool(earlier.digest) and self._has_body(earlier.digest)
        conditions = {"If-None-Match": earlier.etag, "If-Modified-Since": earlier.modified}
        headers = {name: value for name, value in conditions.items() if value and has_copy}
        is_page = partial(urls.is_page_type, url, route.around)
        is_wanted = (lambda _: True) if route.is_sitemap(task) else is_page
        reply = await self._client.fetch(url, headers, is_wanted)
        if reply.status == 304 and has_copy:
            if earlier.link_rules == _link_rules(route):
                return earlier
            body = self._bodies.read(earlier.digest)
            return await asyncio.to_thread(_with_links, route, task, body, earlier)
        if reply.status in REDIRECTS:
            target = urls.normalise(reply.headers.get("Location", ""), url)
            if target is None or target == url or task.redirects >= _MOST_REDIRECTS:
                return Stored(problem="redirect that leads nowhere")
            # Login and maintenance pages are reached by a temporary redirect.
            if earlier.digest and (reply.status not in (301, 308) or route.objection(target)):
                raise UnavailableError(f"HTTP {reply.status}")
            return Stored(links=target, is_redirect=True)
        if reply.status in (404, 410):
            return Stored(problem="page that is gone")
        if reply.status != 200:
            raise UnavailableError(f"HTTP {reply.status}")
        if reply.body is None:
            if earlier.digest:
                raise UnavailableError("a reply that is no page")
            return Stored(problem=urls.NO_PAGE)
        if not reply.body.strip():
            raise UnavailableError("an empty reply")
        if reply.is_cut_short:
            return Stored(problem="oversized page")
        stored = await asyncio.to_thread(self._keep, route, task, reply.body, reply)
        is_changed = stored.digest != earlier.digest
        if is_changed and await self._is_notice(reply.body, _witness(route, task, earlier, stored)):
            raise UnavailableError("the site gives one page for every URL")
        return stored

    async def _is_allowed(self, url: str) -> bool:
        return (await self._client.robots(url)).can_fetch(url, links.AGENT)

    def _keep(self, route: Route, task: Task, body: bytes, reply: Reply) -> Stored:
        robots_directives = " ".join(
            sorted(word for tag in reply.robots_tags for word in links.directives(tag))
        )
        validators = (reply.headers.get(name, "") for name in ("ETag", "Last-Modified"))
        etag, modified = (v if v.isascii() and v.isprintable() else "" for v in validators)
        body = with_own_encoding(body, reply.headers.get("Content-Type", ""))
        stored = Stored(self._bodies.write(body), len(body), etag, modified, robots_directives)
        return _with_links(route, task, body, stored)

    async def _is_notice(self, body: bytes, witness: str | None) -> bool:
        """A "back soon" page gives itself away by coming for another URL too."""
        if len(body) > _LARGEST_NOTICE_BYTES or not (witness or self._notices):
            return False
        wording = _wording(body)
        if witness and wording not in self._notices and await self._is_allowed(witness):
            with suppress(UnavailableError):
                other = await self._client.fetch(witness, {}, lambda _: True, _LARGEST_NOTICE_BYTES)
                if _wording(other.body or b"") == wording:
                    self._notices.add(wording)
        return wording in self._notices


def _wording(body: bytes) -> bytes:
    """Leave out the times and request numbers."""
    return re.sub(rb"[\w-]+", lambda word: word[0] * word[0].isalpha(), body)


def _witness(route: Route, task: Task, earlier: Stored, stored: Stored) -> str | None:
    """Unless a page has kept most of its size and links, name another to compare it with."""
    if not earlier.digest:
        return None
    before, after = ({t.url for t in route.onward(task, s)} - {task.url} for s in (earlier, stored))
    if 2 * stored.size >= earlier.size and 2 * len(before & after) > len(before):
        return None
    # `docs/` and `docs/index.html` are alike on a healthy site too.
    others = (u for group in (after, before, [route.start]) for u in sorted(group))
    return next((u for u in others if _place(u) != _place(task.url)), None)


def _place(url: str) -> str:
    return url.partition("?")[0].removesuffix("index.html").rstrip("/")


def _link_rules(route: Route) -> str:
    return repr([route.source.links, route.source.prefilter])


def _with_links(route: Route, task: Task, body: bytes, stored: Stored) -> Stored:
    found = None
    if not route.is_sitemap(task):
        other_suffixes = route.around.api_suffixes + route.around.prose_suffixes
        body = b"" if urls.has_suffix(task.url, other_suffixes) else body
        found = links.page_links(
            task.url, body, set(stored.robots_directives.split()), route.source
        )
    with suppress(ValueError):
        found = found or links.sitemap_links(task.url, body)
    if found is None:
        return Stored(problem=urls.NO_PAGE)
    return stored._replace(
        links=" ".join(found.links), may_index=found.may_index, link_rules=_link_rules(route)
    )
