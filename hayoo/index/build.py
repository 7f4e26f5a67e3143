"""A build from start to end: find the pages, extract what changed, publish a generation."""

import os
import shutil
import time
from collections.abc import Callable, Container
from contextlib import AbstractContextManager, closing, nullcontext
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from hayoo.common.errors import HayooError, IndexUnavailableError, SourceError, suggest
from hayoo.common.naming import has_stray_bytes
from hayoo.index import publish
from hayoo.index.config import resolve_config
from hayoo.index.format.store import current_generation
from hayoo.index.map.gathering import held, is_among
from hayoo.index.map.inventory import Inventory, prose_warning, workspace
from hayoo.index.meaning.model import NEEDS_EXTRA, choose_model, has_extra, has_model
from hayoo.index.outcome import Outcome
from hayoo.index.progress import Progress
from hayoo.index.selection import Request, Selection, find_sources
from hayoo.index.state import SourceState, State, Summary, warnings_of
from hayoo.index.workers import Pool, Runner
from hayoo.sources.rules import Source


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
    if request.solr:
        from hayoo.index.solr import publish as to_solr

        request = request._replace(solr=to_solr.checked(request.solr))
    try:
        with (
            publish.locked(folder, lambda: progress.stage("Waiting for another build")),
            _runner(request, folder) as runner,
        ):
            choose_model(folder, request.meaning)
            summary = action(_Build(folder, request, progress, runner, started))
            if summary.counts and has_model(folder):
                summary.warnings += _embed(folder, request.jobs or _cores(), progress)
            if summary.counts and request.solr:
                try:
                    summary.published = to_solr.publish(folder, request.solr, runner, progress)
                # The folder has changed all the same, and the summary says how.
                except IndexUnavailableError as error:
                    summary.unpublished = str(error)
    except OSError as error:
        raise HayooError(f"Cannot build the index in {index}: {error}") from error
    summary.seconds = time.monotonic() - started
    return summary


def _embed(index: Path, jobs: int, progress: Progress) -> list[str]:
    """Return any warnings."""
    if not has_extra():
        return [f"Nothing was embedded. {NEEDS_EXTRA}"]
    from hayoo.index.meaning.embedding import embed

    embed(index, jobs, progress)
    return []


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
        self.outcome = Outcome(index, request, progress, runner)
        self.previous = self.outcome.previous

    def prepare(self, sources: list[SourceState], custom: dict[str, Any], file: str) -> None:
        self.custom, self.config_file = custom, file
        self.config = resolve_config(custom)
        known = replace(self.previous, sources=sources)
        self.inventory = Inventory(
            self.index, known, self.config, self.progress, self.started, self.request
        )

    def refresh(self) -> Summary:
        try:
            selection = Selection(self.request, self.previous)
            self.prepare(selection.earlier, selection.config, selection.config_file)
        except HayooError as error:
            self.note_if_routine(str(error))
            raise
        inventory, wanted = self.inventory, selection.wanted
        earlier = {state.source.location: state for state in selection.earlier}
        states = [self.scan(source, earlier.get(at)) for at, source in wanted.items()]
        states += [inventory.carry_over(s) for at, s in earlier.items() if at not in wanted]
        extracted = inventory.extract(self.runner)
        states = [inventory.settle_prose(state) for state in states]
        extracted += inventory.extract(self.runner)
        states = [self.checked(s, earlier.get(s.source.location), wanted) for s in states]
        failures = [state.failure for state in states[: len(wanted)]]
        had_pages = any(state.folders for at, state in earlier.items() if at in wanted)
        is_let_go = self.request.allows_loss and had_pages and any(map(held, states))
        failure = " ".join(failures) if all(failures) and not is_let_go else ""
        summary = self.publish(states, failure)
        if failure:
            raise SourceError(failure + " The index keeps what it had." * (not summary.departed))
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
        # A crawl still has its copies of pages that are let go.
        is_let_go = self.request.allows_loss and is_wanted
        if state.failure and earlier and (is_let_go or not earlier.folders):
            return SourceState(state.source, state.removed, failure=state.failure)
        chains = [config.get("transforms") for config in (self.previous.config, self.custom)]
        if earlier and chains[0] == chains[1] and not is_let_go:
            state = self.inventory.with_losses_kept(state, earlier)
        return replace(state, warnings=[*dict.fromkeys(state.warnings + prose_warning(state))])

    def despite(
        self, failure: str, source: Source, earlier: SourceState | None, is_wanted: bool = True
    ) -> SourceState:
        """When all are refreshed, one that cannot be read must not hold up the rest."""
        if earlier is None:
            shutil.rmtree(workspace(self.index, source), ignore_errors=True)
            self.note_if_routine(failure)
            raise SourceError(failure)
        if is_wanted and self.request.allows_loss:
            return SourceState(source, earlier.removed, failure=failure)
        if is_wanted and self.request.sources:
            self.outcome.fail(failure, earlier)
        return replace(earlier, failure=failure)

    def note_if_routine(self, failure: str) -> None:
        """A slip on the command line is seen at once. One in the configuration file may not be."""
        if not (self.request.sources or self.request.rules or self.request.config):
            self.outcome.note(failure)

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
        return self.publish(kept) if any(map(held, kept)) else self.outcome.withdraw()

    def publish(self, states: list[SourceState], failure: str = "") -> Summary:
        state = State(states, self.custom, self.config_file, self.inventory.chains, failure=failure)
        return self.outcome.publish(state, self.config)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
