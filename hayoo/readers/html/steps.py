"""The generic steps. Each changes a tree in place, guided by XPath from the chain's YAML."""

from typing import Any

from lxml import etree

from hayoo.common import entry_points
from hayoo.common.xpath import check_xpath, xpath
from hayoo.common.yamlfile import Settings
from hayoo.model.reader import Element
from hayoo.readers.trees import evaluate, remove, select


class Step(Settings, tag_field="step", kw_only=True, frozen=True):
    # Shown by `hayoo inspect` and in errors.
    name: str = ""

    @property
    def label(self) -> str:
        return self.name or str(self.__struct_config__.tag)

    def apply(self, tree: Element) -> Element:
        raise NotImplementedError


class Selecting(Step, kw_only=True, frozen=True):
    # A list is much quicker than a union, which libxml2 merges in quadratic time.
    select: str | list[str]

    def __post_init__(self) -> None:
        check_xpath(*listed(self.select), nodes=True)

    def selected(self, tree: Element) -> list[Element]:
        return _select_all(tree, self.select)


def listed(paths: str | list[str]) -> list[str]:
    return [paths] if isinstance(paths, str) else paths


def _select_all(tree: Element, paths: str | list[str]) -> list[Element]:
    return [element for path in listed(paths) for element in select(tree, path)]


class Page(Selecting, tag="page", frozen=True):
    """Make the selected elements the children of a new `<page>`, which says whose page it is."""

    package: str = "''"
    module: str = "''"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_xpath(self.package, self.module)

    def apply(self, tree: Element) -> Element:
        package, module = evaluate(tree, self.package), evaluate(tree, self.module)
        page = tree.makeelement("page", package=package, module=module, path=tree.get("path", ""))
        page.extend(self.selected(tree))
        return page


class Drop(Selecting, tag="drop", frozen=True):
    """Remove elements and all that is in them."""

    def apply(self, tree: Element) -> Element:
        for element in reversed(self.selected(tree)):
            remove(element)
        return tree


class Unwrap(Selecting, tag="unwrap", frozen=True):
    """Replace elements by what is in them."""

    def apply(self, tree: Element) -> Element:
        for element in self.selected(tree):
            element.tag = "unwrapped"
        etree.strip_tags(tree, "unwrapped")
        return tree


class Rename(Step, tag="rename", frozen=True):
    """Give elements new tags. Every XPath sees the tree as it was before the step."""

    tags: dict[str, str | list[str]]

    def __post_init__(self) -> None:
        for tag, paths in self.tags.items():
            etree.Element(tag)
            check_xpath(*listed(paths), nodes=True)

    def apply(self, tree: Element) -> Element:
        found = [(tag, _select_all(tree, paths)) for tag, paths in self.tags.items()]
        for tag, elements in found:
            for element in elements:
                element.tag = tag
        return tree


class Lift(Selecting, tag="lift", frozen=True):
    """Move elements out of their nearest ancestor `out_of`, to stand after it in their order."""

    out_of: str

    def __post_init__(self) -> None:
        super().__post_init__()
        check_xpath(self.out_of, nodes=True)

    def apply(self, tree: Element) -> Element:
        for element in reversed(self.selected(tree)):
            for ancestor in select(element, self.out_of)[:1]:
                ancestor.addnext(element)
        return tree


class Adopt(Selecting, tag="adopt", frozen=True):
    """Move into each element what follows its parent, up to an element that `until` is true of."""

    until: str

    def __post_init__(self) -> None:
        super().__post_init__()
        check_xpath(self.until)

    def apply(self, tree: Element) -> Element:
        # Inner ones go first, or they would take what an outer one has just been given.
        for element in reversed(self.selected(tree)):
            for parent in select(element, "parent::*"):
                while (later := parent.getnext()) is not None and not xpath(self.until)(later):
                    element.append(later)
        return tree


class Flatten(Step, tag="flatten", frozen=True):
    """Keep only the elements with these tags, as children of the root in document order."""

    keep: list[str]

    def apply(self, tree: Element) -> Element:
        flat = tree.makeelement(tree.tag, dict(tree.attrib))
        for element in list(tree.iterdescendants(*self.keep)):
            element.tail = None
            flat.append(element)
        return flat


class Group(Step, tag="group", frozen=True):
    """Wrap each child with a `start` tag together with the run of `members` after it."""

    start: list[str]
    members: list[str]
    into: str = "group"

    def apply(self, tree: Element) -> Element:
        group = None
        for child in list(tree):
            if child.tag in self.start:
                group = tree.makeelement(self.into)
                child.addprevious(group)
            elif child.tag not in self.members:
                group = None
            if group is not None:
                group.append(child)
        return tree


class Python(Step, tag="python", frozen=True):
    """Call a function that another package offers, with the tree and the `options`."""

    call: str
    options: dict[str, Any] = {}

    def __post_init__(self) -> None:
        if self.call not in entry_points.offered(entry_points.STEPS):
            raise ValueError(f"no installed package offers '{self.call}' in {entry_points.STEPS}.")

    def apply(self, tree: Element) -> Element:
        try:
            result = entry_points.load(entry_points.STEPS, self.call)(tree, **self.options)
        except Exception as error:
            raise ValueError(f"{self.call} raised {error!r}") from error
        if not isinstance(result, Element):
            raise TypeError(f"{self.call} returned no tree")
        return result
