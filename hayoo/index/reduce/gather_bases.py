"""Joins a class to its bases, where one page declares it and another says what it inherits."""

import posixpath
from collections.abc import Hashable

from msgspec.structs import replace

from hayoo.index.reduce.identity import BriefEntry
from hayoo.index.reduce.plan import Layout


def with_bases_gathered(entries: list[BriefEntry], layout: Layout) -> list[BriefEntry]:
    """A minor entry that has bases and no heading hands them to its namesake, and is dropped."""

    def key(entry: BriefEntry) -> Hashable:
        module = layout.modules[entry.page]
        return module.site, module.name, entry.parent, entry.name, entry.kind

    def gathered(entry: BriefEntry) -> BriefEntry:
        if not entry.is_declaration or not (other := apart.get(key(entry))):
            return entry
        here, there = (posixpath.dirname(f"/{layout.modules[e.page].file}") for e in (entry, other))
        way = posixpath.relpath(there, here)
        bases = (
            (relation, name, posixpath.join(way, href) if href and "://" not in href else href)
            for relation, name, href in other.bases
        )
        return replace(entry, bases=tuple(bases))

    apart = {key(entry): entry for entry in entries if _has_only_bases(entry)}
    return [gathered(each) for each in entries if not _has_only_bases(each)] if apart else entries


def _has_only_bases(entry: BriefEntry) -> bool:
    return bool(entry.bases) and entry.is_minor and not (entry.is_declaration or entry.signature)
