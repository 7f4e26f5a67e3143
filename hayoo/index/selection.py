"""Works out which configuration a build uses, and which sources it reads with which rules."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec
from msgspec.structs import replace

from hayoo.common.errors import SourceError
from hayoo.common.yamlfile import convert
from hayoo.index.config import read_config
from hayoo.index.state import SourceState, State
from hayoo.sources.rules import Source, canonical, idle_rules, is_url, real_location

if TYPE_CHECKING:
    from hayoo.index.solr.publish import Target


class Request(NamedTuple):
    sources: list[str]
    # Keys of `Source`, for these sources.
    rules: Mapping[str, Any] = {}
    config: str | None = None
    jobs: int | None = None
    # The address of a Dask scheduler.
    scheduler: str | None = None
    # Let go of earlier copies, though their loss looks like a failure.
    allows_loss: bool = False
    # The greatest share of the entries that may go.
    max_shrink: float | None = None
    # Run a project's own build, where that makes its docs.
    may_build: bool = False
    # Whether to use a sentence model, or which. None leaves the index as it is in this.
    meaning: bool | str | None = None
    # The cluster to publish the generation to.
    solr: "Target | None" = None


def find_sources(state: State, word: str) -> list[SourceState]:
    """Return the sources of the set with this name, or else the source at this location."""
    named = [s for s in state.sources if s.source.name.lower() == word.strip().lower() != ""]
    return named or _at(state.sources, canonical(word))


def _at(sources: list[SourceState], location: str) -> list[SourceState]:
    spelt_so = [s for s in sources if s.source.location == location]
    real = real_location(location)
    return spelt_so or [s for s in sources if real_location(s.source.location) == real][:1]


class Selection:
    """A source keeps its rules. A configuration file, and then the flags, change them."""

    def __init__(self, request: Request, previous: State) -> None:
        if request.rules and not request.sources:
            raise SourceError(
                "A source remembers its flags, so name the source that these are for."
            )
        self.warnings: list[str] = []
        self.config, self.config_file = self._configuration(request, previous)
        # The sources that stay known, each under the location that it is to have.
        self.earlier = list(previous.sources)
        before, listed = _listed(previous.config), _listed(self.config)
        changed = [source for source in listed if request.config or source not in before]
        configured = {self._settled(source.location): source for source in changed}
        asked = [at for word in request.sources for at in self._locations(word, configured)]
        if self.config_file and self.config_file == previous.config_file:
            staying = {real_location(at) for at in (*asked, *(s.location for s in listed))}
            deleted = {s.location for s in before if real_location(s.location) not in staying}
            self.earlier = [s for s in self.earlier if s.source.location not in deleted]
        known = self._known() | configured
        # No later build would notice that the file has changed.
        edited = [] if request.config else list(configured)
        self.wanted: dict[str, Source] = {}
        for location in [*asked, *edited] if asked else known:
            rules = msgspec.to_builtins(known[location]) if location in known else {}
            rules.update(request.rules if location in asked else {})
            self.wanted[location] = convert(rules | {"location": location}, Source, "source")
        if not self.wanted:
            raise SourceError("Name a source to index: a folder, an archive or a URL.")
        if not any(map(is_url, asked)):
            self.warnings += idle_rules(request.rules)

    def _configuration(self, request: Request, previous: State) -> tuple[dict[str, Any], str]:
        if request.config:
            path = canonical(request.config)
            # A pipe cannot be read again.
            is_lasting = os.path.isfile(path) and not path.startswith(("/dev/fd/", "/dev/std"))
            return read_config(Path(request.config)), path * is_lasting
        if os.path.isfile(path := previous.config_file):
            return read_config(Path(path)), path
        if path:
            self.warnings.append(f"{path} has gone, so the index's copy of it is used.")
        return previous.config, path

    def _known(self) -> dict[str, Source]:
        return {state.source.location: state.source for state in self.earlier}

    def _locations(self, word: str, configured: dict[str, Source]) -> list[str]:
        """A set's name may be that of a folder too."""
        known = self._known() | configured
        named = [at for at, s in known.items() if s.name.lower() == word.strip().lower() != ""]
        return named if named and not os.path.exists(word) else [self._settled(word), *named]

    def _settled(self, word: str) -> str:
        """One place is one source. It goes by a link to it, if one is named, to follow that."""
        location = canonical(word)
        for state in _at(self.earlier, location):
            if location == real_location(location):
                return state.source.location
            respelt = replace(state, source=replace(state.source, location=location))
            self.earlier[self.earlier.index(state)] = respelt
        return location


def _listed(config: Mapping[str, Any]) -> list[Source]:
    return msgspec.convert(config.get("sources", []), list[Source])
