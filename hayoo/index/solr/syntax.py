"""Writes a query in Solr's syntax. Every character of a term that could be syntax is escaped."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from hayoo.index.format import fields, queries
from hayoo.index.format.engine import idf
from hayoo.index.format.queries import Query
from hayoo.index.solr import layout

_NOTHING = "(+*:* -*:*)"
# Lucene's automata for typos in a longer term are too large.
_LONGEST_MISSPELT = 40
_NOT_PLAIN = re.compile("[^a-z0-9_]")


class Vocabulary(Protocol):
    def having(self, field: str, term: str) -> int: ...

    def completions(self, field: str, prefix: str) -> list[str]: ...


class Request:
    """A query as the value `q`. Its parts that need a parser of their own are further values."""

    def __init__(self, query: Query, vocabulary: Vocabulary, filled: Mapping[str, int]) -> None:
        self._vocabulary, self._filled = vocabulary, filled
        self.parameters: list[tuple[str, object]] = []
        self.needs_statistics = False
        self.text = self._written(query)

    def parameter(self, text: str) -> str:
        self.parameters.append((name := f"part{len(self.parameters)}", text))
        return f"${name}"

    def _written(self, query: Query, is_scored: bool = True) -> str:
        """The text is always in brackets, so it can stand anywhere."""
        match query:
            case queries.Fixed(inner, score):
                return f"({self._written(inner, False)}^={score:.12f})"
            case queries.Scaled(inner, factor):
                return f"({self._written(inner, is_scored)}^{factor:.12f})"
            case queries.AllOf(parts, but, extras):
                required = [self._written(part, is_scored) for part in parts]
                clauses = [f"+{part}" for part in required or [f"({layout.IS_DEFINITION}:true)^=1"]]
                clauses += [f"-{self._written(part, False)}" for part in but]
                return _group([*clauses, *(self._written(part, is_scored) for part in extras)])
            case queries.AnyOf(parts, least) if least > 1:
                named = (f"should={self.parameter(self._written(p, is_scored))}" for p in parts)
                return f"({{!bool {' '.join(named)} mm={least}}})" if parts else _NOTHING
            case queries.BestOf(parts, share) if is_scored and len(parts) > 1:
                either = self.parameter(" ".join(map(self._written, parts)))
                return f"({{!maxscore tie={share:.12f} v={either}}})"
            case queries.AnyOf(parts) | queries.BestOf(parts):
                return _group(self._written(part, is_scored) for part in parts)
            case queries.Density(field, texts):
                return self._density(field, texts) if is_scored else _phrase(field, texts)
        return f"({self._leaf(query)}^=1)" if is_scored else self._leaf(query)

    def _density(self, field: str, texts: Sequence[str]) -> str:
        """Lucene counts only the documents that have the field, and leaves out a factor."""
        self.needs_statistics = True
        counts = [self._vocabulary.having(field, text) for text in texts]
        if not all(counts):
            return _NOTHING
        rarity = sum(idf(count, self._filled[field]) for count in counts)
        scored = f"({_phrase(field, texts)}^{queries.GREATEST_DENSITY / rarity:.12f})"
        # A shard with none of a phrase's terms reports its size only if a lone term is scored.
        return scored if len(texts) == 1 else f"(+{scored} {_phrase(field, texts[:1])}^0.000000001)"

    def _leaf(self, query: queries.Leaf) -> str:
        match query:
            case queries.Term(field, text):
                return _phrase(field, [text])
            case queries.AnyTerm(field, texts):
                return _group(_phrase(field, [text]) for text in texts)
            case queries.Phrase(field, texts, slop):
                return _phrase(field, texts, slop)
            case queries.Substring(field, text):
                return _phrase(field, fields.grams(text)[: len(text) - fields.GRAM + 1])
            case queries.PhraseStart(field, texts):
                ends = self._vocabulary.completions(field, texts[-1])
                return _group(_phrase(field, [*texts[:-1], end]) for end in ends)
            case queries.Containing(field, start, text):
                return f"({_escaped(field)}:/{_literal(start)}.+{_literal(text)}.*/)"
            case queries.Near():
                return _near(query)
        numbers = ",".join(map(str, query.numbers))
        return f"({{!terms f={layout.ID} v={self.parameter(numbers)}}})" if numbers else _NOTHING


def _group(clauses: Iterable[str]) -> str:
    return f"({joined})" if (joined := " ".join(clauses)) else _NOTHING


def _phrase(field: str, texts: Sequence[str], slop: int = 0) -> str:
    # No term is empty or has a space, and Solr would take such a text for other terms.
    if any(not text or " " in text for text in texts):
        return _NOTHING
    if len(texts) == 1:
        return f"({_escaped(field)}:{_escaped(texts[0])})"
    return f'({_escaped(field)}:"{" ".join(map(_escaped, texts))}"~{slop})'


def _near(query: queries.Near) -> str:
    field, text = _escaped(query.field), query.text
    if not query.typos or len(text) > _LONGEST_MISSPELT:
        return f"({field}:{_escaped(text)}*)" if query.is_prefix else _phrase(query.field, [text])
    if not query.is_prefix:
        return f"({field}:{_escaped(text)}~{query.typos})"
    # Lucene has no fuzzy prefix. One typo is all that a search allows there.
    ways = []
    for place in range(len(text)):
        before, rest = _literal(text[:place]), text[place:]
        ways += [f"{before}.?{_literal(rest[1:])}", f"{before}.{_literal(rest)}"]
        ways.append(before + _literal(rest[:2][::-1] + rest[2:]))
    return f"({field}:/({'|'.join(ways)}).*/)"


def _escaped(text: str) -> str:
    """Capitals are escaped too, so that no term is `AND`. Java counts in UTF-16."""

    def as_code(found: re.Match[str]) -> str:
        units = found[0].encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
        return "".join(f"\\u{unit}" for unit in units)

    return _NOT_PLAIN.sub(as_code, text)


def _literal(text: str) -> str:
    """In Lucene's regular expressions, a backslash gives a letter a meaning."""
    return "".join(c if c.isalnum() else f"\\{c}" for c in text)
