"""What a crawl has fetched and has yet to fetch, in SQLite, so that it can be killed at any moment.

Each crawl is a round. A page that a finished round did not reach is forgotten.
"""

import sqlite3
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from hayoo.errors import SourceError

_FORMAT = 1
_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS crawl (round INTEGER, is_finished INTEGER, rules TEXT);
CREATE TABLE IF NOT EXISTS pages (
    url TEXT PRIMARY KEY, round INTEGER, depth INTEGER, redirects INTEGER, is_done INTEGER,
    digest TEXT DEFAULT '', size INTEGER DEFAULT 0, etag TEXT DEFAULT '', modified TEXT DEFAULT '',
    wishes TEXT DEFAULT '', link_rules TEXT DEFAULT '', links TEXT DEFAULT '',
    may_index INTEGER DEFAULT 0, is_redirect INTEGER DEFAULT 0, problem TEXT DEFAULT ''
);
CREATE INDEX IF NOT EXISTS waiting ON pages (round, is_done, depth, url);
PRAGMA user_version = {_FORMAT};
"""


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
    wishes: str = ""
    link_rules: str = ""
    links: str = ""
    may_index: bool = False
    is_redirect: bool = False
    problem: str = ""


_COLUMNS = ", ".join(Stored._fields)


class Frontier:
    def __init__(self, path: Path) -> None:
        self._database = database = sqlite3.connect(path)
        version = database.execute("PRAGMA user_version").fetchone()[0]
        if version > _FORMAT:
            raise SourceError(f"{path} is from a newer hayoo. Upgrade this one.")
        if not version:
            database.executescript(f"PRAGMA journal_mode = WAL; {_SCHEMA}")
        database.execute("PRAGMA synchronous = NORMAL")
        latest = database.execute("SELECT round, is_finished, rules FROM crawl").fetchone()
        state: tuple[int, bool, str] = latest or (0, True, "")
        self._round, self._is_finished, self._rules = state

    def start_round(self, rules: str) -> None:
        """An unfinished round with the same rules goes on instead."""
        if self._is_finished or self._rules != rules:
            self._round += 1
            with self._database:
                self._database.execute("DELETE FROM crawl")
                self._database.execute("INSERT INTO crawl VALUES (?, 0, ?)", (self._round, rules))

    def close(self) -> None:
        self._database.close()

    def add(self, tasks: Iterable[Task]) -> None:
        with self._database:
            self._add(tasks)

    def _add(self, tasks: Iterable[Task]) -> None:
        self._database.executemany(
            "INSERT INTO pages (url, depth, redirects, round, is_done) VALUES (?, ?, ?, ?, 0) "
            "ON CONFLICT (url) DO UPDATE SET depth = excluded.depth, "
            "redirects = excluded.redirects, round = excluded.round, is_done = 0 "
            "WHERE round < excluded.round OR (NOT is_done AND depth > excluded.depth)",
            ((*task, self._round) for task in tasks),
        )

    def next_level(self) -> list[Task]:
        """Return all that waits at the least depth. Going by levels makes a crawl repeatable."""
        waiting = "FROM pages WHERE round = :round AND is_done = 0"
        rows = self._database.execute(
            f"SELECT url, depth, redirects {waiting} "
            f"AND depth = (SELECT min(depth) {waiting}) ORDER BY url",
            {"round": self._round},
        )
        return [Task(*row) for row in rows]

    def stored(self, url: str) -> Stored:
        return Stored(
            *self._database.execute(
                f"SELECT {_COLUMNS} FROM pages WHERE url = ?", (url,)
            ).fetchone()
        )

    def finish(self, url: str, stored: Stored, found: Iterable[Task]) -> None:
        """Record a page and queue its links, both or neither."""
        marks = ", ".join("?" * len(stored))
        with self._database:
            self._database.execute(
                f"UPDATE pages SET is_done = 1, ({_COLUMNS}) = ({marks}) WHERE url = ?",
                (*stored, url),
            )
            self._add(found)

    def done(self, in_this_round: bool = True) -> Iterable[tuple[Task, Stored]]:
        rows = self._database.execute(
            f"SELECT url, depth, redirects, {_COLUMNS} FROM pages "
            "WHERE NOT ? OR (round = ? AND is_done = 1) ORDER BY url",
            (in_this_round, self._round),
        )
        return ((Task(*row[:3]), Stored(*row[3:])) for row in rows)

    def unreached(self) -> list[Task]:
        query = "SELECT url, depth FROM pages WHERE round < ? AND digest != ''"
        return [Task(*row) for row in self._database.execute(query, (self._round,))]

    def earlier_seeds(self) -> list[str]:
        rows = self._database.execute("SELECT url FROM pages WHERE depth = 0 AND redirects = 0")
        return [url for (url,) in rows]

    def end_round(self) -> set[str]:
        """Return the checksums of the bodies that are still needed."""
        with self._database:
            self._database.execute(
                "DELETE FROM pages WHERE round < ? OR NOT is_done", (self._round,)
            )
            self._database.execute("UPDATE crawl SET is_finished = 1")
        return {digest for (digest,) in self._database.execute("SELECT digest FROM pages")}
