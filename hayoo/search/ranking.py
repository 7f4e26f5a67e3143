"""Runs one parsed query against one generation, and gives its best hits in order."""

from functools import cached_property, partial
from math import isclose
from typing import Any

import tantivy

from hayoo.answers.hits import Ranked
from hayoo.index.format import fields, scopes
from hayoo.index.format.generation import Generation, Record
from hayoo.model.kinds import SECTION
from hayoo.search.query.parser import Query, Word
from hayoo.search.scope import Scope
from hayoo.search.text.index import HitFilter, Scored, TextIndex, all_of, within
from hayoo.search.text.words import Clause, WordMatcher, leaves


class Ranking:
    def __init__(self, generation: Generation, index: TextIndex, query: Query, wanted: int) -> None:
        self.generation, self.index, self.query, self.wanted = generation, index, query, wanted
        self.rates: dict[str, float] = generation.settings["ranking"]["words"]
        is_listing = query.words is None and query.type_text is None
        self.scope = Scope(generation, index, is_listing)
        self.filter = self.scope.combine(query.required, query.excluded)
        self.words = WordMatcher(index, generation.settings["ranking"], self.scope, query.is_exact)
        self.hits: list[Ranked] = []
        self.is_partial = False
        self.notices: list[str] = []
        # Type names as they were typed, and as they were read.
        self.corrections: dict[str, str] = {}
        # Some hit has the very types that the query names.
        self.is_close = False
        self._is_counted = True
        self._added = 0
        if query.type_text is not None:
            self._rank_types(query.type_text)
        elif isinstance(query.words, Word):
            self._rank_word(query.words)
        elif query.words is not None or self.scope.is_narrowed:
            self._rank_expression()

    @cached_property
    def matching(self) -> tantivy.Query:
        """All that the words and filters allow."""
        words = self.query.words
        if words is None:
            is_blank = not self.scope.is_narrowed and self.query.type_text is None
            found = tantivy.Query.empty_query() if is_blank else tantivy.Query.all_query()
        else:
            found = (
                self.words.matching(words) if isinstance(words, Word) else self.words.compile(words)
            )
        if not (self.scope.wants_instances or self.query.asks_for_instances):
            found = all_of([found], but=[self.index.term(fields.SCOPE, scopes.KIND + "instance")])
        return within(found, self.filter)

    def count(self) -> int:
        return self.index.count(self.matching) + self._added if self._is_counted else len(self.hits)

    @property
    def is_count_exact(self) -> bool:
        return self._is_counted or (len(self.hits) < self.wanted and not self.is_partial)

    def put_first(self, hits: list[Ranked]) -> None:
        """Keep the few hits of a misspelt query ahead of those of its correction."""
        numbers = {hit.number for hit in hits}
        if self._is_counted and numbers:
            among = self.index.only(*numbers)
            self._added = len(numbers) - self.index.count(within(self.matching, among))
        self.hits = hits + [hit for hit in self.hits if hit.number not in numbers]

    def _rank_word(self, word: Word) -> None:
        """Try the ways to match from the best down, until none could improve on the hits."""
        ceiling = max(self.rates["importance_range"], 1)
        best: dict[tuple[int, int], Scored] = {}
        ordered: list[Scored] = []
        tried: list[Clause] = []
        for most, make_batch in self.words.batches(word):
            if len(ordered) >= self.wanted and ordered[self.wanted - 1].score > most * ceiling:
                continue
            if not (clauses := make_batch()):
                continue
            tried += clauses
            query = tantivy.Query.disjunction_max_query([c.scoring(c.weight) for c in clauses])
            if word.qualifier and not word.text:
                query = within(query, self.matching)
            for hit in self.index.best(within(query, self.filter), self.wanted):
                key = hit.address.segment_ord, hit.address.doc
                if key not in best or hit.score > best[key].score:
                    best[key] = hit
            # Ties go as tantivy breaks them, so that pages do not overlap.
            ordered = [best[key] for key in sorted(best, key=lambda key: (-best[key].score, key))]
        del ordered[self.wanted :]
        numbers = self.index.numbers([hit.address for hit in ordered])

        self.hits = [
            Ranked(
                n,
                hit.score,
                partial(self._best_clause, tried, n, hit.score),
                partial(self._explain, n, hit.score, 1),
            )
            for n, hit in zip(numbers, ordered, strict=True)
        ]

    def _best_clause(
        self, clauses: list[Clause], number: int, score: float, _: Record
    ) -> list[str]:
        """Work back from a hit's score to the clause that gave it."""
        weight = score / fields.word_factor(
            self.generation.importance[number], self.rates["importance_range"]
        )
        likely = [c for c in clauses if isclose(c.weight, weight, rel_tol=1e-4)]
        likely = likely or [c for c in clauses if c.scale and c.weight >= weight]
        if len({clause.why for clause in likely}) > 1:
            hit = self.index.only(number)
            likely = [c for c in likely if self.index.count(within(hit, c.query))]
        return [clause.why for clause in likely[:1]]

    def _rank_expression(self) -> None:
        found = self.index.best(self.matching, self.wanted, fields.SENTENCE_WEIGHT)
        numbers = self.index.numbers([address for _, address in found])
        power = self.rates["sentence_importance"]
        self.hits = [
            Ranked(n, score, self._words_found, partial(self._explain, n, score, power))
            for n, (score, _) in zip(numbers, found, strict=True)
        ]

    def _words_found(self, record: Record) -> list[str]:
        words = [word.text.lower() for word in leaves(self.query.words)]
        if record.kind == SECTION:
            return ["heading" if any(w in record.name.lower() for w in words) else "text"] * bool(
                words
            )
        in_name = [word for word in words if word in record.name.lower()]
        if not words or len(in_name) == len(words):
            return ["words in the name"] * bool(words)
        return ["name and description" if any(len(w) > 2 for w in in_name) else "description"]

    def _explain(self, number: int, score: float, power: float) -> dict[str, Any]:
        importance = self.generation.importance[number]
        factor = fields.word_factor(importance, self.rates["importance_range"] ** power)
        return {
            "score": round(score, 3),
            "rule": "product; the highest wins",
            "parts": {"match": round(score / factor, 3), "importance": round(factor, 3)},
            "importance": round(importance, 3),
        }

    def _rank_types(self, text: str) -> None:
        # Name queries start sooner without these.
        from hayoo.search.typed.languages import read_type
        from hayoo.search.typed.query import TypeQuery
        from hayoo.search.typed.search import TypeHit, TypeSearch
        from hayoo.types.parsing.cursor import Heading

        query, generation = self.query, self.generation
        ranking = generation.settings["ranking"]
        languages = filter(self.scope.allows_language, generation.settings["typed_languages"])
        readings = read_type(text, query.type_position, generation, list(languages))
        for asked in readings[:1]:
            self.corrections = asked.corrections
            self.notices += [f"No indexed type is called {name}." for name in asked.unknown]
            if asked.translated_from:
                self.notices.append(f"This type was translated from {asked.translated_from}.")
        self.words.names_only = True
        # The choice of type indexes has seen to the languages.
        is_free = not query.words and self.scope.is_only_by_language
        allowed = None if is_free else HitFilter(self.index, self.matching)
        found: list[tuple[TypeHit, TypeQuery]] = []
        for asked in readings:
            instances = query.asks_for_instances
            search = TypeSearch(
                generation, asked.language, asked.costs, self.wanted, allowed, instances
            )
            search.run(asked.instance_goals() if instances else asked.goals())
            self.is_partial |= search.is_partial
            found += [(hit, asked) for hit in search.hits]
        found = sorted(found, key=lambda pair: pair[0][:2])[: self.wanted]
        self._is_counted = False

        self.is_close = any(
            not (asked.corrections or asked.translated_from)
            and all(name in ("synonym", "constraint") for name, _ in hit.match.costs)
            for hit, asked in found
        )

        def explain(hit: TypeHit) -> dict[str, Any]:
            importance = generation.importance[hit.number]
            parts = {"unimportance": ranking["types"]["unimportance"] * (1 - importance)}
            for name, cost in hit.match.costs:
                parts[name] = parts.get(name, 0) + cost
            return {
                "score": round(hit.score, 3),
                "rule": "sum of costs; the lowest wins",
                "parts": {name: round(cost, 3) for name, cost in parts.items()},
                "importance": round(importance, 3),
            }

        def why(hit: TypeHit, asked: TypeQuery, record: Record) -> list[str]:
            if query.asks_for_instances:
                return ["instance"]
            text, module = record.signature or record.declaration, generation.module(record.page)
            heading = Heading(
                text, record.name, record.kind, module.name, record.parent, record.owner
            )
            return asked.describe(hit.match, heading)

        self.hits = [
            Ranked(hit.number, hit.score, partial(why, hit, asked), partial(explain, hit))
            for hit, asked in found
        ]
        if not self.hits and query.words is None and not query.asks_for_instances:
            self._rank_spelling(text)

    def _rank_spelling(self, text: str) -> None:
        """Fall back on how the type is written, which also finds signatures that did not parse."""
        for context in ("signature", "normalized"):
            word = Word(text.strip(), 0, contexts=(context,))
            self._rank_word(word)
            if self.hits and context == "normalized":
                self.notices.append("No type matches, so these only have the same shape.")
            if self.hits:
                return
