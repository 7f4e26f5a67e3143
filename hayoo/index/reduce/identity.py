"""Decides which entries on different pages are one definition, re-exported."""

import re
from collections.abc import Hashable, Iterator
from functools import cache
from os.path import commonprefix
from typing import Any

import msgspec

from hayoo.index.format.sites import plain_anchor
from hayoo.index.map.parts import PagePart
from hayoo.index.reduce.linker import Linker
from hayoo.index.reduce.plan import Layout
from hayoo.model.kinds import HASKELL, SECTION


class Sighting(msgspec.Struct, frozen=True, gc=False):
    """An entry on one page, cut down to what merging and ranking need."""

    page: int
    position: int
    name: str
    kind: str
    anchor: str
    signature: str
    source: str
    is_deprecated: bool
    shape: int
    doc: int
    links: tuple[str, ...]
    parent: str
    is_minor: bool
    # Of a type or class.
    is_declaration: bool


class Definition(msgspec.Struct, gc=False):
    # The site that defines it, as far as source links tell.
    site: int | None
    sightings: list[Sighting]


def sightings_of(number: int, page: PagePart, pool: dict[Any, Any]) -> Iterator[Sighting]:
    """`pool` lets equal values share their memory."""
    share, is_haskell = pool.setdefault, page.language == HASKELL
    for position, (entry, facts) in enumerate(zip(page.entries, page.facts, strict=True)):
        source, signature = entry.source, entry.signature
        if is_haskell:
            source = source.partition("#")[0]
        else:
            # rustdoc links a re-export to the published copy, and there to its first line alone.
            path, _, lines = source.rpartition("src/")[2].lstrip("./").partition("#")
            source = lines and f"{path}#{re.sub(r'(?<=[0-9])-.*', '', lines)}"
        links = pool.get(facts.links)
        if links is None:
            links = tuple(map(share, facts.links, facts.links))
            pool[links] = links
        yield Sighting(
            page=number,
            position=position,
            name=share(entry.name, entry.name),
            kind=share(entry.kind, entry.kind),
            anchor=share(entry.anchor, entry.anchor),
            signature=share(signature, signature),
            source=share(source, source),
            # A constraint with a message exists to make the compiler refuse the function.
            is_deprecated=bool(entry.deprecated) or (is_haskell and '" =>' in signature),
            shape=facts.signature,
            doc=facts.doc,
            links=links,
            parent=share(entry.parent, entry.parent),
            is_minor=entry.is_minor,
            is_declaration=bool(entry.declaration) and not signature,
        )


def merge(sightings: list[Sighting], linker: Linker) -> list[Definition]:
    """A source link that names a file settles identity. Failing that, signature and docs do."""
    modules = linker.layout.modules
    definitions: dict[Hashable, Definition] = {}
    by_name: dict[tuple[int | None, str], list[Definition]] = {}
    by_content: dict[tuple[str, int, int], Definition] = {}
    vague: list[tuple[Sighting, int | None]] = []

    def define(key: Hashable, site: int | None, seen: Sighting, anchor: str) -> None:
        if (definition := definitions.get(key)) is not None:
            definition.sightings.append(seen)
            return
        definitions[key] = definition = Definition(site, [seen])
        # Only the names that some vague entry has are ever looked up.
        if seen.name in vague_names:
            by_name.setdefault((site, anchor), []).append(definition)
            by_content.setdefault((seen.anchor, seen.shape, seen.doc), definition)

    @cache
    def follow(here: int, source: str) -> tuple[int | None, Hashable]:
        """Return the site that a source link leads to, and the file if it names one."""
        site, file = linker.finder.follow(here, source)
        if not file.removeprefix("src/"):
            return site, None
        return site, source if site is None else (site, file.replace(".", "-"))

    haskell = (seen for seen in sightings if modules[seen.page].language == HASKELL)
    vague_names = {s.name for s in haskell if not follow(modules[s.page].site, s.source)[1]}
    for seen in sightings:
        here = modules[seen.page].site
        if not seen.anchor or modules[seen.page].language != HASKELL:
            identity = _plain_identity(seen, linker.layout)
            # Overloads on one page stay apart, even if they have one source link.
            if identity in definitions and definitions[identity].sightings[-1].page == seen.page:
                identity = seen.page, seen.position
            definitions.setdefault(identity, Definition(here, [])).sightings.append(seen)
            continue
        site, file = follow(here, seen.source)
        if file:
            anchor = plain_anchor(seen.anchor)
            define((file, anchor), site, seen, anchor)
        else:
            vague.append((seen, site))

    # A package's own pages go first, so that its re-exporters find its definitions.
    vague.sort(key=lambda pair: modules[pair[0].page].site != pair[1])
    for seen, site in vague:
        anchor = plain_anchor(seen.anchor)
        if seen.source:
            match = _best_match(seen, by_name.get((site, anchor), []), linker)
        else:
            match = by_content.get((seen.anchor, seen.shape, seen.doc)) if seen.doc else None
            if match and not _same_types(seen, match.sightings[0], linker):
                match = None
        if match:
            match.sightings.append(seen)
        else:
            # With no docs and no source, only the types that it links to tell namesakes apart.
            scope = seen.source if site is None else site
            links = None if seen.source else _linked_pages(seen, linker)
            define((scope, anchor, seen.shape, seen.doc, links), site, seen, anchor)
    return list(definitions.values())


def _plain_identity(seen: Sighting, layout: Layout) -> Hashable:
    """Outside Haddock, a source link names a line. A section is known by its text."""
    module = layout.modules[seen.page]
    site = layout.sites[module.site]
    if seen.kind == "package":
        return site.package, site.language
    if seen.kind == SECTION and seen.doc:
        return module.site, seen.name, seen.doc
    if seen.source and seen.kind != "module":
        # A macro defines many methods on one line.
        return site.folder, seen.source, seen.parent, seen.name, seen.kind, seen.anchor
    # Doxygen shows a function under both its file and its namespace.
    if seen.anchor and seen.kind != SECTION:
        return module.site, module.name, seen.parent, seen.name, seen.anchor, seen.shape, seen.doc
    return seen.page, seen.position


def _linked_pages(seen: Sighting, linker: Linker) -> tuple[object, ...]:
    """A type's link to itself says nothing of where it is from, unless it is all there is."""
    links = [link for link in seen.links if "#t" in link and not (seen.doc and link[0] == "#")]
    return tuple((linker.page(seen.page, to), plain_anchor(to.partition("#")[2])) for to in links)


def _same_types(seen: Sighting, other: Sighting, linker: Linker) -> bool:
    """Haddock links a type to one page throughout a package, but not across packages."""
    modules = linker.layout.modules
    if modules[seen.page].site != modules[other.page].site:
        return True
    return _linked_pages(seen, linker) == _linked_pages(other, linker)


def _best_match(seen: Sighting, namesakes: list[Definition], linker: Linker) -> Definition | None:
    modules = linker.layout.modules

    def agreement(definition: Definition) -> tuple[bool, bool, int]:
        others = definition.sightings[:8]
        # Lazy and strict variants agree in all else: `RIO.Text.Lazy` goes with `Data.Text.Lazy`.
        endings = (
            commonprefix([modules[seen.page].name[::-1], modules[other.page].name[::-1]])
            for other in others
        )
        return (
            any(seen.doc and other.doc == seen.doc for other in others),
            any(other.shape == seen.shape for other in others),
            max(map(len, endings)),
        )

    best = max(namesakes, key=agreement, default=None)
    if best is None:
        return None
    # GHC reprints a re-exported type with other variables and kinds, so one namesake is enough.
    is_only = len(namesakes) == 1 and not seen.doc and not best.sightings[0].doc
    return best if is_only or any(agreement(best)[:2]) else None
