"""The table of the aliases that the docs' examples use, such as `pd` for `pandas`."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import groupby

from hayoo.index.format.tables import Table, write_table

_MOST_TARGETS = 4
# A target with less than this share of the votes of the likeliest is left out.
_LEAST_SHARE = 0.1


def likeliest_aliases(folders: Iterable[Mapping[str, int]]) -> list[str]:
    """Return lines of a name, a rank, a target and a language, in order."""
    votes: Counter[str] = Counter()
    for folder in folders:
        votes.update(folder)
    lines = []
    for name, group in groupby(sorted(votes), key=lambda line: line.partition(" ")[0]):
        ordered = sorted(group, key=lambda line: -votes[line])[:_MOST_TARGETS]
        kept = [line for line in ordered if votes[line] >= _LEAST_SHARE * votes[ordered[0]]]
        lines += [f"{name} {rank}{line.removeprefix(name)}" for rank, line in enumerate(kept)]
    return lines


def write_aliases(folder: "os.PathLike[str]", lines: Iterable[str]) -> None:
    write_table(os.path.join(folder, "aliases"), sorted(line.encode() for line in lines))


def targets_of(table: Table, name: str) -> list[tuple[str, str]]:
    """Return each target and its language, the likeliest first."""
    lines = (line.decode().split(" ", 3) for line in table.starting_with(f"{name} ".encode()))
    return [(target, language) for _, _, target, language in lines]


def names_by_target(table: Table) -> dict[str, list[str]]:
    """Return the aliases whose likeliest meaning each target is, the shortest first."""
    names: dict[str, list[str]] = {}
    lines = (line.decode().split(" ", 3) for line in table)
    for name, rank, target, _ in sorted(lines, key=lambda line: len(line[0])):
        if rank == "0":
            names.setdefault(target, []).append(name)
    return names
