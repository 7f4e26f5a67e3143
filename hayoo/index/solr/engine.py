"""The engine that asks one collection of a cluster. Solr spreads each request over the shards."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from hayoo.common import limits
from hayoo.common.caching import cached_method
from hayoo.common.errors import SolrError
from hayoo.index.format.engine import Scored, VectorIndex
from hayoo.index.format.queries import Fixed, Query
from hayoo.index.solr import layout
from hayoo.index.solr.client import Parameters, Solr
from hayoo.index.solr.syntax import Request

_RECORDS_AT_ONCE = 100
# One answer reads the same few again and again, and a collection never changes.
_KEPT_RECORDS, _KEPT_TERMS = 2000, 50_000
# Of the last term of a phrase. It is as many as tantivy takes.
_MOST_COMPLETIONS = 50


class SolrEngine:
    def __init__(self, solr: Solr, collection: str, manifest: layout.Manifest) -> None:
        self._solr, self._collection, self._manifest = solr, collection, manifest
        self.size = manifest.definitions
        self._records: dict[int, bytes] = {}
        # By term, and then by field.
        self._counts: dict[str, dict[str, int]] = {}
        self._terms = cached_method(self._listed_terms, 256)

    def having(self, field: str, term: str) -> int:
        counts = self._counts.get(term)
        return (self._look_up([term])[term] if counts is None else counts).get(field, 0)

    def expect(self, terms: Iterable[str]) -> None:
        if unknown := [term for term in terms if term not in self._counts]:
            self._look_up(unknown)

    def _look_up(self, terms: list[str]) -> dict[str, dict[str, int]]:
        found: dict[str, dict[str, int]] = {term: {} for term in terms}
        listed = ",".join(re.sub(r"[\\,]", r"\\\g<0>", term) for term in found)
        for field, pairs in ask_in_time(
            self._solr, self._collection, "terms", [("terms.list", listed), ("terms.limit", -1)]
        )["terms"].items():
            for term, count in _pairs(pairs):
                found.get(term, {})[field] = count
        if len(self._counts) > _KEPT_TERMS:
            self._counts.clear()
        self._counts |= found
        return found

    def terms(self, field: str, prefix: str, among: Query | None = None) -> list[tuple[str, int]]:
        if among is None:
            return self._terms(field, prefix, -1)
        facet = {"field": field, "prefix": prefix, "limit": -1, "mincount": 1, "sort": "index"}
        asked = [("facet", "true"), *((f"facet.{key}", value) for key, value in facet.items())]
        reply = self._search(Fixed(among, 1), [("rows", 0), *asked])
        return _pairs(reply["facet_counts"]["facet_fields"][field])

    def completions(self, field: str, prefix: str) -> list[str]:
        return [term for term, _ in self._terms(field, prefix, _MOST_COMPLETIONS)]

    def _listed_terms(self, field: str, prefix: str, most: int) -> list[tuple[str, int]]:
        asked = {"fl": field, "prefix": prefix, "limit": most, "sort": "index"}
        reply = ask_in_time(
            self._solr,
            self._collection,
            "terms",
            [(f"terms.{key}", value) for key, value in asked.items()],
        )
        return _pairs(reply["terms"].get(field, []))

    def count(self, query: Query) -> int:
        return int(self._search(Fixed(query, 1), [("rows", 0)])["response"]["numFound"])

    def best(self, query: Query, wanted: int, weight: str = "") -> list[Scored]:
        order = [
            ("sort", f"score desc,{layout.ORDER} asc"),
            ("fl", f"{layout.NUMBER},{layout.ORDER},score"),
        ]
        found = self._search(query, [("rows", wanted), *order], weight)["response"]["docs"]
        return [Scored(each["score"], each[layout.NUMBER], each[layout.ORDER]) for each in found]

    def best_cited(self, query: Query, wanted: int) -> list[Scored]:
        return self.best(query, wanted)

    def records(self, numbers: Sequence[int]) -> Iterator[bytes]:
        for start in range(0, len(numbers), _RECORDS_AT_ONCE):
            some = numbers[start : start + _RECORDS_AT_ONCE]
            found = {number: self._records[number] for number in some if number in self._records}
            if missing := [str(number) for number in some if number not in found]:
                stored = read_documents(self._solr, self._collection, missing, layout.RECORD)
                found |= {
                    int(key): text.encode() for key, text in zip(missing, stored, strict=True)
                }
                if len(self._records) > _KEPT_RECORDS:
                    self._records.clear()
                self._records |= found
            yield from (found[number] for number in some)

    def vectors_stamp(self) -> object:
        return self._manifest.vectors or None

    def open_vectors(self, width: int) -> VectorIndex:
        from hayoo.index.solr.vectors import SolrVectors

        return SolrVectors(self._solr, self._collection)

    def _search(self, query: Query, asked: Parameters, weight: str = "") -> Any:
        request = Request(query, self, self._manifest.filled)
        text = (
            f"{{!boost b={weight} v={request.parameter(request.text)}}}" if weight else request.text
        )
        parameters = [("q", text), *request.parameters, *asked]
        if not request.needs_statistics:
            return ask_in_time(self._solr, self._collection, "select", parameters)
        # Given `timeAllowed`, Solr 10.0 orders hits by default BM25 and by each shard's statistics.
        return self._solr.ask(
            f"{self._collection}/select", [*parameters, ("distrib.statsCache", "true")]
        )


def ask_in_time(solr: Solr, collection: str, handler: str, parameters: Parameters) -> Any:
    """Solr stops working on it when nobody waits any longer."""
    limit = "timeAllowed", round(1000 * limits.SOLR_SECONDS)
    return solr.ask(f"{collection}/{handler}", [*parameters, limit])


def read_documents(solr: Solr, collection: str, ids: list[str], field: str) -> list[str]:
    """Return one stored field of each."""
    asked = [("q", f"{{!terms f={layout.ID}}}{','.join(ids)}"), ("rows", len(ids))]
    reply = ask_in_time(solr, collection, "select", [*asked, ("fl", f"{layout.ID},{field}")])
    found = {each[layout.ID]: each.get(field) for each in reply["response"]["docs"]}
    if not all(map(found.get, ids)):
        raise SolrError(f"The collection {collection} is not whole. Publish it again.")
    return [found[key] for key in ids]


def _pairs(flat: list[Any]) -> list[tuple[str, int]]:
    return list(zip(flat[::2], flat[1::2], strict=True))
