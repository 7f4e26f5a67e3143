"""A hit as the search knows it: a definition's number, and its score."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from hayoo.index.format.generation import Generation, StoredDefinition

# A reading is judged by this many of its best hits, whichever page is asked for.
CLOSE_AMONG = 20
# Fewer hits than this suggest a typo. Every search looks for at least as many.
LITTLE = 3


class ScoredHit(NamedTuple):
    number: int
    score: float
    # Both are worked out only if someone asks.
    why: Callable[[StoredDefinition], list[str]]
    explain: Callable[[], dict[str, Any]]


def with_definitions(
    hits: Sequence[ScoredHit], generation: Generation
) -> Iterator[tuple[ScoredHit, StoredDefinition]]:
    found = generation.definitions([hit.number for hit in hits])
    return zip(hits, (definition for _, definition in found), strict=True)
