"""A whole grammar, made from a language's `HeadingParser`.

A heading with optional parameters or unions gives several signatures, one for each usual way to
call it. So `f(a: int, b: str = "") -> bool` is both `int -> bool` and `int -> str -> bool`.
"""

from collections.abc import Iterator, Sequence

from hayoo.model.grammar import Grammar, Heading, Signature, Wrapper
from hayoo.types.parsing.brackets import OPTIONAL, UNION
from hayoo.types.parsing.cursor import END
from hayoo.types.parsing.headings import HeadingParser, Parameter
from hayoo.types.parsing.nodes import ANYTHING, Node, numbered, rewrite

_MOST_OPTIONAL = 3
_MOST_ALTERNATIVES = 3


class CallGrammar(Grammar):
    parser: type[HeadingParser] = HeadingParser
    wrappers: Sequence[Wrapper] = (Wrapper(OPTIONAL),)
    may_omit_arguments = True

    def heading(self, heading: Heading) -> list[Signature]:
        parser = self.parser(heading.text, heading.links)
        parser.start(heading)
        if (found := parser.read()) is None:
            return []
        parameters = [p._replace(type=self._as_argument(parser.settled(p.type))) for p in found[0]]
        result = parser.settled(found[1])
        has_union = bool({UNION, "Union", "extends"} & {*parser.tokens})
        return numbered(
            ([_alternative(argument, n) for argument in call], _alternative(result, n))
            for call in _calls(parameters)
            for n in range(_MOST_ALTERNATIVES if has_union else 1)
        )

    def alias(self, heading: Heading) -> list[Signature]:
        parser = self.parser(heading.text, heading.links)
        parser.start(heading)
        parser.skip_until(heading.name, brackets="")
        parser.advance()
        names = parser.type_parameters() if parser.token == parser.opener else {}
        if not parser.accept("="):
            return []
        body = parser.arrows()
        # A union or a record is better known by its name.
        if body != _alternative(body, 0) or body.name in ("object", "_"):
            return []
        head = Node(heading.name, tuple(Node(f"'{name}") for name in names))
        return numbered([([head], body)], is_declaration=True)

    def query(self, text: str) -> Signature:
        """Read `&str -> usize`, `(str, int) -> str`, `String, int -> char` or `(x: T) => T`."""
        parser = self.parser(text, {}, unfinished=True)
        arguments: list[Node] = []
        last = _operands(parser)
        while parser.token in parser.query_arrows:
            parser.advance()
            arguments, last = arguments + last, _operands(parser)
        if len(last) != 1:
            raise parser.error("an arrow")
        parser.expect(END)
        *arguments, result = (
            rewrite(_alternative(node, 0), parser.simplified) for node in arguments + last
        )
        return numbered([(list(map(self._as_argument, arguments)), result)])[0]

    def _as_argument(self, node: Node) -> Node:
        """Where a parameter may be a union with nothing, one passes the thing itself."""
        is_nullable = self.parser.has_unions and node.name == OPTIONAL
        return node.arguments[0] if is_nullable and node.arguments else node


def _alternative(node: Node, number: int) -> Node:
    """Replace each union by its member with this number, or by its last."""

    def choose(node: Node) -> Node:
        if node.name == "...":
            return ANYTHING
        return node.arguments[min(number, len(node.arguments) - 1)] if node.name == UNION else node

    return rewrite(node, choose)


def _calls(parameters: Sequence[Parameter]) -> Iterator[list[Node]]:
    optional = [n for n, parameter in enumerate(parameters) if parameter.is_optional]
    for given in range(min(len(optional), _MOST_OPTIONAL) + 1):
        yield [p.type for n, p in enumerate(parameters) if n not in optional[given:]]


def _operands(parser: HeadingParser) -> list[Node]:
    """Read `A, B`, `(A, B)` or `fn(A, B)` before an arrow, or else one type."""
    start = parser.index
    if parser.token == "fn" and parser.peek() == "(":
        parser.advance()
    if parser.token == "(":
        opening = parser.index
        parser.skip_group()
        is_list = parser.token in parser.query_arrows
        parser.go_to(opening if is_list else start)
        if is_list:
            return parser.items()
    found = [parser.item()]
    while parser.accept(","):
        found.append(parser.item())
    return found
