"""Pages that came from URLs: their bodies on disk, and their grouping into folders."""

import hashlib
import os
import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

import zstandard
from w3lib.encoding import html_to_unicode, http_content_type_encoding

from hayoo.common.naming import FOLDER_PAGE
from hayoo.sources.cabal import parse_cabal
from hayoo.sources.noise import without_noise
from hayoo.sources.objects_inv import OBJECTS_INV, parse_objects_inv
from hayoo.sources.pages import Folder, Listing, NoiseTest, Page

_CLOCK_ERROR_SECONDS = 86400


class Fetched(NamedTuple):
    url: str
    digest: str
    size: int
    # The Last-Modified header.
    modified: str = ""


def seconds_of(modified: str) -> float:
    """Read a Last-Modified header. Give 0 for a time at which no page can have changed."""
    with suppress(ValueError, OverflowError):
        seconds = mktime_tz(date) if (date := parsedate_tz(modified)) else 0
        if 0 < seconds < time.time() + _CLOCK_ERROR_SECONDS:
            return seconds
    return 0


def with_own_encoding(body: bytes, content_type: str) -> bytes:
    """A charset that only the header names would be lost. A byte order mark overrules all else."""
    if http_content_type_encoding(content_type) in (None, "utf-8") or "text" not in content_type:
        return body
    return html_to_unicode(content_type, body)[1].encode("utf-8-sig")


class Bodies:
    """Each body is kept once, compressed, under its checksum."""

    def __init__(self, workspace: Path) -> None:
        self._folder = workspace / "bodies"
        self._folder.mkdir(parents=True, exist_ok=True)

    def path(self, digest: str) -> Path:
        return self._folder / digest

    def file_name(self, digest: str) -> str:
        return f"{self._folder}{os.sep}{digest}"

    def __contains__(self, digest: str) -> bool:
        return os.path.exists(self.file_name(digest))

    def write(self, body: bytes) -> str:
        digest = hashlib.sha256(body).hexdigest()[:32]
        if digest not in self:
            temporary = self.path(f"{digest}.{os.urandom(4).hex()}")
            temporary.write_bytes(zstandard.ZstdCompressor(1, write_checksum=True).compress(body))
            temporary.replace(self.path(digest))
        return digest

    def read(self, digest: str) -> bytes:
        return zstandard.decompress(self.path(digest).read_bytes())

    def keep_only(self, digests: Collection[str]) -> None:
        for name in os.listdir(self._folder):
            if name not in digests:
                self.path(name).unlink()


def list_fetched(
    pages: Iterable[Fetched],
    root: str,
    bodies: Bodies,
    is_noise: NoiseTest,
    listing: Listing,
) -> None:
    """Add pages to a listing. Of identical ones, that with the shortest URL is kept."""
    seen = set()
    folders: dict[str, list[Page]] = {}
    for url, digest, size, modified in sorted(pages, key=lambda page: (len(page.url), page.url)):
        address, mark, query = url.partition("?")
        folder, _, name = address.rpartition("/")
        if name.endswith(".cabal"):
            listing.metadata |= parse_cabal(bodies.read(digest))
        elif name == OBJECTS_INV:
            listing.metadata |= parse_objects_inv(_path_of(folder), bodies.read(digest))
        elif digest in seen:
            listing.skip("page identical to one with a shorter URL", url)
        else:
            seen.add(digest)
            page = Page(
                (unquote(name) or FOLDER_PAGE) + mark + query,
                size,
                digest,
                bodies.file_name(digest),
                seconds_of(modified),
            )
            folders.setdefault(f"{folder}/", []).append(page)
    found = []
    for url, members in sorted(folders.items()):
        parts = urlsplit(url)
        relative = unquote(url.removeprefix(root) if url.startswith(root) else parts.path[1:])
        found.append(Folder(_path_of(url), relative, sorted(members), url))
    listing.folders += without_noise(found, is_noise, listing)


def _path_of(url: str) -> Path:
    parts = urlsplit(url)
    return Path("/", parts.netloc, unquote(parts.path).lstrip("/"))
