"""Opens a source's stores, crawls, and lists the pages from the index's own copy."""

import asyncio
import math
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager

import msgspec

from hayoo.common.errors import SourceError
from hayoo.sources.crawl.crawler import Crawler
from hayoo.sources.crawl.database import Database
from hayoo.sources.crawl.frontier import Frontier
from hayoo.sources.crawl.hosts import Hosts, PrivateHosts
from hayoo.sources.crawl.report import report
from hayoo.sources.crawl.route import Route
from hayoo.sources.crawl.sqlite import IN_MEMORY, open_sqlite
from hayoo.sources.fetched import Bodies
from hayoo.sources.pages import Listing, Surroundings
from hayoo.sources.rules import Source

DEFAULT_DELAY_SECONDS = 0.5
_SHORTEST_LEASE_SECONDS, _LONGEST_LEASE_SECONDS = 2, 60


def crawl(source: Source, around: Surroundings, listing: Listing) -> None:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        # A thread can run only one loop, and a notebook's has its own.
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(_crawl, source, around, listing).result()
    return _crawl(source, around, listing)


def _crawl(source: Source, around: Surroundings, listing: Listing) -> None:
    route, bodies = Route(source, around), Bodies(around.workspace)
    lease = min(max(source.timeout, _SHORTEST_LEASE_SECONDS), _LONGEST_LEASE_SECONDS)

    def take_part(frontier: Frontier, pace: Database) -> None:
        waited = 0 if around.asked_at is None else time.monotonic() - around.asked_at
        max_age = math.inf if around.is_second_look else waited * pace.is_shared
        # A round that was begun without it has already kept copies.
        rules = _rules(source, route.start) + " allowing loss" * around.allows_loss
        frontier.join(rules, around.with_documents, max_age)
        delay = DEFAULT_DELAY_SECONDS if source.delay is None else source.delay
        hosts = (Hosts if pace.is_shared else PrivateHosts)(pace, lease, delay, source.per_host)
        asyncio.run(Crawler(route, frontier, hosts, bodies, around.on_fetch).run(lease / 4))
        frontier.drop_unused_bodies()

    with open_sqlite(around.workspace / "crawl.sqlite", bodies) as database:
        own = Frontier(database, lease, source.max_pages)
        if around.may_fetch and source.frontier:
            with _open_shared(source.frontier, route.start, bodies) as common:
                shared = Frontier(common, lease, source.max_pages)
                shared.copy_from(own, only_if_new=True)
                take_part(shared, common)
                own.copy_from(shared)
            own.drop_unused_bodies()
        elif around.may_fetch:
            # Turns that no other process sees need no disk.
            with open_sqlite(IN_MEMORY, bodies) as pace:
                take_part(own, pace)
        report(route, own, bodies, listing)


def _rules(source: Source, start: str) -> str:
    """The pace and the names may change without ending a round."""
    keys = ["scope", "include", "exclude", "depth"]
    if source.frontier:
        keys += ["max_pages", "links", "prefilter"]
    return msgspec.json.encode(Source(start, **{k: getattr(source, k) for k in keys})).decode()


def _open_shared(url: str, start: str, bodies: Bodies) -> AbstractContextManager[Database]:
    try:
        from hayoo.sources.crawl.postgres import open_postgres
    except ImportError as error:
        raise SourceError("A shared crawl needs psycopg: pip install 'hayoo[postgres]'") from error
    return open_postgres(url, start, bodies)
