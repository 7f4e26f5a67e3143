"""What the parsers of all languages share: their input, a cursor over tokens, and named trees."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from re import Pattern
from typing import NamedTuple, TypeVar

from hayoo.common import limits
from hayoo.languages.haskell.lexer import SPELLINGS
from hayoo.types.terms import FUNCTION, WILDCARD, Constructor, Signature, Term, flatten

Tree = TypeVar("Tree", bound=Term)
END = ""
CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
# Levels in a parsed tree, where each arrow is one too. All that walks a tree is recursive.
_TALLEST = 4 * limits.NESTING


class TypeSyntaxError(ValueError):
    def __init__(self, message: str, position: int) -> None:
        super().__init__(message)
        self.position = position


class Heading(NamedTuple):
    """An entry's signature or declaration, and what the page says around it."""

    text: str
    name: str = ""
    kind: str = ""
    module: str = ""
    parent: str = ""
    owner: str = ""
    # From offsets in `text` to link targets.
    links: Mapping[int, str] = {}


class Node(NamedTuple):
    """A type before its names are numbered. A variable's name starts with an apostrophe."""

    name: str
    arguments: tuple["Node", ...] = ()
    link: str = ""


ANYTHING = Node("_")
UNIT = Node("()")


def check_arity(arguments: Sequence[object]) -> None:
    if len(arguments) > _TALLEST:
        raise TypeSyntaxError(f"A function may have {_TALLEST} arguments at most.", 0)


def function(arguments: Sequence[Node], result: Node) -> Node:
    for argument in reversed(arguments or [UNIT]):
        result = Node("->", (argument, result))
    return result


def tuple_of(items: Sequence[Node]) -> Node:
    return items[0] if len(items) == 1 else Node(f"({',' * (len(items) - 1)})", tuple(items))


def numbered(
    forms: Iterable[tuple[Sequence[Node], Node]], is_declaration: bool = False
) -> list[Signature]:
    """Number the names in each distinct pair of arguments and result, alike in all of them."""
    constructors = {Constructor("->"): FUNCTION}
    variables: dict[str, int] = {}

    def term(node: Node) -> Term:
        if node.name == "_":
            head = WILDCARD
        elif node.name[0] == "'":
            head = variables.setdefault(node.name, -1 - len(variables))
        else:
            head = constructors.setdefault(Constructor(node.name, node.link), len(constructors))
        return [head, *map(term, node.arguments)]

    schemes = []
    for arguments, result in dict.fromkeys((tuple(a), r) for a, r in forms):
        check_arity(arguments)
        terms = [term(argument) for argument in arguments]
        scheme = flatten([], terms, [WILDCARD] if is_declaration else term(result))
        schemes.append(scheme._replace(result=term(result)) if is_declaration else scheme)
    return [Signature(s, list(constructors), [name[1:] for name in variables]) for s in schemes]


class Cursor:
    def __init__(self, token: Pattern[str], text: str, unfinished: bool = False) -> None:
        """With `unfinished`, brackets close themselves at the end."""
        # Haskell's pragmas are as good as comments.
        matches = (match for match in token.finditer(text) if not match[0].startswith("{-#"))
        found = list(islice(matches, limits.SIGNATURE_TOKENS + 1))
        if len(found) > limits.SIGNATURE_TOKENS:
            raise TypeSyntaxError(f"A type may have {limits.SIGNATURE_TOKENS} tokens at most.", 0)
        self.tokens = [SPELLINGS.get(match[0], match[0]) for match in found] + [END] * 3
        self.offsets = [match.start() for match in found] + [len(text)] * 3
        self.unfinished = unfinished
        self.index = self.depth = 0
        self.token = self.tokens[0]

    def peek(self, ahead: int = 1) -> str:
        return self.tokens[self.index + ahead]

    def go_to(self, index: int) -> None:
        self.index, self.token = index, self.tokens[index]

    def advance(self) -> str:
        token = self.token
        if token != END:
            self.index += 1
            self.token = self.tokens[self.index]
        return token

    def accept(self, token: str) -> bool:
        if self.token != token:
            return False
        self.advance()
        return True

    def expect(self, token: str) -> None:
        if not self.accept(token) and not (self.unfinished and self.token == END):
            raise self.error(f"'{token}'" if token else "the end of the type")

    def error(self, wanted: str) -> TypeSyntaxError:
        found = f"'{self.token}'" if self.token else "the end"
        return TypeSyntaxError(f"Expected {wanted} but found {found}.", self.offsets[self.index])

    def nest(self, levels: int) -> None:
        self.depth += levels
        if self.depth > limits.NESTING:
            raise self.too_deep()

    def too_deep(self) -> TypeSyntaxError:
        message = f"A type may nest {limits.NESTING} levels deep at most."
        return TypeSyntaxError(message, self.offsets[self.index])

    def check_depth(self, levels: int) -> None:
        """For what deepens the tree without a bracket, as `int[][]` and `int list list` do."""
        self.nest(levels)
        self.nest(-levels)

    def bounded(self, tree: Tree) -> Tree:
        """Refuse a tree that is too tall, though each of its parts is within the limit."""
        # A tree has no more levels than tokens, so the usual signature is spared the walk.
        level: list[Term] = [tree] if self.index > _TALLEST else []
        for _ in range(_TALLEST):
            if not level:
                return tree
            level = [c for t in level for c in (t.arguments if isinstance(t, Node) else t[1:])]
        raise self.too_deep()

    def skip_group(self) -> None:
        """Go past the bracket in hand, and all up to its closer."""
        opener = self.advance()
        depth = 1
        while depth and self.token != END:
            depth += (self.token == opener) - (self.token == CLOSERS[opener])
            self.advance()
        if depth:
            self.expect(CLOSERS[opener])

    def skip_until(self, *stops: str, brackets: str = "([{") -> None:
        while self.token not in (END, *stops):
            if self.token in brackets:
                self.skip_group()
            else:
                self.advance()


def rewrite(node: Node, change: Callable[[Node], Node]) -> Node:
    """Apply `change` from the leaves up."""
    if node.arguments:
        node = node._replace(arguments=tuple(rewrite(each, change) for each in node.arguments))
    return change(node)
