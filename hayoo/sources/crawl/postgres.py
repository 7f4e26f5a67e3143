"""The database of a shared crawl: a schema in PostgreSQL, which holds the bodies too."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Any

import psycopg
import zstandard
from psycopg import sql
from psycopg.conninfo import conninfo_to_dict

from hayoo.common.errors import SourceError
from hayoo.sources.crawl.database import FORMAT, SCHEMA, Database, Row, check_format
from hayoo.sources.fetched import Bodies

_OWN_TABLES = f"""
CREATE TABLE format (version INTEGER, start TEXT);
INSERT INTO format VALUES ({FORMAT});
CREATE TABLE bodies (digest TEXT PRIMARY KEY, compressed BYTEA);
ALTER TABLE bodies ALTER compressed SET STORAGE EXTERNAL;
"""
# A server that falls silent is an error, not a wait without end.
_CONNECTION: dict[str, Any] = {
    "connect_timeout": 10,
    "keepalives_idle": 30,
    "tcp_user_timeout": 60_000,
    "application_name": "hayoo",
    "client_encoding": "utf8",
}
_SESSION = {
    # A frozen process must not keep the crawl's lock.
    "idle_in_transaction_session_timeout": "60s",
    # If the server crashes, its last few pages are fetched again.
    "synchronous_commit": "off",
    # Whoever has waited for the lock must see what was done meanwhile.
    "default_transaction_isolation": "read committed",
}


@contextmanager
def open_postgres(url: str, start: str, bodies: Bodies) -> Iterator[Database]:
    try:
        settings: dict[str, Any] = _CONNECTION | conninfo_to_dict(url)
        connection = psycopg.connect(autocommit=True, **settings)
    except (psycopg.Error, UnicodeError) as error:
        raise SourceError(
            f"Cannot connect to the frontier {url}: {_first_line(error)}. Check the address and "
            "that PostgreSQL runs. A password goes in PGPASSWORD or ~/.pgpass."
        ) from error
    try:
        with closing(connection):
            database = _Postgres(connection, start, bodies)
            check_format(database.prepare(), url)
            yield database
    except psycopg.Error as error:
        raise SourceError(
            f"Cannot keep the crawl in {url}: {_first_line(error)}. "
            "Once that is put right, the same command resumes it."
        ) from error


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0].rstrip(".")


class _Postgres:
    is_shared = True

    def __init__(self, connection: psycopg.Connection[Row], start: str, bodies: Bodies) -> None:
        self._connection, self._start, self._bodies = connection, start, bodies
        key = hashlib.sha256(start.encode()).hexdigest()[:15]
        self._schema, self._lock = f"hayoo_{key}", int(key, 16)

    def prepare(self) -> int:
        """Create the crawl's schema if this is the first process, and return its format."""
        for name, value in {**_SESSION, "search_path": self._schema}.items():
            self.query("SELECT set_config(?, ?, false)", name, value)
        with self.transaction():
            if not self.query("SELECT 1 FROM pg_namespace WHERE nspname = ?", self._schema):
                create = sql.SQL("CREATE SCHEMA {}").format(sql.Identifier(self._schema))
                self._connection.execute(create)
                self._connection.execute(SCHEMA.format(bytewise='"C"') + _OWN_TABLES)
                self.query("UPDATE format SET start = ?", self._start)
            return int(self.query("SELECT version FROM format")[0][0])

    @contextmanager
    def transaction(self) -> Iterator[float]:
        # One lock for a crawl keeps its limits exact, and pages that link to each other from
        # deadlock. Nobody holds it while fetching or parsing.
        with self._connection.transaction():
            clock = "SELECT extract(epoch FROM clock_timestamp()) FROM pg_advisory_xact_lock(?)"
            yield float(self.query(clock, self._lock)[0][0])

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        with self._connection.transaction():
            self.query("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            self.query("SET LOCAL idle_in_transaction_session_timeout = 0")
            yield

    def query(self, statement: str, *values: object) -> list[Row]:
        cursor = self._connection.execute(statement.replace("?", "%s"), values)
        return cursor.fetchall() if cursor.description else []

    def stream(self, statement: str, *values: object) -> Iterator[Row]:
        # A cursor on the server, unlike a streamed reply, may be left half read by an error.
        with self._connection.cursor("pages", withhold=True) as cursor:
            yield from cursor.execute(statement.replace("?", "%s"), values)

    def repeat(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        self._connection.cursor().executemany(statement.replace("?", "%s"), rows)

    def share_body(self, digest: str) -> None:
        path = self._bodies.path(digest)
        if path.exists() and not self.query("SELECT 1 FROM bodies WHERE digest = ?", digest):
            self.query("INSERT INTO bodies VALUES (?, ?)", digest, path.read_bytes())

    def obtain_body(self, digest: str) -> bool:
        if digest in self._bodies:
            return True
        statement = "SELECT compressed FROM bodies WHERE digest = %s"
        if row := self._connection.execute(statement, [digest], binary=True).fetchone():
            with suppress(zstandard.ZstdError):
                return self._bodies.write(zstandard.decompress(row[0])) == digest
        return False

    def drop_unused_bodies(self) -> None:
        self.query(
            "DELETE FROM bodies WHERE NOT EXISTS (SELECT 1 FROM pages WHERE digest = bodies.digest)"
        )
