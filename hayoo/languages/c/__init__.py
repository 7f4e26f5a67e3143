"""C. Its signatures are not parsed, so they are found by their start."""

from hayoo.model.language import Language


class Rules(Language):
    keywords = ("const", "enum", "static", "struct", "type", "typedef")
