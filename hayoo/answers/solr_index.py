"""An index that is published on SolrCloud."""

import sys
import threading
import time
import weakref

from hayoo.answers.index import Index, next_attempt
from hayoo.answers.snapshot import Snapshot
from hayoo.index.solr.client import Solr
from hayoo.index.solr.fetch import open_collection

_WATCH_SECONDS, _LONGEST_PAUSE = 1, 30


class SolrIndex(Index):
    """It asks one collection by name, since its files fit no other. A thread follows the alias."""

    def __init__(self, urls: str) -> None:
        self._solr = Solr(urls)
        self._path, self._refusal, self._next_attempt = self._solr.label, "", 0.0
        self._replaced = weakref.WeakSet()
        self._collection = self._solr.published()
        self._current = Snapshot(open_collection(self._solr, self._collection))
        threading.Thread(target=_follow, args=(weakref.ref(self),), daemon=True).start()

    def _snapshot(self) -> Snapshot:
        return self._current

    def _catch_up(self) -> None:
        self._solr.probe_failed_nodes()
        if (started := time.monotonic()) < self._next_attempt:
            return
        try:
            if (collection := self._solr.published()) != self._collection:
                self._change_to(Snapshot(open_collection(self._solr, collection)))
                self._collection = collection
            self._refusal = ""
        # Whatever Solr has replied, the thread must go on.
        except Exception as error:
            self._next_attempt = min(next_attempt(started), time.monotonic() + _LONGEST_PAUSE)
            if str(error) != self._refusal:
                self._refusal = str(error)
                print(f"hayoo: Staying with {self._collection}. {error}", file=sys.stderr)


def _follow(reference: weakref.ref[SolrIndex]) -> None:
    while True:
        time.sleep(_WATCH_SECONDS)
        if (index := reference()) is None:
            return
        index._catch_up()
        del index
