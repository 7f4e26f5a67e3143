"""What a crawl has fetched and has yet to fetch. Any of its processes may be killed at any moment.

Each crawl is a round. A page that a finished round did not reach is forgotten.
"""

import secrets
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hayoo.common.errors import SourceError
from hayoo.sources.crawl.database import Database, Row
from hayoo.sources.crawl.hosts import forgive_hosts
from hayoo.sources.crawl.urls import ENDLESS, LONGEST_URL
from hayoo.sources.objects_inv import OBJECTS_INV

MOST_ATTEMPTS = 5
# Calendars and sortable tables vary a query string without end.
_MOST_QUERY_STRINGS = 100
_NEIGHBOURS = 3
_UNAVAILABLE = "unavailable"
_KEPT = f"{_UNAVAILABLE}, so the earlier copy is kept"
GONE = "page that is gone"


class Task(NamedTuple):
    url: str
    depth: int
    # How many redirects in a row led here.
    redirects: int = 0


class Stored(NamedTuple):
    """What is known of a URL."""

    digest: str = ""
    size: int = 0
    etag: str = ""
    modified: str = ""
    # From robots headers, with spaces between them, as the links have.
    robots_directives: str = ""
    link_rules: str = ""
    links: str = ""
    may_index: bool = False
    is_redirect: bool = False
    problem: str = ""

    def despite(self, reason: object) -> "Stored":
        kept = _KEPT if self.digest or self.links else _UNAVAILABLE
        return self._replace(problem=f"{kept} ({reason})")

    @property
    def failure(self) -> str:
        """Why it could not be had, if it could not."""
        return self.problem.partition(" (")[2][:-1] if self.problem.startswith(_UNAVAILABLE) else ""

    @property
    def is_missing(self) -> bool:
        """It could not be had, and there is no earlier copy."""
        return self.problem.startswith(f"{_UNAVAILABLE} (")


class Claim(NamedTuple):
    task: Task
    earlier: Stored
    token: str


class Round(NamedTuple):
    number: int
    rules: str
    # Counts towards the page limit.
    claimed: int
    with_documents: bool
    # Documents were asked for after it began, so links to them may have been passed over.
    is_widened: bool
    # When it ended, or 0.
    ended: float


# Crawl format 1 has another name for one column.
_COLUMNS = ", ".join(Stored._fields).replace("robots_directives", "wishes")
_PAGE = f"url, depth, redirects, {_COLUMNS}"
_MARKS = ", ".join("?" * len(Stored._fields))
_OPEN = "FROM pages WHERE round = ? AND is_done = 0"
_NO_LEASE = "token = '', expires = 0, attempts = 0"


def _page(row: Row) -> tuple[Task, Stored]:
    return Task(*row[:3]), Stored(*row[3:])


def _values(stored: Stored) -> list[object]:
    return [int(value) if type(value) is bool else value for value in stored]


class Frontier:
    def __init__(self, database: Database, lease_seconds: float, max_pages: int) -> None:
        self._database, self._lease, self._max_pages = database, lease_seconds, max_pages
        self._held: set[tuple[str, str]] = set()
        self.has_body = database.obtain_body
        # The round that this process works in, as last seen.
        self.round = self._latest()

    def _latest(self) -> Round:
        return Round(*self._database.query("SELECT * FROM crawl")[0])

    def _is_running(self) -> bool:
        latest = self._latest()
        if latest.rules != self.round.rules:
            raise SourceError("Another process has started this crawl anew, with other rules.")
        is_ours = latest.number == self.round.number
        # With the same rules, a round begins only when the one before has ended.
        self.round = latest if is_ours else self.round._replace(ended=1)
        return not self.round.ended

    def join(self, rules: str, with_documents: bool = False, max_age: float = 0) -> None:
        """Take up a round with the same rules, if it runs or ended within `max_age` seconds."""
        query = self._database.query
        with self._database.transaction() as now:
            latest = self._latest()
            is_busy = self._database.is_shared and query(
                f"SELECT 1 {_OPEN} AND expires > ? LIMIT 1", latest.number, now
            )
            if is_busy and latest.rules != rules:
                raise SourceError(
                    f"Other processes are crawling this with other rules: {latest.rules}. "
                    "Give the same, or wait until they have stopped."
                )
            if latest.rules != rules or (latest.ended and max(now - latest.ended, 0) >= max_age):
                query(f"UPDATE pages SET {_NO_LEASE} WHERE token != ''")
                query(
                    "UPDATE crawl SET round = round + 1, rules = ?, claimed = 0, "
                    "with_documents = ?, is_widened = 0, ended = 0",
                    *(rules, int(with_documents)),
                )
            elif with_documents and not latest.with_documents:
                query("UPDATE crawl SET with_documents = 1, is_widened = 1, ended = 0")
            if not is_busy:
                query("UPDATE pages SET expires = 0 WHERE token != ''")
                forgive_hosts(self._database)
            self.round = self._latest()

    def add(self, tasks: Iterable[Task]) -> None:
        with self._database.transaction():
            if self._is_running():
                self._add(tasks)

    def _add(self, tasks: Iterable[Task]) -> None:
        self._database.repeat(
            "INSERT INTO pages (url, depth, redirects, round, is_done) VALUES (?, ?, ?, ?, 0) "
            "ON CONFLICT (url) DO UPDATE SET depth = excluded.depth, "
            "redirects = excluded.redirects, round = excluded.round, is_done = 0 "
            "WHERE pages.round < excluded.round "
            "OR (pages.is_done = 0 AND pages.depth > excluded.depth)",
            ((*task, self.round.number) for task in tasks if len(task.url) <= LONGEST_URL),
        )

    def claim(self, most: int) -> list[Claim]:
        """Lease URLs of the least depth that is not done. Going by levels is repeatable."""
        token, claims = secrets.token_hex(8), list[Claim]()
        with self._database.transaction() as now:
            while not claims and self._is_running() and (rows := self._claimable(most, now)):
                fresh = 0
                for *page, earlier_token, attempts in rows:
                    task, earlier = _page(tuple(page))
                    if attempts >= MOST_ATTEMPTS:
                        self._store(task.url, earlier.despite("its crawlers keep dying"))
                    elif not earlier_token and self._is_endless(task.url):
                        self._store(task.url, Stored(problem=ENDLESS))
                    else:
                        self._database.query(
                            "UPDATE pages SET token = ?, expires = ?, attempts = attempts + 1 "
                            "WHERE url = ?",
                            *(token, now + self._lease, task.url),
                        )
                        fresh += not earlier_token
                        claims.append(Claim(task, earlier._replace(problem=""), token))
                self._database.query("UPDATE crawl SET claimed = claimed + ?", fresh)
        self._held.update((claim.task.url, token) for claim in claims)
        return claims

    def _claimable(self, most: int, now: float) -> list[Row]:
        number, room = self.round.number, self._max_pages - self.round.claimed
        select = f"SELECT {_PAGE}, token, attempts {_OPEN} AND expires <= ?"
        if room <= 0:
            return self._database.query(f"{select} AND token != '' LIMIT ?", number, now, most)
        return self._database.query(
            f"{select} AND depth = (SELECT min(depth) {_OPEN}) ORDER BY url LIMIT ?",
            *(number, now, number, min(most, room)),
        )

    def _is_endless(self, url: str) -> bool:
        address, mark, _ = url.partition("?")
        return bool(mark) and bool(
            self._database.query(
                "SELECT 1 FROM pages WHERE url >= ? AND url < ? AND round = ? "
                "AND (is_done = 1 OR token != '') LIMIT 1 OFFSET ?",
                # `@` follows `?` in ASCII.
                *(f"{address}?", f"{address}@", self.round.number, _MOST_QUERY_STRINGS - 1),
            )
        )

    def renew(self) -> None:
        with self._database.transaction() as now:
            self._database.repeat(
                "UPDATE pages SET expires = ? WHERE url = ? AND token = ?",
                ((now + self._lease, *held) for held in self._held),
            )

    def release(self) -> None:
        """Hand back what is not finished. That counts as no attempt."""
        with self._database.transaction():
            self._database.repeat(
                "UPDATE pages SET expires = 0, attempts = attempts - 1 WHERE url = ? AND token = ?",
                self._held,
            )
        self._held.clear()

    def finish(self, claim: Claim, stored: Stored, found: Iterable[Task]) -> bool:
        """Record a page with its body and links, or nothing if the claim has passed to another."""
        held = (claim.task.url, claim.token)
        with self._database.transaction():
            is_ours = self._database.query("SELECT 1 FROM pages WHERE url = ? AND token = ?", *held)
            if is_ours:
                self._store(claim.task.url, stored)
                if stored.digest:
                    self._database.share_body(stored.digest)
                self._add(found)
        self._held.discard(held)
        return bool(is_ours)

    def _store(self, url: str, stored: Stored) -> None:
        self._database.query(
            f"UPDATE pages SET is_done = 1, {_NO_LEASE}, ({_COLUMNS}) = ({_MARKS}) WHERE url = ?",
            *_values(stored),
            url,
        )

    def is_drained(self) -> bool:
        """Whether nothing is leased, and nothing waits that the page limit allows."""
        only_leased = " AND token != ''" * (self.round.claimed >= self._max_pages)
        return not self._database.query(f"SELECT 1 {_OPEN}{only_leased} LIMIT 1", self.round.number)

    def end_round(self, seen: Round) -> None:
        """Do nothing if there is work left, or if any was taken up since `seen`."""
        with self._database.transaction() as now:
            if self._is_running() and self.round == seen and self.is_drained():
                self._database.query(
                    "DELETE FROM pages WHERE round < ? OR is_done = 0", seen.number
                )
                self._database.query("UPDATE crawl SET ended = ?", now)
                self.round = self._latest()

    def drop_unused_bodies(self) -> None:
        with self._database.transaction():
            self._database.drop_unused_bodies()

    def pages(self) -> Iterator[tuple[Task, Stored]]:
        """Every known page. While a round runs, those that it has not reached are there too."""
        return map(_page, self._database.stream(f"SELECT {_PAGE} FROM pages ORDER BY url"))

    def done(self) -> Iterator[tuple[Task, Stored]]:
        statement = f"SELECT {_PAGE} FROM pages WHERE round = ? AND is_done = 1"
        return map(_page, self._database.stream(statement, self.round.number))

    def stored(self, url: str) -> Stored:
        rows = self._database.query(f"SELECT {_COLUMNS} FROM pages WHERE url = ?", url)
        return Stored(*rows[0]) if rows else Stored()

    def neighbours(self, url: str) -> Iterator[list[tuple[str, Stored]]]:
        """Give the few pages with a body that sort just after a URL, and then those before it."""
        for side in ("> ? ORDER BY url", "< ? ORDER BY url DESC"):
            statement = f"SELECT url, {_COLUMNS} FROM pages WHERE digest != '' AND url {side}"
            rows = self._database.query(f"{statement} LIMIT ?", url, _NEIGHBOURS)
            yield [(row[0], Stored(*row[1:])) for row in rows]

    def has_missing_pages(self) -> bool:
        """An inventory leads to no page, and some hosts answer 403 for one that is not there."""
        statement = (
            "SELECT DISTINCT problem FROM pages WHERE round = ? AND is_done = 1 AND digest = '' "
            "AND url NOT LIKE ?"
        )
        problems = self._database.query(statement, self.round.number, f"%/{OBJECTS_INV}")
        return any(Stored(problem=problem).is_missing for (problem,) in problems)

    def unreached(self) -> list[Task]:
        statement = "SELECT url, depth, redirects FROM pages WHERE round < ? AND digest != ''"
        return [Task(*row) for row in self._database.query(statement, self.round.number)]

    def earlier_seeds(self) -> list[Task]:
        rows = self._database.query("SELECT url FROM pages WHERE depth = 0 AND redirects = 0")
        return [Task(url, 0) for (url,) in rows]

    def copy_from(self, other: "Frontier", only_if_new: bool = False) -> None:
        """Take another store's pages and bodies as a finished round, in place of our own."""
        with self._database.transaction(), other._database.snapshot():
            if only_if_new and self._latest().number:
                return
            self._database.query("DELETE FROM pages")
            self._database.repeat(
                f"INSERT INTO pages (round, is_done, {_PAGE}) VALUES (1, 1, ?, ?, ?, {_MARKS})",
                ((*task, *_values(stored)) for task, stored in other.pages()),
            )
            for (digest,) in self._database.query("SELECT DISTINCT digest FROM pages"):
                if digest and other.has_body(digest):
                    self._database.share_body(digest)
            self._database.query("UPDATE crawl SET round = 1, rules = '', ended = 1")
            self.round = self._latest()
