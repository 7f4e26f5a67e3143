"""Finds short programs for a type: each function takes the result of the one before it.

It works forwards from the query's arguments and backwards from its result, and joins the two.
Every argument is used once.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from itertools import combinations, islice
from math import inf, sqrt
from typing import Any, NamedTuple

from hayoo.index.format.generation import Generation
from hayoo.index.format.typeindex import name_number
from hayoo.index.format.typekeys import BUILT_IN
from hayoo.model.grammar import LEFT_OUT, WILDCARD, Scheme, Term
from hayoo.search.text.index import HitFilter
from hayoo.search.typed.goals import expanded, good_score, prices_of
from hayoo.search.typed.query import TypeQuery
from hayoo.search.typed.search import TypeSearch
from hayoo.search.typed.steps import StrictSolver, drops_contents, has_open_bound, is_idle
from hayoo.search.work import Work
from hayoo.types.goal import Goal
from hayoo.types.matching import Match, Matcher
from hayoo.types.terms import ANYTHING, heads, is_bare, is_variable, map_scheme, relabel
from hayoo.types.unify import FIRST_QUERY_VARIABLE, resolve

_MOST_ARGUMENTS, _MOST_STEPS = 4, 3
MOST_OFFERED = 4
# The signatures that are tried for one step, and the first steps that get a second.
_ROWS_FOR_STEP = 250
_MOST_CONTINUED = 5
# Of the functions with one signature, these many are looked at for one that is total.
_MOST_RIVALS = 3
# With one of these, a function may ignore its argument, or its type is a guess.
_UNSOUND = frozenset(("unrelated", "unknown", "unverified"))


class Step(NamedTuple):
    definition: int
    # For each parameter, the position of an argument of the query's. None is the result so far.
    arguments: list[int | None]


class Program(NamedTuple):
    score: float
    steps: tuple[Step, ...]
    # The type of each step's result.
    values: tuple[Term, ...]
    unused: tuple[int, ...]
    # How many of its steps take a value of any type, as `show` does.
    generic_steps: int = 0


class _Ending(NamedTuple):
    """A signature that could give the query's result."""

    least: float
    row: int
    unmentioned: float


def may_compose(query: TypeQuery) -> bool:
    _, arguments, result = query.written.signature.scheme
    is_whole = not any(WILDCARD in heads(term) for term in (*arguments, result))
    is_plain = not (query.written.is_open or query.unknown or query.is_second_choice)
    return is_whole and is_plain and 0 < len(arguments) <= _MOST_ARGUMENTS


class Composer:
    def __init__(
        self, generation: Generation, query: TypeQuery, allowed: HitFilter | None, work: Work
    ) -> None:
        self._generation, self._query, self._allowed, self._work = generation, query, allowed, work
        self._types, self._costs, scheme = query.types, query.costs, query.closest
        self._hierarchy = query.types if query.grammar.has_subtypes else None
        if not self._hierarchy:
            # Each `Text` in one program must be the same `Text`.
            scheme = map_scheme(scheme, lambda term: relabel(term, _first_meaning))
        self._scheme = (expanded(query, scheme) or Goal(scheme)).scheme
        self._solver = StrictSolver(self._scheme.context, self._types, self._costs)
        self._rates = {**self._costs, "unused_constraint": 0}
        self._endings = cache(self._find_endings)
        self._choice = cache(self._choose)
        self._found: list[Program] = []

    def programs(self, bar: float) -> list[Program]:
        """Return the best of those whose score is below `bar`."""
        self._bar = min(bar, _MOST_STEPS * good_score(self._query))
        start = Program(0, (), (), tuple(range(len(self._scheme.arguments))))
        firsts = self._continued(start)
        self._finish(firsts)
        if not self._found or self._found[0].score > good_score(self._query) + self._costs["good"]:
            seconds = [
                then for first in firsts[:_MOST_CONTINUED] for then in self._continued(first)
            ]
            self._finish(sorted(seconds, key=_score))
        return self._found

    def _goal(self, given: Sequence[int], value: Term | None, result: Term) -> Goal:
        arguments = [*([value] if value else []), *(self._scheme.arguments[n] for n in given)]
        scheme = Scheme(self._scheme.context, arguments, result)
        prices = prices_of(self._query, scheme)
        return Goal(scheme, most_extra_arguments=0, may_specialise=False, prices=prices)

    def _rows(self, goal: Goal) -> Iterator[tuple[Matcher, int, float]]:
        search = TypeSearch(
            self._generation, self._query.language, self._rates, 1, self._allowed, False
        )
        for run, row in islice(search.candidates([goal], self._work), _ROWS_FOR_STEP):
            yield run.matcher, row, run.unmentioned

    def _least(self, row: int) -> float:
        return self._costs["unimportance"] * (1 - self._types.row_importance[row])

    def _match(self, matcher: Matcher, row: int, unmentioned: float) -> Match | None:
        scheme, is_expanded, _, _ = self._types.row(row)
        match = matcher.match(scheme, is_expanded, unmentioned)
        if not match or not _UNSOUND.isdisjoint(name for name, _ in match.costs):
            return None
        is_whole = matcher.goal.scheme.arguments[0] != ANYTHING
        if is_idle(match) or (is_whole and self._hierarchy and has_open_bound(match)):
            return None
        return match._replace(cost=match.cost + self._costs["unrelated"] * drops_contents(scheme))

    def _choose(self, row: int) -> tuple[float, int]:
        """Return the cost and the number of the best function that has this signature."""
        best = inf, 0
        numbers = self._types.row(row).definitions
        allowed = self._allowed.allowed(numbers) if self._allowed else numbers
        for number in islice(allowed, _MOST_RIVALS):
            cost = self._costs["unimportance"] * (1 - self._generation.importance[number])
            entry = self._generation.definition(number) if cost < best[0] else None
            if (
                entry
                and not entry.deprecated
                and self._query.grammar.may_be_composed(entry.name, entry.signature)
            ):
                is_partial = self._query.grammar.is_partial(entry.name, entry.signature, entry.doc)
                cost += self._costs["partial"] * is_partial
                best = min(
                    best, (cost + self._costs["unused_in_docs"] * self._obscurity(number), number)
                )
        return best

    def _obscurity(self, number: int) -> float:
        """Return 1 for a function that no example or guide names, and less the more do."""
        citations = self._generation.citations
        return 1 / sqrt(1 + len(citations.hubs(number))) if citations else 0

    def _with_step(
        self, program: Program, given: Sequence[int], row: int, match: Match, value: Term
    ) -> Program:
        cost, definition = self._choice(row)
        sources = [None] * bool(program.steps) + list(given)
        step = Step(definition, [sources[match.slots.index(slot)] for slot in range(len(sources))])
        score = program.score + match.cost + cost + self._costs["composed"] * bool(program.steps)
        unused = tuple(n for n in program.unused if n not in given)
        generic_steps = program.generic_steps + any(map(is_bare, match.scheme.arguments))
        return Program(
            score, (*program.steps, step), (*program.values, value), unused, generic_steps
        )

    def _standing(self, program: Program) -> float:
        """Of two ways between the same types, the one written for them is likelier meant."""
        return program.score + self._costs["unrelated"] * program.generic_steps

    def _continued(self, program: Program) -> list[Program]:
        """Return the best way to each new type with one more step, the cheapest first."""
        best: dict[Hashable, Program] = {}
        room = self._bar - program.score - self._costs["composed"] * (1 + bool(program.steps))
        last = program.values[-1] if program.steps else None
        for given in _subsets(program.unused, may_be_empty=last is not None):
            goal = self._goal(given, last, ANYTHING)
            matcher = Matcher(goal, self._solver, self._rates, self._hierarchy)
            # A step that only hands on a type that was there already is idle, unless it has more.
            known = (
                {*map(_key, (*program.values, *goal.scheme.arguments))}
                if len(goal.scheme.arguments) == 1
                else set()
            )
            for _, row, unmentioned in self._rows(goal):
                if self._least(row) + unmentioned >= room:
                    break
                match = self._match(matcher, row, unmentioned)
                if not match or not (value := self._value(match)) or _key(value) in known:
                    continue
                rival = best.get(key := (_key(value), given))
                if not rival or program.score + match.cost + self._least(row) < self._standing(
                    rival
                ):
                    found = self._with_step(program, given, row, match, value)
                    best[key] = min(rival or found, found, key=self._standing)
        return sorted(best.values(), key=_score)

    def _value(self, match: Match) -> Term | None:
        """Return the type of a step's result, if the arguments settle it."""
        value = resolve(match.scheme.result, match.bindings)
        if not is_variable(value[0]) and name_number(value[0]) == BUILT_IN.index("()"):
            return None
        open_variables = [h for h in heads(value) if is_variable(h) and h > FIRST_QUERY_VARIABLE]
        # Only a type argument that was left out may stay open.
        if (is_variable(value[0]) and value[0] in open_variables) or any(
            h not in LEFT_OUT for h in open_variables
        ):
            return None
        value = relabel(value, lambda head: WILDCARD if head in open_variables else head)
        found = expanded(self._query, Scheme([], [value], ANYTHING))
        return found.scheme.arguments[0] if found else value

    def _find_endings(self, given: tuple[int, ...]) -> dict[int | None, list[_Ending]]:
        """By the name of the type that they need. None stands for a variable."""
        goal = self._goal(given, ANYTHING, self._scheme.result)
        found: dict[int | None, list[_Ending]] = defaultdict(list)
        for matcher, row, unmentioned in self._rows(goal):
            if self._least(row) + unmentioned + self._costs["composed"] >= self._bar:
                break
            if match := self._match(matcher, row, unmentioned):
                head = resolve(match.scheme.arguments[match.slots[0]], match.bindings)[0]
                ending = _Ending(self._least(row) + unmentioned, row, unmentioned)
                found[None if is_variable(head) else name_number(head)].append(ending)
        return found

    def _finish(self, programs: list[Program]) -> None:
        for program in programs:
            value, endings = program.values[-1], self._endings(program.unused)
            if self._work.is_spent() or (
                not program.unused and _key(value) == _key(self._scheme.result)
            ):
                continue
            names = (
                []
                if is_variable(value[0])
                else [name_number(value[0]), *self._types.supertypes(value[0])]
            )
            goal = self._goal(program.unused, value, self._scheme.result)
            matcher = Matcher(goal, self._solver, self._rates, self._hierarchy)
            for least, row, unmentioned in sorted(
                e for name in {None, *names} for e in endings.get(name, ())
            ):
                if program.score + self._costs["composed"] + least >= self._bar:
                    break
                match = self._match(matcher, row, unmentioned)
                # `read . show` has almost any type.
                is_vague = match and program.generic_steps and is_bare(match.scheme.result)
                if match and not (is_vague and not is_variable(self._scheme.result[0])):
                    self._keep(self._with_step(program, program.unused, row, match, value))

    def _keep(self, program: Program) -> None:
        if program.score >= self._bar:
            return
        # Programs that pass through the same types are much alike.
        by_route: dict[Hashable, Program] = {}
        for each in sorted([*self._found, program], key=self._standing):
            by_route.setdefault(tuple(map(_key, each.values)), each)
        ranked = sorted(by_route.values(), key=_score)[:MOST_OFFERED]
        self._bar = min(self._bar, ranked[0].score + self._costs["composition_margin"])
        self._found = [each for each in ranked if each.score <= self._bar]
        if len(self._found) == MOST_OFFERED:
            self._bar = self._found[-1].score


def _score(program: Program) -> float:
    return program.score


def _first_meaning(head: Any) -> int:
    return head if type(head) is int else int(min(head))


def _key(term: Term) -> Hashable:
    return tuple(head if is_variable(head) else name_number(head) for head in heads(term))


def _subsets(items: tuple[int, ...], may_be_empty: bool) -> Iterator[tuple[int, ...]]:
    for size in range(not may_be_empty, len(items) + 1):
        yield from combinations(items, size)
