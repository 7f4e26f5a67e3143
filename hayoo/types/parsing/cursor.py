"""A cursor over the tokens of a type, which keeps to the limits of size and nesting."""

from collections.abc import Iterable
from itertools import islice
from re import Match
from typing import TypeVar

from hayoo.common import limits
from hayoo.common.symbols import SPELLINGS
from hayoo.model.grammar import Term, TypeSyntaxError
from hayoo.types.parsing.nodes import TALLEST, Node

Tree = TypeVar("Tree", bound=Term)
END = ""
CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}


class Cursor:
    def __init__(self, matches: Iterable[Match[str]], text: str, unfinished: bool = False) -> None:
        """With `unfinished`, brackets close themselves at the end."""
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
        level: list[Term] = [tree] if self.index > TALLEST else []
        for _ in range(TALLEST):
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
