"""Parses a query, once, into all the ways in which it can be read."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from hayoo.common import limits
from hayoo.common.errors import QueryError
from hayoo.common.patterns import lazy
from hayoo.common.symbols import is_operator
from hayoo.search.query.filters import split_off_filters
from hayoo.search.query.pasted import is_macro_call, without_code, without_statement
from hayoo.search.query.sentence import as_sentence, is_asked
from hayoo.search.query.syntax import (
    CONNECTIVES,
    TYPE_CONTEXTS,
    Syntax,
    blanked,
    tidy,
    tokens,
    unquoted,
)
from hayoo.search.query.tree import IMPLIED, Filter, Group, Node, ParsedQuery, Reading, Word
from hayoo.search.query.words import BRACKETED_NAME, WordParser

_PATH_SEPARATOR = lazy(r"(?<=\w)::(?=[\w~]|\s*$)")
_TYPE_WORD = r"(?:(?:[A-Z][\w']*+\.)*[A-Z][\w']*+|[a-z_]\b)"
_APPLIED_TYPE = lazy(rf"\(*(?=[A-Z]){_TYPE_WORD}(?:[\s()\[\],]++{_TYPE_WORD}?)++")
_OTHER_KEY = lazy(r'\s[A-Za-z][\w,-]*:[^\s:]|"')
# A pointer or a call after a type, as in `PyObject *PyList_New(`.
_START_OF_HEADING = lazy(r"\w[\w>] ?[*&]+ ?\w|\w [\w:]+\(")


_PATH = lazy(r"\s*\w+(?:::~?\w+)*::(~?\w*)\s*")
_PLAIN_PATH = lazy(r"[\w.]*")
_MOST_CLOSINGS = 4


def parse_query(text: str, syntax: Syntax) -> ParsedQuery:
    # Most queries are one word, and none of the rest applies to them.
    is_word = text.isascii() and text.isalnum() and len(text) <= limits.QUERY_CHARACTERS
    if is_word and text not in CONNECTIVES:
        return ParsedQuery([Reading(text, [], [], Word(text, 0))])
    text = tidy(text)
    rest, required, excluded = split_off_filters(text, syntax)
    if len(required) + len(excluded) > limits.QUERY_WORDS:
        raise QueryError(f"A query may have {limits.QUERY_WORDS} filters at most.")
    filtered = Reading(text, required, excluded)
    if name := _indexed_name(rest, syntax):
        return ParsedQuery([filtered._replace(words=name)])
    sentence = as_sentence(rest, syntax)
    if sentence and is_asked(rest):
        return ParsedQuery([filtered._replace(words=sentence)])
    try:
        readings = list(_as_signature(filtered, rest, syntax)) or list(
            _as_syntax(filtered, without_statement(rest), syntax)
        )
    except QueryError as error:
        if sentence:
            return ParsedQuery([filtered._replace(words=sentence)])
        if (literal := _literal(filtered, rest)) is None or str(error).endswith("at most."):
            raise
        return ParsedQuery([literal], error)
    is_only_words = all(each.type_text is None for each in readings if each.standing == "plain")
    if sentence and is_only_words and isinstance(readings[-1].words, Group):
        return ParsedQuery([filtered._replace(words=sentence)])
    if not is_only_words and (literal := _literal(filtered, rest)):
        readings.append(literal)
    return ParsedQuery(readings)


def _indexed_name(rest: str, syntax: Syntax) -> Word | None:
    """Find a qualified name that the index has, however much it looks like other syntax."""
    text = rest.strip()
    for each in syntax.languages:
        if parts := each.type_and_member(text):
            member = Word(parts[1], rest.index(text), qualifier=parts[0], path=text)
            return member._replace(separator=each.member_separator)
    if not text[:1].isalpha() or _PLAIN_PATH.fullmatch(text):
        return None
    # Only the last part of a name may have spaces, as `Jar::operator bool` has.
    for separator in re.finditer(r"\.|::|#", text.partition(" ")[0]):
        qualifier, name = text[: separator.start()], text[separator.end() :]
        if name and syntax.vocabulary.has_name(qualifier, name):
            return Word(name, rest.index(text), qualifier=qualifier, separator=separator[0])
    return None


def _literal(filtered: Reading, rest: str) -> Reading | None:
    words: list[Node] = [Word(m[0], m.start()) for m in re.finditer(r"\w+(?:[.'-]\w+)*", rest)]
    if not 0 < len(words) <= limits.QUERY_WORDS:
        return None
    return filtered._replace(words=Group("", words) if words[1:] else words[0], standing="literal")


def _as_signature(filtered: Reading, rest: str, syntax: Syntax) -> Iterator[Reading]:
    """Read a type that only one of the languages knows for one, with its name or else without."""
    for pattern in filter(None, (each.signature_pattern for each in syntax.languages)):
        if found := re.match(rf"\s*+(?:{pattern})", rest):
            typed = filtered._replace(type_text=rest)
            if name := found.groupdict().get("name"):
                named = filtered._replace(words=Word(name, found.start("name")))
                # Half of its parameters would only rule it out.
                is_whole = rest.count("(") == rest.count(")")
                yield named._replace(type_text=rest) if is_whole else named
                if not is_whole:
                    return
            yield typed._replace(standing="guess" if name else "plain")


def _as_syntax(filtered: Reading, rest: str, syntax: Syntax) -> Iterator[Reading]:
    first, _, after = rest.lstrip().partition(" ")
    if first in syntax.constructor_keywords:
        call = without_code(blanked(rest, 0, len(rest) - len(after)), syntax)
        if re.fullmatch(r"\s*[\w$.:]+\s*", call.text):
            # Without brackets, `new Map` may be two words.
            yield filtered._replace(
                words=WordParser(call.text, syntax).parse(),
                standing="guess" if call.arguments is None else "plain",
                arguments=call.arguments,
                is_construction=True,
            )
            if call.arguments is not None:
                return
    rest, arguments = without_code(rest, syntax)
    if is_macro_call(rest, syntax):
        filtered = filtered._replace(
            required=[*filtered.required, Filter("kind", "macro", IMPLIED)]
        )
    filtered = filtered._replace(arguments=arguments)
    # Where no language has such paths, `maxBound::Int` can only be a name and its type.
    path = _PATH.fullmatch(rest)
    is_path = path is not None and (syntax.has_paths or (len(path[1]) > 1 and path[1].islower()))
    yield from _readings(filtered, rest, syntax, is_path or syntax.has_paths)
    # `push::Vec a -> a` has a path, or else a name and its type.
    if syntax.has_paths and not is_path and _PATH_SEPARATOR.search(rest):
        with suppress(QueryError):
            others = list(_readings(filtered, rest, syntax, has_paths=False))
            yield from (each for each in others if each.type_text is not None)


def _closings(type_text: str) -> Iterator[str]:
    """Yield `(a -> b) -> c` for `(a -> b -> c`, whose bracket is not closed."""
    unclosed = [n for n, c in enumerate(type_text) if c == "(" and ")" not in type_text[n:]]
    if len(unclosed) == 1:
        arrows = re.compile(r"\s*(?:->|→)").finditer(type_text, unclosed[0])
        for arrow in islice(arrows, 1, 1 + _MOST_CLOSINGS):
            yield f"{type_text[: arrow.start()]}){type_text[arrow.start() :]}"


def _readings(filtered: Reading, rest: str, syntax: Syntax, has_paths: bool) -> Iterator[Reading]:
    """Yield the plain reading of the rest of the query, and any guess at what else it may be."""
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
        words = WordParser(names, syntax).parse()
        typed = filtered._replace(words=words, type_text=type_text, type_position=type_start)
        yield typed
        yield from (typed._replace(type_text=t, standing="guess") for t in _closings(type_text))
        return
    if names.split()[1:] and _APPLIED_TYPE.fullmatch(names.strip()) and not is_boolean:
        # `IO String` is a type, but `Parse URL` is two words.
        yield filtered._replace(type_text=names, standing="guess")
    elif _START_OF_HEADING.search(names) and not is_boolean:
        yield filtered._replace(
            words=Word(names.strip(), 0, contexts=("signature",)), standing="guess"
        )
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
