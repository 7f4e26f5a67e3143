"""The table of each definition's text id. `reduce/carry.py` says what those are for."""

import os
from array import array
from collections.abc import Sequence
from typing import NamedTuple

from hayoo.index.format.tables import Table, write_table

FILE = "tickets"


class TextIds(NamedTuple):
    of_number: Sequence[int]
    # By text id. Those that are spent mean nothing.
    numbers: Sequence[int]


def read_text_ids(folder: str, size: int) -> TextIds:
    """Until an update, each text id is the definition's number, and the table is empty."""
    table = Table(os.path.join(folder, FILE))
    return TextIds(*(table.view(part).cast("i") or range(size) for part in (0, 1)))


def write_text_ids(folder: str, text_ids: TextIds) -> None:
    write_table(os.path.join(folder, FILE), [array("i", each).tobytes() for each in text_ids])
