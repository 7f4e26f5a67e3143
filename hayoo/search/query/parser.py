"""Parses a query, once, into all the ways in which it can be read."""

import re
from collections.abc import Iterator
from contextlib import suppress

from hayoo.common.errors import QueryError
from hayoo.common.patterns import lazy
from hayoo.common.symbols import is_operator
from hayoo.search.query.filters import split_off_filters
from hayoo.search.query.pasted import is_macro_call, without_code
from hayoo.search.query.syntax import CONNECTIVES, TYPE_CONTEXTS, Syntax, tidy, tokens, unquoted
from hayoo.search.query.tree import IMPLIED, Filter, ParsedQuery, Reading, Word
from hayoo.search.query.words import BRACKETED_NAME, WordParser

_PATH_SEPARATOR = lazy(r"(?<=\w)::(?=[\w~]|\s*$)")
_TYPE_WORD = r"(?:(?:[A-Z][\w']*+\.)*[A-Z][\w']*+|[a-z_]\b)"
_APPLIED_TYPE = lazy(rf"\(*(?=[A-Z]){_TYPE_WORD}(?:[\s()\[\],]++{_TYPE_WORD}?)++")
_OTHER_KEY = lazy(r'\s[A-Za-z][\w,-]*:[^\s:]|"')
# A pointer or a call after a type, as in `PyObject *PyList_New(`.
_START_OF_HEADING = lazy(r"\w[\w>] ?[*&]+ ?\w|\w [\w:]+\(")


def parse_query(text: str, syntax: Syntax) -> ParsedQuery:
    text = tidy(text)
    rest, required, excluded = split_off_filters(text, syntax.contexts)
    rest = without_code(rest, syntax)
    if is_macro_call(rest, syntax):
        required.append(Filter("kind", "macro", IMPLIED))
    filtered = Reading(text, required, excluded)
    readings = list(_readings(filtered, rest, syntax, syntax.has_paths))
    plain = readings[-1]
    # `Vec::push` is a path, but `push::Vec a -> a` is a name and its type.
    if syntax.has_paths and _PATH_SEPARATOR.search(text):
        with suppress(QueryError):
            readings += list(_readings(filtered, rest, syntax, has_paths=False))
    return ParsedQuery(readings, plain)


def _readings(filtered: Reading, rest: str, syntax: Syntax, has_paths: bool) -> Iterator[Reading]:
    """Yield any guess at what the rest of the query may be, and then its plain reading."""
    is_boolean = _is_boolean(filtered.text)
    if (instance := re.match(r"\s*instance\s+(?=[A-Z_(])", rest)) and not is_boolean:
        start = instance.end()
        yield filtered._replace(
            type_text=rest[start:], type_position=start, asks_for_instances=True
        )
        return
    names, type_start = _split_off_type(rest, syntax, has_paths)
    if type_start is not None:
        type_text = re.sub(r"\s--\s.*", "", rest[type_start:])
        if stray := re.search(r"(?<=\s)(?:AND|OR|NOT)\s+[a-z]{2}", type_text):
            message = "Logic applies to words. Put them before the type: NOT word :: type."
            raise QueryError(message, type_start + stray.start())
        filtered = filtered._replace(type_text=type_text, type_position=type_start)
    elif names.split()[1:] and _APPLIED_TYPE.fullmatch(names.strip()) and not is_boolean:
        # `IO String` is a type, but `Parse URL` is two words.
        yield filtered._replace(type_text=names, needs_close_match=True)
    elif _START_OF_HEADING.search(names) and not is_boolean:
        yield filtered._replace(words=Word(names.strip(), 0, contexts=("signature",)))
    yield filtered._replace(words=WordParser(names, syntax).parse())


def _is_boolean(text: str) -> bool:
    words = unquoted(text).split()
    return len(words) > 1 and any(word in CONNECTIVES for word in words)


def _split_off_type(text: str, syntax: Syntax, has_paths: bool) -> tuple[str, int | None]:
    """Return the text that holds words, and where the type starts if there is one."""
    bare = text.strip()
    if is_operator(bare.strip("()`")) or BRACKETED_NAME.fullmatch(bare):
        return text, None
    if bare.isalnum() or not bare.strip("(,)"):
        return text, None
    words, offsets = tokens(
        _PATH_SEPARATOR.sub("  ", unquoted(text)) if has_paths else unquoted(text)
    )
    # The arrow in `Vec<T>->usize` runs into its neighbour.
    has_arrow = "->" in words or "=>" in words or bool(re.search(r"\w>+->|->[&*]", unquoted(text)))
    has_arrow &= not re.search(rf"{syntax.operator} ?(?:->|<=>)", text)
    # `signature:Int -> Int` is one value, though it has spaces.
    for keyed in re.finditer(r"(?<![^\s(])([A-Za-z][\w,-]*):(?![:\"])", unquoted(text)):
        keys, value = keyed[1].lower().split(","), text[keyed.end() :].strip()
        is_type = has_arrow or (keys[0] in TYPE_CONTEXTS and not _OTHER_KEY.search(value))
        if is_type and all(key in syntax.contexts for key in keys):
            if _is_boolean(text):
                return text, None
            return f'{text[: keyed.end()]}"{value}"', None
    depth = 0
    for number, word in enumerate(words):
        depth += (word in ("(", "[")) - (word in (")", "]"))
        if word == "::" and depth == 0 and not {"->", "=>", "forall"} & {*words[:number]}:
            return text[: offsets[number]], offsets[number] + (text[offsets[number]] == ":") + 1
    is_type = (
        has_arrow
        or bare.startswith("[")
        or (bare.startswith("(") and "," in bare and ":" not in bare)
        or bool(re.fullmatch(r"[(\w][\w\s.'()\[\],]*\s[-=]", bare))
        or bool(
            _APPLIED_TYPE.fullmatch(bare)
            and re.search(r"\s[a-z_]$|[(\[]", bare[1:])
            and not {*CONNECTIVES} & {*words}
        )
    )
    return ("", 0) if is_type else (text, None)
