"""Offers the nearest query to one that found nothing."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from hayoo.answers.facets import active_filters
from hayoo.answers.hits import Results
from hayoo.answers.snapshot import Snapshot
from hayoo.common.errors import QueryError
from hayoo.search.query.tree import Reading, leaves
from hayoo.search.work import Work

_MOST_TRIED = 16


class Offer(NamedTuple):
    query: str
    reason: str


def nearest(snapshot: Snapshot, reading: Reading, results: Results) -> Offer | None:
    work = Work()
    for offer in islice(_loosenings(reading, results), _MOST_TRIED):
        if not work.is_spent() and _finds_something(snapshot, offer.query, work):
            return offer._replace(query=offer.query.strip())
    return None


def _loosenings(reading: Reading, results: Results) -> Iterator[Offer]:
    text = reading.text
    if results.suggestion:
        yield Offer(results.suggestion, "")
    filters = active_filters(reading)
    for written, _, without in filters:
        yield Offer(without, f"There are hits, but {written} rules them all out.")
    if len(filters) > 1:
        kept = [word for word in text.split() if word not in {f.label for f in filters}]
        yield Offer(" ".join(kept), "There are hits, but the filters rule them all out.")
    words = list(leaves(reading.words))
    if reading.type_text is not None and words:
        yield Offer(text[reading.type_position :], "No function of that type has such a name.")
        yield Offer(" ".join(word.text for word in words), "That name has another type.")
    if reading.type_text is not None:
        for name in re.finditer(r"[A-Z][\w.']*", reading.type_text):
            start, end = (reading.type_position + offset for offset in name.span())
            yield Offer(
                f"{text[:start]}_{text[end:]}", f"Nothing fits with {name[0]} in that place."
            )
    for word in reversed(words):
        if word.qualifier:
            yield Offer(word.text, f"No module that fits {word.qualifier} has that name.")
        elif word.contexts or word.mode != "prefix":
            yield Offer(word.text, "It occurs only in other places or forms.")
        if len(words) > 1:
            others = " ".join(other.text for other in words if other is not word)
            yield Offer(others, f"Nothing has these words together with {word.text}.")
    for word in words:
        for length in range(len(word.text) - 1, 1, -max(len(word.text) // 8, 1)):
            yield Offer(word.text[:length], f"No name or text starts with {word.text}.")


def _finds_something(snapshot: Snapshot, text: str, work: Work) -> bool:
    try:
        return bool(snapshot.rank(snapshot.parse(text), 1, work).hits)
    except QueryError:
        return False
