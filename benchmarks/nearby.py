"""Finds the text that a page has on each definition, knowing nothing of its generator."""

import re
from collections.abc import Collection
from pathlib import Path

from lxml import etree

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
# These hold signatures, labels and menus.
_NO_PROSE = {*_HEADINGS, "a", "code", "dt", "em", "pre", "script", "style", "summary", "th"}
_ENDINGS = ("footer", "hr", "nav")
_SENTENCE = re.compile(r"\b[^\W\d]+ [^\W\d]+ [^\W\d]+\b")


def texts_near(page: Path, anchors: Collection[str]) -> dict[str, str]:
    """Return the first three words in a row after each anchor, before the next anchor or heading.

    The empty anchor stands for the page's title.
    """
    texts: dict[str, str] = {}
    current, is_past_title, depth = None, False, 0
    for event, element in etree.iterwalk(
        etree.parse(page, etree.HTMLParser(encoding="utf-8", remove_comments=True)),
        ("start", "end"),
    ):
        is_start = event == "start"
        depth += (element.tag in _NO_PROSE) * (1 if is_start else -1)
        if is_start:
            own = element.get("id") or element.get("name")
            if own in anchors or (element.tag == "h1" and "" in anchors):
                current, is_past_title = own if own in anchors else "", False
            elif element.tag in _ENDINGS or (element.tag in _HEADINGS and is_past_title):
                current = None
        text = " ".join(((element.text if is_start else element.tail) or "").split())
        is_past_title |= bool(text)
        if current is not None and not depth and _SENTENCE.search(text):
            texts.setdefault(current, text[:60])
    return texts
