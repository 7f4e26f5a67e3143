"""What text analysis knows of human languages and their scripts."""

import re
import unicodedata
from collections.abc import Callable, Sequence

NAMES = {
    "ar": "arabic",
    "da": "danish",
    "de": "german",
    "el": "greek",
    "en": "english",
    "es": "spanish",
    "fi": "finnish",
    "fr": "french",
    "hu": "hungarian",
    "it": "italian",
    "ja": "japanese",
    "ko": "korean",
    "nl": "dutch",
    "no": "norwegian",
    "pt": "portuguese",
    "ro": "romanian",
    "ru": "russian",
    "sv": "swedish",
    "ta": "tamil",
    "tr": "turkish",
    "ur": "urdu",
    "zh": "chinese",
}
_WITHOUT_SNOWBALL = {"arabic", "chinese", "japanese", "korean", "urdu"}
SUPPORTED = {
    # Snowball's Arabic stemmer runs too many words together, so `arabic-prefixes` stands in.
    "stem": {*NAMES.values()} - _WITHOUT_SNOWBALL,
    "stop-words": {*NAMES.values()}
    - {"chinese", "greek", "japanese", "korean", "romanian", "tamil", "turkish"},
}

# Thai, kana, the Han ideographs and Hangul.
UNSPACED = (
    r"\u0e01-\u0e4e\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"
)
_SAME_LETTERS = {"ا": "آأإٱ", "ي": "ىیېےۓئ", "ه": "ةۃۀۂہھە", "ك": "ک", "و": "ؤ", "ن": "ں"}
_ARABIC_SCRIPT = {
    **{ord(other): letter for letter, others in _SAME_LETTERS.items() for other in others},
    **{zero + digit: str(digit) for zero in (0x660, 0x6F0) for digit in range(10)},
    # Vowel marks, Quranic marks and the stroke that only lengthens a line.
    **dict.fromkeys([*range(0x610, 0x61B), *range(0x64B, 0x660), *range(0x6D6, 0x6EE)], ""),
    **dict.fromkeys([0x670, 0x640], ""),
    # The soft hyphen, joiners and marks of direction.
    **dict.fromkeys([0xAD, *range(0x200C, 0x2010), *range(0x202A, 0x202F)], ""),
}
_AFTER_CONJUNCTION = ("بال", "كال", "لل", "ال", "ب", "ك", "ل", "")
_PREFIXES = sorted(
    (first + rest for first in ("و", "ف", "") for rest in _AFTER_CONJUNCTION if first + rest),
    key=len,
    reverse=True,
)
_SHORTEST_STEM = 3


def normalise(text: str) -> str:
    """Give one spelling to letters that people type in several."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_ARABIC_SCRIPT)


def without_accents(word: str) -> str:
    """Only Latin, Greek and Cyrillic accents go. In other scripts a mark makes another letter."""
    if word.isascii():
        return word
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word))
    return unicodedata.normalize("NFC", bare).replace("ı", "i")


def _words(text: str) -> list[str]:
    return normalise(text).split()


STOP_WORDS = {
    "arabic": _words(
        "في من على إلى عن مع هذا هذه ذلك تلك التي الذي الذين أن إن أو ثم لا ما لم لن قد كان كانت "
        "هو هي هم كل أي بين عند حتى إذا كما لكن و كيف"
    ),
    "urdu": _words("کا کی کے کو نے سے میں پر اور یا ہے ہیں تھا تھی تھے یہ وہ کہ بھی تو ہی ایک اس"),
}
# What makes a question of a query, and is missing from the language's stop words. Docs seldom ask,
# so these words would seem rare.
QUESTION_WORDS = {
    "ar": _words("كيفية ماذا لماذا متى أين هل يمكن يمكنني أستطيع أريد"),
    "de": _words("warum wieso weshalb wann wer womit wozu möchte"),
    "en": _words(
        "how what why when where which who do does did can could should would i me my we you your"
    ),
    "es": _words("cómo cuál cuándo dónde puedo"),
    "fr": _words("comment pourquoi quand où quoi"),
    "it": _words("cosa quando posso"),
    "pt": _words("onde qual porque posso"),
}


def bigrams(word: str) -> list[str]:
    """Cut the scripts that have no spaces into overlapping pairs, and leave the rest whole."""
    if word.isascii():
        return [word]
    terms = []
    for number, run in enumerate(re.split(f"([{UNSPACED}]+)", word)):
        terms += [run[n : n + 2] for n in range(max(len(run) - 1, 1))] if number % 2 else [run]
    return terms


def arabic_prefix_stripper(exceptions: Sequence[str] = ()) -> Callable[[str], list[str]]:
    """`exceptions` are words whose own first letters look like a prefix."""
    if isinstance(exceptions, str) or not all(isinstance(word, str) for word in exceptions):
        raise ValueError("give it a list of words")
    kept = {normalise(word) for word in exceptions}

    def strip(word: str) -> list[str]:
        if word.isascii():
            return [word]
        stems = [word.removeprefix(p) for p in _PREFIXES if word.startswith(p)]
        if known := [stem for stem in (word, *reversed(stems)) if stem in kept]:
            return known[:1]
        for stem in stems:
            # After the article, two letters are enough to be sure.
            if len(stem) >= _SHORTEST_STEM - word.removesuffix(stem).endswith(("ال", "لل")):
                # With or without its article, a word must lose the same letters.
                return strip(stem)
        return [word]

    return strip
