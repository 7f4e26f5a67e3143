"""An open index: the entry point of every search."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

from hayoo.answers.hits import Hit, Locator, Ranked, Results
from hayoo.common import limits
from hayoo.common.errors import IndexUnavailableError, QueryError
from hayoo.index.format.generation import Generation, open_generation
from hayoo.index.format.integrity import blaming_damage
from hayoo.index.format.store import MANIFEST
from hayoo.model.kinds import SECTION, SEPARATORS
from hayoo.search.query.parser import PATH_SEPARATOR, Query, Word, parse_query
from hayoo.search.ranking import Ranking
from hayoo.search.text.index import TextIndex, within
from hayoo.search.text.typos import respell
from hayoo.search.text.words import leaves

# With fewer hits than this, and none by name, a query is checked for typos.
_LITTLE = 3


class Index:
    """An index folder. Each search uses the generation that is published when it starts."""

    def __init__(self, path: str) -> None:
        self._path = os.path.abspath(path)
        self._manifest = os.path.join(self._path, MANIFEST)
        self._stamp = self._read_stamp()
        self._next_attempt = 0.0
        self._current = _snapshot_on(self._open_first())

    def search(self, query: str, *, offset: int = 0, limit: int = 20) -> Results:
        snapshot = self._snapshot()
        with blaming_damage(self._path, snapshot.generation.folder):
            return snapshot.search(query, offset, limit)

    def _open_first(self) -> Generation:
        return open_generation(self._path)

    def _note_refusal(self, error: IndexUnavailableError) -> None:
        """Hear why the published generation is not the one in use."""

    def _read_stamp(self) -> tuple[int, int] | None:
        try:
            status = os.stat(self._manifest)
        except OSError:
            return None
        return status.st_ino, status.st_ctime_ns

    def _snapshot(self) -> "Snapshot":
        stamp = self._read_stamp()
        if stamp == self._stamp is not None or (stamp and time.monotonic() < self._next_attempt):
            return self._current
        started = time.monotonic()
        try:
            # A file that is still being copied may have its full size already.
            self._current = _snapshot_on(open_generation(self._path, is_verified=True))
            self._stamp = stamp
        except IndexUnavailableError as error:
            if stamp is None:
                raise
            # The generation in hand is whole, so it carries on.
            self._next_attempt = next_attempt(started)
            self._note_refusal(error)
        return self._current


def next_attempt(started: float) -> float:
    """After a failure, wait so long that verifying takes a small share of the time."""
    return started + 20 * (time.monotonic() - started)


def _snapshot_on(generation: Generation) -> "Snapshot":
    with blaming_damage(generation.index, generation.folder):
        return Snapshot(generation)


def snapshot_of(index: Index) -> "Snapshot":
    """For the server and the command line, which need more than the public `search`."""
    return index._snapshot()


class Snapshot:
    def __init__(self, generation: Generation) -> None:
        self.generation = generation
        self.text = TextIndex(generation)
        self.locator = lru_cache(maxsize=4)(partial(Locator, generation))
        languages = generation.settings["languages"]
        self._has_paths = any("::" in SEPARATORS.get(language, ()) for language in languages)

    def parse(self, text: str) -> Query:
        return parse_query(text, self.text.contexts, self._has_paths)

    def rank(self, query: Query, wanted: int) -> Ranking:
        """Where a query can be read in two ways, the first that finds something counts."""
        if query.possible_signature:
            word = Word(query.possible_signature, 0, contexts=("signature",))
            as_signature = query._replace(words=word, possible_type=None)
            if (ranking := self._rank(as_signature, wanted)).hits:
                return ranking
        if not (self._has_paths and PATH_SEPARATOR.search(query.text)):
            return self._rank(query, wanted)
        as_path = None
        with suppress(QueryError):
            if (as_path := self._rank(query, wanted)).hits:
                return as_path
        with suppress(QueryError):
            as_haskell = self._rank(parse_query(query.text, self.text.contexts), wanted)
            if as_haskell.hits:
                return as_haskell
        # If it has none, this raises the first reading's error.
        return as_path or self._rank(query, wanted)

    def _rank(self, query: Query, wanted: int) -> Ranking:
        if query.possible_type:
            as_type = query._replace(words=None, type_text=query.possible_type)
            with suppress(QueryError):
                if (ranking := Ranking(self.generation, self.text, as_type, wanted)).is_close:
                    return ranking
        return Ranking(self.generation, self.text, query, wanted)

    def search(
        self, text: str, offset: int = 0, limit: int = 20, docs_root: str | None = None
    ) -> Results:
        check_window(offset, limit)
        return self.answer(text, offset, limit, docs_root)[0]

    def answer(
        self, text: str, offset: int, limit: int, docs_root: str | None
    ) -> tuple[Results, Ranking]:
        # One more than is shown tells whether there is a next page.
        ranking = self.rank(self.parse(text), max(offset + limit + 1, _LITTLE))
        complaints = [] if ranking.hits else list(ranking.scope.complaints())
        corrected = _replace_names(ranking.query.text, ranking.corrections)
        if not complaints and (respelt := self._respell(ranking)):
            second = self.rank(self.parse(respelt), ranking.wanted)
            if second.hits:
                second.put_first(ranking.hits if len(ranking.hits) < _LITTLE else [])
                corrected, ranking = respelt, second

        results = Results(text, offset, ranking.count)
        results.hits = self.hits(ranking, ranking.hits[offset : offset + limit], docs_root)
        results.total_is_exact = ranking.is_count_exact
        results.partial, results.corrected = ranking.is_partial, corrected
        if corrected:
            results.notices.append(f"Showing results for: {corrected.strip()}")
        results.notices += ranking.notices
        if ranking.is_partial:
            results.notices.append("This answer is partial: the search reached its work limit.")
        for unknown, key, fix in complaints:
            hint = f" Did you mean '{fix}'?" if fix else ""
            results.notices.append(f"No {key} called '{unknown.value}' is indexed.{hint}")
        fixes = {unknown.value: fix for unknown, _, fix in complaints if fix}
        results.suggestion = _replace_names(ranking.query.text, fixes)
        return results, ranking

    def hits(self, ranking: Ranking, ranked: list[Ranked], docs_root: str | None) -> list[Hit]:
        generation = self.generation
        locator = self.locator(docs_root)
        records = ((hit, generation.record(hit.number)) for hit in ranked)
        return [Hit(generation, hit, r, ranking.scope.place(r), locator) for hit, r in records]

    def _is_dead(self, word: Word, ranking: Ranking) -> bool:
        prose = self.text.contexts["description"]
        terms = prose.analyzer.terms(word.text)
        if not terms or any(self.text.has_term(prose.field, term) for term in terms):
            return False
        return not self.text.count(ranking.words.matching(word))

    def _respell(self, ranking: Ranking) -> str | None:
        query = ranking.query
        words = [] if query.is_exact else list(leaves(query.words))
        if len(words) == 1 and query.type_text is None:
            found = (self.generation.record(hit.number) for hit in ranking.hits)
            is_little = len(ranking.hits) < _LITTLE and not any(
                words[0].text.lower() in r.name.lower() or r.kind == SECTION for r in found
            )
            doubtful = words if is_little else []
        else:
            # A sentence finds plenty even when one of its words occurs nowhere.
            doubtful = [word for word in words if self._is_dead(word, ranking)]
        fixes = {}
        for word in doubtful:
            scope = ranking.filter
            if word.qualifier:
                scope = within(ranking.scope.qualifier_levels(word)[-1], scope)
            fix = respell(word, self.generation, self.text, scope, is_prose=len(words) > 1)
            if fix and fix.lower() != word.text.lower():
                fixes[word.text] = fix
        return _replace_names(query.text, fixes)

    def export(self) -> Iterator[dict[str, Any]]:
        """Yield an entry for each page that shows one."""
        generation = self.generation
        locator = self.locator(None)
        for number in range(generation.settings["counts"]["definitions"]):
            record = generation.record(number)
            ranked = Ranked(number, 0, lambda _: [], dict)
            for place in record.places():
                if place.module == place.page:
                    shown = record._replace(signature=place.signature or record.signature)
                    yield Hit(generation, ranked, shown, place, locator)._as_entry()


def check_window(offset: int, limit: int, position: int = 0) -> None:
    if offset < 0 or not 0 <= limit <= limits.HITS_PER_PAGE:
        raise QueryError(f"Ask for 0 to {limits.HITS_PER_PAGE} hits, from an offset of 0 or more.")
    if offset + limit > limits.RESULT_WINDOW:
        raise QueryError(f"Paging stops at hit {limits.RESULT_WINDOW}. Narrow the query.", position)


def _replace_names(text: str, fixes: dict[str, str]) -> str | None:
    if not fixes:
        return None
    names = "|".join(map(re.escape, sorted(fixes, key=len, reverse=True)))
    return re.sub(rf"(?<![\w'])(?:{names})(?![\w'])", lambda match: fixes[match[0]], text)
