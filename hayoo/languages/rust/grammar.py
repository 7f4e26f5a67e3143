"""Rust's types and headings: `pub fn get<Q>(&self, key: &Q) -> Option<&V> where K: Borrow<Q>`."""

import re

from hayoo.model.grammar import Wrapper
from hayoo.types.parsing.brackets import TOKENS, is_name
from hayoo.types.parsing.calls import CallGrammar
from hayoo.types.parsing.cursor import END
from hayoo.types.parsing.headings import HeadingParser
from hayoo.types.parsing.nodes import ANYTHING, UNIT, Node, function

# Whoever passes an `impl AsRef<Path>` thinks of it as a path.
_CONVERSIONS = ("AsRef", "AsMut", "Into", "Borrow")
_FUNCTIONS = ("fn", "Fn", "FnMut", "FnOnce")


class _Parser(HeadingParser):
    token_pattern = re.compile(rf"'\w+|{TOKENS}")
    separator = "::"
    noise = ("&", "*", "mut", "const", "dyn", "impl", "unsafe", "extern", "~", "async")
    self_names = ("self",)
    owner_keywords = ("pub", "unsafe", "auto", "const", "trait", "enum", "struct", "union")

    def at_lifetime(self) -> bool:
        return self.token[:1] == "'"

    def intersection(self) -> Node:
        """Of `Read + Send`, the first is the one that people search for."""
        first = self.postfix()
        while self.accept("+"):
            if self.at_lifetime():
                self.advance()
            else:
                self.postfix()
        return first

    def skip_noise(self) -> bool:
        if self.token == "for" and self.peek() == "<":
            self.advance()
            self.skip_group()
            return True
        # A lifetime, or the string in `extern "C"`.
        if self.token[:1] in ("'", '"') and self.peek() not in (",", ">"):
            return bool(self.advance())
        return super().skip_noise()

    def other_atom(self) -> Node:
        if self.token == "<":
            return self.projection()
        if self.token == "{":
            self.skip_group()
            return ANYTHING
        return Node("never") if self.accept("!") else super().other_atom()

    def projection(self) -> Node:
        """Read `<I as Iterator>::Item` as a variable."""
        self.skip_group()
        self.expect("::")
        name = self.path()[0]
        if self.token == "<":
            self.skip_group()
        return Node(f"'{name}")

    def named(self) -> Node:
        node = super().named()
        if self.token == "(" and node.name.rpartition(".")[2] in _FUNCTIONS:
            return function(self.items(), self.type() if self.accept("->") else UNIT)
        return node

    def listed_item(self, closer: str) -> Node | None:
        if self.at_lifetime() and self.peek() in (",", ">"):
            self.advance()
            return None
        return self.arrows()

    def item(self) -> Node:
        node = super().item()
        # What was read was the name in `Searcher<'a>: Clone`.
        return self.type() if self.depth and (self.accept(":") or self.accept("=")) else node

    def bound(self) -> Node:
        while self.at_lifetime() or self.token == "?":
            self.go_to(self.index + 1 + (self.token == "?"))
            if not self.accept("+"):
                return ANYTHING
        return super().bound()

    def owner(self) -> Node:
        if not self.accept("impl"):
            node = super().owner()
            item = Node("'Item")
            lacks_item = node.name.endswith("Iterator") and item not in node.arguments
            return node._replace(arguments=(*node.arguments, item)) if lacks_item else node
        self.note_bounds(self.type_parameters() if self.token == "<" else {})
        self.accept("!")
        node = self.type()
        node = self.type() if self.accept("for") else node
        self.where_clause()
        return node

    def note_bounds(self, bounds: dict[str, Node]) -> None:
        for name, bound in bounds.items():
            trait = bound.name.rpartition(".")[2]
            if trait == "Borrow" and bound.arguments and bound.arguments[0].name[0] == "'":
                self.values[bound.arguments[0].name] = Node(f"'{name}")
            elif trait in ("->", "IntoIterator", *_CONVERSIONS):
                self.values.setdefault(f"'{name}", bound)

    def where_clause(self) -> None:
        if not self.accept("where"):
            return
        while self.token != END:
            if self.peek() == ":" and is_name(self.token):
                name = self.advance()
                self.advance()
                self.note_bounds({name: self.bound()})
            self.skip_until(",", brackets="([{<")
            self.accept(",")

    def result_after(self) -> Node | None:
        result = super().result_after()
        self.where_clause()
        return result

    def has_receiver(self, modifiers: list[str], is_constructor: bool) -> bool:
        return self.takes_self or self.heading.kind == "field"

    def unannotated(self, start: int) -> Node:
        """The fields of a tuple variant have no names."""
        self.go_to(start)
        return self.type()

    def simplified(self, node: Node) -> Node:
        is_conversion = node.name.rpartition(".")[2] in _CONVERSIONS and len(node.arguments) == 1
        return node.arguments[0] if is_conversion else node


class Types(CallGrammar):
    parser = _Parser
    wrappers = (Wrapper("Option"), Wrapper("Result"))

    def is_unusual(self, query: str) -> bool:
        """A `str` is hardly ever written without its `&`."""
        return bool(re.search(r"(?:^|[(,]|->)\s*str\b", query))
