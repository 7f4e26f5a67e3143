"""Paths that start with a type in angle brackets, as `<[T]>::sort` and `<dyn Any>::is` must."""

import re

from hayoo.model.heading_parts import outline

# The docs' names for the primitives that code writes in signs, each with a pattern for its outline.
SHAPES = {
    "array": r"\[.*;.*\]", "slice": r"\[.*\]", "unit": r"\(\)", "tuple": r"\(.*\)",
    "pointer": r"\*.*", "never": "!",
}  # fmt: skip
_IMPL = r"(?:unsafe )?impl(?:<_*>)? (?:(?:const )?(?P<trait>\S+) for )?(?P<type>.+?)(?: where |$)"


def _outline(text: str) -> str:
    return outline(text, "([<", ")]>")


def trait_and_type(impl: str) -> tuple[str, str]:
    """`impl<'a, T> IntoIterator for &'a [T] where T: Copy` gives `IntoIterator` and `&[T]`."""
    # The docs let `(T₁, T₂, …, Tₙ)` stand for tuples of every length.
    impl = re.sub(r"₁.*?ₙ", ",", re.sub(r"(?<=&)'\w+ ", "", impl))
    if not (found := re.match(_IMPL, _outline(impl))):
        return "", ""
    return impl[slice(*found.span("trait"))], impl[slice(*found.span("type"))]


def type_and_member(path: str) -> tuple[str, str] | None:
    """`<[u8]>::sort` gives `slice` and `sort`, and `<Vec<T> as Clone>::clone` starts with `Vec`."""
    if not (found := re.fullmatch(r"<(.+)>::(\w+)(?:\(.*\))?", path)):
        return None
    whole = found[1][: len(_outline(found[1]).partition(" as ")[0])].strip()
    written = re.sub(r"^(?:&(?:'\w+ )?(?:mut )?)*(?:\(?dyn )?", "", whole)
    # Only the outermost brackets count: `[[T; N]]` is a slice.
    shown = written[:1] + _outline(written[1:])
    for name, pattern in SHAPES.items():
        if re.fullmatch(pattern, shown):
            return name, found[2]
    if whole.startswith("&") and re.fullmatch("[A-Z]", written):
        return "reference", found[2]
    named = re.match(r"\w+(?:::\w+)*", written)
    return (named[0], found[2]) if named else None
