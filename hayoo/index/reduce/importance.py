"""How much an entry matters, whatever the query: PageRank and the signals in ranking.yaml."""

import re
from collections.abc import Callable, Mapping, Sequence
from fnmatch import translate

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
_DAMPING = 0.85
_ROUNDS = 30


def page_rank(sources: ArrayLike, targets: ArrayLike, weights: ArrayLike, start: Floats) -> Floats:
    """Rank the nodes of a weighted graph. A surfer who stops starts again in ratio to `start`."""
    source, target = np.asarray(sources, dtype=np.intp), np.asarray(targets, dtype=np.intp)
    weight = np.asarray(weights, dtype=np.float64)
    shares = weight / np.bincount(source, weight, len(start))[source]
    start = start / start.sum()
    rank: Floats = start
    for _ in range(_ROUNDS):
        followed = _DAMPING * np.bincount(target, rank[source] * shares, len(start))
        rank = followed + (1 - followed.sum()) * start
    return rank


def log_scale(values: Floats) -> Floats:
    """Spread positive values from 0 to 1 by their order of magnitude."""
    logs = np.log(values / values.min())
    # The floor keeps a small index's small differences small.
    scaled: Floats = logs / max(logs.max(), 3.0)
    return scaled


def by_group(scale: Callable[[Floats], Floats], values: Floats, groups: Sequence[str]) -> Floats:
    """Scale each language by itself, so that adding one leaves the others as they were."""
    labels, scaled = np.array(groups), np.zeros(len(values))
    for group in set(groups):
        scaled[labels == group] = scale(values[labels == group])
    return scaled


def combine(signals: Mapping[str, ArrayLike], weights: Mapping[str, float]) -> Floats:
    total = sum(np.asarray(signals[name], np.float64) * weight for name, weight in weights.items())
    lowest = sum(weight for weight in weights.values() if weight < 0)
    span = sum(map(abs, weights.values())) or 1
    return np.asarray((total - lowest) / span, np.float64)


class Patterns:
    """Values for names, by globs that may hold one `{this,that}`. The first that fits counts."""

    def __init__(self, values: Mapping[str, float]) -> None:
        self._rules = [
            (re.compile("|".join(map(translate, _expand(glob)))), value)
            for glob, value in values.items()
        ]

    def value(self, name: str) -> float:
        return next((value for pattern, value in self._rules if pattern.match(name)), 0.0)


def _expand(glob: str) -> Sequence[str]:
    match = re.fullmatch(r"(.*?)\{(.*?)\}(.*)", glob)
    return [match[1] + word.strip() + match[3] for word in match[2].split(",")] if match else [glob]
