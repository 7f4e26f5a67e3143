"""Python."""

from functools import cached_property
from typing import TYPE_CHECKING

from hayoo.model.language import Language

if TYPE_CHECKING:
    from hayoo.model.grammar import Grammar
    from hayoo.model.heading_parts import HeadingParts


class Rules(Language):
    short_names = ("py",)
    precedence = 20
    function_keywords, function_modifiers = ("def",), ("async",)
    keywords = ("abstract", "async", "class", "exception", "final", "property", "static", "type")
    name_import, module_import = "from {module} import {name}", "import {module}"
    always_imported = ("builtins",)
    common_types = {
        "string": "str", "int": "int", "float": "float", "bool": "bool", "char": "str",
        "list": "list", "optional": "Optional", "map": "dict", "set": "set",
    }  # fmt: skip

    @cached_property
    def grammar(self) -> "Grammar":
        from hayoo.languages.python.grammar import PythonGrammar

        return PythonGrammar()

    def spell(self, parts: "HeadingParts") -> str:
        from hayoo.languages.python.spelling import spell

        return spell(parts)
