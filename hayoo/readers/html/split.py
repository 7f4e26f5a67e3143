"""The step that cuts a page into entries, by rules that say in XPath where each part is."""

import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from hayoo.common.xpath import check_xpath, xpath
from hayoo.common.yamlfile import Settings, check_pattern
from hayoo.languages import language
from hayoo.model.heading_parts import HeadingParts
from hayoo.model.reader import Element
from hayoo.readers.html.links import Links, respell
from hayoo.readers.html.steps import Step, listed
from hayoo.readers.trees import add, append_text, as_text, remove, select, space_blocks

_ATTRIBUTES = ("kind", "anchor", "module", "language")
_TEXTS = ("name", "parent", "owner", "source", "deprecated", "since")
_MARKUP = ("signature", "declaration", "doc")
_PAGE_FACTS = ("package", "version", "member", "root", "module")
_HEADING_PARTS = ("modifier", "result", "type_head")
_PLAIN_WORD = re.compile(r"[\w+-]+")


class Parameters(Settings, frozen=True):
    """A list of parameters apart from the heading. `name` and `type` start from each of them."""

    select: str
    name: str
    type: str


class Rule(Settings, frozen=True):
    """One entry for each selected element. docs/extending.md describes the keys."""

    select: str | list[str]
    name: str
    kind: str
    let: dict[str, str] = {}
    when: str = ""
    minor: str = ""
    anchor: str = ""
    module: str = ""
    language: str = ""
    parent: str = ""
    owner: str = ""
    source: str = ""
    deprecated: str = ""
    since: str = ""
    signature: str = ""
    declaration: str = ""
    doc: str | list[str] = ""
    modifier: str = ""
    parameters: Parameters | None = None
    result: str = ""
    type_head: str = ""
    without_scope: bool = False
    # From the words for a relation, such as `inherited from`, to the names or links of the types.
    bases: dict[str, str | list[str]] = {}
    fields: dict[str, str] = {}

    def expression(self, key: str) -> str:
        written: str = getattr(self, key)
        is_literal = key in ("kind", "language") and _PLAIN_WORD.fullmatch(written)
        return f"'{written}'" if is_literal else written


class Split(Step, tag="split", frozen=True):
    rules: list[Rule]
    let: dict[str, str] = {}
    package: str = ""
    version: str = ""
    member: str = ""
    root: str = ""
    module: str = ""
    # Elements to leave out of each entry's docs, such as its members.
    doc_without: str | list[str] = []
    # The language that puts headings together.
    spelling: str = ""
    # Regular expressions and their replacements, for signatures and declarations.
    respell: dict[str, str] = {}

    def __post_init__(self) -> None:
        known = _checked(self.let, ["path"])
        check_xpath(*filter(None, (getattr(self, key) for key in _PAGE_FACTS)), variables=known)
        check_xpath(*listed(self.doc_without), nodes=True)
        check_pattern(*self.respell)
        if self.spelling and not language(self.spelling).spell:
            raise ValueError(f"'{self.spelling}' has no spelling. Use 'respell' for it.")
        for rule in self.rules:
            check_xpath(*listed(rule.select), nodes=True, variables=known)
            parts = map(rule.expression, (*_ATTRIBUTES, *_TEXTS, "signature", "declaration"))
            expressions = filter(None, (*parts, *listed(rule.doc), rule.when, rule.minor))
            variables = _checked(rule.let, known)
            bases = (path for paths in rule.bases.values() for path in listed(paths))
            check_xpath(*expressions, *bases, *rule.fields.values(), variables=variables)
            apart = list(filter(None, map(rule.expression, _HEADING_PARTS)))
            if each := rule.parameters:
                check_xpath(each.select, nodes=True, variables=variables)
                apart += [each.name, each.type]
            check_xpath(*apart, variables=variables)
            if (apart or rule.without_scope) and not self.spelling:
                raise ValueError("a rule gives parts of a heading. Add 'spelling' to join them.")

    def apply(self, tree: Element) -> Element:
        known = _bound(self.let, tree, {"path": tree.get("path", "")})
        page = tree.makeelement("page", dict(tree.attrib) if tree.tag == "page" else {})
        for key in _PAGE_FACTS:
            if expression := getattr(self, key):
                page.set(key, as_text(xpath(expression)(tree, **known)))
        for rule in self.rules:
            for path in listed(rule.select):
                for element in xpath(path)(tree, **known):
                    self._add_entry(page, rule, element, _bound(rule.let, element, known))
        return page

    def _add_entry(self, page: Element, rule: Rule, at: Element, known: dict[str, Any]) -> None:
        def value(expression: str) -> Any:
            return xpath(expression)(at, **known) if expression else ""

        if (rule.when and not value(rule.when)) or not as_text(value(rule.name)):
            return
        entry = add(page, "entry")
        for key in _ATTRIBUTES:
            if text := as_text(value(rule.expression(key))):
                entry.set(key, text)
        if value(rule.minor):
            entry.set("minor", "")
        for key in _TEXTS:
            if text := as_text(value(rule.expression(key))):
                add(entry, key, text)
        for relation, paths in rule.bases.items():
            named = (base for path in listed(paths) for base in _bases(value(path)))
            for name, href in dict.fromkeys(named):
                add(entry, "base", name).attrib.update({"relation": relation, "href": href})
        for name, path in rule.fields.items():
            if text := as_text(value(path)):
                add(entry, "field", text).set("name", name)
        for key in _MARKUP:
            if found := [each for path in listed(getattr(rule, key)) if (each := value(path))]:
                part = _copied(add(entry, key), found)
                for path in listed(self.doc_without) if key == "doc" else ():
                    for unwanted in reversed(select(part, path)):
                        remove(unwanted)
                space_blocks(part)
                if key != "doc" and self.spelling:
                    self._spell(part, entry.get("kind", ""), rule, at, known)
                if key != "doc" and (self.respell or not self.spelling):
                    respell(part, self.respell)

    def _spell(
        self, heading: Element, kind: str, rule: Rule, at: Element, known: dict[str, Any]
    ) -> None:
        links, spell = Links(), language(self.spelling).spell
        assert spell is not None

        def text(expression: str, start: Element = at) -> str:
            if not (found := expression and xpath(expression)(start, **known)):
                return ""
            if not isinstance(found, list):
                return as_text(found)
            space_blocks(part := _copied(at.makeelement("part"), [found]))
            return links.read(part)

        parameters = []
        if each := rule.parameters:
            items = xpath(each.select)(at, **known)
            parameters = [(text(each.name, item), text(each.type, item)) for item in items]
        parts = HeadingParts(
            text=links.read(heading),
            kind=kind,
            modifier=text(rule.modifier),
            parameters=parameters,
            result=text(rule.result),
            type_head=text(rule.type_head),
            without_scope=rule.without_scope,
        )
        links.write(heading, spell(parts))


def _bases(found: Any) -> Iterator[tuple[str, str]]:
    """Each element is one type. Plain text is a list of types, with commas between them."""
    for item in found if isinstance(found, list) else [found]:
        is_element = isinstance(item, Element)
        for name in [as_text([item])] if is_element else as_text(item).split(","):
            if name.strip():
                yield name.strip(), item.get("href", "") if is_element else ""


def _checked(variables: dict[str, str], known: list[str]) -> list[str]:
    for name, expression in variables.items():
        check_xpath(expression, variables=known)
        known = [*known, name]
    return known


def _bound(variables: dict[str, str], at: Element, known: dict[str, Any]) -> dict[str, Any]:
    """Each variable holds text, or a truth value, and may use those before it."""
    known = dict(known)
    for name, expression in variables.items():
        result = xpath(expression)(at, **known)
        known[name] = result if isinstance(result, bool) else as_text(result)
    return known


def _copied(part: Element, results: list[Any]) -> Element:
    for result in results:
        for item in result if isinstance(result, list) else [result]:
            if isinstance(item, Element):
                part.append(copy := deepcopy(item))
                copy.tail = None
            else:
                append_text(part, str(item))
    return part
