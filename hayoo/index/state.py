"""What a generation remembers of how it was built, so that the next build can carry on."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from zlib import crc32

import msgspec

from hayoo.index.map.packages import PackageHeader
from hayoo.index.map.parts import Skip
from hayoo.index.publish import STATE_FILE, write_atomically
from hayoo.model.kinds import PROSE
from hayoo.sources.pages import Release, Standing
from hayoo.sources.rules import Source

# `hayoo status --json` has the rest.
_NAMED = 30


class FolderState(msgspec.Struct):
    path: str
    relative: str
    url: str
    # The name of its part file.
    key: str
    pages: int
    packages: list[PackageHeader] = []
    skipped: list[Skip] = []
    aliases: dict[str, int] = {}
    # It stands for only some of its part's pages, because earlier copies are kept.
    is_partial: bool = False
    standing: Standing | None = None
    # It is a library's source code.
    is_code: bool = False
    release: Release | None = None
    has_guides: bool = False

    @property
    def held_release(self) -> Release | None:
        """Of a folder that a project gave: the package and version that it holds."""
        of_code = (Release(p.name, p.version) for p in self.packages if self.is_code)
        return self.release or next(of_code, None)


class SourceState(msgspec.Struct):
    source: Source
    # Packages that `hayoo remove` dropped.
    removed: list[str] = []
    folders: list[FolderState] = []
    # Files and URLs that were never extracted, by reason, and the first of each.
    unread: dict[str, int] = {}
    examples: dict[str, str] = {}
    # From `.cabal` files, by package name, and from each `objects.inv`, by its path.
    metadata: dict[str, dict[str, str]] = {}
    # Asked for, or because it has no API entries.
    with_prose: bool = False
    # From when it was last looked at: why it could not be read at all, and what else was amiss.
    failure: str = ""
    warnings: list[str] = []
    # Of a project: the dependencies that have no docs, and the stamps that would show a change.
    without_docs: list[str] = []
    watched: dict[str, str] = {}
    # With `keep_versions`: the releases that it no longer uses. Only their parts are left.
    former: list[FolderState] = []

    @property
    def has_api(self) -> bool:
        packages = (package for folder in self.folders for package in folder.packages)
        return any(package.has_entries and package.language != PROSE for package in packages)


def warnings_of(sources: Iterable[SourceState]) -> Iterator[str]:
    for state in sources:
        if state.failure and state.folders:
            yield (
                f"{state.failure} It is kept as it was. To let its pages go until it is back, add "
                f"--allow-loss. To drop it: hayoo remove {state.source.location}"
            )
        elif state.failure:
            yield f"{state.failure} To drop it: hayoo remove {state.source.location}"
        else:
            yield from state.warnings
            if missing := state.without_docs:
                more = f", and {len(missing) - _NAMED} more" * (len(missing) > _NAMED)
                yield f"These dependencies have no docs: {', '.join(missing[:_NAMED])}{more}."


class Departure(msgspec.Struct):
    """A package that has left the index."""

    package: str
    version: str
    language: str
    entries: int
    time: int


class Summary(msgspec.Struct):
    """The outcome of a build."""

    counts: dict[str, int] = {}
    skipped: dict[str, int] = {}
    # For each reason, the first few files and what was wrong with them.
    examples: dict[str, list[str]] = {}
    extracted_pages: int = 0
    changed: bool = True
    seconds: float = 0
    warnings: list[str] = []
    departed: list[Departure] = []
    # What was done on a Solr cluster, or else why that failed.
    published: str = ""
    unpublished: str = ""


class State(msgspec.Struct):
    # The latest first. It wins where two hold the same version of a package.
    sources: list[SourceState] = []
    config: dict[str, Any] = {}
    config_file: str = ""
    # The checksum of the chains.
    chains: str = ""
    # When a build last looked at the sources.
    checked: int = 0
    # The checksums of the contexts and ranking, and of all that the generation depends on.
    settings: str = ""
    content: str = ""
    summary: Summary = msgspec.field(default_factory=Summary)
    # Why the latest refresh failed, if it did, and when.
    failure: str = ""
    failed: int = 0
    # Those of the last month that have not come back.
    departed: list[Departure] = []


class _Stored(msgspec.Struct):
    checksum: int
    state: msgspec.Raw


def read_state(folder: Path) -> State:
    """Raise OSError or ValueError if it is damaged."""
    try:
        stored = msgspec.json.decode((folder / STATE_FILE).read_bytes(), type=_Stored)
        if crc32(stored.state) != stored.checksum:
            raise ValueError(f"{STATE_FILE} fails its checksum")
        return msgspec.json.decode(stored.state, type=State)
    except msgspec.DecodeError as error:
        raise ValueError(f"{STATE_FILE} cannot be read") from error


def write_state(generation: Path, state: State) -> None:
    """This is the one file of a generation that may be replaced. No search reads it."""
    encoded = msgspec.json.encode(state)
    content = msgspec.json.encode(_Stored(crc32(encoded), msgspec.Raw(encoded)))
    # Nothing else records the sources, so the index folder holds a spare for repairs.
    for folder in (generation, generation.parent.parent):
        write_atomically(folder / STATE_FILE, content)
