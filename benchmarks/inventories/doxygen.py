"""Every name in Doxygen's tag file, which lies in the site or beside it.

Without a tag file, every link in the indexes of members. Left out: files, groups, guides, friend
classes and anonymous enums.
"""

import html
import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

_TYPES = {"class", "struct", "union", "interface", "concept"}
_INDEXES = ("functions*.html", "globals*.html", "namespacemembers*.html")
_ITEM = re.compile(r"<li>([^<]+?)(?:\(\))?(?:&#160;|\s)*:(?:&#160;| )(<a .*?)</li>", re.DOTALL)
_LINK = re.compile(r'href="([^"#]+)#(\w+)"')


def listed(site: Path) -> Iterator[tuple[str, str, str]]:
    tags = [*site.glob("*.tag"), *site.parent.glob("*.tag")]
    yield from sorted(set(_tagged(tags[0]) if tags else _indexed(site)))


def _tagged(tags: Path) -> Iterator[tuple[str, str, str]]:
    tree = ElementTree.parse(tags)
    # The values of an enum in a group are said to be on their scope's page, which lacks
    # their anchors. They are with the enum, whose anchor begins their own.
    grouped = {
        enum.findtext("anchor", ""): enum.findtext("anchorfile", "")
        for enum in tree.iterfind("compound[@kind='group']/member[@kind='enumeration']")
    }
    for compound in tree.iterfind("compound"):
        name, page = compound.findtext("name", ""), _page(compound.findtext("filename", ""))
        if compound.get("kind") == "namespace":
            yield name, page, ""
        elif compound.get("kind") in _TYPES:
            yield re.sub(r"<.*>", "", name).split("::")[-1], page, ""
        for member in compound.iterfind("member"):
            name, anchor = member.findtext("name", ""), member.findtext("anchor", "")
            is_friend_class = member.findtext("type") in ("friend class", "friend struct")
            if not name.startswith("@") and not is_friend_class:
                file = grouped.get(anchor[:34]) or member.findtext("anchorfile", "")
                yield name, _page(file), anchor


def _page(file: str) -> str:
    return file.removesuffix(".html") + ".html"


def _indexed(site: Path) -> Iterator[tuple[str, str, str]]:
    for index in (index for pattern in _INDEXES for index in site.glob(pattern)):
        for name, links in _ITEM.findall(index.read_text(errors="replace")):
            for page, anchor in _LINK.findall(links):
                yield html.unescape(name), page, anchor
