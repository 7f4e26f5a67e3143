"""Finds the signatures that name one type as an argument or as their result."""

from collections.abc import Iterator
from heapq import merge
from itertools import islice, takewhile

from hayoo.common.naming import dotted
from hayoo.index.format import typekeys
from hayoo.index.format.bitsets import members
from hayoo.index.format.generation import Generation
from hayoo.index.format.typeindex import Group
from hayoo.index.format.typekeys import FIRST_NAME, INSTANCE_GROUP, MEANING_BITS, RESULT_SLOT, ROOT
from hayoo.languages import grammar_of, language
from hayoo.model.grammar import Term

_MOST_ROWS = 1500


class UseSearch:
    def __init__(
        self, generation: Generation, language_name: str, name: str, module: str, parent: str
    ) -> None:
        self._types, grammar = generation.types(language_name), grammar_of(language_name)
        declared = grammar.declared_name(name, module, [dotted(module)])
        number = dict(self._types.spellings(declared)).get(declared)
        meanings = self._types.named(number).meanings if number is not None else []
        home = dotted(f"{module}.{parent}" if parent and grammar.has_subtypes else module)
        own = (n for n, meaning in enumerate(meanings) if home in meaning.modules)
        self._constructors = {(number or 0) << MEANING_BITS | position for position in own}
        self._wrappers = {
            number
            for wrapper in grammar.wrappers
            for _, number in self._types.spellings(wrapper.name)
        }
        rules, self._is_curried = language(language_name), grammar.is_curried
        # A module's name may be one that no type could be written with.
        parts = takewhile(str.isidentifier, reversed(home.split(".") if len(meanings) > 1 else []))
        self._name = rules.module_separator.join(reversed([name, *parts]))
        self._arity = 0

    @property
    def written(self) -> str:
        """How a query names it, once a signature has been found."""
        return self._name + " _" * self._arity * self._is_curried

    def definitions(self, makes: bool) -> Iterator[int]:
        """Yield the most important first. What also takes the type does not count as making it."""
        if not self._constructors:
            return
        groups = (g for g in self._types.groups if g.arity != INSTANCE_GROUP)
        listed = [members(self._rows(group, makes), group.first_row) for group in groups]
        for row in islice(
            merge(*listed, key=lambda row: -self._types.row_importance[row]), _MOST_ROWS
        ):
            (_, arguments, result), _, definitions, _ = self._types.row(row)
            takes = any(map(self._is_it, arguments))
            results = result[1:] if result[0] >> MEANING_BITS in self._wrappers else []
            gives = not takes and any(map(self._is_it, [result, *results]))
            if gives if makes else takes:
                yield from definitions[:2]

    def _is_it(self, term: Term) -> bool:
        if term[0] in self._constructors:
            self._arity = len(term) - 1
        return term[0] in self._constructors

    def _rows(self, group: Group, makes: bool) -> int:
        symbol, rows = FIRST_NAME + (min(self._constructors) >> MEANING_BITS), 0
        inner = [(RESULT_SLOT, typekeys.child_path(ROOT, from_last)) for from_last in (0, 1)]
        places = (
            [(RESULT_SLOT, ROOT), *inner] if makes else [(n + 1, ROOT) for n in range(group.arity)]
        )
        for slot, path in places:
            rows |= self._types.posting_at(typekeys.slot_key(group.number, slot), path, symbol)
        return rows
