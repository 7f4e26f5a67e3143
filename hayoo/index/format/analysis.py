"""Cuts text into terms, the same way for entries and for queries."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import Any

import tantivy

from hayoo.common.errors import suggest
from hayoo.common.patterns import lazy
from hayoo.index.format import scripts
from hayoo.index.format.signature_terms import compact, normalize

# A step as YAML gives it: `fold-case`, or `{truncate: 30}`.
StepSetting = str | dict[str, Any]
Step = Callable[[str], list[str]]

# Python's `\w` lacks the combining marks that Indian scripts and Thai are written with.
_LETTER = r"[\w\u0300-\u036f\u0900-\u0963\u0966-\u0e4e]"
_WORD = lazy(rf"{_LETTER}+(?:'{_LETTER}+)*")
# In a step that takes a language, this stands for the page's.
_AUTO = "auto"
_REMEMBERED_WORDS = 200_000
_LOWER = r"[^\W\d_A-Z]"
_ASCII_WORD = lazy(r"[A-Za-z0-9]+(?:'[A-Za-z0-9]+)*")


def _words(text: str) -> list[str]:
    if text.isascii():
        return _ASCII_WORD.findall(text)
    return _WORD.findall(text.replace("_", " ").replace("’", "'"))


_SPLITTERS: dict[str, Step] = {
    "words": _words,
    "identifier": re.compile(rf"[A-Z]+(?!{_LOWER})\d*|[A-Z]?{_LOWER}+\d*|\d+").findall,
    "whitespace": str.split,
}


def fold(text: str) -> str:
    return text.lower() if text.isascii() else unicodedata.normalize("NFC", text).casefold()


def _split(how: str = "words") -> Step:
    return _SPLITTERS.get(how) or re.compile(how).split


def _tantivy_filter(token_filter: tantivy.Filter) -> Step:
    return tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.raw()).filter(token_filter).build().analyze


def _stop_words(words: str | list[str] = "english") -> Step:
    if isinstance(words, str) and words.lower() in scripts.STOP_WORDS:
        words = scripts.STOP_WORDS[words.lower()]
    if isinstance(words, str):
        return _tantivy_filter(tantivy.Filter.stopword(words.lower()))
    # YAML reads a bare `no` or `on` as a truth value, which would never match.
    if not all(isinstance(word, str) for word in words):
        raise ValueError("put each word in quotes")
    return _tantivy_filter(tantivy.Filter.custom_stopword(words))


def _stem(language: str = "english") -> Step:
    return _tantivy_filter(tantivy.Filter.stemmer(language.lower()))


def _truncate(length: int) -> Step:
    if not isinstance(length, int) or length < 1:
        raise ValueError("give it a whole number above 0")
    return lambda text: [text[:length]]


_STEPS: dict[str, Callable[..., Step]] = {
    "split": _split,
    "fold-case": lambda: lambda text: [fold(text)],
    "stop-words": _stop_words,
    "stem": _stem,
    "normalise": lambda: lambda text: [scripts.normalise(text)],
    "strip-accents": lambda: lambda text: [scripts.without_accents(text)],
    "bigrams": lambda: scripts.bigrams,
    "arabic-prefixes": scripts.arabic_prefix_stripper,
    "truncate": _truncate,
    "type-spacing": lambda: lambda text: [compact(text)],
    "type-shape": lambda: lambda text: [normalize(text)],
}


def _make_step(setting: StepSetting, language: str) -> tuple[str, Step]:
    if isinstance(setting, dict) and len(setting) != 1:
        raise ValueError("write each tokeniser step as its own list item.")
    name, *arguments = (setting,) if isinstance(setting, str) else next(iter(setting.items()))
    if name not in _STEPS:
        raise ValueError(f"unknown tokeniser step '{name}'. {suggest(name, _STEPS)}")
    if arguments == [_AUTO] and name in scripts.SUPPORTED:
        arguments = [scripts.NAMES.get(language, "")]
        if arguments[0] not in scripts.SUPPORTED[name]:
            return name, lambda text: [text]
    # Persian and Urdu words begin with the same letters, and there they are no prefixes.
    if name == "arabic-prefixes" and language not in ("ar", ""):
        return name, lambda text: [text]
    try:
        return name, _STEPS[name](*arguments)
    except (ValueError, TypeError, re.error) as error:
        raise ValueError(f"tokeniser step '{name}' cannot take {arguments}: {error}.") from error


def depends_on_language(settings: Sequence[StepSetting]) -> bool:
    return any(isinstance(setting, dict) and _AUTO in setting.values() for setting in settings)


class _Memo(dict[str, str]):
    """A third of the cost of `lru_cache`, which counts when it is asked for every word."""

    def __init__(self, function: Callable[[str], str]) -> None:
        self._function = function

    def __missing__(self, key: str) -> str:
        if len(self) >= _REMEMBERED_WORDS:
            self.clear()
        value = self[key] = self._function(key)
        return value


class Analyzer:
    def __init__(self, settings: Sequence[StepSetting], language: str = "") -> None:
        named = [_make_step(setting, language) for setting in settings]
        # One word has other stems, and another rarity, in each language.
        self._tag = f"{language}:" if language and depends_on_language(settings) else ""
        steps = [step for _, step in named]
        first_split = next((i + 1 for i, (name, _) in enumerate(named) if name == "split"), 0)
        self._text_steps, self._word_steps = steps[:first_split], steps[first_split:]
        # Words repeat so much that a cache makes the rest of the steps nearly free.
        self._word = _Memo(self._analyse_word).__getitem__ if first_split else self._analyse_word
        self.splits = any(name in ("split", "bigrams") for name, _ in named)

    def _analyse_word(self, word: str) -> str:
        terms = _run(self._word_steps, word)
        if len(terms) == 1 and terms[0].isprintable() and " " not in terms[0]:
            return terms[0] and self._tag + terms[0]
        return " ".join([self._tag + "\N{NO-BREAK SPACE}".join(t.split()) for t in terms if t])

    def spaced(self, text: str) -> str:
        """Return the terms with spaces between them, as the text index takes them."""
        if not text.isascii():
            text = unicodedata.normalize("NFC", text)
        if not self._text_steps:
            return self._word(text)
        return " ".join(map(self._word, _run(self._text_steps, text)))

    def terms(self, text: str) -> list[str]:
        return [term for term in self.spaced(text).split(" ") if term]


def _run(steps: Sequence[Step], text: str) -> list[str]:
    terms = [text]
    for step in steps:
        terms = step(terms[0]) if len(terms) == 1 else [p for term in terms for p in step(term)]
    return terms
