"""The vocabulary that every chain ends in, and the records that are read from it.

    <page package="base" version="4.15.1.0" module="Data.Maybe" root="../">
      <entry kind="function" anchor="v:maybe">
        <name/> <signature/> <declaration/> <doc/> <parent/> <owner/>
        <source/> <deprecated/> <fixity/> <since/> <keywords/>
      </entry>
      <instance anchor="t:Maybe" module="GHC.Base"/>
      <reexport href="Data-List.html">Data.List</reexport>
    </page>

`signature`, `declaration` and `instance` hold text and `<a href>` links, and `doc` holds HTML.
Instead, `links` may give the start, length and target of each link, one to a line.
An entry may name its own `module` and `language`, and may be marked `minor`.
"""

import re
from functools import lru_cache

import msgspec
import nh3
from lxml import etree

from hayoo.readers.trees import Element, Link, linked_text, plain_text

_SPANS = {"colspan", "rowspan"}
_CLEANER = nh3.Cleaner(
    tags={
        *("a", "b", "blockquote", "br", "code", "dd", "dl", "dt", "em", "i", "li", "ol", "p"),
        *("h1", "h2", "h3", "h4", "h5", "h6", "pre", "strong", "sub", "sup", "tt", "ul"),
        *("table", "tbody", "td", "th", "thead", "tr"),
    },
    attributes={"*": set(), "a": {"href"}, "td": _SPANS, "th": _SPANS},
    url_schemes={"http", "https", "mailto", "file"},
    link_rel=None,
)
_TITLE = re.compile(r'(<a href="[^"<>]*") title="[^"<>]*">')
_HARMLESS = re.compile(
    r"(?:[^<>&]++|&(?:amp|lt|gt);|</?(?:p|code|em|strong)>|</a>"
    r'|<a href="(?:https?://|file://|[\w.-]*+[/#"])(?:(?<=")|[\w./:#+-]*+")>)*+'
)
_PRE = re.compile(r"(<pre>.*?</pre>)", re.DOTALL)


class Entry(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """One definition, as one page shows it."""

    name: str
    kind: str
    anchor: str = ""
    # Of a function or value: the text after `::`, or in most languages its whole heading.
    signature: str = ""
    # The heading of anything else: `class Eq a => Ord a`.
    declaration: str = ""
    # Within the declaration or, where there is none, the signature.
    links: tuple[Link, ...] = ()
    doc: str = ""
    parent: str = ""
    source: str = ""
    deprecated: str = ""
    fixity: str = ""
    since: str = ""
    fields: dict[str, str] | None = None
    # The heading that it lies under: `impl<T> Vec<T>`, or the headings above a section.
    owner: str = ""
    keywords: str = ""
    # It repeats what is defined elsewhere, as the methods in a trait's implementation do.
    is_minor: bool = False


class Instance(msgspec.Struct, array_like=True, frozen=True, gc=False):
    text: str
    links: tuple[Link, ...]
    anchor: str
    # Where it is defined, if the page says so.
    module: str
    source: str


class Extract(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """All that one page gave."""

    language: str
    # Either is empty if the page gives none. The package may include the version.
    package: str
    version: str
    # How many folders up the site's root is, or None if the page does not say.
    root: int | None
    module: str
    entries: list[Entry]
    # The language and module of each entry.
    homes: list[tuple[str, str]]
    instances: list[Instance]
    # The name and link of each module that this one re-exports whole.
    reexports: list[tuple[str, str]]


def read_entry(element: Element, fields: dict[str, str]) -> Entry:
    parts = {child.tag: child for child in element}
    signature = declaration = doc = ""
    links: tuple[Link, ...] = ()
    if (part := parts.pop("signature", None)) is not None:
        signature, links = linked_text(part)
    if (part := parts.pop("declaration", None)) is not None:
        declaration, links = linked_text(part)
    if (part := parts.pop("doc", None)) is not None and (len(part) or part.text):
        part.attrib.clear()
        doc = _sanitise(etree.tostring(part, encoding="unicode", method="html", with_tail=False))
    texts = {tag: plain_text(part) for tag, part in parts.items()}
    return Entry(
        name=texts.get("name", ""),
        kind=element.get("kind", "function"),
        anchor=element.get("anchor", ""),
        signature=signature,
        declaration=declaration,
        links=links,
        doc=doc,
        parent=texts.get("parent", ""),
        source=texts.get("source", ""),
        deprecated=texts.get("deprecated", ""),
        fixity=texts.get("fixity", ""),
        since=texts.get("since", ""),
        fields=fields or None,
        owner=texts.get("owner", ""),
        keywords=texts.get("keywords", ""),
        is_minor="minor" in element.attrib,
    )


def read_instance(element: Element) -> Instance:
    get = element.get
    return Instance(*linked_text(element), get("anchor", ""), get("module", ""), get("source", ""))


@lru_cache(maxsize=4096)
def _sanitise(html: str) -> str:
    # Most docs use only the plainest markup, and checking for that is several times as quick.
    plain = _TITLE.sub(r"\1>", html.removeprefix("<doc>").removesuffix("</doc>"))
    if _HARMLESS.fullmatch(plain):
        return " ".join(plain.replace("\xa0", "&nbsp;").split())
    pieces = _PRE.split(_CLEANER.clean(html))
    pieces[::2] = [" ".join(piece.split()) for piece in pieces[::2]]
    return "".join(pieces)
