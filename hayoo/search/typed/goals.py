"""The goals that would answer a type: as it was typed, with synonyms expanded, and loosened."""

from collections.abc import Iterator, Sequence
from math import inf
from typing import Any

from hayoo.index.format.typeindex import name_number
from hayoo.index.format.typekeys import MEANING_BITS, TUPLES
from hayoo.model.grammar import FUNCTION, WILDCARD, Scheme, Term
from hayoo.search.typed.query import TypeQuery
from hayoo.types.goal import Goal
from hayoo.types.references import with_result_unwrapped, with_result_wrapped
from hayoo.types.synonyms import expand
from hayoo.types.terms import ANYTHING, heads, is_variable, map_scheme, relabel
from hayoo.types.unify import FIRST_QUERY_VARIABLE, FLEXIBLE

_MOST_PRICED = 4
_LEAST_PRICE = 0.01
# Whoever asks what makes a `T` hardly minds if it comes in `IO`.
_OPEN_SHARE = 0.3


def _forms(query: TypeQuery) -> Iterator[Goal]:
    def goal(scheme: Scheme, *costs: tuple[str, float]) -> Goal:
        is_open = query.written.is_open
        subjects = [*scheme.arguments, scheme.result] if is_open else []
        prices = prices_of(query, scheme)
        return Goal(
            scheme, costs, "", is_open, subjects, prices=prices, references=query.references
        )

    first = [("other_case", query.costs["other_case"])] * query.is_second_choice
    schemes = [(query.closest, first)]
    if query.widest != query.closest:
        schemes.append((query.widest, [*first, ("looser_alias", query.costs["looser_alias"])]))
    for scheme, costs in schemes:
        yield goal(scheme, *costs)
        if found := expanded(query, scheme):
            form = goal(found.scheme, *costs, ("synonym", query.costs["synonym"]))
            yield form._replace(flexible=found.flexible, demands=found.demands)


def expanded(query: TypeQuery, scheme: Scheme) -> Goal | None:
    """The variables that a synonym brings along are the query's own, unless they are those of a
    polymorphic argument: whoever is given a lens may use it with any functor."""
    demands: list[Term] = []
    if not (found := expand(scheme, query.types.synonym, _is_tuple, demands)):
        return None
    demanded = {head for constraint in demands for head in heads(constraint)}
    flexible = set()

    def renumber(head: Any) -> Any:
        if not is_variable(head) or head <= FLEXIBLE.start:
            return head
        if head not in demanded:
            return head + 2 * FIRST_QUERY_VARIABLE
        flexible.add(head + FLEXIBLE.start)
        return head + FLEXIBLE.start

    found = map_scheme(found, lambda term: relabel(term, renumber))
    demands = [relabel(constraint, renumber) for constraint in demands]
    return Goal(found, flexible=sorted(flexible), demands=demands)


def prices_of(query: TypeQuery, scheme: Scheme) -> list[tuple[Any, float]]:
    """A variable that stands for a rare type loses more of the query than one for `Int`."""
    found = [h for term in (*scheme.arguments, scheme.result) for h in heads(term)]
    named = {name_number(h): h for h in found if h != FUNCTION and not is_variable(h)}
    rate, cap = query.costs["unmentioned"], query.costs["unmentioned_cap"]
    prices = [
        (head, max(min(rate * query.types.rarity(head), cap), _LEAST_PRICE))
        for head in named.values()
    ]
    return sorted(prices, key=lambda price: -price[1])[:_MOST_PRICED]


def goals(query: TypeQuery) -> list[Goal]:
    return [goal for form in _forms(query) for goal in (form, *_loosened(query, form))]


def _loosened(query: TypeQuery, goal: Goal) -> Iterator[Goal]:
    context, arguments, result = goal.scheme

    def changed(cost: str, note: str, arguments: Sequence[Term], result: Term) -> Goal:
        price = query.costs[cost] * (_OPEN_SHARE if goal.is_open else 1)
        scheme = Scheme(context, arguments, result)
        return goal._replace(
            scheme=scheme,
            costs=(*goal.costs, (cost, price)),
            note=note,
            subjects=[*goal.subjects, result],
            most_extra_arguments=0,
            may_specialise=False,
            prices=[
                (h, paid if cost == "wrapped" else inf) for h, paid in prices_of(query, scheme)
            ],
        )

    if result[0] == WILDCARD:
        return
    for name, position, takes_error, may_be_unnamed in query.grammar.wrappers:
        if (number := dict(query.types.spellings(name)).get(name)) is None:
            continue
        if not is_variable(result[0]) and name_number(result[0]) == number:
            if len(result) > 1 + takes_error and not goal.is_open:
                inner = result[1:][position]
                unwrapped = changed("unwrapped", f"result not in {name}", arguments, inner)
                yield unwrapped._replace(references=with_result_unwrapped(goal.references))
            continue
        count = len(query.types.named(number).meanings)
        head = frozenset(number << MEANING_BITS | n for n in range(count))
        fillers = [ANYTHING] * takes_error
        around = [head, *fillers, result] if position else [head, result, *fillers]
        wrapped = changed("wrapped", f"result in {name}", arguments, query.filled(around))
        # A function that wraps its result in anything must not answer for each wrapper again.
        price = query.costs["wrapped"] if may_be_unnamed else inf
        prices = [(head, price), *(p for p in wrapped.prices if p[0] != head)]
        yield wrapped._replace(prices=prices, references=with_result_wrapped(goal.references))
    if len(arguments) > 1 and not goal.is_open and query.grammar.is_curried:
        function = [FUNCTION, arguments[-1], result]
        absorbed = changed("absorbed", "the result is a function", arguments[:-1], function)
        # What takes an optic is by custom written for any reader monad.
        yield absorbed._replace(costs=goal.costs) if goal.flexible else absorbed


def instance_goals(query: TypeQuery) -> list[Goal]:
    """`instance Monoid` and `instance _ Map` leave out arguments, of the class or the type."""
    goals = []
    for form in _forms(query):
        head, *arguments = relabel(form.scheme.result, lambda h: WILDCARD if is_variable(h) else h)
        variants = [arguments]
        if arguments and len(arguments[-1]) == 1 and not is_variable(arguments[-1][0]):
            variants += [[*arguments[:-1], [*arguments[-1], *[ANYTHING] * n]] for n in (1, 2, 3)]
        for variant in variants:
            for more in range(4 - bool(arguments)):
                result = [head, *variant, *[ANYTHING] * more]
                goals.append(
                    Goal(
                        Scheme([], [], result),
                        form.costs,
                        subjects=variant,
                        may_specialise=False,
                    )
                )
    return goals


def _is_tuple(head: Any) -> bool:
    return not is_variable(head) and name_number(head) << MEANING_BITS in TUPLES


def good_score(query: TypeQuery) -> float:
    """Functions are seldom better known than their types, so the rarest of those sets the bar."""
    _, arguments, result = query.closest
    named = (h for term in (*arguments, result) for h in heads(term) if not is_variable(h))
    least = min(map(query.types.importance, [FUNCTION, *named]))
    return query.costs["good"] + query.costs["unimportance"] * (1 - least)
