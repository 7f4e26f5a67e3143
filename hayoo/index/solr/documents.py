"""Turns a generation into the documents that `layout.py` describes."""

import os
from collections.abc import Iterator
from typing import Any

import msgspec

from hayoo.index.config import Context
from hayoo.index.format import fields, leaders
from hayoo.index.format.analysis import Analyzer
from hayoo.index.format.citations import BESIDE_LINK
from hayoo.index.format.generation import Generation, StoredDefinition
from hayoo.index.format.store import MEANING, VECTORS
from hayoo.index.reduce.terms import Terms, weights
from hayoo.index.reduce.write_definitions import STORED_FIELDS
from hayoo.index.solr import layout
from hayoo.index.solr.schema import LONGEST_TERM
from hayoo.model.entry import Entry

Document = dict[str, Any]


class Documents:
    def __init__(self, generation: Generation) -> None:
        assert generation.citations
        self._generation, self._cited = generation, generation.citations
        self.contexts = msgspec.convert(generation.settings["contexts"], list[Context])
        self._terms = Terms(self.contexts, generation.module, generation.sites)
        self._prose = Analyzer(next(c for c in self.contexts if c.name == "description").tokeniser)
        self.width, self._blocks = 0, []
        if generation.engine.vectors_stamp():
            from hayoo.index.format.vectors import Model, read_vectors

            folder = os.path.join(generation.folder, MEANING)
            self.width = Model(folder).width
            self._blocks = read_vectors(os.path.join(folder, VECTORS), self.width)
        self.vectors = sum(len(block.numbers) for block in self._blocks)

    def of(self, numbers: range) -> Iterator[Document]:
        """Yield those of these definitions, and of their vectors."""
        generation = self._generation
        kept = [number for number in numbers if number not in generation.amendments.removed]
        for number, definition in generation.definitions(kept):
            yield self._of_definition(number, definition)
        for field, block in zip(layout.VECTOR_FIELDS, self._blocks, strict=False):
            for row in range(*block.numbers.searchsorted([numbers.start, numbers.stop])):
                number = int(block.numbers[row])
                lift = round(self._cited.usefulness(number) * layout.LIFT_PER_USEFULNESS)
                yield {
                    layout.ID: f"{field}-{row}",
                    layout.NUMBER: number,
                    layout.LANGUAGE: int(block.languages[row]),
                    layout.LIFT: lift,
                    field: block.vectors[row].tolist() + [lift] * layout.LIFT_DIMENSIONS,
                }

    def _of_definition(self, number: int, definition: StoredDefinition) -> Document:
        generation = self._generation
        document: Document = {
            layout.ID: str(number),
            layout.NUMBER: number,
            layout.ORDER: (not leaders.is_leader(generation.importance[number])) << 32 | number,
            layout.IS_DEFINITION: "true",
            layout.RECORD: msgspec.json.encode(definition).decode(),
        }
        steps = 0 if definition.kind == "instance" else self._cited.steps[number]
        document |= weights(
            generation.importance[number], steps, generation.settings["ranking"]["words"]
        )
        shown: Any = definition[:STORED_FIELDS]
        entry = msgspec.structs.replace(
            Entry(*shown),
            heading_language=definition.heading_language,
            is_further_overload=definition.is_further_overload,
        )
        places = tuple(place.module for place in definition.places())
        for field, text in self._terms.of(entry, definition.page, places):
            document.setdefault(field, []).append(text)
        scopes = dict.fromkeys(document[fields.SCOPE][0].split(" "))
        document[fields.SCOPE] = [term for term in scopes if 0 < len(term) <= LONGEST_TERM]
        if passages := self._cited.passages_about(number):
            document[BESIDE_LINK] = self._prose.spaced(" ".join(passages))
        return document

    def cited(self) -> int:
        """Count the definitions that have `BESIDE_LINK`."""
        removed = self._generation.amendments.removed
        passages = (texts for number, texts in self._cited.passages() if number not in removed)
        return sum(any(map(self._prose.terms, texts)) for texts in passages)
