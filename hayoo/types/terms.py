"""Types as trees of plain lists, which load from JSON with no conversion.

A term is `[head, *arguments]`. A negative head is a variable, and any other head a constructor.
Functions, lists and tuples are ordinary constructors.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

Term = Sequence[Any]

# The arrow has this number in every numbering of constructors.
FUNCTION = 0
# The head of `_`, which fits anything.
WILDCARD = -(10**9)


class Scheme(NamedTuple):
    """A whole signature: `context => arguments -> result`."""

    context: Sequence[Term]
    arguments: Sequence[Term]
    result: Term


class Constructor(NamedTuple):
    """A type or class name as written, with the target of its link if it has one."""

    name: str
    link: str = ""


class Signature(NamedTuple):
    """A parsed scheme. Head `i` is `constructors[i]`, and head `-1 - i` is `variables[i]`."""

    scheme: Scheme
    constructors: list[Constructor]
    variables: list[str]


def is_variable(head: object) -> bool:
    return type(head) is int and head < 0


def flatten(context: Sequence[Term], arguments: Sequence[Term], result: Term) -> Scheme:
    """Return the scheme with every arrow of its result turned into an argument."""
    arguments = list(arguments)
    while result[0] == FUNCTION and len(result) == 3:
        arguments.append(result[1])
        result = result[2]
    return Scheme(context, arguments, result)


def curry(arguments: Sequence[Term], result: Term) -> Term:
    for argument in reversed(arguments):
        result = [FUNCTION, argument, result]
    return result


def relabel(term: Term, label: Callable[[Any], Any]) -> Term:
    return [label(term[0]), *[relabel(argument, label) for argument in term[1:]]]


def padded(term: Term, arity: Callable[[Any], int], fillers: Iterator[int]) -> Term:
    """Fill in the arguments that constructors lack, with variables from `fillers`."""
    arguments = [padded(argument, arity, fillers) for argument in term[1:]]
    missing = 0 if is_variable(term[0]) else arity(term[0]) - len(arguments)
    return [term[0], *arguments, *([next(fillers)] for _ in range(missing))]


def map_scheme(scheme: Scheme, change: Callable[[Term], Term]) -> Scheme:
    context, arguments, result = scheme
    return flatten([change(c) for c in context], [change(a) for a in arguments], change(result))


def heads(term: Term) -> Iterator[Any]:
    yield term[0]
    for argument in term[1:]:
        yield from heads(argument)


def show(term: Term, name: Callable[[Any], str], nested: bool = False) -> str:
    """Write a term in Haskell's notation."""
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
