"""Ranks entries for a question: gathers candidates by each signal, and adds up their scores."""

from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from hayoo.index.format import fields, scopes
from hayoo.index.format.generation import Generation, StoredDefinition
from hayoo.index.format.queries import (
    AllOf,
    Fixed,
    Numbered,
    Query,
    Scaled,
    all_of,
    any_of,
    within,
)
from hayoo.model.kinds import SECTION
from hayoo.search.questions.asking import Question
from hayoo.search.questions.words import QuestionWords
from hayoo.search.scored import ScoredHit
from hayoo.search.text.index import HitFilter, TextIndex

if TYPE_CHECKING:
    from hayoo.search.questions.meaning import Meaning

Scores = dict[int, float]
# How many candidates each signal gives. They do not depend on the page that is asked for.
_BY_WORDS, _BY_MEANING, _BY_LINKS = 120, 80, 60
# The hit at this place by its wording gains half as much as the first.
_HALF_PLACE = 8
# For each overload but the best, among so many hits. They would otherwise fill the page.
_FURTHER_OVERLOAD = -3.0
_SHOWN = 50
_NEARLY_ALL = 0.95
_WHY = {
    "in_name": "name",
    "names_owner": "its type or module",
    "in_docs": "description",
    "beside_link": "what other docs say of it",
    "meaning_beside_link": "what other docs say of it",
    "meaning": "similar meaning",
    "wording": "wording",
}
_SIMILAR_COSINE = 0.4


class QuestionRanking:
    def __init__(
        self,
        generation: Generation,
        index: TextIndex,
        question: Question,
        among: Query | None,
        wording: list[int],
    ) -> None:
        """`wording` has the best entries by the ranking of plain words, in order."""
        assert generation.citations
        self._generation, self._index, self._cited = generation, index, generation.citations
        self._question, self._rates = question, generation.settings["ranking"]["questions"]
        no_entries = [index.scope(scopes.KIND, kind) for kind in (SECTION, "instance")]
        self._among = all_of([among] if among else [], but=no_entries)
        self._is_filtered = among is not None
        self._words = QuestionWords(question, index, generation.settings["ranking"]["synonyms"])
        self._wording = wording
        self._candidates: list[int] = []
        # What each signal adds to each candidate. Those that the engine scores are one sum here.
        self._parts: dict[str, Scores] = {}
        self._signals: dict[str, Query] = {}
        self._cosines: tuple[Scores, Scores] = {}, {}

    def hits(self, meaning: "Meaning | None", languages: list[int]) -> list[ScoredHit]:
        """`languages` are the positions of those that the filters allow."""
        rates, index, question = self._rates, self._index, self._question
        share = rates["words_beside_meaning"] if meaning else 1
        self._signals = {
            name: Scaled(query, rates[name] * share) for name, query in self._words.signals.items()
        }
        words = any_of(list(self._signals.values()))
        cited = index.engine.best_cited(self._words.beside_link, _BY_LINKS)
        beside_link = {hit.number: hit.score for hit in cited}
        found = [*self._wording, *beside_link, *self._best(words)]
        counts = self._generation.settings["languages"]
        # Others could crowd out the language that is named, so it has candidates of its own.
        has_rivals = 0 < counts.get(question.language, 0) < _NEARLY_ALL * sum(counts.values())
        if has_rivals:
            found += self._best(within(words, index.in_language(question.language)))
        nearness = None
        if meaning:
            from hayoo.search.questions.meaning import Nearness

            nearness = Nearness(meaning, question.text)
            few = HitFilter(index, self._among).few_hits if self._is_filtered else None
            named = [
                n for n in languages if self._generation.languages[n].name == question.language
            ]
            for each in (
                [languages, named] if has_rivals and named and named != languages else [languages]
            ):
                found += nearness.best(rates["meaning"], _BY_MEANING, each, few)
        self._candidates = list(dict.fromkeys(found))
        parts = self._parts
        self._signals["all_words"] = Scaled(self._words.all_words, rates["all_words"])
        if question.language:
            in_language = index.in_language(question.language)
            self._signals["named_language"] = Fixed(in_language, rates["named_language"])
        parts["words"] = self._scores(list(self._signals.values()))
        self._candidates = candidates = list(parts["words"])
        parts["usefulness"] = {number: self._cited.usefulness(number) for number in candidates}
        self._add("beside_link", beside_link, share)
        # The fewer the words, the likelier that they are the very words of the answer.
        brevity = 2 / max(len(question.topics), 2)
        by_place = {n: 1 / (1 + place / _HALF_PLACE) for place, n in enumerate(self._wording)}
        self._add("wording", by_place, brevity * (1 if question.is_keywords else share))
        if nearness:
            self._cosines = own, beside = nearness.of(candidates)
            self._add("meaning", own)
            self._add("meaning_beside_link", beside)
        parts["overload"] = dict.fromkeys(
            self._further_overloads(self._totals()), _FURTHER_OVERLOAD
        )
        totals = self._totals()
        return [
            ScoredHit(
                number, totals[number], partial(self._why, number), partial(self._explain, number)
            )
            for number in sorted(candidates, key=lambda number: (-totals[number], number))
        ]

    def _add(self, signal: str, values: Mapping[int, float], share: float = 1) -> None:
        weight = self._rates[signal] * share
        self._parts[signal] = {number: weight * value for number, value in values.items()}

    def _totals(self) -> Scores:
        totals = dict.fromkeys(self._candidates, 0.0)
        for scores in self._parts.values():
            for number in scores.keys() & totals.keys():
                totals[number] += scores[number]
        return totals

    def _best(self, query: Query) -> list[int]:
        found = self._index.best(within(query, self._among), _BY_WORDS, fields.QUESTION_WEIGHT)
        return [hit.number for hit in found]

    def _scores(self, signals: list[Query]) -> Scores:
        """Add them up for each candidate that the filters allow."""
        if not self._candidates:
            return {}
        query = AllOf([Fixed(all_of([Numbered(self._candidates), self._among]), 0)], extras=signals)
        found = self._index.engine.best(query, len(self._candidates))
        return {hit.number: hit.score for hit in found}

    def _further_overloads(self, totals: Scores) -> Iterator[int]:
        seen = set()
        best = sorted(totals, key=lambda number: (-totals[number], number))[:_SHOWN]
        for number, definition in self._generation.definitions(best):
            if (
                key := (definition.page, definition.parent, definition.name, definition.kind)
            ) in seen:
                yield number
            seen.add(key)

    @cached_property
    def _each_signal(self) -> dict[str, Scores]:
        parts = {name: scores for name, scores in self._parts.items() if name != "words"}
        return parts | {name: self._scores([query]) for name, query in self._signals.items()}

    def _why(self, number: int, definition: StoredDefinition) -> list[str]:
        parts = {name: each[number] for name, each in self._parts.items() if each.get(number)}
        module = self._generation.module(definition.page).name
        parts |= dict.fromkeys(self._words.places_in(definition, module), 1)
        own, beside = (cosines.get(number, 0) for cosines in self._cosines)
        if own + beside < _SIMILAR_COSINE:
            parts.pop("meaning_beside_link", None)
        if own < _SIMILAR_COSINE and len(parts.keys() & _WHY) > 1:
            parts.pop("meaning", None)
        reasons = list(dict.fromkeys(why for name, why in _WHY.items() if name in parts))
        return [why for why in reasons if why != "wording"][:3] or reasons or ["description"]

    def _explain(self, number: int) -> dict[str, Any]:
        parts = {name: each[number] for name, each in self._each_signal.items() if each.get(number)}
        return {
            "score": round(sum(parts.values()), 3),
            "rule": "sum; the highest wins",
            "parts": {name: round(value, 3) for name, value in parts.items()},
            "importance": round(self._generation.importance[number], 3),
        }
