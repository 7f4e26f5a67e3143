"""C++. Its signatures are not parsed, so they are found by their start."""

from hayoo.model.language import Declared, Language


class Rules(Language):
    short_names = ("cpp",)
    module_separator = member_separator = "::"
    scope_kinds = ("class", "struct", "union")
    operator_keyword, constructor_keyword = "operator", "new"
    alias_patterns = (r"\bnamespace (?P<name>\w+) = (?P<target>[\w:]+);",)
    module_keyword = "namespace"
    keywords = ("class", "const", "enum", "static", "struct", "typedef", "virtual")

    def member_kind(self, entry: Declared, type_name: str) -> str:
        if entry.kind == "function":
            special = {type_name: "constructor", f"~{type_name}": "destructor"}
            return special.get(entry.name, "method")
        return "field" if entry.kind == "variable" else entry.kind
