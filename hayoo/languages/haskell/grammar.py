"""Haskell's types: how they are parsed, named and shown."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from hayoo.common.patterns import lazy
from hayoo.common.symbols import is_operator
from hayoo.languages.haskell.parser import parse_declaration, parse_type
from hayoo.model.grammar import (
    FUNCTION,
    Call,
    Code,
    Grammar,
    Heading,
    Role,
    Signature,
    Term,
    TypeSyntaxError,
    Wrapper,
    juxtaposed,
)
from hayoo.model.language import Declared

# Their `List` is `[]`.
_LIST_MODULES = {"Data.List", "GHC.List", "GHC.Types", "GHC.Base"}
_FAILS = lazy(
    r"(?i)\bpartial function|function is partial|precondition|must be (?:finite and )?non-?empty"
    r"|\b(?:throws?|calls?|raises?|fails? with|is) an? (?:<\w[^>]*>)*(?:error|exception)"
)


class Types(Grammar):
    wrappers = (
        Wrapper("Maybe", -1),
        # `MonadIO m => m a` counts as `IO a`.
        Wrapper("IO", -1, may_be_unnamed=True),
        Wrapper("Either", -1, takes_error=True),
    )
    compiler_solved = ("GHC.Records",)
    is_curried = needs_only_text = prefers_documented_aliases = True

    def heading(self, heading: Heading) -> list[Signature]:
        return [parse_type(heading.text, heading.links)]

    def alias(self, heading: Heading) -> list[Signature]:
        return [parse_declaration(heading.text, heading.links)]

    def query(self, text: str) -> Signature:
        if path := re.match(r"\s*\w+(?=::\w)", text):
            raise TypeSyntaxError("Haskell writes a qualifier with a dot.", path.end())
        return parse_type(text, unfinished=True)

    def role(self, entry: Declared) -> Role | None:
        if entry.signature:
            return "value"
        return "class" if entry.kind == "class" else "synonym" if entry.kind == "synonym" else None

    def declared_name(self, name: str, module: str, exporters: Sequence[str]) -> str:
        if name == "List" and _LIST_MODULES.intersection(exporters):
            return "[]"
        return f"({name})" if name[:1] == "," else name

    def used_name(self, written: str, link: str) -> tuple[str, str]:
        """A page is named after its module, as in `Data-Map.html`."""
        name = super().used_name(written, link)[0]
        module = link.partition("#")[0].rpartition("/")[2].removesuffix(".html").replace("-", ".")
        return "[]" if name == "List" and module in _LIST_MODULES else name, module

    def looks_like_type(self, variable: str) -> bool:
        return len(variable) > 2 or variable == "io"

    def is_partial(self, name: str, signature: str, doc: str) -> bool:
        return name.startswith("unsafe") or "HasCallStack" in signature or bool(_FAILS.search(doc))

    def may_be_composed(self, name: str, signature: str) -> bool:
        """The type index does not know that an argument must be polymorphic."""
        return "(forall" not in signature

    def program(self, calls: Sequence[Call], parameters: Sequence[str]) -> Code:
        if len(parameters) > 1:
            return [f"\\{' '.join(parameters)} -> ", *super().program(calls, parameters)]
        functions = [self.applied(call, position, []) for position, call in enumerate(calls)]
        return [piece for function in reversed(functions) for piece in (" . ", *function)][1:]

    def applied(self, call: Call, position: int, arguments: list[Code]) -> Code:
        is_sign = is_operator(call.heading.name)
        return juxtaposed(["(", position, ")"] if is_sign else [position], arguments)

    def show(self, term: Term, name_of: Callable[[Any], str]) -> str:
        return show(term, name_of)


def show(term: Term, name: Callable[[Any], str], nested: bool = False) -> str:
    head, arguments = name(term[0]), term[1:]
    if head == "[]" and len(arguments) == 1:
        return f"[{show(arguments[0], name)}]"
    if head.startswith("(,") and len(arguments) == len(head) - 1:
        return f"({', '.join(show(argument, name) for argument in arguments)})"
    if head == "->" and len(arguments) == 2:
        takes_function = arguments[0][0] == FUNCTION
        text = f"{show(arguments[0], name, takes_function)} -> {show(arguments[1], name)}"
    else:
        prefix = head if head[0].isalnum() or head[0] in "_([\"'" else f"({head})"
        text = " ".join([prefix, *(show(argument, name, True) for argument in arguments)])
    return f"({text})" if nested and arguments else text
