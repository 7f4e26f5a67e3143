"""Whether a signature answers a query, and at what cost."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from hayoo.signatures.classes import Knowledge, Solver
from hayoo.signatures.terms import WILDCARD, Scheme, Term, heads, is_variable
from hayoo.signatures.unify import FIRST_QUERY_VARIABLE, TANGLED, Bindings, resolve, unify, walk

# Arguments are tried in their written order first, so these cut off only far-fetched orders.
_MOST_ORDERS = 8
_MOST_STEPS = 400
_MOST_EXTRA_ARGUMENTS = 2


class Goal(NamedTuple):
    """One reading of a query."""

    scheme: Scheme
    # What this reading costs, by the name of each cost.
    costs: tuple[tuple[str, float], ...] = ()
    note: str = ""
    # For `-> T` and `T ->`: any number of other arguments will do.
    is_open: bool = False
    # The `T` of such a query, which no variable may stand for.
    subjects: Sequence[Term] = ()

    @property
    def cost(self) -> float:
        return sum(cost for _, cost in self.costs)


class Match(NamedTuple):
    cost: float
    costs: list[tuple[str, float]]
    goal: Goal
    bindings: Bindings


class Matcher:
    def __init__(self, goal: Goal, known: Knowledge, costs: Mapping[str, float]) -> None:
        self.goal, self._known, self._costs = goal, known, costs
        self._solver = Solver(goal.scheme.context, known, costs)
        self._steps = 0

    def least_cost(self, arity: int) -> float | None:
        """Return a bound on the cost of signatures with this many arguments, if any can match."""
        extra = arity - len(self.goal.scheme.arguments)
        if extra < 0 or (extra > _MOST_EXTRA_ARGUMENTS and not self.goal.is_open):
            return None
        return self.goal.cost + extra * self._costs[self._extra_name]

    @property
    def _extra_name(self) -> str:
        return "open_argument" if self.goal.is_open else "extra_argument"

    def match(self, scheme: Scheme, is_expanded: bool) -> Match | None:
        wanted = self.goal.scheme
        bindings: Bindings = {}
        if not unify(scheme.result, wanted.result, bindings):
            return None
        fixed = list(self.goal.costs)
        if is_expanded and not any(name == "synonym" for name, _ in fixed):
            fixed.append(("synonym", self._costs["synonym"]))
        if extra := len(scheme.arguments) - len(wanted.arguments):
            fixed.append((self._extra_name, extra * self._costs[self._extra_name]))
        floor = sum(cost for _, cost in fixed)
        best = None
        self._steps = 0
        for tried, (slots, found) in enumerate(self._assign(scheme, (), bindings), 1):
            costs = self._price(scheme, found)
            if costs is not None:
                if list(slots) != sorted(slots):
                    costs.append(("reordered", self._costs["reordered"]))
                total = floor + sum([cost for _, cost in costs])
                if best is None or total < best.cost:
                    best = Match(total, fixed + costs, self.goal, found)
            unbeatable = floor + (0 if extra else self._costs["reordered"])
            if tried == _MOST_ORDERS or (best and best.cost <= unbeatable):
                break
        return best

    def _assign(
        self, scheme: Scheme, slots: tuple[int, ...], bindings: Bindings
    ) -> Iterator[tuple[tuple[int, ...], Bindings]]:
        """Yield each way to give the query's arguments a slot of their own."""
        wanted = self.goal.scheme.arguments
        if len(slots) == len(wanted):
            yield slots, bindings
            return
        tried = []
        for slot, argument in enumerate(scheme.arguments):
            if slot in slots or argument in tried:
                continue
            tried.append(argument)
            self._steps += 1
            if self._steps > _MOST_STEPS:
                return
            extended = dict(bindings)
            if unify(argument, wanted[len(slots)], extended):
                yield from self._assign(scheme, (*slots, slot), extended)

    def _price(self, scheme: Scheme, bindings: Bindings) -> list[tuple[str, float]] | None:
        rates = self._costs
        constraints = []
        for constraint in scheme.context:
            if len(constraint) == 3 and self._known.is_equality(constraint[0]):
                bindings[TANGLED] = ()
                if not unify(constraint[1], constraint[2], bindings):
                    return None
            else:
                constraints.append(constraint)
        costs = []
        used = 0
        for constraint in constraints:
            if (verdict := self._solver.judge(resolve(constraint, bindings))) is None:
                return None
            used |= verdict.used
            costs.append(("unverified" if verdict.is_unverified else "constraint", verdict.cost))
        if unused := len(self.goal.scheme.context) - used.bit_count():
            costs.append(("unused_constraint", unused * rates["unused_constraint"]))

        renamed = set()
        for variable, value in bindings.items():
            if variable <= FIRST_QUERY_VARIABLE:
                if variable != TANGLED:
                    costs.append(("specific", rates["specific"]))
                continue
            value = walk(value, bindings)
            if len(value) == 1 and is_variable(value[0]):
                if value[0] in renamed and value[0] != WILDCARD:
                    costs.append(("merged", rates["merged"]))
                renamed.add(value[0])
                continue
            if value in self.goal.subjects:
                return None
            costs.append(("general", rates["general"] + rates["compound"] * (len(value) > 1)))
            if _stands_alone(variable, scheme):
                costs.append(("unrelated", rates["unrelated"]))
        return costs


def _stands_alone(variable: int, scheme: Scheme) -> bool:
    """Such a variable fits everything and tells nothing, as in `unsafeCoerce` and `Left`."""
    slots = [*scheme.arguments, scheme.result]
    if [variable] not in slots and [variable] not in scheme.result[1:]:
        return False
    return sum(head == variable for term in (*slots, *scheme.context) for head in heads(term)) == 1
