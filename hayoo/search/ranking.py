"""Takes one reading of a query through its scope and its matches, to its best hits in order."""

from functools import cached_property

import tantivy

from hayoo.index.format.generation import Generation
from hayoo.languages import language
from hayoo.search.query.tree import Reading, Word
from hayoo.search.scope import Scope
from hayoo.search.scored import ScoredHit
from hayoo.search.text.index import HitFilter, TextIndex, within
from hayoo.search.text.ranking import WordRanker
from hayoo.search.text.words import WordMatcher


class Ranking:
    def __init__(
        self, generation: Generation, index: TextIndex, reading: Reading, wanted: int
    ) -> None:
        self.generation, self.index, self.reading, self.wanted = generation, index, reading, wanted
        is_listing = reading.words is None and reading.type_text is None
        self.scope = Scope(generation, index, is_listing)
        self.filter = self.scope.combine(reading.required, reading.excluded)
        self.words = WordMatcher(index, generation.settings["ranking"], self.scope, reading)
        self.hits: list[ScoredHit] = []
        self.is_partial = False
        self.notices: list[str] = []
        # Type names as they were typed, and as they were read.
        self.corrections: dict[str, str] = {}
        # Some hit has the very types that the query names.
        self.is_close = False
        self._is_counted = reading.type_text is None
        self._added = 0
        ranker = WordRanker(generation, index, self.words, wanted)
        if reading.type_text is not None:
            self._rank_types()
            if not self.hits and reading.words is None and not reading.asks_for_instances:
                self._rank_spelling(ranker, reading.type_text)
        elif isinstance(reading.words, Word):
            self.hits = ranker.rank_word(reading.words, self.filter)
        elif reading.words is not None or self.scope.is_narrowed:
            self.hits = ranker.rank_expression(self.matching, reading.words)

    @cached_property
    def matching(self) -> tantivy.Query:
        """All that the words and filters allow."""
        words = self.reading.words
        if words is None:
            is_blank = not self.scope.is_narrowed and self.reading.type_text is None
            found = tantivy.Query.empty_query() if is_blank else tantivy.Query.all_query()
        else:
            found = (
                self.words.matching(words) if isinstance(words, Word) else self.words.compile(words)
            )
        if not (self.scope.wants_instances or self.reading.asks_for_instances):
            found = self.index.without_instances(found)
        return within(found, self.filter)

    def count(self) -> int:
        return self.index.count(self.matching) + self._added if self._is_counted else len(self.hits)

    @property
    def is_count_exact(self) -> bool:
        return self._is_counted or (len(self.hits) < self.wanted and not self.is_partial)

    def put_first(self, hits: list[ScoredHit]) -> None:
        """Keep the few hits of a misspelt query ahead of those of its correction."""
        numbers = {hit.number for hit in hits}
        if self._is_counted and numbers:
            among = self.index.only(*numbers)
            self._added = len(numbers) - self.index.count(within(self.matching, among))
        self.hits = hits + [hit for hit in self.hits if hit.number not in numbers]

    def _rank_types(self) -> None:
        # Name queries start sooner without it.
        from hayoo.search.typed.ranking import TypeRanking

        typed = self.generation.settings["typed_languages"]
        languages = [name for name in typed if self.scope.allows_language(name)]
        absent = [name for name in languages if not language(name).grammar]
        languages = [name for name in languages if name not in absent]
        # The choice of type indexes has seen to the languages.
        is_free = not self.reading.words and self.scope.is_only_by_language
        allowed = None if is_free else HitFilter(self.index, self.matching)
        found = TypeRanking(self.generation, self.reading, languages, allowed, self.wanted)
        self.hits, self.notices, self.corrections = found.hits, found.notices, found.corrections
        self.notices += [
            f"To search the types of {n}, install the package that offers it." for n in absent
        ]
        self.is_partial, self.is_close = found.is_partial, found.is_close

    def _rank_spelling(self, ranker: WordRanker, text: str) -> None:
        """Fall back on how the type is written, which also finds signatures that did not parse."""
        for context in ("signature", "normalized"):
            word = Word(text.strip(), 0, contexts=(context,))
            self.hits = ranker.rank_word(word, self.filter)
            if self.hits and context == "normalized":
                self.notices.append("No type matches, so these only have the same shape.")
            if self.hits:
                return
