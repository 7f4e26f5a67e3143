"""Reads the type in a query: what its names mean, and the goals that would answer it."""

from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from itertools import repeat
from math import inf
from typing import Any, NamedTuple

from hayoo.index.format.generation import Generation
from hayoo.index.format.scopes import WHOLE_ENDING, qualifier_fit
from hayoo.index.format.typeindex import FIRST_UNKNOWN, name_number
from hayoo.index.format.typekeys import MEANING_BITS, MEANINGS, TUPLES
from hayoo.model.kinds import HASKELL
from hayoo.types.matching import Goal, Match
from hayoo.types.notations import notation
from hayoo.types.parsing.cursor import Heading, TypeSyntaxError
from hayoo.types.synonyms import expand
from hayoo.types.terms import (
    FUNCTION,
    WILDCARD,
    Scheme,
    Signature,
    Term,
    heads,
    is_variable,
    map_scheme,
    padded,
    relabel,
)
from hayoo.types.unify import FIRST_QUERY_VARIABLE, resolve

_ANYTHING: Term = [WILDCARD]
# The wrappers that always take the type of an error too.
_WITH_ERRORS = ("Either", "result")
# A name in lower case is read as a type only if that type is this important.
_WELL_KNOWN = 0.65
_MOST_PRICED = 4
_LEAST_PRICE = 0.01
# Whoever asks what makes a `T` hardly minds if it comes in `IO`.
_OPEN_SHARE = 0.3
_NOTES = {
    "synonym": "through a synonym",
    "looser_alias": "another type that the alias fits",
    "other_case": "written otherwise in this language",
    "reordered": "arguments reordered",
    "unverified": "needs an instance that is not indexed",
    "unused_constraint": "needs fewer constraints",
}


class Written(NamedTuple):
    """A query's type, parsed in one notation."""

    signature: Signature
    # `-> T` and `T ->` leave the other arguments open.
    is_open: bool
    # The name that the query ends in, which may be half typed.
    last_word: str
    is_all_lower: bool
    # It parses, but nobody would write it so in this language.
    is_unusual: bool


class Fit(IntEnum):
    """How well a query's names suit a language."""

    EXACT = 0
    OTHER_CASE = 1
    # Its variables look like types, as in Haskell's reading of `str -> usize`, or the reverse.
    DOUBTFUL = 2
    UNKNOWN = 3


class TypeQuery:
    def __init__(
        self,
        written: Written,
        language: str,
        generation: Generation,
        translated_from: str = "",
        may_guess: bool = False,
    ) -> None:
        ranking = generation.settings["ranking"]
        self.language, self.translated_from = language, translated_from
        self._types, self._notation = generation.types(language), notation(language)
        self.costs: Mapping[str, float] = ranking["types"]
        if (synonym := ranking["languages"].get(language, {}).get("synonym")) is not None:
            self.costs = {**self.costs, "synonym": synonym}
        self._aliases: Mapping[str, str] = ranking["aliases"]
        self._written, self._may_guess = written, may_guess
        # What was typed, and what it was read as.
        self.corrections: dict[str, str] = {}
        self.unknown: list[str] = []
        self.is_second_choice = False
        scheme, constructors, self._variables = written.signature
        labels: dict[int, Any] = {FUNCTION: FUNCTION, WILDCARD: WILDCARD}
        may_be_types = written.is_all_lower and language == HASKELL and not translated_from
        for number, name in enumerate(self._variables):
            meant = self._lower_case_type(name) if may_be_types else None
            labels[-1 - number] = meant or FIRST_QUERY_VARIABLE - number
        fits = {n: self._constructor(c.name) for n, c in enumerate(constructors) if n != FUNCTION}

        def reading(which: int) -> Scheme:
            chosen = labels | {number: meanings[which] for number, meanings in fits.items()}
            return map_scheme(scheme, lambda term: self._padded(relabel(term, chosen.__getitem__)))

        self._closest, self._widest = reading(0), reading(1)
        self.fit = self._fit()

    def _fit(self) -> Fit:
        if self.unknown:
            return Fit.UNKNOWN
        names = (constructor.name for constructor in self._written.signature.constructors)
        is_doubtful = any(len(name) == 1 and name.isalpha() for name in names)
        if (self.translated_from or self.language) == HASKELL:
            is_doubtful |= any(len(v) > 2 and v not in self.corrections for v in self._variables)
        return (
            Fit.DOUBTFUL if is_doubtful else Fit(bool(self.corrections or self._written.is_unusual))
        )

    def _padded(self, term: Term) -> Term:
        if not self._notation.may_omit_arguments:
            return term
        return padded(term, self._types.arity, repeat(WILDCARD))

    def _constructor(self, written: str) -> tuple[frozenset[int], frozenset[int]]:
        """Return the meanings that fit a name's qualifier best, and all that it allows."""
        qualifier, name = "", written
        if written[0].isalpha():
            qualifier, _, name = written.rpartition(".")
        number = dict(self._types.spellings(name)).get(name)
        if number is None and name[0].isalpha() and (guess := self._guess(name, written)):
            self.corrections[name], number = guess
        if number is None:
            self.unknown.append(name)
            unknown = frozenset([FIRST_UNKNOWN + (len(self.unknown) << MEANING_BITS)])
            return unknown, unknown
        meanings = self._types.named(number).meanings
        fits = [0] * len(meanings)
        if qualifier:
            qualifier = self._aliases.get(qualifier, qualifier)
            fits = [
                max((qualifier_fit(qualifier, m) for m in x.modules), default=0) for x in meanings
            ]
        # A module's name picks out its own type. A mere alias allows any that it fits.
        least = max(fits) if max(fits) >= WHOLE_ENDING else min(max(fits), 1)
        closest_fit, allowed = (
            frozenset(number << MEANING_BITS | n for n, fit in enumerate(fits) if fit >= bar)
            for bar in (max(fits), least)
        )
        return closest_fit, allowed

    def _importance(self, spelling: tuple[str, int]) -> float:
        return self._types.named(spelling[1]).meanings[0].importance

    def _guess(self, name: str, written: str) -> tuple[str, int] | None:
        """Try another case, then the rest of a half-typed name, then a misspelling."""
        found = list(self._types.spellings(name))
        if not found and self._may_guess and written == self._written.last_word:
            found = sorted(self._types.spellings(name, True), key=lambda s: len(s[0]))[:200]
        if not found and self._may_guess and len(name) > 3:
            from difflib import get_close_matches

            similar = {
                spelling: number
                for spelling, number in self._types.spellings(name[:1], True)
                if abs(len(spelling) - len(name)) <= 1
            }
            close = get_close_matches(name, similar, n=20, cutoff=0.75)
            found = [(spelling, similar[spelling]) for spelling in close]
        return max(found, key=self._importance, default=None)

    def _lower_case_type(self, name: str) -> frozenset[int] | None:
        """Read `int -> string` as its writer meant it."""
        spellings = self._types.spellings(name) if len(name) > 2 or name == "io" else ()
        best = max(spellings, key=self._importance, default=None)
        if best is None:
            return None
        meaning = self._types.named(best[1]).meanings[0]
        if meaning.kind and meaning.importance < _WELL_KNOWN:
            return None
        self.corrections[name] = best[0]
        return self._constructor(best[0])[0]

    def _forms(self) -> Iterator[Goal]:
        def goal(scheme: Scheme, *costs: tuple[str, float]) -> Goal:
            is_open = self._written.is_open
            subjects = [*scheme.arguments, scheme.result] if is_open else []
            return Goal(scheme, costs, "", is_open, subjects, prices=self._prices(scheme))

        # The variables that a synonym brings along are the query's own.
        def renumber(head: Any) -> Any:
            is_fresh = is_variable(head) and head > FIRST_QUERY_VARIABLE
            return head + 2 * FIRST_QUERY_VARIABLE if is_fresh else head

        first = [("other_case", self.costs["other_case"])] * self.is_second_choice
        readings = [(self._closest, first)]
        if self._widest != self._closest:
            readings.append((self._widest, [*first, ("looser_alias", self.costs["looser_alias"])]))
        for scheme, costs in readings:
            yield goal(scheme, *costs)
            if expanded := expand(scheme, self._types.synonym, _is_tuple):
                expanded = map_scheme(expanded, lambda term: relabel(term, renumber))
                yield goal(expanded, *costs, ("synonym", self.costs["synonym"]))

    def _prices(self, scheme: Scheme) -> list[tuple[Any, float]]:
        """A variable that stands for a rare type loses more of the query than one for `Int`."""
        found = [h for term in (*scheme.arguments, scheme.result) for h in heads(term)]
        named = {name_number(h): h for h in found if h != FUNCTION and not is_variable(h)}
        rate, cap = self.costs["unmentioned"], self.costs["unmentioned_cap"]
        prices = [
            (head, max(min(rate * self._types.rarity(head), cap), _LEAST_PRICE))
            for head in named.values()
        ]
        return sorted(prices, key=lambda price: -price[1])[:_MOST_PRICED]

    def goals(self) -> list[Goal]:
        return [goal for form in self._forms() for goal in (form, *self._loosened(form))]

    def _loosened(self, goal: Goal) -> Iterator[Goal]:
        context, arguments, result = goal.scheme

        def changed(cost: str, note: str, arguments: Sequence[Term], result: Term) -> Goal:
            price = self.costs[cost] * (_OPEN_SHARE if goal.is_open else 1)
            scheme = Scheme(context, arguments, result)
            return goal._replace(
                scheme=scheme,
                costs=(*goal.costs, (cost, price)),
                note=note,
                subjects=[*goal.subjects, result],
                most_extra_arguments=0,
                may_specialise=False,
                prices=[
                    (h, paid if cost == "wrapped" else inf) for h, paid in self._prices(scheme)
                ],
            )

        if result[0] == WILDCARD:
            return
        for name, position in self._notation.wrappers.items():
            if (number := dict(self._types.spellings(name)).get(name)) is None:
                continue
            if not is_variable(result[0]) and name_number(result[0]) == number:
                if len(result) > 1 + (name in _WITH_ERRORS) and not goal.is_open:
                    inner = result[1:][position]
                    yield changed("unwrapped", f"result not in {name}", arguments, inner)
                continue
            count = len(self._types.named(number).meanings)
            head = frozenset(number << MEANING_BITS | n for n in range(count))
            fillers = [_ANYTHING] * (name in _WITH_ERRORS)
            around = [head, *fillers, result] if position else [head, result, *fillers]
            wrapped = changed("wrapped", f"result in {name}", arguments, self._padded(around))
            # `MonadIO m => m a` counts as `IO a`, but `pure` must not answer all three over again.
            price = self.costs["wrapped"] if name == "IO" else inf
            yield wrapped._replace(
                prices=[(head, price), *(p for p in wrapped.prices if p[0] != head)]
            )
        if len(arguments) > 1 and not goal.is_open and self.language == HASKELL:
            function = [FUNCTION, arguments[-1], result]
            yield changed("absorbed", "the result is a function", arguments[:-1], function)

    def instance_goals(self) -> list[Goal]:
        """`instance Monoid` and `instance _ Map` leave out arguments, of the class or the type."""
        goals = []
        for form in self._forms():
            head, *arguments = relabel(
                form.scheme.result, lambda h: WILDCARD if is_variable(h) else h
            )
            variants = [arguments]
            if arguments and len(arguments[-1]) == 1 and not is_variable(arguments[-1][0]):
                variants += [
                    [*arguments[:-1], [*arguments[-1], *[_ANYTHING] * n]] for n in (1, 2, 3)
                ]
            for variant in variants:
                for more in range(4 - bool(arguments)):
                    result = [head, *variant, *[_ANYTHING] * more]
                    goals.append(
                        Goal(
                            Scheme([], [], result),
                            form.costs,
                            subjects=variant,
                            may_specialise=False,
                        )
                    )
        return goals

    def describe(self, match: Match, heading: Heading) -> list[str]:
        """Say how a hit with this heading matched."""
        try:
            names = dict(enumerate(self._notation.heading(heading)[0].variables, 1))
        except TypeSyntaxError:
            names = {}
        queried = {n - FIRST_QUERY_VARIABLE: name for n, name in enumerate(self._variables)}

        def name_of(head: Any) -> str:
            if is_variable(head):
                return queried.get(-head) or names.get(-head, "_")
            if (number := name_number(head)) < FIRST_UNKNOWN >> MEANING_BITS:
                return self._types.named(number).name
            return self.unknown[number % MEANINGS - 1]

        notes = [match.goal.note] if match.goal.note else []
        for name, cost in match.costs:
            if name == "extra_argument":
                count = round(cost / (self.costs[name] or 1))
                notes.append(
                    "needs another argument" if count < 2 else f"needs {count} more arguments"
                )
            elif name in _NOTES:
                notes.append(_NOTES[name])
        for variable in sorted(match.bindings, reverse=True):
            if -variable not in names and -variable not in queried:
                continue
            value = resolve([variable], match.bindings)
            if -variable in queried:
                notes.append(
                    f"only where {name_of(variable)} = {self._notation.show(value, name_of)}"
                )
            elif len(value) > 1 or not is_variable(value[0]):
                notes.append(f"{name_of(variable)} = {self._notation.show(value, name_of)}")
        return list(dict.fromkeys(notes)) or ["same type"]


def _is_tuple(head: Any) -> bool:
    return not is_variable(head) and name_number(head) << MEANING_BITS in TUPLES
