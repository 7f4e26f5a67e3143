"""TypeScript."""

from hayoo.model.language import Language


class Rules(Language):
    short_names = ("ts",)
    precedence = 60
    function_keywords, function_modifiers = ("function",), ("export", "async")
    keywords = ("abstract", "async", "class", "const", "enum", "interface", "static", "type")
    common_types = {
        "string": "string", "int": "number", "float": "number", "bool": "boolean",
        "char": "string", "list": "[]", "optional": "Optional", "map": "Map", "set": "Set",
    }  # fmt: skip
