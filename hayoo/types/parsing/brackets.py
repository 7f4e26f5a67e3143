"""Type expressions in the languages that put a type's arguments in brackets.

Python, Rust, Java and TypeScript share one grammar, and differ in the words that a `Dialect` lists.
References, lifetimes and variance are read and dropped: none changes what one is looking for.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from hayoo.languages.haskell.lexer import UP_TO
from hayoo.types.parsing.cursor import (
    ANYTHING,
    CLOSERS,
    END,
    UNIT,
    Cursor,
    Node,
    function,
    tuple_of,
)

UNION = "|"
OPTIONAL = "Optional"
_STRINGS = rf'"(?:[^"\\]|\\.){UP_TO}+"|`[^`]*`'
_TOKENS = rf"[^\W\d][\w$]*|\$[\w$]*|\d[\w.]*|{_STRINGS}|::|[-–—−]>|=>|\.\.\.|\S"
_WITH_STRINGS = re.compile(rf"'(?:[^'\\]|\\.){UP_TO}+'|{_TOKENS}")
_WITH_LIFETIMES = re.compile(rf"'\w+|{_TOKENS}")
_VARIABLE = re.compile(r"_?(?:[A-Z]\d?|[KV]T|AnyStr)(?:_co|_contra)?")
_FORWARD_REFERENCE = re.compile(r"""(['"])([A-Za-z_][\w.]*)\1""")


class Dialect(NamedTuple):
    language: str
    # The bracket that opens a type's arguments.
    opener: str
    # Words and signs before a type that say nothing of which it is.
    noise: frozenset[str]
    # One spelling for each of the types that have several.
    spellings: Mapping[str, str]
    # The types of a string and of a number that are written as literals.
    literals: tuple[str, str] = ("_", "_")


def is_name(token: str) -> bool:
    return token[:1].isalpha() or token[:1] in ("_", "$")


class TypeReader(Cursor):
    def __init__(
        self, dialect: Dialect, text: str, links: Mapping[int, str], unfinished: bool = False
    ) -> None:
        is_rust = dialect.language == "rust"
        super().__init__(_WITH_LIFETIMES if is_rust else _WITH_STRINGS, text, unfinished)
        self.dialect, self.language, self.links = dialect, dialect.language, links
        self.variables: set[str] = set()

    def type(self) -> Node:
        self.nest(1)
        self.accept(UNION)
        members = [self.intersection()]
        while self.language in ("python", "typescript") and self.accept(UNION):
            members.append(self.intersection())
        if self.language == "typescript" and self.token == "extends":
            members = [self.conditional()]
        self.nest(-1)
        return self.bounded(self.union(members))

    def conditional(self) -> Node:
        self.advance()
        self.intersection()
        self.expect("?")
        first = self.type()
        self.expect(":")
        return self.union([first, self.type()])

    def union(self, members: list[Node]) -> Node:
        if len(members) == 1:
            return members[0]
        flat = [n for m in members for n in (m.arguments if m.name == UNION else [m])]
        present = tuple(dict.fromkeys(member for member in flat if member != UNIT)) or (UNIT,)
        node = present[0] if len(present) == 1 else Node(UNION, present)
        return Node(OPTIONAL, (node,)) if UNIT in flat and node != UNIT else node

    def intersection(self) -> Node:
        """Of `Read + Send` and `A & B`, the first is the one that people search for."""
        first = self.postfix()
        while self.language != "python" and self.accept("+" if self.language == "rust" else "&"):
            if self.token[:1] == "'" and self.language == "rust":
                self.advance()
            else:
                self.postfix()
        return first

    def postfix(self) -> Node:
        node, levels = self.atom(), 0
        while self.dialect.opener == "<" and self.language != "rust":
            self.skip_annotations()
            is_index = self.language == "typescript" and not self.unfinished
            if self.token != "[" or not (self.peek() in ("]", END) or is_index):
                break
            # TypeScript's `T["key"]` is some type that we cannot work out.
            node = Node("[]", (node,)) if self.peek() in ("]", END) else ANYTHING
            self.skip_group()
            self.check_depth(levels := levels + 1)
        return node

    def skip_annotations(self) -> None:
        while self.language == "java" and self.accept("@"):
            self.path()
            if self.token == "(":
                self.skip_group()

    def skip_noise(self) -> None:
        is_rust = self.language == "rust"
        while True:
            self.skip_annotations()
            if is_rust and self.token == "for" and self.peek() == "<":
                self.advance()
                self.skip_group()
            elif self.token == "?" and self.peek() in ("extends", "super"):
                self.go_to(self.index + 2)
            elif self.token in self.dialect.noise or (
                is_rust and self.token[:1] in ("'", '"') and self.peek() not in (",", ">")
            ):
                self.advance()
            else:
                return

    def atom(self) -> Node:
        self.skip_noise()
        token = self.token
        if token == "<" and self.language == "rust":
            return self.projection()
        if token == "<" and self.language == "typescript":
            self.type_parameters()
            return self.round_brackets()
        if token == "(":
            return self.round_brackets()
        if token == "[":
            return self.square_brackets()
        if token == "{" and self.language in ("rust", "typescript"):
            self.skip_group()
            return Node("object") if self.language == "typescript" else ANYTHING
        if is_name(token):
            return self.named()
        if token in ("?", "...") or (token == END and self.unfinished):
            self.advance()
            return Node("...") if token == "..." else ANYTHING
        if token == "!" and self.language == "rust":
            self.advance()
            return Node("never")
        return self.literal()

    def literal(self) -> Node:
        string, number = self.dialect.literals
        self.accept("-")
        if self.token[:1].isdigit():
            self.advance()
            return Node(number)
        if len(self.token) < 2 or self.token[0] not in "\"'`":
            raise self.error("a type")
        quoted = _FORWARD_REFERENCE.fullmatch(self.advance())
        return (
            self.name_node(quoted[2], "") if quoted and self.language == "python" else Node(string)
        )

    def projection(self) -> Node:
        """Read `<I as Iterator>::Item` as a variable."""
        self.skip_group()
        self.expect("::")
        name = self.path()[0]
        if self.token == "<":
            self.skip_group()
        return Node(f"'{name}")

    def path(self) -> tuple[str, str]:
        """Return a name with dots between its parts, and the link on any of them."""
        if not is_name(self.token):
            raise self.error("a name")
        link = self.links.get(self.offsets[self.index], "")
        parts = [self.advance()]
        while self.token == ("::" if self.language == "rust" else ".") and is_name(self.peek()):
            self.advance()
            link = self.links.get(self.offsets[self.index], link)
            parts.append(self.advance())
        return ".".join(parts), link

    def name_node(self, path: str, link: str) -> Node:
        first, last = path.partition(".")[0], path.rpartition(".")[2]
        if first in self.variables or (first == "Self" != path) or _VARIABLE.fullmatch(last):
            return Node(f"'{last}")
        spelling = self.dialect.spellings.get(last)
        return Node(spelling) if spelling else Node(path, (), link)

    def named(self) -> Node:
        if self.language == "typescript" and (self.peek() == "is" or self.token == "asserts"):
            self.skip_until(",", ")", ";", brackets="([{<")
            return Node("boolean")
        path, link = self.path()
        if self.token == "(" and path.rpartition(".")[2] in ("fn", "Fn", "FnMut", "FnOnce"):
            arguments = self.items()
            return function(arguments, self.type() if self.accept("->") else UNIT)
        node = self.name_node(path, link)
        # In Python's manuals, `[,` opens the optional parameters.
        if self.token != self.dialect.opener or self.peek() == ",":
            return node
        if self.language == "python":
            return self.subscript(node)
        arguments = self.items()
        # Java's `Outer<T>.Inner`.
        if self.token == "." and is_name(self.peek()):
            self.advance()
            return self.type()
        return node if node.name[0] in "'_" else node._replace(arguments=tuple(arguments))

    def subscript(self, node: Node) -> Node:
        name = node.name.rpartition(".")[2]
        if name == "Literal":
            first = self.peek()
            self.skip_group()
            return Node(
                "bool" if first in ("True", "False") else "int" if first.isdigit() else "str"
            )
        if name in ("Annotated", "Final", "ClassVar"):
            self.advance()
            inner = self.type()
            self.skip_until("]")
            self.expect("]")
            return inner
        items = self.items()
        if name in ("Union", OPTIONAL) and items:
            return self.union(items + [UNIT] * (name == OPTIONAL))
        if name == "Callable" and len(items) == 2:
            return function(items[0].arguments if items[0].name == "list" else [ANYTHING], items[1])
        if name == "tuple" and len(items) > 1 and items[-1].name != "...":
            return tuple_of(items)
        if name in ("TypeGuard", "TypeIs"):
            return Node("bool")
        arguments = tuple(item for item in items if item.name != "...")
        return node if node.name[0] in "'_" else node._replace(arguments=arguments)

    def items(self) -> list[Node]:
        """Read a list in brackets. An item may have a label, as in `(x: T)` and `<Item = T>`."""
        closer = CLOSERS[self.advance()]
        found = []
        while self.token not in (closer, END):
            if self.language == "rust" and self.token[0] == "'" and self.peek() in (",", ">"):
                self.advance()
            else:
                found.append(self.arrows())
            if self.language == "java" and closer == ")" and is_name(self.token):
                self.advance()
            if self.accept(";"):
                self.skip_until(closer)
            if not self.accept(","):
                break
        self.expect(closer)
        self.check_depth(len(found) // 4)
        return found

    def arrows(self) -> Node:
        """Queries in any of these languages may write a function as `(A, B) -> C`."""
        node = self.item()
        if not self.accept("->"):
            return node
        self.nest(1)
        result = self.arrows()
        self.nest(-1)
        arguments = node.arguments if node.name.startswith("(,") else [node]
        return self.bounded(function(arguments, result))

    def item(self) -> Node:
        if self.language == "typescript":
            self.accept("...")
        if is_name(self.token) and (
            self.peek() in (":", "=") or self.peek() + self.peek(2) == "?:"
        ):
            self.advance()
            self.accept("?")
            self.advance()
        node = self.type()
        if self.language == "typescript":
            self.accept("?")
            # What was read was a destructured parameter.
            if self.accept(":"):
                return self.type()
        # What was read was the name in `Searcher<'a>: Clone`.
        if self.language == "rust" and self.depth and (self.accept(":") or self.accept("=")):
            return self.type()
        if self.language == "java":
            self.accept("...")
        return node

    def round_brackets(self) -> Node:
        if self.token != "(":
            raise self.error("'('")
        items = self.items()
        if self.language == "typescript" and self.accept("=>"):
            return function(items, self.type())
        return tuple_of(items) if items else UNIT

    def square_brackets(self) -> Node:
        items = self.items()
        if self.language == "python":
            return Node("list", tuple(items))
        if self.language == "typescript" and len(items) > 1:
            return tuple_of(items)
        return Node("[]", tuple(items[:1]))

    def type_parameters(self) -> dict[str, Node]:
        """Read `<T: Bound, U extends Bound = Default>`, and return each name's first bound."""
        closer = CLOSERS[self.advance()]
        start, bounds = self.index, {}
        # A bound may use a parameter that is declared after it.
        for is_reading in (False, True):
            self.go_to(start)
            while self.token not in (closer, END):
                self.skip_annotations()
                while self.token in ("const", "in", "out", "*"):
                    self.advance()
                name = self.advance()
                self.variables.add(name)
                if is_reading and name[:1] != "'":
                    bounds[name] = ANYTHING
                    if self.accept(":") or self.accept("extends"):
                        bounds[name] = self.bound()
                self.skip_until(",", closer, brackets="([{<")
                self.accept(",")
        self.expect(closer)
        return bounds

    def bound(self) -> Node:
        while self.language == "rust" and (self.token[:1] == "'" or self.token == "?"):
            self.go_to(self.index + 1 + (self.token == "?"))
            if not self.accept("+"):
                return ANYTHING
        return ANYTHING if self.token in (",", ">", END) else self.type()
