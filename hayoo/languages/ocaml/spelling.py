"""How an OCaml heading is written. A value, a constructor or a field is just its type."""

import re

from hayoo.model.heading_parts import LINE_BREAK_REMAINS, HeadingParts

_VARIANCE = re.compile(r"(?<=[ (])[-+!]+(?=['_])")
# Dune compiles `Library.Module` as `Library__Module`.
_WRAPPING = re.compile(r"(?<=[A-Za-z\d])__\.?(?=[A-Z])")
_TYPE_HEAD = re.compile(r"(?:type|and) ([^=|]+?)(?: \+=(?: private)?)?")
_QUANTIFIER = re.compile(r"^(?:'\w+ ?)+\. ")
_EMPTY_BODY = re.compile(
    r" =(?: private)?(?: ?(?:[{<\[]|\{ ?\}|\[[<>]? ?\]))?$|(?<=\w)\[[<>]? ?\]$"
)


def spell(parts: HeadingParts) -> str:
    """`val size : t -> int` gives `t -> int`, and `type +'a t = {` gives `type 'a t`."""
    text, head = _plain(parts.text), _plain(parts.type_head)
    if text.startswith(("val ", "external ", "method ")) and not head:
        text = text.partition(" : ")[2] or text
    elif owner := _TYPE_HEAD.fullmatch(head):
        type_of = _constructor_type if text.startswith("|") else _field_type
        text = type_of(text, owner[1]) or f"{head} {text}"
    elif head:
        text = f"{head} {text}"
    return _EMPTY_BODY.sub("", text)


def _plain(text: str) -> str:
    """`type nonrec ( +'a ) t = Lib__Set.t` gives `type ('a) t = Lib.Set.t`."""
    text = re.sub(LINE_BREAK_REMAINS, "", text).replace("\N{WORD JOINER}", "")
    text = re.sub("^(type|and) nonrec ", r"\1 ", text)
    return _VARIANCE.sub("", _WRAPPING.sub(".", text))


def _constructor_type(case: str, owner: str) -> str:
    """In `t`, `| A` gives `t`, `| A of int` gives `int -> t`, and `| A : u` gives `u`."""
    match case.split(" ", 3):
        case ["|", _]:
            return owner
        case ["|", _, "of", arguments]:
            return f"{arguments.removeprefix('& ')} -> {owner}"
        case ["|", _, ":", whole_type]:
            return whole_type
    return ""


def _field_type(field: str, owner: str) -> str:
    """In `t`, `mutable size : int;` gives `t -> int`."""
    value = field.partition(" : ")[2]
    return f"{owner} -> {_QUANTIFIER.sub('', value[:-1])}" if value.endswith(";") else ""
