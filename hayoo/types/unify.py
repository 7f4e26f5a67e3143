"""Unification of an indexed type with a queried one.

In a query, a constructor's head is the set of all constructors that its name may mean.
A variable may stand for a partial application, so `m a` fits `Either e a`.
"""

from typing import Any

from hayoo.model.grammar import WILDCARD, Term

Bindings = dict[Any, Term]
# A query's variables are numbered from here down, apart from any signature's.
FIRST_QUERY_VARIABLE = -100_000
# A key of the bindings, once a variable of the query's is bound. From then on, terms from both
# sides can contain each other, so each new binding must be checked for a cycle.
QUERY_VARIABLE_BOUND = WILDCARD - 1
# The caller of a polymorphic argument, such as a lens, chooses these variables of the query's.
FLEXIBLE = range(-50_000, FIRST_QUERY_VARIABLE, -1)
# A key of the bindings, once one of those is bound. It calls for the same check.
FLEXIBLE_BOUND = WILDCARD - 2


def same_constructor(one: Any, other: Any) -> bool:
    if type(one) is int:
        return bool(one == other if type(other) is int else one in other)
    return other in one if type(other) is int else not one.isdisjoint(other)


def walk(term: Term, bindings: Bindings) -> Term:
    while term[0] in bindings:
        value = bindings[term[0]]
        term = [*value, *term[1:]] if len(term) > 1 else value
    return term


def resolve(term: Term, bindings: Bindings) -> Term:
    """Apply the bindings throughout. The result is hashable."""
    if term[0] in bindings:
        term = walk(term, bindings)
    if len(term) == 1:
        return (term[0],)
    return (term[0], *[resolve(argument, bindings) for argument in term[1:]])


def unify(indexed: Term, queried: Term, bindings: Bindings) -> bool:
    """Extend `bindings` so that the terms agree. On failure they are left spoilt."""
    if indexed[0] in bindings:
        indexed = walk(indexed, bindings)
    if queried[0] in bindings:
        queried = walk(queried, bindings)
    left, right = indexed[0], queried[0]
    surplus = len(queried) - len(indexed)
    left_is_variable = type(left) is int and left < 0
    right_is_variable = type(right) is int and right < 0
    if not (left_is_variable or right_is_variable):
        if surplus or not same_constructor(left, right):
            return False
    elif left == right and left != WILDCARD:
        if surplus:
            return False
    elif (left == WILDCARD and surplus >= 0) or (right == WILDCARD and surplus <= 0):
        pass
    elif left_is_variable and (
        surplus > 0 or not (surplus or (right_is_variable and right > left))
    ):
        if not _bind(left, queried[: surplus + 1], bindings):
            return False
    elif not (
        right_is_variable and surplus <= 0 and _bind(right, indexed[: 1 - surplus], bindings)
    ):
        return False
    for from_last in range(1, len(indexed) if surplus > 0 else len(queried)):
        if not unify(indexed[-from_last], queried[-from_last], bindings):
            return False
    return True


def _bind(variable: int, value: Term, bindings: Bindings) -> bool:
    if variable <= FIRST_QUERY_VARIABLE:
        bindings[QUERY_VARIABLE_BOUND] = ()
    elif variable <= FLEXIBLE.start:
        bindings[FLEXIBLE_BOUND] = ()
    if (
        len(value) > 1
        and (QUERY_VARIABLE_BOUND in bindings or FLEXIBLE_BOUND in bindings)
        and _occurs(variable, value, bindings, set())
    ):
        return False
    bindings[variable] = value
    return True


def _occurs(variable: int, term: Term, bindings: Bindings, seen: set[Any]) -> bool:
    head = term[0]
    if head == variable:
        return True
    if head in bindings and head not in seen:
        seen.add(head)
        if _occurs(variable, bindings[head], bindings, seen):
            return True
    for argument in term[1:]:
        # Most arguments are leaves, which need no call.
        if argument[0] == variable or (
            (len(argument) > 1 or argument[0] in bindings)
            and _occurs(variable, argument, bindings, seen)
        ):
            return True
    return False
