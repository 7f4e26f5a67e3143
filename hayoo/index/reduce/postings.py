"""Works out the postings of the type index. `format/typekeys.py` says what they hold."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

import msgspec
import numpy as np
import zstandard

from hayoo.index.format import typekeys
from hayoo.index.format.typekeys import BRANCHES, DEEPEST_PARENT, FIRST_NAME, MEANING_BITS
from hayoo.index.reduce.guards import Guard, Guards
from hayoo.model.grammar import UNTYPED, Term
from hayoo.types.subtypes import Supertype

_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder().decode
_FEWEST_IN_BITSET = 16
_MOST_IN_NARROW_GUARD = 60
# A search asks each wide guard of a slot in turn, which must be quicker than trying its rows.
_FEWEST_WIDELY_GUARDED, _MOST_WIDE_GUARDS = 6, 24
_Postings = dict[int, "array[int]"]
# The rows that have a guard on a slot.
_Guarded = dict[tuple[int, Guard], list[int]]


def _wider_keys(result: Term, slot: int, supertypes: Mapping[int, Sequence[Supertype]]) -> set[int]:
    last = enumerate(result[:0:-1][:BRANCHES])
    places = [
        (typekeys.ROOT, result),
        *((typekeys.child_path(typekeys.ROOT, n), t) for n, t in last),
    ]
    return {
        typekeys.posting_key(slot, where, FIRST_NAME + (each.wide[0] >> MEANING_BITS))
        for path, term in places
        for each in supertypes.get(term[0], ())
        for where in (path, 0)
    }


def _keys(term: Term, slot: int, anywhere: int) -> set[int]:
    """Return the postings of a row that has this term in this slot."""
    keys = set()
    pending = [(term, typekeys.ROOT)]
    while pending:
        (head, *arguments), path = pending.pop()
        symbol = min(len(arguments), BRANCHES) if head < 0 else FIRST_NAME + (head >> MEANING_BITS)
        if head >= 0:
            keys.add(anywhere | symbol)
        if path:
            keys.add(typekeys.posting_key(slot, path, symbol))
        for from_last, argument in enumerate(reversed(arguments)):
            is_posted = 0 < path <= DEEPEST_PARENT and from_last < BRANCHES
            pending.append((argument, is_posted and typekeys.child_path(path, from_last)))
    shallow = typekeys.shallow_heads(term)
    for position, head in enumerate(shallow):
        if head < 0 and head in shallow[:position]:
            keys.add(slot | typekeys.shared_symbol(position, shallow.index(head), False))
    return keys


def postings_of(
    groups: Mapping[int, list[str]],
    supertypes: Mapping[int, Sequence[Supertype]] | None,
    guards: Guards | None,
) -> Iterator[tuple[int, bytes]]:
    """Yield them in the order of their keys. `groups` have the text of each row."""
    wide_guards: dict[Guard, int] = {}
    for group, rows in groups.items():
        own_guards = None if group == typekeys.INSTANCE_GROUP else guards
        postings, guarded = _gather(group, rows, supertypes, own_guards)
        _add_guards(postings, guarded, wide_guards)
        yield from ((key, _stored(postings[key])) for key in sorted(postings))
    for guard, number in wide_guards.items():
        yield typekeys.wide_guard_key(number), _stored(list(guard))


def _gather(
    group: int,
    rows: list[str],
    supertypes: Mapping[int, Sequence[Supertype]] | None,
    guards: Guards | None,
) -> tuple[_Postings, _Guarded]:
    postings: _Postings = defaultdict(lambda: array("I"))
    anywhere = typekeys.slot_key(group, typekeys.ANY_SLOT)
    # Most terms recur, so the rows are first gathered by what they have in each slot.
    having: dict[tuple[int, bytes], list[int]] = defaultdict(list)
    guarded: _Guarded = defaultdict(list)
    for number, row in enumerate(rows):
        context, arguments, result = _decode(f"[{row}]")
        # To name a bound is as good as to name the types that meet it.
        for _, bound, _ in context if supertypes is not None else ():
            postings[anywhere | FIRST_NAME + (bound[0] >> MEANING_BITS)].append(number)
        having[0, _encode(result)].append(number)
        for slot, term in enumerate((result, *arguments)):
            if (
                len(term) == 1
                and term[0] < 0
                and row.count(f"[{term[0]}]") + row.count(f"[{term[0]},") == 1
            ):
                symbol = typekeys.IS_UNTYPED if term[0] in UNTYPED else typekeys.STANDS_ALONE
                postings[typekeys.slot_key(group, slot) | symbol].append(number)
            if context and guards and term[0] < 0 and (found := guards.on(context, term[0])):
                is_narrow = min(map(len, found)) <= _MOST_IN_NARROW_GUARD
                for guard in [guards.together(found)] if is_narrow else found:
                    guarded[typekeys.slot_key(group, slot), guard].append(number)
        in_result = typekeys.shallow_heads(result)
        shares_variables = min(in_result) < 0
        for slot, term in enumerate(arguments, 1):
            having[slot, _encode(term)].append(number)
            for position, head in enumerate(
                typekeys.shallow_heads(term) if shares_variables else ()
            ):
                if head < 0 and head in in_result:
                    symbol = typekeys.shared_symbol(position, in_result.index(head), True)
                    postings[typekeys.slot_key(group, slot) | symbol].append(number)
    while having:
        (slot, text), numbers = having.popitem()
        keys = _keys(term := _decode(text), typekeys.slot_key(group, slot), anywhere)
        if supertypes and slot == typekeys.RESULT_SLOT:
            keys |= _wider_keys(term, typekeys.slot_key(group, typekeys.WIDER_SLOT), supertypes)
        for key in keys:
            postings[key].extend(numbers)
    return postings, guarded


def _add_guards(postings: _Postings, guarded: _Guarded, wide_guards: dict[Guard, int]) -> None:
    """A narrow guard is posted under each name that it admits, and a wide one under its number."""
    wide_in_slot: Counter[int] = Counter()
    for (slot, guard), rows in sorted(guarded.items(), key=lambda item: -len(item[1])):
        if len(guard) <= _MOST_IN_NARROW_GUARD:
            postings[slot | typekeys.IS_GUARDED].extend(rows)
            for name in guard:
                postings[typekeys.posting_key(slot, typekeys.ADMITS, FIRST_NAME + name)].extend(
                    rows
                )
        elif len(rows) >= _FEWEST_WIDELY_GUARDED and wide_in_slot[slot] < _MOST_WIDE_GUARDS:
            wide_in_slot[slot] += 1
            number = wide_guards.setdefault(guard, len(wide_guards))
            postings[slot | typekeys.WIDE_GUARDS].append(number)
            postings[typekeys.posting_key(slot, typekeys.WIDELY_GUARDED, number)].extend(rows)


def _stored(members: Sequence[int]) -> bytes:
    """A posting list is a compressed bitset, or an array if it has few rows."""
    if len(members) < _FEWEST_IN_BITSET:
        return array("I", sorted(set(members))).tobytes() + b"A"
    numbers = np.asarray(members)
    bits = np.zeros(numbers.max() + 1, bool)
    bits[numbers] = True
    return zstandard.compress(np.packbits(bits, bitorder="little").tobytes()) + b"Z"
