"""How a TypeScript heading is written."""

import re

from hayoo.model.heading_parts import HeadingParts, on_one_line, outline, rewrite

# A long type is broken after `<`, before `>`, and with a bar before a union's first member.
_BROKEN_TYPE = r"(?<=<) (?:\| )?| (?=>)|(?<=[:,] )\| |(?<=\()\| "
_ELIDED_VALUE = r" = \.\.\.(?=$|[,)])"
# The compiler's name for a module that is written with `export =`.
_EXPORT_SCOPE = r"export=\."


def spell(parts: HeadingParts) -> str:
    """`fetch`, with the parameter `key` of type `K` and the result `V`, is `fetch(key: K): V`."""
    text = parts.text
    if parts.parameters:
        listed = ", ".join(f"{name}: {its_type}" for name, its_type in parts.parameters)
        text = f"{text}({listed}): {parts.result}".removesuffix(": ")
    text = on_one_line(f"{parts.modifier} {text}".lstrip())
    for unwanted in (_EXPORT_SCOPE, _BROKEN_TYPE, _ELIDED_VALUE):
        text = rewrite(unwanted, "", text)
    return _as_alias(text, parts.type_head) if parts.kind == "type" else text


def _as_alias(text: str, head: str) -> str:
    """`Pair<A>: [A, A]` gives `type Pair<A> = [A, A]`."""
    text = text.removeprefix("type ")
    if sign := re.search(r"(?::| =) ?(?:\| )?", outline(text, "([{<", ")]}>")):
        return f"type {head or text[: sign.start()]} = {text[sign.end() :]}"
    return text
