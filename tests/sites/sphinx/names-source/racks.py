from typing import Generic, TypeVar

T = TypeVar("T")


class Rack(Generic[T]):
    """Holds things."""


class Bottle:
    """Holds a drink."""


class Labelled:
    """Has a label."""


class WineRack(Rack[Bottle], Labelled):
    """Holds bottles."""
