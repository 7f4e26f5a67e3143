"""Writes sitemaps.org files."""

from collections.abc import Iterator, Sequence
from urllib.parse import quote
from xml.sax.saxutils import escape

from hayoo.common.naming import page_address
from hayoo.sources.pages import Listing

# The protocol's limits for one file. The second leaves room for the tags around the URLs.
MOST_URLS = 50_000
_MOST_BYTES = 49_000_000
_LONGEST_URL = 2047


def page_urls(listing: Listing, base_url: str) -> list[str]:
    urls = []
    for folder in listing.folders:
        start = f"{base_url.rstrip('/')}/{quote(folder.relative)}" if base_url else folder.url
        for page in folder.pages:
            url = start + page_address(page.name, bool(folder.url))
            if len(url) > _LONGEST_URL:
                listing.skip("URL too long for a sitemap", url[:100])
            else:
                urls.append(url)
    return sorted(urls)


def sitemaps(urls: Sequence[str], name: str, published_at: str) -> dict[str, str]:
    """Return the files by name: one sitemap, or an index and the sitemaps that it lists."""
    files = [_document("urlset", "url", batch) for batch in _batches(urls)]
    if len(files) == 1:
        return {name: files[0]}
    parts = {f"{name.removesuffix('.xml')}-{n}.xml": file for n, file in enumerate(files, 1)}
    locations = [f"{published_at.rstrip('/')}/{quote(part)}" for part in parts]
    return {**parts, name: _document("sitemapindex", "sitemap", locations)}


def _batches(urls: Sequence[str]) -> Iterator[Sequence[str]]:
    start = size = 0
    for number, url in enumerate(urls):
        if number - start == MOST_URLS or size > _MOST_BYTES:
            yield urls[start:number]
            start, size = number, 0
        size += len(escape(url))
    yield urls[start:]


def _document(root: str, item: str, urls: Sequence[str]) -> str:
    items = "".join(f"<{item}><loc>{escape(url)}</loc></{item}>\n" for url in urls)
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n{items}</{root}>\n'
    )
