"""Shelves and what stands on them."""

import functools
from enum import Enum

CAPACITY: int = 10
"""The usual capacity."""


class Lid(Enum):
    """How a jar closes."""

    CORK = 1
    """Pushed in."""


class Full(Exception):
    """No room is left."""


class Shelf:
    """Holds jars."""

    label: str = "jam"
    """What is written on it."""

    class Slot:
        """One place."""

        def clear(self) -> None:
            """Empty the place."""

    def __init__(self, capacity: int = 10) -> None:
        """Put a shelf up."""

    async def insert(self, jar: str, lid: Lid, position: int | None = None) -> None:
        """Put a jar up."""

    @property
    def size(self) -> int:
        """How many jars there are."""

    @staticmethod
    def empty() -> "Shelf":
        """Make a bare shelf."""

    @classmethod
    def of(cls, jar: str) -> "Shelf":
        """Make a shelf for one jar."""

    def dust(self):
        pass


class Rack(Shelf):
    """A shelf for bottles."""


@functools.cache
def count(shelf: Shelf) -> int:
    """Count the jars.

    >>> import larder as ld
    """
