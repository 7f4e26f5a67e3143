"""Rewrites a heading as text, and keeps its links."""

import re

from lxml import etree

from hayoo.model.heading_parts import LINE_BREAK_REMAINS, LINK_CODES, LINKS
from hayoo.model.reader import Element
from hayoo.readers.trees import as_text

_RESPELL_LINK = "\N{OBJECT REPLACEMENT CHARACTER}"


class Links:
    """The links in the parts of one heading. In their text, each is a character of its own."""

    def __init__(self) -> None:
        self._links: dict[str, tuple[Element, str]] = {}

    def read(self, part: Element) -> str:
        # A namespace spares the links when every other tag is stripped.
        for link in _links_in(part):
            link.tag = "{link}a"
        etree.strip_tags(part, "{}*")
        text = (part.text or "") + "".join([self._stand_in(a) + (a.tail or "") for a in part])
        return " ".join(text.split()).replace("\N{ZERO WIDTH SPACE}", "")

    def _stand_in(self, link: Element) -> str:
        text = "".join(link.itertext())
        if len(self._links) == len(LINK_CODES):
            return text
        character = chr(LINK_CODES[len(self._links)])
        self._links[character] = (link, " ".join(text.split()))
        return " " * text[:1].isspace() + character + " " * text[-1:].isspace()

    def write(self, part: Element, text: str) -> None:
        first, *rest = re.split(f"([{LINKS}])", text)
        part[:], part.text = [], first
        for character, tail in zip(rest[::2], rest[1::2], strict=True):
            original, name = self._links[character]
            link = etree.SubElement(part, "a", original.attrib)
            link.text, link.tail = name, tail


def respell(part: Element, replacements: dict[str, str]) -> None:
    """Apply a chain's own patterns, which see every link as the same placeholder."""
    links = _links_in(part)
    names = [as_text([link]) for link in links]
    for link in links:
        text = "".join(link.itertext())
        link[:] = []
        link.text = " " * text[:1].isspace() + _RESPELL_LINK + " " * text[-1:].isspace()
    text = re.sub(LINE_BREAK_REMAINS, "", as_text([part]).replace("\N{ZERO WIDTH SPACE}", ""))
    for pattern, replacement in replacements.items():
        text = re.sub(pattern, replacement, text)
    first, *rest = text.split(_RESPELL_LINK)
    if len(rest) != len(links):
        raise ValueError("'respell' added or removed a link")
    part[:], part.text = [], first
    for link, name, tail in zip(links, names, rest, strict=True):
        link.text, link.tail = name, tail
        part.append(link)


def _links_in(part: Element) -> list[Element]:
    return [link for link in part.iter("a") if link.get("href")]
