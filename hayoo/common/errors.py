"""Failures that a user can put right. Each message says what to do."""

from collections.abc import Iterable, Sequence
from typing import Any


class HayooError(Exception):
    """The base of every error that hayoo raises on purpose."""


class ConfigError(HayooError):
    """A mistake in a YAML file."""


class SourceError(HayooError):
    """A source that cannot be indexed."""


class IndexUnavailableError(HayooError):
    """An index that is missing, damaged or of a newer format."""


class SolrError(IndexUnavailableError):
    """A cluster that gives no whole answer."""


class QueryError(HayooError):
    """A query that cannot be read. `position` counts characters from 0."""

    def __init__(self, message: str, position: int = 0) -> None:
        super().__init__(message)
        self.position = position


class UnknownNameError(HayooError):
    """No entry has this name. `nearest` are hits that may be what was meant."""

    def __init__(self, name: str, nearest: Sequence[Any]) -> None:
        super().__init__(f"Nothing is called {name}.")
        self.nearest = nearest


class AmbiguousNameError(HayooError):
    """Several entries have this name. `candidates` has a hit for each, the likeliest first."""

    def __init__(self, name: str, candidates: Sequence[Any]) -> None:
        super().__init__(f"Several entries are called {name}.")
        self.candidates = candidates


class PageError(HayooError):
    """A page that is skipped. `reason` is the short label that it is counted under."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(f"{reason}: {detail}" if detail else reason)
        self.reason = reason


def closest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    """Return the choice that `word` is most likely a misspelling of."""
    from difflib import get_close_matches

    by_folded = {choice.lower(): choice for choice in choices}
    matches = get_close_matches(word.lower(), by_folded, n=1, cutoff=cutoff)
    return by_folded[matches[0]] if matches else None


def suggest(word: str, choices: Iterable[str]) -> str:
    """Return a sentence that offers the likely fix for an unknown word."""
    known = sorted(choices)
    match = closest(word, known)
    return f"Did you mean '{match}'?" if match else f"Choose from: {', '.join(known)}."
