"""How a C or C++ heading is written."""

import re

from hayoo.model.heading_parts import LINKS, HeadingParts, blank_strings, on_one_line, rewrite

_NAME = rf"[\w{LINKS}]"
_IN_ANGLES = rf"[^<>{LINKS}]"
_TEMPLATE_ARGUMENTS = rf"<(?:{_IN_ANGLES}|<(?:{_IN_ANGLES}|<{_IN_ANGLES}*>)*>)*>"
_DECLARED_NAME = r"operator\b|~?\w+(?: [(=:]|[)\[]|$)"
_SCOPE = re.compile(rf"(?<![\w:])(?:\w+(?:{_TEMPLATE_ARGUMENTS})?::)+(?={_DECLARED_NAME})")
_END_OF_NAME = re.compile(r" \(| = |\boperator\b|$")
_NAME_AFTER_POINTER = re.compile(r"^([^(]*)\(\*\) (?:\w+::)*(\w+) ?(?=\()")
_STARS_ON_TYPE = re.compile(rf"(?<=[\w{LINKS}>])(?<!operator)([*&]+) (?={_NAME}+\(|\w+$|operator)")


def spell(parts: HeadingParts) -> str:
    """`char* Jar::label ( int side )` gives `char *label(int side)`."""
    text = on_one_line(parts.text)
    if parts.modifier:
        text = f"{parts.modifier} {text.removeprefix(f'{parts.modifier} ')}"
    text = _with_name_in_pointer(rewrite(" = typedef ", " = ", text))
    if parts.without_scope and "::" in text:
        text = _without_scope(text)
    return _with_stars_on_names(_with_tight_brackets(text))


def _with_name_in_pointer(text: str) -> str:
    """`void(*) Jar::on_empty(int)` gives `void(*on_empty) (int)`."""
    return _NAME_AFTER_POINTER.sub(r"\1(*\2) ", text)


def _without_scope(text: str) -> str:
    """`std::string Shelf< T >::label ()` gives `std::string label ()`."""
    code = blank_strings(text)
    scope = _SCOPE.search(code)
    if scope and scope.start() <= next(_END_OF_NAME.finditer(code)).start():
        return text[: scope.start()] + text[scope.end() :]
    return text


def _with_tight_brackets(text: str) -> str:
    """`list< T > all (int n)` gives `list<T> all(int n)`."""
    if text.startswith("#define"):
        # Brackets that no body follows are the body.
        text = re.sub(r"^(#define \S+) \((?=[\w, .]*\) )", r"\1(", text)
    else:
        text = rewrite(r" \(", "(", text, count=1)
    text = rewrite(rf"< (?<={_NAME}< )(?<!operator< )", "<", text)
    # Before a number, `>` compares or shifts.
    return rewrite(rf" (?<=[\w{LINKS}>*&] )(?=>(?![=>]? \d))", "", text)


def _with_stars_on_names(text: str) -> str:
    """`char* copy(char * text)` gives `char *copy(char *text)`."""
    for stars in _STARS_ON_TYPE.finditer(blank_strings(text)):
        text = f"{text[: stars.start()]} {stars[1]}{text[stars.end() :]}"
    return rewrite(rf" (?<=[ (*&][*&] )(?={_NAME})(?!\d)", "", text)
