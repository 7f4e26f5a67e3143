"""The map half of a build: one folder of pages becomes one part file."""

import hashlib
import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TypeVar
from zlib import crc32

import msgspec
import zstandard

from hayoo import __version__
from hayoo.errors import PageError
from hayoo.extract.chain import Chain, recognise
from hayoo.extract.entries import Entry, Extract, Instance
from hayoo.extract.trees import Link
from hayoo.index.publish import write_atomically
from hayoo.naming import folder_label, split_version
from hayoo.signatures.haskell import TypeSyntaxError, parse_declaration, parse_type
from hayoo.signatures.terms import Constructor, Term
from hayoo.sources.pages import Folder, Page, read_page

# Raise this when a part's layout, or what extraction puts in it, changes.
_PART_FORMAT = 1
_ANONYMOUS = -499
_DOC_LINK = re.compile(r'<a href="([^"]+)"')
_MARKUP = re.compile(r"<[^>]*>")
_QUANTIFIER = re.compile(r"forall [^.]*\.")
Record = TypeVar("Record")


class Template(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """A parsed scheme as JSON, with `{i}` where the number of `constructors[i]` will go."""

    json: str
    constructors: tuple[Constructor, ...]


class Facts(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """What the reduce half needs of an entry, worked out here so that it is kept."""

    # Checksums that ignore how a page happens to print the signature and link the docs.
    signature: int
    doc: int
    links: tuple[str, ...]
    template: Template | None


class PagePart(msgspec.Struct, array_like=True, frozen=True, gc=False):
    file: str
    module: str
    entries: list[Entry]
    facts: list[Facts]
    instances: list[tuple[Instance, Template]]
    reexports: list[tuple[str, str]]


class PackageHeader(msgspec.Struct, frozen=True):
    name: str
    version: str
    language: str
    files: list[str]
    # Of its definitions. It tells two builds of one version apart.
    checksum: str = ""


class Skip(msgspec.Struct, array_like=True, frozen=True):
    file: str
    reason: str
    message: str


class PartSummary(msgspec.Struct, frozen=True):
    packages: list[PackageHeader]
    skipped: list[Skip]


class Part(PartSummary, frozen=True):
    pages: dict[str, PagePart]


def chains_key(chains: Sequence[Chain]) -> str:
    return digest([_PART_FORMAT, __version__, chains])


def part_key(folder: Folder, chains: str) -> str:
    return digest([chains, str(folder.path), [page[:3] for page in folder.pages]])


def digest(value: object) -> str:
    return hashlib.blake2b(msgspec.msgpack.encode(value), digest_size=12).hexdigest()


def read_part(path: str | Path, record: type[Record]) -> Record:
    return msgspec.msgpack.decode(zstandard.decompress(Path(path).read_bytes()), type=record)


def write_part(path: Path, content: object) -> None:
    compressor = zstandard.ZstdCompressor(level=1, write_checksum=True)
    write_atomically(path, compressor.compress(msgspec.msgpack.encode(content)))


def extract_folder(folder: Folder, chains: Sequence[Chain], target: Path) -> PartSummary:
    extracts: dict[str, Extract] = {}
    skipped = []
    for page in folder.pages:
        try:
            extracts[page.name] = _extract_page(folder, page, chains)
        except PageError as error:
            skipped.append(Skip(page.name, error.reason, str(error)))
    headers = _packages(folder, extracts)
    pages = {}
    for header in headers:
        _ensure_package_entry(header, extracts)
        listed = _instances_by_page({file: extracts[file] for file in header.files})
        for file in header.files:
            pages[file] = _page_part(file, extracts[file], header, listed.get(file, []))
    headers = [
        msgspec.structs.replace(h, checksum=_checksum([pages[f] for f in h.files])) for h in headers
    ]
    write_part(target, Part(headers, skipped, pages))
    return PartSummary(headers, skipped)


def _checksum(pages: list[PagePart]) -> str:
    pairs = (pair for page in pages for pair in zip(page.entries, page.facts, strict=True))
    return digest([(entry.name, facts.signature, facts.doc) for entry, facts in pairs])


def _extract_page(folder: Folder, page: Page, chains: Sequence[Chain]) -> Extract:
    content = read_page(folder.path, page)
    return recognise(content, chains).extract(content)


def _packages(folder: Folder, extracts: dict[str, Extract]) -> list[PackageHeader]:
    """Group pages by package. One that names none follows its neighbours, or else the folder."""
    from_folder = split_version(folder_label(folder.path.parts) or "docs")
    named = {split_version(extract.package) for extract in extracts.values() if extract.package}
    unnamed = next(iter(named)) if len(named) == 1 else from_folder
    files: dict[tuple[str, str], list[str]] = {}
    for file, extract in extracts.items():
        name, version = split_version(extract.package) if extract.package else unnamed
        if not version and name == from_folder[0]:
            version = from_folder[1]
        files.setdefault((name, version), []).append(file)
    return [
        PackageHeader(name, version, extracts[pages[0]].language, pages)
        for (name, version), pages in files.items()
        # A contents page that spans packages, or stands alone, is no package.
        if any(extracts[file].module for file in pages)
    ]


def _ensure_package_entry(package: PackageHeader, extracts: dict[str, Extract]) -> None:
    """Without a contents page, the package's outermost module stands in for one."""
    if all(extracts[file].module for file in package.files):
        extracts[min(package.files, key=len)].entries.append(Entry(package.name, "package"))


def _instances_by_page(extracts: dict[str, Extract]) -> dict[str, list[Instance]]:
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


def _page_part(
    file: str, extract: Extract, package: PackageHeader, instances: list[Instance]
) -> PagePart:
    entries = [
        msgspec.structs.replace(entry, name=package.name) if entry.kind == "package" else entry
        for entry in extract.entries
    ]
    is_typed = extract.language == "haskell"
    facts = [_facts(entry, is_typed) for entry in entries]
    parsed = ((i, _template(i.text, i.links, False)) for i in instances if is_typed)
    typed = [(instance, template) for instance, template in parsed if template]
    return PagePart(file, extract.module, entries, facts, typed, extract.reexports)


def _facts(entry: Entry, is_typed: bool) -> Facts:
    template = None
    if is_typed and entry.signature:
        template = _template(entry.signature, entry.links, False)
    elif is_typed and entry.kind in ("class", "synonym"):
        template = _template(entry.declaration, entry.links, True)
    links = dict.fromkeys([*(href for _, _, href in entry.links), *_DOC_LINK.findall(entry.doc)])
    shape = _QUANTIFIER.sub("", (entry.signature or entry.declaration).rpartition("=>")[2])
    return Facts(
        signature=crc32(shape.encode().translate(None, b" ()")),
        doc=crc32(_MARKUP.sub("", entry.doc).encode().translate(None, b" \n")),
        links=tuple(links),
        template=template,
    )


@lru_cache(maxsize=50_000)
def _template(text: str, links: tuple[Link, ...], is_declaration: bool) -> Template | None:
    parse = parse_declaration if is_declaration else parse_type
    try:
        (context, arguments, result), constructors, _ = parse(text, {s: h for s, _, h in links})
    except TypeSyntaxError:
        return None
    lists = (",".join(map(_term_template, terms)) for terms in (context, arguments))
    json = "[{}],[{}],{}".format(*lists, _term_template(result))
    return Template(json, tuple(constructors))


def _term_template(term: Term) -> str:
    # In a signature, `_` and `{..}` stand for some type, as a variable does.
    head = max(term[0], _ANONYMOUS) if term[0] < 0 else f"{{{term[0]}}}"
    if len(term) == 1:
        return f"[{head}]"
    return f"[{head},{','.join(map(_term_template, term[1:]))}]"
