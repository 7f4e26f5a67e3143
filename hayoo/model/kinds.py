"""The few facts about languages that indexing and searching both need."""

import re

from hayoo.common.patterns import lazy

HASKELL = "haskell"
# The language of a chain, and of a site, that has no API. Its sections have a human one.
PROSE = "prose"
SECTION = "section"
CONTAINERS = ("module", "package")
# `de-DE`, or one of the bare codes that are unlikely to mean anything else.
LOCALE_FOLDER = lazy(r"[a-z]{2}[-_][A-Z]{2}|ar|de|en|es|fa|fr|ja|ko|nl|pt|ru|tr|ur|zh")
# Between modules, and before a member. Other languages use dots.
SEPARATORS = {"rust": ("::", "::"), "c++": ("::", "::"), "java": (".", "#")}


def qualified_name(language: str, module: str, parent: str, name: str, is_type: bool) -> str:
    between, before_member = SEPARATORS.get(language, (".", "."))
    # Haskell's constructors and methods belong to the module.
    if parent and language != HASKELL:
        name = f"{parent}{between if is_type else before_member}{name}"
    return f"{module}{between}{name}" if module else name


def dotted(path: str) -> str:
    """Spell `Vec::push` and `String#format` as `os.path` is spelt."""
    return path.replace("::", ".").replace("#", ".")


def language_code(tag: str) -> str:
    """Return `pt` for `pt-BR`, and nothing for what is no tag of a human language."""
    found = re.match(r"\s*([a-z]{2,3})(?![a-z])", tag.lower())
    return {"nb": "no", "nn": "no"}.get(found[1], found[1]) if found else ""
