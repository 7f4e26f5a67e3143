"""What a query is parsed into."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple, TypeAlias

from hayoo.common.errors import QueryError

# The position of a filter that nobody wrote.
IMPLIED = -1


class Word(NamedTuple):
    text: str
    position: int
    # "prefix", "phrase", "cased" or "fuzzy".
    mode: str = "prefix"
    contexts: tuple[str, ...] = ()
    qualifier: str = ""
    # Between the qualifier and the text.
    separator: str = "."
    # The whole path, if it does not spell the qualifier out: `<[T]>::sort` has `slice`.
    path: str = ""

    @property
    def written(self) -> str:
        if not self.qualifier:
            return self.text
        return self.path or self.qualifier + self.separator + self.text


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


class Reading(NamedTuple):
    """One way to read a query. `IO String` has two: as a type, and as two words."""

    # All readings of a query have the same text and filters.
    text: str
    required: list[Filter]
    excluded: list[Filter]
    words: Node | None = None
    type_text: str | None = None
    type_position: int = 0
    asks_for_instances: bool = False
    # "plain" is how its syntax says to read it. A "guess" counts only if something matches it
    # closely. "literal" takes all of it for plain words, whatever their punctuation.
    standing: Literal["plain", "guess", "literal"] = "plain"
    # Of a pasted call: its arguments, and whether `new` stood before it.
    arguments: tuple[str, ...] | None = None
    is_construction: bool = False

    @property
    def label(self) -> str:
        """What a reply calls it."""
        if self.type_text is not None:
            return (
                "instances"
                if self.asks_for_instances
                else "name and type"
                if self.words
                else "type"
            )
        if isinstance(self.words, Word) and self.standing != "literal":
            is_signature = self.words.contexts == ("signature",)
            return "signature" if is_signature else "path" if self.words.qualifier else "name"
        return "words" if self.words else "filters"

    @property
    def is_exact(self) -> bool:
        return any(f.key == "is" and f.value and "exact".startswith(f.value) for f in self.required)

    def with_word(self, word: str) -> str:
        """Return the text of a query that also asks for `word`."""
        text = self.text.strip()
        if self.type_text is None:
            # In a sentence, only a quoted word must occur.
            return f'{text} "{word}"' if isinstance(self.words, Group) else f"{text} {word}"
        return f"{word} {text}" if self.type_position else f"{word} :: {text}"


class ParsedQuery(NamedTuple):
    # Of two that do equally well, the earlier is used.
    readings: list[Reading]
    # What is wrong with its syntax. It is raised unless the text is a heading in some guide.
    error: QueryError | None = None

    @property
    def plain(self) -> Reading:
        return next((r for r in self.readings if r.standing == "plain"), self.readings[0])

    def excluding(self, filters: list[Filter]) -> "ParsedQuery":
        narrowed = [each._replace(excluded=each.excluded + filters) for each in self.readings]
        return self._replace(readings=narrowed)


def leaves(node: Node | None) -> Iterator[Word]:
    """Yield the words that a hit should have, leaving out those under `NOT`."""
    if isinstance(node, Word):
        yield node
    elif isinstance(node, Group) and node.connective != "NOT":
        for part in node.parts:
            yield from leaves(part)


def with_leaves(node: Node | None, change: Callable[[Word], Word | None]) -> Node | None:
    """Replace each word, those under `NOT` too. A word that becomes None is left out."""
    if isinstance(node, Group):
        parts = [part for each in node.parts if (part := with_leaves(each, change))]
        return node._replace(parts=parts) if parts else None
    return change(node) if isinstance(node, Word) else node
