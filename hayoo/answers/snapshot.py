"""Answers from one generation, which stays the same while a request lasts."""

from collections.abc import Iterator
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

from hayoo.answers.hits import Hit, Results
from hayoo.answers.links import Locator
from hayoo.common import limits
from hayoo.common.caching import cached_method
from hayoo.common.errors import QueryError
from hayoo.index.format.generation import Generation, Place, StoredDefinition
from hayoo.search.ranking import Ranking
from hayoo.search.scored import ScoredHit, with_definitions
from hayoo.search.searcher import Searcher

if TYPE_CHECKING:
    from hayoo.answers.ready_rows import RowWriter


class Snapshot(Searcher):
    def __init__(self, generation: Generation) -> None:
        super().__init__(generation)
        self.locator = lru_cache(maxsize=4)(partial(Locator, generation))
        self.row_writer = cached_method(self._row_writer, 4)

    def _row_writer(self, docs_root: str) -> "RowWriter":
        # Only a server has use for it.
        from hayoo.answers.ready_rows import RowWriter

        return RowWriter(self.generation, self.locator(docs_root))

    def search(
        self, text: str, offset: int = 0, limit: int = 20, docs_root: str | None = None
    ) -> Results:
        check_window(offset, limit)
        return self.answer(text, offset, limit, docs_root)[0]

    def answer(
        self, text: str, offset: int, limit: int, docs_root: str | None
    ) -> tuple[Results, Ranking]:
        # One more than is shown tells whether there is a next page.
        ranking, corrected, suggestion, notices = self.find(text, offset + limit + 1)
        results = Results(text, offset, ranking.count)
        results.hits = self.hits(ranking, ranking.hits[offset : offset + limit], docs_root)
        results.total_is_exact = ranking.is_count_exact
        results.partial, results.corrected = ranking.is_partial, corrected
        results.read_as, results.suggestion = ranking.reading.label, suggestion
        results.notices = notices
        if ranking.is_partial:
            results.notices.append("This answer is partial: the search reached its work limit.")
        if ranking.of_types and not offset and limit:
            from hayoo.answers.compositions import compositions_of

            results._compose = partial(compositions_of, self, ranking, docs_root)
        return results, ranking

    def hits(self, ranking: Ranking, scored: list[ScoredHit], docs_root: str | None) -> list[Hit]:
        generation = self.generation
        locator = self.locator(docs_root)
        definitions = with_definitions(scored, generation)
        return [Hit(generation, hit, r, ranking.scope.place(r), locator) for hit, r in definitions]

    def hit(
        self, number: int, definition: StoredDefinition, place: Place, docs_root: str | None
    ) -> Hit:
        """Return a definition that no search found."""
        generation = self.generation
        scored = ScoredHit(number, generation.importance[number], lambda _: [], dict)
        return Hit(generation, scored, definition, place, self.locator(docs_root))

    def export(self) -> Iterator[dict[str, Any]]:
        """Yield an entry for each page that shows one."""
        generation = self.generation
        locator = self.locator(None)
        for number, definition in generation.definitions(list(generation.amendments.numbers())):
            scored = ScoredHit(number, 0, lambda _: [], dict)
            for place in definition.places():
                if place.module == place.page:
                    shown = definition._replace(signature=place.signature or definition.signature)
                    yield Hit(generation, scored, shown, place, locator)._as_entry()


def check_window(offset: int, limit: int, position: int = 0) -> None:
    if offset < 0 or not 0 <= limit <= limits.HITS_PER_PAGE:
        raise QueryError(f"Ask for 0 to {limits.HITS_PER_PAGE} hits, from an offset of 0 or more.")
    if offset + limit > limits.RESULT_WINDOW:
        raise QueryError(f"Paging stops at hit {limits.RESULT_WINDOW}. Narrow the query.", position)
