"""Turns numbered signatures into the rows of a type index, and writes those."""

import re
from array import array
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from hayoo.index.format import typekeys
from hayoo.index.format.packed import write_packed_table
from hayoo.index.format.tables import write_keyed_table, write_table
from hayoo.index.reduce.guards import Guards
from hayoo.index.reduce.meanings import Meanings
from hayoo.index.reduce.postings import postings_of
from hayoo.model.grammar import Scheme
from hayoo.types.references import without_references
from hayoo.types.subtypes import Supertype
from hayoo.types.synonyms import expand

# The definitions of each distinct signature, which is JSON without its outer brackets.
Signatures = dict[str, list[int]]
_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder().decode
# Parts the JSON of a signature from that of its references, if it has any.
_BESIDE = "\t"
_CONSTRUCTOR = re.compile(r"\[(\d+)")


class Row(NamedTuple):
    unimportance: float
    text: str
    is_expanded: bool
    definitions: list[int]
    references: str


def scheme_of(text: str) -> Scheme:
    return Scheme(*_decode(f"[{text}]"))


def _text(scheme: Scheme) -> str:
    return _encode(scheme).decode()[1:-1]


class Bare:
    """Signatures with their references set aside, and their arguments counted."""

    def __init__(self, meanings: Meanings, signatures: Signatures) -> None:
        self._meanings, self._signatures = meanings, signatures
        kinds, schemes = meanings.references(), map(scheme_of, signatures)
        self._bare = [without_references(s, kinds) if kinds else (s, {}) for s in schemes]
        for (context, arguments, result), _ in self._bare:
            meanings.count_arguments([*context, *arguments, result])

    def evened_out(self) -> Signatures:
        """Give every use of a name as many arguments as its fullest, so that they unify."""
        found: Signatures = defaultdict(list)
        for (scheme, references), definitions in zip(
            self._bare, self._signatures.values(), strict=True
        ):
            beside = _BESIDE + _encode(references).decode() if references else ""
            found[_text(self._meanings.padded(scheme)) + beside] += definitions
        return found


def rows_of(
    importance: Sequence[float],
    meanings: Meanings,
    signatures: Signatures,
    group: int | None = None,
) -> dict[int, list[Row]]:
    """Return the rows of each group in order. `signatures` is emptied, to save memory."""
    synonyms = meanings.synonyms
    written_synonyms = set(map(str, synonyms))
    groups: dict[int, list[Row]] = defaultdict(list)
    for whole, definitions in signatures.items():
        text, _, references = whole.partition(_BESIDE)
        if len(definitions) > 1:
            definitions = sorted(set(definitions), key=lambda each: (-importance[each], each))
        forms = [(text, scheme := scheme_of(text))]
        if not written_synonyms.isdisjoint(_CONSTRUCTOR.findall(text)) and (
            expanded := expand(scheme, synonyms.get, typekeys.TUPLES.__contains__)
        ):
            forms.append((_text(expanded), expanded))
        for number, (form, scheme) in enumerate(forms):
            row = Row(-importance[definitions[0]], form, number > 0, definitions, references)
            groups[len(scheme.arguments) if group is None else group].append(row)
    signatures.clear()
    return {number: sorted(groups[number]) for number in sorted(groups)}


def write_rows(
    groups: dict[int, list[Row]],
    supertypes: Mapping[int, Sequence[Supertype]] | None,
    classes: list[int],
    folder: Path,
    guards: Guards | None = None,
) -> None:
    """`supertypes` is None in a language without any. `classes` are those with instances."""
    rows = [row for members in groups.values() for row in members]
    lines = (
        f"[{text},{is_expanded:d},{definitions}{references and ','}{references}]"
        for _, text, is_expanded, definitions, references in rows
    )
    packed = (line.replace(" ", "").encode() for line in lines)
    write_packed_table(str(folder / "rows"), packed)
    pairs = array("Q", (each << 32 | n for n, row in enumerate(rows) for each in row.definitions))
    strings = [
        _encode([(group, len(members)) for group, members in groups.items()]),
        array("f", (-row.unimportance for row in rows)).tobytes(),
        np.sort(pairs).tobytes(),
        array("I", classes).tobytes(),
    ]
    write_table(str(folder / "groups"), strings)
    texts = {group: [row.text for row in members] for group, members in groups.items()}
    write_keyed_table(str(folder / "postings"), postings_of(texts, supertypes, guards))
