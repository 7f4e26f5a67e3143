"""The virtual document of a definition, and the text that a context selects from it."""

import re
from collections.abc import Callable, Iterator
from html import escape
from operator import attrgetter

from lxml import etree, html
from msgspec.structs import replace

from hayoo.index.config import Context
from hayoo.index.format import doctext, generation
from hayoo.index.format.sites import Site
from hayoo.index.map.parts import PageText
from hayoo.index.reduce.plan import Definition, Loan, Module, Plan, package_entry
from hayoo.index.reduce.version_notes import with_inherited_notes
from hayoo.languages import language
from hayoo.model.entry import Entry
from hayoo.model.reader import Element
from hayoo.readers.trees import add, evaluate, remove, select

_OF_ENTRY = (
    *("name", "kind", "signature", "declaration", "parent", "owner", "keywords"),
    *("source", "deprecated", "fixity", "since"),
)
_COMPUTED: dict[str, Callable[[Entry], str]] = {
    "doc": lambda entry: entry.doc and doctext.plain(entry.doc),
    "summary": lambda entry: entry.doc and doctext.summary(entry.doc),
    "text": lambda entry: f"{entry.name} {doctext.plain(entry.doc)}",
}
_OF_HOME = ("module", "package", "version", "category", "language")


def with_entries(plan: Plan, least_text_id: int = 0) -> Iterator[tuple[Definition, Entry]]:
    """Yield every definition with its content, page by page."""
    for page, definitions in plan.pages(PageText, least_text_id):
        number = plan.modules[definitions[0].page].site
        site, notes = plan.sites[number], plan.layout.version_notes
        for definition in definitions:
            if definition.is_instance:
                (text, links, anchor, _, source), _ = page.instances[definition.position]
                links = tuple([(start + 9, size, href) for start, size, href in links])
                yield (
                    definition,
                    Entry(text, "instance", anchor, "", f"instance {text}", links, source=source),
                )
                continue
            entry = package_entry(page.entries, definition.position, site.package)
            if entry.kind == "package" and not entry.doc and site.synopsis:
                entry = replace(entry, doc=f"<p>{escape(site.synopsis, False)}</p>")
            if definition.loan:
                entry = _with_loan(entry, definition.loan, plan)
            if notes[number]:
                modules = [plan.modules[place.module] for place in definition.places]
                places = [(module.name, notes[module.site]) for module in modules]
                entry = with_inherited_notes(entry, language(page.language), places)
            yield definition, entry


def _with_loan(entry: Entry, loan: Loan, plan: Plan) -> Entry:
    page, position = loan.lenders[0]
    code = plan.page(page, PageText).entries[position]
    lent = [name for name in ("doc", "deprecated", "since") if not getattr(entry, name)]
    if loan.has_heading:
        lent += ["signature", "declaration", "links"]
    return replace(entry, **{name: getattr(code, name) for name in lent})


def home_parts(module: Module | generation.Module, site: Site) -> dict[str, str]:
    """Return the parts of a virtual document that come from where the definition is shown."""
    values = module.name, site.package, site.version, site.category, module.language
    return dict(zip(_OF_HOME, values, strict=True))


def reads_only_home(context: Context) -> bool:
    return context.xpath in _OF_HOME and not context.prefilter


def text_reader(context: Context) -> Callable[[Entry, dict[str, str]], str]:
    """The XML tree is built only for a context whose XPath is more than the name of a part."""
    path, prefilter = context.xpath, context.prefilter
    own = attrgetter(path) if path in _OF_ENTRY else _COMPUTED.get(path)
    if own and not prefilter:
        return lambda entry, _: own(entry)

    def read(entry: Entry, home: dict[str, str]) -> str:
        if prefilter and prefilter.drop:
            tree = _tree(entry, home)
            for element in reversed(select(tree, prefilter.drop)):
                remove(element)
            text = evaluate(tree, path)
        elif own or path in home:
            text = own(entry) if own else home[path]
        else:
            text = evaluate(_tree(entry, home), path)
        return re.sub(prefilter.remove, " ", text) if prefilter and prefilter.remove else text

    return read


def _tree(entry: Entry, home: dict[str, str]) -> Element:
    tree = etree.Element("entry", kind=entry.kind, anchor=entry.anchor)
    parts = {name: getattr(entry, name) for name in _OF_ENTRY}
    for tag, text in {**parts, **home, "summary": doctext.summary(entry.doc)}.items():
        if text:
            add(tree, tag, text)
    for name, text in (entry.fields or {}).items():
        add(tree, "field", text).set("name", name)
    if entry.doc:
        # The spaces keep the last word of one block apart from the first of the next.
        spaced = re.sub(r"(</(?:p|pre|li|d[dt]|t[dh]|h\d)>)", r"\1 ", entry.doc)
        tree.append(html.fragment_fromstring(spaced, create_parent="doc"))
    return tree
