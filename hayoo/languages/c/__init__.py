"""C. Its signatures are not parsed, so they are found by their start."""

from typing import TYPE_CHECKING

from hayoo.languages import language
from hayoo.model.language import Language

if TYPE_CHECKING:
    from hayoo.model.heading_parts import HeadingParts


class Rules(Language):
    keywords = ("const", "enum", "static", "struct", "typedef")

    def spell(self, parts: "HeadingParts") -> str:
        return language("c++").spell(parts)
