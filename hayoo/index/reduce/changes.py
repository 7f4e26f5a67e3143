"""Finds the definitions that were added, changed or removed in a few packages.

It merges their old entries and their new ones, apart from the rest of the index, and compares the
two. That is the whole change only if no other package has a share in it, which is checked.
"""

from collections import Counter
from collections.abc import Iterator
from os.path import basename, getsize
from typing import Any, NamedTuple

from hayoo.index.map.facts import Facts
from hayoo.index.map.parts import PagePart, PartHubs, PartPages, read_part
from hayoo.index.reduce.gather_bases import with_bases_gathered
from hayoo.index.reduce.identity import brief_entries, merge
from hayoo.index.reduce.linker import Linker
from hayoo.index.reduce.placing import Placer
from hayoo.index.reduce.plan import Definition, Layout, Plan, require, with_stand_in
from hayoo.index.reduce.version_notes import notes_on
from hayoo.model.entry import Entry
from hayoo.model.kinds import CONTAINERS, PROSE

# An entry's page, anchor, kind, parent and name, and how many before it have those too.
Key = tuple[int, str, str, str, str, int]
# Beyond this share of all parts, a merge is quicker than comparing, unless they are small anyway.
_MOST_COMPARED, _FEW_BYTES = 0.3, 2_000_000


class Merged(NamedTuple):
    """A definition, as far as its own package shows it."""

    definition: Definition
    # The one that stands for it comes first.
    entries: dict[Key, tuple[Entry, Facts]]
    # The site that its source link leads to.
    site: int | None

    @property
    def own(self) -> tuple[Entry, Facts]:
        return next(iter(self.entries.values()))


class Change(NamedTuple):
    # Either is None where it was added or removed. The old one has its number.
    old: Merged | None
    new: Merged | None


class Changes:
    def __init__(self, earlier: Plan, layout: Layout) -> None:
        self._layout, self.linker = earlier.layout, Linker(earlier.layout, earlier.anchors)
        self.inputs = _changed_inputs(earlier.layout, layout)
        self.sites = {layout.inputs[number].site for number in self.inputs}
        old, new = self._pages(earlier.layout.inputs), self._pages(layout.inputs)
        require(
            list(map(_outline, old.values())) == list(map(_outline, new.values())),
            "a module, an instance or a re-export changed",
        )
        require(
            _guides(earlier.layout, self.inputs) == _guides(layout, self.inputs), "a guide changed"
        )
        # All that these pages have the content of, by page and position.
        self.stored = {
            (each.page, each.position): each
            for number in self.inputs
            for page in earlier.definitions_of(number)
            for each in page
            if not each.is_instance
        }
        before, after = self._merged(old), self._merged(new)
        self.found = [
            self._checked(before.get(key), after.get(key))
            for key in sorted(before.keys() | after.keys())
            if key not in before or key not in after or before[key].entries != after[key].entries
        ]
        self.found.sort(key=lambda change: _page_order(change.new))
        _require_overloads_in_order(before, after)
        positions = {key: at for number, page in new.items() for at, key in _keys(number, page)}
        # From an old position on a page to the new one.
        self.moves = {
            (number, at): positions.get(key)
            for number, page in old.items()
            for at, key in _keys(number, page)
        }

    def _pages(self, inputs: list[PartPages]) -> dict[int, PagePart]:
        return {
            number: with_stand_in(page) if stands_in else page
            for source in self.inputs
            for number, (_, stands_in, page) in enumerate(
                inputs[source].pages(PagePart), self._layout.starts[source]
            )
        }

    def _merged(self, pages: dict[int, PagePart]) -> dict[Key, Merged]:
        layout, placer, pool = self._layout, Placer(self._layout), dict[Any, Any]()
        keys = {number: dict(_keys(number, page)) for number, page in pages.items()}
        entries = [
            entry
            for number, page in pages.items()
            for entry in brief_entries(
                number, page, layout.sites[layout.modules[number].site].is_code, pool
            )
        ]
        found = {}
        for group in merge(with_bases_gathered(entries, layout), self.linker):
            definition = placer.place(group)
            shown = {
                keys[page][at]: (pages[page].entries[at], pages[page].facts[at])
                for page, at in ((each.page, each.position) for each in group.entries)
            }
            found[next(iter(shown))] = Merged(definition, shown, group.site)
        return found

    def _checked(self, old: Merged | None, new: Merged | None) -> Change:
        require(_structure(old) == _structure(new), "a type or a module changed")
        require(not new or new.site in (None, *self.sites), "a re-export changed")
        if old:
            stored = self.stored.get((old.definition.page, old.definition.position))
            require(stored and stored.places == old.definition.places, "another package has it too")
            old = old._replace(definition=stored or old.definition)
        return Change(old, new)


def _changed_inputs(earlier: Layout, layout: Layout) -> list[int]:
    """Return all the inputs of the sites that changed."""

    def outline(each: Layout) -> list[object]:
        inputs = [
            (i.site, i.prefix, [*i.files.items()], i.stand_in, i.translated) for i in each.inputs
        ]
        return [each.sites, inputs, [i.documents for i in each.inputs]]

    require(outline(earlier) == outline(layout), "a package or a page came or went")
    pairs = zip(earlier.inputs, layout.inputs, strict=True)
    # An index that was copied has the same parts in another folder.
    sites = {new.site for old, new in pairs if basename(old.part) != basename(new.part)}
    documenting = (each for each in layout.inputs if layout.sites[each.site].language != PROSE)
    twins = {
        site for each in documenting if each.documents for site in (each.site, *each.documents)
    }
    require(sites and sites.isdisjoint(twins), "a package has both docs and code")
    changed = [number for number, each in enumerate(layout.inputs) if each.site in sites]
    sizes = [getsize(each.part) for each in layout.inputs]
    most = max(_MOST_COMPARED * sum(sizes), _FEW_BYTES)
    require(sum(sizes[number] for number in changed) <= most, "too many packages changed")
    return changed


def _guides(layout: Layout, inputs: list[int]) -> list[object]:
    """Entries link to the sections that use them, so those must stay where they are."""
    parts = [read_part(layout.inputs[number].part, PartHubs) for number in inputs]
    pages = (page for part in parts for page in (part.hubs | part.guides).items())
    return [
        (file, hub.anchor, hub.headings) for file, hubs in pages for hub in hubs if hub.headings
    ]


def _page_order(merged: Merged | None) -> tuple[int, int]:
    return (merged.definition.page, merged.definition.position) if merged else (0, 0)


def _require_overloads_in_order(before: dict[Key, Merged], after: dict[Key, Merged]) -> None:
    """They are shown in the order of their numbers, and a new one gets the highest."""
    added = set()
    for key in sorted(after, key=lambda key: _page_order(after[key])):
        page, _, _, parent, name, _ = key
        if key in before:
            require((page, parent, name) not in added, "an overload came before another")
        else:
            added.add((page, parent, name))


def _outline(page: PagePart) -> object:
    # A base that stands apart from its class is no definition of its own.
    bases = [(entry.name, entry.bases) for entry in page.entries if entry.bases]
    is_deprecated = [bool(entry.deprecated) for entry in page.entries if entry.kind == "module"]
    return (
        page.language,
        page.module,
        page.instances,
        page.reexports,
        [*notes_on(page)],
        bases,
        is_deprecated,
    )


def _keys(number: int, page: PagePart) -> Iterator[tuple[int, Key]]:
    seen: Counter[tuple[str, str, str, str]] = Counter()
    for position, entry in enumerate(page.entries):
        names = entry.anchor, entry.kind, entry.parent, entry.name
        seen[names] += 1
        yield position, (number, *names, seen[names])


def _structure(merged: Merged | None) -> object:
    """Return what other definitions may depend on."""
    if merged is None:
        return None
    entry, facts = merged.own
    declared = [each for each in facts.templates or () if each.role != "value"]
    is_type = entry.kind in CONTAINERS or (entry.declaration and not entry.signature)
    if not (is_type or declared or facts.lineage):
        return None
    return bool(is_type), merged.definition.places, declared, facts.lineage
