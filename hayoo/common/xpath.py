"""XPath as the YAML files write it: version 1.0, with a few more functions."""

import re
from collections.abc import Callable, Collection
from functools import cache, lru_cache
from typing import Any

from lxml import etree

_STRING = r"\"[^\"]*\"|'[^']*'"
_HAS_CLASS = re.compile(rf"has-class\(\s*['\"]([\w-]+)['\"]\s*\)|{_STRING}")
# With the node tests and operators that a bracket may follow.
_STANDARD = {
    *("last", "position", "count", "id", "local-name", "namespace-uri", "name", "string", "concat"),
    *("starts-with", "contains", "substring-before", "substring-after", "substring", "translate"),
    *("string-length", "normalize-space", "boolean", "not", "true", "false", "lang", "number"),
    *("sum", "floor", "ceiling", "round", "text", "node", "comment", "processing-instruction"),
    *("and", "or", "div", "mod", "-"),
}


def _text(value: Any) -> str:
    """Return the text of a value, or of the first of some nodes, with its spaces collapsed."""
    if isinstance(value, list):
        value = value[0] if value else ""
    if isinstance(value, etree._Element):
        value = etree.tostring(value, method="text", encoding="unicode", with_tail=False)
    return " ".join(str(value).split())


def _find(_: object, text: Any, pattern: str) -> str:
    found = re.search(pattern, _text(text))
    return (found[1 if found.re.groups else 0] or "") if found else ""


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "find": _find,
    "replace": lambda _, text, pattern, by: re.sub(pattern, by, _text(text)),
    "first": lambda _, *values: next(filter(None, map(_text, values)), ""),
    "if": lambda _, test, then, otherwise: _text(then if test else otherwise),
    "lower-case": lambda _, text: _text(text).lower(),
}


def _expanded(expression: str) -> str:
    """`has-class` runs on so many elements that a call into Python would be felt."""

    def expand(match: re.Match[str]) -> str:
        if not match[1]:
            return match[0]
        classes = "concat(' ', normalize-space(@class), ' ')"
        return f"(contains(@class, '{match[1]}') and contains({classes}, ' {match[1]} '))"

    return _HAS_CLASS.sub(expand, expression)


@cache
def xpath(expression: str) -> etree.XPath:
    used = {(None, name): call for name, call in _FUNCTIONS.items() if name in expression}
    return etree.XPath(_expanded(expression), smart_strings=False, extensions=used, regexp=False)


def check_xpath(
    *expressions: str | None, nodes: bool = False, variables: Collection[str] = ()
) -> None:
    """Raise ValueError for an expression that lxml cannot run, or that should select nodes."""
    for expression in (expression for expression in expressions if expression is not None):
        _check(expression, nodes, tuple(variables))


# Chains are checked each time that they are read, merged or sent to a worker.
@lru_cache(maxsize=10_000)
def _check(expression: str, nodes: bool, variables: tuple[str, ...]) -> None:
    # A predicate runs only on what its step selects, so check its names by themselves.
    bare = re.sub(_STRING, "", _expanded(expression))
    try:
        for name in re.findall(r"\$([\w-]+)", bare):
            if name not in variables:
                raise etree.XPathEvalError(f"${name} is not defined before it")
        for name in re.findall(r"([\w:.-]+)\s*\(", bare):
            if name.rpartition("::")[2] not in {*_STANDARD, *_FUNCTIONS}:
                raise etree.XPathEvalError(f"it has no function {name}")
        result = xpath(expression)(etree.Element("probe"), **dict.fromkeys(variables, ""))
    except (etree.XPathError, re.error, TypeError) as error:
        raise ValueError(
            f"'{expression}' is not XPath 1.0 ({error}). Check its brackets and quotes."
        ) from error
    if nodes and not isinstance(result, list):
        raise ValueError(f"'{expression}' gives a value. Make it select elements.")
