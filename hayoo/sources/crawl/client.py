"""Fetches politely: robots.txt, pauses, retries and limits."""

import asyncio
import base64
import math
import netrc
import os
import re
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import NamedTuple
from urllib.request import getproxies, proxy_bypass

import aiohttp
from protego import Protego
from yarl import URL

from hayoo import __version__
from hayoo.common import limits
from hayoo.common.errors import SourceError
from hayoo.sources.crawl.hackage import is_on_content_host
from hayoo.sources.crawl.hosts import Hosts, Outcome, Turn, UnavailableError
from hayoo.sources.crawl.links import AGENT
from hayoo.sources.crawl.urls import normalise, origin
from hayoo.sources.rules import Source

PERMANENT_REDIRECTS = (301, 308)
REDIRECTS = (*PERMANENT_REDIRECTS, 302, 303, 307)
_FIRST_BACKOFF_SECONDS = 0.5
# How often to look whether another process has finished something.
POLL_SECONDS = 0.05
# A whole reply may take this many times as long as one silence.
_TIMEOUTS_PER_REPLY = 10
_ROBOTS_BYTES = 512 << 10
_ROBOTS_REDIRECTS = 5


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    robots_tags: list[str]
    # None if it was not wanted.
    body: bytes | None
    is_cut_short: bool = False


class _Queue:
    """This process's requests to one host. Only the first in line asks for a turn."""

    def __init__(self) -> None:
        self.first = asyncio.Lock()
        self.turn_ended = asyncio.Event()
        self.running = 0


class Client:
    def __init__(self, source: Source, start: str, hosts: Hosts) -> None:
        self._source, self._home, self._hosts = source, origin(start), hosts
        self._authorization = _authorization(URL(start).host or "")
        self._queues: dict[str, _Queue] = defaultdict(_Queue)
        self._robots: dict[str, asyncio.Task[Protego | str]] = {}
        # The sites whose robots.txt led to some page, as it does to one for logging in.
        self.with_hidden_robots: set[str] = set()
        silence = source.timeout
        self.session = aiohttp.ClientSession(
            headers={"User-Agent": f"{AGENT}/{__version__} (API documentation indexer)"},
            timeout=aiohttp.ClientTimeout(
                silence * _TIMEOUTS_PER_REPLY, sock_read=silence, sock_connect=silence
            ),
            cookie_jar=aiohttp.DummyCookieJar(),
        )

    async def robots(self, url: str) -> Protego:
        site = origin(url)
        if site not in self._robots:
            self._robots[site] = asyncio.create_task(self._robots_or_problem(site))
        if isinstance(rules := await self._robots[site], str):
            # Another process may have had more luck.
            if (text := self._hosts.robots(site)) is None:
                raise UnavailableError(rules)
            self._robots.pop(site, None)
            return Protego.parse(text)
        return rules

    async def _robots_or_problem(self, site: str) -> Protego | str:
        """RFC 9309: a missing file allows everything, and an unreachable one nothing."""
        if (text := self._hosts.robots(site)) is not None:
            return Protego.parse(text)
        url: str | None = f"{site}/robots.txt"
        text, is_diverted = "", False
        for _ in range(_ROBOTS_REDIRECTS + 1):
            try:
                reply = await self.fetch(url or "", {}, lambda _: True, _ROBOTS_BYTES)
            except UnavailableError as error:
                return f"robots.txt: {error}"
            text = (reply.body or b"").decode("utf-8-sig", "replace")
            url = normalise(reply.headers.get("Location", ""), url or "")
            if reply.status not in REDIRECTS or url is None:
                break
            if reply.status not in PERMANENT_REDIRECTS:
                is_diverted = True
        if text.lstrip().startswith("<") or (is_diverted and not text):
            self.with_hidden_robots.add(site)
        rules = Protego.parse(text)
        # Only a host's owner should name a delay, and so may overrule its robots.txt.
        asked = rules.crawl_delay(AGENT) if self._source.delay is None else None
        self._hosts.learn_robots(site, text, asked or 0)
        return rules

    async def _take_turn(self, site: str) -> Turn:
        queue = self._queues[site]
        async with queue.first:
            while True:
                queue.turn_ended.clear()
                if queue.running >= self._source.per_host:
                    await queue.turn_ended.wait()
                elif isinstance(turn := self._hosts.take_turn(site), Turn):
                    queue.running += 1
                    return turn
                else:
                    with suppress(TimeoutError):
                        async with asyncio.timeout(POLL_SECONDS if turn == math.inf else turn):
                            await queue.turn_ended.wait()

    def _end_turn(self, turn: Turn, outcome: Outcome) -> None:
        queue = self._queues[turn.site]
        queue.running -= 1
        queue.turn_ended.set()
        self._hosts.end_turn(turn, outcome)

    async def page(
        self,
        url: str,
        headers: dict[str, str],
        is_wanted: Callable[[str], bool],
        most_bytes: int = 0,
    ) -> Reply | None:
        """Return None if robots.txt forbids it. The one redirect that is followed is Hackage's."""
        if not await self._is_allowed(url):
            return None
        reply = await self.fetch(url, headers, is_wanted, most_bytes)
        target = reply.status in REDIRECTS and normalise(reply.headers.get("Location", ""), url)
        if not target or not is_on_content_host(url, target):
            return reply
        if any(re.search(pattern, target) for pattern in self._source.exclude):
            return reply
        if not await self._is_allowed(target):
            return None
        return await self.fetch(target, headers, is_wanted, most_bytes)

    async def _is_allowed(self, url: str) -> bool:
        return (await self.robots(url)).can_fetch(url, AGENT)

    async def fetch(
        self,
        url: str,
        headers: dict[str, str],
        is_wanted: Callable[[str], bool],
        most_bytes: int = 0,
    ) -> Reply:
        if self._authorization and origin(url) == self._home:
            headers = {**headers, "Authorization": self._authorization}
        problem = ""
        for attempt in range(self._source.retries + 1):
            turn, outcome = await self._take_turn(origin(url)), Outcome()
            try:
                reply = await self._request(
                    url, headers, is_wanted, most_bytes or limits.PAGE_BYTES
                )
                if reply.status < 500 and reply.status not in (408, 429):
                    outcome = Outcome(is_answered=True)
                    return reply
                problem = f"HTTP {reply.status}"
                outcome = self._failed(attempt, problem, _retry_after(reply.headers))
                outcome = outcome._replace(is_overloaded=True)
            except (aiohttp.ClientError, OSError) as error:
                # The error's own text can quote the request's headers.
                problem = "timed out" if isinstance(error, TimeoutError) else type(error).__name__
                outcome = self._failed(attempt, problem)
            finally:
                self._end_turn(turn, outcome)
        raise UnavailableError(problem)

    def _failed(self, attempt: int, problem: str, pause: float = 0) -> Outcome:
        if attempt == self._source.retries:
            return Outcome(pause=pause, failure=problem)
        return Outcome(pause=max(pause, _FIRST_BACKOFF_SECONDS * 2**attempt))

    async def _request(
        self, url: str, headers: dict[str, str], is_wanted: Callable[[str], bool], most_bytes: int
    ) -> Reply:
        target = URL(url, encoded=True)
        is_direct = target.host in ("localhost", "127.0.0.1", "::1") or proxy_bypass(
            target.host or ""
        )
        proxy = None if is_direct else getproxies().get(target.scheme)
        async with self.session.get(
            target, headers=headers, allow_redirects=False, proxy=proxy
        ) as response:
            reply = Reply(
                response.status, response.headers, response.headers.getall("X-Robots-Tag", []), None
            )
            if response.status != 200 or not is_wanted(response.headers.get("Content-Type", "")):
                return reply
            # The chunks are already decompressed, so the limit holds against a bomb too.
            chunks, size = [], 0
            async for chunk in response.content.iter_chunked(1 << 18):
                chunks.append(chunk[: most_bytes - size])
                size += len(chunk)
                if size > most_bytes:
                    break
            return reply._replace(body=b"".join(chunks), is_cut_short=size > most_bytes)


def _retry_after(headers: Mapping[str, str]) -> float:
    value = headers.get("Retry-After", "")
    if value.strip().isdecimal():
        return float(value)
    # A date is on the host's clock, which may differ from ours.
    return _seconds(value) - (_seconds(headers.get("Date", "")) or time.time())


def _seconds(date: str) -> float:
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(date).timestamp()
    return 0


def _authorization(host: str) -> str:
    """Look in HAYOO_AUTH_<HOST>, then in netrc. netrc's `default` is for no one host."""
    secret = os.environ.get(f"HAYOO_AUTH_{re.sub(r'[^A-Z0-9]', '_', host.upper())}", "").strip()
    if not secret:
        path = os.environ.get("NETRC") or os.path.expanduser("~/.netrc")
        try:
            login, _, password = netrc.netrc(path).hosts.get(host, ("", "", ""))
        except FileNotFoundError:
            return ""
        except (netrc.NetrcParseError, UnicodeError):
            # The error's own text can quote a password.
            raise SourceError(f"{path} is not in netrc's format.") from None
        secret = f"{login}:{password}" if password else ""
    if not secret or re.fullmatch(r"Bearer [!-~]+", secret):
        return secret
    return f"Basic {base64.b64encode(secret.encode()).decode()}"
