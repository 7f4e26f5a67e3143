"""Operations on type trees. `model/grammar.py` says what a tree looks like."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from hayoo.model.grammar import FUNCTION, WILDCARD, Scheme, Term

ANYTHING: Term = [WILDCARD]


def is_variable(head: object) -> bool:
    return type(head) is int and head < 0


def is_bare(term: Term) -> bool:
    """Tell whether a numbered term is a variable that is applied to nothing."""
    return len(term) == 1 and term[0] < 0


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
