"""Puts first the overload, or the constructor, that a pasted call means."""

import re

from hayoo.index.format.generation import Generation, StoredDefinition
from hayoo.model.heading_parts import bracketed_items, outline
from hayoo.search.query.tree import Reading, Word
from hayoo.search.scored import ScoredHit

# So many of the best hits are compared with the call.
CANDIDATES = 60


def ordered_for_call(
    hits: list[ScoredHit], reading: Reading, word: Word, generation: Generation
) -> list[ScoredHit]:
    found = dict(generation.definitions([hit.number for hit in hits[:CANDIDATES]]))
    # A qualifier has chosen the class already. Only its overloads compete.
    called = (d for d in found.values() if d.kind == "constructor" or not reading.is_construction)
    first = next(called, None)

    def merits(hit: ScoredHit) -> tuple[bool, ...]:
        definition = found[hit.number]
        if definition.name != word.text:
            return ()
        is_constructor = reading.is_construction and definition.kind == "constructor"
        is_overload = first is not None and (first.page, first.parent) == (
            definition.page,
            definition.parent,
        )
        has_types, has_count = _fit(reading.arguments, definition)
        may_compete = is_overload or (not word.qualifier and bool(reading.arguments))
        return is_constructor, has_types and may_compete, has_count and is_overload

    return sorted(hits[:CANDIDATES], key=merits, reverse=True) + hits[CANDIDATES:]


def _fit(arguments: tuple[str, ...] | None, definition: StoredDefinition) -> tuple[bool, bool]:
    """Say whether the parameters have the types that the arguments name, and are as many."""
    start = definition.signature.find(definition.name)
    if arguments is None or "(" not in definition.signature:
        return False, False
    parameters = bracketed_items(definition.signature[max(start, 0) :])
    if len(parameters) != len(arguments):
        return False, False
    return all(map(_has_type, parameters, arguments)), True


def _has_type(parameter: str, argument: str) -> bool:
    """`List<T> items` has the type of `java.util.List`, and of `List<String> names`."""
    wanted = re.match(r"(?:final |const |[&*]|\w+(?:\.|::)(?=\w))*(\w*)", argument)
    is_array = ["[]" in each or "..." in each for each in (parameter, argument)]
    words = re.findall(r"\w+", outline(parameter, "<", ">"))
    return wanted is not None and wanted[1] in words and is_array[0] == is_array[1]
