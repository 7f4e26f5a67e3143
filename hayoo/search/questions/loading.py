"""Opens a generation's vectors when a question first needs them, and again when they grow."""

import os
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from hayoo.common.clock import paused
from hayoo.index.format.generation import Generation
from hayoo.index.format.store import MEANING

if TYPE_CHECKING:
    from hayoo.search.questions.meaning import Meaning


class MeaningLoader:
    def __init__(self, generation: Generation) -> None:
        self._engine = generation.engine
        self._folder = os.path.join(generation.folder, MEANING)
        self._stamp: object = None
        self._meaning: Meaning | None = None
        # Why the vectors that are there cannot be used.
        self.problem = ""

    def current(self) -> "Meaning | None":
        if (stamp := self._engine.vectors_stamp()) != self._stamp:
            self._stamp, self._meaning, self.problem = stamp, None, ""
            if stamp:
                with paused():
                    self._open()
        return self._meaning

    def _open(self) -> None:
        try:
            from hayoo.search.questions.meaning import Meaning

            self._meaning = Meaning(self._folder, self._engine)
        except ImportError:
            self.problem = "To search by meaning too: pip install 'hayoo[meaning]'"
        except Exception:  # The model's libraries have no one class for their errors.
            self.problem = (
                "The sentence model cannot be read. Build with --no-meaning, then with it."
            )


_loaders = WeakKeyDictionary[Generation, MeaningLoader]()


def loader_for(generation: Generation) -> MeaningLoader:
    return _loaders.setdefault(generation, MeaningLoader(generation))
