"""The database of a crawl that one process has to itself."""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from hayoo.common.errors import SourceError
from hayoo.sources.crawl.database import FORMAT, SCHEMA, Database, Row, check_format
from hayoo.sources.fetched import Bodies

IN_MEMORY = ":memory:"


@contextmanager
def open_sqlite(path: Path | str, bodies: Bodies) -> Iterator[Database]:
    try:
        with closing(sqlite3.connect(path, isolation_level=None)) as connection:
            version = connection.execute("PRAGMA user_version").fetchone()[0]
            check_format(version, path)
            connection.execute("PRAGMA synchronous = NORMAL")
            if not version:
                connection.executescript(
                    f"PRAGMA journal_mode = WAL; BEGIN; {SCHEMA.format(bytewise='BINARY')}"
                    f"PRAGMA user_version = {FORMAT}; COMMIT"
                )
            yield _Sqlite(connection, bodies)
    except sqlite3.Error as error:
        raise SourceError(
            f"Cannot keep the crawl in {path}: {error}. If it is damaged, delete it."
        ) from error


class _Sqlite:
    # The index's lock keeps other processes out.
    is_shared = False

    def __init__(self, connection: sqlite3.Connection, bodies: Bodies) -> None:
        self._connection, self._bodies = connection, bodies

    @contextmanager
    def transaction(self) -> Iterator[float]:
        with self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield time.time()

    def snapshot(self) -> AbstractContextManager[object]:
        return self.transaction()

    def query(self, statement: str, *values: object) -> list[Row]:
        return self._connection.execute(statement, values).fetchall()

    def stream(self, statement: str, *values: object) -> Iterator[Row]:
        return self._connection.execute(statement, values)

    def repeat(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        self._connection.executemany(statement, rows)

    def share_body(self, digest: str) -> None:
        pass

    def obtain_body(self, digest: str) -> bool:
        return digest in self._bodies

    def drop_unused_bodies(self) -> None:
        self._bodies.keep_only({digest for (digest,) in self.query("SELECT digest FROM pages")})
