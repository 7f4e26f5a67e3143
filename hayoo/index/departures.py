"""Names the packages that have left the index."""

import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from hayoo.index.map.gathering import Gathered, held
from hayoo.index.map.parts import Pages, PageText, read_part
from hayoo.index.state import Departure, SourceState, State

# A refresh on a timer must not wipe the record before anyone has looked.
_REMEMBERED_SECONDS = 30 * 86400


def departures(before: State, after: State, parts: Path) -> list[Departure]:
    staying, now = _packages(after.sources), int(time.time())
    # Other chains may give the same pages another package's name.
    reread = after.sources if after.chains != before.chains else []
    renamed = {page for source in reread for site in held(source) for page in _pages(site)}
    return [
        Departure(site.name, site.version, site.language, _count_entries(site, parts), now)
        for key, site in sorted(_packages(before.sources).items())
        if key not in staying and renamed.isdisjoint(_pages(site))
    ]


def still_gone(departed: Iterable[Departure], sources: list[SourceState]) -> list[Departure]:
    present, oldest = _packages(sources), time.time() - _REMEMBERED_SECONDS
    return [d for d in departed if (d.package, d.language) not in present and d.time > oldest]


def _packages(sources: list[SourceState]) -> dict[tuple[str, str], Gathered]:
    return {(site.name, site.language): site for source in sources for site in held(source)}


def _pages(site: Gathered) -> list[tuple[str, str]]:
    return [(folder.path, file) for folder, package, _ in site.pieces for file in package.files]


def _count_entries(site: Gathered, parts: Path) -> int:
    count = 0
    for folder, package, _ in site.pieces:
        # A part that was damaged has been cleared away.
        with suppress(FileNotFoundError):
            pages = read_part(parts / folder.key, Pages[PageText]).pages
            count += sum(
                len(page.entries) for file in package.files for page in pages.get(file, ())
            )
    return count
