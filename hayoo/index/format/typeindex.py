"""Reads the type index. `write_types.py` and `meanings.py` write it."""

import weakref
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import zstandard

from hayoo.common.caching import cached_method
from hayoo.index.format import typekeys
from hayoo.index.format.analysis import fold
from hayoo.index.format.bitsets import bits_of, members
from hayoo.index.format.decoding import json_decoder
from hayoo.index.format.typekeys import (
    AMENDED_GROUPS,
    BUILT_IN,
    INSTANCE_GROUP,
    MEANING_BITS,
    MEANINGS,
)
from hayoo.index.format.typetables import TypeTables
from hayoo.model.grammar import LEFT_OUT, Scheme, Term
from hayoo.types.constraints import Solver
from hayoo.types.references import References
from hayoo.types.subtypes import Supertype
from hayoo.types.synonyms import Synonym
from hayoo.types.unify import same_constructor

# A type is not rare at all if it is this important, or this far above the best signature.
_COMMONPLACE, _ABOVE_BEST = 0.97, 0.08
# Of the types that a name in a query may mean, this many are followed to their supertypes.
_MOST_NAMESAKES = 8
_FEW_WAYS, _FEW_ROWS = 6, 4


class Meaning(NamedTuple):
    kind: str
    importance: float
    modules: list[str]
    synonym: list[Any] | None = None
    superclasses: Sequence[Term] = ()
    # For each argument of a class, from the last but one back, the names that instances have there.
    guards: Sequence[list[int] | None] = ()


class Named(NamedTuple):
    name: str
    # The most important first.
    meanings: list[Meaning]
    # Where a language lets arguments be left out, how many every use has been given.
    arity: int


class Group(NamedTuple):
    """The rows with one number of arguments, the most important first."""

    arity: int
    first_row: int
    size: int
    # What its postings go by.
    number: int


class Row(NamedTuple):
    scheme: Scheme
    is_expanded: bool
    # The most important first.
    definitions: list[int]
    # None in an index that does not record them.
    references: References | None


def name_number(head: Any) -> int:
    """All the constructors that a query's name may mean share that name."""
    number: int = head if type(head) is int else next(iter(head))
    return number >> MEANING_BITS


class TypeIndex:
    def __init__(self, tables: TypeTables, outdated: frozenset[int]) -> None:
        self._tables, self._outdated = tables, outdated
        self._meanings, self._names = tables.meanings, tables.names
        self._instances, self._supertypes = tables.instances, tables.supertypes
        self.supertypes = cached_method(self._list_supertypes, 20_000)
        self._load = load = json_decoder()
        # Each with the number of its first row.
        self._layers = [(0, tables.whole)]
        self._layers += [(len(tables.whole.rows), tables.amended)] if tables.amended else []
        self.groups = []
        for first_row, layer in self._layers:
            for number, size in load(layer.groups[0]):
                arity = number if number == INSTANCE_GROUP else number % AMENDED_GROUPS
                self.groups.append(Group(arity, first_row, size, number))
                first_row += size
        importance = tables.whole.groups.view(1)
        if tables.amended:
            importance = memoryview(bytes(importance) + tables.amended.groups[1])
        self.row_importance = importance.cast("f")
        self._best = max((self.row_importance[g.first_row] for g in self.groups), default=0)
        # The best of some languages are far less important than those of others.
        self._commonplace = min(self._best + _ABOVE_BEST, _COMMONPLACE)
        self._classes_with_instances = tables.whole.groups.view(3).cast("I")
        # The postings of variables and of common types are wanted by nearly every query.
        self.posting = cached_method(self._posting, 2048)
        self.taking_supertypes = cached_method(self._taking_supertypes, 2048)
        self.naming_relatives = cached_method(self._naming_relatives, 512)
        self._refusing_name = cached_method(self._find_refusing, 1024)
        # So are the most general signatures.
        self.row = cached_method(self._row, 20_000)
        self.named = cached_method(self._named, 20_000)
        self._listed = cached_method(self._list_instances, 20_000)
        self._solver: Solver | None = None
        self._equalities = {number for name, number in self.spellings("~") if name == "~"}

    def plain_solver(self, costs: Mapping[str, float]) -> Solver:
        """Return the solver for queries with no context. Its verdicts last as the index does."""
        self._solver = self._solver or Solver([], weakref.proxy(self), costs)
        return self._solver

    def _row(self, number: int) -> Row:
        first, layer = self._layers[-(number >= self._layers[-1][0])]
        context, arguments, result, is_expanded, definitions, *marks = self._load(
            layer.rows[number - first]
        )
        if self._outdated and layer is self._tables.whole:
            definitions = [each for each in definitions if each not in self._outdated]
        references = None if self._supertypes is None else marks[0] if marks else {}
        return Row(Scheme(context, arguments, result), is_expanded, definitions, references)

    def posting_at(self, slot: int, path: int, symbol: int) -> int:
        return self.posting(typekeys.posting_key(slot, path, symbol))

    def _posting(self, key: int) -> int:
        """Return a posting list as the bits of an integer."""
        stored = self._tables.whole.postings.get(key)
        if stored is None and self._tables.amended:
            stored = self._tables.amended.postings.get(key)
        if stored is None:
            return 0
        if stored.endswith(b"Z"):
            return int.from_bytes(zstandard.decompress(stored[:-1]), "little")
        # Format 1 has its bitsets as they are.
        if stored.endswith(b"B"):
            return int.from_bytes(stored[:-1], "little")
        return bits_of(memoryview(stored)[:-1].cast("I"))

    def refusing(self, slot: int, head: Any) -> int:
        """Return the rows whose variable in this slot has a class that `head` lacks."""
        return self._refusing_name(slot, name_number(head)) if self._is_definite(head) else 0

    def _is_definite(self, head: Any) -> bool:
        """A family may turn out to be any type."""
        return _is_indexed(head) and self.meaning(head).kind != "family"

    def _find_refusing(self, slot: int, name: int) -> int:
        rows = self.posting_at(slot, 0, typekeys.IS_GUARDED)
        rows ^= self.posting_at(slot, typekeys.ADMITS, typekeys.FIRST_NAME + name)
        bit = 1 << name
        for number in members(self.posting_at(slot, 0, typekeys.WIDE_GUARDS)):
            if not self.posting(typekeys.wide_guard_key(number)) & bit:
                rows |= self.posting_at(slot, typekeys.WIDELY_GUARDED, number)
        return rows

    def _named_at(self, slot: int, path: int, name: int) -> int:
        return self._posting(typekeys.posting_key(slot, path, typekeys.FIRST_NAME + name))

    def _taking_supertypes(self, slot: int, path: int, head: Any) -> tuple[int, list[Supertype]]:
        """Return the rows with a supertype of `head` here. The supertypes that are so common here
        that their arguments are worth a look are left out, and returned instead."""
        rows, common = 0, []
        for name, (first, *others) in self.supertypes(head).items():
            named = self._named_at(slot, path, name)
            if len(first.wide) > 1 and len(others) < _FEW_WAYS and named.bit_count() > _FEW_ROWS:
                common += [first, *others]
            else:
                rows |= named
        return rows, common

    def _naming_relatives(self, group: int, head: Any) -> int:
        name = name_number(head)
        rows = self._named_at(typekeys.slot_key(group, typekeys.WIDER_SLOT), 0, name)
        for each in (name, *self.supertypes(head)):
            rows |= self._named_at(typekeys.slot_key(group, typekeys.ANY_SLOT), 0, each)
        return rows

    def rows_of(self, definitions: Collection[int]) -> dict[int, int]:
        """Return, by group number, the bits of the rows that these definitions have."""
        starts = [group.first_row for group in self.groups]
        by_group: dict[int, list[int]] = {}
        for first, layer in self._layers:
            # Each is a definition's number above the number of one of its rows, in order.
            pairs = layer.groups.view(2).cast("Q")
            for definition in definitions:
                position = bisect_left(pairs, definition << 32)
                while position < len(pairs) and pairs[position] >> 32 == definition:
                    row = first + (pairs[position] & 0xFFFFFFFF)
                    group = self.groups[bisect_right(starts, row) - 1]
                    by_group.setdefault(group.number, []).append(row - group.first_row)
                    position += 1
        return {number: bits_of(sorted(rows)) for number, rows in by_group.items()}

    def _named(self, number: int) -> Named:
        name, meanings, arity = self._load(self._meanings[number])
        return Named(name, [Meaning(*meaning) for meaning in meanings], arity)

    def arity(self, head: Any) -> int:
        return self.named(name_number(head)).arity if _is_indexed(head) else 0

    def meaning(self, head: Any) -> Meaning:
        """Return the most important of what a head may mean."""
        constructor = head if type(head) is int else min(head)
        return self.named(constructor >> MEANING_BITS).meanings[constructor % MEANINGS]

    def rarity(self, head: Any) -> float:
        """Return 0 for the most important types, and up to 1 for the least."""
        if not _is_indexed(head):
            return 0.5
        meaning = self.meaning(head)
        # A type that the index only links to is most likely from the standard library.
        return max(self._commonplace - meaning.importance, 0) if meaning.kind else 0

    def importance(self, head: Any) -> float:
        """A type that is syntax, or only linked to, counts as much as the best signature."""
        return min(self._best, self._commonplace - self.rarity(head))

    def spellings(self, name: str, is_prefix: bool = False) -> Iterator[tuple[str, int]]:
        """Yield the names that equal or start with this one in any case, with their numbers."""
        for line in self._names.starting_with((fold(name) + "\0" * (not is_prefix)).encode()):
            _, spelling, number = line.decode().split("\0")
            yield spelling, int(number)

    def synonym(self, head: Any) -> Synonym | None:
        if type(head) is int and head < 0:
            return None
        stored = self.meaning(head).synonym if _is_indexed(head) else None
        return Synonym._make(stored) if stored else None

    def instances(self, constraint: Term) -> Sequence[tuple[Sequence[Term], Term]]:
        if not _is_indexed(constraint[0]):
            return []
        class_number = constraint[0] if type(constraint[0]) is int else min(constraint[0])
        for_any_type = self._listed(typekeys.instance_key(class_number, -1))
        if not _is_indexed(last := constraint[-1][0]):
            return for_any_type
        return self._listed(typekeys.instance_key(class_number, name_number(last))) + for_any_type

    def _list_instances(self, key: int) -> list[tuple[Sequence[Term], Term]]:
        return self._load(stored) if (stored := self._instances.get(key)) else []

    def superclasses(self, class_head: Any) -> Sequence[Term]:
        return self.meaning(class_head).superclasses if _is_indexed(class_head) else []

    def lacks_leading_type(self, constraint: Term) -> bool:
        if type(constraint[0]) is not int:
            return False
        pairs = zip(constraint[-2:0:-1], self.meaning(constraint[0]).guards, strict=False)
        return any(
            names and self._is_definite(term[0]) and name_number(term[0]) not in names
            for term, names in pairs
        )

    def rules_out(self, constraint: Term) -> bool:
        """Haddock lists an instance under both its class and its type."""
        class_head, type_head = constraint[0], constraint[-1][0]
        classes = self._classes_with_instances
        if type(class_head) is not int or not _is_indexed(type_head):
            return False
        position = bisect_left(classes, class_head)
        # The compiler solves a class with no instances at all, such as `Typeable`.
        if position == len(classes) or classes[position] != class_head:
            return False
        kind = self.meaning(type_head).kind
        has_page = bool(kind) and name_number(type_head) >= len(BUILT_IN)
        return kind != "family" and (has_page or bool(self.meaning(class_head).kind))

    def _list_supertypes(self, head: Any) -> dict[int, list[Supertype]]:
        """Return those of all that a head may mean, by the numbers of their names."""
        found: dict[int, list[Supertype]] = {}
        if self._supertypes is None or not _is_indexed(head):
            return found
        for constructor in [head] if type(head) is int else sorted(head)[:_MOST_NAMESAKES]:
            stored = self._supertypes.get(constructor)
            for each in map(Supertype._make, self._load(stored) if stored else ()):
                found.setdefault(name_number(each.wide[0]), []).append(each)
        return found

    def supertypes_like(self, narrow: Any, wide: Any) -> Sequence[Supertype]:
        named = self.supertypes(narrow).get(name_number(wide), ())
        return [
            each
            for each in named
            # A type that the index only names may be any of its namesakes.
            if same_constructor(each.wide[0], wide)
            or not (self.meaning(wide).kind and self.meaning(each.wide[0]).kind)
        ]

    def may_be_generic(self, constructor: int) -> bool:
        declared = [
            each.narrow for named in self.supertypes(constructor).values() for each in named
        ]
        return not declared or any(len(t) > 1 and t[1][0] not in LEFT_OUT for t in declared)

    def is_documented(self, head: Any) -> bool:
        if not _is_indexed(head):
            return False
        # Of the types that are syntax, only lists have a page with all their traits.
        if name_number(head) < len(BUILT_IN):
            return BUILT_IN[name_number(head)] == "[]" and bool(self.supertypes(head))
        return bool(self.meaning(head).kind)

    def is_equality(self, class_head: Any) -> bool:
        return class_head >> MEANING_BITS in self._equalities


# Names that a query uses and the index lacks are numbered from here up.
FIRST_UNKNOWN = 1 << 31


def _is_indexed(head: Any) -> bool:
    return bool(0 <= (head if type(head) is int else next(iter(head))) < FIRST_UNKNOWN)
