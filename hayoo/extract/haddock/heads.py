"""Reads the heading of a declaration as a string that keeps its links.

Signatures are cut and spliced as text. One private-use character before each linked name
stands for its link, and `DEFINED` stands for the name being defined.
"""

import re
from typing import NamedTuple
from urllib.parse import unquote

from hayoo.extract.trees import Element, add, plain_text

DEFINED = "\U000f0000"
_FIRST_MARK = ord(DEFINED) + 1
_MARK = re.compile("([\U000f0001-\U0010fffd])")
_ANY_MARK = re.compile("[\U000f0000-\U0010fffd]")
_ANCHOR = re.compile(r"[vt](:|%3A)", re.IGNORECASE)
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
        self._links: list[tuple[str, int]] = []

    def link(self, name: str, href: str) -> str:
        link = href, len(name)
        if link not in self._marks:
            self._marks[link] = chr(_FIRST_MARK + len(self._links))
            self._links.append(link)
        return self._marks[link] + name

    def read(self, element: Element) -> Head:
        pieces = [_unmarked(element.text)]
        names = []
        source = fixity = anchor = ""
        for child in element:
            role = child.get("class")
            text = _unmarked(plain_text(child) if len(child) else child.text).strip()
            if role == "def" or (anchor and child.tag == "b"):
                anchor = anchor or child.get("id") or child.get("name") or ""
                names.append(Name(_bare(text), anchor))
                pieces.append(DEFINED)
                anchor = ""
            elif role == "fixity":
                fixity = text
            elif role == "link" or child.tag == "source":
                source = source or child.get("href", "")
            elif href := child.get("href"):
                pieces.append(self.link(text, href) if text and role != "selflink" else "")
            elif _ANCHOR.match(child.get("name", "")):
                # The table layout puts one or two empty anchors before a bold name.
                anchor = child.get("name", "")
            elif role != "selflink":
                pieces.append(text)
            pieces.append(_unmarked(child.tail))
        return Head(" ".join("".join(pieces).split()), names, source, fixity)

    def write(self, parent: Element, tag: str, text: str) -> Element:
        pieces = _MARK.split(text)
        element = add(parent, tag, pieces[0])
        for mark, piece in zip(pieces[1::2], pieces[2::2], strict=True):
            href, length = self._links[ord(mark) - _FIRST_MARK]
            link = add(element, "a", piece[:length])
            link.set("href", href)
            link.tail = piece[length:]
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
    return unquote(name.anchor)[:1]


def words(text: str) -> list[str]:
    """Split at the spaces that no bracket encloses."""
    found, depth = [""], 0
    for piece in _PIECE.findall(text):
        depth += (piece in "([{") - (piece in ")]}")
        if piece == " " and depth <= 0:
            found.append("")
        else:
            found[-1] += piece
    return [word for word in found if word]
