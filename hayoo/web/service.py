"""What all routes share: the settings and the open index."""

import sys
import threading
import time
from contextlib import suppress

from hayoo.answers.index import Index, free_replaced, next_attempt, snapshot_of
from hayoo.answers.snapshot import Snapshot
from hayoo.common.errors import IndexUnavailableError, QueryError
from hayoo.index.format.integrity import is_unexpected, verify
from hayoo.web import logs
from hayoo.web.served import ServedIndex
from hayoo.web.settings import Settings

NO_INDEX = "The index is missing or unreadable. The server's log says what to do."
_WATCH_SECONDS = 1


class Service:
    def __init__(self, settings: Settings, is_daemon: bool = False) -> None:
        self.settings = settings
        self._verifies = is_daemon
        self._index: Index | None = None
        self._refusal, self._next_attempt = "", 0.0
        if is_daemon:
            # With a generation in hand, nothing that arrives later can stop the answers.
            try:
                self.snapshot()
            except IndexUnavailableError as error:
                self.report(error)

    def snapshot(self) -> Snapshot:
        # A missing index is a 503, and not a failure to start.
        if self._index is None:
            if (started := time.monotonic()) < self._next_attempt:
                raise IndexUnavailableError(self._refusal)
            try:
                self._index = self._open()
            except IndexUnavailableError as error:
                self._refusal, self._next_attempt = str(error), next_attempt(started)
                raise
        return snapshot_of(self._index)

    def _open(self) -> Index:
        if not self.settings.solr:
            return (ServedIndex if self._verifies else Index)(self.settings.index_path)
        from hayoo.answers.solr_index import SolrIndex

        return SolrIndex(self.settings.solr)

    def watch(self) -> None:
        """Follow new builds unasked, or a worker with no requests would keep a deleted one."""

        def follow() -> None:
            while True:
                time.sleep(_WATCH_SECONDS)
                with suppress(IndexUnavailableError):
                    self.snapshot()
                # A request that was under way at the change has left its garbage since.
                if self._index is not None:
                    free_replaced(self._index)

        threading.Thread(target=follow, daemon=True).start()

    def drop_if_damaged(self, error: BaseException) -> bool:
        """Tell whether a request failed because the files changed after they were opened."""
        if self._index is None or not is_unexpected(error):
            return False
        try:
            generation = self.snapshot().generation
            verify(generation.index, generation.folder)
        except IndexUnavailableError as damage:
            self.report(damage)
            self._index, self._verifies = None, True
            return True
        return False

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
