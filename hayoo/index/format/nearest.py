"""Searches the vectors in a generation's own file."""

from collections.abc import Collection, Sequence

import numkong
import numpy as np
from numpy.typing import NDArray

from hayoo.index.format.citations import USEFULNESS_STEP, Citations
from hayoo.index.format.engine import LEAST_COSINE
from hayoo.index.format.vectors import SCALE, Block, Vectors, read_vectors, signs_of

Cosines = NDArray[np.float32]
Rows = NDArray[np.intp]
# So many vectors are picked by their signs alone, which is an eighth of the reading.
_SHORTLIST = 2000


class MappedVectors:
    def __init__(self, path: str, width: int, cited: Citations) -> None:
        self._blocks = read_vectors(path, width)
        steps = np.frombuffer(cited.steps, np.uint8)
        self._usefulness = [
            (steps[block.numbers] * USEFULNESS_STEP).astype(np.float32) for block in self._blocks
        ]
        self._languages = [np.unique(block.languages).tolist() for block in self._blocks]

    def nearest(
        self,
        vector: Vectors,
        weight: float,
        wanted: int,
        languages: Sequence[int],
        among: Collection[int] | None,
    ) -> list[int]:
        found: list[int] = []
        for block, usefulness, own in zip(
            self._blocks, self._usefulness, self._languages, strict=True
        ):
            is_allowed = np.ones(len(block.numbers), bool)
            if not {*own} <= {*languages}:
                is_allowed = np.isin(block.languages, languages, kind="sort")
            if among is not None:
                is_allowed &= np.isin(block.numbers, list(among))
            rows = np.flatnonzero(is_allowed)
            if len(rows) > _SHORTLIST:
                rough = (weight * _rough_cosines(vector, block) + usefulness)[rows]
                rows = rows[np.argpartition(-rough, _SHORTLIST)[:_SHORTLIST]]
            cosines = _cosines(vector, block, rows)
            rows, cosines = rows[cosines >= LEAST_COSINE], cosines[cosines >= LEAST_COSINE]
            order = np.argsort(-(weight * cosines + usefulness[rows]), kind="stable")
            found += block.numbers[rows[order[:wanted]]].tolist()
        return found

    def cosines(self, vector: Vectors, numbers: Sequence[int]) -> list[dict[int, float]]:
        return [_greatest(vector, block, numbers) for block in self._blocks]


def _rough_cosines(vector: Vectors, block: Block) -> Cosines:
    """The share of signs that differ is about the angle, as a share of a half turn."""
    differing = np.zeros(len(block.numbers), np.uint16)
    for theirs, own in zip(block.signs, signs_of(vector), strict=True):
        differing += np.bitwise_count(theirs ^ own)
    cosines: Cosines = np.cos(differing.astype(np.float32) * np.float32(np.pi / vector.shape[1]))
    return cosines


def _cosines(vector: Vectors, block: Block, rows: Rows) -> Cosines:
    if not len(rows):
        return np.zeros(0, np.float32)
    products = numkong.cdist(vector, block.vectors[rows], metric="dot")
    return np.asarray(products, np.float32).reshape(-1) / np.float32(SCALE**2)


def _greatest(vector: Vectors, block: Block, numbers: Sequence[int]) -> dict[int, float]:
    wanted = np.array(numbers, block.numbers.dtype)
    starts = np.searchsorted(block.numbers, wanted, "left").tolist()
    ends = np.searchsorted(block.numbers, wanted, "right").tolist()
    rows = np.array([row for span in map(range, starts, ends) for row in span], np.intp)
    cosines = _cosines(vector, block, rows).tolist()
    # Of a number's pairs the last stays, which is the greatest.
    return dict(sorted(zip(block.numbers[rows].tolist(), cosines, strict=True)))
