"""Small operations on lxml trees that the steps share."""

from typing import Any

from lxml import etree

from hayoo.common.xpath import xpath
from hayoo.model.entry import Link
from hayoo.model.reader import Element

_BLOCKS = ("br", "div", "section", "summary", "p", "li", "tr", "td", "dt", "dd", "figcaption")


def select(context: Element, expression: str) -> list[Element]:
    found: list[Element] = xpath(expression)(context)
    return found


def evaluate(context: Element, expression: str) -> str:
    return as_text(xpath(expression)(context))


def as_text(result: Any) -> str:
    """Return the text of whatever an expression gave, with spaces between several results."""
    if isinstance(result, float) and result.is_integer():
        result = int(result)
    items = result if isinstance(result, list) else [result]
    texts = (plain_text(item) if isinstance(item, Element) else str(item) for item in items)
    return " ".join(" ".join(texts).split())


def plain_text(element: Element) -> str:
    if len(element):
        text = etree.tostring(element, method="text", encoding="unicode", with_tail=False)
        return " ".join(text.split())
    return " ".join((element.text or "").split())


def linked_text(element: Element) -> tuple[str, tuple[Link, ...]]:
    """Return an element's text with its spaces collapsed, and the links within it."""
    if (listed := element.get("links")) is not None:
        lines = [line.split(" ", 2) for line in listed.split("\n") if line]
        return element.text or "", tuple([(int(at), int(size), href) for at, size, href in lines])
    pieces = [element.text or ""]
    targets = []
    for child in element:
        if child.tag == "a" and (href := child.get("href")):
            # XML text cannot hold a NUL, so it can mark both ends of a link.
            pieces.append(f"\0{plain_text(child)}\0")
            targets.append(href)
        elif len(child):
            return linked_text(_with_only_links(element))
        else:
            pieces.append(child.text or "")
        pieces.append(child.tail or "")
    pieces = " ".join("".join(pieces).split()).split("\0")
    links, offset = [], 0
    for index, href in enumerate(targets):
        offset += len(pieces[2 * index])
        length = len(pieces[2 * index + 1])
        links.append((offset, length, href))
        offset += length
    return "".join(pieces), tuple(links)


def _with_only_links(element: Element) -> Element:
    for child in list(element.iterdescendants()):
        if child.tag != "a" or not child.get("href"):
            child.tag = "unwrapped"
    etree.strip_tags(element, "unwrapped")
    return element


def add(parent: Element, tag: str, text: str | None = None) -> Element:
    child = etree.SubElement(parent, tag)
    child.text = text
    return child


def append_text(parent: Element, text: str | None) -> None:
    if text and len(parent):
        parent[-1].tail = (parent[-1].tail or "") + text
    elif text:
        parent.text = (parent.text or "") + text


def space_blocks(element: Element) -> None:
    """Keep words apart that only the page's layout separated."""
    for block in element.iter(*_BLOCKS):
        # Within `pre`, spaces show.
        if next(block.iterancestors("pre"), None) is None or element.tag != "doc":
            block.text = None if block.tag == "br" else f" {block.text or ''}"
            block.tail = f" {block.tail or ''}"


def remove(element: Element) -> None:
    """Remove an element but not the text that follows it, which lxml would take along."""
    parent = element.getparent()
    if parent is None:
        return
    if tail := element.tail:
        if (previous := element.getprevious()) is None:
            parent.text = (parent.text or "") + tail
        else:
            previous.tail = (previous.tail or "") + tail
    # Clearing first frees the subtree at once. Removing it whole would walk it twice.
    element.clear()
    parent.remove(element)
