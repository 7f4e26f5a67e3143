"""Signatures as index terms: one that ignores spacing, and one that keeps only the shape."""

from functools import lru_cache
from string import ascii_lowercase

from hayoo.signatures.lexer import SPELLINGS, TOKEN

# Index terms hold no ordinary space.
_GAP = "\N{NO-BREAK SPACE}"
_OPENERS, _CLOSERS = ("(", "[", "(#"), (")", "]", "#)")
_MODIFIERS = {"extern", "inline", "static", "virtual", "explicit", "constexpr", "pub", "public"}


def compact(signature: str) -> str:
    """`Int -> Maybe Int` and `Int->Maybe  Int` give the same term. The context is left out."""
    return _join(_body(signature))


def normalize(signature: str) -> str:
    """Rename every type by first appearance: `String -> Int -> Int` is `a->b->b`."""
    letters: dict[str, str] = {}
    words = _body(signature)
    for word in words:
        if _is_name(word) and word not in letters:
            turn, letter = divmod(len(letters), len(ascii_lowercase))
            letters[word] = f"{ascii_lowercase[letter]}{turn or ''}"
    return _join([letters.get(word, word) for word in words])


def _is_name(word: str) -> bool:
    return word[0].isalnum() or word[0] in '_"'


@lru_cache(maxsize=16)  # Both terms are made of one signature in turn.
def _body(signature: str) -> list[str]:
    """Return the tokens after any modifiers, outer quantifiers and class context."""
    words = [SPELLINGS.get(word, word) for word in TOKEN.findall(signature)]
    while len(words) > 2 and words[0] in _MODIFIERS and _is_name(words[1]):
        del words[0]
    if "=>" not in words and "forall" not in words:
        return words
    start = depth = 0
    for index, word in enumerate(words):
        depth += (word in _OPENERS) - (word in _CLOSERS)
        if depth == 0 and word == "->":
            break
        if depth == 0 and (word == "=>" or (word == "." and words[start] == "forall")):
            start = index + 1
    return words[start:]


def _join(words: list[str]) -> str:
    text, after_name = [], False
    for word in words:
        is_name = _is_name(word)
        text.append(_GAP + word if is_name and after_name else word)
        after_name = is_name
    return "".join(text).replace(" ", _GAP)
