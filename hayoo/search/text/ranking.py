"""Finds the best hits for words, and can say why each is there."""

from functools import partial
from itertools import islice
from math import isclose
from typing import Any

from hayoo.index.format import fields
from hayoo.index.format.engine import Scored
from hayoo.index.format.generation import Generation, StoredDefinition
from hayoo.index.format.queries import BestOf, Numbered, Query, within
from hayoo.model.kinds import SECTION
from hayoo.search.query.tree import Node, Word, leaves
from hayoo.search.scored import ScoredHit
from hayoo.search.text.index import TextIndex
from hayoo.search.text.words import Clause, WordMatcher


class WordRanker:
    def __init__(
        self, generation: Generation, index: TextIndex, words: WordMatcher, wanted: int
    ) -> None:
        self.generation, self.index, self.words, self.wanted = generation, index, words, wanted
        self.rates: dict[str, float] = generation.settings["ranking"]["words"]

    def rank_word(self, word: Word, among: Query | None) -> list[ScoredHit]:
        """Try the ways to match from the best down, until none could improve on the hits."""
        ceiling = max(self.rates["importance_range"], 1)
        best: dict[int, Scored] = {}
        ordered: list[Scored] = []
        tried: list[Clause] = []
        for most, make_batch in self.words.batches(word):
            if len(ordered) >= self.wanted and ordered[self.wanted - 1].score > most * ceiling:
                continue
            if not (clauses := make_batch()):
                continue
            tried += clauses
            query: Query = BestOf([c.scoring(c.weight) for c in clauses])
            if word.qualifier and not word.text:
                query = within(query, self.index.without_instances(self.words.matching(word)))
            for hit in self.index.best(within(query, among), self.wanted):
                if hit.number not in best or hit.score > best[hit.number].score:
                    best[hit.number] = hit
            # Ties go as the engine breaks them, so that pages do not overlap.
            ordered = sorted(best.values(), key=lambda hit: (-hit.score, hit.order))
        return [
            ScoredHit(
                n,
                score,
                partial(self._best_clause, tried, n, score),
                partial(self._explain, n, score, 1),
            )
            for score, n, _ in ordered[: self.wanted]
        ]

    def _best_clause(
        self, clauses: list[Clause], number: int, score: float, definition: StoredDefinition
    ) -> list[str]:
        """Work back from a hit's score to the clause that gave it."""
        weight = score / fields.word_factor(
            self.generation.importance[number], self.rates["importance_range"]
        )
        likely = [c for c in clauses if isclose(c.weight, weight, rel_tol=1e-4)]
        likely = likely or [c for c in clauses if c.scale and c.weight >= weight]
        if len({clause.why for clause in likely}) > 1:
            matching = (c for c in likely if self.index.count(within(Numbered([number]), c.query)))
            likely = list(islice(matching, 1))
        return [
            n.replace("{parent}", definition.parent) for c in likely[:1] for n in c.why.split("; ")
        ]

    def rank_expression(self, query: Query, words: Node | None, wanted: int = 0) -> list[ScoredHit]:
        found = self.index.best(query, wanted or self.wanted, fields.SENTENCE_WEIGHT)
        power = self.rates["sentence_importance"]
        return [
            ScoredHit(
                n, score, partial(_words_found, words), partial(self._explain, n, score, power)
            )
            for score, n, _ in found
        ]

    def _explain(self, number: int, score: float, power: float) -> dict[str, Any]:
        importance = self.generation.importance[number]
        factor = fields.word_factor(importance, self.rates["importance_range"] ** power)
        return {
            "score": round(score, 3),
            "rule": "product; the highest wins",
            "parts": {"match": round(score / factor, 3), "importance": round(factor, 3)},
            "importance": round(importance, 3),
        }


def _words_found(node: Node | None, definition: StoredDefinition) -> list[str]:
    words = [word.text.lower() for word in leaves(node)]
    if definition.kind == SECTION:
        return ["heading" if any(w in definition.name.lower() for w in words) else "text"] * bool(
            words
        )
    in_name = [word for word in words if word in definition.name.lower()]
    if not words or len(in_name) == len(words):
        return ["words in the name"] * bool(words)
    return ["name and description" if any(len(w) > 2 for w in in_name) else "description"]
