"""The step that cuts an ordinary page into one entry for each heading."""

from collections.abc import Iterator
from itertools import accumulate

from hayoo.common.xpath import check_xpath
from hayoo.model.kinds import SECTION
from hayoo.model.reader import Element
from hayoo.readers.html.steps import Step, listed
from hayoo.readers.trees import add, append_text, evaluate, plain_text, select, space_blocks

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_MOST_LINKED = 0.7
_UNSPLIT = ("pre", "table", "ul", "ol", "dl", "p")
# A longer section goes on in another entry, so that no hit is a whole book.
_SECTION_CHARACTERS = 20_000


class Sections(Step, tag="sections", frozen=True):
    # The first of these that selects something is the page's content.
    content: str | list[str] = "body"
    title: str = "head/title"
    language: str = "@lang"
    keywords: str = "''"
    # Relative to a section: the terms that it defines, which join its keywords.
    terms: str = "''"

    def __post_init__(self) -> None:
        check_xpath(*listed(self.content), nodes=True)
        check_xpath(self.title, self.language, self.keywords, self.terms)

    def apply(self, tree: Element) -> Element:
        title, keywords = evaluate(tree, self.title), evaluate(tree, self.keywords)
        page = tree.makeelement("page", language=evaluate(tree, self.language))
        found = (select(tree, path) for path in listed(self.content))
        cutter = _Cutter(page, title or tree.get("path", "").rpartition("/")[2])
        for content in next(filter(None, found), []):
            cutter.cut(content)
        for entry in list(page):
            doc = entry[-1]
            if _is_menu(doc) or (entry.get("level") == "0" and not plain_text(doc)):
                doc.clear()
                if entry.get("level") == "0":
                    page.remove(entry)
                    continue
            space_blocks(doc)
            add(entry, "keywords", f"{keywords} {evaluate(doc, self.terms)}")
        return page


def _is_menu(doc: Element) -> bool:
    linked = sum(
        len(plain_text(link).replace(" ", "")) for link in doc.iter("a") if link.get("href")
    )
    return linked > _MOST_LINKED * len(plain_text(doc).replace(" ", ""))


class _Cutter:
    def __init__(self, page: Element, title: str) -> None:
        self.page, self.title = page, title
        # The level and text of each heading that the next section lies under.
        self.trail: list[tuple[int, str]] = []
        self.start(title, "", 0)

    def start(self, name: str, anchor: str, level: int) -> None:
        self.name, self.anchor, self.size = name, anchor, 0
        entry = add(self.page, "entry")
        entry.attrib.update({"kind": SECTION, "anchor": anchor, "level": str(level)})
        add(entry, "name", name)
        add(entry, "parent", self.title)
        add(entry, "owner", " › ".join(text for _, text in self.trail if text != name))
        self.doc = add(entry, "doc")

    def cut(self, content: Element) -> None:
        headings = {h: _anchor(h) for h in content.iter(*_HEADINGS) if plain_text(h)}
        holders: set[Element] = set()
        for heading in headings:
            for ancestor in heading.iterancestors():
                if ancestor in holders:
                    break
                holders.add(ancestor)
        for piece in list(_pieces(content, holders)):
            if isinstance(piece, Element) and piece in headings:
                level, name = _HEADINGS.index(str(piece.tag)) + 1, plain_text(piece)
                self.trail = [above for above in self.trail if above[0] < level]
                self.start(name, headings[piece] or self.anchor, level)
                self.trail.append((level, name))
                continue
            if self.size > _SECTION_CHARACTERS:
                self.start(self.name, self.anchor, 0)
            if isinstance(piece, str):
                append_text(self.doc, piece)
            else:
                piece.tail = None
                self.doc.append(piece)
            self.size += len(piece if isinstance(piece, str) else plain_text(piece))


def _pieces(content: Element, holders: set[Element]) -> Iterator[Element | str]:
    """Yield headings, and the largest stretches that hold none, in the order of the page."""
    pending: list[Element | str] = [content]
    while pending:
        item = pending.pop()
        if isinstance(item, str) or not (item is content or item in holders or _is_long(item)):
            yield item
            continue
        pending.append(" ")
        for child in reversed(item):
            pending += [child.tail, child] if child.tail else [child]
        pending.append(f" {item.text or ''}")


def _is_long(element: Element) -> bool:
    """Say whether it is a wrapper with more than a section's worth of text."""
    sizes = accumulate(map(len, element.itertext()))
    return element.tag not in _UNSPLIT and any(size > _SECTION_CHARACTERS for size in sizes)


def _anchor(heading: Element) -> str:
    """Look in the heading, just before it, and on the elements that it opens."""
    if found := evaluate(heading, "(descendant-or-self::*/@id | descendant::a/@name)[1]"):
        return found
    for element in (heading, *heading.iterancestors()):
        if element.tag == "body" or (found := element.get("id", "")):
            break
        for before in element.itersiblings(preceding=True):
            if any(text.strip() for text in before.itertext()):
                return ""
            if before.tag == "a" and (found := before.get("id") or before.get("name", "")):
                return found
    return found
