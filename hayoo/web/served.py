"""The index as a daemon holds it: verified, and the older generation if the new is not whole."""

import sys
from contextlib import suppress
from pathlib import Path

from hayoo.answers.index import Index
from hayoo.common.errors import IndexUnavailableError
from hayoo.index.format.generation import Generation, open_folder, open_generation
from hayoo.index.format.store import current_generation


class ServedIndex(Index):
    _refusal = ""

    def _open_first(self) -> Generation:
        """A worker may start while a copy is arriving."""
        try:
            return open_generation(self._path, is_verified=True)
        except IndexUnavailableError as error:
            published = Path(current_generation(self._path))
            for folder in sorted({*published.parent.glob("*")} - {published}, reverse=True):
                with suppress(IndexUnavailableError):
                    generation = open_folder(self._path, str(folder), is_verified=True)
                    self._note_refusal(error)
                    # With no stamp, it keeps trying the published one.
                    self._stamp = None
                    return generation
            raise

    def _note_refusal(self, error: IndexUnavailableError) -> None:
        if str(error) != self._refusal:
            self._refusal = str(error)
            print(f"hayoo: Answering from an earlier generation. {error}", file=sys.stderr)
