"""Searches a folder of tantivy's."""

import os
from typing import Any

import tantivy

from hayoo.index.format.engine import Scored
from hayoo.index.format.native import Translator
from hayoo.index.format.queries import Fixed, Query
from hayoo.index.format.text_ids import TextIds


class TextFolder:
    def __init__(self, folder: str, id_field: str, text_ids: TextIds) -> None:
        self._schema, self._searcher = _open(folder)
        self._id_field, (self._text_ids, self._numbers) = id_field, text_ids
        self.size, self.having = self._searcher.num_docs, self._searcher.doc_freq

    def terms(self, field: str, prefix: str, among: Query | None) -> list[tuple[str, int]]:
        native = among and self._native(among, False)
        if among and not native:
            return []
        return self._searcher.terms_with_prefix(field, prefix, native)

    def count(self, query: Query) -> int:
        if not (native := self._native(Fixed(query, 1), True)):
            return 0
        found: Any = self._searcher.search(native, 1)
        return int(found.count)

    def best(self, query: Query, wanted: int, weight: str = "") -> list[Scored]:
        if not (native := self._native(query, True)):
            return []
        searcher = self._searcher
        hits = searcher.search(native, wanted, count=False, weight_by_field=weight or None).hits
        found: Any = hits and searcher.fast_field_values(self._id_field, [at for _, at in hits])
        return [
            Scored(score, self._numbers[text_id], at.segment_ord << 32 | at.doc)
            for (score, at), text_id in zip(hits, found, strict=True)
        ]

    def _native(self, query: Query, is_scored: bool) -> tantivy.Query | None:
        translator = Translator(self._schema, self._searcher, self._id_field, self._text_ids)
        return translator.native(query, is_scored)


def _open(folder: str) -> tuple[tantivy.Schema, tantivy.Searcher]:
    """tantivy takes a lock even to read, so a read-only folder is opened through links to it."""
    if os.access(folder, os.W_OK) and os.stat(folder).st_uid == os.geteuid():
        return _open_writable(folder)
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(prefix="hayoo-") as links:
        for name in os.listdir(folder):
            if not name.endswith(".lock"):
                os.symlink(os.path.abspath(os.path.join(folder, name)), os.path.join(links, name))
        return _open_writable(links)


def _open_writable(folder: str) -> tuple[tantivy.Schema, tantivy.Searcher]:
    index = tantivy.Index.open(folder)
    index.config_reader("manual")
    return index.schema, index.searcher()
