"""Puts together the hits for plain words: entries for a question, and guides among them."""

from typing import NamedTuple

from hayoo.index.format import scopes
from hayoo.index.format.generation import Generation
from hayoo.index.format.queries import Fixed, Numbered, Query, all_of, any_of, within
from hayoo.model.kinds import SECTION
from hayoo.search.query.tree import Group, Node
from hayoo.search.questions.asking import Question
from hayoo.search.questions.guides import CONTENDERS, with_guides
from hayoo.search.questions.loading import loader_for
from hayoo.search.questions.ranking import QuestionRanking
from hayoo.search.scope import Scope
from hayoo.search.scored import ScoredHit, with_definitions
from hayoo.search.text.ranking import WordRanker

_BY_WORDING = 40


class Answer(NamedTuple):
    hits: list[ScoredHit]
    # All the hits that paging would reach.
    matching: Query
    notices: list[str]


def answer(
    question: Question,
    ranker: WordRanker,
    scope: Scope,
    among: Query | None,
) -> Answer:
    generation, index, wanted = ranker.generation, ranker.index, ranker.wanted
    phrases = [word for word in question.words if word.mode == "phrase"]
    plain: list[Node] = [word._replace(mode="prefix") for word in question.words]
    # People also quote what they only mention, so a phrase that occurs nowhere is plain words.
    required = [q for word in phrases if index.count(q := ranker.words.matching(word))]
    among = all_of([*required, *filter(None, [among])]) if required else among
    words = Group("", plain)
    matching = within(index.without_instances(ranker.words.compile(words)), among)
    loader = loader_for(generation)
    meaning = loader.current()
    if question.is_keywords and not meaning:
        hits = ranker.rank_expression(matching, words)
    else:
        by_wording = ranker.rank_expression(matching, words, max(wanted, _BY_WORDING))
        sections = _sections_among(by_wording, generation) if index.sections else {}
        wording = [h.number for n, h in enumerate(by_wording[:_BY_WORDING]) if n not in sections]
        names = [each.name for each in generation.languages]
        languages = [number for number, name in enumerate(names) if scope.allows_language(name)]
        hits = QuestionRanking(generation, index, question, among, wording).hits(meaning, languages)
        ranked = {hit.number for hit in hits}
        hits += [
            h for n, h in enumerate(by_wording) if h.number not in ranked and n not in sections
        ]
        # A section keeps the place that its words earn it.
        for place, section in sections.items():
            hits.insert(place, section)
        candidates = Fixed(Numbered(list(ranked)), 0)
        matching = any_of([matching, candidates])
    if index.sections:
        guides = within(matching, index.scope(scopes.KIND, SECTION))
        best = ranker.rank_expression(guides, words, CONTENDERS)
        hits = with_guides(hits, best, question, generation, index)
    return Answer(hits[:wanted], matching, [loader.problem] * bool(loader.problem))


def _sections_among(hits: list[ScoredHit], generation: Generation) -> dict[int, ScoredHit]:
    found = enumerate(with_definitions(hits, generation))
    return {place: hit for place, (hit, definition) in found if definition.kind == SECTION}
