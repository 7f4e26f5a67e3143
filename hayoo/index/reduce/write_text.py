"""Writes the text index: one tantivy document for each definition."""

import shutil
from pathlib import Path
from typing import Any

import msgspec
import tantivy

from hayoo.index.config import Config, Context
from hayoo.index.format import fields, leaders
from hayoo.index.format.store import read_json
from hayoo.index.reduce.documents import with_entries
from hayoo.index.reduce.plan import Plan
from hayoo.index.reduce.terms import Terms, context_fields, weights
from hayoo.model.kinds import PROSE

_WRITER_BYTES = 500_000_000


def write_text(plan: Plan, config: Config, folder: Path) -> dict[str, Any]:
    index = _open(folder / "text", plan.layout.base, config.contexts)
    # One thread keeps the documents in one order, and so the ties.
    writer = index.writer(_WRITER_BYTES, num_threads=1)
    if spent := plan.layout.spent_text_ids:
        writer.delete_documents_by_query(
            tantivy.Query.term_set_query(index.schema, fields.TEXT_ID, spent)
        )
    terms, rates = (
        Terms(config.contexts, plan.modules.__getitem__, plan.sites),
        config.ranking.words,
    )
    for definition, entry in with_entries(plan, plan.layout.first_new_text_id):
        document = tantivy.Document()
        document.add_integer(fields.TEXT_ID, definition.text_id)
        steps = 0 if definition.is_instance else plan.usefulness[definition.number]
        for field, factor in weights(definition.importance, steps, rates).items():
            document.add_float(field, fields.weight_value(factor))
        is_leader = leaders.is_leader(definition.importance)
        document.add_unsigned(leaders.ORDER, not is_leader)
        if is_leader:
            document.add_text(*leaders.LEADER)
        places = tuple([place.module for place in definition.places])
        for field, text in terms.of(entry, definition.page, places):
            document.add_text(field, text)
        writer.add_document(document)
    writer.commit()
    writer.wait_merging_threads()
    return {}


def _open(folder: Path, base: str, contexts: list[Context]) -> tantivy.Index:
    # A worker that died may have left a start.
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    if not base:
        _start(folder, contexts)
    # tantivy never changes a file, so two generations can share them.
    for path in Path(base, "text").iterdir() if base else ():
        if path.suffix != ".lock":
            try:
                (folder / path.name).hardlink_to(path)
            except OSError:
                shutil.copy(path, folder)
    return tantivy.Index.open(str(folder))


def _start(folder: Path, contexts: list[Context]) -> None:
    builder = tantivy.SchemaBuilder()
    builder.add_integer_field(fields.TEXT_ID, fast=True, indexed=True)
    builder.add_unsigned_field(leaders.ORDER, fast=True)
    for name in fields.WEIGHTS:
        builder.add_float_field(name, fast=True)
    plain = dict.fromkeys([fields.SCOPE, leaders.LEADER.field], "basic")
    for name, detail in {**plain, **context_fields(contexts)}.items():
        builder.add_text_field(name, tokenizer_name="whitespace", index_option=detail)
    tantivy.Index(builder.build(), str(folder), sort_by_field=leaders.ORDER)
    # Only BM25 needs a field's lengths, which take a byte for each definition. The builder has no
    # switch for them.
    with_lengths = {
        fields.terms_field(context.name)
        for context in contexts
        if context.scoring == "bm25" or context.entries == PROSE or context.name == "description"
    }
    meta = read_json(str(folder / "meta.json"))
    for field in (field for field in meta["schema"] if field["type"] == "text"):
        field["options"]["indexing"]["fieldnorms"] = field["name"] in with_lengths
    (folder / "meta.json").write_bytes(msgspec.json.encode(meta))
