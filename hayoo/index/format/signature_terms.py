"""Signatures as index terms: one that ignores spacing, and one that keeps only the shape."""

import re
from functools import lru_cache

from hayoo.common.patterns import lazy
from hayoo.common.symbols import SPELLINGS

# Index terms hold no ordinary space.
_GAP = "\N{NO-BREAK SPACE}"
_OTHER_SPELLING = lazy("|".join(map(re.escape, SPELLINGS)))
_MODIFIERS = lazy(r"(?:(?:extern|inline|static|virtual|explicit|constexpr|pub|public) (?=\w))*")
_LANDMARK = lazy(r"[()\[\]]|[-=]>|\.(?![A-Z])")
_IDLE_SPACE = lazy(r""" (?![\w"])|(?<![\w"'#]) """)
_NAME = lazy(r"""("[^"]*"|(?:[A-Z][\w']*\.)*\w[\w']*#*)""")


@lru_cache(maxsize=16)  # Both terms are made of one signature in turn.
def compact(signature: str) -> str:
    """`Int -> Maybe Int` and `Int->Maybe  Int` give the same term. The context is left out."""
    text = " ".join(signature.split())
    if not text.isascii():
        text = _OTHER_SPELLING.sub(lambda found: f" {SPELLINGS[found[0]]} ", text)
        text = " ".join(text.split())
    return _IDLE_SPACE.sub("", _body(text)).replace(" ", _GAP)


def normalize(signature: str) -> str:
    """Rename every type by first appearance: `String -> Int -> Int` is `a->b->b`."""
    pieces = _NAME.split(compact(signature))
    letters = {name: _letter(number) for number, name in enumerate(dict.fromkeys(pieces[1::2]))}
    pieces[1::2] = map(letters.__getitem__, pieces[1::2])
    return "".join(pieces)


@lru_cache(maxsize=256)
def _letter(number: int) -> str:
    turn, letter = divmod(number, 26)
    return f"{chr(ord('a') + letter)}{turn or ''}"


def _body(text: str) -> str:
    """Return what follows any modifiers, outer quantifiers and class context."""
    text = _MODIFIERS.sub("", text, count=1)
    if "=>" not in text and "forall" not in text:
        return text
    start = depth = 0
    for found in _LANDMARK.finditer(text):
        mark = found[0]
        depth += (mark in "([") - (mark in ")]")
        if depth == 0 and mark == "->":
            break
        is_quantifier = mark == "." and text[start : start + 7].lstrip().startswith("forall")
        if depth == 0 and (mark == "=>" or is_quantifier):
            start = found.end()
    return text[start:]
