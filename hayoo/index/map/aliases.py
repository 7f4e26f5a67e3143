"""Learns from the examples in the docs what short names such as `pd` and `df` stand for."""

import re
from collections import Counter
from collections.abc import Iterable

from hayoo.common.naming import dotted
from hayoo.languages import language

_MOST_IN_FOLDER = 2000


def aliases_in(examples: Iterable[tuple[str, str]]) -> set[str]:
    """Return a line such as `pd pandas python` for each. A page has one vote for each line."""
    found = set()
    for name, code in examples:
        for pattern in language(name).alias_patterns:
            for match in re.finditer(pattern, code):
                path = ".".join(filter(None, [match.groupdict().get("module"), match["target"]]))
                if all(target := dotted(path).split(".")):
                    found.add(f"{match['name']} {'.'.join(target)} {name}")
    return found


def commonest(votes: Counter[str]) -> dict[str, int]:
    return dict(sorted(votes.items(), key=lambda vote: (-vote[1], vote[0]))[:_MOST_IN_FOLDER])
