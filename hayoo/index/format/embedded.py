"""The engine that needs no server: a generation's own files, mapped into memory."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import zstandard

from hayoo.index.format import citations, fields, leaders
from hayoo.index.format.amendments import AMENDED
from hayoo.index.format.engine import Scored, VectorIndex
from hayoo.index.format.packed import PackedTable
from hayoo.index.format.queries import Query, Term
from hayoo.index.format.store import MEANING, VECTORS, damaged
from hayoo.index.format.tables import KeyedTable
from hayoo.index.format.text_folder import TextFolder
from hayoo.index.format.text_ids import TextIds, read_text_ids

# With this many definitions for each hit that is wanted, a term's leaders are usually enough.
_COMMON = 100
# The stored weights are rounded.
_ROUNDING = 1.0001


class EmbeddedEngine:
    def __init__(
        self,
        index: str,
        folder: str,
        numbers: int,
        cited: citations.Citations | None,
        settings: Mapping[str, Any],
    ) -> None:
        """`numbers` is how many have been given to definitions, with any that are removed."""
        self._index, self._vectors = index, os.path.join(folder, MEANING, VECTORS)
        self._records = PackedTable(os.path.join(folder, "records"))
        amended = os.path.join(folder, AMENDED)
        self._amended = KeyedTable(amended) if os.path.exists(amended) else None
        text_ids = read_text_ids(folder, numbers)
        self._text = TextFolder(os.path.join(folder, "text"), fields.TEXT_ID, text_ids)
        self.size, self._citations = self._text.size, cited
        self._has_leaders = settings["revision"] > 6
        spread = settings["ranking"]["words"]["importance_range"]
        # No definition but a leader weighs more.
        self._ceiling = fields.word_factor(leaders.LEAST_IMPORTANCE, spread) * _ROUNDING
        self._cited_text = cited and TextFolder(
            os.path.join(folder, citations.FOLDER, "text"),
            citations.NUMBER,
            TextIds(range(numbers), range(numbers)),
        )

    def having(self, field: str, term: str) -> int:
        return self._text.having(field, term)

    def expect(self, terms: Iterable[str]) -> None:
        """Asking one by one is as quick."""

    def terms(self, field: str, prefix: str, among: Query | None = None) -> list[tuple[str, int]]:
        return self._text.terms(field, prefix, among)

    def count(self, query: Query) -> int:
        return self._text.count(query)

    def best(self, query: Query, wanted: int, weight: str = "") -> list[Scored]:
        def is_common(term: Term) -> bool:
            return self._text.having(*term) >= _COMMON * wanted

        if self._has_leaders and weight == fields.WEIGHT:
            early, most = leaders.narrowed(query, is_common)
            hits = self._text.best(early, wanted, weight) if most else []
            if len(hits) == wanted and hits[-1].score > most * self._ceiling:
                return hits
        return self._text.best(query, wanted, weight)

    def best_cited(self, query: Query, wanted: int) -> list[Scored]:
        return self._cited_text.best(query, wanted) if self._cited_text else []

    def records(self, numbers: Sequence[int]) -> Iterator[bytes]:
        try:
            for number in numbers:
                yield (self._amended and self._amended.get(number)) or self._records[number]
        except zstandard.ZstdError as error:
            raise damaged(self._index, "a record fails its checksum") from error

    def vectors_stamp(self) -> object:
        try:
            status = os.stat(self._vectors)
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns

    def open_vectors(self, width: int) -> VectorIndex:
        from hayoo.index.format.nearest import MappedVectors

        assert self._citations
        return MappedVectors(self._vectors, width, self._citations)
