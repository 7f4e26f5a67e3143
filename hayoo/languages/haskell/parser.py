"""Parses Haskell types into terms.

Quantifiers, kinds, strictness, multiplicities and implicit parameters are read and dropped:
none of them changes what a programmer is looking for.
"""

from collections.abc import Mapping

from hayoo.common.symbols import is_operator
from hayoo.languages.haskell.lexer import TOKEN
from hayoo.model.grammar import FUNCTION, WILDCARD, Constructor, Signature, Term
from hayoo.types.parsing.cursor import END, Cursor
from hayoo.types.parsing.nodes import check_arity
from hayoo.types.terms import curry, flatten

_CLOSERS = {"(": ")", "[": "]", "(#": "#)", "{": "}"}
_STOPS = frozenset({END, "->", "=>", "::", ",", "|", "=", "where", *_CLOSERS.values()})
_KEYWORDS = frozenset({"data", "newtype", "type", "class", "family", "instance"})
_NO_LINKS: Mapping[int, str] = {}


def parse_type(
    text: str, links: Mapping[int, str] = _NO_LINKS, unfinished: bool = False
) -> Signature:
    """Parse a type. `links` maps offsets in `text` to link targets.

    With `unfinished`, brackets close themselves and a part missing at the end is a wildcard.
    """
    parser = _Parser(text, links, unfinished)
    context, parts = parser.function()
    parser.kind()
    parser.expect(END)
    return parser.signature(context, parts[:-1], parts[-1])


def parse_declaration(text: str, links: Mapping[int, str] = _NO_LINKS) -> Signature:
    """Parse `class C a => D a` or `type T a = b`.

    The scheme's one argument is the declared head. Its result is a synonym's definition.
    """
    parser = _Parser(text, links, unfinished=False)
    while parser.token in _KEYWORDS:
        parser.advance()
    context, (head, *_) = parser.function()
    parser.kind()
    definition: Term = [WILDCARD]
    if parser.accept("="):
        inner, parts = parser.function()
        context, definition = context + inner, curry(parts[:-1], parts[-1])
    signature = parser.signature(context, [head], [WILDCARD])
    return signature._replace(scheme=signature.scheme._replace(result=definition))


class _Parser(Cursor):
    def __init__(self, text: str, links: Mapping[int, str], unfinished: bool) -> None:
        tokens = TOKEN.finditer(text)
        # Pragmas are as good as comments.
        if "{-#" in text:
            tokens = (token for token in tokens if not token[0].startswith("{-#"))
        super().__init__(tokens, text, unfinished)
        self.links = links
        self.constructors = {Constructor("->"): FUNCTION}
        self.variables: dict[str, int] = {}

    def signature(self, context: list[Term], arguments: list[Term], result: Term) -> Signature:
        scheme = flatten(context, arguments, result)
        return Signature(scheme, list(self.constructors), list(self.variables))

    def constructor(self, name: str, link: str = "") -> int:
        return self.constructors.setdefault(Constructor(name, link), len(self.constructors))

    def name(self) -> int:
        """Take the next token as a variable or a constructor."""
        token, offset = self.token, self.offsets[self.index]
        self.advance()
        if token[0] == "_":
            return WILDCARD
        if token[0].isalpha() and not token[0].isupper():
            return self.variables.setdefault(token, -1 - len(self.variables))
        if token in ("->", "*"):
            return self.constructor("Type" if token == "*" else token)
        return self.constructor(token, self.links.get(offset, ""))

    def function(self) -> tuple[list[Term], list[Term]]:
        """Return the constraints, and the parts between the arrows."""
        context: list[Term] = []
        parts: list[Term] = []
        while True:
            if self.accept("forall"):
                self.binders()
                continue
            part = self.operators()
            if self.token == "%":
                self.advance()
                self.atom()
            if self.accept("=>"):
                context += self.constraints(part)
                continue
            parts.append(part)
            if not self.accept("->"):
                # In brackets, arrows count as levels.
                if not self.depth:
                    check_arity(parts[:-1])
                return context, parts

    def constraints(self, term: Term) -> list[Term]:
        if term[0] < 0:
            return [] if term[0] == WILDCARD else [term]
        name = list(self.constructors)[term[0]].name
        if name == "()" or name.startswith("(,"):
            return [constraint for part in term[1:] for constraint in self.constraints(part)]
        return [] if name == "HasCallStack" else [term]

    def binders(self) -> None:
        depth = 0
        while self.token != END and (depth or self.token not in (".", "->")):
            depth += (self.token in _CLOSERS) - (self.token in _CLOSERS.values())
            self.advance()
        self.advance()

    def nested(self) -> Term:
        self.nest(1)
        _, parts = self.function()
        self.kind()
        # Arrows within brackets deepen the tree as brackets do, only more gently.
        self.nest(len(parts) // 4)
        self.nest(-1 - len(parts) // 4)
        return self.bounded(curry(parts[:-1], parts[-1]))

    def kind(self) -> None:
        """Skip a kind signature, leaving no trace of its names."""
        if self.accept("::"):
            constructors, variables = dict(self.constructors), dict(self.variables)
            self.nested()
            self.constructors, self.variables = constructors, variables

    def operators(self) -> Term:
        """Pages do not give fixities: operators group to the right, and `~` binds loosest."""
        left = self.application()
        if self.token in _STOPS or self.token == "%":
            return left
        self.accept("'")
        backticks = self.accept("`")
        if not backticks and not is_operator(self.token):
            raise self.error("an operator or an arrow")
        if self.token == END:
            raise self.error("a name")
        operator = self.name()
        if backticks:
            self.expect("`")
        self.nest(1)
        right = self.operators()
        self.nest(-1)
        if len(right) == 3 and right[0] == self.constructors.get(Constructor("~")):
            return [right[0], [operator, left, right[1]], right[2]]
        return [operator, left, right]

    def application(self) -> Term:
        term = list(self.atom())
        while True:
            token = self.token
            if token in _STOPS:
                return term
            if token == "@":
                self.advance()
                self.atom()
            elif token == "*" and term[0] >= 0:
                self.advance()  # A kind argument, as Haddock 2.16 prints them.
            elif token == "`" or self.at_operator():
                return term
            else:
                term.append(self.atom())

    def at_operator(self) -> bool:
        if self.token == "'":
            return is_operator(self.tokens[self.index + 1])
        if self.token in ("!", "~") and self.touches_next():
            return False
        return not self.token[0].isalpha() and is_operator(self.token)

    def touches_next(self) -> bool:
        """Tell `f !a`, where `!` marks strictness, from `f ! a` and `f!a`."""
        previous_end = self.offsets[self.index - 1] + len(self.tokens[self.index - 1])
        here = self.offsets[self.index]
        return previous_end < here and self.offsets[self.index + 1] == here + 1

    def atom(self) -> Term:
        while self.token in ("!", "~", "'"):
            self.advance()
        token = self.token
        if token in _CLOSERS:
            return self.brackets()
        if token == "?" and self.tokens[self.index + 1].isidentifier():
            self.advance()
            self.advance()
            self.kind()
            return [WILDCARD]
        if token == "forall":
            return self.nested()
        if token == END and self.unfinished:
            return [WILDCARD]
        if token in _STOPS or not (token[0].isalnum() or token[0] in "_\"'" or token == "*"):
            raise self.error("a type")
        return [self.name()]

    def brackets(self) -> Term:
        opener, closer = self.token, _CLOSERS[self.token]
        self.advance()
        if opener == "{":
            while self.token not in (closer, END):
                self.advance()
            self.expect(closer)
            return [WILDCARD]
        if opener == "(" and is_operator(self.token) and self.tokens[self.index + 1] == ")":
            head = self.name()
            self.advance()
            return [head]
        items: list[Term] = []
        separators = ""
        while self.token != closer:
            if self.token[:1] in (",", "|") and not self.token.strip(",|"):
                separators += self.token
                self.advance()
            elif len(items) > len(separators):
                break
            else:
                items.append(self.nested())
        self.expect(closer)
        if opener == "[":
            return [self.constructor("[]" if len(items) < 2 else "'[]"), *items]
        if opener == "(" and len(items) == 1 and not separators:
            return items[0]
        return [self.constructor(opener + separators + closer), *items]
