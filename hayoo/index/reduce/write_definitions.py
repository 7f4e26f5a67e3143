"""Writes the stored definitions, to the file `records`. `generation.py` reads it back."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from hayoo.common.naming import fragment
from hayoo.index.config import Config
from hayoo.index.format import hoogle_rows
from hayoo.index.format.packed import write_packed_table
from hayoo.index.format.tables import write_table
from hayoo.index.map.parts import PageText
from hayoo.index.reduce.documents import home_parts, text_reader, with_entries
from hayoo.index.reduce.plan import Definition, Place, Plan
from hayoo.languages import language
from hayoo.model.entry import Entry
from hayoo.model.kinds import SECTION

_encode = msgspec.json.Encoder().encode
# A record starts with these. The bases go to a table of their own.
STORED_FIELDS = Entry.__struct_fields__.index("bases")
# The most important definitions get their rows ready to send. Those make most of the hits.
_READY_SHARE = 1 / 3


def record_writer(plan: Plan, config: Config) -> Callable[[Definition, Entry], bytes]:
    previewed = [
        (context, text_reader(context))
        for context in config.contexts
        if context.preview and (context.xpath != "doc" or context.prefilter)
    ]
    least_ready = float(np.quantile(np.asarray(plan.importance), 1 - _READY_SHARE))

    def stored(definition: Definition, entry: Entry) -> bytes:
        previews = {}
        for context, read in (pair for pair in previewed if pair[0].takes(entry.kind)):
            module = plan.modules[definition.places[0].module]
            previews[context.name] = read(entry, home_parts(module, plan.sites[module.site]))
        places = [_short(place) for place in definition.places]
        source_page = None
        if definition.loan and not entry.source:
            page, position = definition.loan.lenders[0]
            source = plan.page(page, PageText).entries[position].source
            entry, source_page = msgspec.structs.replace(entry, source=source), page
        fields = msgspec.structs.astuple(entry)[:STORED_FIELDS]
        rare = [source_page, entry.heading_language, entry.is_further_overload]
        is_usual = rare == [None, "", False]
        record = _encode([*fields, previews, definition.page, places, *([] if is_usual else rare)])
        if plan.importance[definition.number] < least_ready:
            return record
        return hoogle_rows.SEPARATOR.join([record, *_ready_row(plan, definition, entry)])

    return stored


def _ready_row(plan: Plan, definition: Definition, entry: Entry) -> list[bytes]:
    """Only the language of Hoogle's clients has them, and only where a URL ends in the anchor."""
    place = definition.places[0]
    rules = language(plan.modules[place.module].language)
    is_plain = entry.kind not in hoogle_rows.NEVER_READY and place.fields is None
    if not (rules.is_assumed and is_plain) or plan.sites[plan.modules[place.page].site].is_code:
        return []
    anchor = fragment(entry.anchor if place.anchor is None else place.anchor)
    ending = _encode(hoogle_rows.ending(entry, entry.doc, rules))
    return [b"%d" % place.module, b"%d" % place.page, anchor.encode(), ending[1:]]


def write_definitions(plan: Plan, config: Config, folder: Path) -> dict[str, Any]:
    stored, tally = record_writer(plan, config), _Tally(plan)

    def in_order() -> Iterator[bytes]:
        instances = []
        for definition, entry in with_entries(plan):
            tally.add(definition, entry)
            if definition.is_instance:
                instances.append(stored(definition, entry))
            else:
                yield stored(definition, entry)
        yield from instances

    write_packed_table(str(folder / "records"), in_order(), with_checksums=True)
    ranks = array("f", plan.layout.site_ranks)
    write_table(str(folder / "constants"), [plan.importance.tobytes(), ranks.tobytes()])
    write_table(str(folder / "modules"), map(_encode, plan.modules))
    write_table(str(folder / "sites"), map(_encode, plan.sites))
    return tally.settings()


def _short(place: Place) -> object:
    """Most places are just the number of their module."""
    if place.anchor is None and place.signature is None and place.fields is None:
        return place.module if place.module == place.page else [place.module, place.page]
    return place


class _Tally:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._shown = self._instances = 0
        self._languages: Counter[str] = Counter()
        self._sections: Counter[str] = Counter()

    def add(self, definition: Definition, entry: Entry) -> None:
        if definition.is_instance:
            self._instances += 1
            return
        self._shown += sum([place.module == place.page for place in definition.places])
        if entry.kind != "package":
            counts = self._sections if entry.kind == SECTION else self._languages
            counts[self._plan.modules[definition.page].language] += 1

    def settings(self) -> dict[str, Any]:
        plan = self._plan
        counts = {
            "packages": len({(site.package, site.language) for site in plan.sites}),
            "modules": len({(m.site, m.name) for m in plan.modules if m.name and m.file}),
            "entries": self._shown,
            "definitions": len(plan.importance) - self._instances,
            "instances": self._instances,
        }
        return {"counts": counts, "languages": self._languages, "sections": self._sections}
