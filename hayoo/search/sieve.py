"""Narrows the rows that a type can match, by operations on bitsets. It never loses a match.

Postings know neither a variable's identity nor anything below the third level of a type, so the
sieve lets through rows that the matcher then rejects.
"""

import re
from collections.abc import Iterator
from enum import IntEnum

from hayoo.index import typekeys
from hayoo.index.typeindex import Group, TypeIndex, name_number
from hayoo.index.typekeys import BRANCHES, DEEPEST_PARENT, FIRST_NAME, RESULT_SLOT, ROOT
from hayoo.signatures.matching import Goal
from hayoo.signatures.terms import WILDCARD, Term, is_variable

# With more arguments than this, each need only fit somewhere.
_MOST_ASSIGNED = 4
_BITS_OF_BYTE = [[bit for bit in range(8) if byte >> bit & 1] for byte in range(256)]
_NONZERO = re.compile(rb"[^\0]")


class Leniency(IntEnum):
    SAME = 0
    # The row's variables may stand for the query's types.
    GENERAL = 1
    # The query's variables may stand for the row's types too.
    SPECIFIC = 2


class Sieve:
    def __init__(self, types: TypeIndex) -> None:
        self._types = types
        self._postings: dict[int, int] = {}
        self._slots: dict[tuple[int, int, Leniency, bool], tuple[Term, int]] = {}

    def rows(self, goal: Goal, group: Group, leniency: Leniency, among: int) -> int:
        def fitting(term: Term, slot: int) -> int:
            slot_key = typekeys.slot_key(group.arity, slot)
            key = id(term), slot_key, leniency, goal.is_open
            if key not in self._slots:
                self._slots[key] = term, self._fit(term, slot_key, ROOT, leniency, goal.is_open)
            return self._slots[key][1]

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
            for subset, bits in list(holding.items()):
                if len(arguments) - subset.bit_count() > group.arity - slot + 1:
                    continue
                for number, argument in enumerate(arguments):
                    if not subset >> number & 1 and (fits := bits & fitting(argument, slot)):
                        larger = subset | 1 << number
                        holding[larger] = holding.get(larger, 0) | fits
        return holding.get((1 << len(arguments)) - 1, 0)

    def by_price(self, goal: Goal, group: Group, rows: int) -> list[tuple[float, int]]:
        """Part the rows by what they pay for the query's types that they never mention."""
        anywhere = typekeys.slot_key(group.arity, typekeys.ANY_SLOT)
        parts = [(0.0, rows)] if rows else []
        for head, price in goal.prices if rows else ():
            having = self._posting(anywhere, 0, FIRST_NAME + name_number(head))
            halves = (
                (paid + extra, bits & side)
                for paid, bits in parts
                for extra, side in ((0, having), (price, ~having))
            )
            parts = [(paid, bits) for paid, bits in halves if bits]
        return parts

    def _fit(self, term: Term, slot: int, path: int, leniency: Leniency, is_open: bool) -> int:
        """Return the rows that could match `term` here. All bits of -1 are set."""
        head, count = term[0], min(len(term) - 1, BRANCHES)
        is_free = head == WILDCARD or (leniency == Leniency.SPECIFIC and is_variable(head))
        if is_free and not count:
            return -1
        # The rows whose last 0, 1, ... arguments could match.
        last = [-1]
        for from_last in range(count):
            below = -1
            if path <= DEEPEST_PARENT:
                child = typekeys.child_path(path, from_last)
                below = self._fit(term[-1 - from_last], slot, child, leniency, False)
            last.append(last[-1] & below)
        rows = last[count]
        if rows and not is_free:
            symbol = count if is_variable(head) else FIRST_NAME + name_number(head)
            rows &= self._posting(slot, path, symbol)
        if leniency != Leniency.SAME:
            for applied in range(int(is_open and (count > 0 or not is_variable(head))), count + 1):
                if last[applied]:
                    rows |= last[applied] & self._posting(slot, path, applied)
        return rows

    def _posting(self, slot: int, path: int, symbol: int) -> int:
        key = typekeys.posting_key(slot, path, symbol)
        if key not in self._postings:
            self._postings[key] = self._types.posting(key)
        return self._postings[key]


def members(bits: int, first: int) -> Iterator[int]:
    """Yield the positions of the set bits. Going by bytes is far quicker than by shifts."""
    data = bits.to_bytes((bits.bit_length() + 7) // 8, "little")
    for found in _NONZERO.finditer(data):
        start = found.start()
        for bit in _BITS_OF_BYTE[data[start]]:
            yield first + 8 * start + bit
