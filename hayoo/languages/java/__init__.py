"""Java."""

from functools import cached_property
from typing import TYPE_CHECKING

from hayoo.model.language import Language

if TYPE_CHECKING:
    from hayoo.model.grammar import Grammar
    from hayoo.model.heading_parts import HeadingParts


class Rules(Language):
    precedence = 40
    member_separator = "#"
    module_keyword = "package"
    keywords = ("abstract", "class", "enum", "final", "interface", "protected", "public", "static")
    name_import, module_import = "import {module}.{name};", "import {module}.*;"
    always_imported = ("java.lang",)
    common_types = {
        "string": "String", "int": "int", "float": "double", "bool": "boolean", "char": "char",
        "list": "List", "optional": "Optional", "map": "Map", "set": "Set",
    }  # fmt: skip

    @cached_property
    def grammar(self) -> "Grammar":
        from hayoo.languages.java.grammar import JavaGrammar

        return JavaGrammar()

    def spell(self, parts: "HeadingParts") -> str:
        from hayoo.languages.java.spelling import spell

        return spell(parts)
