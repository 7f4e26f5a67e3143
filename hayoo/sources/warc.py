"""Reads the pages of a WARC file. Hits link to the URLs that they were captured from."""

import zlib
from pathlib import Path

from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed

from hayoo import limits
from hayoo.errors import SourceError
from hayoo.sources.crawl.urls import is_page_type, normalise
from hayoo.sources.fetched import Bodies, Fetched, list_fetched
from hayoo.sources.pages import Listing, Surroundings


def list_warc(path: Path, around: Surroundings, listing: Listing) -> None:
    bodies = Bodies(around.workspace)
    pages: dict[str, Fetched] = {}
    allowed = limits.unpacked_bytes(path.stat().st_size)
    try:
        with path.open("rb") as file:
            for record in ArchiveIterator(file):
                url = normalise(record.rec_headers.get_header("WARC-Target-URI", "").strip("<>"))
                if url is None or record.rec_type not in ("response", "resource"):
                    continue
                reply = record.http_headers
                content_type = (
                    reply.get_header("Content-Type", "") if reply else record.content_type
                )
                if reply and reply.get_statuscode() != "200":
                    listing.skip("captured reply that is no page", url)
                elif is_page_type(url, content_type or ""):
                    body = record.content_stream().read(min(limits.PAGE_BYTES, allowed) + 1)
                    if (allowed := allowed - len(body)) < 0:
                        raise SourceError(
                            f"{path} is refused: it unpacks to far more than its size."
                        )
                    pages[url] = Fetched(url, bodies.write(body), len(body))
    except (ArchiveLoadFailed, zlib.error, EOFError) as error:
        raise SourceError(f"{path} is damaged or no WARC file.") from error
    bodies.keep_only({page.digest for page in pages.values()})
    list_fetched(pages.values(), "", bodies, around.is_noise, listing)
