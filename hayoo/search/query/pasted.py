"""Reads code that was pasted as a query: a call, a generic type, or a named signature."""

import re

from hayoo.common.patterns import lazy

_PATH = r"[^\W\d][\w$]*(?:(?:\.|::|#)~?[\w$]+)*"
_CALL = lazy(rf"\s*{_PATH}!?(\(.*\);?)\s*")
_GENERICS = lazy(r"(?<=\w)(?:::)?<[\w\s,.:?&'\[\]]+>")
_NAMED = lazy(r"\s*((?:(?:pub|export|async|unsafe)\s+)*(?:fn|def|function)\s+\w+)(?=\()")


def without_code(text: str) -> str:
    """Blank out what is no part of the question, so that positions stay true."""
    if named := _NAMED.match(text):
        is_typed = re.search(r"\)\s*(?:->|→|:|=>)\s*\S", text)
        keep = 0 if is_typed else len(named[1].split()[-1])
        text = _blanked(text, named.start(1), named.end(1) - keep).rstrip(":;{ ")
        if is_typed:
            return re.sub(r"\)\s?: ", lambda arrow: ")" + "->".ljust(len(arrow[0]) - 1), text)
    if re.search(r"->|=>|→|:\s|\w:\w|\"", text):
        return text
    # `operator()` is a name.
    if (call := _CALL.fullmatch(text)) and "operator(" not in text:
        text = _blanked(text, *call.span(1))
    bare = text
    while (shorter := _GENERICS.sub("", bare)) != bare:
        bare = shorter
    # With more after it, as in `Vec<T> x(`, it may be the start of a heading.
    return bare.ljust(len(text)) if re.fullmatch(rf"\s*{_PATH}\s*", bare) else text


def _blanked(text: str, start: int, end: int) -> str:
    return text[:start] + " " * (end - start) + text[end:]
