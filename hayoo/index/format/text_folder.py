"""Searches a folder of tantivy's."""

import os
from typing import Any

import tantivy
from tantivy import Occur
from tantivy import Query as Native

from hayoo.index.format import fields, queries
from hayoo.index.format.engine import Scored, idf
from hayoo.index.format.queries import AllOf, AnyOf, BestOf, Density, Fixed, Query, Scaled, Term
from hayoo.index.format.text_ids import TextIds

# For up to this many, a query for each is quicker than one for the set.
_FEW_TERMS = 8
_MUST, _SHOULD, _MUST_NOT = Occur.Must, Occur.Should, Occur.MustNot
# tantivy would leave the bare query out of a sum.
_EVERYTHING = Native.const_score_query(Native.all_query(), 1)


class TextFolder:
    def __init__(self, folder: str, id_field: str, text_ids: TextIds) -> None:
        self._schema, self._searcher = _open(folder)
        self._id_field, self._text_ids = id_field, text_ids
        self.size, self.having = self._searcher.num_docs, self._searcher.doc_freq

    def terms(self, field: str, prefix: str, among: Query | None) -> list[tuple[str, int]]:
        return self._searcher.terms_with_prefix(field, prefix, among and self._native(among, False))

    def count(self, query: Query) -> int:
        found: Any = self._searcher.search(self._native(Fixed(query, 1), True), 1)
        return int(found.count)

    def best(self, query: Query, wanted: int, weight: str = "") -> list[Scored]:
        native, searcher = self._native(query, True), self._searcher
        hits = searcher.search(native, wanted, count=False, weight_by_field=weight or None).hits
        found: Any = hits and searcher.fast_field_values(self._id_field, [at for _, at in hits])
        numbers = self._text_ids.numbers
        return [
            Scored(score, numbers[text_id], at.segment_ord << 32 | at.doc)
            for (score, at), text_id in zip(hits, found, strict=True)
        ]

    def _native(self, query: Query, is_scored: bool) -> Native:
        """Where the score does not count, all that only changes it is left out."""
        native = self._native
        # Every search comes this way many times, and `match` is slower.
        if type(query) is Term:
            found = Native.term_query(self._schema, query.field, query.text, "basic")
        elif type(query) is Fixed:
            found = native(query.query, False)
            return Native.const_score_query(found, query.score) if is_scored else found
        elif type(query) is AllOf:
            parts = [native(part, is_scored) for part in query.parts] or [_EVERYTHING]
            clauses = [(_MUST, part) for part in parts]
            clauses += [(_MUST_NOT, native(part, False)) for part in query.but]
            clauses += [(_SHOULD, native(part, True)) for part in query.extras if is_scored]
            return Native.boolean_query(clauses)
        elif type(query) is AnyOf:
            clauses = [(_SHOULD, native(part, is_scored)) for part in query.parts]
            return Native.boolean_query(clauses, query.least)
        elif type(query) is BestOf:
            parts = [native(part, is_scored) for part in query.parts]
            return Native.disjunction_max_query(parts, float(query.share))
        elif type(query) is Scaled:
            return Native.boost_query(native(query.query, is_scored), query.factor)
        elif type(query) is Density:
            return self._density(query)
        else:
            found = self._leaf(query)
        return Native.const_score_query(found, 1) if is_scored else found

    def _density(self, query: Density) -> Native:
        field, texts = query
        if len(texts) == 1:
            found = Native.term_query(self._schema, field, texts[0], "freq")
        else:
            found = Native.phrase_query(self._schema, field, list(texts))
        rarity = sum(idf(self.having(field, text), self.size) for text in texts)
        return Native.boost_query(found, 1 / rarity)

    def _leaf(self, query: Query) -> Native:
        schema = self._schema
        match query:
            case queries.Near(field, text, typos, is_prefix):
                return Native.fuzzy_term_query(schema, field, text, typos, True, is_prefix)
            case queries.AnyTerm(field, texts):
                return self._any_of(field, [text for text in texts if self.having(field, text)])
            case queries.Numbered(numbers):
                return self._any_of(self._id_field, [self._text_ids.of_number[n] for n in numbers])
            case queries.Phrase(field, texts, slop):
                return Native.phrase_query(schema, field, list(texts), slop)
            case queries.PhraseStart(field, texts):
                return Native.phrase_prefix_query(schema, field, list(texts))
            case queries.Substring(field, text):
                last = len(text) - fields.GRAM
                starts = dict.fromkeys([*range(0, last, fields.GRAM), last])
                grams: list[Any] = [(start, text[start : start + fields.GRAM]) for start in starts]
                return Native.phrase_query(schema, field, grams)
        assert isinstance(query, queries.Containing)
        return Native.regex_query(schema, query.field, f"{query.start}.+{query.text}.*")

    def _any_of(self, field: str, values: list[Any]) -> Native:
        if len(values) > _FEW_TERMS:
            return Native.term_set_query(self._schema, field, values)
        terms = (Native.term_query(self._schema, field, value, "basic") for value in values)
        return Native.boolean_query([(_SHOULD, term) for term in terms])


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
