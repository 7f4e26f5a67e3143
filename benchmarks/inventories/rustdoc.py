"""The items in each crate's `all.html`, its modules, and the members that their sidebars link to.

The search index is in a private form that changes with most releases. Sidebars list trait
implementations but not their methods. Left out: methods from Deref, which another type defines,
and items whose page the site lacks.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from lxml import html

_ITEM = re.compile(r"""<li><a href=["']((?:\w+/)*\w+\.([\w#]+)\.html)["']""")
_MEMBER = re.compile(
    r"#((?:method|tymethod|variant|structfield|associatedtype|associatedconstant)\.(\w+)(?:-\d+)?)"
)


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
    sidebar = page.read_text("utf-8").partition("<main")[0]
    is_deref = False
    for link in html.fromstring(sidebar).iter("a"):
        href = link.get("href", "")
        if not (member := _MEMBER.fullmatch(href)):
            is_deref = href.startswith("#deref-methods")
        elif not is_deref:
            yield member[2], member[1]
