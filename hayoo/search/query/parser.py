"""The query language. A query is parsed once, into words, filters and a type."""

import re
import unicodedata
from collections.abc import Collection
from typing import NamedTuple, TypeAlias

from hayoo.common import limits
from hayoo.common.errors import QueryError, suggest
from hayoo.common.patterns import lazy
from hayoo.languages.haskell.lexer import SYMBOL, is_operator, tokens
from hayoo.search.query.pasted import without_code

FILTERS = ("package", "module", "kind", "is", "language", "set")
_SHORT_FILTERS = {name[:size]: name for name in FILTERS[:4] for size in range(1, len(name))}
_SHORT_FILTERS["lang"] = "language"
# The position of a filter that nobody wrote.
IMPLIED = -1
_CONNECTIVES = ("AND", "OR", "NOT")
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
_KEYED = lazy(r"([A-Za-z][\w-]*(?:,[A-Za-z][\w-]*)*):(?!:)(.*)", re.DOTALL)
_SIGNED = lazy(r"([+-])([^\W_][\w.':-]*)")
_QUALIFIED = lazy(
    rf"((?:[^\W\d][\w'-]*(\.|::|#(?=\w)))+)"
    rf"(operator\W+|~?[^\W\d][\w']*|\(?(?:[^\W\d][\w']*#*|{SYMBOL}+)?\)?)"
)
# In `Vec::push`, or in `push::Vec a -> a` if no language that is indexed has such paths.
PATH_SEPARATOR = lazy(r"(?<=\w)::(?=[\w~]|\s*$)")
_CALL = lazy(r"(?<=\w)(?<!operator)(?:!|!?\(\)?)$")
_BRACKETED_NAME = lazy(r"\(\)|\(#,+#\)|\[\]")
_TYPE_WORD = r"(?:(?:[A-Z][\w']*+\.)*[A-Z][\w']*+|[a-z_]\b)"
_APPLIED_TYPE = lazy(rf"\(*(?=[A-Z]){_TYPE_WORD}(?:[\s()\[\],]++{_TYPE_WORD}?)++")
_OTHER_KEY = lazy(r'\s[A-Za-z][\w,-]*:[^\s:]|"')
_TYPE_CONTEXTS = ("signature", "normalized")


class Word(NamedTuple):
    text: str
    position: int
    # "prefix", "phrase", "cased" or "fuzzy".
    mode: str = "prefix"
    contexts: tuple[str, ...] = ()
    qualifier: str = ""
    # Between the qualifier and the text.
    separator: str = "."


class Filter(NamedTuple):
    # One of `FILTERS`, or "+" where the value's spelling must tell a package from a module.
    key: str
    value: str
    position: int


class Group(NamedTuple):
    # A connective, or "" for words side by side.
    connective: str
    parts: list["Node"]


Node: TypeAlias = Word | Filter | Group


class Query(NamedTuple):
    text: str
    words: Node | None
    required: list[Filter]
    excluded: list[Filter]
    type_text: str | None = None
    type_position: int = 0
    asks_for_instances: bool = False
    # The words as a type, where they could be either: `IO String`, `Parse a URL`.
    possible_type: str | None = None
    # The words as the start of a heading in C: `PyObject *PyList_New(`.
    possible_signature: str | None = None

    @property
    def is_exact(self) -> bool:
        return any(f.key == "is" and f.value and "exact".startswith(f.value) for f in self.required)


class _Chunk(NamedTuple):
    text: str
    position: int


def tidy(text: str) -> str:
    if len(text) > limits.QUERY_CHARACTERS:
        message = f"A query may have {limits.QUERY_CHARACTERS} characters at most."
        raise QueryError(message, limits.QUERY_CHARACTERS)
    return unicodedata.normalize("NFC", _DASH.sub("-", text.translate(_LOOKALIKES)))


def parse_query(text: str, contexts: Collection[str], has_paths: bool = False) -> Query:
    text = tidy(text)
    chunks = [_Chunk(match[0], match.start()) for match in _CHUNK.finditer(text)]
    required: list[Filter] = []
    excluded: list[Filter] = []
    rest = text
    depth = 0
    # A filter that no connective or bracket claims applies to the whole query.
    for number, chunk in enumerate(chunks):
        neighbours = [other.text for other in chunks[max(number - 1, 0) : number + 2]]
        is_free = not depth and not any(word in _CONNECTIVES for word in neighbours)
        node = _filter(chunk, contexts) if is_free or _has_type(text) else None
        if isinstance(node, Group) and isinstance(node.parts[0], Filter):
            excluded.append(node.parts[0])
        elif isinstance(node, Filter):
            required.append(node)
        if node is not None:
            rest = _blank(rest, chunk.position, len(chunk.text))
        depth += chunk.text.count("(") - chunk.text.count(")")

    rest = without_code(rest)
    if has_paths and re.fullmatch(r"[\w:]+!\(?", rest.strip()):
        required.append(Filter("kind", "macro", IMPLIED))
    query = Query(text, None, required, excluded)
    if (instance := re.match(r"\s*instance\s+(?=[A-Z_(])", rest)) and not _is_boolean(chunks):
        start = instance.end()
        return query._replace(type_text=rest[start:], type_position=start, asks_for_instances=True)
    names, type_start = _split_off_type(rest, contexts, has_paths)
    if type_start is not None:
        type_text = re.sub(r"\s--\s.*", "", rest[type_start:])
        if stray := re.search(r"(?<=\s)(?:AND|OR|NOT)\s+[a-z]{2}", type_text):
            message = "Logic applies to words. Put them before the type: NOT word :: type."
            raise QueryError(message, type_start + stray.start())
        query = query._replace(type_text=type_text, type_position=type_start)
    elif names.split()[1:] and _APPLIED_TYPE.fullmatch(names.strip()) and not _is_boolean(chunks):
        query = query._replace(possible_type=names)
    elif re.search(r"\w[\w>] ?[*&]+ ?\w|\w [\w:]+\(", names) and not _is_boolean(chunks):
        query = query._replace(possible_signature=names.strip())
    return query._replace(words=_WordParser(names, contexts).parse())


def with_word(query: Query, word: str) -> str:
    """Return the text of a query that also asks for `word`."""
    text = query.text.strip()
    if query.type_text is None:
        # In a sentence, only a quoted word must occur.
        return f'{text} "{word}"' if isinstance(query.words, Group) else f"{text} {word}"
    return f"{word} {text}" if query.type_position else f"{word} :: {text}"


def _blank(text: str, start: int, length: int) -> str:
    return text[:start] + " " * length + text[start + length :]


def _unquoted(text: str) -> str:
    return re.sub(r'"[^"]*"?', lambda match: "0" * len(match[0]), text)


def _has_type(text: str) -> bool:
    return not {"->", "=>", "::"}.isdisjoint(tokens(_unquoted(text))[0])


def _is_boolean(chunks: list[_Chunk]) -> bool:
    return len(chunks) > 1 and any(chunk.text in _CONNECTIVES for chunk in chunks)


def _split_off_type(
    text: str, contexts: Collection[str], has_paths: bool
) -> tuple[str, int | None]:
    """Return the text that holds words, and where the type starts if there is one."""
    bare = text.strip()
    if is_operator(bare.strip("()`")) or _BRACKETED_NAME.fullmatch(bare):
        return text, None
    if bare.isalnum() or not bare.strip("(,)"):
        return text, None
    words, offsets = tokens(
        PATH_SEPARATOR.sub("  ", _unquoted(text)) if has_paths else _unquoted(text)
    )
    # The arrow in `Vec<T>->usize` runs into its neighbour.
    has_arrow = "->" in words or "=>" in words or bool(re.search(r"\w>+->|->[&*]", _unquoted(text)))
    has_arrow &= not re.search(r"operator ?(?:->|<=>)", text)
    # `signature:Int -> Int` is one value, though it has spaces.
    for keyed in re.finditer(r"(?<![^\s(])([A-Za-z][\w,-]*):(?![:\"])", _unquoted(text)):
        keys, value = keyed[1].lower().split(","), text[keyed.end() :].strip()
        is_type = has_arrow or (keys[0] in _TYPE_CONTEXTS and not _OTHER_KEY.search(value))
        if is_type and all(key in contexts for key in keys):
            if _is_boolean([_Chunk(word, 0) for word in text.split()]):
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
            and not {*_CONNECTIVES} & {*words}
        )
    )
    return ("", 0) if is_type else (text, None)


def _filter(chunk: _Chunk, contexts: Collection[str]) -> Filter | Group | None:
    """Read `+base`, `-base`, `package:base`, `-package:base` or `package:-base`."""
    text = chunk.text
    signed = re.match(r"[+-](?=[^\W_])", text)
    is_negated = bool(signed) and text[0] == "-"
    if keyed := _KEYED.fullmatch(text[bool(signed) :]):
        key = keyed[1].lower()
        key = key if key in contexts else _SHORT_FILTERS.get(key, key)
        if key not in FILTERS:
            return None
        is_negated |= keyed[2].startswith("-")
        value = keyed[2].removeprefix("-").strip('"')
        found = Filter(key, value.lower() if key == "is" else value, chunk.position)
    elif signed and _SIGNED.fullmatch(text):
        found = Filter("+", text[1:], chunk.position)
    else:
        return None
    return Group("NOT", [found]) if is_negated else found


class _WordParser:
    """`OR` binds loosest, then words side by side or joined by `AND`, then `NOT`."""

    def __init__(self, text: str, contexts: Collection[str]) -> None:
        self.contexts = contexts
        found = [_Chunk(match[0], match.start()) for match in _CHUNK.finditer(text)]
        if len(found) > limits.QUERY_WORDS:
            message = f"A query may have {limits.QUERY_WORDS} words at most."
            raise QueryError(message, found[limits.QUERY_WORDS].position)
        self.is_alone = len(found) == 1
        self.chunks = found if self.is_alone else [p for c in found for p in _split_brackets(c)]
        self.end = len(text.rstrip())
        self.depth = 0

    def parse(self) -> Node | None:
        if self.is_alone:
            return self.leaf(self.chunks[0])
        node = self.alternatives() if self.chunks else None
        if self.chunks:
            raise QueryError("This ')' closes no bracket.", self.chunks[0].position)
        return node

    def accept(self, text: str) -> bool:
        is_next = bool(self.chunks) and self.chunks[0].text == text
        if is_next:
            del self.chunks[0]
        return is_next

    def alternatives(self) -> Node:
        parts = [self.sequence()]
        while self.accept("OR"):
            parts.append(self.sequence())
        return Group("OR", parts) if len(parts) > 1 else parts[0]

    def sequence(self) -> Node:
        parts, connective = [self.negation()], ""
        while self.chunks and self.chunks[0].text not in ("OR", ")"):
            if self.accept("AND"):
                connective = "AND"
            parts.append(self.negation())
        return Group(connective, parts) if len(parts) > 1 else parts[0]

    def negation(self) -> Node:
        if not self.chunks or self.chunks[0].text in ("AND", "OR", ")"):
            position = self.chunks[0].position if self.chunks else self.end
            raise QueryError("A word is missing here.", position)
        chunk = self.chunks.pop(0)
        if chunk.text not in ("NOT", "("):
            return self.leaf(chunk)
        self.depth += 1
        if self.depth > limits.NESTING:
            raise QueryError(
                f"A query may nest {limits.NESTING} levels deep at most.", chunk.position
            )
        node = Group("NOT", [self.negation()]) if chunk.text == "NOT" else self.alternatives()
        if chunk.text == "(" and not self.accept(")"):
            raise QueryError("This '(' is never closed.", chunk.position)
        self.depth -= 1
        return node

    def leaf(self, chunk: _Chunk) -> Node:
        if found := _filter(chunk, self.contexts):
            return found
        text, position = chunk
        if text[0] == "-" and (text[1:2] == '"' or _KEYED.fullmatch(text[1:])):
            return Group("NOT", [self.leaf(_Chunk(text[1:], position + 1))])
        contexts: tuple[str, ...] = ()
        if (keyed := _KEYED.fullmatch(text)) and (keyed[2] or self.is_alone):
            contexts = tuple(keyed[1].lower().split(","))
            for name in contexts:
                if name not in self.contexts:
                    fix = suggest(name, {*self.contexts, *FILTERS})
                    raise QueryError(f"There is no context or filter '{name}'. {fix}", position)
            text, position = keyed[2], position + keyed.start(2)
            if not text:
                raise QueryError(f"Give a word after '{keyed[1]}:'.", position)
        if text.count('"') % 2:
            raise QueryError("This quotation mark is never closed.", position + text.rindex('"'))
        if text[0] == text[-1] == '"':
            is_type = bool(contexts) and (contexts[0] in _TYPE_CONTEXTS or _has_type(text[1:-1]))
            return Word(
                text[1:-1].strip(), position + 1, "prefix" if is_type else "phrase", contexts
            )
        if re.match(r"[!~][^\W\d]", text):
            return Word(text[1:], position + 1, "cased" if text[0] == "!" else "fuzzy", contexts)
        if contexts and "name" not in contexts:
            return Word(text, position, contexts=contexts)
        if not self.is_alone and text[0].isalpha() and "." not in text[:-1]:
            text = text.rstrip(",.?!;:")
        name = _bare_name(_CALL.sub("", text))
        position += max(text.find(name), 0)
        if qualified := _QUALIFIED.fullmatch(name):
            path, separator, last = qualified.groups()
            qualifier = path.removesuffix(separator)
            return Word(_bare_name(last), position, "prefix", contexts, qualifier, separator)
        return Word(name, position, contexts=contexts)


def _bare_name(text: str) -> str:
    """Strip what surrounds the name in `(>>=)`, `(>>=` and `` `elem` ``."""
    if _BRACKETED_NAME.fullmatch(text):
        return text
    inner = text.strip("`")
    if inner.startswith("("):
        inner = inner.lstrip("(").rstrip(")")
    return inner or text


def _split_brackets(chunk: _Chunk) -> list[_Chunk]:
    """Set apart the brackets that group words, leaving those that belong to a name."""
    text, position = chunk
    surplus = _unquoted(text).count("(") - _unquoted(text).count(")")
    opening = min(max(surplus, 0), len(text) - len(text.lstrip("(")))
    closing = min(max(-surplus, 0), len(text) - len(text.rstrip(")")))
    end = len(text) - closing
    while re.fullmatch(r'\([\w"+-].*[\w"]\)', text[opening:end]):
        opening, end = opening + 1, end - 1
    pieces = [*text[:opening], text[opening:end], *text[end:]]
    starts = [*range(opening + 1), *range(end, len(text))]
    return [_Chunk(p, position + s) for p, s in zip(pieces, starts, strict=True) if p]
