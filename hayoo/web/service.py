"""What all routes share: the settings and the open index."""

import sys

from hayoo.errors import IndexUnavailableError, QueryError
from hayoo.search.engine import Index, Snapshot, snapshot_of
from hayoo.web import logs
from hayoo.web.settings import Settings

NO_INDEX = "The index is missing or unreadable. The server's log says what to do."


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._index: Index | None = None

    def snapshot(self) -> Snapshot:
        # Opened on first use, so that a missing index is a 503 and not a failure to start.
        if self._index is None:
            self._index = Index(self.settings.index_path)
        return snapshot_of(self._index)

    def note_miss(self, query: str) -> None:
        if self.settings.miss_log and query.strip():
            logs.append(self.settings.miss_log, query=query)

    def report(self, error: IndexUnavailableError) -> None:
        """The message names paths on this machine, so it goes to the operator alone."""
        print(f"hayoo: {error}", file=sys.stderr)


def whole_number(name: str, text: str, default: int) -> int:
    text = text.strip()
    if text and not (text.isascii() and text.isdigit() and len(text) < 10):
        raise QueryError(f"'{name}' must be a whole number, 0 or more.")
    return int(text) if text else default
