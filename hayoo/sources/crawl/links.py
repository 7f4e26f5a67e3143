"""Reads the links, and the directives of robots tags, from a page or a sitemap."""

import codecs
import gzip
import io
import re
import zlib
from typing import Any, NamedTuple

from lxml import etree

from hayoo.common.xpath import xpath
from hayoo.sources.crawl.urls import normalise
from hayoo.sources.objects_inv import OBJECTS_INV
from hayoo.sources.rules import Source

AGENT = "hayoo"
_DEFAULT_LINKS = (
    "descendant::a/@href",
    "descendant::area/@href",
    "descendant::frame/@src",
    "descendant::iframe/@src",
)
_SITEMAP_BYTES = 50 << 20
_GZIP_MARK = b"\x1f\x8b"
_WITH_VALUE = re.compile(r"[\w-]+\s*:\s*[^\s,;]*")
# A robot's name comes before a directive, as in `otherbot: noindex`. `max-snippet: 0` has none.
_ADDRESS = re.compile(
    r"\s*(?!max-|unavailable_after)([\w-]+)\s*:\s*(?=no|all|index|follow|max-|unavailable_after)"
)
_REFRESH = re.compile(r"""\s*[\d.]+\s*[;,\s]\s*(?:url\s*=\s*)?(?:'([^']*)|"([^"]*)|(.*))""", re.I)
# No page links to `objects.inv`. It lies beside the style sheets of the generators that write it.
_INVENTORY_ROOT = re.compile(r"((?:\.\.?/)*)(?:_static/|assets/_mkdocstrings\.css)")


class Found(NamedTuple):
    links: list[str]
    may_index: bool = True
    # Its one link is where a meta tag sends the reader.
    is_redirect: bool = False
    is_sitemap_index: bool = False


def plain_directives(text: str) -> set[str]:
    """Those with a value, such as `max-image-preview: none`, are about how hits are shown."""
    return set(re.findall(r"[\w-]+", _WITH_VALUE.sub(" ", text.lower())))


def header_directives(header: str) -> set[str]:
    """Read an X-Robots-Tag header. What follows a robot's name is for that robot."""
    found, agent = set[str](), AGENT
    for item in header.lower().split(","):
        if address := _ADDRESS.match(item):
            agent, item = address[1], item[address.end() :]
        if agent == AGENT:
            found |= plain_directives(item)
    return found


def parse(body: bytes) -> etree._Element | None:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, collect_ids=False)
    return etree.fromstring(body, parser) if body.strip() else None


def _base(url: str, tree: etree._Element) -> str:
    declared = next((e.get("href", "") for e in tree.iter("base") if e.get("href")), "")
    return (declared and normalise(declared, url)) or url


def refresh_target(url: str, tree: etree._Element) -> str | None:
    """Return the other page that a meta tag sends the reader to."""
    for meta in tree.iter("meta"):
        is_refresh = meta.get("http-equiv", "").strip().lower() == "refresh"
        if is_refresh and (found := _REFRESH.match(meta.get("content", ""))):
            href = "".join(found.groups("")).strip()
            target = normalise(href, _base(url, tree)) if href else None
            return target if target != url else None
    return None


def page_links(url: str, body: bytes, directives: set[str], source: Source) -> Found:
    if (tree := parse(body)) is None:
        return Found([], directives.isdisjoint({"noindex", "none"}))
    target = refresh_target(url, tree)
    for meta in tree.iter("meta"):
        if meta.get("name", "").lower() in ("robots", AGENT):
            directives = directives | plain_directives(meta.get("content", ""))
    hrefs: set[str] = set()
    if directives.isdisjoint({"nofollow", "none"}):
        roots = (_INVENTORY_ROOT.match(link.get("href", "")) for link in tree.iter("link"))
        hrefs.update(root[1] + OBJECTS_INV for root in roots if root)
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
    base = _base(url, tree)
    # Most links need only the page's folder, and so hit the cache from page to page.
    folder = base.partition("?")[0].rpartition("/")[0] + "/"
    links = {normalise(href, base if href[0] == "?" else folder) for href in hrefs if href}
    found = sorted(filter(None, links | {target}))
    return Found(found, directives.isdisjoint({"noindex", "none"}), is_redirect=found == [target])


def sitemap_links(url: str, body: bytes) -> Found:
    """Raise ValueError for anything but a sitemap, in XML or text, or an index of them."""
    try:
        if body.startswith(_GZIP_MARK):
            body = gzip.GzipFile(fileobj=io.BytesIO(body)).read(_SITEMAP_BYTES)
        body = body.removeprefix(codecs.BOM_UTF8).strip()
        if not body.startswith(b"<"):
            return _text_sitemap_links(body)
        tree = etree.fromstring(body, etree.XMLParser(resolve_entities=False))
    except (OSError, EOFError, zlib.error, etree.XMLSyntaxError) as error:
        raise ValueError("not a sitemap") from error
    if (kind := str(tree.tag).rpartition("}")[2].lower()) == "html":
        raise ValueError("not a sitemap")
    links = {normalise(location.text or "", url) for location in tree.iter("{*}loc")}
    return Found(sorted(filter(None, links)), False, is_sitemap_index=kind == "sitemapindex")


def _text_sitemap_links(body: bytes) -> Found:
    lines = [line for line in body.decode(errors="replace").splitlines() if line.strip()]
    links = list(filter(None, map(normalise, lines)))
    if 2 * len(links) <= len(lines):
        raise ValueError("not a sitemap")
    return Found(sorted(set(links)), may_index=False)


def is_sitemap(url: str) -> bool:
    return url.partition("?")[0].endswith((".xml", ".xml.gz"))
