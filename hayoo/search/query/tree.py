"""What a query is parsed into."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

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
    # If so, it counts only when some function has the very types that it names.
    needs_close_match: bool = False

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
    # In the order in which they are tried.
    readings: list[Reading]
    # The one of them that answers if none finds anything.
    plain: Reading

    def excluding(self, filters: list[Filter]) -> "ParsedQuery":
        narrowed = [each._replace(excluded=each.excluded + filters) for each in self.readings]
        return ParsedQuery(narrowed, narrowed[self.readings.index(self.plain)])


def leaves(node: Node | None) -> Iterator[Word]:
    """Yield the words that a hit should have, leaving out those under `NOT`."""
    if isinstance(node, Word):
        yield node
    elif isinstance(node, Group) and node.connective != "NOT":
        for part in node.parts:
            yield from leaves(part)
