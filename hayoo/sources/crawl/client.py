"""Fetches politely: robots.txt, pauses, retries and limits. It follows no page's redirect."""

import asyncio
import base64
import netrc
import os
import re
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from email.utils import parsedate_to_datetime
from typing import NamedTuple
from urllib.request import getproxies, proxy_bypass

import aiohttp
from protego import Protego
from yarl import URL

from hayoo import __version__, limits
from hayoo.errors import SourceError
from hayoo.sources.crawl.links import AGENT
from hayoo.sources.crawl.urls import normalise, origin
from hayoo.sources.rules import Source

DEFAULT_DELAY_SECONDS = 0.5
REDIRECTS = (301, 302, 303, 307, 308)
_FIRST_BACKOFF_SECONDS = 0.5
# A host that asks for a longer pause, or fails this often in a row, is left alone for this crawl.
_LONGEST_PAUSE_SECONDS = 300
_FAILURES_IN_A_ROW = 8
# A whole reply may take this many times as long as one silence.
_TIMEOUTS_PER_REPLY = 10
# After a host says that it is overloaded, as lighttpd does for two listings at once.
_CAUTIOUS_REQUESTS = 1000
_ROBOTS_BYTES = 512 << 10
_ROBOTS_REDIRECTS = 5


class UnavailableError(Exception):
    """The page may well exist, but could not be had just now."""


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    robots_tags: list[str]
    # None if it was not wanted.
    body: bytes | None
    is_cut_short: bool = False


class _Host:
    def __init__(self, source: Source) -> None:
        self.slots = asyncio.Semaphore(source.per_host)
        self.delay = DEFAULT_DELAY_SECONDS if source.delay is None else source.delay
        self.single_file = asyncio.Lock()
        # How many more requests must go one at a time.
        self.caution = 0
        self.next_turn = 0.0
        self.failures = 0
        self.given_up = ""
        self.robots: asyncio.Task[Protego | None] | None = None


class Client:
    def __init__(self, source: Source, start: str) -> None:
        self._source, self._home = source, origin(start)
        self._authorization = _authorization(URL(start).host or "")
        self._hosts: dict[str, _Host] = {}
        silence = source.timeout
        self.session = aiohttp.ClientSession(
            headers={"User-Agent": f"{AGENT}/{__version__} (API documentation indexer)"},
            timeout=aiohttp.ClientTimeout(
                silence * _TIMEOUTS_PER_REPLY, sock_read=silence, sock_connect=silence
            ),
            cookie_jar=aiohttp.DummyCookieJar(),
        )

    def _host(self, url: str) -> _Host:
        if origin(url) not in self._hosts:
            self._hosts[origin(url)] = _Host(self._source)
        return self._hosts[origin(url)]

    async def robots(self, url: str) -> Protego:
        host = self._host(url)
        host.robots = host.robots or asyncio.create_task(self._read_robots(origin(url), host))
        if (rules := await host.robots) is None:
            raise UnavailableError(host.given_up)
        return rules

    async def _read_robots(self, site: str, host: _Host) -> Protego | None:
        """RFC 9309: a missing file allows everything, and an unreachable one nothing."""
        url: str | None = f"{site}/robots.txt"
        text = ""
        for _ in range(_ROBOTS_REDIRECTS + 1):
            try:
                reply = await self.fetch(url or "", {}, lambda _: True, _ROBOTS_BYTES)
            except UnavailableError as error:
                host.given_up = f"robots.txt: {error}"
                return None
            text = (reply.body or b"").decode("utf-8-sig", "replace")
            url = normalise(reply.headers.get("Location", ""), url or "")
            if reply.status not in REDIRECTS or url is None:
                break
        rules = Protego.parse(text)
        # Only a host's owner should name a delay, and so may overrule its robots.txt.
        if self._source.delay is None:
            host.delay = max(host.delay, rules.crawl_delay(AGENT) or 0)
            self._pause(host, host.delay)
        return rules

    def _pause(self, host: _Host, seconds: float) -> None:
        if seconds > _LONGEST_PAUSE_SECONDS:
            host.given_up = f"the host asks for a pause of {seconds:.0f} s"
        else:
            host.next_turn = max(host.next_turn, time.monotonic() + seconds)

    @asynccontextmanager
    async def _turn(self, host: _Host) -> AsyncIterator[None]:
        async with host.slots, AsyncExitStack() as held:
            await self._wait(host)
            if host.caution:
                host.caution -= 1
                await held.enter_async_context(host.single_file)
                await self._wait(host)
            self._pause(host, host.delay)
            yield

    async def _wait(self, host: _Host) -> None:
        while not host.given_up and (wait := host.next_turn - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        if host.given_up:
            raise UnavailableError(host.given_up)

    async def fetch(
        self,
        url: str,
        headers: dict[str, str],
        is_wanted: Callable[[str], bool],
        most_bytes: int = 0,
    ) -> Reply:
        host = self._host(url)
        if self._authorization and origin(url) == self._home:
            headers = {**headers, "Authorization": self._authorization}
        problem = ""
        for attempt in range(self._source.retries + 1):
            async with self._turn(host):
                try:
                    reply = await self._request(
                        url, headers, is_wanted, most_bytes or limits.PAGE_BYTES
                    )
                except TimeoutError:
                    problem = "timed out"
                except (aiohttp.ClientError, OSError) as error:
                    # The error's own text can quote the request's headers.
                    problem = type(error).__name__
                else:
                    if reply.status < 500 and reply.status not in (408, 429):
                        host.failures = 0
                        return reply
                    problem, host.caution = f"HTTP {reply.status}", _CAUTIOUS_REQUESTS
                    self._pause(host, _retry_after(reply.headers.get("Retry-After", "")))
                if attempt < self._source.retries:
                    self._pause(host, _FIRST_BACKOFF_SECONDS * 2**attempt)
        host.failures += 1
        if host.failures >= _FAILURES_IN_A_ROW:
            host.given_up = f"the host keeps failing: {problem}"
        raise UnavailableError(problem)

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


def _retry_after(value: str) -> float:
    if value.strip().isdecimal():
        return float(value)
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(value).timestamp() - time.time()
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
