"""Finds the best matches for a type, trying rows in the order of the best score each could have."""

from bisect import insort
from collections.abc import Iterator, Mapping, Sequence
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from hayoo import limits
from hayoo.index.generation import Generation
from hayoo.index.typeindex import Group
from hayoo.index.typekeys import INSTANCE_GROUP
from hayoo.search.sieve import Leniency, Sieve, members
from hayoo.search.text import HitFilter
from hayoo.signatures.matching import Goal, Match, Matcher


class TypeHit(NamedTuple):
    score: float
    number: int
    match: Match


class _Bucket:
    """The rows of one group that fit one goal at one leniency, and at no stricter one."""

    __slots__ = ("cost", "group", "leniency", "matcher", "row", "rows", "stricter")

    def __init__(self, matcher: Matcher, group: Group, leniency: Leniency, cost: float) -> None:
        self.matcher, self.group, self.leniency, self.cost = matcher, group, leniency, cost
        self.stricter = 0
        self.rows: Iterator[int] | None = None
        self.row = group.first_row


class TypeSearch:
    """Stops once no untried row could beat the last hit wanted, so it equals a full scan."""

    def __init__(
        self, generation: Generation, wanted: int, allowed: HitFilter | None, instances: bool
    ) -> None:
        self._types = generation.types
        self._importance = generation.importance
        self._costs: Mapping[str, float] = generation.settings["ranking"]["types"]
        self._wanted, self._allowed, self._instances = wanted, allowed, instances
        few = allowed.few_hits if allowed else None
        self._masks = None if few is None else self._types.rows_of(few)
        self._sieve = Sieve(self._types)
        self._heap: list[tuple[float, int, _Bucket]] = []
        self._best: dict[int, TypeHit] = {}
        self.hits: list[TypeHit] = []
        self.is_partial = False
        self.tried = 0

    def run(self, goals: Sequence[Goal]) -> None:
        for goal in goals:
            matcher = Matcher(goal, self._types, self._costs)
            for group in self._types.groups:
                if self._instances != (group.arity == INSTANCE_GROUP):
                    continue
                cost = matcher.least_cost(0 if self._instances else group.arity)
                if cost is not None and (self._masks is None or group.arity in self._masks):
                    self._heap.append(self._queued(_Bucket(matcher, group, Leniency.SAME, cost)))
        heapify(self._heap)
        while self._heap and not self._is_beaten(self._heap[0][0]):
            bucket = heappop(self._heap)[2]
            if bucket.rows is None:
                bucket.rows = self._open(bucket)
            elif self.tried >= limits.TYPE_CANDIDATES + 2 * self._wanted:
                self.is_partial = True
                return
            else:
                self._try(bucket)
            if (row := next(bucket.rows, None)) is not None:
                bucket.row = bucket.group.first_row + row
                heappush(self._heap, self._queued(bucket))

    def _score(self, cost: float, importance: float) -> float:
        # Rounding makes sums agree whatever their order.
        return round(cost + self._costs["unimportance"] * (1 - importance), 6)

    def _queued(self, bucket: _Bucket) -> tuple[float, int, _Bucket]:
        return self._score(bucket.cost, self._types.row_importance[bucket.row]), id(bucket), bucket

    def _is_beaten(self, score: float) -> bool:
        return len(self.hits) == self._wanted and score > self.hits[-1].score

    def _open(self, bucket: _Bucket) -> Iterator[int]:
        matcher, group = bucket.matcher, bucket.group
        among = (1 << group.size) - 1 if self._masks is None else self._masks[group.arity]
        rows = self._sieve.rows(matcher.goal, group, bucket.leniency, among)
        if bucket.leniency != Leniency.SPECIFIC and not self._instances:
            general, specific = self._costs["general"], self._costs["specific"]
            step = min(general, specific) if bucket.leniency == Leniency.SAME else specific
            cost = (matcher.least_cost(group.arity) or 0) + step
            looser = _Bucket(matcher, group, Leniency(bucket.leniency + 1), cost)
            looser.stricter = rows
            heappush(self._heap, self._queued(looser))
        return members(rows & ~bucket.stricter)

    def _try(self, bucket: _Bucket) -> None:
        self.tried += 1
        scheme, is_expanded, hits = self._types.row(bucket.row)
        if self._instances:
            scheme = scheme._replace(context=[])
        match = bucket.matcher.match(scheme, is_expanded)
        if match is None:
            return
        for number in hits:
            hit = TypeHit(self._score(match.cost, self._importance[number]), number, match)
            if self._is_beaten(hit.score):
                return
            earlier = self._best.get(number)
            if earlier and earlier.score <= hit.score:
                continue
            if earlier:
                self.hits.remove(earlier)
            elif self._allowed and number not in self._allowed:
                continue
            self._best[number] = hit
            insort(self.hits, hit, key=lambda other: other[:2])
            if len(self.hits) > self._wanted:
                del self._best[self.hits.pop().number]
