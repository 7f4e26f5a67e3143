"""Python."""

from hayoo.model.language import Language


class Rules(Language):
    short_names = ("py",)
    precedence = 20
    function_keywords, function_modifiers = ("def",), ("async",)
    keywords = ("abstract", "async", "class", "exception", "final", "property", "static", "type")
    name_import, module_import = "from {module} import {name}", "import {module}"
    always_imported = ("builtins",)
    common_types = {
        "string": "str", "int": "int", "float": "float", "bool": "bool", "char": "str",
        "list": "list", "optional": "Optional", "map": "dict", "set": "set",
    }  # fmt: skip
