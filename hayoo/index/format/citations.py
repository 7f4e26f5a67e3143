"""Reads what the docs say of each other. `write_citations.py` writes it.

A hub is an entry or a guide that points to definitions. It has the number of its own definition
or, if it is a guide that is not indexed, one from `FIRST_UNINDEXED` up.
"""

import os
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hayoo.index.format.decoding import json_decoder
from hayoo.index.format.packed import PackedTable
from hayoo.index.format.tables import KeyedTable, Table

FOLDER = "citations"
FIRST_UNINDEXED = 1 << 30
# Usefulness is stored as a byte that counts these steps.
USEFULNESS_STEP = 1 / 16
# The fields of its small text index.
NUMBER, BESIDE_LINK = "number", "beside_link"


class Guide(NamedTuple):
    site: int
    file: str
    anchor: str
    heading: str
    title: str


class Citations:
    def __init__(self, generation: str) -> None:
        folder = os.path.join(generation, FOLDER)
        constants = Table(os.path.join(folder, "usefulness"))
        self.steps, self._with_passages = constants.view(0), constants.view(1).cast("I")
        self._targets, self._hubs, self._guides = (
            KeyedTable(os.path.join(folder, name)) for name in ("targets", "hubs", "guides")
        )
        self._passages = PackedTable(os.path.join(folder, "passages"))
        self._load = json_decoder()

    def usefulness(self, number: int) -> float:
        return self.steps[number] * USEFULNESS_STEP

    def targets(self, hub: int) -> Sequence[int]:
        return memoryview(self._targets.get(hub) or b"").cast("I")

    def hubs(self, target: int) -> Sequence[int]:
        """Guides come first."""
        return memoryview(self._hubs.get(target) or b"").cast("I")

    def guide(self, hub: int) -> Guide | None:
        stored = self._guides.get(hub)
        return Guide(*self._load(stored)) if stored else None

    def passages_about(self, number: int) -> list[str]:
        position = bisect_left(self._with_passages, number)
        is_there = number in self._with_passages[position : position + 1]
        return self._load(self._passages[position]) if is_there else []

    def passages(self) -> Iterator[tuple[int, list[str]]]:
        """Yield definitions with what others say beside their links to each."""
        for position, number in enumerate(self._with_passages):
            yield number, self._load(self._passages[position])
