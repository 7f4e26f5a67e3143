"""The map half of a build: one folder of pages becomes one part file."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec
import zstandard

from hayoo import __version__
from hayoo.common import entry_points
from hayoo.common.errors import PageError, SourceError
from hayoo.index.map.aliases import aliases_in, commonest
from hayoo.index.map.extraction import extract_pages
from hayoo.index.map.facts import Facts, Template, facts_of, templates
from hayoo.index.map.hubs import Hub, hubs_of
from hayoo.index.map.members import with_members_in_types
from hayoo.index.map.packages import PackageHeader, group_pages
from hayoo.index.publish import write_atomically
from hayoo.index.workers import Shared
from hayoo.languages import language
from hayoo.model.entry import Entry, ExtractedPage, Instance, Link
from hayoo.model.kinds import PROSE
from hayoo.readers.html.chain import Chain
from hayoo.sources.pages import Folder

# Raise this when a part's layout, or what extraction puts in it, changes.
_PART_FORMAT = 8
Record = TypeVar("Record")


class PagePart(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """What one page has of one module, in one language."""

    language: str
    module: str
    entries: list[Entry]
    facts: list[Facts]
    instances: list[tuple[Instance, Template]] = []
    reexports: list[tuple[str, str]] = []


class PageText(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """A view of a `PagePart` that leaves the types undecoded."""

    language: str
    module: str
    entries: list[Entry]
    facts: msgspec.Raw
    instances: list[tuple[tuple[str, tuple[Link, ...], str, str, str], msgspec.Raw]]


class PageTypes(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """A view of a `PagePart` that leaves the text undecoded."""

    language: str
    module: str
    entries: msgspec.Raw
    facts: list[Facts]
    instances: list[tuple[msgspec.Raw, Template]]


Content = TypeVar("Content", PagePart, PageText, PageTypes)


class Pages(msgspec.Struct, Generic[Content], frozen=True):
    pages: dict[str, list[Content]]


class Skip(msgspec.Struct, array_like=True, frozen=True):
    file: str
    reason: str
    message: str
    # Its generator is known, and it simply has no entries.
    is_sound: bool = False


class PartSummary(msgspec.Struct, frozen=True):
    packages: list[PackageHeader]
    skipped: list[Skip]
    # How many of its pages, skipped guides among them, give each alias.
    aliases: dict[str, int] = {}
    # Some of its skipped pages have links or examples.
    has_guides: bool = False


class Part(PartSummary, frozen=True, kw_only=True):
    pages: dict[str, list[PagePart]]
    # Each page's size in bytes, and when it was last changed.
    stats: dict[str, tuple[int, float]]
    # By page: of those that are indexed, and of those that are skipped.
    hubs: dict[str, list[Hub]] = {}
    guides: dict[str, list[Hub]] = {}


class PartHubs(msgspec.Struct, frozen=True):
    """A view of a `Part`."""

    hubs: dict[str, list[Hub]] = {}
    guides: dict[str, list[Hub]] = {}


class Guides(msgspec.Struct, frozen=True):
    """A part whose skipped pages tell of a site's entries."""

    part: str
    site: int
    prefix: str


class PartPages(msgspec.Struct, frozen=True):
    """The pages that one site takes from a part."""

    part: str
    site: int
    # From the site's root to the part's folder.
    prefix: str
    # With the factor that the policies put on the importance of each.
    files: dict[str, float]
    # The page that stands in for a missing contents page, if it is one of these.
    stand_in: str
    # Pages of which only the sections in one language are taken. Another translation has the rest.
    translated: dict[str, str] = {}
    # The sites of source code that these pages describe.
    documents: tuple[int, ...] = ()

    def pages(self, view: type[Content]) -> Iterator[tuple[str, bool, Content]]:
        """Yield each page's file, whether it stands in, and as much of it as `view` has."""
        record: Any = Pages[view]  # type: ignore[valid-type]
        pages = read_part(self.part, record).pages
        for file in self.files:
            taken = (p for p in pages[file] if self.translated.get(file) in (None, p.language))
            for number, page in enumerate(taken):
                yield file, file == self.stand_in and not number, page


def chains_key(chains: Sequence[Chain]) -> str:
    return digest([_PART_FORMAT, __version__, chains, *entry_points.versions()])


def part_key(folder: Folder, chains: str, with_prose: bool) -> str:
    place = folder.identity or str(folder.path)
    stamps = [page[:3] for page in folder.pages]
    library = folder.library
    described = [library.name, library.version, library.settings] if library else []
    return digest([chains, with_prose, place, stamps, *described, *(folder.docset or ())])


def digest(value: object) -> str:
    return hashlib.blake2b(msgspec.msgpack.encode(value), digest_size=12).hexdigest()


def read_part(path: str | Path, record: type[Record]) -> Record:
    return msgspec.msgpack.decode(zstandard.decompress(Path(path).read_bytes()), type=record)


def write_part(path: Path, content: object) -> None:
    compressor = zstandard.ZstdCompressor(level=1, write_checksum=True)
    # No sync: a part that a power cut spoils fails its checksum, and is made again.
    write_atomically(path, compressor.compress(msgspec.msgpack.encode(content)), is_synced=False)


def extract_folder(
    folder: Folder, chains: Shared[list[Chain]], with_prose: bool, target: Path
) -> PartSummary:
    if not os.path.exists(home := os.path.dirname(folder.pages[0].body) or folder.path):
        raise SourceError(f"{home} has gone since it was listed, or a worker cannot see it.")
    extracts: dict[str, ExtractedPage] = {}
    skipped = []
    closed = set()
    guides = {}
    votes: Counter[str] = Counter()
    for file, extract, has_end in extract_pages(folder, chains.value, with_prose):
        if isinstance(extract, PageError):
            skipped.append(Skip(file, extract.reason, str(extract)))
            continue
        votes.update(aliases_in(extract.examples))
        if extract.skipped:
            is_of_generator = extract.contents != PROSE or not extract.guides
            skipped.append(Skip(file, extract.skipped, extract.skipped, is_of_generator))
            if cited := hubs_of(extract):
                guides[file] = cited
        else:
            extracts[file] = extract
            if has_end:
                closed.add(file)
    extracts = with_members_in_types(extracts)
    headers = []
    pages: dict[str, list[PagePart]] = {}
    for header in group_pages(folder.path, extracts, folder.docset):
        listed = _instances_by_page({file: extracts[file] for file in header.files})
        own = {f: list(_page_parts(extracts[f], listed.get(f, []))) for f in header.files}
        unclosed = [file for file in header.files if file not in closed]
        headers.append(msgspec.structs.replace(header, checksum=_checksum(own), unclosed=unclosed))
        pages |= own
    # A library's page need not be one of its files.
    stats = dict.fromkeys(pages, (0, 0.0)) | {p.name: (p.size, p.modified) for p in folder.pages}
    aliases = commonest(votes)
    hubs = {file: cited for file in pages if (cited := hubs_of(extracts[file]))}
    summary = headers, skipped, aliases, bool(guides)
    write_part(target, Part(*summary, pages=pages, stats=stats, hubs=hubs, guides=guides))
    return PartSummary(*summary)


def _checksum(pages: dict[str, list[PagePart]]) -> str:
    parts = (part for page in pages.values() for part in page)
    pairs = (pair for part in parts for pair in zip(part.entries, part.facts, strict=True))
    return digest([(entry.name, facts.signature, facts.doc) for entry, facts in pairs])


def _instances_by_page(extracts: dict[str, ExtractedPage]) -> dict[str, list[Instance]]:
    """Keep each instance once, on the page of the module that defines it if that lists it."""
    chosen: dict[tuple[str, str], tuple[str, Instance]] = {}
    for file, extract in extracts.items():
        for instance in extract.instances:
            key = instance.text, instance.module or extract.module
            if key not in chosen or instance.module == extract.module:
                chosen[key] = file, instance
    by_page: dict[str, list[Instance]] = {}
    for file, instance in chosen.values():
        by_page.setdefault(file, []).append(instance)
    return by_page


def _page_parts(extract: ExtractedPage, instances: list[Instance]) -> Iterator[PagePart]:
    by_home: dict[tuple[str, str], list[Entry]] = {}
    for home, entry in zip(extract.homes, extract.entries, strict=True):
        by_home.setdefault(home, []).append(entry)
    reexports = extract.reexports
    for (name, module), entries in by_home.items():
        rules = language(name)
        facts = [facts_of(entry, rules, module) for entry in entries]
        parsed = ((i, templates(rules, "value", i.text, i.links)) for i in instances)
        typed = [(instance, found[0]) for instance, found in parsed if found]
        yield PagePart(name, module, entries, facts, typed, reexports)
        instances, reexports = [], []
