"""Reads the pages of a WARC file. Hits link to the URLs that they were captured from."""

import gzip
import zlib
from pathlib import Path
from typing import Any

from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed

from hayoo.common import limits
from hayoo.common.errors import SourceError
from hayoo.sources.codings import CODINGS, decoded
from hayoo.sources.crawl.urls import is_page_type, normalise
from hayoo.sources.fetched import Bodies, Fetched, list_fetched, with_own_encoding
from hayoo.sources.pages import Listing, Surroundings


class _CutShortError(Exception):
    pass


class _Strict:
    """A stream that must end as a record does, and within a limit."""

    def __init__(self, file: Any, path: Path, allowed: int) -> None:
        self._file, self._path, self._left, self._ending = file, path, allowed, b""

    def read(self, size: int = -1) -> bytes:
        try:
            chunk: bytes = self._file.read(size)
        except EOFError as error:
            raise _CutShortError from error
        self._ending = (self._ending + chunk[-4:])[-4:]
        self._left -= len(chunk)
        if self._left < 0:
            raise SourceError(f"{self._path} is refused: it unpacks to far more than its size.")
        if size and not chunk and self._ending != b"\r\n\r\n":
            raise _CutShortError
        return chunk

    def tell(self) -> int:
        return int(self._file.tell())


def _content(record: Any, most_bytes: int) -> bytes | None:
    reply = record.http_headers
    coding = reply.get_header("Content-Encoding", "").strip().lower() if reply else ""
    if coding in CODINGS:
        # With one more package installed, warcio would decode Brotli as well.
        reply.remove_header("Content-Encoding")
    body: bytes = record.content_stream().read(most_bytes)
    return decoded(body, coding, most_bytes) if coding in CODINGS else body


def list_warc(path: Path, around: Surroundings, listing: Listing) -> None:
    bodies = Bodies(around.workspace)
    pages: dict[str, Fetched] = {}
    allowed = limits.unpacked_bytes(path.stat().st_size)
    try:
        # warcio takes a file that is cut short for a whole one. The gzip module does not.
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
            for record in ArchiveIterator(_Strict(file, path, allowed)):
                url = normalise(record.rec_headers.get_header("WARC-Target-URI", "").strip("<>"))
                if url is None or record.rec_type not in ("response", "resource"):
                    continue
                reply = record.http_headers
                content_type = (
                    reply.get_header("Content-Type", "") if reply else record.content_type
                )
                if reply and reply.get_statuscode() != "200":
                    listing.skip("captured reply that is no page", url)
                elif is_page_type(url, around, content_type or ""):
                    body = _content(record, min(limits.PAGE_BYTES, allowed) + 1)
                    if body is None:
                        listing.skip("captured reply that is damaged", url)
                        continue
                    if (allowed := allowed - len(body)) < 0:
                        raise SourceError(
                            f"{path} is refused: it unpacks to far more than its size."
                        )
                    digest = bodies.write(with_own_encoding(body, content_type or ""))
                    modified = reply.get_header("Last-Modified", "") if reply else ""
                    pages[url] = Fetched(url, digest, len(body), modified)
    except (ArchiveLoadFailed, zlib.error, gzip.BadGzipFile, _CutShortError) as error:
        raise SourceError(f"{path} is damaged or no WARC file.") from error
    bodies.keep_only({page.digest for page in pages.values()})
    list_fetched(pages.values(), "", bodies, around.is_noise, listing)
