"""The signals that a question's words give, each as a query that scores what it adds."""

from collections.abc import Callable, Iterable
from math import log, sqrt

from tantivy import Query

from hayoo.common.naming import dotted
from hayoo.index.format import citations, doctext, fields, scopes
from hayoo.index.format.analysis import fold
from hayoo.index.format.citations import Citations
from hayoo.index.format.generation import StoredDefinition
from hayoo.search.questions.asking import Question, Topic
from hayoo.search.text.index import TextIndex, all_of, any_of

_SHORTEST_ABBREVIATION = 3
# `dir` may stand for "directory", and it may not.
_ABBREVIATION = 0.6
_TYPICAL_SUM = 4
# Of a hit's docs, to say why it matched.
_READ = 4000


class QuestionWords:
    def __init__(
        self, question: Question, index: TextIndex, cited: Citations, synonyms: list[list[str]]
    ) -> None:
        self._synonyms = synonyms
        self._index, self._cited, self._topics = index, cited, question.topics
        # A long question has more words to match, but not in proportion.
        self._scale = 1 / (_TYPICAL_SUM * sqrt(sum(topic.rarity for topic in question.topics)))
        self.signals = {
            "in_docs": self._sum(self._in_docs),
            "in_name": self._sum(self._in_name),
            "names_owner": self._sum(self._names_owner),
        }
        everything = all_of([self._at_first_sight(topic) for topic in question.topics])
        self.all_words = Query.const_score_query(everything, len(question.topics) > 1)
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
        return any_of(
            [Query.boost_query(query_for(t), t.rarity * self._scale) for t in self._topics]
        )

    def _in_docs(self, topic: Topic) -> Query:
        """BM25, without the word's rarity, which the sum puts in."""
        index, context = self._index, self._index.contexts["description"]
        ways = [
            Query.boost_query(
                index.whole(context, stems), 2 / sum(index.idf(context, s) for s in stems)
            )
            for stems in filter(None, [(topic.stem,), topic.halves])
        ]
        return Query.disjunction_max_query(ways) if topic.halves else ways[0]

    def _beside_link(self, topic: Topic) -> Query:
        searcher, field = self._cited.searcher, citations.BESIDE_LINK
        having = searcher.doc_freq(field, topic.stem)
        idf = log(1 + (searcher.num_docs - having + 0.5) / (having + 0.5))
        return Query.boost_query(
            Query.term_query(self._cited.schema, field, topic.stem, "freq"), 2 / idf
        )

    def _in_name(self, topic: Topic) -> Query:
        index, parts = self._index, self._index.contexts["partial"]
        whole = index.term(index.contexts["name"].field, fold(topic.word))
        found = self._best_of(
            [whole, self._any_term(parts.field, _forms(topic))],
            [self._any_term(parts.field, [*_abbreviations(topic), *self._alike(topic)])],
            2,
        )
        # A word counts once: `List.toList` is no more about lists than `List.add`.
        return all_of([found], but=[self._names_owner(topic)])

    def _alike(self, topic: Topic) -> list[str]:
        return [word for row in self._synonyms if fold(topic.word) in row for word in row]

    def _names_owner(self, topic: Topic) -> Query:
        def owners(names: list[str]) -> Query:
            endings = [scopes.term(scopes.MODULE_ENDING, f"{name}.") for name in names]
            return self._any_term(fields.SCOPE, endings)

        return self._best_of([owners(_forms(topic))], [owners(_abbreviations(topic))], 1)

    def _at_first_sight(self, topic: Topic) -> Query:
        """Return the entries with the word, or one like it, in their name, owner or summary."""
        index, summary = self._index, self._index.contexts["summary"]
        alike = self._alike(topic)
        stems = [topic.stem, *summary.analyzer.terms(" ".join(alike))]
        in_name = self._any_term(index.contexts["partial"].field, [*_forms(topic), *alike])
        apart = [index.whole(summary, topic.halves)] if topic.halves else []
        in_summary = [self._any_term(summary.field, stems), *apart]
        return any_of([in_name, *in_summary, self._names_owner(topic)])

    def _best_of(self, sure: list[Query], abbreviated: list[Query], score: float) -> Query:
        ways = [Query.const_score_query(query, score) for query in sure]
        ways += [Query.const_score_query(query, score * _ABBREVIATION) for query in abbreviated]
        return Query.disjunction_max_query(ways)

    def _any_term(self, field: str, terms: Iterable[str]) -> Query:
        index = self._index
        return any_of([index.term(field, term) for term in terms if index.has_term(field, term)])


def _forms(topic: Topic) -> list[str]:
    """Names are not stemmed: "removing" must find `remove`, and "line" `lines`."""
    word, stem = fold(topic.word), topic.stem
    return list(dict.fromkeys([word, word.removesuffix("s"), f"{word}s", stem, f"{stem}e"]))


def _abbreviations(topic: Topic) -> list[str]:
    word = fold(topic.word)
    return [word[:length] for length in range(_SHORTEST_ABBREVIATION, min(len(word) - 1, 7))]
