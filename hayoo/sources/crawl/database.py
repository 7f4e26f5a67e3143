"""What a crawl needs of a database, and the tables that it keeps there."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from hayoo.common.errors import SourceError

FORMAT = 1
# Times are seconds on the database's clock.
SCHEMA = """
CREATE TABLE crawl (
    round INTEGER, rules TEXT, claimed BIGINT, with_documents INTEGER, is_widened INTEGER,
    ended DOUBLE PRECISION
);
INSERT INTO crawl VALUES (0, '', 0, 0, 0, 1);
CREATE TABLE pages (
    url TEXT COLLATE {bytewise} PRIMARY KEY,
    round INTEGER, depth INTEGER, redirects INTEGER, is_done INTEGER,
    token TEXT DEFAULT '', expires DOUBLE PRECISION DEFAULT 0, attempts INTEGER DEFAULT 0,
    digest TEXT DEFAULT '', size BIGINT DEFAULT 0, etag TEXT DEFAULT '', modified TEXT DEFAULT '',
    wishes TEXT DEFAULT '', link_rules TEXT DEFAULT '', links TEXT DEFAULT '',
    may_index INTEGER DEFAULT 0, is_redirect INTEGER DEFAULT 0, problem TEXT DEFAULT ''
);
CREATE INDEX waiting ON pages (round, is_done, depth, url);
CREATE TABLE hosts (
    site TEXT PRIMARY KEY, next_turn DOUBLE PRECISION DEFAULT 0, delay DOUBLE PRECISION DEFAULT 0,
    caution INTEGER DEFAULT 0, failures INTEGER DEFAULT 0, given_up TEXT DEFAULT '', robots TEXT
);
CREATE TABLE turns (token TEXT PRIMARY KEY, site TEXT, expires DOUBLE PRECISION);
"""

Row = tuple[Any, ...]


class Database(Protocol):
    """Statements mark their values with `?`. Bodies are read and written in a local folder."""

    # Whether other processes may be at work in it.
    is_shared: bool

    def transaction(self) -> AbstractContextManager[float]:
        """Wait for any other transaction of this crawl to end, and give the time."""

    def snapshot(self) -> AbstractContextManager[object]:
        """Read one moment's state, without holding anybody up."""

    def query(self, statement: str, *values: object) -> list[Row]: ...

    def stream(self, statement: str, *values: object) -> Iterator[Row]:
        """No other statement may run until the last row is read."""

    def repeat(self, statement: str, rows: Iterable[Sequence[object]]) -> None: ...

    def share_body(self, digest: str) -> None:
        """Make a local body available to every process."""

    def obtain_body(self, digest: str) -> bool:
        """Bring a body into the local folder, and say whether it is there."""

    def drop_unused_bodies(self) -> None: ...


def check_format(version: int, place: object) -> None:
    if version > FORMAT:
        raise SourceError(f"The crawl in {place} is from a newer hayoo. Upgrade this one.")
