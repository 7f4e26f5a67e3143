"""The signals that a question's words give, each as a query that scores what it adds."""

from collections.abc import Callable
from math import sqrt

from hayoo.common.naming import dotted
from hayoo.index.format import citations, doctext, fields, scopes
from hayoo.index.format.analysis import fold
from hayoo.index.format.generation import StoredDefinition
from hayoo.index.format.queries import (
    AnyTerm,
    BestOf,
    Density,
    Fixed,
    Query,
    Scaled,
    Term,
    all_of,
    any_of,
)
from hayoo.search.questions.asking import Question, Topic
from hayoo.search.text.index import TextIndex

_SHORTEST_ABBREVIATION = 3
# `dir` may stand for "directory", and it may not.
_ABBREVIATION = 0.6
_TYPICAL_SUM = 4
# Of a hit's docs, to say why it matched.
_READ = 4000


class QuestionWords:
    def __init__(self, question: Question, index: TextIndex, synonyms: list[list[str]]) -> None:
        self._synonyms = synonyms
        self._index, self._topics = index, question.topics
        # A long question has more words to match, but not in proportion.
        self._scale = 1 / (_TYPICAL_SUM * sqrt(sum(topic.rarity for topic in question.topics)))
        self.signals = {
            "in_docs": self._sum(self._in_docs),
            "in_name": self._sum(self._in_name),
            "names_owner": self._sum(self._names_owner),
        }
        everything = all_of([self._at_first_sight(topic) for topic in question.topics])
        self.all_words = Fixed(everything, len(question.topics) > 1)
        self.beside_link = self._sum(self._beside_link)

    def places_in(self, definition: StoredDefinition, module: str) -> set[str]:
        """Say which signals apply to one entry. This is far quicker than asking the index."""
        contexts = self._index.contexts
        in_name = {fold(definition.name), *contexts["partial"].analyzer.terms(definition.name)}
        owners = fold(dotted(f"{module}.{definition.parent}")).split(".")
        in_docs = contexts["description"].analyzer.terms(doctext.plain(definition.doc[:_READ]))
        places = set()
        for topic in self._topics:
            spellings = {*_forms(topic), *_abbreviations(topic)}
            if spellings.intersection(owners):
                places.add("names_owner")
            elif in_name & {*spellings, *self._alike(topic)}:
                places.add("in_name")
            if topic.stem in in_docs:
                places.add("in_docs")
        return places

    def _sum(self, query_for: Callable[[Topic], Query]) -> Query:
        return any_of([Scaled(query_for(t), t.rarity * self._scale) for t in self._topics])

    def _in_docs(self, topic: Topic) -> Query:
        field = self._index.contexts["description"].field
        ways = [Density(field, stems) for stems in ([topic.stem], topic.halves) if stems]
        return Scaled(BestOf(ways) if topic.halves else ways[0], 2)

    def _beside_link(self, topic: Topic) -> Query:
        return Scaled(Density(citations.BESIDE_LINK, [topic.stem]), 2)

    def _in_name(self, topic: Topic) -> Query:
        index, parts = self._index, self._index.contexts["partial"]
        whole = Term(index.contexts["name"].field, fold(topic.word))
        found = self._best_of(
            [whole, AnyTerm(parts.field, _forms(topic))],
            [AnyTerm(parts.field, [*_abbreviations(topic), *self._alike(topic)])],
            2,
        )
        # A word counts once: `List.toList` is no more about lists than `List.add`.
        return all_of([found], but=[self._names_owner(topic)])

    def _alike(self, topic: Topic) -> list[str]:
        return [word for row in self._synonyms if fold(topic.word) in row for word in row]

    def _names_owner(self, topic: Topic) -> Query:
        def owners(names: list[str]) -> Query:
            endings = [scopes.term(scopes.MODULE_ENDING, f"{name}.") for name in names]
            return AnyTerm(fields.SCOPE, endings)

        return self._best_of([owners(_forms(topic))], [owners(_abbreviations(topic))], 1)

    def _at_first_sight(self, topic: Topic) -> Query:
        """Return the entries with the word, or one like it, in their name, owner or summary."""
        index, summary = self._index, self._index.contexts["summary"]
        alike = self._alike(topic)
        stems = [topic.stem, *summary.analyzer.terms(" ".join(alike))]
        in_name = AnyTerm(index.contexts["partial"].field, [*_forms(topic), *alike])
        apart = [index.whole(summary, topic.halves)] if topic.halves else []
        in_summary = [AnyTerm(summary.field, stems), *apart]
        return any_of([in_name, *in_summary, self._names_owner(topic)])

    def _best_of(self, sure: list[Query], abbreviated: list[Query], score: float) -> Query:
        ways = [Fixed(query, score) for query in sure]
        ways += [Fixed(query, score * _ABBREVIATION) for query in abbreviated]
        return BestOf(ways)


def _forms(topic: Topic) -> list[str]:
    """Names are not stemmed: "removing" must find `remove`, and "line" `lines`."""
    word, stem = fold(topic.word), topic.stem
    return list(dict.fromkeys([word, word.removesuffix("s"), f"{word}s", stem, f"{stem}e"]))


def _abbreviations(topic: Topic) -> list[str]:
    word = fold(topic.word)
    return [word[:length] for length in range(_SHORTEST_ABBREVIATION, min(len(word) - 1, 7))]
