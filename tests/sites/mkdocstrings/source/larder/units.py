"""Weights."""

from typing import TypeAlias

Grams: TypeAlias = float
"""A weight."""


def parse_grams(text: str) -> float | None:
    """Read a weight."""


def ounces(grams: Grams) -> float:
    """Convert a weight.

    Deprecated:
        Use grams.
    """
