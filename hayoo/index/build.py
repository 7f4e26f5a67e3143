"""A build from start to end: find the pages, extract what changed, publish a generation."""

import os
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import msgspec

from hayoo.errors import HayooError, IndexUnavailableError, SourceError
from hayoo.extract.chain import noise_test
from hayoo.index import publish
from hayoo.index.catalog import choose_sites
from hayoo.index.config import Config, read_config, resolve_config
from hayoo.index.generation import check_files
from hayoo.index.parts import PartSummary, chains_key, digest, extract_folder, part_key, read_part
from hayoo.index.state import FolderState, SourceState, State, Summary, read_state, write_state
from hayoo.index.store import NewerFormatError, current_generation
from hayoo.index.workers import run_all
from hayoo.sources.cabal import read_cabal_files
from hayoo.sources.folder import Folder, find_folders

# Below this much HTML, starting workers costs more than it saves.
_WORKER_BYTES = 2_000_000


class Request(NamedTuple):
    sources: list[str]
    base_url: str | None = None
    config: str | None = None
    jobs: int | None = None


class Progress:
    """Hears how a build is going. This one keeps quiet."""

    def stage(self, name: str, total_bytes: int = 0) -> None:
        pass

    def advance(self, done_bytes: int) -> None:
        pass


def build_index(index: str, request: Request, progress: Progress | None = None) -> Summary:
    started = time.monotonic()
    listener = progress or Progress()
    folder = Path(index).resolve()
    try:
        with publish.locked(folder, lambda: listener.stage("Waiting for another build")):
            summary = _Build(folder, request, listener).run()
    except OSError as error:
        raise HayooError(f"Cannot build the index in {index}: {error}") from error
    summary.seconds = time.monotonic() - started
    return summary


class _Build:
    def __init__(self, index: Path, request: Request, progress: Progress) -> None:
        self.index, self.request, self.progress = index, request, progress
        self.parts = index / publish.PARTS
        self.jobs = request.jobs or len(os.sched_getaffinity(0))
        self.previous, self.previous_name = _previous_state(index)
        self.custom = read_config(Path(request.config)) if request.config else self.previous.config
        self.config: Config = resolve_config(self.custom)
        self.chains = chains_key(self.config.chains)
        self.known = {f.key: f for source in self.previous.sources for f in source.folders}
        self.pending: list[tuple[Folder, FolderState]] = []

    def run(self) -> Summary:
        sources = self.list_sources()
        extracted = self.extract()
        for source in sources:
            _require_packages(source, self.config)
        sites, inputs, summary = choose_sites(sources, self.config, self.parts)
        summary.extracted_pages = extracted
        fingerprint = digest([sorted(sources, key=lambda s: s.location), sites, self.config])
        if fingerprint == self.previous.fingerprint:
            return msgspec.structs.replace(
                summary, counts=self.previous.summary.counts, changed=False
            )

        from hayoo.index.reduce import (
            reduce_parts,
        )  # NumPy is slow to import, and often not needed.

        self.progress.stage("Merging, ranking and writing")
        is_large = sum(os.path.getsize(item.part) for item in inputs) > _WORKER_BYTES / 20
        with publish.new_generation(self.index) as folder:
            summary.counts = reduce_parts(sites, inputs, self.config, folder, self.jobs * is_large)
            write_state(folder, State(sources, self.custom, self.chains, fingerprint, summary))
        keys = {state.key for source in sources for state in source.folders}
        # The previous generation stays for any reader that is just opening it.
        publish.clean_up(self.index, {folder.name, self.previous_name}, keys)
        return summary

    def list_sources(self) -> list[SourceState]:
        self.progress.stage("Finding pages")
        earlier = {source.location: source for source in self.previous.sources}
        asked = [str(Path(source).resolve()) for source in self.request.sources] or list(earlier)
        if not asked:
            raise SourceError("Name a folder of documentation to index.")
        sources = []
        for location in dict.fromkeys(asked):
            base_url = earlier[location].base_url if location in earlier else ""
            if self.request.base_url is not None:
                base_url = _checked_url(self.request.base_url)
            sources.append(self.scan(location, base_url))
        for source in self.previous.sources:
            if source.location not in asked:
                sources.append(self.carry_over(source))
        return sources

    def carry_over(self, source: SourceState) -> SourceState:
        """Keep a source as it was, unless its parts are gone or were made by other chains."""
        has_parts = all((self.parts / folder.key).exists() for folder in source.folders)
        is_stale = self.chains != self.previous.chains and os.path.exists(source.location)
        return source if has_parts and not is_stale else self.scan(source.location, source.base_url)

    def scan(self, location: str, base_url: str) -> SourceState:
        unread: Counter[str] = Counter()
        source = SourceState(location, base_url)
        for folder in find_folders(Path(location), noise_test(self.config.chains), unread):
            state = FolderState(str(folder.path), folder.relative, part_key(folder, self.chains))
            state.metadata = {
                cabal.get("name", ""): cabal for cabal in read_cabal_files(folder.path)
            }
            source.folders.append(state)
            if found := self.kept_summary(state.key):
                state.packages, state.skipped = found.packages, found.skipped
            else:
                self.pending.append((folder, state))
        source.unread = dict(+unread)
        return source

    def kept_summary(self, key: str) -> FolderState | PartSummary | None:
        """A part may also be left from a build that was killed."""
        if not (self.parts / key).exists():
            return None
        return self.known.get(key) or read_part(self.parts / key, PartSummary)

    def extract(self) -> int:
        sizes = {
            state.key: sum(page.size for page in folder.pages) for folder, state in self.pending
        }
        # The largest go first, so that no core idles at the end.
        self.pending.sort(key=lambda item: -sizes[item[1].key])
        if self.pending:
            self.progress.stage("Extracting", sum(sizes.values()))
        calls = [(f, self.config.chains, self.parts / state.key) for f, state in self.pending]
        jobs = self.jobs * (sum(sizes.values()) > _WORKER_BYTES)
        for number, found in run_all(extract_folder, calls, jobs):
            state = self.pending[number][1]
            state.packages, state.skipped = found.packages, found.skipped
            self.progress.advance(sizes[state.key])
        return sum(len(folder.pages) for folder, _ in self.pending)


def _previous_state(index: Path) -> tuple[State, str]:
    """A damaged generation is replaced, keeping its sources if they can still be read."""
    try:
        generation = Path(current_generation(str(index)))
        state = read_state(generation)
    except NewerFormatError:
        raise
    except (IndexUnavailableError, OSError, msgspec.DecodeError):
        return State(), ""
    try:
        check_files(str(generation))
    except (OSError, ValueError):
        state.fingerprint = ""
    return state, generation.name


def _checked_url(url: str) -> str:
    url = url.strip()
    if url and not url.startswith("/") and urlsplit(url).scheme not in ("http", "https", "file"):
        raise SourceError(f"The base URL '{url}' must begin with https://, http:// or /.")
    return url and url.rstrip("/") + "/"


def _require_packages(source: SourceState, config: Config) -> None:
    if any(folder.packages for folder in source.folders):
        return
    pages = [page for folder in source.folders for page in folder.skipped]
    reasons = Counter(page.message for page in pages) + Counter(source.unread)
    found = "; ".join(f"{count} × {reason}" for reason, count in reasons.most_common(5))
    known = ", ".join(chain.name for chain in config.chains)
    raise SourceError(
        f"Nothing recognisable in {source.location} ({found or 'no module pages in HTML'}). "
        f"hayoo reads: {known}."
    )
