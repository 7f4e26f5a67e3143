"""The virtual document of a hit, and the text that a context selects from it."""

import re
from collections.abc import Iterator
from copy import deepcopy
from html import escape

from lxml import etree, html
from msgspec.structs import replace

from hayoo.extract.entries import Entry
from hayoo.extract.trees import Element, add, evaluate, remove, select
from hayoo.index import doctext
from hayoo.index.config import Context
from hayoo.index.plan import Plan, PlannedHit


def hits_with_entries(plan: Plan, least_ticket: int = 0) -> Iterator[tuple[int, PlannedHit, Entry]]:
    """Yield every hit with its number and content: page by page, not in the order of numbers."""
    by_page = plan.hits_by_page(least_ticket)
    for page_number, page in plan.pages(by_page):
        site = plan.modules[page_number].site
        for number in by_page.get(page_number, ()):
            hit = plan.hits[number]
            if hit.is_instance:
                instance, _ = page.instances[hit.position]
                links = tuple((start + 9, size, href) for start, size, href in instance.links)
                text = f"instance {instance.text}"
                entry = Entry(
                    instance.text,
                    "instance",
                    instance.anchor,
                    "",
                    text,
                    links,
                    source=instance.source,
                )
            else:
                entry = page.entries[hit.position]
                if entry.kind == "package" and not entry.doc and plan.sites[site].synopsis:
                    entry = replace(entry, doc=f"<p>{escape(plan.sites[site].synopsis, False)}</p>")
            yield number, hit, entry


class VirtualDocument:
    """Builds its XML tree only for a context whose XPath is more than the name of a part."""

    def __init__(self, plan: Plan, hit: PlannedHit, entry: Entry) -> None:
        module = plan.modules[hit.places[0].module]
        site = plan.sites[module.site]
        self._entry = entry
        self._tree: Element | None = None
        self._parts = {
            "name": entry.name,
            "kind": entry.kind,
            "signature": entry.signature,
            "declaration": entry.declaration,
            "parent": entry.parent,
            "source": entry.source,
            "deprecated": entry.deprecated,
            "fixity": entry.fixity,
            "since": entry.since,
            "module": module.name,
            "package": site.package,
            "version": site.version,
            "category": site.category,
            "language": module.language,
            "owner": entry.owner,
            "keywords": entry.keywords,
        }

    def text(self, context: Context) -> str:
        prefilter = context.prefilter
        if prefilter and prefilter.drop:
            tree = deepcopy(self.tree())
            for element in reversed(select(tree, prefilter.drop)):
                remove(element)
            text = evaluate(tree, context.xpath)
        elif context.xpath in self._parts:
            text = self._parts[context.xpath]
        elif context.xpath == "text":
            text = f"{self._entry.name} {doctext.plain(self._entry.doc)}"
        elif context.xpath in ("doc", "summary"):
            reduce = doctext.plain if context.xpath == "doc" else doctext.summary
            text = reduce(self._entry.doc) if self._entry.doc else ""
        else:
            text = evaluate(self.tree(), context.xpath)
        return re.sub(prefilter.remove, " ", text) if prefilter and prefilter.remove else text

    def tree(self) -> Element:
        if self._tree is None:
            entry = self._entry
            self._tree = tree = etree.Element("entry", kind=entry.kind, anchor=entry.anchor)
            for tag, text in {**self._parts, "summary": doctext.summary(entry.doc)}.items():
                if text:
                    add(tree, tag, text)
            for name, text in (entry.fields or {}).items():
                add(tree, "field", text).set("name", name)
            if entry.doc:
                # The spaces keep the last word of one block apart from the first of the next.
                spaced = re.sub(r"(</(?:p|pre|li|d[dt]|t[dh]|h\d)>)", r"\1 ", entry.doc)
                tree.append(html.fragment_fromstring(spaced, create_parent="doc"))
        return self._tree
