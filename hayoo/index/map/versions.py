"""Says which of two versions of a package is the newer, by the rules of its ecosystem."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from hayoo.common.naming import version_key
from hayoo.languages import language

_RELEASE = re.compile(r"(\D*\d+(?:\.\d+)*|)(.*)", re.DOTALL)
_PRERELEASE = re.compile(
    r"~|[-._]?(?:alpha|beta|dev|nightly|pre|rc|snapshot|[abm]\d)", re.IGNORECASE
)


def is_newer(version: str, other: str, language_name: str) -> bool:
    scheme = language(language_name).version_scheme
    if scheme and version != other:
        # It is slow to import, and most builds have one version of each package.
        from univers.version_range import RANGE_CLASS_BY_SCHEMES

        parsed: Any = RANGE_CLASS_BY_SCHEMES[scheme].version_class
        # Maven's order takes any text for a version, and recurses at each hyphen.
        with suppress(ValueError, RecursionError):
            return bool(parsed(other) < parsed(version))
    return _plain_order(version) > _plain_order(other)


def newest(versions: Iterable[str], language_name: str) -> str:
    found = ""
    for version in versions:
        if not found or is_newer(version, found, language_name):
            found = version
    return found


def _plain_order(version: str) -> tuple[tuple[int, ...], bool, list[str], tuple[int, ...]]:
    """By its numbers. `2.0-rc1` comes before `2.0`, and `2.0w` and `2.0-1` after it."""
    release, rest = _RELEASE.findall(version)[0]
    words = re.findall("[a-z]+", rest.lower())
    return version_key(release), not _PRERELEASE.match(rest), words, version_key(rest)
