"""Splits a Haddock page into virtual documents: the last step of both of its layouts.

It takes a flat run of `<group>`s in page order. The tag of a group's first child says what it
holds: `declaration`, `method`, `associated`, `constructor`, `field`, `bundled`, `instance`,
`orphan` or `family-instance`. A member belongs to the nearest declaration before it.
"""

import re
from copy import deepcopy
from itertools import takewhile
from pathlib import Path

from lxml import etree

from hayoo.common.symbols import is_operator
from hayoo.languages.haskell.lexer import prefix_form
from hayoo.model.reader import Element
from hayoo.readers.html.haddock import types
from hayoo.readers.html.haddock.heads import DEFINED, Head, Marks, Name, namespace, without_marks
from hayoo.readers.html.haddock.rows import without_arrow
from hayoo.readers.html.steps import Step
from hayoo.readers.trees import add, append_text, plain_text, remove

_TYPE_KINDS = {
    "data family": "family",
    "type family": "family",
    "data": "data",
    "newtype": "newtype",
    "type": "synonym",
    "class": "class",
}
_WHERE = re.compile(r" where(?: \.\.\.)?$")
_ROLE_NOTE = re.compile(r"^type role .*? (?=data|newtype|class)")
_SINCE = re.compile(r"Since: (?:[\w-]+?-(?=\d))?(\S+)")


class SplitHaddock(Step, tag="split-haddock", frozen=True):
    def apply(self, tree: Element) -> Element:
        splitter = _Splitter(tree.makeelement("page", dict(tree.attrib)))
        splitter.describe_page(tree)
        for group in list(tree.iterchildren("group")):
            splitter.split(group)
        return splitter.page


class _Splitter:
    def __init__(self, page: Element) -> None:
        self.page = page
        self.marks = Marks()
        self.anchors: set[str] = set()
        self.instances: set[str] = set()
        # The declaration whose members come next: its name, `Map k a`, and its source link.
        self.owner = Name("", "")
        self.subject = self.source = ""

    def describe_page(self, tree: Element) -> None:
        """A page without a module is the package's contents page."""
        module = self.page.get("module")
        title = self.page.get("package", "").removesuffix(" (internal documentation)")
        component, _, synopsis = title.partition(": ")
        package, _, sublibrary = component.partition(":")
        self.page.set("package", package if " " not in component else "")
        # Cabal puts a sublibrary's pages in a folder within its package's.
        if sublibrary and Path(self.page.get("path", "")).parent.name == sublibrary:
            self.page.set("root", "../")
            if not module:
                return
        entry = add(self.page, "entry")
        entry.set("kind", "module" if module else "package")
        add(entry, "name", module)
        docs = tree.findall("description")
        if synopsis and not module:
            docs.insert(0, tree.makeelement("doc"))
            add(docs[0], "p", synopsis)
        _add_doc(entry, docs)
        for link in tree.iterchildren("source"):
            add(entry, "source", link.get("href"))

    def split(self, group: Element) -> None:
        role = group[0].tag
        if role in ("instance", "orphan"):
            self.instance(group)
        elif role == "family-instance":
            self.family_instance(group[0])
        elif role in ("constructor", "bundled"):
            self.constructor(group)
        elif role != "field":
            self.declaration(group, self.marks.read(group[0]))

    def declaration(self, group: Element, head: Head) -> None:
        role = group[0].tag
        if not head.names:
            link = group[0].find("a")
            if head.text.startswith("module ") and link is not None:
                add(self.page, "reexport", plain_text(link)).set("href", link.get("href", ""))
        elif namespace(head.names[0]) == "t":
            self.type_declaration(group, head)
        else:
            signature = types.after_name(head.text)
            if role == "method":
                self.value(group, head, "method", types.method_type(self.subject, signature))
                return
            self.owner, self.source = Name("", ""), ""
            if head.text.startswith("pattern "):
                self.value(group, head, "pattern", signature)
            else:
                self.value(group, head, "function", signature)

    def type_declaration(self, group: Element, head: Head) -> None:
        name = head.names[0]
        text = _WHERE.sub("", _ROLE_NOTE.sub("", head.text))
        kind = next((k for word, k in _TYPE_KINDS.items() if text.startswith(word + " ")), "data")
        written = name.text
        if f"({name.text})" in plain_text(group[0]):
            written = f"({name.text})"
        elif f"`{name.text}`" in plain_text(group[0]):
            written = f"`{name.text}`"
        linked = written.replace(name.text, self.marks.link(name.text, f"#{name.anchor}"))
        if group[0].tag == "declaration":
            self.owner, self.source = Name("", ""), head.source
        else:
            kind = "family"
        if (entry := self.entry(group, head, name, kind)) is not None:
            self.marks.write(entry, "declaration", text.replace(DEFINED, linked))
        if group[0].tag == "declaration":
            self.owner, self.subject = name, types.subject(text).replace(DEFINED, linked)

    def constructor(self, group: Element) -> None:
        head = self.marks.read(group[0])
        rows = list(takewhile(lambda row: row[0].tag == "field", group.itersiblings("group")))
        fields = [self.marks.read(row[0]) for row in rows]
        signature, record = types.after_name(head.text), self.subject
        if not signature and fields and fields[0].text.startswith(("::", "∷")):
            if fields[-1].text.startswith("}"):
                signature, record = types.gadt_record([field.text for field in fields])
            else:
                signature = without_arrow(" ".join(field.text for field in fields))
        elif not signature:
            written = [
                types.after_name(field.text) or field.text
                for field in fields
                for _ in range(len(field.names) or 1)
            ]
            signature = types.constructor_type(head.text, written, record)
        for row, field in zip(rows, fields, strict=True):
            if not field.names:
                _describe_argument(group, row, without_marks(without_arrow(field.text)))
        self.value(
            group, head, "pattern" if group[0].tag == "bundled" else "constructor", signature
        )
        for row, field in zip(rows, fields, strict=True):
            result = types.field_type(types.after_name(field.text))
            self.value(row, field, "field", f"{record} -> {result}")

    def family_instance(self, element: Element) -> None:
        """Read `data instance T Int = A Int | B { x :: Int }`, which Haddock writes inline."""
        if element.find(".//a[@class='def']") is None:
            return
        for item in element.iter("li"):
            item.text = " " + (item.text or "")
            append_text(item, " ; ")
        etree.strip_tags(element, "ul", "li")
        no_docs = element.makeelement("group")
        head = self.marks.read(element)
        names = iter(head.names)
        declared, *alternatives = re.split(r" (?:=|\||where) ", head.text)
        if declared + " where " in head.text:
            alternatives = re.split(r" ;(?![^{]*\}) ?", " ".join(alternatives))
        # The instance is defined elsewhere than the declaration that lists it.
        owner, source = self.owner, self.source
        self.owner, self.source = Name("", ""), ""
        record = types.subject(declared)
        for alternative in alternatives:
            text, _, braces = alternative.partition(" { ")
            rows = [row.strip() for row in braces.rpartition("}")[0].split(" ;") if DEFINED in row]
            written = [types.after_name(row) for row in rows for _ in range(row.count(DEFINED))]
            text = text.rstrip(" ;")
            signature = types.after_name(text) or types.constructor_type(text, written, record)
            signatures = [("constructor", signature)] * text.count(DEFINED)
            signatures += [("field", f"{record} -> {types.field_type(t)}") for t in written]
            for (kind, signature), name in zip(signatures, names, strict=False):
                self.value(no_docs, Head("", [name], "", ""), kind, signature)
        self.owner, self.source = owner, source

    def instance(self, group: Element) -> None:
        row = group[0]
        # Newer Haddocks wrap the instance in a span, with its links after that.
        inner = row[0] if len(row) and row[0].get("class") == "inst-left" else row
        head = self.marks.read(inner)
        if head.text in self.instances or head.text.startswith(("type ", "data ", "newtype ")):
            return
        self.instances.add(head.text)
        element = self.marks.write(self.page, "instance", head.text.removeprefix("instance "))
        element.set("anchor", "section.orphans" if row.tag == "orphan" else self.owner.anchor)
        for child in row.iterchildren("a"):
            if child.get("class") == "link":
                element.set("source", child.get("href", ""))
        if len(group) > 1:
            element.set("module", plain_text(group[1]).removeprefix("Defined in").strip())

    def value(self, group: Element, head: Head, kind: str, signature: str) -> None:
        for name in head.names:
            is_symbolic = kind == "function" and is_operator(name.text)
            entry = self.entry(group, head, name, "operator" if is_symbolic else kind)
            if entry is not None and signature:
                self.marks.write(entry, "signature", signature.replace(DEFINED, ""))

    def entry(self, group: Element, head: Head, name: Name, kind: str) -> Element | None:
        """Start an entry, unless the page has defined this anchor before."""
        if name.anchor in self.anchors:
            return None
        self.anchors.add(name.anchor)
        entry = etree.SubElement(self.page, "entry", kind=kind, anchor=name.anchor)
        add(entry, "name", name.text)
        if self.owner.text:
            add(entry, "parent", self.owner.text)
        if source := head.source or self.source:
            add(entry, "source", source)
        if fixity := head.fixity and _fixity_of(name, head):
            add(entry, "fixity", fixity)
        if len(group) > 1:
            docs = sorted(group.iterchildren("doc"), key=lambda doc: doc.get("role", ""))
            _add_doc(entry, docs if name is head.names[-1] else [deepcopy(doc) for doc in docs])
        return entry


def _fixity_of(name: Name, head: Head) -> str:
    """With several names, Haddock writes `infixl 6 +, -` for those that the fixity applies to."""
    note = head.fixity.replace(",", " ").replace("`", "").split()
    applies = len(note) == 2 or name.text in note[2:] or prefix_form(name.text) in note[2:]
    return " ".join(note[:2]) if applies else ""


def _describe_argument(constructor: Element, row: Element, label: str) -> None:
    note = row.find("doc")
    if note is not None and plain_text(note):
        doc = add(constructor, "doc")
        listing = add(doc, "dl")
        add(add(listing, "dt"), "code", label)
        note.tag = "dd"
        listing.append(note)


def _add_doc(entry: Element, parts: list[Element]) -> None:
    """Join the parts into one `<doc>`, taking out the deprecation and the "since" line."""
    if not parts:
        return
    doc = parts[0]
    doc.tag = "doc"
    for part in parts[1:]:
        append_text(doc, part.text)
        doc.extend(part)
    for child in list(doc):
        if child.get("class") == "warning":
            text = plain_text(child)
            if text.startswith("Deprecated"):
                add(entry, "deprecated", text.removeprefix("Deprecated").lstrip(": ") or text)
                remove(child)
        elif len(child) == 1 and child[0].tag == "em" and not (child.text or "").strip():
            since = _SINCE.fullmatch(plain_text(child))
            if since:
                add(entry, "since", since[1])
                remove(child)
    entry.append(doc)
