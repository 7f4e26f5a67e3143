"""Takes one reading of a query through its scope and its matches, to its best hits in order."""

import re
from functools import cached_property
from typing import TYPE_CHECKING

from hayoo.index.format import scopes
from hayoo.index.format.analysis import fold
from hayoo.index.format.generation import Generation
from hayoo.index.format.queries import EVERYTHING, NOTHING, Numbered, Query, within
from hayoo.languages import language
from hayoo.model.kinds import SECTION
from hayoo.search.query.tree import Node, Reading, Word, leaves, with_leaves
from hayoo.search.scope import Scope
from hayoo.search.scored import CLOSE_AMONG, ScoredHit, with_definitions
from hayoo.search.text.index import HitFilter, TextIndex
from hayoo.search.text.ranking import WordRanker
from hayoo.search.text.words import WordMatcher
from hayoo.search.work import Work

if TYPE_CHECKING:
    from hayoo.search.questions.asking import Question
    from hayoo.search.typed.ranking import TypeRanking

# With more plain words than this, or more than three of the costlier kinds, a query is heavy.
_HEAVY_WORDS = 15
# Its words are matched again for the hits, for their number, and for each facet.
_TRIAL_SHARE = 0.15


class Ranking:
    def __init__(
        self, generation: Generation, index: TextIndex, reading: Reading, wanted: int, work: Work
    ) -> None:
        self.generation, self.index, self.reading, self.wanted = generation, index, reading, wanted
        self.work = work
        index.expect(leaves(reading.words))
        is_listing = reading.words is None and reading.type_text is None
        self.scope = Scope(generation, index, is_listing)
        self.filter = self.scope.combine(reading.required, reading.excluded)
        if reading.type_text is None and reading.arguments is None:
            self.filter = index.without_further_overloads(self.filter)
        self.words = WordMatcher(generation, index, self.scope, reading)
        self._affordable = self._within_limit(reading.words)
        self.hits: list[ScoredHit] = []
        self.notices: list[str] = []
        # Type names as they were typed, and as they were read.
        self.corrections: dict[str, str] = {}
        # Some hit has the very types that the query names, or is the constructor or the heading
        # that it names.
        self.is_close = False
        # Its hits only resemble the query, or a type in the query is unknown.
        self.is_doubtful = False
        self._is_counted = reading.type_text is None
        self._added = 0
        self.of_types: TypeRanking | None = None
        # It is a sentence, and not just a few keywords.
        self.is_question = False
        ranker = WordRanker(generation, index, self.words, wanted)
        if reading.type_text is not None:
            self._rank_types()
            if not self.hits and reading.words is None and not reading.asks_for_instances:
                self._rank_spelling(ranker, reading.type_text)
        elif isinstance(reading.words, Word):
            self._rank_name(ranker, reading.words)
        elif question := self._question():
            self._rank_question(ranker, question)
        elif reading.words is not None or self.scope.is_narrowed:
            self.hits = ranker.rank_expression(self.matching, reading.words)
        if reading.standing == "literal" or (self.is_question and index.sections):
            self._put_heading_first(ranker)

    @property
    def is_partial(self) -> bool:
        return self.work.was_cut_short

    def _within_limit(self, words: Node | None) -> Node | None:
        """An engine cannot be stopped, so the words of a heavy query are first tried one by one."""
        every: list[Word] = []
        with_leaves(words, every.append)
        weight = sum(_HEAVY_WORDS // 3 if w.mode != "prefix" or w.qualifier else 1 for w in every)
        if weight <= _HEAVY_WORDS:
            return words
        tried: list[Word] = []

        def affordable(word: Word) -> Word | None:
            if len(tried) > 1 and self.work.is_spent(_TRIAL_SHARE):
                return None
            self.index.count(self.words.matching(word))
            tried.append(word)
            return word

        return with_leaves(words, affordable)

    @cached_property
    def matching(self) -> Query:
        """All that the words and filters allow."""
        words = self._affordable
        if words is None:
            is_blank = not self.scope.is_narrowed and self.reading.type_text is None
            found: Query = NOTHING if is_blank else EVERYTHING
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

    def keep(self, wanted: int) -> None:
        self.hits, self.wanted = self.hits[:wanted], wanted

    def put_first(self, hits: list[ScoredHit]) -> None:
        """Keep the few hits of a misspelt query ahead of those of its correction."""
        numbers = {hit.number for hit in hits}
        if self._is_counted and numbers:
            among = Numbered(list(numbers))
            self._added = len(numbers) - self.index.count(within(self.matching, among))
        self.hits = hits + [hit for hit in self.hits if hit.number not in numbers]

    def _question(self) -> "Question | None":
        reading, index = self.reading._replace(words=self._affordable), self.index
        if not (self.generation.citations and self.generation.languages and reading.words):
            return None
        if reading.standing != "plain" or self.scope.wants_instances:
            return None
        from hayoo.search.questions.asking import is_english, question_in

        question = question_in(reading, self.generation, index)
        return question if question and is_english(question, self.generation, index) else None

    def _rank_question(self, ranker: WordRanker, question: "Question") -> None:
        from hayoo.search.questions.answering import answer

        self.hits, self.matching, self.notices = answer(question, ranker, self.scope, self.filter)
        self.is_question = not question.is_keywords

    def _rank_name(self, ranker: WordRanker, word: Word) -> None:
        reading = self.reading
        if reading.arguments is None and not reading.is_construction:
            self.hits = ranker.rank_word(word, self.filter)
            self.is_close = bool(self.hits)
            self._note_spelling(word)
            return
        from hayoo.search.text.calls import CANDIDATES, ordered_for_call

        ranker.wanted = max(self.wanted, CANDIDATES)
        hits = ranker.rank_word(word, self.filter)
        self.hits = ordered_for_call(hits, reading, word, self.generation)[: self.wanted]
        for first in (self.generation.definition(hit.number) for hit in self.hits[:1]):
            keyword = language(self.generation.module(first.page).language).constructor_keyword
            self.is_close = bool(keyword) and (first.kind, first.name) == ("constructor", word.text)

    def _note_spelling(self, word: Word) -> None:
        spelt_so = self.words.qualifiers.spelt_so(word) if word.separator in ("::", "#") else []
        for hit in self.hits[:1] if spelt_so else ():
            found = self.generation.module(self.generation.definition(hit.number).page).language
            if found not in spelt_so and not self.scope.is_narrowed:
                languages = " or ".join(spelt_so)
                self.notices.append(f"No {word.written} was found in {languages}. This is {found}.")

    def _put_heading_first(self, ranker: WordRanker) -> None:
        """A heading may start with a number that the query lacks."""
        self.is_close = False
        asked = re.findall(r"\w+", fold(" ".join(word.text for word in leaves(self.reading.words))))
        sections = within(self.matching, self.index.scope(scopes.KIND, SECTION))
        hits = ranker.rank_expression(sections, self.reading.words)[:CLOSE_AMONG]
        for hit, definition in with_definitions(hits, self.generation):
            heading = re.findall(r"\w+", fold(definition.name))
            if heading[-len(asked) :] == asked and all(map(str.isdigit, heading[: -len(asked)])):
                self.put_first([hit])
                self.is_close = True
                return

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
        self.of_types = found = TypeRanking(
            self.generation, self.reading, languages, allowed, self.wanted, self.work
        )
        self.hits, self.notices, self.corrections = found.hits, found.notices, found.corrections
        self.notices += [
            f"To search the types of {n}, install the package that offers it." for n in absent
        ]
        self.is_close, self.is_doubtful = found.is_close, found.has_unknown or not found.hits

    def _rank_spelling(self, ranker: WordRanker, text: str) -> None:
        """Fall back on how the type is written, which also finds signatures that did not parse."""
        for context in ("signature", "normalized"):
            word = Word(text.strip(), 0, contexts=(context,))
            self.hits = ranker.rank_word(word, self.filter)
            if self.hits and context == "normalized":
                self.notices.append("No type matches, so these only have the same shape.")
            if self.hits:
                return
