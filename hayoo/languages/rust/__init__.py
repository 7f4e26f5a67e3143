"""Rust."""

from functools import cached_property
from typing import TYPE_CHECKING

from hayoo.model.language import Language

if TYPE_CHECKING:
    from hayoo.model.grammar import Grammar
    from hayoo.model.heading_parts import HeadingParts


class Rules(Language):
    short_names = ("rs",)
    precedence = 30
    module_separator = member_separator = "::"
    function_keywords, function_modifiers = ("fn",), ("pub", "async", "unsafe")
    macro_suffix = "!"
    module_keyword = "mod"
    keywords = (*function_modifiers, "const", "enum", "fn", "static", "struct", "trait", "type")
    name_import, module_import = "use {module}::{name};", "use {module};"
    always_imported = ("std", "core")
    common_types = {
        "string": "str", "int": "usize", "float": "f64", "bool": "bool", "char": "char",
        "list": "Vec", "optional": "Option", "map": "HashMap", "set": "HashSet",
    }  # fmt: skip

    @cached_property
    def grammar(self) -> "Grammar":
        from hayoo.languages.rust.grammar import RustGrammar

        return RustGrammar()

    def spell(self, parts: "HeadingParts") -> str:
        from hayoo.languages.rust.spelling import spell

        return spell(parts)
