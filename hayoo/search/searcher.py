"""The way through a search: parse the query, choose a reading, rank it, and mend what missed."""

from contextlib import suppress
from enum import IntEnum
from functools import partial
from typing import NamedTuple

from hayoo.common.errors import QueryError
from hayoo.index.format.generation import Generation
from hayoo.search.query.parser import parse_query
from hayoo.search.query.syntax import Syntax, has_type, with_brackets_closed
from hayoo.search.query.tree import Filter, ParsedQuery, Word, leaves, with_leaves
from hayoo.search.ranking import Ranking
from hayoo.search.scored import CLOSE_AMONG, LITTLE
from hayoo.search.text.index import TextIndex
from hayoo.search.typos import find_typos, replace_names
from hayoo.search.work import Work


class _Evidence(IntEnum):
    """How well the index bears out a reading."""

    NONE = 0
    DOUBTFUL = 1
    # Its text occurs, if it is taken for plain words.
    LITERAL = 2
    FOUND = 3
    CLOSE = 4


class Found(NamedTuple):
    ranking: Ranking
    # The query that was searched in place of a misspelt one.
    corrected: str | None
    # A query to offer in place of one that names something unknown.
    suggestion: str | None
    notices: list[str]


class Searcher:
    def __init__(self, generation: Generation) -> None:
        self.generation = generation
        self.text = TextIndex(generation)
        self._syntax = Syntax(self.text.contexts, generation.languages, self.text)

    def parse(self, text: str) -> ParsedQuery:
        return parse_query(text, self._syntax)

    def rank(self, query: ParsedQuery, wanted: int, work: Work | None = None) -> Ranking:
        """Weigh the readings without the filters, so that no filter changes how a query is read."""
        work = work or Work()
        if len(query.readings) == 1 and not query.error:
            return Ranking(self.generation, self.text, query.plain, wanted, work)
        if typed := self._surely_typed(query, wanted, work):
            return typed
        chosen, best, ranking = query.plain, _Evidence.NONE, None
        for reading in query.readings:
            # Only the very heading of a section would make it the better reading.
            if (
                reading.standing == "literal"
                and best > _Evidence.LITERAL
                and not self.text.sections
            ):
                continue
            bare = reading._replace(required=[], excluded=[])
            # The plain reading is tried again below if it is chosen, and raises its error then.
            with suppress(QueryError):
                tried = Ranking(self.generation, self.text, bare, max(wanted, CLOSE_AMONG), work)
                if (evidence := self._evidence(tried)) > best or (reading is chosen and not best):
                    chosen, best, ranking = reading, evidence, tried
            if best == _Evidence.CLOSE:
                break
        if query.error and best < _Evidence.CLOSE:
            raise query.error
        if ranking is None or chosen.required or chosen.excluded:
            return Ranking(self.generation, self.text, chosen, wanted, work)
        ranking.keep(wanted)
        return ranking

    def _surely_typed(self, query: ParsedQuery, wanted: int, work: Work) -> Ranking | None:
        """A type that has hits within its filters has some without, and need not be tried so."""
        is_filtered = query.plain.required or query.plain.excluded
        standings = [reading.standing for reading in query.readings]
        if query.error or not is_filtered or standings != ["plain", "literal"]:
            return None
        rank = partial(Ranking, self.generation, self.text, work=work)
        with suppress(QueryError):
            words = query.readings[1]._replace(required=[], excluded=[])
            if not (self.text.sections and rank(words, CLOSE_AMONG).is_close):
                typed = rank(query.plain, wanted)
                return None if typed.is_doubtful else typed
        return None

    def _evidence(self, ranking: Ranking) -> _Evidence:
        reading = ranking.reading
        if reading.standing == "literal":
            if ranking.is_close:
                return _Evidence.CLOSE
            # An arrow is seldom anything but syntax.
            is_likely = ranking.hits and not has_type(reading.text)
            return _Evidence.LITERAL if is_likely else _Evidence.NONE
        if ranking.is_close and (reading.standing == "guess" or reading.type_text is not None):
            return _Evidence.CLOSE
        if reading.standing == "guess" or not ranking.hits:
            return _Evidence.NONE
        return _Evidence.DOUBTFUL if ranking.is_doubtful else _Evidence.FOUND

    def find(self, text: str, wanted: int) -> Found:
        work, wanted = Work(), max(wanted, LITTLE)
        query = self.parse(text)
        ranking = self.rank(query, wanted, work)
        reading = ranking.reading
        corrected, notices = replace_names(reading.text, ranking.corrections), []
        unknown_words = (
            []
            if ranking.hits
            else [
                w
                for w in leaves(reading.words)
                if w.qualifier and not ranking.words.qualifiers.is_known(w)
            ]
        )
        ranking.scope.unknown += [(Filter("+", w.qualifier, 0), "module") for w in unknown_words]
        complaints = list(ranking.scope.complaints())
        suggestion = replace_names(reading.text, {f.value: fix for f, _, fix in complaints if fix})
        # A module whose name is only spelt much like the qualifier is no help.
        if suggestion and unknown_words and not self.rank(self.parse(suggestion), 1, work).hits:
            suggestion, complaints = None, [(each, key, None) for each, key, _ in complaints]
        ranking = self._without_qualifiers(ranking, unknown_words)
        if not complaints and (typos := find_typos(ranking)):
            respelt = replace_names(reading.text, typos.fixes) or text
            second = self.rank(self.parse(respelt), wanted, work)
            if second.hits:
                second.put_first(ranking.hits if typos.may_be_meant else [])
                corrected, ranking = respelt, second
            else:
                suggestion = respelt
                notices.append(f"Did you mean '{' '.join(typos.fixes.values())}'?")
        # What looks like a variable may share its name with a module by chance, as `self` does.
        variables = [
            w
            for w in leaves(ranking.reading.words)
            if (w.separator == "." and w.qualifier.isalpha() and w.qualifier.islower())
            or (w.qualifier and ranking.words.qualifiers.is_alias(w))
        ]
        if not ranking.hits and ranking.scope.is_narrowed:
            # A name that only the filters hide is still read as a path.
            variables = [w for w in variables if not self.text.count(ranking.words.matching(w))]
        ranking = self._without_qualifiers(ranking, variables)
        for unknown, key, fix in reversed(complaints):
            hint = f" Did you mean '{fix}'?" if fix else ""
            notices.insert(0, f"No {key} called '{unknown.value}' is indexed.{hint}")
        return Found(
            ranking, corrected, suggestion, [*_notices(query, ranking, corrected), *notices]
        )

    def _without_qualifiers(self, ranking: Ranking, words: list[Word]) -> Ranking:
        """If there are no hits, search for these words by their names alone."""
        if ranking.hits or not (words := [word for word in words if word.text]):
            return ranking
        bare = with_leaves(
            ranking.reading.words,
            lambda w: w._replace(qualifier="", separator=".") if w in words else w,
        )
        reading = ranking.reading._replace(words=bare)
        second = Ranking(self.generation, self.text, reading, ranking.wanted, ranking.work)
        written, names = (
            ", ".join(each) for each in zip(*((w.written, w.text) for w in words), strict=True)
        )
        second.notices.append(f"Nothing is called {written}, so these hits are for {names} alone.")
        return second if second.hits else ranking


def _notices(query: ParsedQuery, ranking: Ranking, corrected: str | None) -> list[str]:
    """Say whatever was searched otherwise than it was written."""
    reading, notices = ranking.reading, []
    if corrected:
        notices.append(f"Showing results for: {corrected.strip()}")
    if reading.standing == "literal":
        notices.append("This was searched as plain words.")
    elif reading.type_text and query.plain.type_text and not corrected:
        searched = with_brackets_closed(reading.type_text)
        if searched != query.plain.type_text.strip():
            notices.append(f"A bracket was left open, so this type was searched: {searched}")
    return list(dict.fromkeys([*notices, *ranking.notices, *ranking.scope.notices]))
