"""What a search needs of the place that holds the text index, the records and the vectors.

`embedded.py` has them in files, and `solr/engine.py` on a cluster.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from math import log
from typing import TYPE_CHECKING, NamedTuple, Protocol

from hayoo.index.format.queries import Query

if TYPE_CHECKING:
    from hayoo.index.format.vectors import Vectors

# Unrelated texts reach about this.
LEAST_COSINE = 0.25


class Scored(NamedTuple):
    score: float
    number: int
    # Of equal scores, the lowest of these is first.
    order: int


class VectorIndex(Protocol):
    """Each method answers twice: by entries' own vectors, and by the passages about them."""

    def nearest(
        self,
        vector: "Vectors",
        weight: float,
        wanted: int,
        languages: Sequence[int],
        among: Collection[int] | None,
    ) -> list[int]:
        """Return those with the greatest usefulness plus `weight` times the cosine."""

    def cosines(self, vector: "Vectors", numbers: Sequence[int]) -> list[dict[int, float]]:
        """Return the greatest of each definition that has any."""


class Engine(Protocol):
    # The number of definitions.
    size: int

    def having(self, field: str, term: str) -> int:
        """Count the definitions with a term."""

    def expect(self, terms: Iterable[str]) -> None:
        """Hear which terms `having` may soon be asked about, in any field."""

    def terms(self, field: str, prefix: str, among: Query | None = None) -> list[tuple[str, int]]:
        """Return the terms that start so, with their counts."""

    def count(self, query: Query) -> int: ...

    def best(self, query: Query, wanted: int, weight: str = "") -> list[Scored]:
        """`weight` names a field that each score is multiplied by."""

    def best_cited(self, query: Query, wanted: int) -> list[Scored]:
        """Search what is said beside the links to each definition."""

    def records(self, numbers: Sequence[int]) -> Iterator[bytes]: ...

    def vectors_stamp(self) -> object:
        """Return a value that changes when the vectors do, or None if there are none."""

    def open_vectors(self, width: int) -> VectorIndex: ...


def idf(having: int, size: int) -> float:
    return log(1 + (size - having + 0.5) / (having + 0.5))
