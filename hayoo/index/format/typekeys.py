"""The numbering that the type index's writer and reader share.

A constructor's number holds the number of its name, then which of that name's meanings it is.
A posting list holds the rows of one group that have a given symbol at a given slot and path.
"""

from typing import Any

from hayoo.model.grammar import Term

MEANING_BITS = 10
MEANINGS = 1 << MEANING_BITS
# Names that are syntax. They come first, so the arrow is constructor 0.
BUILT_IN = ("->", "[]", "()", *(f"({',' * commas})" for commas in range(1, 64)))
TUPLES = range(2 << MEANING_BITS, len(BUILT_IN) << MEANING_BITS, MEANINGS)

# Rows are grouped by their number of arguments. Instances are one more group.
INSTANCE_GROUP = 4095
# The rows of amended definitions are in groups from here up.
AMENDED_GROUPS = 2048
RESULT_SLOT = 0
# The postings of this slot hold the rows that have a name in any slot, at any depth.
ANY_SLOT = 4095
# Those of this one hold the rows whose result is a subtype of a name. At path 0, anywhere.
WIDER_SLOT = 4094
# Paths count a constructor's arguments from the last, so that `m a` lines up with `Either e a`.
BRANCHES = 3
ROOT = 1
DEEPEST_PARENT = 4 * ROOT + BRANCHES
# Symbols below this are a variable applied to that many arguments. The rest are names.
FIRST_NAME = BRANCHES + 1
# At path 0, the symbols of a slot whose variable occurs nowhere else, and of one with no type.
STANDS_ALONE, IS_UNTYPED = 18, 19
# And of one whose variable has classes that only a few types have. Those are at the path `ADMITS`.
IS_GUARDED, ADMITS = 20, 2
# The guard of a class that many types have goes by a number. The posting of this symbol has those
# numbers for a slot, and the rows of each are at the path `WIDELY_GUARDED`.
WIDE_GUARDS, WIDELY_GUARDED = 21, 3


def child_path(path: int, from_last: int) -> int:
    return 4 * path + 1 + from_last


def shallow_heads(term: Term) -> list[Any]:
    """Return the heads of a term and of its last two arguments. Their order numbers them."""
    return [term[0], *[argument[0] for argument in term[:0:-1][:2]]]


def shared_symbol(position: int, other: int, is_in_result: bool) -> int:
    """The symbol, at path 0, of rows with one variable at two of the shallow positions.

    The other position is in the same slot, or else in the result.
    """
    return 9 * is_in_result + 3 * other + position


def slot_key(group: int, slot: int) -> int:
    return (group << 12 | slot) << 37


def wider_slot(slot: int) -> int:
    """For the key of a result's slot, return that of `WIDER_SLOT` in its group. Otherwise 0."""
    return 0 if slot >> 37 & ANY_SLOT else slot | WIDER_SLOT << 37


def posting_key(slot: int, path: int, symbol: int) -> int:
    return slot | path << 32 | symbol


def wide_guard_key(number: int) -> int:
    """Its posting has the numbers of the names that the guard admits."""
    return slot_key(INSTANCE_GROUP + 1, 0) | number


def instance_key(class_number: int, name_number: int) -> int:
    """`name_number` heads the instance's last argument, or is -1 where a variable does."""
    return class_number << 32 | name_number + 1
