"""C++. Its signatures are not parsed, so they are found by their start."""

from hayoo.model.language import Language


class Rules(Language):
    short_names = ("cpp",)
    module_separator = member_separator = "::"
    operator_keyword, constructor_keyword = "operator", "new"
    alias_patterns = (r"\bnamespace (?P<name>\w+) = (?P<target>[\w:]+);",)
    module_keyword = "namespace"
    keywords = ("class", "const", "enum", "static", "struct", "typedef", "virtual")
