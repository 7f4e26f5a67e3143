"""The items in each crate's `all.html`, its modules, and the members that their sidebars link to.

The search index is in a private form that changes with most releases. Sidebars list trait
implementations but not their methods. Left out: items whose page the site lacks, and the methods of
other types, which are counted on those types' pages.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote_plus

from lxml import html

_ITEM = re.compile(r"""<li><a href=["']((?:\w+/)*\w+\.([\w#]+)\.html)["']""")
_MEMBER = re.compile(
    r"#((?:method|tymethod|variant|structfield|associatedtype|associatedconstant)\.(\w+)(?:-\d+)?)"
)
_SHAPES = {
    "slice": r"\[(?!.*; \w+\](?:-\d+)?$)",
    "array": r"\[.*; \w+\](?:-\d+)?$",
    "pointer": r"\*",
}


def listed(site: Path) -> Iterator[tuple[str, str, str]]:
    for index in sorted(site.glob("*/all.html")):
        crate = index.parent
        for front in sorted(crate.rglob("index.html")):
            if 'http-equiv="refresh"' not in front.read_text("utf-8"):
                page = front.relative_to(site)
                yield "::".join(page.parent.parts), page.as_posix(), ""
        for path, name in _ITEM.findall(index.read_text("utf-8")):
            if not (crate / path).exists():
                continue
            yield name, f"{crate.name}/{path}", ""
            for member, anchor in _members(crate / path):
                yield member, f"{crate.name}/{path}", anchor


def _members(page: Path) -> Iterator[tuple[str, str]]:
    sidebar, _, main = page.read_text("utf-8").partition("<main")
    left_out = set(_of_other_types(main, *page.name.split(".")[:2]))
    is_deref = False
    for link in html.fromstring(sidebar).iter("a"):
        href = link.get("href", "")
        if not (member := _MEMBER.fullmatch(href)):
            is_deref = href.startswith("#deref-methods")
        elif not is_deref and member[1] not in left_out:
            yield member[2], member[1]


def _of_other_types(main: str, sort: str, name: str) -> Iterator[str]:
    """Yield the anchors under impls that only mention the type, as `Box<T, Global>` does."""
    # A type that is exported under a new name keeps the old one in its impls.
    names = "|".join({name, *re.findall(rf'href="{sort}\.{name}\.html"[^>]*>(\w+)<', main)})
    own = _SHAPES.get(name, name) if sort == "primitive" else rf"(?:dyn )?(?:{names})\b"
    is_own = True
    for anchor in re.findall(r'<section id="([^"]*)"', main) if sort != "type" else ():
        if impl := re.fullmatch(r"impl-(\D.*)", unquote_plus(anchor)):
            is_own = bool(re.match(own, impl[1]))
        elif not is_own and anchor.startswith(("method.", "associated")):
            yield anchor
