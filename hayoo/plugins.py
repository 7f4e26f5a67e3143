"""What another package needs to add a language or a reader. docs/plugins.md has an example."""

from hayoo.common.errors import PageError
from hayoo.model.grammar import Grammar, Heading, Signature, TypeSyntaxError, Wrapper
from hayoo.model.language import Language
from hayoo.model.reader import RawPage, Reader
from hayoo.types.parsing.nodes import Node, numbered

__all__ = [
    "Grammar",
    "Heading",
    "Language",
    "Node",
    "PageError",
    "RawPage",
    "Reader",
    "Signature",
    "TypeSyntaxError",
    "Wrapper",
    "numbered",
]
