"""Reads code that was pasted as a query: a call, a generic type, or a named signature."""

import re

from hayoo.common.patterns import lazy
from hayoo.languages import all_languages
from hayoo.search.query.syntax import Syntax, blanked

_PATH = r"[^\W\d][\w$]*(?:(?:\.|::|#)~?[\w$]+)*"
_CALL = lazy(rf"\s*{_PATH}!?(\(.*\);?)\s*")
_GENERICS = lazy(r"(?<=\w)(?:::)?<[\w\s,.:?&'\[\]]+>")
# `pub fn parse(`, if the words before the name turn out to be a language's keywords.
_NAMED = lazy(r"\s*+((?:\w++\s++)++\w++)(?=\()")
_OPEN_CALL = lazy(r"(?<=\w)(?:!|!?\(\)?)$")


def without_code(text: str, syntax: Syntax) -> str:
    """Blank out what is no part of the question, so that positions stay true."""
    if (named := _NAMED.match(text)) and _are_keywords(*named[1].split()[-2::-1]):
        is_typed = re.search(r"\)\s*(?:->|→|:|=>)\s*\S", text)
        keep = 0 if is_typed else len(named[1].split()[-1])
        text = blanked(text, named.start(1), named.end(1) - keep).rstrip(":;{ ")
        if is_typed:
            return re.sub(r"\)\s?: ", lambda arrow: ")" + "->".ljust(len(arrow[0]) - 1), text)
    if re.search(r"->|=>|→|:\s|\w:\w|\"", text):
        return text
    # `operator()` is a name.
    if (call := _CALL.fullmatch(text)) and not re.search(rf"{syntax.operator}\(", text):
        text = blanked(text, *call.span(1))
    bare = text
    while (shorter := _GENERICS.sub("", bare)) != bare:
        bare = shorter
    # With more after it, as in `Vec<T> x(`, it may be the start of a heading.
    return bare.ljust(len(text)) if re.fullmatch(rf"\s*{_PATH}\s*", bare) else text


def _are_keywords(keyword: str, *modifiers: str) -> bool:
    """Any language counts, since a type is translated for those that are indexed."""
    return any(
        keyword in each.function_keywords and {*modifiers} <= {*each.function_modifiers}
        for each in all_languages()
    )


def without_open_call(word: str, syntax: Syntax) -> str:
    """Strip the end of `print(` or `vec!` where it is one word of several, or half typed."""
    name = _OPEN_CALL.sub("", word)
    return word if name != word and re.search(rf"{syntax.operator}$", name) else name


def is_macro_call(text: str, syntax: Syntax) -> bool:
    call = text.strip().removesuffix("(")
    return call.endswith(syntax.macro_suffixes) and bool(re.fullmatch(r"[\w:]+", call[:-1]))
