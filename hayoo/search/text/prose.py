"""Scores plain words against sections of prose, reading them in each language that is indexed.

The likeliest language says how much each word tells. The others are searched too, for less.
"""

from collections.abc import Mapping, Sequence
from math import exp, log, sqrt
from typing import NamedTuple

from hayoo.index.format.analysis import fold
from hayoo.index.format.queries import (
    GREATEST_DENSITY,
    AnyOf,
    BestOf,
    Density,
    Fixed,
    Query,
    Scaled,
    any_of,
    within,
)
from hayoo.index.format.scripts import QUESTION_WORDS, normalise
from hayoo.search.text.index import Context, TextIndex
from hayoo.search.text.sentences import GREATEST_RARITY, words_needed

_SHORTEST_IN_COMPOUND = 5
# The language of what a translator has left as it was.
_UNTRANSLATED = "en"
# What a stop word or a question word tells, where it is searched at all.
_LEAST_RARITY = 0.5
# A word with this share of the greatest weight is enough by itself, in a heading.
_TELLING = 0.5


class _Reading(NamedTuple):
    """The words as one language has them."""

    language: str
    # How many of its sections have each word.
    having: dict[str, int]
    # The words that are not its stop words, and those of them that do more than ask.
    words: list[str]
    topics: list[str]

    @property
    def commonness(self) -> float:
        """Counts are compared, since text on other subjects would lower a language's shares."""
        # Technical text in any language quotes English, so that wins what is close.
        prior = log(2) * (self.language == _UNTRANSLATED)
        return exp((prior + sum(log(n + 0.1) for n in self.having.values())) / len(self.having))


class Prose:
    def __init__(self, index: TextIndex, rates: Mapping[str, float], words: Sequence[str]) -> None:
        self._index, self._rates, self._words = index, rates, words
        self._contexts = [c for c in index.contexts.values() if c.is_for_prose and c.weight]
        # A field's length is averaged over the API entries too, so every section seems long.
        self._dilution = sqrt(index.engine.size / sum(index.sections.values()))
        self._readings = [self._read(language) for language in index.sections]
        self._likeliest = max(self._readings, key=lambda reading: reading.commonness)
        self.language = self._likeliest.language
        self._topics = self._likeliest.topics or list(self._likeliest.having)
        self._weights = self._weigh()
        # The last word may be half typed.
        is_known = any(reading.having[words[-1]] for reading in self._readings)
        self._unfinished = "" if is_known else words[-1]

    def _read(self, language: str) -> _Reading:
        index, having, words = self._index, {}, []
        content, headings, raw = (index.contexts[name] for name in ("content", "headings", "raw"))
        frequency = index.engine.having
        for word in dict.fromkeys(self._words):
            if terms := content.in_language(language).analyzer.terms(word):
                words.append(word)
                counts = (frequency(content.field, t) + frequency(headings.field, t) for t in terms)
                having[word] = min(counts)
            elif terms := raw.analyzer.terms(word):
                found = within(index.whole(raw, terms), index.in_language(language))
                having[word] = index.count(found) + 1
            else:
                having[word] = 0
        asking = QUESTION_WORDS.get(language, ())
        topics = [word for word in words if fold(normalise(word)) not in asking]
        return _Reading(language, having, words, topics or words)

    def _rarity(self, word: str) -> float:
        """It is the same in every reading, or a language that merely quotes the word would win."""
        if word not in self._topics:
            return _LEAST_RARITY
        reading = self._likeliest
        if not reading.having[word]:
            reading = max(self._readings, key=lambda other: other.having[word])
        sections = self._index.sections[reading.language]
        return min(log(2 + sections / (reading.having[word] + 0.5)), GREATEST_RARITY)

    def _weigh(self) -> dict[str, float]:
        """Shift weight to the rare words. The sum stays, so sections gain nothing on an API."""
        rarities = {word: self._rarity(word) for word in self._likeliest.words or self._topics}
        power = 1 + self._rates["rare_word"]
        scale = sum(rarities.values()) / sum(rarity**power for rarity in rarities.values())
        return {word: scale * self._rarity(word) ** power for word in self._words}

    def query(self, exponent: float, may_skip: bool = True) -> tuple[Query, float]:
        """Return the query, and about the most that it scores. Weights count to `exponent`."""
        readings = [r for r in self._readings if {*r.words} & {*self._topics}]
        # Another language has English stop words only where it quotes English.
        if not self._likeliest.words and self._likeliest.language == _UNTRANSLATED:
            readings = []
        queries: list[Query] = [
            Scaled(
                self._in_language(reading, exponent, may_skip),
                (reading.commonness / self._likeliest.commonness)
                ** self._rates["unlikely_language"],
            )
            for reading in readings
            if not all(self._likeliest.having.values()) or any(reading.having.values())
        ]
        # Only the raw text has the stop words of the likeliest language.
        for context in self._contexts if not self._likeliest.words else ():
            terms = context.analyzer.terms(" ".join(self._words))
            if terms and not context.depends_on_language:
                queries.append(Fixed(self._index.whole(context, terms), 0.1))
        weights = sum(context.weight**exponent for context in self._contexts)
        # Two readings can find one section, by its heading and by its text.
        return BestOf(queries), GREATEST_DENSITY * weights * sum(self._weights.values())

    def _in_language(self, reading: _Reading, exponent: float, may_skip: bool) -> Query:
        index, language = self._index, reading.language
        contexts = [context.in_language(language) for context in self._contexts]
        # The raw text is the same in every language.
        own = within(
            self._matching(reading, contexts, exponent, may_skip), index.in_language(language)
        )
        if language == _UNTRANSLATED or _UNTRANSLATED not in index.sections:
            return own
        # An untranslated text has its heading in the language of its page too.
        headings = index.contexts["headings"].in_language(language)
        headed = any_of([self._word(word, [headings], 1) for word in reading.topics])
        untranslated = within(headed, index.in_language(_UNTRANSLATED))
        if not index.count(untranslated):
            return own
        contexts = [
            context.in_language(_UNTRANSLATED if context.name == "content" else language)
            for context in self._contexts
        ]
        found = within(self._matching(reading, contexts, exponent, may_skip), untranslated)
        # In a less likely language, the heading is probably as untranslated as the text.
        bonus = self._rates["translated_heading"] * (reading is self._likeliest)
        return any_of([own, Scaled(found, 1 + bonus)])

    def _matching(
        self, reading: _Reading, contexts: list[Context], exponent: float, may_skip: bool
    ) -> Query:
        weights = self._weights
        scored: dict[str, Query] = {
            word: Scaled(self._word(word, contexts, exponent), weights[word])
            for word in reading.words
        }
        if len(self._words) == 1:
            return any_of(list(scored.values()))
        ways = list(scored.values())
        bonus = self._rates["in_order"] * sum(weights.values())
        # Beside a single word, stop words are all that can tell one section from the next.
        for context in contexts:
            terms = context.analyzer.terms(" ".join(self._words))
            ordered = ("headings", "content") if len(scored) > 1 else ("raw",)
            if len(terms) > 1 and context.name in ordered:
                phrase = self._index.whole(context, terms, slop=1)
                ways.append(Fixed(phrase, bonus * max(context.weight, 1) ** exponent))
        return within(any_of(ways), self._enough(reading, contexts, scored, may_skip))

    def _enough(
        self, reading: _Reading, contexts: list[Context], found: dict[str, Query], may_skip: bool
    ) -> Query:
        """In the likeliest language, the rarest word will do, or a telling one in the heading."""

        def most_of(words: list[str]) -> Query:
            return AnyOf([found[word] for word in words], words_needed(len(words), may_skip))

        enough = most_of(reading.topics if may_skip else reading.words)
        if reading is not self._likeliest:
            return within(enough, most_of([word for word in found if word in self._topics]))
        if not may_skip:
            return enough
        weights = self._weights
        most = max(weights[word] for word in reading.topics)
        headings = [context for context in contexts if context.name == "headings"]
        alone = [
            found[word] if weights[word] == most else self._word(word, headings, 1)
            for word in reading.topics
            if weights[word] >= _TELLING * most
        ]
        return any_of([enough, *alone])

    def _word(self, word: str, contexts: list[Context], exponent: float) -> Query:
        ways = [way for c in contexts for way in self._ways(c, word, c.weight**exponent)]
        # A word in both the heading and the text says more than in either.
        return BestOf(ways, self._rates["other_contexts"])

    def _ways(self, context: Context, word: str, weight: float) -> list[Query]:
        index, terms = self._index, context.analyzer.terms(word)
        known = [term for term in terms if index.has_term(context.field, term)]
        ways = []

        def scaled(part: Sequence[str], share: float) -> Query:
            """Being there counts for most. BM25 adds how much of the text is about it."""
            found = Density(context.field, part)
            present = weight * share * self._rates["anywhere_in_prose"]
            density = weight * share * (1 - self._rates["anywhere_in_prose"]) * self._dilution
            return any_of([Fixed(found, present), Scaled(found, density)])

        if terms and len(known) == len(terms):
            ways.append(scaled(terms, 1))
        # Japanese comes without spaces, so one word may be a whole sentence.
        if len(terms) > 2 and not word.isascii() and 2 * len(known) >= len(terms):
            rarities = [index.idf(context, term) for term in known]
            scale = 0.8 * len(known) / len(terms) / sum(rarities)
            pieces = [
                scaled([term], scale * rarity) for term, rarity in zip(known, rarities, strict=True)
            ]
            ways.append(AnyOf(pieces, (len(terms) + 1) // 2))
        # A heading may run words together, as German does.
        is_in_compound = context.name == "headings" and len(word) >= _SHORTEST_IN_COMPOUND
        if terms and (word == self._unfinished or is_in_compound):
            share = self._rates["prefix" if is_in_compound else "prose_prefix"]
            ways.append(Fixed(index.prefix(context, terms), weight * share))
        return ways
