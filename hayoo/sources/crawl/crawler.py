"""One process's share of a breadth-first crawl: it claims URLs and visits them until a round ends.

A page that cannot be had just now keeps its earlier copy, and its earlier links are followed. So a
host that is down loses nothing, and only a page that is gone, or no longer linked, disappears.
"""

import asyncio
from collections import defaultdict
from collections.abc import Callable

from hayoo.sources.crawl import urls
from hayoo.sources.crawl.client import POLL_SECONDS, Client
from hayoo.sources.crawl.frontier import Claim, Frontier, Stored, Task
from hayoo.sources.crawl.hosts import Hosts, UnavailableError
from hayoo.sources.crawl.route import Route, step
from hayoo.sources.crawl.visitor import Visitor
from hayoo.sources.fetched import Bodies

# More than one host's share, so that parsing and other hosts go on meanwhile.
_SPARE_WORKERS = 3


class Crawler:
    def __init__(
        self,
        route: Route,
        frontier: Frontier,
        hosts: Hosts,
        bodies: Bodies,
        on_fetch: Callable[[int], None],
    ) -> None:
        self._route, self._frontier, self._hosts = route, frontier, hosts
        self._bodies, self._on_fetch = bodies, on_fetch
        # By depth, to spare the database the links that every page has.
        self._queued: dict[int, set[str]] = defaultdict(set)
        self._visits: set[asyncio.Task[None]] = set()

    async def run(self, renewal_seconds: float) -> None:
        if self._frontier.round.ended:
            return
        client = Client(self._route.source, self._route.start, self._hosts)
        async with client.session:
            renewal = asyncio.create_task(self._renew(renewal_seconds))
            try:
                await self._seed(client)
                await self._work(Visitor(client, self._frontier, self._bodies))
            finally:
                for task in (renewal, *self._visits):
                    task.cancel()
                await asyncio.gather(renewal, *self._visits, return_exceptions=True)
                self._frontier.release()

    async def _renew(self, seconds: float) -> None:
        while True:
            await asyncio.sleep(seconds)
            self._frontier.renew()
            self._hosts.renew()

    async def _seed(self, client: Client) -> None:
        route = self._route
        try:
            declared = list((await client.robots(route.start)).sitemaps)
        except UnavailableError:
            declared = [task.url for task in self._earlier_seeds()]
        if not declared and urls.origin(route.start) in client.with_hidden_robots:
            declared = [task.url for task in self._earlier_seeds()]
        seeds = [route.start, *map(urls.normalise, route.source.sitemaps)]
        # Hackage's sitemap lists every version of every package.
        for url in map(urls.normalise, [] if route.hackage else declared):
            if url and urls.origin(url) == urls.origin(route.start):
                seeds.append(url)
        self._frontier.add(Task(url, 0) for url in seeds if url)

    def _earlier_seeds(self) -> list[Task]:
        return [] if self._route.around.allows_loss else self._frontier.earlier_seeds()

    async def _work(self, visitor: Visitor) -> None:
        frontier, per_host = self._frontier, self._route.source.per_host
        while not frontier.round.ended:
            if len(self._visits) <= per_host:
                claims = frontier.claim(per_host + _SPARE_WORKERS)
                if frontier.round.with_documents:
                    self._route = self._route.with_documents()
                self._visits |= {asyncio.create_task(self._visit(visitor, c)) for c in claims}
            if self._visits:
                ended, _ = await asyncio.wait(self._visits, return_when=asyncio.FIRST_COMPLETED)
                for visit in ended:
                    visit.result()
                self._visits -= ended
            elif frontier.is_drained():
                seen = frontier.round
                frontier.add(self._passed_over())
                frontier.end_round(seen)
            else:
                await asyncio.sleep(POLL_SECONDS)

    def _passed_over(self) -> list[Task]:
        frontier, route = self._frontier, self._route
        tasks = set[Task]()
        if frontier.round.is_widened:
            tasks.update(task for page in frontier.done() for task in route.onward(*page))
        if not route.around.allows_loss:
            tasks.update(task for task in self._hidden() if not route.objection(task.url))
        return sorted(tasks)

    def _hidden(self) -> list[Task]:
        """A new page or version that failed may hide the way to known pages."""
        frontier, hackage = self._frontier, self._route.hackage
        if frontier.has_missing_pages():
            return frontier.unreached()
        staying = tuple(hackage.held_back(frontier.pages()).values()) if hackage else ()
        return [t for t in frontier.unreached() if t.url.startswith(staying)] if staying else []

    async def _visit(self, visitor: Visitor, claim: Claim) -> None:
        task, found = claim.task, []
        try:
            stored = await visitor.visit(self._route, task, claim.earlier)
        except UnavailableError as error:
            stored = (Stored() if self._route.around.allows_loss else claim.earlier).despite(error)
            # Whatever stands in for the start may have stood in for robots.txt and its sitemaps.
            if task.url == self._route.start:
                found = self._earlier_seeds()
        queued = self._queued[step(task, stored)[0]]
        found += self._route.onward(task, stored, queued)
        if self._frontier.finish(claim, stored, found):
            queued.update(each.url for each in found)
            self._on_fetch(1)
