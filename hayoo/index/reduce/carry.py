"""Lets a small update keep the text index of the generation before it.

Each hit has a ticket, which is its number in the text index and lasts from one generation to the
next. A hit whose page and places are unchanged keeps its ticket, its document and its importance.
"""

from array import array
from collections.abc import Sequence
from pathlib import Path
from zlib import crc32

from hayoo.index.format.tables import Table, write_table
from hayoo.index.reduce.plan import Draft

# A smaller index is quick to write afresh.
_FEWEST_HITS = 30_000
# Once this share of the hits has changed, over however many updates, all is ranked afresh.
_MOST_CHURN = 0.2


def assign_tickets(draft: Draft, base: Path | None, folder: Path) -> None:
    keys = _keys(draft)
    for hit in draft.hits:
        hit.ticket = hit.number
    if base is not None and len(keys) >= _FEWEST_HITS:
        _carry(draft, keys, base)
    tickets = array("i", [hit.ticket for hit in draft.hits])
    numbers = array("i", [-1]) * max(draft.layout.first_new_ticket, max(tickets) + 1)
    for number, ticket in enumerate(tickets):
        numbers[ticket] = number
    write_table(str(folder / "tickets"), [values.tobytes() for values in (tickets, numbers, keys)])


def _carry(draft: Draft, keys: Sequence[int], base: Path) -> None:
    table, layout = Table(str(base / "tickets")), draft.layout
    tickets, issued = table.view(0).cast("i"), len(table.view(1).cast("i"))
    earlier = {key: number for number, key in enumerate(table.view(2).cast("q"))}
    matches = [earlier.pop(key, None) for key in keys]
    kept = len(matches) - matches.count(None)
    if (len(keys) - kept) + (issued - kept) > _MOST_CHURN * len(keys):
        return
    importance = Table(str(base / "constants")).view(0).cast("f")
    layout.base, layout.first_new_ticket = str(base), issued
    layout.spent_tickets = [tickets[number] for number in earlier.values()]
    for hit, match in zip(draft.hits, matches, strict=True):
        if match is None:
            hit.ticket = issued
            issued += 1
        else:
            hit.ticket, hit.importance = tickets[match], importance[match]


def _keys(draft: Draft) -> "array[int]":
    """Sum up all that goes into each hit's document. The hash of integers is not randomised."""
    layout = draft.layout
    sets: dict[str, list[str]] = {}
    for site in layout.sites:
        sets.setdefault(site.package, []).extend(site.sets)
    sites = [crc32(repr((site, sets[site.package])).encode()) for site in layout.sites]
    parts = [crc32(repr((Path(item.part).name, item.files)).encode()) for item in layout.inputs]
    modules = [sites[m.site] << 32 | crc32(m.name.encode()) for m in layout.modules]
    pages = [
        hash((parts[layout.input_of(n)], crc32(f"{m.file} {m.name} {m.language}".encode())))
        for n, m in enumerate(layout.modules[: layout.starts[-1]])
    ]
    return array(
        "q",
        (
            hash((pages[h.page], h.position, h.is_instance, *[modules[p.module] for p in h.places]))
            for h in draft.hits
        ),
    )
