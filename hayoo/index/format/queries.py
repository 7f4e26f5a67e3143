"""The queries that every engine answers. They hold finished terms, so no engine analyses text.

A query that finds terms scores 1, but for `Density`.
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

# BM25's constants.
K1, B = 1.2, 0.75
GREATEST_DENSITY = K1 + 1
# A name in quotes would have `NamedTuple` start Python's compiler, which slows every command.
if TYPE_CHECKING:
    _Inner: TypeAlias = "Query"
else:
    _Inner = object


class Term(NamedTuple):
    field: str
    text: str


class AnyTerm(NamedTuple):
    field: str
    texts: Sequence[str]


class Near(NamedTuple):
    """The terms that are within so many typos of this text, or whose start is."""

    field: str
    text: str
    typos: int
    is_prefix: bool


class Containing(NamedTuple):
    """The terms that have `start`, then something, and then `text` somewhere.

    Neither may hold a sign of regular expressions.
    """

    field: str
    start: str
    text: str


class Substring(NamedTuple):
    """It is for a field of grams, and a text that is longer than one of them."""

    field: str
    text: str


class Phrase(NamedTuple):
    field: str
    texts: Sequence[str]
    slop: int = 0


class PhraseStart(NamedTuple):
    """The last term may be unfinished."""

    field: str
    texts: Sequence[str]


class Density(NamedTuple):
    """How much of a field is a term or a phrase. It is BM25, without the rarity."""

    field: str
    texts: Sequence[str]


class Numbered(NamedTuple):
    numbers: Sequence[int]


class AllOf(NamedTuple):
    """It scores the sum of its parts, and of those extras that match. With no part, that is 1."""

    parts: Sequence["Query"]
    but: Sequence["Query"] = ()
    extras: Sequence["Query"] = ()


class AnyOf(NamedTuple):
    """It scores the sum of the parts that match."""

    parts: Sequence["Query"]
    least: int = 1


class BestOf(NamedTuple):
    """It scores its best part, and a share of the others."""

    parts: Sequence["Query"]
    share: float = 0


class Fixed(NamedTuple):
    query: _Inner
    score: float


class Scaled(NamedTuple):
    query: _Inner
    factor: float


Leaf = Term | AnyTerm | Near | Containing | Substring | Phrase | PhraseStart | Numbered
Query = Leaf | Density | AllOf | AnyOf | BestOf | Fixed | Scaled
EVERYTHING, NOTHING = AllOf(()), AnyOf(())


def any_of(queries: Sequence[Query]) -> Query:
    return queries[0] if len(queries) == 1 else AnyOf(queries)


def all_of(queries: Sequence[Query], but: Iterable[Query] = ()) -> Query:
    excluded = list(but)
    return queries[0] if len(queries) == 1 and not excluded else AllOf(queries, excluded)


def within(query: Query, scope: Query | None) -> Query:
    """Keep only the hits in `scope`, with their scores unchanged."""
    return query if scope is None else AllOf([query, Fixed(scope, 0)])
