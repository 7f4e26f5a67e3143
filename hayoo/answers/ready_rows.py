"""Writes Hoogle's JSON by joining pieces. A row that is stored ready to send is never decoded."""

from typing import NamedTuple

import msgspec

from hayoo.answers import hoogle
from hayoo.answers.hits import Hit
from hayoo.answers.links import Locator
from hayoo.common.caching import cached_method
from hayoo.common.naming import fragment
from hayoo.index.format import hoogle_rows
from hayoo.index.format.generation import Generation, Place, StoredDefinition
from hayoo.languages import language
from hayoo.model.language import Language
from hayoo.search.ranking import Ranking
from hayoo.search.scored import ScoredHit

_KEPT_PLACES = 20_000
_encode = msgspec.json.Encoder().encode


class Row(NamedTuple):
    language: str
    json: bytes


class _Shared(NamedTuple):
    """What the rows of one place have alike: the JSON before their anchors, and after them."""

    rules: Language
    url: bytes
    homes: bytes


class RowWriter:
    def __init__(self, generation: Generation, locator: Locator) -> None:
        self._generation, self._locator = generation, locator
        self._shared = cached_method(self._write_shared, _KEPT_PLACES)

    def rows(self, ranking: Ranking, hits: list[ScoredHit]) -> list[Row]:
        """Each equals `hoogle.row`, with its item and docs in HTML."""
        records = self._generation.engine.records([hit.number for hit in hits])
        rows, may_choose = [], ranking.scope.chooses_places
        for hit, record in zip(hits, records, strict=True):
            _, *ready = record.split(hoogle_rows.SEPARATOR)
            if ready and not may_choose:
                module, page, anchor, ending = ready
                shared = self._shared(int(module), int(page))
                rows.append(Row(shared.rules.name, shared.url + anchor + shared.homes + ending))
            else:
                definition = self._generation.decoded(record)
                rows.append(self._written(hit, definition, ranking.scope.place(definition)))
        return rows

    def _written(self, scored: ScoredHit, definition: StoredDefinition, place: Place) -> Row:
        if definition.kind in hoogle_rows.NEVER_READY or self._locator.is_code(place.page):
            hit = Hit(self._generation, scored, definition, place, self._locator)
            return Row(hit.language, _encode(hoogle.row(hit, True, True)))
        rules, url, homes = self._shared(place.module, place.page)
        anchor = fragment(definition.anchor_at(place)).encode()
        ending = _encode(hoogle_rows.ending(definition.at(place), definition.doc, rules))
        return Row(rules.name, url + anchor + homes + ending[1:])

    def _write_shared(self, module: int, page: int) -> _Shared:
        url = _encode({"url": self._locator.page(page)})
        homes = _encode(hoogle.homes_of(self._generation, self._locator, Place(module, page)))
        rules = language(self._generation.module(module).language)
        return _Shared(rules, url.removesuffix(b'"}'), b'",%b,' % homes[1:-1])
