"""Prices a class constraint against a query's context and the known instances."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count, repeat
from typing import Any, NamedTuple, Protocol

from hayoo.common.caching import cached_method
from hayoo.model.grammar import WILDCARD, Term
from hayoo.types.terms import is_variable
from hayoo.types.unify import Bindings, resolve, same_constructor

_DEEPEST_INSTANCE = 4
# Tried for one constraint. Some libraries compute with instances, without end.
_MOST_INSTANCES = 60
_MOST_GIVEN = 200
_REMEMBERED = 50_000


class Knowledge(Protocol):
    def instances(self, constraint: Term) -> Sequence[tuple[Sequence[Term], Term]]:
        """Return the context and head of each instance that might fit."""

    def superclasses(self, class_head: Any) -> Sequence[Term]:
        """Return the class applied to its own variables, then its superclasses."""

    def lacks_leading_type(self, constraint: Term) -> bool:
        """Say whether no instance has one of its types before the last, in that position."""

    def rules_out(self, constraint: Term) -> bool:
        """Say whether an instance for this would have been listed on some indexed page."""

    def is_equality(self, class_head: Any) -> bool: ...


class Verdict(NamedTuple):
    cost: float
    # Bits for the query's constraints that were called on.
    used: int = 0
    is_unverified: bool = False


class Solver:
    def __init__(
        self, context: Sequence[Term], known: Knowledge, costs: Mapping[str, float]
    ) -> None:
        self.known, self._costs = known, costs
        self.judge = cached_method(self._judge_afresh, _REMEMBERED)
        self._given = [(term, Verdict(0, 1 << number)) for number, term in enumerate(context)]
        for term, verdict in self._given:  # Grows as it goes.
            if len(self._given) < _MOST_GIVEN:
                weaker = verdict._replace(cost=costs["weaker_constraint"])
                self._given += [(each, weaker) for each in self._superclasses_of(term)]

    def _judge_afresh(self, constraint: Term) -> Verdict | None:
        """Return None for a constraint that cannot hold. It must be hashable."""
        return self._judge(constraint, 0, count(1))

    def _judge(self, constraint: Term, depth: int, steps: Iterator[int]) -> Verdict | None:
        for given, verdict in self._given:
            if _equal(given, constraint):
                return verdict
        if (
            len(constraint) > 2
            and not is_variable(constraint[0])
            and self.known.lacks_leading_type(constraint)
        ):
            return None
        unverified = Verdict(self._costs["unverified"], is_unverified=True)
        if is_variable(constraint[0]) or len(constraint) == 1 or is_variable(constraint[-1][0]):
            # No instance could give `Num (f a)` for every `f`, and nobody would ask for it.
            is_far_fetched = len(constraint) > 1 and len(constraint[-1]) > 1 and not depth
            return unverified if is_far_fetched else Verdict(self._costs["constraint"])
        has_fitted = False
        for context, head in self.known.instances(constraint):
            if next(steps) > _MOST_INSTANCES or depth > _DEEPEST_INSTANCE:
                return unverified
            values: Bindings = {}
            if fits(head, constraint, values):
                is_for_any_type = is_variable(head[-1][0])
                has_fitted |= not is_for_any_type
                total = self._judge_all(
                    [_substitute(term, values) for term in context], depth + 1, steps
                )
                # An instance for any type is no evidence unless what it needs is known to hold.
                if total and not (total.is_unverified and is_for_any_type):
                    return total
        if has_fitted or self.known.rules_out(constraint):
            return None
        # Whatever instance there may be needs those of the superclasses.
        needed = self._superclasses_of(constraint)
        if needed and next(steps) <= _MOST_INSTANCES:
            return self._judge_all(needed, depth, steps) and unverified
        return unverified

    def _superclasses_of(self, constraint: Term) -> list[Term]:
        head, *superclasses = self.known.superclasses(constraint[0]) or [[WILDCARD]]
        values: Bindings = {}
        if not (superclasses and fits(head, constraint, values)):
            return []
        return [_substitute(superclass, values) for superclass in superclasses]

    def _judge_all(
        self, constraints: Sequence[Term], depth: int, steps: Iterator[int]
    ) -> Verdict | None:
        total = Verdict(self._costs["instance"])
        for constraint in constraints:
            if (verdict := self._judge(constraint, depth, steps)) is None:
                return None
            is_unverified = total.is_unverified or verdict.is_unverified
            total = Verdict(total.cost + verdict.cost, total.used | verdict.used, is_unverified)
        return total


def _equal(one: Term, other: Term) -> bool:
    if is_variable(one[0]) or is_variable(other[0]):
        same_head = one[0] == other[0]
    else:
        same_head = same_constructor(one[0], other[0])
    return same_head and len(one) == len(other) and all(map(_equal, one[1:], other[1:]))


def fits(pattern: Term, target: Term, values: Bindings) -> bool:
    """Match an instance's head. A variable in the target could still become anything."""
    surplus = len(target) - len(pattern)
    if pattern[0] < 0 <= surplus:
        value = values.setdefault(pattern[0], target[: surplus + 1])
        if not _could_agree(value, target[: surplus + 1]):
            return False
    elif is_variable(target[0]):
        return True
    elif surplus or not same_constructor(pattern[0], target[0]):
        return False
    return len(pattern) == 1 or all(map(fits, pattern[:0:-1], target[:0:-1], repeat(values)))


def _could_agree(one: Term, other: Term) -> bool:
    return is_variable(one[0]) or is_variable(other[0]) or same_constructor(one[0], other[0])


def _substitute(term: Term, values: Bindings) -> Term:
    """Replace each variable once: the values may use the same numbers for other variables."""
    head = resolve(values[term[0]], {}) if term[0] in values else (term[0],)
    return (*head, *[_substitute(argument, values) for argument in term[1:]])
