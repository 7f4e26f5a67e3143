"""What a generation remembers of how it was built, so that the next build can carry on."""

from pathlib import Path
from typing import Any

import msgspec

from hayoo.index.parts import PackageHeader, Skip

STATE_FILE = "state.json"


class FolderState(msgspec.Struct):
    path: str
    relative: str
    # The name of its part file.
    key: str
    packages: list[PackageHeader] = []
    skipped: list[Skip] = []
    # From `.cabal` files, by package name.
    metadata: dict[str, dict[str, str]] = {}


class SourceState(msgspec.Struct):
    location: str
    base_url: str = ""
    folders: list[FolderState] = []
    # Files that were never read, by reason.
    unread: dict[str, int] = {}


class Summary(msgspec.Struct):
    """The outcome of a build."""

    counts: dict[str, int] = {}
    skipped: dict[str, int] = {}
    # For each reason, the first few files and what was wrong with them.
    examples: dict[str, list[str]] = {}
    extracted_pages: int = 0
    changed: bool = True
    seconds: float = 0


class State(msgspec.Struct):
    # The latest first. It wins where two hold the same version of a package.
    sources: list[SourceState] = []
    config: dict[str, Any] = {}
    # Checksums of the chains, and of all else that the generation depends on.
    chains: str = ""
    fingerprint: str = ""
    summary: Summary = msgspec.field(default_factory=Summary)


def read_state(generation: Path) -> State:
    return msgspec.json.decode((generation / STATE_FILE).read_bytes(), type=State)


def write_state(generation: Path, state: State) -> None:
    (generation / STATE_FILE).write_bytes(msgspec.json.encode(state))
