"""Reads the links, and the directives of robots tags, from a page or a sitemap."""

import gzip
import io
import re
import zlib
from typing import Any, NamedTuple

from lxml import etree

from hayoo.common.xpath import xpath
from hayoo.sources.crawl.urls import normalise
from hayoo.sources.rules import Source

AGENT = "hayoo"
_DEFAULT_LINKS = (
    "descendant::a/@href",
    "descendant::area/@href",
    "descendant::frame/@src",
    "descendant::iframe/@src",
)
_SITEMAP_BYTES = 50 << 20
_OTHER_AGENT = re.compile(r"\s*(?!max-|unavailable_after)([\w-]+)\s*:(.*)")


class Found(NamedTuple):
    links: list[str]
    may_index: bool = True


def directives(header: str) -> set[str]:
    """Read an X-Robots-Tag header, which may be addressed to one robot."""
    if addressed := _OTHER_AGENT.fullmatch(header.lower()):
        header = addressed[2] if addressed[1] == AGENT else ""
    return set(re.findall(r"[a-z]+", header.lower()))


def page_links(url: str, body: bytes, directives: set[str], source: Source) -> Found:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, collect_ids=False)
    tree = etree.fromstring(body, parser) if body.strip() else None
    if tree is None:
        return Found([], directives.isdisjoint({"noindex", "none"}))
    for meta in tree.iter("meta"):
        if meta.get("name", "").lower() in ("robots", AGENT):
            directives = directives | set(re.findall(r"[a-z]+", meta.get("content", "").lower()))
    hrefs: set[str] = set()
    if directives.isdisjoint({"nofollow", "none"}):
        for element in xpath(source.prefilter)(tree) if source.prefilter else ():
            if isinstance(element, etree._Element):
                element.clear(keep_tail=True)
        for path in source.links or _DEFAULT_LINKS:
            selected: Any = xpath(path)(tree)
            for item in set(selected):
                hrefs.add(
                    (
                        item if isinstance(item, str) else item.get("href") or item.get("src", "")
                    ).partition("#")[0]
                )
    declared = next((e.get("href", "") for e in tree.iter("base") if e.get("href")), "")
    base = (declared and normalise(declared, url)) or url
    # Most links need only the page's folder, and so hit the cache from page to page.
    folder = base.partition("?")[0].rpartition("/")[0] + "/"
    links = {normalise(href, base if href[0] == "?" else folder) for href in hrefs if href}
    return Found(sorted(filter(None, links)), directives.isdisjoint({"noindex", "none"}))


def sitemap_links(url: str, body: bytes) -> Found:
    """Raise ValueError for anything but a sitemap or an index of them."""
    try:
        if url.endswith(".gz") and not body.lstrip().startswith(b"<"):
            body = gzip.GzipFile(fileobj=io.BytesIO(body)).read(_SITEMAP_BYTES)
        tree = etree.fromstring(body.strip(), etree.XMLParser(resolve_entities=False))
    except (OSError, EOFError, zlib.error, etree.XMLSyntaxError) as error:
        raise ValueError("not a sitemap") from error
    links = (normalise(location.text or "", url) for location in tree.iter("{*}loc"))
    return Found(sorted(set(filter(None, links))), may_index=False)


def is_sitemap(url: str) -> bool:
    return url.partition("?")[0].endswith((".xml", ".xml.gz"))
