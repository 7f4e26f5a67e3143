"""Scores plain words against sections of prose, reading them in each language that is indexed."""

from collections.abc import Mapping, Sequence
from math import log, prod, sqrt
from typing import NamedTuple

from tantivy import Occur, Query

from hayoo.search.text.index import BM25_CEILING, Context, TextIndex, any_of
from hayoo.search.text.sentences import GREATEST_RARITY, words_needed

_SHORTEST_IN_COMPOUND = 5


class _Reading(NamedTuple):
    """The words as one language has them."""

    language: str
    # For each word that is no stop word: its terms, and how many sections have each.
    words: dict[str, list[tuple[str, int]]]


class Prose:
    def __init__(self, index: TextIndex, rates: Mapping[str, float], words: Sequence[str]) -> None:
        self._index, self._rates, self._words = index, rates, words
        self._contexts = [c for c in index.contexts.values() if c.is_for_prose and c.weight]
        # tantivy averages a field's length over the API entries too, so every section seems long.
        self._dilution = sqrt(index.searcher.num_docs / sum(index.sections.values()))
        self._readings = [self._read(language) for language in index.sections]

    def _read(self, language: str) -> _Reading:
        content, headings = (self._index.contexts[name] for name in ("content", "headings"))
        analyzer, having = content.in_language(language).analyzer, self._index.searcher.doc_freq
        words = {
            word: [(t, having(content.field, t) + having(headings.field, t)) for t in terms]
            for word in self._words
            if (terms := analyzer.terms(word))
        }
        return _Reading(language, words)

    def _likelihood(self, reading: _Reading) -> float:
        """Return how common the words are in a language. A stop word is very common."""
        sections = self._index.sections[reading.language]
        shares = [
            min(having for _, having in terms) / (sections + 20) + 1e-5
            for terms in reading.words.values()
        ]
        return float(prod(shares) ** (1 / len(self._words)))

    def query(self, exponent: float, may_skip: bool = True) -> tuple[Query, float]:
        """Return the query, and about the most that it scores. Weights count to `exponent`."""
        readings = [reading for reading in self._readings if reading.words]
        total = sum(self._index.sections.values())
        # A word is as rare in every language, or the one that merely quotes it would win.
        having = {
            word: sum(min(n for _, n in r.words[word]) for r in readings if word in r.words)
            for word in self._words
        }
        rarity = {w: min(log(2 + total / (n + 0.5)), GREATEST_RARITY) for w, n in having.items()}
        # The last word may be half typed.
        unfinished = self._words[-1] if not having[self._words[-1]] else ""
        likeliest = max(map(self._likelihood, readings), default=1)
        queries = [
            Query.boost_query(
                self._in_language(reading, rarity, unfinished, exponent, may_skip),
                (self._likelihood(reading) / likeliest) ** self._rates["unlikely_language"],
            )
            for reading in readings
            if not all(having.values()) or any(n for ts in reading.words.values() for _, n in ts)
        ]
        # Some words are stop words in every language, and the raw text alone has them.
        for context in (c for c in self._contexts if not readings and not c.depends_on_language):
            if terms := context.analyzer.terms(" ".join(self._words)):
                queries.append(Query.const_score_query(self._index.whole(context, terms), 0.1))
        weights = sum(context.weight**exponent for context in self._contexts)
        return any_of(queries), BM25_CEILING * weights * sum(rarity.values())

    def _in_language(
        self,
        reading: _Reading,
        rarity: Mapping[str, float],
        unfinished: str,
        exponent: float,
        may_skip: bool,
    ) -> Query:
        contexts = [context.in_language(reading.language) for context in self._contexts]
        scored = []
        for word in reading.words:
            ways = (
                way
                for context in contexts
                for way in self._ways(context, word, word == unfinished, context.weight**exponent)
            )
            # A word in both the heading and the text says more than in either.
            either = Query.disjunction_max_query(list(ways), self._rates["other_contexts"])
            scored.append((Occur.Should, Query.boost_query(either, rarity[word])))
        needed = words_needed(len(scored), may_skip)
        clauses = [(Occur.Must, Query.boolean_query(scored, needed))]
        bonus = self._rates["in_order"] * sum(rarity[word] for word in reading.words)
        for context in contexts if len(scored) > 1 else ():
            terms = context.analyzer.terms(" ".join(self._words))
            if len(terms) > 1 and context.name in ("headings", "content"):
                phrase = self._index.whole(context, terms, slop=1)
                clauses.append((Occur.Should, Query.const_score_query(phrase, bonus)))
        # The raw text is the same in every language.
        clauses.append((Occur.Must, self._index.in_language(reading.language)))
        return Query.boolean_query(clauses)

    def _ways(self, context: Context, word: str, is_unfinished: bool, weight: float) -> list[Query]:
        index, terms = self._index, context.analyzer.terms(word)
        known = [term for term in terms if index.has_term(context.field, term)]
        ways = []

        def scaled(part: Sequence[str], share: float) -> Query:
            """Being there counts for most. BM25 adds how much of the text is about it."""
            found, idf = index.whole(context, part), sum(index.idf(context, term) for term in part)
            present = weight * share * self._rates["anywhere_in_prose"]
            density = weight * share * (1 - self._rates["anywhere_in_prose"]) * self._dilution / idf
            return any_of(
                [Query.const_score_query(found, present), Query.boost_query(found, density)]
            )

        if terms and len(known) == len(terms):
            ways.append(scaled(terms, 1))
        # Japanese comes without spaces, so one word may be a whole sentence.
        if len(terms) > 2 and not word.isascii() and 2 * len(known) >= len(terms):
            pieces = [(Occur.Should, scaled([term], 0.8 / len(terms))) for term in known]
            ways.append(Query.boolean_query(pieces, (len(terms) + 1) // 2))
        # A heading may run words together, as German does.
        is_in_compound = context.name == "headings" and len(word) >= _SHORTEST_IN_COMPOUND
        if terms and (is_unfinished or is_in_compound):
            share = self._rates["prefix" if is_in_compound else "prose_prefix"]
            ways.append(Query.const_score_query(index.prefix(context, terms), weight * share))
        return ways
