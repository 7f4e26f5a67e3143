"""The tokens of a query, and what the index and its languages add to the query language."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from typing import NamedTuple

from hayoo.common import limits
from hayoo.common.errors import QueryError
from hayoo.common.patterns import lazy
from hayoo.common.symbols import SPELLINGS, SYMBOL, UNICODE_SIGN
from hayoo.model.language import Language

CONNECTIVES = ("AND", "OR", "NOT")
# The contexts whose values are types.
TYPE_CONTEXTS = ("signature", "normalized")
# One character for one, so that positions stay true.
_LOOKALIKES = str.maketrans(
    {
        **dict.fromkeys("“”„‟", '"'),
        **dict.fromkeys("‘’′", "'"),
        **dict.fromkeys([*range(32), 0x7F, 0x200B, 0xFEFF, *range(0xD800, 0xE000)], " "),
    }
)
# Alone, such a dash may be the name of an operator.
_DASH = lazy(r"[–—‑−](?=>|[^\W_])")
_CHUNK = lazy(r'(?:"[^"]*"?|[^\s"])+')
_TOKEN = lazy(rf"(?:[A-Z][\w']*\.(?=[^\W\d]))*[^\W\d][\w']*#*|\d+|{UNICODE_SIGN}|{SYMBOL}+|\S")


class Syntax:
    def __init__(self, contexts: Collection[str], languages: Sequence[Language]) -> None:
        self.contexts, self.languages = contexts, languages
        # If so, `a::b` may be a path, as well as a name and its type.
        self.has_paths = any(each.module_separator == "::" for each in languages)
        self.macro_suffixes = tuple(filter(None, (each.macro_suffix for each in languages)))
        # A pattern for the keyword that makes a name of the symbols after it: `operator()`.
        keywords = "|".join(filter(None, (each.operator_keyword for each in languages)))
        self.operator = f"(?:{keywords or '(?!)'})"


class Chunk(NamedTuple):
    """What stands between two spaces. A quoted phrase is one chunk."""

    text: str
    position: int


def tidy(text: str) -> str:
    if len(text) > limits.QUERY_CHARACTERS:
        message = f"A query may have {limits.QUERY_CHARACTERS} characters at most."
        raise QueryError(message, limits.QUERY_CHARACTERS)
    return unicodedata.normalize("NFC", _DASH.sub("-", text.translate(_LOOKALIKES)))


def chunks_of(text: str) -> list[Chunk]:
    return [Chunk(match[0], match.start()) for match in _CHUNK.finditer(text)]


def tokens(text: str) -> tuple[list[str], list[int]]:
    """Return the names and symbols of a type in their ASCII spelling, and where each starts."""
    found = list(_TOKEN.finditer(text))
    return [SPELLINGS.get(m[0], m[0]) for m in found], [m.start() for m in found]


def blanked(text: str, start: int, end: int) -> str:
    """Take a part out of a query, so that the positions of the rest stay true."""
    return text[:start] + " " * (end - start) + text[end:]


def unquoted(text: str) -> str:
    """Hide each quoted phrase behind as many digits."""
    return re.sub(r'"[^"]*"?', lambda match: "0" * len(match[0]), text)


def has_type(text: str) -> bool:
    return not {"->", "=>", "::"}.isdisjoint(tokens(unquoted(text))[0])
