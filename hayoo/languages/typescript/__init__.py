"""TypeScript."""

from functools import cached_property
from typing import TYPE_CHECKING

from hayoo.model.language import Language

if TYPE_CHECKING:
    from hayoo.model.grammar import Grammar
    from hayoo.model.heading_parts import HeadingParts


class Rules(Language):
    short_names = ("ts",)
    precedence = 60
    function_keywords, function_modifiers = ("function",), ("export", "async")
    keywords = ("abstract", "async", "class", "const", "enum", "interface", "static", "type")
    common_types = {
        "string": "string", "int": "number", "float": "number", "bool": "boolean",
        "char": "string", "list": "[]", "optional": "Optional", "map": "Map", "set": "Set",
    }  # fmt: skip

    @cached_property
    def grammar(self) -> "Grammar":
        from hayoo.languages.typescript.grammar import TypeScriptGrammar

        return TypeScriptGrammar()

    def spell(self, parts: "HeadingParts") -> str:
        from hayoo.languages.typescript.spelling import spell

        return spell(parts)
