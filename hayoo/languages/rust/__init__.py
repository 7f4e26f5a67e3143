"""Rust."""

from hayoo.model.language import Language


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
