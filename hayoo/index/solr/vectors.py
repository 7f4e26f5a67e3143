"""Searches the dense vector fields of a collection."""

from collections.abc import Collection, Iterable, Sequence

from hayoo.index.format.engine import LEAST_COSINE
from hayoo.index.format.vectors import SCALE, Vectors
from hayoo.index.solr import layout
from hayoo.index.solr.client import Solr
from hayoo.index.solr.engine import ask_in_time

# Each shard explores so many neighbours, since its graph misses some of the best in a short list.
_EXPLORED = 400
# For all the passages about a question's candidates.
_MOST_ROWS = 10_000
# Lucene scores bytes as a half, plus their dot product over this many times their number.
_BYTE_SCALE = 1 << 15


class SolrVectors:
    def __init__(self, solr: Solr, collection: str) -> None:
        self._solr, self._collection = solr, collection

    def nearest(
        self,
        vector: Vectors,
        weight: float,
        wanted: int,
        languages: Sequence[int],
        among: Collection[int] | None,
    ) -> list[int]:
        if not languages or (among is not None and not among):
            return []
        filters = [_any(layout.LANGUAGE, languages)]
        filters += [] if among is None else [_any(layout.NUMBER, among)]
        per_lift = SCALE**2 / (layout.LIFT_DIMENSIONS * layout.LIFT_PER_USEFULNESS)
        lift = round(min(per_lift / weight, 127)) if weight else 127
        found = []
        for field in layout.VECTOR_FIELDS:
            pairs = self._neighbours(field, vector, lift, filters, max(wanted, _EXPLORED))
            found += [number for number, cosine in pairs if cosine >= LEAST_COSINE][:wanted]
        return found

    def cosines(self, vector: Vectors, numbers: Sequence[int]) -> list[dict[int, float]]:
        """Lucene compares them all where a filter leaves fewer than are asked for."""
        if not numbers:
            return [{} for _ in layout.VECTOR_FIELDS]
        among = [_any(layout.NUMBER, numbers)]
        # Of a number's pairs the last stays, which is the greatest.
        return [
            dict(sorted(self._neighbours(field, vector, 0, among, _MOST_ROWS)))
            for field in layout.VECTOR_FIELDS
        ]

    def _neighbours(
        self, field: str, vector: Vectors, lift: int, filters: list[str], most: int
    ) -> list[tuple[int, float]]:
        """Return numbers and cosines, the greatest dot product first."""
        values = vector[0].tolist() + [lift] * layout.LIFT_DIMENSIONS
        asked = [("q", f"{{!knn f={field} topK={most}}}{values}"), ("rows", most)]
        asked += [("fl", f"{layout.NUMBER},{layout.LIFT},score"), *(("fq", f) for f in filters)]
        pairs = []
        for each in ask_in_time(self._solr, self._collection, "select", asked)["response"]["docs"]:
            product = (each["score"] - 0.5) * len(values) * _BYTE_SCALE
            lifted = layout.LIFT_DIMENSIONS * lift * each[layout.LIFT]
            pairs.append((each[layout.NUMBER], (product - lifted) / SCALE**2))
        return pairs


def _any(field: str, numbers: Iterable[int]) -> str:
    return f"{{!terms f={field}}}{','.join(map(str, numbers))}"
