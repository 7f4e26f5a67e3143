"""Keeps vectors by their text in the user's cache, so that none is worked out twice."""

import hashlib
import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from pathlib import Path

from hayoo.index.format.store import MODEL, TOKENIZER, cache_folder

_WAIT_SECONDS = 20


class VectorCache:
    """It only saves time, so nothing that goes wrong with it stops a build."""

    def __init__(self, model: Path) -> None:
        key = _key((model / MODEL).read_bytes() + (model / TOKENIZER).read_bytes())
        self._path = Path(cache_folder(), "vectors", f"{key.hex()}.sqlite")

    def _connect(self) -> sqlite3.Connection:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(self._path, _WAIT_SECONDS)
        database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
        return database

    def read(self, texts: Iterable[str]) -> dict[str, bytes]:
        found = {}
        with suppress(OSError, sqlite3.Error), closing(self._connect()) as database:
            database.execute("BEGIN")
            for text in texts:
                key = _key(text.encode())
                for (vector,) in database.execute(
                    "SELECT vector FROM vectors WHERE key = ?", [key]
                ):
                    found[text] = vector
        return found

    def write(self, vectors: Mapping[str, bytes]) -> None:
        rows = ((_key(text.encode()), vector) for text, vector in vectors.items())
        with suppress(OSError, sqlite3.Error), closing(self._connect()) as database, database:
            database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)


def _key(content: bytes) -> bytes:
    return hashlib.blake2b(content, digest_size=12).digest()
