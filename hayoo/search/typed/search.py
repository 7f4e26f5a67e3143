"""Finds the best matches for a type, trying rows in the order of the best score each could have."""

from bisect import insort
from collections.abc import Iterator, Mapping, Sequence
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import NamedTuple

from hayoo.common import limits
from hayoo.index.format.bitsets import members
from hayoo.index.format.generation import Generation
from hayoo.index.format.typeindex import Group
from hayoo.index.format.typekeys import INSTANCE_GROUP
from hayoo.languages import grammar_of
from hayoo.model.grammar import Term
from hayoo.search.text.index import HitFilter
from hayoo.search.typed.floors import Floors
from hayoo.search.typed.sieve import Leniency, Sieve
from hayoo.search.work import Work
from hayoo.types.constraints import Solver
from hayoo.types.goal import Goal
from hayoo.types.matching import Match, Matcher
from hayoo.types.unify import resolve

# The rest is left for presenting the hits.
_SHARE_OF_WORK = 0.9
_ROWS_PER_CHECK = 16
# So few rows are sooner tried than parted by their floors.
_FEW_ROWS = 3
# A configuration may make a cost 0.
_LEAST_RATE = 1e-6


class TypeHit(NamedTuple):
    score: float
    number: int
    match: Match


class _Bucket(NamedTuple):
    """The rows of one group that fit one goal at one leniency, and at no stricter one."""

    matcher: Matcher
    group: Group
    leniency: Leniency
    stricter: int = 0


class Run(NamedTuple):
    """The rows of a bucket that share one least cost, the most important first."""

    matcher: Matcher
    cost: float
    unmentioned: float
    later_rows: Iterator[int]


class TypeSearch:
    """Stops once no untried row could beat the last hit wanted, so it equals a full scan."""

    def __init__(
        self,
        generation: Generation,
        language: str,
        costs: Mapping[str, float],
        wanted: int,
        allowed: HitFilter | None,
        instances: bool,
    ) -> None:
        self._types = generation.types(language)
        self._importance = generation.importance
        self._costs, self._unimportance = costs, costs["unimportance"]
        self._wanted, self._allowed, self._instances = wanted, allowed, instances
        few = allowed.few_hits if allowed else None
        self._masks = None if few is None else self._types.rows_of(few)
        has_subtypes = grammar_of(language).has_subtypes
        self._hierarchy = self._types if has_subtypes else None
        self._sieve = Sieve(
            self._types, has_subtypes, int(costs["most"] / max(costs["specific"], _LEAST_RATE))
        )
        self._floors = Floors(self._types, costs, has_subtypes)
        self._heap: list[tuple[float, int, _Bucket | Run, int]] = []
        self._arrivals = count()
        self._best: dict[int, TypeHit] = {}
        self.hits: list[TypeHit] = []
        self.tried = 0

    def run(self, goals: Sequence[Goal], work: Work) -> None:
        for run, row in self.candidates(goals, work):
            if self.tried >= limits.TYPE_CANDIDATES + 2 * self._wanted:
                work.was_cut_short = True
                return
            self._try(run, row)

    def candidates(self, goals: Sequence[Goal], work: Work) -> Iterator[tuple[Run, int]]:
        """Yield the rows that may match, in the order of the best score that each could have."""
        # What holds without any context is the same for every query.
        solvers: dict[tuple[Term, ...], Solver] = {(): self._types.plain_solver(self._costs)}
        for goal in goals:
            context = tuple(resolve(constraint, {}) for constraint in goal.scheme.context)
            if context not in solvers:
                solvers[context] = Solver(goal.scheme.context, self._types, self._costs)
            matcher = Matcher(goal, solvers[context], self._costs, self._hierarchy)
            least = len(goal.scheme.arguments)
            most = (
                INSTANCE_GROUP
                if goal.is_open or self._instances
                else least + goal.most_extra_arguments
            )
            for group in (group for group in self._types.groups if least <= group.arity <= most):
                is_allowed = self._masks is None or group.number in self._masks
                if is_allowed and self._instances == (group.arity == INSTANCE_GROUP):
                    # A loose goal fits few rows, so one pass of the sieve will do.
                    first = Leniency.SAME if goal.may_specialise else Leniency.GENERAL
                    self._queue_bucket(_Bucket(matcher, group, first))
        heap = self._heap
        while heap and not self._is_beaten(heap[0][0]):
            _, turn, step, row = heappop(heap)
            # Asking for the time is a system call, so it is not done for every row.
            if (isinstance(step, _Bucket) or not turn % _ROWS_PER_CHECK) and work.is_spent(
                _SHARE_OF_WORK
            ):
                return
            if isinstance(step, _Bucket):
                self._open(step)
                continue
            yield step, row
            if (later := next(step.later_rows, None)) is not None:
                self._queue(step, step.cost, later)

    def _score(self, cost: float, importance: float) -> float:
        # Rounding makes sums agree whatever their order.
        return round((cost + self._unimportance * (1 - importance)) * 1e6) / 1e6

    def _is_beaten(self, score: float) -> bool:
        return len(self.hits) == self._wanted and score > self.hits[-1].score

    def _least_cost(self, bucket: _Bucket) -> float | None:
        cost = bucket.matcher.least_cost(0 if self._instances else bucket.group.arity)
        general, specific = self._costs["general"], self._costs["specific"]
        if self._hierarchy:
            general = min(general, self._costs["subtype"])
        general *= bucket.matcher.goal.may_specialise
        steps = (0, min(general, specific), specific, 2 * specific)
        return None if cost is None else cost + steps[bucket.leniency]

    def _queue(self, step: _Bucket | Run, cost: float, row: int) -> None:
        bound = self._score(cost, self._types.row_importance[row])
        heappush(self._heap, (bound, next(self._arrivals), step, row))

    def _queue_bucket(self, bucket: _Bucket) -> None:
        cost = self._least_cost(bucket)
        if cost is not None and cost <= self._costs["most"]:
            self._queue(bucket, cost, bucket.group.first_row)

    def _open(self, bucket: _Bucket) -> None:
        matcher, group, leniency, stricter = bucket
        among = (1 << group.size) - 1 if self._masks is None else self._masks[group.number]
        least = self._least_cost(bucket) or 0
        for head, price in matcher.goal.prices:
            if leniency >= Leniency.ONE_SPECIFIC or price == inf:
                among &= self._sieve.mentioning(group, head)
        if group.arity > len(matcher.goal.scheme.arguments) and not self._instances:
            among &= self._floors.with_further_arguments(matcher.goal, group)
        if not among:
            return
        rows = self._sieve.rows(matcher.goal, group, leniency, among)
        loosest = Leniency.SPECIFIC if matcher.may_specialise(group.arity) else Leniency.GENERAL
        if leniency < loosest:
            self._queue_bucket(_Bucket(matcher, group, Leniency(leniency + 1), rows | stricter))
        if not (rows := rows & ~stricter):
            return
        # A floor includes what a general match must cost, but not what a specific one must.
        is_specialised = leniency >= Leniency.ONE_SPECIFIC
        base = (
            least
            if is_specialised
            else matcher.least_cost(0 if self._instances else group.arity) or 0
        )
        floors = [(0.0, rows)]
        if leniency != Leniency.SAME and not self._instances and rows.bit_count() > _FEW_ROWS:
            floors = self._floors.of(
                matcher.goal, group, rows, self._costs["most"] - base + 1e-5, is_specialised
            )
        for paid, priced in self._sieve.by_price(matcher.goal, group, rows):
            for floor, bits in floors:
                if bits := bits & priced:
                    run = Run(
                        matcher,
                        max(least, base + floor) + paid,
                        paid,
                        members(bits & bits - 1, group.first_row),
                    )
                    self._queue(run, run.cost, group.first_row + (bits & -bits).bit_length() - 1)

    def _try(self, run: Run, row: int) -> None:
        self.tried += 1
        scheme, is_expanded, hits, references = self._types.row(row)
        if not hits:
            return
        if self._instances:
            scheme = scheme._replace(context=[])
        budget = inf
        if len(self.hits) == self._wanted:
            budget = self.hits[-1].score - self._score(0, self._importance[hits[0]])
        match = run.matcher.match(scheme, is_expanded, run.unmentioned, budget, references)
        if match is None:
            return
        for number in self._allowed.allowed(hits) if self._allowed else hits:
            hit = TypeHit(self._score(match.cost, self._importance[number]), number, match)
            if self._is_beaten(hit.score):
                return
            earlier = self._best.get(number)
            if earlier and earlier.score <= hit.score:
                continue
            if earlier:
                self.hits.remove(earlier)
            self._best[number] = hit
            insort(self.hits, hit, key=lambda other: other[:2])
            if len(self.hits) > self._wanted:
                del self._best[self.hits.pop().number]
