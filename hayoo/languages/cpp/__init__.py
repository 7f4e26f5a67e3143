"""C++. Its signatures are not parsed, so they are found by their start."""

from typing import TYPE_CHECKING

from hayoo.model.language import Language

if TYPE_CHECKING:
    from hayoo.model.heading_parts import HeadingParts


class Rules(Language):
    short_names = ("cpp",)
    module_separator = member_separator = "::"
    operator_keyword = "operator"
    module_keyword = "namespace"
    keywords = ("class", "const", "enum", "static", "struct", "typedef", "virtual")

    def spell(self, parts: "HeadingParts") -> str:
        from hayoo.languages.cpp.spelling import spell

        return spell(parts)
