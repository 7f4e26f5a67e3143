"""A build from start to end: find the pages, extract what changed, publish a generation."""

import os
import shutil
import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, closing, nullcontext
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from hayoo.common.errors import HayooError, IndexUnavailableError, SourceError, suggest
from hayoo.common.yamlfile import convert
from hayoo.index import publish
from hayoo.index.config import read_config, resolve_config
from hayoo.index.format.aliases import likeliest_aliases, write_aliases
from hayoo.index.format.integrity import check_files
from hayoo.index.format.store import REVISION, NewerFormatError, current_generation
from hayoo.index.map.catalog import Catalog
from hayoo.index.map.gathering import held
from hayoo.index.map.inventory import Inventory, kept_despite, workspace
from hayoo.index.map.parts import digest
from hayoo.index.progress import Progress
from hayoo.index.state import SourceState, State, Summary, read_state, write_state
from hayoo.index.workers import InPlace, Pool, Runner
from hayoo.sources.rules import Source, canonical

# With parts smaller than this, starting workers for the reduce costs more than it saves.
_WORKER_BYTES = 100_000


class Request(NamedTuple):
    sources: list[str]
    # Keys of `Source`, for these sources.
    rules: Mapping[str, Any] = {}
    config: str | None = None
    jobs: int | None = None
    # The address of a Dask scheduler.
    scheduler: str | None = None


def build_index(index: str, request: Request, progress: Progress | None = None) -> Summary:
    return _with_lock(index, request, progress or Progress(), _Build.refresh)


def remove(index: str, name: str, progress: Progress) -> Summary:
    """Drop a source, by its name or location, or else a package."""
    current_generation(index)
    return _with_lock(index, Request([name]), progress, _Build.remove)


def _with_lock(
    index: str, request: Request, progress: Progress, action: Callable[["_Build"], Summary]
) -> Summary:
    started = time.monotonic()
    folder = Path(index).resolve()
    try:
        with (
            publish.locked(folder, lambda: progress.stage("Waiting for another build")),
            _runner(request, folder) as runner,
        ):
            summary = action(_Build(folder, request, progress, runner, started))
    except OSError as error:
        raise HayooError(f"Cannot build the index in {index}: {error}") from error
    summary.seconds = time.monotonic() - started
    return summary


def _runner(request: Request, index: Path) -> AbstractContextManager[Runner]:
    if request.jobs is not None and (request.jobs < 1 or request.scheduler):
        raise HayooError("The number of jobs must be 1 or more, and is for builds on this machine.")
    if not request.scheduler:
        return nullcontext(Pool(request.jobs or _cores()))
    from hayoo.index.cluster import Cluster

    return closing(Cluster(request.scheduler.strip(), index))


def find_source(state: State, word: str) -> SourceState | None:
    by_name = (s for s in state.sources if s.source.name.lower() == word.lower() != "")
    by_location = (s for s in state.sources if s.source.location == canonical(word))
    return next(by_name, None) or next(by_location, None)


class _Build:
    def __init__(
        self, index: Path, request: Request, progress: Progress, runner: Runner, started: float
    ) -> None:
        self.index, self.request, self.progress = index, request, progress
        self.runner = runner
        self.previous, self.previous_folder = _previous_state(index)
        self.custom = read_config(Path(request.config)) if request.config else self.previous.config
        self.config = resolve_config(self.custom)
        self.inventory = Inventory(index, self.previous, self.config, progress, started)

    def refresh(self) -> Summary:
        earlier = {state.source.location: state for state in self.previous.sources}
        wanted = self.wanted_sources()
        if not wanted:
            raise SourceError("Name a source to index: a folder, an archive or a URL.")
        # When all are refreshed, one that cannot be read must not hold up the rest.
        spares = {} if self.request.sources else earlier
        states = []
        for location, source in wanted.items():
            try:
                removed = spares[location].removed if location in spares else []
                states.append(self.inventory.scan(source, removed))
            except (SourceError, OSError) as error:
                if location not in spares:
                    raise
                states.append(kept_despite(self.inventory.carry_over(spares[location]), str(error)))
        states += [self.inventory.carry_over(s) for at, s in earlier.items() if at not in wanted]
        extracted = self.inventory.extract(self.runner)
        states = [self.inventory.settle_prose(state) for state in states]
        extracted += self.inventory.extract(self.runner)
        for number, state in enumerate(states):
            if complaint := self.inventory.complaint(state):
                if state.source.location not in spares:
                    raise SourceError(complaint)
                states[number] = kept_despite(spares[state.source.location], complaint)
        return msgspec.structs.replace(self.publish(states), extracted_pages=extracted)

    def wanted_sources(self) -> dict[str, Source]:
        """A source keeps its rules. A configuration file, and then the flags, change them."""
        request = self.request
        if request.rules and not request.sources:
            raise SourceError(
                "A source remembers its flags, so name the source that these are for."
            )
        known = {state.source.location: state.source for state in self.previous.sources}
        known |= {source.location: source for source in self.config.sources if request.config}
        asked = []
        for word in request.sources:
            named = [
                at for at, source in known.items() if source.name.lower() == word.lower() != ""
            ]
            asked += named if named and not os.path.exists(word) else [canonical(word)]
        wanted = {}
        for location in asked or known:
            earlier = msgspec.to_builtins(known[location]) if location in known else {}
            wanted[location] = convert(
                {**earlier, **request.rules, "location": location}, Source, "source"
            )
        return wanted

    def remove(self) -> Summary:
        (word,) = self.request.sources
        states = self.previous.sources
        packages = {package.name for state in states for package in held(state)}
        if found := find_source(self.previous, word):
            dropped = [s for s in states if s is found or s.source.name.lower() == word.lower()]
        elif word in packages:
            for state in states:
                state.removed = [*state.removed, word]
            dropped = [state for state in states if not held(state)]
        else:
            fix = suggest(word, [*(s.source.label for s in states), *packages])[:300]
            raise SourceError(f"No source or package is called '{word}'. {fix}")
        kept = [self.inventory.carry_over(state) for state in states if state not in dropped]
        self.inventory.extract(self.runner)
        summary = self.publish(kept) if kept else Summary()
        if not kept:
            publish.withdraw(self.index)
        for state in dropped:
            shutil.rmtree(workspace(self.index, state.source), ignore_errors=True)
        return summary

    def publish(self, states: list[SourceState]) -> Summary:
        catalog = Catalog(states, self.config, self.index / publish.PARTS)
        sites, inputs, summary = catalog.sites, catalog.inputs, catalog.summary
        if not sites:
            raise SourceError("Every page of these sources is removed, or excluded by a policy.")
        state = State(states, self.custom, self.inventory.chains, int(time.time()), summary=summary)
        state.settings = digest([self.config.contexts, self.config.ranking, REVISION])
        aliases = likeliest_aliases(folder.aliases for s in states for folder in s.folders)
        state.content = digest(
            [sites, [(Path(i.part).name, i.files) for i in inputs], state.settings, aliases]
        )
        if self.previous_folder and state.content == self.previous.content:
            summary.counts, summary.changed = self.previous.summary.counts, False
            write_state(self.previous_folder, state)
        else:
            # NumPy is slow to import, and a refresh often finds nothing to do.
            from hayoo.index.reduce.steps import reduce_parts

            self.progress.stage("Merging, ranking and writing")
            is_large = sum(os.path.getsize(i.part) for i in inputs) > _WORKER_BYTES
            runner = self.runner if is_large or self.request.scheduler else InPlace()
            base = self.previous_folder if state.settings == self.previous.settings else None
            with publish.new_generation(self.index) as folder:
                summary.counts = reduce_parts(sites, inputs, self.config, folder, base, runner)
                write_aliases(folder, aliases)
                write_state(folder, state)
            # The previous generation stays for any reader that is just opening it.
            publish.keep_generations(self.index, [folder, self.previous_folder])
        publish.keep_parts(
            self.index, {folder.key for source in states for folder in source.folders}
        )
        return summary


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _previous_state(index: Path) -> tuple[State, Path | None]:
    """A damaged generation is replaced, keeping its sources if they can still be read."""
    try:
        generation = Path(current_generation(str(index)))
        state = read_state(generation)
    except NewerFormatError:
        raise
    except (IndexUnavailableError, OSError, ValueError):
        try:
            return read_state(index), None
        except (OSError, ValueError):
            return State(), None
    try:
        check_files(str(generation))
    except (OSError, ValueError):
        return state, None
    return state, generation
