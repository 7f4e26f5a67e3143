"""Writes the type index: each distinct signature as a row, and postings that find the rows."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from hayoo.index import typekeys
from hayoo.index.config import Config
from hayoo.index.facts import Template
from hayoo.index.meanings import Meanings
from hayoo.index.plan import Linker, Plan
from hayoo.index.tables import write_keyed_table, write_table
from hayoo.index.typekeys import BRANCHES, DEEPEST_PARENT, FIRST_NAME, MEANING_BITS
from hayoo.languages import CONTAINERS
from hayoo.signatures.notations import TYPED_LANGUAGES, notation
from hayoo.signatures.synonyms import expand
from hayoo.signatures.terms import Scheme, Term

_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder().decode


class _Gathered(NamedTuple):
    """What one language has: its declared types, and each hit's parsed signatures."""

    meanings: Meanings
    templates: list[tuple[int, Template]]


def write_types(plan: Plan, config: Config, folder: Path) -> dict[str, Any]:
    languages, counts = _gather(plan)
    typed = []
    for language in TYPED_LANGUAGES:
        if language in languages:
            meanings, templates = languages.pop(language)
            settings = config.ranking.languages.get(language)
            if written := _number(plan, meanings, templates, settings.alike if settings else []):
                (folder / "types" / language).mkdir(parents=True)
                _write(plan, meanings, written, folder / "types" / language)
                typed.append(language)
    return {"counts": counts, "typed_languages": typed}


def _write(
    plan: Plan, meanings: Meanings, written: dict[tuple[str, bool], list[int]], folder: Path
) -> None:
    rows: dict[int, list[tuple[float, str, bool, list[int]]]] = defaultdict(list)
    instances: dict[int, list[tuple[Term, Term]]] = defaultdict(list)
    for (text, is_instance), hits in written.items():
        hits[:] = sorted(set(hits), key=lambda hit: (-plan.hits[hit].importance, hit))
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
        str(folder / "rows"),
        (
            f"[{text},{is_expanded:d},{hits}]".replace(" ", "").encode()
            for _, members in ordered
            for _, text, is_expanded, hits in members
        ),
    )
    importance_by_row = array("f", (-row[0] for _, members in ordered for row in members))
    sizes = [(group, len(members)) for group, members in ordered]
    classes = sorted({key >> 32 for key in instances})
    pairs = sorted(
        hit << 32 | number
        for number, (*_, hits) in enumerate(row for _, members in ordered for row in members)
        for hit in hits
    )
    arrays = (importance_by_row, array("Q", pairs), array("I", classes))
    write_table(str(folder / "groups"), [_encode(sizes), *(a.tobytes() for a in arrays)])
    write_keyed_table(
        str(folder / "postings"),
        (item for group, members in ordered for item in _postings(group, [m[1] for m in members])),
    )
    write_keyed_table(
        str(folder / "instances"),
        ((key, _encode(instances[key])) for key in sorted(instances)),
    )
    meanings.write(folder)


def _gather(plan: Plan) -> tuple[dict[str, _Gathered], dict[str, int]]:
    by_page, linker = plan.hits_by_page(), Linker(plan)
    languages: dict[str, _Gathered] = {}
    counts = {"signatures": 0, "unparsed signatures": 0}
    for page_number, page in plan.pages(by_page):
        if page.language not in TYPED_LANGUAGES:
            continue
        if page.language not in languages:
            languages[page.language] = _Gathered(Meanings(plan, linker, page.language), [])
        meanings, templates = languages[page.language]
        for number in by_page.get(page_number, ()):
            hit = plan.hits[number]
            if hit.is_instance:
                templates.append((number, page.instances[hit.position][1]))
                continue
            entry, parsed = page.entries[hit.position], page.facts[hit.position].templates
            if entry.signature:
                counts["signatures"] += parsed != ()
                counts["unparsed signatures"] += parsed is None
            elif entry.declaration and entry.kind not in (*CONTAINERS, "macro"):
                meanings.declare(number, entry.name, entry.kind)
            templates += [(number, template) for template in parsed or ()]
    return languages, counts


def _number(
    plan: Plan, meanings: Meanings, templates: list[tuple[int, Template]], alike: list[str]
) -> dict[tuple[str, bool], list[int]]:
    """Return the hits of each distinct signature, which says whether it is an instance."""
    meanings.number_declarations()
    written: dict[tuple[str, bool], list[int]] = defaultdict(list)
    for number, template in templates:
        hit = plan.hits[number]
        text = meanings.fill(hit.page, template)
        if template.role == "value":
            written[text, hit.is_instance].append(number)
        else:
            meanings.define(number, template.role, Scheme(*_decode(f"[{text}]")))
    for alias in alike:
        meanings.assume(alias)
    if not notation(meanings.language).may_omit_arguments:
        return written
    schemes = [Scheme(*_decode(f"[{text}]")) for text, _ in written]
    padded: dict[tuple[str, bool], list[int]] = defaultdict(list)
    for scheme, hits in zip(meanings.even_out(schemes), written.values(), strict=True):
        padded[_encode(scheme).decode()[1:-1], False] += hits
    return padded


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
