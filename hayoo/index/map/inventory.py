"""Lists the sources of a build, and extracts the folders that have no part yet."""

from pathlib import Path

from hayoo.common.errors import SourceError
from hayoo.common.naming import FOLDER_PAGE
from hayoo.index import publish
from hayoo.index.config import Config
from hayoo.index.map import sharing
from hayoo.index.map.gathering import gather
from hayoo.index.map.losses import HOW_TO_LET_GO, with_losses_kept
from hayoo.index.map.parts import (
    PartSummary,
    chains_key,
    digest,
    extract_folder,
    part_key,
    read_part,
)
from hayoo.index.progress import Progress
from hayoo.index.selection import Request
from hayoo.index.state import FolderState, SourceState, State
from hayoo.index.workers import Runner, Shared
from hayoo.model.kinds import PROSE
from hayoo.readers.html.noise import SkipGlobs
from hayoo.readers.pages import Readers
from hayoo.sources.listing import list_source
from hayoo.sources.pages import PAGE_SUFFIXES, UNREADABLE, Folder, Surroundings
from hayoo.sources.projects import projects_in
from hayoo.sources.rules import Source, is_url


def workspace(index: Path, source: Source) -> Path:
    return index / publish.SOURCES / digest(source.location)


class Inventory:
    def __init__(
        self,
        index: Path,
        previous: State,
        config: Config,
        progress: Progress,
        started: float,
        request: Request,
    ) -> None:
        self._started, self._allows_loss = started, request.allows_loss
        self._may_build = request.may_build
        self._index, self._config, self._progress = index, config, progress
        self._parts = index / publish.PARTS
        self.chains = chains_key(config.chains)
        self._chains_changed = self.chains != previous.chains
        folders = (folder for source in previous.sources for folder in source.folders)
        self._known = {folder.key: folder for folder in folders if not folder.is_partial}
        self._unreachable: dict[str, dict[str, str]] = {}
        self._pending: list[tuple[Folder, FolderState, bool]] = []
        self._earlier = {state.source.location: state for state in previous.sources}

    def carry_over(self, state: SourceState) -> SourceState:
        """Keep a source as it was, unless its parts are gone or were made by other chains."""
        has_parts = all((self._parts / folder.key).exists() for folder in state.folders)
        if has_parts and not self._chains_changed:
            return state
        try:
            return self.scan(state.source, state.removed, may_fetch=False)
        except SourceError:
            if not has_parts:
                raise
            return state

    def scan(
        self, source: Source, removed: list[str], may_fetch: bool = True, again: bool = False
    ) -> SourceState:
        """Prose is read if it was last time. `again` is for when that guess has proved wrong."""
        earlier = self._earlier.get(source.location)
        with_prose = source.prose or (earlier is not None and not earlier.has_api) != again
        is_crawl = may_fetch and is_url(source.location)
        self._progress.stage(
            f"{'Crawling' if is_crawl else 'Listing'} {source.label}", unit="page" * is_crawl
        )
        # Where there is no API, `src/intro.html` is no source listing.
        chains, has_api = self._config.chains, source.prose or not with_prose
        is_noise = SkipGlobs(c for c in chains if has_api or c.prose_outside or c.language == PROSE)
        around = Surroundings(
            workspace(self._index, source),
            is_noise,
            self._progress.advance,
            may_fetch,
            with_prose,
            again,
            self._started,
            *Readers(chains).suffixes(),
            may_build=self._may_build and may_fetch and not again,
        )
        listing = list_source(source, around)
        # A crawl cannot get back the copies that it drops, so first see that the site answers.
        if self._allows_loss and is_crawl and listing.warnings and not listing.failure:
            listing = list_source(source, around._replace(allows_loss=True))
        self._unreachable[source.location] = listing.unreachable
        state = SourceState(source, removed, [], dict(+listing.skipped), listing.examples)
        state.with_prose = with_prose
        state.warnings = [f"{warning} {HOW_TO_LET_GO}" for warning in listing.warnings]
        state.warnings += listing.advice
        state.without_docs, state.watched = sorted({*listing.without_docs}), listing.watched
        if listing.failure:
            state.failure = f"Nothing could be had of {source.location}: {listing.failure}."
        elif earlier and not may_fetch and is_url(source.location):
            state.failure = earlier.failure
        state.metadata = {name: dict(fields) for name, fields in listing.metadata.items()}
        for folder in listing.folders:
            reads_prose = with_prose if folder.with_prose is None else folder.with_prose
            key = part_key(folder, self.chains, reads_prose)
            found = FolderState(
                str(folder.path), folder.relative, folder.url, key, len(folder.pages)
            )
            found.standing, found.is_code = folder.standing, folder.library is not None
            found.release = folder.release
            state.folders.append(found)
            sharing.borrow(found, self._parts)
            if kept := self._kept_summary(found.key):
                found.packages, found.skipped = kept.packages, kept.skipped
                found.aliases, found.has_guides = kept.aliases, kept.has_guides
            else:
                self._pending.append((folder, found, reads_prose))
        if earlier and not (self._chains_changed or self._allows_loss):
            self._keep_unread(earlier, state, listing.unread_languages)
        if earlier and source.keep_versions:
            state.former = self._former_releases(earlier, state, listing.folders)
        return state

    def _former_releases(
        self, earlier: SourceState, state: SourceState, listed: list[Folder]
    ) -> list[FolderState]:
        # A folder that is yet to be extracted does not know its release.
        in_use = {(f.library.name, f.library.version) for f in listed if f.library}
        in_use |= {release for folder in state.folders if (release := folder.held_release)}
        return [
            folder
            for folder in (*earlier.folders, *earlier.former)
            if (release := folder.held_release) and release.version and release not in in_use
            if (self._parts / folder.key).exists()
        ]

    def _keep_unread(self, earlier: SourceState, state: SourceState, languages: set[str]) -> None:
        """A slip in `go.mod` must not take Go's packages out of the index."""
        listed = {folder.path for folder in state.folders if not folder.is_code}
        keys = {folder.key for folder in state.folders}
        kept = [
            folder
            for folder in earlier.folders
            if any(package.language in languages for package in folder.packages)
            and folder.key not in keys
            and (folder.is_code or folder.path not in listed)
            and (self._parts / folder.key).exists()
        ]
        if kept:
            state.folders += kept
            state.metadata = earlier.metadata | state.metadata
            state.warnings.append(f"Its packages stay as they were. {HOW_TO_LET_GO}")

    def _kept_summary(self, key: str) -> FolderState | PartSummary | None:
        """A part may also be left from a build that was killed."""
        if not (self._parts / key).exists():
            return None
        kept = self._known.get(key) or read_part(self._parts / key, PartSummary)
        # Mending a permission or a mount changes no page's size or time.
        return None if any(skip.reason == UNREADABLE for skip in kept.skipped) else kept

    def extract(self, runner: Runner) -> int:
        """Run the map, and return the number of pages that it read."""
        pending, self._pending = self._pending, []
        sizes = {state.key: sum(page.size for page in folder.pages) for folder, state, _ in pending}
        # The largest go first, so that no core idles at the end.
        pending.sort(key=lambda item: -sizes[item[1].key])
        if pending:
            self._progress.stage("Extracting", sum(sizes.values()), "B")
        chains = Shared(self._config.chains)
        calls = [
            (folder, chains, with_prose, self._parts / state.key)
            for folder, state, with_prose in pending
        ]
        for number, found in runner.run(extract_folder, calls):
            state = pending[number][1]
            state.packages, state.skipped = found.packages, found.skipped
            state.aliases, state.has_guides = found.aliases, found.has_guides
            sharing.lend(state, self._parts)
            self._progress.advance(sizes[state.key])
        return sum(len(folder.pages) for folder, _, _ in pending)

    def settle_prose(self, state: SourceState) -> SourceState:
        """A source with no API entries is read again as prose, and the other way round."""
        source, earlier = state.source, self._earlier.get(state.source.location)
        if source.prose or state.failure or state.has_api != state.with_prose:
            return state
        # An API that has gone, or has only its contents page, is more likely a fault than a plan.
        has_contents = any(p.language != PROSE for folder in state.folders for p in folder.packages)
        had_api = has_contents or (earlier and earlier.has_api) or _is_project(source)
        if had_api and not state.with_prose:
            return state
        return self.scan(source, state.removed, again=True)

    def with_losses_kept(self, state: SourceState, earlier: SourceState) -> SourceState:
        unreachable = self._unreachable.get(state.source.location)
        is_meant = state.source.may_leave_out_pages_of(earlier.source)
        # A source that gains an API gives up its prose.
        is_meant |= state.has_api and not (earlier.has_api or state.with_prose)
        if unreachable is None or is_meant or state.folders == earlier.folders:
            return state
        home = workspace(self._index, state.source).resolve()
        return with_losses_kept(earlier, state, unreachable, self._parts, home)

    def complaint(self, state: SourceState) -> str | None:
        """Say what is wrong with a source that gave no package."""
        if gather(state):
            return None
        reasons = dict(state.unread)
        for page in (page for folder in state.folders for page in folder.skipped):
            reasons[page.message] = reasons.get(page.message, 0) + 1
        examples = {reason: f", such as {example}" for reason, example in state.examples.items()}
        found = "; ".join(
            f"{n} × {reason}{examples.get(reason, '')}" for reason, n in list(reasons.items())[:5]
        )
        location = state.source.location
        hint = f"hayoo reads: {', '.join(chain.name for chain in self._config.chains)}."
        if _is_project(state.source):
            hint = " ".join(state.warnings)
        return f"Nothing recognisable in {location} ({found or 'no pages'}). {hint}"


def _is_project(source: Source) -> bool:
    return not is_url(source.location) and bool(source.python or projects_in(Path(source.location)))


def prose_warning(state: SourceState) -> list[str]:
    """Say so if a site has become prose only because no chain knows it."""
    packages = (package for folder in state.folders for package in folder.packages)
    plain = (file for package in packages if package.root is None for file in package.files)
    is_site = any(file.endswith(PAGE_SUFFIXES) or file == FOLDER_PAGE for file in plain)
    if state.source.prose or not state.with_prose or not is_site:
        return []
    return [
        f"No chain knows the pages of {state.source.location}, so they are indexed as prose. "
        "For API entries, add a chain as docs/extending.md shows. If prose is meant, add --prose."
    ]
