"""Rust."""

import re

from hayoo.languages.rust import paths
from hayoo.model.language import Declared, Language

_BINARY_OPERATORS = {
    "+": "Add", "-": "Sub", "*": "Mul", "/": "Div", "%": "Rem",
    "&": "BitAnd", "|": "BitOr", "^": "BitXor", "<<": "Shl", ">>": "Shr",
}  # fmt: skip
# These come with the compiler, but are not in scope until they are asked for.
_UNLINKED_CRATES = ("alloc", "proc_macro", "test")
# The modules of `std::os` that are not named after one `target_os`.
_SYSTEMS = {
    "unix": "unix", "windows": "windows", "darwin": 'target_vendor = "apple"', "raw": "",
    "fd": 'any(unix, target_os = "hermit", target_os = "wasi")',
    "wasip2": 'all(target_os = "wasi", target_env = "p2")',
}  # fmt: skip


class Rules(Language):
    short_names = ("rs",)
    precedence = 30
    version_scheme = "cargo"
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

    def qualified_name(self, entry: Declared, module: str) -> str:
        """Beside macros, the library's root holds only primitives and keywords: `str::split`."""
        has_path = module not in self.always_imported or entry.kind == "macro"
        trait, self_type = paths.trait_and_type(entry.owner)
        if trait and "foreign_module" in (entry.fields or ()):
            return f"<{self_type} as {trait}>::{entry.name}"
        if self_type and not has_path and entry.parent in (*paths.SHAPES, "reference"):
            return f"<{self_type}>::{entry.name}"
        if re.match(rf"\(?dyn {re.escape(entry.parent)}\b", self_type):
            return f"<dyn {module}::{entry.parent}>::{entry.name}"
        return super().qualified_name(entry, module if has_path else "")

    def type_and_member(self, path: str) -> tuple[str, str] | None:
        return paths.type_and_member(path)

    def anchor_without_scripts(self, anchor: str) -> str:
        """A range of lines starts at its first."""
        first, _, last = anchor.partition("-")
        return first if first.isdigit() and last.isdigit() else anchor

    def import_line(self, entry: Declared, module: str) -> str:
        """Offer none for what needs a nightly compiler, or has no known public path."""
        if module in self.always_imported or {"feature", "foreign_module"} & {
            *(entry.fields or ())
        }:
            return ""
        path = module.split("::")
        if entry.kind != "module":
            path.append((entry.parent or entry.name).partition("::")[0])
        line = f"use {'::'.join(path)};"
        if condition := _platform(module):
            return f"#[cfg({condition})] {line}"
        if path[0] in _UNLINKED_CRATES:
            # The crate's name is taken then, so `alloc::alloc` must be written in full.
            return f"extern crate {path[0]};" + f" {line}" * (path[-1] != path[0])
        return line


def _platform(module: str) -> str:
    """The library's docs show every platform's modules, but a build has only its own."""
    match module.split("::"):
        case ["std" | "core", "arch", architecture, *_]:
            return f'target_arch = "{architecture}"'
        case ["std" | "core", "os", system, *_]:
            return _SYSTEMS.get(system, f'target_os = "{system}"')
    return ""
