"""How a Java heading is written."""

import re

from hayoo.model.heading_parts import HeadingParts, blank_strings, on_one_line, outline

_ANNOTATION = re.compile(r"@(?!interface\b)[\w.]+")


def spell(parts: HeadingParts) -> str:
    """Leave out annotations: `@Since("9") void f(@Nullable T x)` gives `void f(T x)`."""
    text = on_one_line(parts.text)
    while annotation := _ANNOTATION.search(blank_strings(text)):
        rest = text[annotation.end() :]
        if rest.startswith("("):
            rest = rest[outline(rest).find(")") + 1 :]
        text = text[: annotation.start()] + rest.removeprefix(" ")
    return text
