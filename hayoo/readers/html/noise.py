"""Tells which paths the chains skip."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from hayoo.common.errors import PageError
from hayoo.model.kinds import PROSE
from hayoo.readers.html.chain import Chain, recognise


class SkipGlobs:
    """Tests a path against the globs of some chains. `*` stops at a slash, `**` does not."""

    def __init__(self, chains: Iterable[Chain]) -> None:
        self._chains = list(chains)
        globs = "|".join(re.escape(glob) for chain in self._chains for glob in chain.skip)
        expression = globs.replace(r"\*\*", ".*").replace(r"\*", "[^/]*").replace(r"\?", "[^/]")
        self._pattern = re.compile(f"(?:^|/)(?:{expression or '(?!)'})$")

    def __call__(self, path: str) -> bool:
        return self._pattern.search(path) is not None

    @cached_property
    def for_prose(self) -> "SkipGlobs":
        return SkipGlobs(chain for chain in self._chains if chain.language == PROSE)

    @cached_property
    def _by_generator(self) -> dict[str, "SkipGlobs"]:
        # Any site may have prose in it.
        prose = self.for_prose._chains
        return {c.name: SkipGlobs([c, *prose]) for c in self._chains if c.language != PROSE}

    def for_page(self, opening: bytes) -> "SkipGlobs":
        with suppress(PageError):
            return self._by_generator.get(recognise(opening, self._chains).name, self.for_prose)
        return self.for_prose
