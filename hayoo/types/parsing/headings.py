"""Reads whole headings and queries in Python, Rust, Java and TypeScript.

A receiver becomes the first argument. A heading with optional parameters or unions gives several
signatures, one for each usual way to call it.
"""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from hayoo.common import limits
from hayoo.types.parsing.brackets import OPTIONAL, UNION, Dialect, TypeReader, is_name
from hayoo.types.parsing.cursor import (
    ANYTHING,
    END,
    UNIT,
    Heading,
    Node,
    TypeSyntaxError,
    numbered,
    rewrite,
)
from hayoo.types.terms import Signature

_BUILT_INS = ("List", "Dict", "Set", "FrozenSet", "Tuple", "Type")
DIALECTS = {
    "python": Dialect(
        "python",
        "[",
        frozenset("~*+"),
        {**{name: name.lower() for name in _BUILT_INS}, "None": "()", "NoneType": "()", "_": "_"},
        ("str", "int"),
    ),
    "rust": Dialect(
        "rust",
        "<",
        frozenset({"&", "*", "mut", "const", "dyn", "impl", "unsafe", "extern", "~", "async"}),
        {"_": "_"},
    ),
    "java": Dialect("java", "<", frozenset({"final"}), {"void": "()", "_": "_"}),
    "typescript": Dialect(
        "typescript",
        "<",
        frozenset({"readonly", "keyof", "typeof", "unique", "infer", "new", "abstract"}),
        {
            **dict.fromkeys(("void", "undefined", "null"), "()"),
            **dict.fromkeys(("Array", "ReadonlyArray"), "[]"),
            **dict.fromkeys(("true", "false"), "boolean"),
            "_": "_",
        },
        ("string", "number"),
    ),
}
# Whoever passes an `impl AsRef<Path>` thinks of it as a path.
_CONVERSIONS = ("AsRef", "AsMut", "Into", "Borrow")
_BEFORE_OWNER = (
    "pub",
    "unsafe",
    "auto",
    "const",
    "abstract",
    "class",
    "interface",
    "trait",
    "enum",
    "struct",
    "union",
)
_MOST_OPTIONAL = 3
_MOST_ALTERNATIVES = 3
_MOST_NODES = 2 * limits.SIGNATURE_TOKENS


class _Parameter(NamedTuple):
    type: Node
    is_optional: bool = False


class _HeadingReader(TypeReader):
    def __init__(self, dialect: Dialect, heading: Heading) -> None:
        super().__init__(dialect, heading.text, heading.links)
        self.heading = heading
        # What a type parameter, or `Self`, comes down to.
        self.values: dict[str, Node] = {}
        self.is_annotated = self.language != "python"
        self.takes_self = False
        self.receiver = self.read_owner()

    def read_owner(self) -> Node | None:
        heading = self.heading
        if not (heading.owner or heading.parent):
            return None
        text = heading.owner if self.language != "python" and heading.owner else heading.parent
        owner = TypeReader(self.dialect, text, {})
        owner.variables = self.variables
        while owner.token in _BEFORE_OWNER:
            owner.advance()
        if owner.accept("impl"):
            self.note_bounds(owner.type_parameters() if owner.token == "<" else {})
            owner.accept("!")
            node = owner.type()
            node = owner.type() if owner.accept("for") else node
            self.where_clause(owner)
            return node
        node = owner.name_node(owner.path()[0], "")
        names = owner.type_parameters() if owner.token == "<" else {}
        if self.language == "rust" and node.name.endswith("Iterator"):
            names = {**names, "Item": ANYTHING}
        if node.name[0] == "'":
            return Node(node.name[1:])
        return node._replace(arguments=tuple(Node(f"'{name}") for name in names))

    def note_bounds(self, bounds: dict[str, Node]) -> None:
        for name, bound in bounds.items():
            trait = bound.name.rpartition(".")[2]
            if trait == "Borrow" and bound.arguments and bound.arguments[0].name[0] == "'":
                self.values[bound.arguments[0].name] = Node(f"'{name}")
            elif self.language == "rust" and trait in ("->", "IntoIterator", *_CONVERSIONS):
                self.values.setdefault(f"'{name}", bound)

    def where_clause(self, reader: TypeReader) -> None:
        if self.language != "rust" or not reader.accept("where"):
            return
        while reader.token != END:
            if reader.peek() == ":" and is_name(reader.token):
                name = reader.advance()
                reader.advance()
                self.note_bounds({name: reader.bound()})
            reader.skip_until(",", brackets="([{<")
            reader.accept(",")

    def find_name(self) -> int:
        """Return the position of the entry's name: the first that a heading goes on from."""
        name, depth = self.heading.name.rpartition(".")[2], 0
        for index, token in enumerate(self.tokens[:-1]):
            depth += (token in ("(", "<")) - (token in (")", ">"))
            follows = ("(", "=", END) if self.language == "java" else (*"(<[:?=", END)
            if token == name and depth <= 0 and self.tokens[index + 1] in follows:
                return index
        # TypeScript's call signatures and `new Shelf()` go by other names than their entries.
        if self.language == "typescript" and "(" in self.tokens:
            return min(self.tokens.index(t) for t in "(<" if t in self.tokens) - 1
        raise TypeSyntaxError(f"The heading lacks the name {name}.", 0)

    def read(self) -> tuple[list[_Parameter], Node] | None:
        """Return None for a heading that says nothing of types."""
        at = self.find_name()
        before, kind = self.tokens[: max(at, 0)], self.heading.kind
        is_constructor = kind in ("constructor", "class", "variant") or "new" in before
        result = self.java_result(at) if self.language == "java" else None
        self.go_to(at + 1)
        self.accept("?")
        if self.token == self.dialect.opener:
            self.note_bounds(self.type_parameters())
        is_called = self.token == "("
        parameters = self.parameters() if is_called else []
        if self.language != "java" and (self.accept("->") or self.accept(":")):
            result, self.is_annotated = self.type(), True
        self.where_clause(self)
        if is_constructor and result is None:
            result = Node(self.heading.name) if kind == "class" else self.receiver
        if not self.is_annotated or not (is_called or result):
            return None
        if self.language == "rust":
            has_receiver = self.takes_self or kind == "field"
        else:
            is_static = {"static", "classmethod"} & {*before} or "static" in kind
            has_receiver = not (is_static or is_constructor or kind == "classmethod")
        if self.receiver and has_receiver and kind != "constant":
            parameters.insert(0, _Parameter(self.receiver))
        return parameters, result or (ANYTHING if self.language == "python" else UNIT)

    def java_result(self, name: int) -> Node | None:
        modifiers = "public protected private static final abstract default native synchronized"
        self.skip_annotations()
        while self.token in (*modifiers.split(), "volatile", "transient", "strictfp"):
            self.advance()
            self.skip_annotations()
        if self.token == "<":
            self.type_parameters()
        return self.type() if self.index < name else None

    def parameters(self) -> list[_Parameter]:
        self.advance()
        found: list[_Parameter] = []
        # Python's manuals put optional parameters in square brackets.
        is_bracketed = False
        while self.token not in (")", END):
            if self.language == "python" and self.token in ("[", "]", ",", "/", "..."):
                is_bracketed |= self.advance() == "["
                continue
            if parameter := self.parameter(is_first=not found):
                found.append(parameter._replace(is_optional=True) if is_bracketed else parameter)
            self.skip_until(",", ")", *"[]" * (self.language == "python"))
            self.accept(",")
        self.expect(")")
        return found

    def parameter(self, is_first: bool) -> _Parameter | None:
        if self.language == "java":
            node = self.type()
            return _Parameter(node, self.accept("..."))
        start = self.index
        self.skip_until(":", ",", ")", "=", *"[]" * (self.language == "python"))
        words = self.tokens[start : self.index]
        node = ANYTHING
        if self.accept(":"):
            node, self.is_annotated = self.type(), True
        if is_first and words[-1:] in (["self"], ["cls"], ["this"]):
            self.takes_self = True
            return None
        if words in (["*"], []) or words[:2] == ["*", "*"]:
            return None
        if self.language == "rust" and node == ANYTHING:
            # The fields of a tuple variant have no names.
            self.go_to(start)
            node = self.type()
        if words[0] == "..." and node.name == "[]" and node.arguments:
            node = node.arguments[0]
        if is_optional := self.token == "=" or words[0] in ("*", "...") or words[-1] == "?":
            self.skip_until(",", ")", "]")
        return _Parameter(node, is_optional)

    def settled(self, node: Node) -> Node:
        """Put in what `Self` and the bounded parameters stand for."""
        nodes = count()

        def settle(node: Node, depth: int) -> Node:
            if next(nodes) > _MOST_NODES or depth > 2 * limits.NESTING:
                raise TypeSyntaxError("The type parameters grow without end.", 0)
            name = node.name.rpartition(".")[2]
            if name in ("Self", "this") and self.receiver:
                return settle(self.receiver, depth + 1) if name != self.receiver.name else node
            if (value := values.pop(node.name, None)) is not None:
                found = settle(value, depth + 1)
                values[node.name] = value
                return found
            node = node._replace(arguments=tuple(settle(n, depth + 1) for n in node.arguments))
            return _converted(node) if self.language == "rust" else node

        values = dict(self.values)
        return settle(node, 0)


def _converted(node: Node) -> Node:
    is_conversion = node.name.rpartition(".")[2] in _CONVERSIONS and len(node.arguments) == 1
    return node.arguments[0] if is_conversion else node


def _alternative(node: Node, number: int) -> Node:
    def choose(node: Node) -> Node:
        if node.name == "...":
            return ANYTHING
        return node.arguments[min(number, len(node.arguments) - 1)] if node.name == UNION else node

    return rewrite(node, choose)


def _as_argument(node: Node, language: str) -> Node:
    """Where a parameter may be `None`, one passes the thing itself."""
    is_nullable = language in ("python", "typescript") and node.name == OPTIONAL
    return node.arguments[0] if is_nullable and node.arguments else node


def _calls(parameters: Sequence[_Parameter]) -> Iterator[list[Node]]:
    optional = [n for n, parameter in enumerate(parameters) if parameter.is_optional]
    for given in range(min(len(optional), _MOST_OPTIONAL) + 1):
        yield [p.type for n, p in enumerate(parameters) if n not in optional[given:]]


def parse_heading(language: str, heading: Heading) -> list[Signature]:
    if (
        language == "python"
        and ":" not in heading.text
        and not {"->", "→"} & {*heading.text.split()}
    ):
        return []
    reader = _HeadingReader(DIALECTS[language], heading)
    if (found := reader.read()) is None:
        return []
    parameters = [p._replace(type=_as_argument(reader.settled(p.type), language)) for p in found[0]]
    result = reader.settled(found[1])
    has_union = bool({UNION, "Union", "extends"} & {*reader.tokens})
    return numbered(
        ([_alternative(argument, n) for argument in call], _alternative(result, n))
        for call in _calls(parameters)
        for n in range(_MOST_ALTERNATIVES if has_union else 1)
    )


def parse_alias(language: str, heading: Heading) -> list[Signature]:
    """Read `type Pair<T> = (T, T)`. The scheme's one argument is the head."""
    reader = _HeadingReader(DIALECTS[language], heading)
    reader.skip_until(heading.name, brackets="")
    reader.advance()
    names = reader.type_parameters() if reader.token == reader.dialect.opener else {}
    if not reader.accept("="):
        return []
    body = reader.arrows()
    # A union or a record is better known by its name.
    if body != _alternative(body, 0) or body.name in ("object", "_"):
        return []
    head = Node(heading.name, tuple(Node(f"'{name}") for name in names))
    return numbered([([head], body)], is_declaration=True)


def _arrow_tokens(reader: TypeReader) -> tuple[str, ...]:
    return ("->", "=>", ":") if reader.language == "typescript" else ("->",)


def _operands(reader: TypeReader) -> list[Node]:
    """Read `A, B` or `(A, B)` before an arrow, or else one type."""
    start = reader.index
    if reader.token == "fn" and reader.peek() == "(":
        reader.advance()
    if reader.token == "(":
        opening = reader.index
        reader.skip_group()
        is_list = reader.token in _arrow_tokens(reader)
        reader.go_to(opening if is_list else start)
        if is_list:
            return reader.items()
    found = [reader.item()]
    while reader.accept(","):
        found.append(reader.item())
    return found


def _chain(reader: TypeReader) -> tuple[list[Node], Node]:
    arguments: list[Node] = []
    while True:
        operands = _operands(reader)
        if reader.token in _arrow_tokens(reader):
            reader.advance()
            arguments += operands
        elif len(operands) == 1:
            return arguments, operands[0]
        else:
            raise reader.error("an arrow")


def parse_query(language: str, text: str) -> Signature:
    """Read `&str -> usize`, `(str, int) -> str`, `String, int -> char` or `(x: T) => T`."""
    reader = TypeReader(DIALECTS[language], text, {}, unfinished=True)
    arguments, result = _chain(reader)
    reader.expect(END)

    def plain(node: Node) -> Node:
        return rewrite(_alternative(node, 0), _converted if language == "rust" else lambda n: n)

    return numbered([([_as_argument(plain(a), language) for a in arguments], plain(result))])[0]
