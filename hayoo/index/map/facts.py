"""What the reduce half needs of an entry, worked out in the map so that it is kept."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import cycle
from typing import Literal
from zlib import crc32

import msgspec

from hayoo.common.errors import HayooError
from hayoo.model.entry import Entry, Link
from hayoo.model.grammar import (
    ANONYMOUS,
    FUNCTION,
    WILDCARD,
    Constructor,
    Grammar,
    Heading,
    Role,
    Signature,
    Term,
    TypeSyntaxError,
)
from hayoo.model.kinds import CONTAINERS, DIRECTIVE
from hayoo.model.language import Language

TemplateRole = Role | Literal["subtype", "protocol", "hidden member"]
_DOC_LINK = re.compile(r'<a href="([^"]+)"')
_MARKUP = re.compile(r"<[^>]*>")


class Template(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """A parsed scheme as JSON, with `{i}` where the number of `constructors[i]` will go."""

    json: str
    constructors: tuple[Constructor, ...]
    role: TemplateRole = "value"
    # Its name, with `()` if it is called, where the first argument is the type that it belongs to.
    member: str = ""


class Traits(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """What an entry shows of its own usefulness. Few differ, so entries can share them."""

    # The number of bits in the length of its docs.
    doc_length: int = 0
    is_override: bool = False
    is_for_implementers: bool = False
    is_added_later: bool = False


class Facts(msgspec.Struct, array_like=True, frozen=True, gc=False):
    # Checksums that ignore how a page happens to print the signature and link the docs.
    signature: int
    doc: int
    links: tuple[str, ...]
    # None if its signature does not parse.
    templates: tuple[Template, ...] | None
    traits: Traits = Traits()
    lineage: tuple[Template, ...] = ()


NO_FACTS = Facts(0, 0, (), ())


def facts_of(entry: Entry, rules: Language, module: str) -> Facts:
    links = dict.fromkeys([link[2] for link in entry.links] + _DOC_LINK.findall(entry.doc))
    shape = rules.comparable(entry.signature or entry.declaration)
    return Facts(
        signature=crc32(shape.encode().translate(None, b" ()")),
        doc=doc_checksum(entry.doc),
        links=tuple(links),
        templates=_entry_templates(entry, rules, module),
        traits=Traits(
            len(entry.doc).bit_length(),
            rules.is_override(entry, entry.doc),
            rules.is_for_implementers(entry),
            entry.since not in ("", "1.0", "1.0.0"),
        ),
        lineage=_lineage(entry, rules.grammar, module),
    )


def doc_checksum(doc: str) -> int:
    return crc32(_MARKUP.sub("", doc).encode().translate(None, b" \n"))


def _entry_templates(entry: Entry, rules: Language, module: str) -> tuple[Template, ...] | None:
    text, grammar = entry.signature or entry.declaration, rules.grammar
    if not grammar or not text or entry.kind in (*CONTAINERS, "macro"):
        return ()
    if DIRECTIVE in (entry.fields or ()) or (role := grammar.role(entry)) is None:
        return ()
    if grammar.needs_only_text:
        return templates(rules, role, text, entry.links)
    around = entry.name, entry.kind, module, entry.parent, entry.owner
    return templates(rules, role, text, entry.links, around, entry.hidden)


def _lineage(entry: Entry, grammar: Grammar | None, module: str) -> tuple[Template, ...]:
    if not (grammar and grammar.has_subtypes) or entry.kind in (*CONTAINERS, "macro"):
        return ()
    links = {start: href for start, _, href in entry.links}
    around = entry.name, entry.kind, module, entry.parent, entry.owner
    heading = Heading(entry.declaration, *around, links, entry.hidden, entry.bases)
    try:
        supertypes, is_protocol, members = grammar.lineage(heading)
    except TypeSyntaxError:
        return ()
    return (
        *(as_template(each, "subtype") for each in supertypes),
        *[Template("", (), "protocol")] * is_protocol,
        *(as_template(each, "hidden member", name) for name, each in members),
    )


@lru_cache(maxsize=50_000)
def templates(
    rules: Language,
    role: Role,
    text: str,
    links: tuple[Link, ...],
    around: tuple[str, str, str, str, str] = ("", "", "", "", ""),
    hidden: tuple[str, ...] = (),
) -> tuple[Template, ...] | None:
    """`around` has the fields of a `Heading` that lie between its text and its links."""
    if not (grammar := rules.grammar):
        return ()
    heading = Heading(text, *around, {start: href for start, _, href in links}, hidden)
    try:
        parsed = grammar.heading(heading) if role == "value" else grammar.alias(heading)
    except TypeSyntaxError:
        return None if role == "value" else ()
    if not isinstance(parsed, list):
        raise HayooError(f"The grammar of {rules.name} must return a list of signatures.")
    member = _member_name(heading, parsed[0]) if parsed and grammar.has_subtypes else ""
    return tuple([as_template(each, role, member) for each in parsed])


def _member_name(heading: Heading, signature: Signature) -> str:
    arguments = signature.scheme.arguments
    if not heading.parent or not arguments or heading.text.startswith(("static", "new ")):
        return ""
    receiver = signature.constructors[max(arguments[0][0], FUNCTION)].name
    # Lists have another name than the type that declares their members.
    is_member = receiver in (heading.parent.rpartition(".")[2], "[]")
    return heading.name + "()" * (heading.kind == "method") if is_member else ""


def as_template(signature: Signature, role: TemplateRole, member: str = "") -> Template:
    return Template(_json(signature), tuple(signature.constructors), role, member)


def _json(signature: Signature) -> str:
    context, arguments, result = signature.scheme
    fresh = cycle(ANONYMOUS)
    lists = (",".join([_term_json(t, fresh) for t in terms]) for terms in (context, arguments))
    return "[{}],[{}],{}".format(*lists, _term_json(result, fresh))


def _term_json(term: Term, fresh: Iterator[int]) -> str:
    head = f"{{{term[0]}}}" if term[0] >= 0 else next(fresh) if term[0] == WILDCARD else term[0]
    if len(term) == 1:
        return f"[{head}]"
    return f"[{head},{','.join([_term_json(argument, fresh) for argument in term[1:]])}]"
