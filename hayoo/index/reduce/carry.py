"""Lets a small update keep the text index of the generation before it.

A definition's number changes with each build, so the text index knows it by another: its text id.
A definition whose page and places are unchanged keeps its text id, its document and its importance.
"""

from array import array
from collections.abc import Sequence
from pathlib import Path
from zlib import crc32

from hayoo.index.format.tables import Table
from hayoo.index.format.text_ids import TextIds, read_text_ids, write_text_ids
from hayoo.index.publish import plan_of
from hayoo.index.reduce.plan import Definition, Draft

# A smaller index is quick to write afresh.
_FEWEST_DEFINITIONS = 30_000
# Once this share of the definitions has changed, over however many updates, all is ranked afresh.
_MOST_CHURN = 0.2
# The file of a plan that has a hash of each definition.
KEYS = "keys"


def is_worth_carrying(definitions: int) -> bool:
    return definitions >= _FEWEST_DEFINITIONS


def assign_text_ids(draft: Draft, base: Path | None, folder: Path) -> None:
    """`base` must have a whole plan."""
    keys, text_ids = _keys(draft), TextIds([], [])
    (plan_of(folder) / KEYS).write_bytes(keys.tobytes())
    for definition in draft.definitions:
        definition.text_id = definition.number
    if base is not None and is_worth_carrying(len(keys)):
        _carry(draft, keys, base)
    if draft.layout.base:
        of_number = [definition.text_id for definition in draft.definitions]
        numbers = [-1] * max(draft.layout.first_new_text_id, max(of_number) + 1)
        for number, text_id in enumerate(of_number):
            numbers[text_id] = number
        text_ids = TextIds(of_number, numbers)
    write_text_ids(str(folder), text_ids)


def read_keys(plan: Path) -> "array[int]":
    return array("q", (plan / KEYS).read_bytes())


def _carry(draft: Draft, keys: Sequence[int], base: Path) -> None:
    earlier_keys, layout = read_keys(plan_of(base)), draft.layout
    text_ids, numbers = read_text_ids(str(base), len(earlier_keys))
    earlier, issued = {key: number for number, key in enumerate(earlier_keys)}, len(numbers)
    matches = [earlier.pop(key, None) for key in keys]
    kept = len(matches) - matches.count(None)
    if (len(keys) - kept) + (issued - kept) > _MOST_CHURN * len(keys):
        return
    importance = Table(str(base / "constants")).view(0).cast("f")
    layout.base, layout.first_new_text_id = str(base), issued
    spent = set(range(len(text_ids))).difference(matches)
    layout.spent_text_ids = [text_ids[number] for number in sorted(spent)]
    for definition, match in zip(draft.definitions, matches, strict=True):
        if match is None:
            definition.text_id = issued
            issued += 1
        else:
            definition.text_id, definition.importance = text_ids[match], importance[match]


def _keys(draft: Draft) -> "array[int]":
    """Hash what gives each definition its terms. Hashes of integers are repeatable."""
    layout = draft.layout
    sets: dict[str, list[str]] = {}
    for site in layout.sites:
        sets.setdefault(site.package, []).extend(site.sets)
    sites = [
        crc32(repr((site, sets[site.package], notes)).encode())
        for site, notes in zip(layout.sites, layout.version_notes, strict=True)
    ]
    parts = [
        crc32(repr((Path(i.part).name, i.files, *i.translated.items())).encode())
        for i in layout.inputs
    ]
    modules = [sites[m.site] << 32 | crc32(m.name.encode()) for m in layout.modules]
    pages = [
        hash((parts[layout.input_of(n)], crc32(f"{m.file} {m.name} {m.language}".encode())))
        for n, m in enumerate(layout.modules[: layout.starts[-1]])
    ]

    def key(each: Definition) -> int:
        places = [modules[place.module] for place in each.places]
        lenders = [(pages[page], at) for page, at in each.loan.lenders] if each.loan else ()
        return hash((pages[each.page], each.position, each.is_instance, *places, *lenders))

    return array("q", map(key, draft.definitions))
