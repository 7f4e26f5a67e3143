"""One folder for each programming language, and the way to find a language by its name.

A folder's `__init__.py` has a subclass of `Language` called `Rules`. Beside it may lie `grammar.py`
for its signatures, `spelling.py` for writing its headings, and `ranking.yaml`.
"""

import os
import re
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from hayoo.common import entry_points
from hayoo.model.kinds import PROSE
from hayoo.model.language import Language

if TYPE_CHECKING:
    from hayoo.model.grammar import Grammar

# A type that fits nothing indexed is translated through these. The first row that fits counts.
COMMON_TYPES = ("string", "int", "float", "bool", "char", "list", "optional", "map", "set")


@cache
def _folders() -> dict[str, str]:
    """Return the folder of each shipped language. `pp` at its end stands for `++`."""
    folders = (name for name in os.listdir(__path__[0]) if name.isalnum())
    return {re.sub("pp$", "++", folder): folder for folder in folders}


@cache
def language(name: str) -> Language:
    """A name that nothing offers, such as one in a user's own chain, gets the defaults."""
    if name in _folders():
        shipped: Language = import_module(f"{__name__}.{_folders()[name]}").Rules(name)
        return shipped
    if name == PROSE or name not in entry_points.offered(entry_points.LANGUAGES):
        return Language(name)
    offered: Language = entry_points.load(entry_points.LANGUAGES, name, lambda r: _checked(r(name)))
    return offered


def _checked(rules: Language) -> Language:
    from hayoo.model import grammar

    lists = "short_names", "keywords", "always_imported", "function_keywords", "function_modifiers"
    entry_points.check_tuples(rules, *lists)
    (rules.name_import + rules.module_import).format(module="", name="")
    if not isinstance(rules.grammar, grammar.Grammar | None):
        raise TypeError("grammar must be an instance of a Grammar")
    return rules


def all_languages() -> list[Language]:
    names = {*_folders(), *entry_points.offered(entry_points.LANGUAGES)}
    return sorted(map(language, names), key=lambda each: (each.precedence, each.name))


def grammars() -> dict[str, "Grammar"]:
    """Return the grammar of each language that has one, in the order of their precedence."""
    return {rules.name: rules.grammar for rules in all_languages() if rules.grammar}


def grammar_of(name: str) -> "Grammar":
    grammar = language(name).grammar
    assert grammar is not None
    return grammar
