"""C++. Its signatures are not parsed, so they are found by their start."""

from hayoo.model.language import Language


class Rules(Language):
    short_names = ("cpp",)
    module_separator = member_separator = "::"
    operator_keyword = "operator"
    module_keyword = "namespace"
    keywords = ("class", "const", "enum", "static", "struct", "typedef", "virtual")
