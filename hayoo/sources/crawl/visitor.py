"""Asks for one URL, and works out what is to be stored for it."""

import asyncio
from contextlib import suppress
from functools import partial

from hayoo.sources.crawl import links, urls
from hayoo.sources.crawl.client import PERMANENT_REDIRECTS, REDIRECTS, Client, Reply
from hayoo.sources.crawl.frontier import GONE, Frontier, Stored, Task
from hayoo.sources.crawl.hosts import UnavailableError
from hayoo.sources.crawl.notices import Notices, copy_of
from hayoo.sources.crawl.route import SITEMAP_INDEX, Route
from hayoo.sources.crawl.truncation import is_closed, is_left_open, is_truncated
from hayoo.sources.fetched import Bodies, with_own_encoding

_MOST_REDIRECTS = 10
# Raise it when pages are read for links and robots tags in a new way.
_READING = 3


class Visitor:
    def __init__(self, client: Client, frontier: Frontier, bodies: Bodies) -> None:
        self._client, self._frontier, self._bodies = client, frontier, bodies
        self._notices = Notices(client, frontier, bodies)

    async def visit(self, route: Route, task: Task, earlier: Stored) -> Stored:
        """Raise UnavailableError for whatever looks like a failure."""
        is_current = earlier.link_rules == _link_rules(route)
        # Robots headers are not stored as they came, so reading them anew takes a whole reply.
        is_reusable = bool(earlier.digest) and (is_current or not earlier.robots_directives)
        has_copy = is_reusable and self._frontier.has_body(earlier.digest)
        conditions = {"If-None-Match": earlier.etag, "If-Modified-Since": earlier.modified}
        headers = {name: value for name, value in conditions.items() if value and has_copy}
        is_page = partial(urls.is_page_type, task.url, route.around)
        is_wanted = (lambda _: True) if route.may_be_sitemap(task) else is_page
        reply = await self._client.page(task.url, headers, is_wanted)
        if reply is None:
            return Stored(problem="forbidden by robots.txt")
        if reply.status == 304 and has_copy:
            if is_current:
                return earlier
            body = self._bodies.read(earlier.digest)
            return await asyncio.to_thread(_with_links, route, task, body, earlier, True)
        at_stake = Stored() if route.around.allows_loss else earlier
        if reply.status in REDIRECTS:
            return await self._redirect(route, task, at_stake, reply)
        if reply.status in (404, 410):
            return Stored(problem=GONE)
        if reply.status != 200:
            raise UnavailableError(f"HTTP {reply.status}")
        return await self._page(route, task, at_stake, reply)

    async def _redirect(self, route: Route, task: Task, earlier: Stored, reply: Reply) -> Stored:
        target = urls.normalise(reply.headers.get("Location", ""), task.url)
        if target is None or target == task.url or task.redirects >= _MOST_REDIRECTS:
            if _is_of_use(route, task, earlier):
                raise UnavailableError(f"HTTP {reply.status}")
            return Stored(problem="redirect that leads nowhere")
        stored = Stored(links=target, is_redirect=True)
        is_same = earlier.is_redirect and earlier.links == target
        if is_same or not _is_of_use(route, task, earlier):
            return stored
        # Login and maintenance pages are reached by a temporary redirect.
        if route.onward(task, stored) and (
            reply.status in PERMANENT_REDIRECTS or await self._is_repointed(task, earlier, target)
        ):
            return stored
        raise UnavailableError(f"HTTP {reply.status}")

    async def _is_repointed(self, task: Task, earlier: Stored, target: str) -> bool:
        """`latest/` may lead to a new version. The old one is then still there, or plainly gone."""
        former = earlier.links
        if not earlier.is_redirect or urls.place(former) == urls.place(task.url):
            return False
        reply = await self._client.page(former, {}, lambda _: False)
        if reply and reply.status in REDIRECTS and reply.status not in PERMANENT_REDIRECTS:
            onward = urls.normalise(reply.headers.get("Location", ""), former) or target
            return urls.place(onward) != urls.place(target)
        return reply is None or reply.status in (200, 404, 410, *PERMANENT_REDIRECTS)

    async def _page(self, route: Route, task: Task, earlier: Stored, reply: Reply) -> Stored:
        if reply.body is not None and not reply.body.strip():
            raise UnavailableError("an empty reply")
        if reply.is_cut_short:
            return Stored(problem="oversized page")
        stored, body = await asyncio.to_thread(self._keep, route, task, reply)
        if not stored.digest:
            if _is_of_use(route, task, earlier):
                raise UnavailableError("a reply that is no page")
            return stored
        if stored.digest == earlier.digest:
            return stored
        if await self._notices.is_notice(route, task, earlier, stored):
            raise UnavailableError("the site gives one page for every URL")
        if stored.is_redirect:
            is_new = stored.links != earlier.links
            if is_new and _is_of_use(route, task, earlier) and not route.onward(task, stored):
                raise UnavailableError("a page that only leads outside the scope")
        elif not is_closed(body):
            # A new version has no earlier copies to compare with, but Haddock closes its pages.
            must_close = route.hackage and "/docs/" in task.url and not route.around.allows_loss
            copy = copy_of(earlier, self._frontier, self._bodies)
            if is_truncated(body, copy) if copy else must_close and is_left_open(body):
                raise UnavailableError("a page that is cut short")
        return stored

    def _keep(self, route: Route, task: Task, reply: Reply) -> tuple[Stored, bytes]:
        if reply.body is None:
            return Stored(problem=urls.NO_PAGE), b""
        robots_directives = " ".join(
            sorted(word for tag in reply.robots_tags for word in links.header_directives(tag))
        )
        validators = (reply.headers.get(name, "") for name in ("ETag", "Last-Modified"))
        etag, modified = (v if v.isascii() and v.isprintable() else "" for v in validators)
        content_type = reply.headers.get("Content-Type", "")
        body = with_own_encoding(reply.body, content_type)
        stored = Stored(self._bodies.write(body), len(body), etag, modified, robots_directives)
        is_page = urls.is_page_type(task.url, route.around, content_type)
        return _with_links(route, task, body, stored, is_page), body


def _is_of_use(route: Route, task: Task, stored: Stored) -> bool:
    """Whether it has a body, or is the way to pages that do."""
    return bool(stored.digest or route.onward(task, stored))


def _link_rules(route: Route) -> str:
    return repr([route.source.links, route.source.prefilter, _READING])


def _with_links(route: Route, task: Task, body: bytes, stored: Stored, is_page: bool) -> Stored:
    found = None
    if route.may_be_sitemap(task):
        with suppress(ValueError):
            found = links.sitemap_links(task.url, body)
    if found is None and is_page and not route.is_sitemap(task):
        other_suffixes = route.around.api_suffixes + route.around.prose_suffixes
        body = b"" if urls.has_suffix(task.url, other_suffixes) else body
        found = links.page_links(
            task.url, body, set(stored.robots_directives.split()), route.source
        )
    if found is None:
        return Stored(problem=urls.NO_PAGE)
    return stored._replace(
        links=" ".join(found.links),
        may_index=found.may_index,
        is_redirect=found.is_redirect and task.redirects < _MOST_REDIRECTS,
        link_rules=SITEMAP_INDEX if found.is_sitemap_index else _link_rules(route),
    )
