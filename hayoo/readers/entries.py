"""Reads the entries from a virtual document. `model/reader.py` describes its elements."""

import re
from functools import lru_cache
from html import unescape

import nh3
from lxml import etree

from hayoo.common.naming import ENTRY_SCHEME
from hayoo.model.entry import Base, Entry, ExtractedPage, Instance, Link
from hayoo.model.kinds import SECTION
from hayoo.model.reader import Element
from hayoo.readers.trees import linked_text, plain_text

_SPANS = {"colspan", "rowspan"}
_CLEANER = nh3.Cleaner(
    tags={
        *("a", "b", "blockquote", "br", "code", "dd", "dl", "dt", "em", "i", "li", "ol", "p"),
        *("h1", "h2", "h3", "h4", "h5", "h6", "pre", "strong", "sub", "sup", "tt", "ul"),
        *("table", "tbody", "td", "th", "thead", "tr"),
    },
    attributes={"*": set(), "a": {"href"}, "td": _SPANS, "th": _SPANS},
    url_schemes={"http", "https", "mailto", "file", ENTRY_SCHEME},
    link_rel=None,
)
_TAG = re.compile(r"<[^>]*>")
_PRE = re.compile(r"(<pre>.*?</pre>)", re.DOTALL)


def read_document(page: Element) -> ExtractedPage:
    language, module, root = page.get("language", ""), page.get("module", ""), page.get("root")
    elements = list(page.iterchildren("entry"))
    entries = list(map(read_entry, elements))
    homes = [(e.get("language", language).lower(), e.get("module", module)) for e in elements]
    examples = [(language, example.text or "") for example in page.iterchildren("example")] or [
        (home[0], unescape(_TAG.sub("", block)))
        for home, entry in zip(homes, entries, strict=True)
        if "<pre>" in entry.doc and entry.kind != SECTION
        for block in _PRE.findall(entry.doc)
    ]
    return ExtractedPage(
        contents=page.get("contents", "api"),
        package=page.get("package", ""),
        version=page.get("version", ""),
        root=None if root is None else root.split("/").count(".."),
        module=module,
        entries=entries,
        homes=homes,
        instances=list(map(_read_instance, page.iterchildren("instance"))),
        reexports=[(plain_text(e), e.get("href", "")) for e in page.iterchildren("reexport")],
        examples=examples,
        skipped="" if entries else page.get("skipped", "page with no entries"),
        member=page.get("member", ""),
        guides=list(map(read_entry, page.iterchildren("guide"))),
    )


def read_entry(element: Element) -> Entry:
    parts = {child.tag: child for child in element}
    fields = None
    if "field" in parts:
        fields = {f.get("name", ""): plain_text(f) for f in element.iterchildren("field")}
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
        fields=fields,
        owner=texts.get("owner", ""),
        keywords=texts.get("keywords", ""),
        is_minor="minor" in element.attrib,
        is_further_overload="overload" in element.attrib,
        bases=tuple(map(_read_base, element.iterchildren("base"))) if "base" in parts else (),
        hidden=tuple(map(plain_text, element.iterchildren("hidden"))) if "hidden" in parts else (),
    )


def _read_base(element: Element) -> Base:
    return element.get("relation", "inherited from"), plain_text(element), element.get("href", "")


def _read_instance(element: Element) -> Instance:
    get = element.get
    return Instance(*linked_text(element), get("anchor", ""), get("module", ""), get("source", ""))


@lru_cache(maxsize=4096)
def _sanitise(html: str) -> str:
    pieces = _PRE.split(_CLEANER.clean(html))
    pieces[::2] = [" ".join(piece.split()) for piece in pieces[::2]]
    return "".join(pieces)
