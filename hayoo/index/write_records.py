"""Writes what is shown of each hit. `generation.py` reads it back."""

from array import array
from collections import Counter
from pathlib import Path
from random import Random
from typing import Any

import msgspec
import zstandard

from hayoo.index.config import Config
from hayoo.index.documents import VirtualDocument, hits_with_entries
from hayoo.index.plan import Place, Plan
from hayoo.index.tables import write_table
from hayoo.languages import SECTION

_DICTIONARY_BYTES = 110_000
_SAMPLES = 8000
# Below this, there is too little to learn a dictionary from, and nothing to save.
_FEWEST_SAMPLES = 1000


def write_records(plan: Plan, config: Config, folder: Path) -> dict[str, Any]:
    """Compress each record alone, with a shared dictionary, so that one is quick to read."""
    encode = msgspec.json.Encoder().encode
    stored = [c for c in config.contexts if c.preview and (c.xpath != "doc" or c.prefilter)]
    records = [b""] * len(plan.hits)
    shown = 0
    by_language: dict[bool, Counter[str]] = {False: Counter(), True: Counter()}
    for number, hit, entry in hits_with_entries(plan):
        document = VirtualDocument(plan, hit, entry) if stored else None
        previews = {c.name: document.text(c) for c in stored if document and c.takes(entry.kind)}
        places = [_short(place) for place in hit.places]
        records[number] = encode([*msgspec.structs.astuple(entry), previews, hit.page, places])
        if entry.kind != "package":
            by_language[entry.kind == SECTION][plan.modules[hit.page].language] += 1
        shown += 0 if hit.is_instance else sum(p.module == p.page for p in hit.places)

    dictionary = b""
    if len(records) >= _FEWEST_SAMPLES:
        samples = Random(0).sample(records, min(len(records), _SAMPLES))
        trained = zstandard.train_dictionary(_DICTIONARY_BYTES, list(samples), k=500, d=8)
        dictionary = trained.as_bytes()
    compress = zstandard.ZstdCompressor(
        dict_data=zstandard.ZstdCompressionDict(dictionary),
        write_checksum=True,
        write_dict_id=False,
    ).compress
    write_table(str(folder / "records"), map(compress, records))
    importance = array("f", [hit.importance for hit in plan.hits])
    ranks = array("f", plan.site_ranks)
    write_table(str(folder / "constants"), [importance.tobytes(), ranks.tobytes(), dictionary])
    write_table(str(folder / "modules"), map(encode, plan.modules))
    write_table(str(folder / "sites"), map(encode, plan.sites))
    instances = sum(hit.is_instance for hit in plan.hits)
    counts = {
        "packages": len({(site.package, site.language) for site in plan.sites}),
        "modules": len({(m.site, m.name) for m in plan.modules if m.name and m.file}),
        "entries": shown,
        "definitions": len(plan.hits) - instances,
        "instances": instances,
    }
    return {"counts": counts, "languages": by_language[False], "sections": by_language[True]}


def _short(place: Place) -> object:
    """Most places are just the number of their module."""
    if place.anchor is None and place.signature is None:
        return place.module if place.module == place.page else [place.module, place.page]
    return place
