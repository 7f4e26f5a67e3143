"""Shelves and what stands on them."""

from enum import Enum
from typing import Generic, TypeVar, overload

T = TypeVar("T")

CAPACITY: int = 10
"""The usual capacity."""


class Lid(Enum):
    """How a jar closes."""

    CORK = 1
    """Pushed in."""


class Shelf(Generic[T]):
    """Holds jars."""

    def __init__(self, capacity: int = 10) -> None: ...

    @overload
    def fetch(self, key: str) -> T: ...
    @overload
    def fetch(self, key: int) -> T: ...
    def fetch(self, key: str | int) -> T:
        """Take a jar down."""

    async def insert(self, jar: T, lid: Lid, position: int | None = None) -> None:
        """Put a jar up."""

    @property
    def size(self) -> int:
        """How many jars there are."""

    @staticmethod
    def empty() -> "Shelf":
        """Make a bare shelf."""
