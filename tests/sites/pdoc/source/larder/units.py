"""Weights."""

import typing


def parse_grams(text: str) -> float | None:
    """Read a weight."""


def ounces(grams):
    """Convert a weight.

    .. deprecated:: 1.2
        Use grams.
    """


def scale(grams, factor=2):
    """Multiply a weight.

    Args:
        grams (float): The weight.
        factor (int, optional): By how much.
    """


SIZES: list[int] = list(range(100))
"""Each size of jar."""


def heaviest(jars: typing.Iterable["Jar"]) -> int:  # noqa: F821
    """Name a type that cannot be imported."""
