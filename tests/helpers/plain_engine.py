"""What each query should find and score, worked out from the terms with no index at all."""

import re
from functools import cache

from hayoo.index.format import queries
from hayoo.index.format.queries import K1, B


@cache
def typos_between(one, other):
    if not one or not other:
        return len(one + other)
    ways = [1 + typos_between(one[1:], other), 1 + typos_between(one, other[1:])]
    ways.append((one[0] != other[0]) + typos_between(one[1:], other[1:]))
    if len(one) > 1 and one[:2] == other[1::-1]:
        ways.append(1 + typos_between(one[2:], other[2:]))
    return min(ways)


class PlainEngine:
    def __init__(self, documents):
        self.documents = {each["number"]: each for each in documents if "is_definition" in each}
        self.terms = cache(self._terms)

    def _terms(self, number, field):
        return list(filter(None, " ".join(self.documents[number].get(field, ())).split(" ")))

    def scores(self, query):
        found = {number: self.score(query, number) for number in self.documents}
        return {number: score for number, score in found.items() if score is not None}

    def score(self, query, number):
        def matching(parts):
            return [s for part in parts if (s := self.score(part, number)) is not None]

        match query:
            case queries.Fixed(inner, score):
                return score if matching([inner]) else None
            case queries.Scaled(inner, factor):
                return next((factor * score for score in matching([inner])), None)
            case queries.AllOf(parts, but, extras):
                if len(found := matching(parts)) < len(parts) or matching(but):
                    return None
                return sum(found or [1]) + sum(matching(extras))
            case queries.AnyOf(parts, least):
                return sum(found) if len(found := matching(parts)) >= least else None
            case queries.BestOf(parts, share):
                found = matching(parts)
                return max(found) + share * (sum(found) - max(found)) if found else None
            case queries.Density(field, texts):
                return self._density(field, texts, number)
            case queries.Numbered(numbers):
                return 1 if number in numbers else None
        return 1 if _is_in(query, self.terms(number, query.field)) else None

    def _density(self, field, texts, number):
        terms = self.terms(number, field)
        if not (times := _times(texts, terms)):
            return None
        usual = sum(len(self.terms(n, field)) for n in self.documents) / len(self.documents)
        return (K1 + 1) * times / (times + K1 * (1 - B + B * len(terms) / usual))


def _times(texts, terms):
    return sum(terms[start : start + len(texts)] == list(texts) for start in range(len(terms)))


def _is_in(query, terms):
    match query:
        case queries.Term(_, text):
            return text in terms
        case queries.AnyTerm(_, texts):
            return bool({*texts} & {*terms})
        case queries.Near(_, text, typos, is_prefix):
            starts = [t[:end] for t in terms for end in range(len(t) + 1)] if is_prefix else terms
            return any(
                typos_between(text, term) <= typos
                for term in starts
                if abs(len(term) - len(text)) <= typos
            )
        case queries.Containing(_, start, text):
            return any(re.fullmatch(f"{start}.+{text}.*", term) for term in terms)
        case queries.Substring(_, text):
            return text in "".join(gram[0] for gram in terms)
        case queries.Phrase(_, texts):
            return _times(texts, terms)
        case queries.PhraseStart(_, texts):
            return any(_times([*texts[:-1], t], terms) for t in terms if t.startswith(texts[-1]))
