"""Scores plain words that stand side by side, from `modify ioref` to a whole sentence.

Each word adds its rarity, times the weight of its best context. The weights are drawn together
by an exponent, so that one word in a name does not outweigh the rest of a sentence.
"""

from collections.abc import Mapping, Sequence
from math import exp
from typing import Any, NamedTuple

from hayoo.index.format import fields, scopes
from hayoo.index.format.queries import (
    NOTHING,
    AllOf,
    AnyOf,
    AnyTerm,
    BestOf,
    Density,
    Fixed,
    Query,
    Scaled,
    Term,
    all_of,
    any_of,
)
from hayoo.search.query.tree import Word
from hayoo.search.text.index import Context, TextIndex

# With more words than this, a query is prose: its words are whole, and none is a mere fragment.
_MOST_FRAGMENTS = 2
# More words than this, or any stop word, make a sentence and not a list of keywords.
_MOST_KEYWORDS = 3
GREATEST_RARITY = 10
_SHORTEST_ACRONYM = 3
_COMMON_WORD_HITS = 2000


def words_needed(count: int, may_skip: bool) -> int:
    return count if count < 3 or not may_skip else (count + 1) // 2


class _Term(NamedTuple):
    text: str
    # Its IDF in prose, or 0 for a stop word.
    rarity: float
    # Hardly any text has it, so it is probably not finished.
    is_unfinished: bool


class Sentence:
    def __init__(self, index: TextIndex, ranking: Mapping[str, Any], words: Sequence[Word]) -> None:
        self._index = index
        self._rates: Mapping[str, float] = ranking["words"]
        self._synonyms: list[list[str]] = ranking["synonyms"]
        self._prose, self._parts = index.contexts["description"], index.contexts["partial"]
        self._unheard_of = min(GREATEST_RARITY, index.idf(self._prose, " "))
        self._terms = [self._term(word.text) for word in words]

    def _term(self, text: str) -> _Term:
        terms = self._prose.analyzer.terms(text)
        if not terms and text.isalpha():
            return _Term(text, 0, False)
        rarities = [self._index.idf(self._prose, term) for term in terms]
        rarity = min(max(rarities, default=GREATEST_RARITY), self._unheard_of)
        return _Term(text, rarity, rarity == self._unheard_of)

    def query(self, may_skip: bool) -> Query:
        """Half of the words must occur. Having them in order, or all in the name, earns more."""
        index, rates = self._index, self._rates
        content = [t for t in self._terms if t.rarity] or [
            t._replace(rarity=1) for t in self._terms
        ]
        total = sum(term.rarity for term in content)
        needed = words_needed(len(content), may_skip)
        scored = [self._scored(term) for term in content]
        ways: list[Query] = [AnyOf(scored, needed)]

        def add(query: Query, rate: str) -> None:
            ways.append(Fixed(query, total * rates[rate]))

        add(all_of([self._in_name(term) for term in self._terms]), "all_in_name")
        is_keywords = 1 < len(content) == len(self._terms) <= _MOST_KEYWORDS
        for term in content if is_keywords else ():
            if place := self._place(term.text):
                others = [self._in_name(other) for other in content if other is not term]
                add(all_of([place, *others]), "name_in_named_place")
        prose = self._prose.analyzer.terms(" ".join(term.text for term in self._terms))
        if len(prose) > 1:
            add(index.whole(self._prose, prose, slop=1), "in_order")
        acronym = "".join(term.text[0] for term in content).lower()
        if may_skip and len(acronym) >= _SHORTEST_ACRONYM:
            add(Term(index.contexts["name"].field, acronym), "acronym")
        homes = [
            index.scope(prefix, term.text)
            for term in content
            for prefix in (scopes.PACKAGE, scopes.MODULE)
            if index.has_scope(prefix, term.text)
        ]
        if not homes:
            return any_of(ways)
        preferred = Fixed(any_of(homes), total * rates["in_named_place"])
        return AllOf([any_of(ways)], extras=[preferred])

    def _place(self, word: str) -> Query | None:
        """Return all that lies in the package or the module that a word names, if it names one."""
        index = self._index
        places = [
            index.scope(p, word)
            for p in (scopes.PACKAGE, scopes.MODULE)
            if index.has_scope(p, word)
        ]
        if index.has_scope(scopes.MODULE_ENDING, f"{word}."):
            places.append(index.scope(scopes.MODULE_ENDING, f"{word}."))
        return any_of(places) if places else None

    def _in_name(self, term: _Term) -> Query:
        index, name = self._index, self._index.contexts["name"]
        parts, whole = self._parts.analyzer.terms(term.text), name.analyzer.terms(term.text)
        is_fragment = term.is_unfinished or len(self._terms) <= _MOST_FRAGMENTS
        if is_fragment and name.substring_weight and whole and len(whole[0]) >= fields.GRAM:
            return index.substring(name, whole[0])
        if not parts:
            return index.whole(name, whole) if whole else NOTHING
        return (index.prefix if is_fragment else index.whole)(self._parts, parts)

    def _weight(self, context: Context, term: _Term) -> float:
        return float(term.rarity * context.weight ** self._rates["sentence_exponent"])

    def _scored(self, term: _Term) -> Query:
        index, rates = self._index, self._rates
        queries: list[Query] = []
        is_common = index.engine.size * exp(-term.rarity) > _COMMON_WORD_HITS

        def add(query: Query, score: float) -> None:
            queries.append(Fixed(query, score))

        for context in index.contexts.values():
            if not context.weight or context.is_for_prose:
                continue
            if not (terms := context.analyzer.terms(term.text)):
                continue
            weight = self._weight(context, term)
            is_indexed = index.has_term(context.field, terms[0])
            whole = index.whole(context, terms)
            # BM25 all but ignores a word in long docs, and the best-known functions have those.
            if is_indexed and context is self._prose:
                add(whole, weight * rates["anywhere_in_prose"])
            elif is_indexed and not context.is_bm25:
                add(whole, weight)
            # For a common word, that and the first sentence say enough, and take half the time.
            if is_indexed and context.is_bm25 and (context is not self._prose or not is_common):
                queries.append(Scaled(Density(context.field, terms), weight))
            if term.is_unfinished or (
                context is self._parts and len(self._terms) <= _MOST_FRAGMENTS
            ):
                share = rates["prose_prefix"] if context.is_bm25 else rates["prefix"]
                add(index.prefix(context, terms), weight * share)
        others = [w for row in self._synonyms if term.text.lower() in row for w in row]
        for context in (self._parts, self._prose) if others else ():
            terms = [t for w in others if w != term.text.lower() for t in context.analyzer.terms(w)]
            alike = AnyTerm(context.field, terms)
            add(alike, self._weight(context, term) * rates["synonym"])
        return BestOf(queries, rates["other_contexts"])
