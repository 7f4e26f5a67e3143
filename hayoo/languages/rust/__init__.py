"""Rust."""

from hayoo.model.language import Language

_BINARY_OPERATORS = {
    "+": "Add", "-": "Sub", "*": "Mul", "/": "Div", "%": "Rem",
    "&": "BitAnd", "|": "BitOr", "^": "BitXor", "<<": "Shl", ">>": "Shr",
}  # fmt: skip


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
    alias_patterns = (
        r"\buse (?P<target>[\w:]+) as (?P<name>\w+)",
        r"\blet (?:mut )?(?P<name>\w+) = (?P<target>(?:\w+::)*[A-Z]\w*)::\w+\(",
        r"\blet (?:mut )?(?P<name>\w+): &?(?P<target>(?:\w+::)*[A-Z]\w+)",
    )
    keyword_kinds = {"const": "constant"}
    operator_names = {
        **_BINARY_OPERATORS,
        **{f"{sign}=": f"{trait}Assign" for sign, trait in _BINARY_OPERATORS.items()},
        **dict.fromkeys(("<", "<=", ">", ">="), "PartialOrd"),
        "==": "PartialEq",
        "!=": "PartialEq",
        "!": "Not",
        "?": "Try",
        "-": "Sub Neg",
        "*": "Mul Deref",
        "[]": "Index IndexMut",
        "()": "Fn FnMut FnOnce",
        "..": "Range",
        "..=": "RangeInclusive",
    }
    common_types = {
        "string": "str", "int": "usize", "float": "f64", "bool": "bool", "char": "char",
        "list": "Vec", "optional": "Option", "map": "HashMap", "set": "HashSet",
    }  # fmt: skip
