"""Turns queries into tantivy's own, without the parts that can find nothing.

Setting up a part takes far longer than looking its terms up, and most parts of a query are for
spellings and places that the index lacks.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import tantivy
from tantivy import Occur
from tantivy import Query as Native

from hayoo.index.format import fields, queries
from hayoo.index.format.engine import idf
from hayoo.index.format.queries import (
    AllOf,
    AnyOf,
    BestOf,
    Density,
    Fixed,
    Near,
    Query,
    Scaled,
    Term,
)

# For up to this many, a query for each is quicker than one for the set.
_FEW_TERMS = 8
# A shorter prefix starts too many terms to list them first.
_SHORTEST_LISTED = 2
_MUST, _SHOULD, _MUST_NOT = Occur.Must, Occur.Should, Occur.MustNot
# tantivy would leave the bare query out of a sum.
_EVERYTHING = Native.const_score_query(Native.all_query(), 1)


class Translator:
    """One serves one query, which may ask for the same prefix in many places."""

    def __init__(
        self,
        schema: tantivy.Schema,
        searcher: tantivy.Searcher,
        id_field: str,
        text_ids: Sequence[int],
    ) -> None:
        self._schema, self._searcher, self._having = schema, searcher, searcher.doc_freq
        self._id_field, self._text_ids = id_field, text_ids
        self._near: dict[Near, Native | None] = {}

    def native(self, query: Query, is_scored: bool) -> Native | None:
        """Return None for a query that finds nothing.

        Where the score does not count, all that only changes it is left out.
        """
        found: Native | None
        # Every search comes this way many times, and `match` is slower.
        if type(query) is Term:
            if not self._having(*query):
                return None
            found = Native.term_query(self._schema, query.field, query.text, "basic")
        elif type(query) is Fixed:
            found = self.native(query.query, False)
            return found and Native.const_score_query(found, query.score) if is_scored else found
        elif type(query) is AllOf:
            return self._all_of(query, is_scored)
        elif type(query) is AnyOf:
            parts = self._each(query.parts, is_scored)
            if not parts or len(parts) < query.least:
                return None
            return Native.boolean_query([(_SHOULD, part) for part in parts], query.least)
        elif type(query) is BestOf:
            parts = self._each(query.parts, is_scored)
            return Native.disjunction_max_query(parts, float(query.share)) if parts else None
        elif type(query) is Scaled:
            found = self.native(query.query, is_scored)
            return found and Native.boost_query(found, query.factor)
        elif type(query) is Density:
            return self._density(query)
        else:
            found = self._leaf(query)
        return found and Native.const_score_query(found, 1) if is_scored else found

    def _each(self, parts: Iterable[Query], is_scored: bool) -> list[Native]:
        return [found for part in parts if (found := self.native(part, is_scored))]

    def _all_of(self, query: AllOf, is_scored: bool) -> Native | None:
        clauses = []
        # A scope comes last, and is the likeliest to be empty.
        for part in reversed(query.parts):
            if not (found := self.native(part, is_scored)):
                return None
            clauses.append((_MUST, found))
        clauses = clauses[::-1] or [(_MUST, _EVERYTHING)]
        if query.but:
            clauses += [(_MUST_NOT, part) for part in self._each(query.but, False)]
        if query.extras and is_scored:
            clauses += [(_SHOULD, part) for part in self._each(query.extras, True)]
        return Native.boolean_query(clauses)

    def _density(self, query: Density) -> Native | None:
        field, texts = query
        if not all(counts := [self._having(field, text) for text in texts]):
            return None
        if len(texts) == 1:
            found = Native.term_query(self._schema, field, texts[0], "freq")
        else:
            found = Native.phrase_query(self._schema, field, list(texts))
        rarity = sum(idf(count, self._searcher.num_docs) for count in counts)
        return Native.boost_query(found, 1 / rarity)

    def _leaf(self, query: Query) -> Native | None:
        schema = self._schema
        match query:
            case Near():
                if query not in self._near:
                    self._near[query] = self._near_terms(*query)
                return self._near[query]
            case queries.AnyTerm(field, texts):
                return self._any_of(field, [text for text in texts if self._having(field, text)])
            case queries.Numbered(numbers):
                return self._any_of(self._id_field, [self._text_ids[n] for n in numbers])
            case queries.Phrase(field, texts, slop):
                return Native.phrase_query(schema, field, list(texts), slop)
            case queries.PhraseStart(field, texts):
                return self._phrase_start(field, texts)
            case queries.Substring(field, text):
                last = len(text) - fields.GRAM
                starts = dict.fromkeys([*range(0, last, fields.GRAM), last])
                grams: list[Any] = [(start, text[start : start + fields.GRAM]) for start in starts]
                return Native.phrase_query(schema, field, grams)
        assert isinstance(query, queries.Containing)
        return Native.regex_query(schema, query.field, f"{query.start}.+{query.text}.*")

    def _near_terms(self, field: str, text: str, typos: int, is_prefix: bool) -> Native | None:
        if is_prefix and not typos and (terms := self._few_starting(field, text)) is not None:
            return self._any_of(field, terms)
        return Native.fuzzy_term_query(self._schema, field, text, typos, True, is_prefix)

    def _phrase_start(self, field: str, texts: Sequence[str]) -> Native | None:
        """tantivy's own query reads every posting of the first words, however rare the last."""
        if (endings := self._few_starting(field, texts[-1])) is None:
            return Native.phrase_prefix_query(self._schema, field, list(texts))
        phrases = [queries.Phrase(field, [*texts[:-1], ending]) for ending in endings]
        return self.native(AnyOf(phrases), False)

    def _few_starting(self, field: str, prefix: str) -> list[str] | None:
        """Return None if many terms start so."""
        if len(prefix) < _SHORTEST_LISTED:
            return None
        listed = self._searcher.terms_with_prefix(field, prefix)
        return [term for term, _ in listed] if len(listed) <= _FEW_TERMS else None

    def _any_of(self, field: str, values: list[Any]) -> Native | None:
        if len(values) > _FEW_TERMS:
            return Native.term_set_query(self._schema, field, values)
        terms = (Native.term_query(self._schema, field, value, "basic") for value in values)
        return Native.boolean_query([(_SHOULD, term) for term in terms]) if values else None
