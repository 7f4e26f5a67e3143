"""The languages whose signatures are parsed, each behind the same few functions."""

import re
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any, NamedTuple

from hayoo.languages.haskell import grammar as haskell
from hayoo.types import terms
from hayoo.types.parsing.cursor import Heading
from hayoo.types.terms import FUNCTION, Signature, Term

TYPED_LANGUAGES = ("haskell", "python", "rust", "java", "ocaml", "typescript")
Namer = Callable[[Any], str]


class Notation(NamedTuple):
    # One signature for each way to call an entry. None at all if it says nothing of types.
    heading: Callable[[Heading], list[Signature]]
    # The declared head as the one argument, and what it stands for as the result.
    alias: Callable[[Heading], list[Signature]]
    query: Callable[[str], Signature]
    show: Callable[[Term, Namer], str]
    # The types that a result often comes in, and which of their arguments it is.
    wrappers: Mapping[str, int]
    type_name: Callable[[str, str], str] = lambda name, _: name
    # If so, `Vec<T>` and `Vec<T, A>` are one type.
    may_omit_arguments: bool = False


@cache
def notation(language: str) -> Notation:
    """A search imports only the parsers that it needs."""
    if language == "haskell":
        return Notation(
            lambda heading: [haskell.parse_type(heading.text, heading.links)],
            lambda heading: [haskell.parse_declaration(heading.text, heading.links)],
            partial(haskell.parse_type, unfinished=True),
            terms.show,
            {"Maybe": -1, "IO": -1, "Either": -1},
        )
    if language == "ocaml":
        from hayoo.languages.ocaml import grammar as ocaml

        def show(term: Term, name: Namer) -> str:
            return _show("({1}) {0}", term, lambda head: ocaml.spelling(name(head)))

        parsers = ocaml.parse_heading, ocaml.parse_alias, ocaml.parse_query
        return Notation(*parsers, show, {"option": 0, "result": 0}, ocaml.type_name)
    from hayoo.types.parsing import headings

    wrappers = {"rust": ("Option", "Result"), "typescript": ("Optional", "Promise")}
    return Notation(
        partial(headings.parse_heading, language),
        partial(headings.parse_alias, language),
        partial(headings.parse_query, language),
        partial(_show, "{0}[{1}]" if language == "python" else "{0}<{1}>"),
        dict.fromkeys(wrappers.get(language, ["Optional"]), 0),
        may_omit_arguments=True,
    )


def parse_assumed(language: str, alias: str) -> Signature:
    """Parse an alias from the configuration. Raise ValueError for anything else."""
    names = re.findall(r"(?<![\w'])\w+", alias.removeprefix("type "))
    found = notation(language).alias(Heading(alias, names[0])) if names else []
    if not found or "=" not in alias or found[0].scheme.arguments[0][0] < 0:
        raise ValueError(f"'{alias}' is no alias in {language}.")
    return found[0]


def _show(application: str, term: Term, name: Namer) -> str:
    head, arguments = name(term[0]), [_show(application, each, name) for each in term[1:]]
    if not arguments:
        return head
    if term[0] == FUNCTION:
        return f"({' -> '.join(arguments)})"
    listed = ", ".join(arguments)
    if head == "[]" or head.startswith("(,"):
        return f"{head[0]}{listed}{head[-1]}"
    return application.format(head, listed)
