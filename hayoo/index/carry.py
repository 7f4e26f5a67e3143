"""Lets a small update keep the text index of the generation before it.

Each hit has a ticket, which is its number in the text index and lasts from one generation to the
next. A hit whose page and places are unchanged keeps its ticket, its document and its importance.
"""

from array import array
from pathlib import Path
from zlib import crc32

from hayoo.index.plan import Plan
from hayoo.index.tables import Table, write_table

# A smaller index is quick to write afresh.
_FEWEST_HITS = 30_000
# Once this share of the hits has changed, over however many updates, all is ranked afresh.
_MOST_CHURN = 0.2


def assign_tickets(plan: Plan, base: Path | None, folder: Path) -> None:
    keys = _keys(plan)
    plan.tickets = list(range(len(keys)))
    if base is not None and len(keys) >= _FEWEST_HITS:
        _carry(plan, keys, base)
    numbers = array("i", [-1]) * max(plan.first_new_ticket, max(plan.tickets) + 1)
    for number, ticket in enumerate(plan.tickets):
        numbers[ticket] = number
    arrays = array("i", plan.tickets), numbers, array("q", keys)
    write_table(str(folder / "tickets"), [values.tobytes() for values in arrays])


def _carry(plan: Plan, keys: list[int], base: Path) -> None:
    table = Table(str(base / "tickets"))
    tickets, issued = table.view(0).cast("i"), len(table.view(1).cast("i"))
    earlier = {key: number for number, key in enumerate(table.view(2).cast("q"))}
    matches = [earlier.pop(key, None) for key in keys]
    kept = len(matches) - matches.count(None)
    if (len(keys) - kept) + (issued - kept) > _MOST_CHURN * len(keys):
        return
    importance = Table(str(base / "constants")).view(0).cast("f")
    plan.base, plan.first_new_ticket = str(base), issued
    plan.spent_tickets = [tickets[number] for number in earlier.values()]
    for number, match in enumerate(matches):
        if match is None:
            plan.tickets[number] = issued
            issued += 1
        else:
            plan.tickets[number], plan.hits[number].importance = tickets[match], importance[match]


def _keys(plan: Plan) -> list[int]:
    """Sum up all that goes into each hit's document. The hash of integers is not randomised."""
    sets: dict[str, list[str]] = {}
    for site in plan.sites:
        sets.setdefault(site.package, []).extend(site.sets)
    sites = [crc32(repr((site, sets[site.package])).encode()) for site in plan.sites]
    parts = [crc32(repr((Path(item.part).name, item.files)).encode()) for item in plan.inputs]
    modules = [sites[m.site] << 32 | crc32(m.name.encode()) for m in plan.modules]
    pages = [
        hash((parts[plan.input_of(n)], crc32(f"{m.file} {m.name} {m.language}".encode())))
        for n, m in enumerate(plan.modules[: plan.starts[-1]])
    ]
    return [
        hash(
            (
                pages[hit.page],
                hit.position,
                hit.is_instance,
                *[modules[p.module] for p in hit.places],
            )
        )
        for hit in plan.hits
    ]
