"""A build from start to end: find the pages, extract what changed, publish a generation."""

import os
import shutil
import time
from collections.abc import Callable, Container
from contextlib import AbstractContextManager, closing, nullcontext
from pathlib import Path
from typing import Any, NoReturn

from msgspec.structs import replace

from hayoo.common.errors import HayooError, IndexUnavailableError, SourceError, suggest
from hayoo.common.naming import has_stray_bytes
from hayoo.index import publish
from hayoo.index.config import resolve_config
from hayoo.index.departures import departures, still_gone
from hayoo.index.format.aliases import likeliest_aliases, write_aliases
from hayoo.index.format.integrity import check_files
from hayoo.index.format.store import REVISION, NewerFormatError, current_generation
from hayoo.index.map.catalog import Catalog
from hayoo.index.map.gathering import held, is_among
from hayoo.index.map.inventory import Inventory, prose_warning, workspace
from hayoo.index.map.parts import digest
from hayoo.index.progress import Progress
from hayoo.index.selection import Request, Selection, find_sources
from hayoo.index.state import SourceState, State, Summary, read_state, warnings_of, write_state
from hayoo.index.workers import InPlace, Pool, Runner
from hayoo.sources.archive import remove_unused_copies
from hayoo.sources.rules import Source

# With parts smaller than this, starting workers for the reduce costs more than it saves.
_WORKER_BYTES = 100_000


def build_index(index: str, request: Request, progress: Progress | None = None) -> Summary:
    if request.max_shrink is not None and not 0 <= request.max_shrink <= 1:
        raise HayooError("The share by which an index may shrink is from 0 to 1.")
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
    if has_stray_bytes(str(folder)):
        raise HayooError(f"The name {str(folder)!a} is not UTF-8. Name another index folder.")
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


class _Build:
    def __init__(
        self, index: Path, request: Request, progress: Progress, runner: Runner, started: float
    ) -> None:
        self.index, self.request, self.progress = index, request, progress
        self.runner, self.started = runner, started
        self.previous, self.previous_folder = _previous_state(index)
        self.parts = index / publish.PARTS

    def prepare(self, sources: list[SourceState], custom: dict[str, Any], file: str) -> None:
        self.custom, self.config_file = custom, file
        self.config = resolve_config(custom)
        known = replace(self.previous, sources=sources)
        self.inventory = Inventory(
            self.index, known, self.config, self.progress, self.started, self.request.allows_loss
        )

    def refresh(self) -> Summary:
        selection = Selection(self.request, self.previous)
        self.prepare(selection.earlier, selection.config, selection.config_file)
        inventory, wanted = self.inventory, selection.wanted
        earlier = {state.source.location: state for state in selection.earlier}
        states = [self.scan(source, earlier.get(at)) for at, source in wanted.items()]
        states += [inventory.carry_over(s) for at, s in earlier.items() if at not in wanted]
        extracted = inventory.extract(self.runner)
        states = [inventory.settle_prose(state) for state in states]
        extracted += inventory.extract(self.runner)
        states = [self.checked(s, earlier.get(s.source.location), wanted) for s in states]
        failures = [state.failure for state in states[: len(wanted)]]
        failure = " ".join(failures) if all(failures) else ""
        summary = self.publish(states, failure)
        if failure:
            raise SourceError(f"{failure} The index keeps what it had.")
        warnings = [*selection.warnings, *warnings_of(states[: len(wanted)])]
        return replace(summary, extracted_pages=extracted, warnings=warnings)

    def scan(self, source: Source, earlier: SourceState | None) -> SourceState:
        removed = earlier.removed if earlier and not self.request.sources else []
        try:
            return self.inventory.scan(source, removed)
        except (SourceError, OSError) as error:
            kept = self.despite(str(error), source, earlier)
            return replace(self.inventory.carry_over(kept), failure=kept.failure)

    def checked(
        self, state: SourceState, earlier: SourceState | None, wanted: Container[str]
    ) -> SourceState:
        """Put back what a failure has taken from a source."""
        is_wanted = state.source.location in wanted
        if complaint := self.inventory.complaint(state):
            failure = state.failure if earlier and state.failure else complaint
            return self.despite(failure, state.source, earlier, is_wanted)
        chains = [config.get("transforms") for config in (self.previous.config, self.custom)]
        if earlier and chains[0] == chains[1] and not (self.request.allows_loss and is_wanted):
            state = self.inventory.with_losses_kept(state, earlier)
        return replace(state, warnings=[*dict.fromkeys(state.warnings + prose_warning(state))])

    def despite(
        self, failure: str, source: Source, earlier: SourceState | None, is_wanted: bool = True
    ) -> SourceState:
        """When all are refreshed, one that cannot be read must not hold up the rest."""
        if earlier is None:
            shutil.rmtree(workspace(self.index, source), ignore_errors=True)
            raise SourceError(failure)
        if is_wanted and self.request.allows_loss:
            return SourceState(source, earlier.removed, failure=failure)
        if is_wanted and self.request.sources:
            self.fail(failure, earlier)
        return replace(earlier, failure=failure)

    def fail(self, failure: str, culprit: SourceState | None = None) -> NoReturn:
        """Leave the index as it is, but for a note that `hayoo status` shows."""
        if self.previous_folder:
            sources = [
                replace(state, failure=failure) if state is culprit else state
                for state in self.previous.sources
            ]
            noted = replace(
                self.previous, sources=sources, failure=failure, failed=int(time.time())
            )
            write_state(self.previous_folder, noted)
        raise SourceError(failure)

    def remove(self) -> Summary:
        (word,) = self.request.sources
        previous = self.previous
        states, dropped = previous.sources, find_sources(previous, word)
        sites = [site for state in states for site in held(state)]
        if not dropped and not any(is_among(site, [word]) for site in sites):
            names = {*(s.source.label for s in states), *(site.name for site in sites)}
            raise SourceError(
                f"No source or package is called '{word}'. {suggest(word, names)[:300]}"
            )
        if not dropped:
            states = [replace(state, removed=[*state.removed, word]) for state in states]
            dropped = [state for state in states if state.folders and not held(state)]
        earlier = [state for state in states if state not in dropped]
        self.prepare(earlier, previous.config, previous.config_file)
        kept = [self.inventory.carry_over(state) for state in earlier]
        self.inventory.extract(self.runner)
        kept = [self.checked(*pair, wanted=()) for pair in zip(kept, earlier, strict=True)]
        if any(map(held, kept)):
            return self.publish(kept)
        summary = Summary(departed=departures(previous.sources, [], self.parts))
        publish.withdraw(self.index)
        self.clear_workspaces([])
        return summary

    def publish(self, states: list[SourceState], failure: str = "") -> Summary:
        catalog, previous = Catalog(states, self.config, self.parts), self.previous
        sites, inputs, summary = catalog.sites, catalog.inputs, catalog.summary
        if not sites:
            self.fail(failure or "Every page of these sources is removed, or excluded by a policy.")
        now = int(time.time())
        state = State(states, self.custom, self.config_file, self.inventory.chains, now)
        state.summary = summary
        if failure:
            state.failure, state.failed, state.checked = failure, now, previous.checked
        state.settings = digest([self.config.contexts, self.config.ranking, REVISION])
        aliases = likeliest_aliases(folder.aliases for s in states for folder in s.folders)
        state.content = digest(
            [sites, [(Path(i.part).name, i.files) for i in inputs], state.settings, aliases]
        )
        if self.previous_folder and state.content == previous.content:
            summary.counts, summary.changed = previous.summary.counts, False
            state.departed = previous.departed and still_gone(previous.departed, states)
            write_state(self.previous_folder, state)
        else:
            summary.departed = departures(previous.sources, states, self.parts)
            state.departed = summary.departed + still_gone(previous.departed, states)
            self.write_generation(state, catalog, aliases)
        for each in states:
            paths = (folder.path for folder in each.folders)
            remove_unused_copies(workspace(self.index, each.source), paths)
        publish.keep_parts(
            self.index, {folder.key for source in states for folder in source.folders}
        )
        self.clear_workspaces(states)
        return summary

    def write_generation(self, state: State, catalog: Catalog, aliases: list[str]) -> None:
        # NumPy is slow to import, and a refresh often finds nothing to do.
        from hayoo.index.reduce.steps import reduce_parts

        self.progress.stage("Merging, ranking and writing")
        sites, inputs = catalog.sites, catalog.inputs
        is_large = sum(os.path.getsize(i.part) for i in inputs) > _WORKER_BYTES
        runner = self.runner if is_large or self.request.scheduler else InPlace()
        base = self.previous_folder if state.settings == self.previous.settings else None
        with publish.new_generation(self.index) as folder:
            state.summary.counts = reduce_parts(sites, inputs, self.config, folder, base, runner)
            self.refuse_shrinking(state.summary)
            write_aliases(folder, aliases)
            write_state(folder, state)
        # The previous generation stays for any reader that is just opening it.
        publish.keep_generations(self.index, [folder, self.previous_folder])

    def refuse_shrinking(self, summary: Summary) -> None:
        share = self.request.max_shrink
        before, after = self.previous.summary.counts.get("entries", 0), summary.counts["entries"]
        if share is not None and before - after > share * before:
            leaving = "".join(f" {each.package} would leave it." for each in summary.departed[:5])
            self.fail(
                f"The index would shrink from {before:,} entries to {after:,}, which is more than "
                f"{share * 100:g}%, so it is left as it was.{leaving}"
            )

    def clear_workspaces(self, states: list[SourceState]) -> None:
        """That of an unknown source is left alone: its first crawl may have been cut off."""
        staying = {state.source.location for state in states}
        for source in (s.source for s in self.previous.sources if s.source.location not in staying):
            home = workspace(self.index, source)
            # A source that has a new name may still keep pages that it unpacked under the old one.
            if not any(Path(f.path).is_relative_to(home) for s in states for f in s.folders):
                shutil.rmtree(home, ignore_errors=True)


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
