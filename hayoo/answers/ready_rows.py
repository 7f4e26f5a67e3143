"""Writes Hoogle's JSON from the rows that are stored ready to send, without decoding them."""

from typing import NamedTuple

import msgspec

from hayoo.answers import hoogle
from hayoo.answers.hits import Hit
from hayoo.answers.links import Locator
from hayoo.common.caching import cached_method
from hayoo.index.format.generation import Generation, Place
from hayoo.index.format.hoogle_rows import SEPARATOR
from hayoo.search.ranking import Ranking
from hayoo.search.scored import ScoredHit

_KEPT_PLACES = 20_000
_encode = msgspec.json.Encoder().encode


class Row(NamedTuple):
    language: str
    json: bytes


class RowWriter:
    def __init__(self, generation: Generation, locator: Locator) -> None:
        self._generation, self._locator = generation, locator
        self._around_anchor = cached_method(self._write_around_anchor, _KEPT_PLACES)

    def rows(self, ranking: Ranking, hits: list[ScoredHit]) -> list[Row]:
        """Each equals `hoogle.row`, with its item and docs in HTML."""
        generation, scope, rows = self._generation, ranking.scope, []
        records, may_choose = (
            generation.engine.records([h.number for h in hits]),
            scope.chooses_places,
        )
        for scored, record in zip(hits, records, strict=True):
            _, *ready = record.split(SEPARATOR)
            if ready and not may_choose:
                module, page, anchor, ending = ready
                language, before, after = self._around_anchor(module, page)
                rows.append(Row(language, b"".join((before, anchor, after, ending))))
            else:
                definition = generation.decoded(record)
                hit = Hit(generation, scored, definition, scope.place(definition), self._locator)
                rows.append(Row(hit.language, _encode(hoogle.row(hit, True, True))))
        return rows

    def _write_around_anchor(self, module: bytes, page: bytes) -> tuple[str, bytes, bytes]:
        """Return a place's language, and the JSON that its rows share."""
        place = Place(int(module), int(page))
        url = _encode({"url": self._locator.page(place.page)})
        homes = _encode(hoogle.homes_of(self._generation, self._locator, place))
        language = self._generation.module(place.module).language
        return language, url.removesuffix(b'"}'), b'",%b,' % homes[1:-1]
