"""Writes the type index: each distinct signature as a row, and postings that find the rows."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import msgspec

from hayoo.index import typekeys
from hayoo.index.config import Config
from hayoo.index.meanings import Meanings
from hayoo.index.plan import Plan
from hayoo.index.tables import write_keyed_table, write_table
from hayoo.index.typekeys import BRANCHES, DEEPEST_PARENT, FIRST_NAME, MEANING_BITS
from hayoo.signatures.synonyms import expand
from hayoo.signatures.terms import Scheme, Term

_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder().decode


def write_types(plan: Plan, config: Config, folder: Path) -> dict[str, int]:
    meanings = Meanings(plan)
    written, counts = _read_signatures(plan, meanings)
    rows: dict[int, list[tuple[float, str, bool, list[int]]]] = defaultdict(list)
    instances: dict[int, list[tuple[Term, Term]]] = defaultdict(list)
    for (text, is_instance), hits in written.items():
        hits.sort(key=lambda hit: (-plan.hits[hit].importance, hit))
        importance = plan.hits[hits[0]].importance
        scheme = Scheme(*_decode(f"[{text}]"))
        expanded = expand(scheme, meanings.synonyms.get, typekeys.TUPLES.__contains__)
        group = typekeys.INSTANCE_GROUP if is_instance else len(scheme.arguments)
        rows[group].append((-importance, text, False, hits))
        if expanded:
            group = typekeys.INSTANCE_GROUP if is_instance else len(expanded.arguments)
            rows[group].append((-importance, _encode(expanded).decode()[1:-1], True, hits))
        context, _, head = expanded or scheme
        if is_instance and len(head) > 1 and head[0] >= 0:
            name = head[-1][0] >> MEANING_BITS if head[-1][0] >= 0 else -1
            instances[typekeys.instance_key(head[0], name)].append((context, head))

    ordered = [(group, sorted(rows[group])) for group in sorted(rows)]
    write_table(
        str(folder / "type-rows"),
        (
            f"[{text},{is_expanded:d},{hits}]".replace(" ", "").encode()
            for _, members in ordered
            for _, text, is_expanded, hits in members
        ),
    )
    importance_by_row = array("f", (-row[0] for _, members in ordered for row in members))
    sizes = [(group, len(members)) for group, members in ordered]
    classes = sorted({key >> 32 for key in instances})
    rows_by_hit = array("i", [-1]) * (2 * len(plan.hits))
    for number, (_, _, is_expanded, hits) in enumerate(r for _, rs in ordered for r in rs):
        for hit in hits:
            rows_by_hit[2 * hit + is_expanded] = number
    arrays = (importance_by_row, rows_by_hit, array("I", classes))
    write_table(str(folder / "type-groups"), [_encode(sizes), *(a.tobytes() for a in arrays)])
    write_keyed_table(
        str(folder / "type-postings"),
        (item for group, members in ordered for item in _postings(group, [m[1] for m in members])),
    )
    write_keyed_table(
        str(folder / "type-instances"),
        ((key, _encode(instances[key])) for key in sorted(instances)),
    )
    meanings.write(folder)
    return counts


def _read_signatures(
    plan: Plan, meanings: Meanings
) -> tuple[dict[tuple[str, bool], list[int]], dict[str, int]]:
    """Return the hits of each distinct signature, and how many signatures were parsed."""
    by_page = plan.hits_by_page()
    pending = []
    counts = {"signatures": 0, "unparsed signatures": 0}
    for page_number, _, page in plan.pages():
        for number in by_page.get(page_number, ()):
            hit = plan.hits[number]
            if hit.is_instance:
                pending.append((number, "instance", page.instances[hit.position][1]))
                continue
            entry, template = page.entries[hit.position], page.facts[hit.position].template
            if entry.signature:
                counts["signatures"] += 1
                counts["unparsed signatures"] += template is None
            elif entry.declaration:
                meanings.declare(number, entry.name, entry.kind)
            if template:
                pending.append((number, entry.kind, template))
    meanings.number_declarations()

    written: dict[tuple[str, bool], list[int]] = defaultdict(list)
    for number, kind, template in pending:
        text = meanings.fill(plan.hits[number].page, template)
        if kind in ("class", "synonym"):
            meanings.define(number, kind, Scheme(*_decode(f"[{text}]")))
        else:
            written[text, kind == "instance"].append(number)
    meanings.assume_prelude()
    return written, counts


def _postings(group: int, rows: list[str]) -> Iterator[tuple[int, bytes]]:
    """A posting list is a bitset where that is smaller, and otherwise an array of row numbers."""
    postings: dict[int, list[int]] = defaultdict(list)

    anywhere = typekeys.slot_key(group, typekeys.ANY_SLOT)
    names: set[int] = set()

    def post(term: Term, slot: int, path: int, row: int) -> None:
        head, count = term[0], len(term) - 1
        if head >= 0:
            names.add(head >> MEANING_BITS)
        if path:
            symbol = min(count, BRANCHES) if head < 0 else FIRST_NAME + (head >> MEANING_BITS)
            postings[typekeys.posting_key(slot, path, symbol)].append(row)
        for from_last in range(count):
            is_posted = 0 < path <= DEEPEST_PARENT and from_last < BRANCHES
            post(
                term[-1 - from_last], slot, is_posted and typekeys.child_path(path, from_last), row
            )

    for row, text in enumerate(rows):
        _, arguments, result = _decode(f"[{text}]")
        in_result = typekeys.shallow_heads(result)
        for slot, term in enumerate([result, *arguments]):
            slot_key = typekeys.slot_key(group, slot)
            post(term, slot_key, typekeys.ROOT, row)
            in_slot = typekeys.shallow_heads(term)
            for position, head in enumerate(in_slot):
                if head < 0 and head in in_slot[:position]:
                    symbol = typekeys.shared_symbol(position, in_slot.index(head), False)
                    postings[slot_key | symbol].append(row)
                if head < 0 and slot and head in in_result:
                    symbol = typekeys.shared_symbol(position, in_result.index(head), True)
                    postings[slot_key | symbol].append(row)
        for name in names:
            postings[anywhere | FIRST_NAME + name].append(row)
        names.clear()
    size = len(rows) // 8 + 1
    for key in sorted(postings):
        members = postings[key]
        # A bitset is also much quicker to load, so it is worth some more space.
        if 40 * len(members) < size:
            yield key, array("I", members).tobytes() + b"A"
        else:
            bits = bytearray(size)
            for row in members:
                bits[row >> 3] |= 1 << (row & 7)
            yield key, bytes(bits) + b"B"
