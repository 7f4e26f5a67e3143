"""Writes what the docs say of each other. `format/citations.py` reads it back."""

import shutil
from array import array
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
import tantivy

from hayoo.index.config import Config
from hayoo.index.format import citations
from hayoo.index.format.analysis import Analyzer
from hayoo.index.format.packed import write_packed_table
from hayoo.index.format.tables import write_keyed_table, write_table
from hayoo.index.reduce.plan import Citing, Plan

_MOST_HUBS = 40
_WRITER_BYTES = 100_000_000


def write_citations(plan: Plan, config: Config, generation: Path) -> dict[str, Any]:
    citing, folder = plan.citing(), generation / citations.FOLDER
    # A worker that died may have left a start.
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "text").mkdir(parents=True)
    guides = sorted(citing.guides.keys() & citing.targets.keys())
    hubs: dict[int, list[int]] = {}
    # A hub with few targets says the most of each.
    for hub in sorted(
        citing.targets, key=lambda h: (h not in citing.guides, len(citing.targets[h]))
    ):
        for target in citing.targets[hub]:
            hubs.setdefault(target, []).append(hub)
    _write_numbers(folder / "targets", citing.targets)
    _write_numbers(folder / "hubs", {target: each[:_MOST_HUBS] for target, each in hubs.items()})
    encode, cited = msgspec.json.encode, sorted(citing.passages)
    write_keyed_table(str(folder / "guides"), ((hub, encode(citing.guides[hub])) for hub in guides))
    passages = (encode(citing.passages[number]) for number in cited)
    write_packed_table(str(folder / "passages"), passages)
    write_table(str(folder / "usefulness"), [plan.usefulness, array("I", cited).tobytes()])
    prose = next(context for context in config.contexts if context.name == "description")
    _write_text(folder / "text", citing, Analyzer(prose.tokeniser))
    return {}


def _write_numbers(path: Path, lists: Mapping[int, list[int]]) -> None:
    write_keyed_table(str(path), ((key, array("I", lists[key]).tobytes()) for key in sorted(lists)))


def _write_text(folder: Path, citing: Citing, analyzer: Analyzer) -> None:
    builder = tantivy.SchemaBuilder()
    builder.add_integer_field(citations.NUMBER, fast=True)
    builder.add_text_field(citations.BESIDE_LINK, tokenizer_name="whitespace", index_option="freq")
    writer = tantivy.Index(builder.build(), str(folder)).writer(_WRITER_BYTES, num_threads=1)
    for number, passages in citing.passages.items():
        document = tantivy.Document()
        document.add_integer(citations.NUMBER, number)
        document.add_text(citations.BESIDE_LINK, analyzer.spaced(" ".join(passages)))
        writer.add_document(document)
    writer.commit()
    writer.wait_merging_threads()
