"""Takes a question apart: what it is about, and the language that it names."""

import re
from typing import NamedTuple

from hayoo.common.symbols import is_operator
from hayoo.index.format.analysis import fold
from hayoo.index.format.generation import Generation
from hayoo.index.format.scripts import QUESTION_WORDS
from hayoo.search.query.tree import Group, Reading, Word
from hayoo.search.text.index import TextIndex
from hayoo.search.text.prose import Prose
from hayoo.search.text.sentences import GREATEST_RARITY

_MOST_KEYWORDS = 3
_BEFORE_LANGUAGE = ("in", "using", "with", "for")
# Shorter names, such as Go, are ordinary words too. They name a language only after one of those,
# or with a capital.
_SHORTEST_CLEAR_NAME = 3
_SHORTEST_HALF = 4


class Topic(NamedTuple):
    word: str
    stem: str
    # Its IDF in the docs.
    rarity: float
    # Its stems where some docs write it as two words, as with "file name".
    halves: tuple[str, ...] = ()


class Question(NamedTuple):
    # Without the language.
    words: list[Word]
    # The words that are no stop words, and do more than ask.
    topics: list[Topic]
    language: str
    # It is no sentence: a few words, each of which counts.
    is_keywords: bool

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


def question_in(reading: Reading, generation: Generation, index: TextIndex) -> Question | None:
    """Return None unless the reading is plain words or phrases, side by side."""
    group = reading.words
    if not isinstance(group, Group) or group.connective or reading.is_exact:
        return None
    words = [part for part in group.parts if isinstance(part, Word) and _is_plain(part)]
    if len(words) < len(group.parts) or all(word.mode == "phrase" for word in words):
        return None
    language, rest = _without_language(words, generation)
    if not (topics := _topics(rest, index)):
        return None
    # `sort on` is the parts of a name.
    if len(rest) == 2 > len(topics) and not language:
        return None
    is_keywords = len(topics) == len(rest) <= _MOST_KEYWORDS and not language
    return Question(rest, topics, language, is_keywords)


def is_english(question: Question, generation: Generation, index: TextIndex) -> bool:
    """The signals of a question are all in English. Other words are for the guides alone."""
    if not any(topic.word.isascii() for topic in question.topics):
        return False
    if index.sections.keys() <= {"en"}:
        return True
    words = [word.text for word in question.words]
    return Prose(index, generation.settings["ranking"]["words"], words).language == "en"


def _is_plain(word: Word) -> bool:
    return word.mode in ("prefix", "phrase") and not (word.contexts or word.qualifier)


def _without_language(words: list[Word], generation: Generation) -> tuple[str, list[Word]]:
    names = {each.name: each.name for each in generation.languages}
    language, rest = "", list[Word]()
    for word in words:
        # `Python3`, `Java-8` and `Python's` name one too.
        name = re.sub(r"-?\d[\d.x]*$|'s$", "", fold(word.text))
        is_introduced = bool(rest) and fold(rest[-1].text) in _BEFORE_LANGUAGE
        is_meant = len(name) >= _SHORTEST_CLEAR_NAME or is_introduced or word.text[0].isupper()
        if name in names and is_meant:
            # In "call C from Python", the last is the one that is written in.
            language = name
            rest = rest[:-1] if is_introduced else rest
        else:
            rest.append(word)
    return (language, rest) if rest else ("", words)


def _topics(words: list[Word], index: TextIndex) -> list[Topic]:
    prose, topics = index.contexts["description"], dict[str, Topic]()
    for piece in re.findall(r"[^\W_]+(?:'\w+)?", " ".join(word.text for word in words)):
        stems = [] if fold(piece) in QUESTION_WORDS["en"] else prose.analyzer.terms(piece)
        for stem in stems:
            rarity = min(index.idf(prose, stem), GREATEST_RARITY)
            topics.setdefault(stem, Topic(piece, stem, rarity, _halves(piece, index)))
    for sign in (word.text for word in words if len(word.text) > 1 and is_operator(word.text)):
        if index.has_term(index.contexts["name"].field, sign):
            topics[sign] = Topic(sign, sign, GREATEST_RARITY)
    return list(topics.values())


def _halves(word: str, index: TextIndex) -> tuple[str, ...]:
    prose = index.contexts["description"]
    cuts = range(_SHORTEST_HALF, len(word) - _SHORTEST_HALF + 1)
    ways = [prose.analyzer.terms(f"{word[:cut]} {word[cut:]}") for cut in cuts]
    index.engine.expect(stem for stems in ways for stem in stems)
    for stems in ways:
        are_words = len(stems) == 2 and all(index.has_term(prose.field, each) for each in stems)
        if are_words and index.count(index.whole(prose, stems)):
            return tuple(stems)
    return ()
