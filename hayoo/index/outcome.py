"""How a build ends: with a new generation, with the old one, or with a note of its failure."""

import os
import shutil
import time
from pathlib import Path
from typing import NoReturn

from msgspec.structs import replace

from hayoo.common.errors import IndexUnavailableError, SourceError
from hayoo.index import publish
from hayoo.index.config import Config
from hayoo.index.departures import departures, still_gone
from hayoo.index.format.aliases import likeliest_aliases, write_aliases
from hayoo.index.format.integrity import is_whole
from hayoo.index.format.store import REVISION, NewerFormatError, current_generation
from hayoo.index.map import sharing
from hayoo.index.map.catalog import Catalog
from hayoo.index.map.inventory import workspace
from hayoo.index.map.parts import digest
from hayoo.index.progress import Progress
from hayoo.index.selection import Request
from hayoo.index.state import SourceState, State, Summary, read_state, write_state
from hayoo.index.workers import InPlace, Runner
from hayoo.sources.archive import remove_unused_copies

# With parts smaller than this, starting workers for the reduce costs more than it saves.
_WORKER_BYTES = 100_000


class Outcome:
    def __init__(self, index: Path, request: Request, progress: Progress, runner: Runner) -> None:
        self.index, self.request, self.progress, self.runner = index, request, progress, runner
        self.previous, self.previous_folder = _previous_state(index)
        self.parts = index / publish.PARTS

    def publish(self, state: State, config: Config) -> Summary:
        """`state` comes with the sources, the configuration, and why the build failed if it did."""
        states, failure, previous = state.sources, state.failure, self.previous
        catalog = Catalog(states, config, self.parts)
        sites, inputs, summary = catalog.sites, catalog.inputs, catalog.summary
        if not sites:
            self.fail(failure or "Every page of these sources is removed, or excluded by a policy.")
        now = int(time.time())
        state.summary, state.checked = summary, now
        if failure:
            state.failed, state.checked = now, previous.checked
        state.settings = digest([config.contexts, config.ranking, REVISION])
        aliases = likeliest_aliases(folder.aliases for s in states for folder in s.folders)
        pages = [(Path(each.part).name, each.files) for each in inputs]
        guides = [Path(each.part).name for each in catalog.guides]
        state.content = digest([sites, pages, guides, state.settings, aliases])
        if self.previous_folder and state.content == previous.content:
            summary.counts, summary.changed = previous.summary.counts, False
            state.departed = previous.departed and still_gone(previous.departed, states)
            write_state(self.previous_folder, state)
        else:
            summary.departed = departures(previous, state, self.parts)
            state.departed = summary.departed + still_gone(previous.departed, states)
            self.write_generation(state, config, catalog, aliases)
        for each in states:
            paths = (folder.path for folder in each.folders)
            remove_unused_copies(workspace(self.index, each.source), paths)
        publish.keep_parts(self.index, {f.key for s in states for f in (*s.folders, *s.former)})
        self.clear_workspaces(states)
        if any(each.watched for each in states):
            sharing.forget_unused()
        return summary

    def withdraw(self) -> Summary:
        """Leave no index."""
        summary = Summary(departed=departures(self.previous, State(), self.parts))
        publish.withdraw(self.index)
        self.clear_workspaces([])
        return summary

    def write_generation(
        self, state: State, config: Config, catalog: Catalog, aliases: list[str]
    ) -> None:
        # NumPy is slow to import, and a refresh often finds nothing to do.
        from hayoo.index.reduce.plan import Layout
        from hayoo.index.reduce.steps import reduce_parts

        self.progress.stage("Merging, ranking and writing")
        layout = Layout(catalog.sites, catalog.inputs, catalog.guides)
        is_large = sum(os.path.getsize(i.part) for i in layout.inputs) > _WORKER_BYTES
        runner = self.runner if is_large or self.request.scheduler else InPlace()
        base = self.previous_folder if state.settings == self.previous.settings else None
        with publish.new_generation(self.index) as folder:
            state.summary.counts = reduce_parts(layout, config, folder, base, runner)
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

    def fail(self, failure: str, culprit: SourceState | None = None) -> NoReturn:
        self.note(failure, culprit)
        raise SourceError(failure)

    def note(self, failure: str, culprit: SourceState | None = None) -> None:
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
    return state, generation if is_whole(str(generation)) else None
