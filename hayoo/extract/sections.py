"""The step that cuts an ordinary page into one entry for each heading."""

from collections.abc import Iterator

from hayoo.extract.steps import Step, listed
from hayoo.extract.trees import (
    Element,
    add,
    append_text,
    evaluate,
    plain_text,
    select,
    space_blocks,
)
from hayoo.languages import SECTION
from hayoo.xpath import check_xpath

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_OWN_WORDS = "descendant::text()[normalize-space()][not(ancestor::a[@href])][1]"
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
            # What has neither a heading nor words of its own is a menu.
            if entry.get("level") == "0" and not evaluate(doc, _OWN_WORDS):
                page.remove(entry)
                continue
            space_blocks(doc)
            add(entry, "keywords", f"{keywords} {evaluate(doc, self.terms)}")
        return page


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
        if isinstance(item, str) or (item is not content and item not in holders):
            yield item
            continue
        pending.append(" ")
        for child in reversed(item):
            pending += [child.tail, child] if child.tail else [child]
        pending.append(f" {item.text or ''}")


def _anchor(heading: Element) -> str:
    """Look in the heading, just before it, and on the elements that it opens."""
    own = "(descendant-or-self::*/@id | descendant::a/@name)[1]"
    before = "preceding-sibling::*[1][not(normalize-space())]"
    element: Element | None = heading
    found = evaluate(heading, own)
    while not found and element is not None and element.tag != "body":
        found = element.get("id") or evaluate(element, f"({before}/@id | {before}/@name)[1]")
        if select(element, "preceding-sibling::*[normalize-space()][1]"):
            break
        element = element.getparent()
    return found
