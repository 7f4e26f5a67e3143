"""What a page says of a definition's heading, and the tools that languages spell it with."""

import re
from collections.abc import Sequence
from typing import NamedTuple

# Each link is one of these characters, which may be moved or left out. They are surrogates, so no
# page's text can hold one.
LINK_CODES = range(0xD800, 0xE000)
# The same, for use within a pattern's square brackets.
LINKS = r"\ud800-\udfff"
# A heading that was broken over lines keeps spaces and a last comma inside its brackets.
LINE_BREAK_REMAINS = r" (?:(?<=[(\[] )|(?=[)\],]))|, (?=[)\]>])"
# The quotes of `<'a, 'b>` make no string, since a word follows the second.
_STRING = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'(?!\w)|`[^`]*`""")


class HeadingParts(NamedTuple):
    """All but `text` and `kind` are what the page shows apart from the heading, if anything."""

    text: str
    kind: str = ""
    # Such as `static`.
    modifier: str = ""
    # The name and type of each.
    parameters: Sequence[tuple[str, str]] = ()
    result: str = ""
    # Of the type that it defines or belongs to: `Pair<A, B>`.
    type_head: str = ""
    # Whether to leave out the module or class before the name.
    without_scope: bool = False


def blank_strings(text: str) -> str:
    """Hide what strings hold, but keep each position: `f(')')` gives `f("_")`."""
    return _STRING.sub(lambda string: '"' + "_" * (len(string[0]) - 2) + '"', text)


def outline(text: str, opening: str = "([{", closing: str = ")]}") -> str:
    """Hide what strings and brackets hold, but keep each position: `f(g(x))` gives `f(____)`."""
    shown, depth, previous = [], 0, ""
    for character in blank_strings(text):
        if depth and character in closing and previous + character not in ("->", "=>"):
            depth -= 1
        shown.append("_" if depth else character)
        depth += character in opening
        previous = character
    return "".join(shown)


def rewrite(pattern: str, by: str, text: str, count: int = 0) -> str:
    """Replace a pattern's matches outside strings by plain text: all, or the first `count`."""
    if not ('"' in text or "'" in text or "`" in text):
        return re.sub(pattern, by, text, count=count)
    matches = list(re.finditer(pattern, blank_strings(text)))
    for match in reversed(matches[: count or None]):
        text = text[: match.start()] + by + text[match.end() :]
    return text


def on_one_line(text: str) -> str:
    """`f( a, b, )` gives `f(a, b)`."""
    return rewrite(LINE_BREAK_REMAINS, "", text)


def bracketed_items(text: str) -> list[str]:
    """Return what the first round brackets list: `f(Map<K, V> m, x)` gives `Map<K, V> m`, `x`."""
    inside = text.partition("(")[2]
    shown = outline(f"({inside}")
    inside = inside[: shown.index(")") - 1] if ")" in shown else inside
    items = re.finditer(r"[^,]+", outline(inside, "([{<", ")]}>"))
    return [inside[item.start() : item.end()].strip() for item in items if item[0].strip()]
