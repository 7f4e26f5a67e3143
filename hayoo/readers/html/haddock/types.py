"""Completes the types that Haddock leaves the reader to work out."""

import re

from hayoo.readers.html.haddock.heads import DEFINED, words

KEYWORDS = ("data", "newtype", "type", "class", "family", "instance", "pattern")
_ARROWS = ("->", "→")
_CONTEXT_ARROWS = ("=>", "⇒")
_STRICTNESS = re.compile(r"^(?:\{-#.*?#-\} ?)?[!~]?")


def subject(declaration: str) -> str:
    """Return `Map k a` for `data Map (k :: Type) a where`, and likewise for a class."""
    parts = [word for word in words(declaration) if word not in KEYWORDS]
    stops = [index for index, word in enumerate(parts) if word in ("::", "∷", "=", "|", "where")]
    return " ".join(map(_without_kinds, _split_context(parts[: min(stops, default=None)])[1]))


def _without_kinds(word: str) -> str:
    if not word.startswith("("):
        return word
    inner = words(word[1:-1])
    if len(inner) > 2 and inner[1] in ("::", "∷"):
        return inner[0]
    return f"({' '.join(map(_without_kinds, inner))})" if word.endswith(")") else word


def _split_context(parts: list[str]) -> tuple[list[str], list[str]]:
    """Split words after the leading quantifiers and constraints."""
    start = 0
    for index, word in enumerate(parts):
        if word in _ARROWS:
            break
        if word in _CONTEXT_ARROWS or (word.endswith(".") and parts[start] in ("forall", "∀")):
            start = index + 1
    return parts[:start], parts[start:]


def method_type(owner: str, signature: str) -> str:
    """Put the constraint `owner` first in a method's context."""
    prefix, body = _split_context(words(signature))
    dot = next((i + 1 for i, word in enumerate(prefix) if word.endswith(".")), 0)
    quantifier, context = prefix[:dot], prefix[dot:]
    if len(context) == 2 and context[0].startswith("("):
        context = [f"({owner}, {context[0][1:]}", "=>"]
    elif context and sum(word in _CONTEXT_ARROWS for word in context) == 1:
        context = [f"({owner}, {' '.join(context[:-1])})", "=>"]
    else:
        context = [owner, "=>", *context]
    return " ".join([*quantifier, *context, *body])


def field_type(written: str) -> str:
    """Strip strictness, and the brackets that only it or juxtaposition called for."""
    text = _STRICTNESS.sub("", written)
    if text.startswith("(") and not text.startswith("(#") and words(text) == [text]:
        inner = words(text[1:-1])
        is_tuple = any(word.endswith(",") for word in inner)
        if len(inner) > 1 and not is_tuple and "::" not in inner:
            return text[1:-1]
    return text


def as_argument(written: str) -> str:
    text = field_type(written)
    is_loose = any(word in ("forall", "∀", *_ARROWS, *_CONTEXT_ARROWS) for word in words(text))
    return f"({text})" if is_loose else text


def constructor_type(head: str, fields: list[str], result: str) -> str:
    """Return the type of `Ord a => Node !a (Tree a)`, or of a constructor with these fields."""
    prefix, parts = _split_context(words(re.sub(r"\{-#.*?#-\} ?|(?<!\S)! ", "", head)))
    if DEFINED in parts[1:]:
        place = parts.index(DEFINED)
        fields = [" ".join(parts[:place]), " ".join(parts[place + 1 :])]
    elif len(parts) > 1:
        fields = parts[1:]
    return " ".join([*prefix, " -> ".join([*map(as_argument, fields), result])])


def gadt_record(rows: list[str]) -> tuple[str, str]:
    """Return the type and result of a constructor from rows such as `:: { x :: Int`, `} -> T`."""
    prefix = rows[0].partition("{")[0].lstrip(":∷ ")
    result = rows[-1].lstrip("} ").removeprefix("->").removeprefix("→").strip()
    fields = [as_argument(after_name(row)) for row in rows[:-1]]
    return prefix + " -> ".join([*fields, result]), result


def after_name(head: str) -> str:
    """Return what follows `name ::`, or nothing if the name has no signature."""
    rest = head.rpartition(DEFINED)[2].lstrip()
    return rest[2:].lstrip() if rest[:2] == "::" else rest[1:].lstrip() if rest[:1] == "∷" else ""
