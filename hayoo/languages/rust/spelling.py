"""How a Rust heading is written."""

import re

from hayoo.model.heading_parts import HeadingParts, blank_strings, on_one_line, outline

_KINDS_WITH_BODIES = ("struct", "enum", "union", "trait", "macro")


def spell(parts: HeadingParts) -> str:
    """`#[repr(C)] pub struct Jar { pub label:` gives `pub struct Jar`."""
    text = _without_attributes(on_one_line(parts.text))
    # A constant's value may follow as a comment.
    text = _before("{" if parts.kind in _KINDS_WITH_BODIES else "; // ", text)
    return text.rstrip(",; ")


def _without_attributes(text: str) -> str:
    """`#[must_use] fn f()` gives `fn f()`. In a macro's heading, `#[test]`, no word follows."""
    attributes = text.startswith("#") and re.match(r"(?:#\[_*\] ?)+(?=\w)", outline(text))
    return text[attributes.end() :] if attributes else text


def _before(mark: str, text: str) -> str:
    """Before `{`, `enum Lid { Cork }` has `enum Lid `."""
    return text[: len(blank_strings(text).partition(mark)[0])] if mark in text else text
