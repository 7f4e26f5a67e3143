"""Reads the heading of a declaration as a string that keeps its links.

Signatures are cut and spliced as text. One private-use character before each linked name
stands for its link, and `DEFINED` stands for the name being defined.
"""

import re
from typing import NamedTuple

from lxml import etree

from hayoo.model.reader import Element
from hayoo.readers.trees import plain_text

DEFINED = "\U000f0000"
_FIRST_MARK = ord(DEFINED) + 1
_MARK = re.compile("([\U000f0001-\U0010fffd])")
_ANY_MARK = re.compile("[\U000f0000-\U0010fffd]")
_ANCHOR = re.compile(r"[vt](:|%3A)", re.IGNORECASE)
_ENCLOSING = re.compile(r'[(\[{"]')
_PIECE = re.compile(r'"(?:[^"\\]|\\.)*"|[(\[{]|[)\]}]| |[^ ()\[\]{}"]+|"')


class Name(NamedTuple):
    text: str
    anchor: str


class Head(NamedTuple):
    text: str
    names: list[Name]
    source: str
    fixity: str


class Marks:
    """The links of one page."""

    def __init__(self) -> None:
        self._marks: dict[tuple[str, int], str] = {}
        self._links: list[str] = []

    def link(self, name: str, href: str) -> str:
        link = href, len(name)
        if link not in self._marks:
            self._marks[link] = chr(_FIRST_MARK + len(self._links))
            self._links.append(f"{len(name)} {' '.join(href.split())}")
        return self._marks[link] + name

    def read(self, element: Element) -> Head:
        pieces = [_unmarked(element.text)]
        names = []
        source = fixity = anchor = ""
        for child in element:
            text = (plain_text(child) if len(child) else child.text) or ""
            text = (text if text.isascii() else _unmarked(text)).strip()
            role = child.get("class")
            if role == "def" or (anchor and child.tag == "b"):
                anchor = anchor or child.get("id") or child.get("name") or ""
                names.append(Name(_bare(text), anchor))
                pieces.append(DEFINED)
                anchor = ""
            elif role == "fixity":
                fixity = text
            elif role == "selflink":
                pass
            elif role == "link" or child.tag == "source":
                source = source or child.get("href", "")
            elif href := child.get("href"):
                pieces.append(text and self.link(text, href))
            elif not role and _ANCHOR.match(child.get("name", "")):
                # The table layout puts one or two empty anchors before a bold name.
                anchor = child.get("name", "")
            else:
                pieces.append(text)
            if tail := child.tail:
                pieces.append(tail if tail.isascii() else _unmarked(tail))
        return Head(" ".join("".join(pieces).split()), names, source, fixity)

    def write(self, parent: Element, tag: str, text: str) -> Element:
        """List the links in an attribute, which is much quicker than an element for each."""
        pieces = _MARK.split(" ".join(text.split()))
        links, offset = [], len(pieces[0])
        for mark, piece in zip(pieces[1::2], pieces[2::2], strict=True):
            links.append(f"{offset} {self._links[ord(mark) - _FIRST_MARK]}")
            offset += len(piece)
        element = etree.SubElement(parent, tag, links="\n".join(links))
        element.text = "".join(pieces[::2])
        return element


def without_marks(text: str) -> str:
    return _ANY_MARK.sub("", text)


def _unmarked(text: str | None) -> str:
    if not text:
        return ""
    return text if text.isascii() else _ANY_MARK.sub("\N{REPLACEMENT CHARACTER}", text)


def _bare(name: str) -> str:
    """Strip the brackets of `(>>=)` and the backticks of an infix name, but leave `()`."""
    inner = name[1:-1].strip()
    if name[:1] == "`" or (name[:1] == "(" and inner and not inner.startswith("#,")):
        return inner
    return name


def namespace(name: Name) -> str:
    return name.anchor[:1]


def words(text: str) -> list[str]:
    """Split at the spaces that no bracket encloses."""
    if not _ENCLOSING.search(text):
        return text.split()
    found, depth = [""], 0
    for piece in _PIECE.findall(text):
        depth += (piece in "([{") - (piece in ")]}")
        if piece == " " and depth <= 0:
            found.append("")
        else:
            found[-1] += piece
    return [word for word in found if word]
