"""The way through a search: parse the query, rank its readings, and mend any typos."""

import re
from typing import NamedTuple

from hayoo.common.errors import QueryError
from hayoo.index.format.generation import Generation
from hayoo.model.kinds import SECTION
from hayoo.search.query.parser import parse_query
from hayoo.search.query.syntax import Syntax
from hayoo.search.query.tree import Filter, ParsedQuery, Word, leaves
from hayoo.search.ranking import Ranking
from hayoo.search.text.index import TextIndex, within
from hayoo.search.text.typos import respell

# With fewer hits than this, and none by name, a query is checked for typos.
_LITTLE = 3


class Found(NamedTuple):
    ranking: Ranking
    # The query that was searched in place of a misspelt one.
    corrected: str | None
    # Each filter that names nothing, what it should name, and the likely fix.
    complaints: list[tuple[Filter, str, str | None]]


class Searcher:
    def __init__(self, generation: Generation) -> None:
        self.generation = generation
        self.text = TextIndex(generation)
        self._syntax = Syntax(self.text.contexts, generation.languages)

    def parse(self, text: str) -> ParsedQuery:
        return parse_query(text, self._syntax)

    def rank(self, query: ParsedQuery, wanted: int) -> Ranking:
        """The first reading that finds something counts, and failing that the plain one."""
        outcomes: list[Ranking | QueryError] = []
        for reading in query.readings:
            try:
                outcomes.append(ranking := Ranking(self.generation, self.text, reading, wanted))
                if ranking.is_close if reading.needs_close_match else ranking.hits:
                    return ranking
            except QueryError as error:
                outcomes.append(error)
        if isinstance(plain := outcomes[query.readings.index(query.plain)], QueryError):
            raise plain
        return plain

    def find(self, text: str, wanted: int) -> Found:
        ranking = self.rank(self.parse(text), max(wanted, _LITTLE))
        complaints = [] if ranking.hits else list(ranking.scope.complaints())
        corrected = replace_names(ranking.reading.text, ranking.corrections)
        if not complaints and (respelt := self._respell(ranking)):
            second = self.rank(self.parse(respelt), ranking.wanted)
            if second.hits:
                second.put_first(ranking.hits if len(ranking.hits) < _LITTLE else [])
                corrected, ranking = respelt, second
        return Found(ranking, corrected, complaints)

    def _occurs_nowhere(self, word: Word, ranking: Ranking) -> bool:
        prose = self.text.contexts["description"]
        terms = prose.analyzer.terms(word.text)
        if not terms or any(self.text.has_term(prose.field, term) for term in terms):
            return False
        return not self.text.count(ranking.words.matching(word))

    def _respell(self, ranking: Ranking) -> str | None:
        reading = ranking.reading
        words = [] if reading.is_exact else list(leaves(reading.words))
        if len(words) == 1 and reading.type_text is None:
            found = (self.generation.definition(hit.number) for hit in ranking.hits)
            is_little = len(ranking.hits) < _LITTLE and not any(
                words[0].text.lower() in r.name.lower() or r.kind == SECTION for r in found
            )
            doubtful = words if is_little else []
        else:
            # A sentence finds plenty even when one of its words occurs nowhere.
            doubtful = [word for word in words if self._occurs_nowhere(word, ranking)]
        fixes = {}
        for word in doubtful:
            scope = ranking.filter
            if word.qualifier:
                scope = within(ranking.scope.qualifier_levels(word)[-1], scope)
            fix = respell(word, self.generation, self.text, scope, is_prose=len(words) > 1)
            if fix and fix.lower() != word.text.lower():
                fixes[word.text] = fix
        return replace_names(reading.text, fixes)


def replace_names(text: str, fixes: dict[str, str]) -> str | None:
    if not fixes:
        return None
    names = "|".join(map(re.escape, sorted(fixes, key=len, reverse=True)))
    return re.sub(rf"(?<![\w'])(?:{names})(?![\w'])", lambda match: fixes[match[0]], text)
