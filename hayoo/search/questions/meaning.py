"""Finds what is nearest to a question in meaning. Only a question imports this."""

from collections.abc import Collection, Sequence
from statistics import median

from hayoo.index.format.engine import Engine
from hayoo.index.format.vectors import Model


class Meaning:
    """A generation's model and vectors, open for all its questions."""

    def __init__(self, folder: str, engine: Engine) -> None:
        self.model = Model(folder)
        self.vectors = engine.open_vectors(self.model.width)


class Nearness:
    """The cosines of one question to the vectors."""

    def __init__(self, meaning: Meaning, question: str) -> None:
        self._vectors, self._vector = meaning.vectors, meaning.model.embed([question])

    def best(
        self, weight: float, wanted: int, languages: Sequence[int], among: Collection[int] | None
    ) -> list[int]:
        """Return this many by their own vectors, and as many by what is said of them."""
        return self._vectors.nearest(self._vector, weight, wanted, languages, among)

    def of(self, numbers: Sequence[int]) -> tuple[dict[int, float], dict[int, float]]:
        """Return each one's own cosine, and by how much the nearest passage about it is nearer."""
        own, beside = self._vectors.cosines(self._vector, numbers)
        # What is not embedded yet should neither gain nor lose by that.
        usual = median(own.values()) if own else 0
        own = {number: own.get(number, usual) for number in numbers}
        return own, {n: cosine - own[n] for n, cosine in beside.items() if cosine > own[n]}
