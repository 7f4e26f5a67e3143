"""Scores plain words that stand side by side, from `modify ioref` to a whole sentence.

Each word adds its rarity, times the weight of its best context. The weights are drawn together
by an exponent, so that one word in a name does not outweigh the rest of a sentence.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from tantivy import Occur, Query

from hayoo.index import fields
from hayoo.search.query import Word
from hayoo.search.text import Context, TextIndex, all_of, any_of

# With more words than this, a query is prose: its words are whole, and none is a mere fragment.
_MOST_FRAGMENTS = 2
_GREATEST_RARITY = 10
_SHORTEST_ACRONYM = 3


class _Term(NamedTuple):
    text: str
    # Its IDF in prose, or 0 for a stop word.
    rarity: float
    is_fragment: bool


class Sentence:
    def __init__(self, index: TextIndex, ranking: Mapping[str, Any], words: Sequence[Word]) -> None:
        self._index = index
        self._rates: Mapping[str, float] = ranking["words"]
        self._synonyms: list[list[str]] = ranking["synonyms"]
        self._prose, self._parts = index.contexts["description"], index.contexts["partial"]
        self._terms = [self._term(word.text, len(words) <= _MOST_FRAGMENTS) for word in words]

    def _term(self, text: str, is_short_query: bool) -> _Term:
        terms = self._prose.analyzer.terms(text)
        if not terms and text.isalpha():
            return _Term(text, 0, is_short_query)
        rarity = max(
            (self._index.idf(self._prose, term) for term in terms), default=_GREATEST_RARITY
        )
        # A word that hardly any text has is probably not finished.
        is_rare = rarity >= min(_GREATEST_RARITY, self._index.idf(self._prose, " "))
        return _Term(text, min(rarity, _GREATEST_RARITY), is_short_query or is_rare)

    def query(self, may_skip: bool) -> Query:
        """Half of the words must occur. Having all, in order, or all in the name earns more."""
        index, rates = self._index, self._rates
        content = [t for t in self._terms if t.rarity] or [
            t._replace(rarity=1) for t in self._terms
        ]
        total = sum(term.rarity for term in content)
        in_name = all_of([self._in_name(term) for term in self._terms])
        bonuses = [Query.const_score_query(in_name, total * rates["all_in_name"])]
        prose = self._prose.analyzer.terms(" ".join(term.text for term in self._terms))
        if len(prose) > 1:
            in_order = index.whole(self._prose, prose, slop=1)
            bonuses.append(Query.const_score_query(in_order, total * rates["in_order"]))
        needed = len(content) if len(content) < 3 or not may_skip else (len(content) + 1) // 2
        enough = Query.boolean_query([(Occur.Should, self._scored(t)) for t in content], needed)
        query = Query.boolean_query([(Occur.Must, enough), *((Occur.Should, b) for b in bonuses)])
        acronym = "".join(term.text[0] for term in content).lower()
        name_field = index.contexts["name"].field
        if may_skip and len(acronym) >= _SHORTEST_ACRONYM and index.has_term(name_field, acronym):
            named = Query.const_score_query(
                index.term(name_field, acronym), total * rates["acronym"]
            )
            return Query.disjunction_max_query([query, named], rates["other_contexts"])
        return query

    def _in_name(self, term: _Term) -> Query:
        index, name = self._index, self._index.contexts["name"]
        parts, whole = self._parts.analyzer.terms(term.text), name.analyzer.terms(term.text)
        if term.is_fragment and name.substring_weight and whole and len(whole[0]) >= fields.GRAM:
            return index.substring(name, whole[0])
        if not parts:
            return index.whole(name, whole) if whole else any_of([])
        return (index.prefix if term.is_fragment else index.whole)(self._parts, parts)

    def _weight(self, context: Context, term: _Term) -> float:
        return float(term.rarity * context.weight ** self._rates["sentence_exponent"])

    def _scored(self, term: _Term) -> Query:
        index, rates = self._index, self._rates
        queries = []

        def add(query: Query, score: float) -> None:
            queries.append(Query.const_score_query(query, score))

        for context in index.contexts.values():
            if not context.weight or not (terms := context.analyzer.terms(term.text)):
                continue
            weight = self._weight(context, term)
            is_indexed = index.has_term(context.field, terms[0])
            if is_indexed and context.is_prose:
                whole = index.whole(context, terms)
                idf = sum(index.idf(context, each) for each in terms)
                queries.append(Query.boost_query(whole, weight / idf))
                # BM25 all but ignores a word in long docs, and the best-known functions have those.
                if context is self._prose:
                    add(whole, weight * rates["anywhere_in_prose"])
            elif is_indexed:
                add(index.whole(context, terms), weight)
            if term.is_fragment and (context.name not in ("name", "partial")):
                share = rates["prose_prefix"] if context.is_prose else rates["prefix"]
                if not is_indexed or context.is_prose:
                    add(index.prefix(context, terms), weight * share)
        if term.is_fragment:
            add(self._in_name(term), self._weight(self._parts, term) * rates["prefix"])
        others = [w for row in self._synonyms if term.text.lower() in row for w in row]
        for context in (self._parts, self._prose) if others else ():
            terms = [t for w in others if w != term.text.lower() for t in context.analyzer.terms(w)]
            alike = Query.term_set_query(index.schema, context.field, terms)
            add(alike, self._weight(context, term) * rates["synonym"])
        return Query.disjunction_max_query(queries, rates["other_contexts"])
