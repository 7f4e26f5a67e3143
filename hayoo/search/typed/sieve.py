"""Narrows the rows that a type can match, by operations on bitsets. It never loses a match.

Postings know nothing below the third level of a type, and little of a variable's identity, so
the sieve lets through rows that the matcher then rejects.
"""

from enum import IntEnum
from itertools import combinations
from math import comb
from typing import Any, NamedTuple

from hayoo.index.format import typekeys
from hayoo.index.format.typeindex import Group, TypeIndex, name_number
from hayoo.index.format.typekeys import BRANCHES, DEEPEST_PARENT, FIRST_NAME, RESULT_SLOT, ROOT
from hayoo.model.grammar import WILDCARD, Term
from hayoo.types.goal import Goal
from hayoo.types.subtypes import widened
from hayoo.types.terms import heads, is_variable

# With more arguments than this, each need only fit somewhere.
_MOST_ASSIGNED = 4
# With more ways to choose the variables that are bound, all of them may be.
_MOST_CHOICES = 6


class Leniency(IntEnum):
    SAME = 0
    # The row's variables may stand for the query's types, and subtypes for their supertypes.
    GENERAL = 1
    # One of the query's variables may stand for a type of the row's too, or several may.
    ONE_SPECIFIC = 2
    SPECIFIC = 3


class _Freedom(NamedTuple):
    is_general: bool
    # The query's variables that may be bound.
    variables: frozenset[int]


class Sieve:
    def __init__(self, types: TypeIndex, has_subtypes: bool, most_bound: int) -> None:
        """No match binds more of the query's variables than `most_bound`."""
        self._types, self._has_subtypes, self._most_bound = types, has_subtypes, most_bound
        self._slots: dict[tuple[int, int, _Freedom, bool], tuple[Term, int]] = {}

    def rows(self, goal: Goal, group: Group, leniency: Leniency, among: int) -> int:
        flexible = frozenset(goal.flexible)
        if leniency <= Leniency.GENERAL:
            return self._rows(goal, group, _Freedom(bool(leniency), flexible), among)
        slots = (*goal.scheme.arguments, goal.scheme.result)
        variables = frozenset(h for slot in slots for h in heads(slot) if is_variable(h))
        bound = 1 if leniency == Leniency.ONE_SPECIFIC else self._most_bound
        if not 0 < comb(len(variables), bound) <= _MOST_CHOICES:
            return self._rows(goal, group, _Freedom(True, variables), among)
        rows = 0
        for chosen in combinations(variables, bound):
            rows |= self._rows(goal, group, _Freedom(True, flexible.union(chosen)), among)
        return rows

    def _rows(self, goal: Goal, group: Group, freedom: _Freedom, among: int) -> int:
        in_result = typekeys.shallow_heads(goal.scheme.result)

        def fitting(term: Term, slot: int) -> int:
            slot_key = typekeys.slot_key(group.number, slot)
            is_subject = term in goal.subjects
            key = id(term), slot_key, freedom, is_subject
            if key not in self._slots:
                rows = self._fit(term, slot_key, ROOT, freedom, is_subject)
                # A query's own context may supply what no instance does.
                if rows and freedom.is_general and not goal.scheme.context:
                    rows ^= rows & self._types.refusing(slot_key, term[0])
                here = typekeys.shallow_heads(term)
                self._slots[key] = term, self._without_clashes(rows, slot_key, here, here, freedom)
            rows = self._slots[key][1]
            if slot == RESULT_SLOT:
                return rows
            here = typekeys.shallow_heads(term)
            return self._without_clashes(rows, slot_key, here, in_result, freedom)

        rows = among & fitting(goal.scheme.result, RESULT_SLOT)
        arguments = goal.scheme.arguments
        if not rows or not arguments:
            return rows
        slots = range(1, group.arity + 1)
        if len(arguments) > _MOST_ASSIGNED:
            for argument in arguments:
                somewhere = 0
                for slot in slots if rows else ():
                    somewhere |= fitting(argument, slot)
                rows &= somewhere
            return rows
        # For each subset of the query's arguments, the rows whose slots so far can hold it.
        holding = {0: rows}
        for slot in slots:
            fitted: dict[int, int] = {}
            for subset, bits in list(holding.items()):
                if len(arguments) - subset.bit_count() > group.arity - slot + 1:
                    continue
                for number in range(len(arguments)):
                    if subset >> number & 1:
                        continue
                    if number not in fitted:
                        fitted[number] = fitting(arguments[number], slot)
                    if fits := bits & fitted[number]:
                        larger = subset | 1 << number
                        holding[larger] = holding.get(larger, 0) | fits
        return holding.get((1 << len(arguments)) - 1, 0)

    def mentioning(self, group: Group, head: Any) -> int:
        """Return the rows that name a type or a supertype of it, or that give a subtype of it."""
        if self._has_subtypes:
            return self._types.naming_relatives(group.number, head)
        anywhere = typekeys.slot_key(group.number, typekeys.ANY_SLOT)
        return self._types.posting_at(anywhere, 0, FIRST_NAME + name_number(head))

    def by_price(self, goal: Goal, group: Group, rows: int) -> list[tuple[float, int]]:
        """Part the rows by what they pay for the query's types that they never mention."""
        parts = [(0.0, rows)] if rows else []
        for head, price in goal.prices if rows else ():
            having = self.mentioning(group, head)
            lacking = [(paid + price, bits ^ bits & having) for paid, bits in parts]
            parts = [(paid, bits & having) for paid, bits in parts] + lacking
            parts = [part for part in parts if part[1]]
        return parts

    def _without_clashes(
        self, rows: int, slot: int, here: list[Any], there: list[Any], freedom: _Freedom
    ) -> int:
        """Drop the rows with one variable in two places where the query has different heads."""
        if self._has_subtypes:
            # A supertype may have its arguments in other places.
            here, there = (here[:1], there[:1]) if there is not here else ([], [])
        for position, head in enumerate(here if rows else ()):
            for other, other_head in enumerate(there[:position] if there is here else there):
                if _must_differ(head, other_head, freedom.variables):
                    symbol = typekeys.shared_symbol(position, other, there is not here)
                    if clashing := self._types.posting_at(slot, 0, symbol):
                        rows ^= rows & clashing
        return rows

    def _fit(self, term: Term, slot: int, path: int, freedom: _Freedom, is_subject: bool) -> int:
        """Return the rows that could match `term` here. All bits of -1 are set."""
        rows = self._fit_as_it_is(term, slot, path, freedom, is_subject)
        may_widen = self._has_subtypes and freedom.is_general and path <= DEEPEST_PARENT
        if not may_widen or is_variable(term[0]):
            return rows
        if wider := typekeys.wider_slot(slot):
            return rows | self._types.posting_at(wider, path, FIRST_NAME + name_number(term[0]))
        few, common = self._types.taking_supertypes(slot, path, term[0])
        for _, wide in widened(term, common):
            rows |= self._fit_as_it_is(wide, slot, path, freedom, True)
        return rows | few

    def _fit_as_it_is(
        self, term: Term, slot: int, path: int, freedom: _Freedom, is_subject: bool
    ) -> int:
        head, count = term[0], min(len(term) - 1, BRANCHES)
        is_free = head == WILDCARD or head in freedom.variables
        if is_free and not count:
            return -1
        # The rows whose last 0, 1, ... arguments could match.
        last = [-1]
        for from_last in range(count):
            below = -1
            if path <= DEEPEST_PARENT:
                child = typekeys.child_path(path, from_last)
                below = self._fit(term[-1 - from_last], slot, child, freedom, False)
            last.append(last[-1] & below)
        rows = last[count]
        if rows and not is_free:
            symbol = count if is_variable(head) else FIRST_NAME + name_number(head)
            rows &= self._types.posting_at(slot, path, symbol)
        if freedom.is_general:
            for applied in range(
                int(is_subject and (count > 0 or not is_variable(head))), count + 1
            ):
                if last[applied]:
                    rows |= last[applied] & self._types.posting_at(slot, path, applied)
        return rows


def _must_differ(one: Any, other: Any, free: frozenset[int]) -> bool:
    if one == other or WILDCARD in (one, other) or one in free or other in free:
        return False
    return is_variable(one) or is_variable(other) or name_number(one) != name_number(other)
