"""TypeScript."""

from functools import cached_property
from typing import TYPE_CHECKING

from hayoo.model.language import Language

if TYPE_CHECKING:
    from hayoo.model.grammar import Grammar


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
