"""TypeScript."""

from hayoo.model.language import Language


class Rules(Language):
    short_names = ("ts",)
    precedence = 60
    version_scheme = "npm"
    function_keywords, function_modifiers = ("function",), ("export", "async")
    keywords = ("abstract", "async", "class", "const", "enum", "interface", "static", "type")
    constructor_keyword = "new"
    alias_patterns = (
        r"""\bimport (?:\* as )?(?P<name>[\w$]+) from ['"](?P<target>[\w.-]+)['"]""",
        r"\b(?:const|let|var) (?P<name>[\w$]+) = (?:new )?(?P<target>[\w$.]+)[(<]",
    )
    common_types = {
        "string": "string", "int": "number", "float": "number", "bool": "boolean",
        "char": "string", "list": "[]", "optional": "Optional", "map": "Map", "set": "Set",
    }  # fmt: skip
