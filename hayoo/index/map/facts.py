"""What the reduce half needs of an entry, worked out in the map so that it is kept."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Literal
from zlib import crc32

import msgspec

from hayoo.model.kinds import CONTAINERS, HASKELL
from hayoo.readers.entries import Entry
from hayoo.readers.trees import Link
from hayoo.types.notations import TYPED_LANGUAGES, notation
from hayoo.types.parsing.cursor import Heading, TypeSyntaxError
from hayoo.types.terms import Constructor, Signature, Term

Role = Literal["value", "class", "synonym"]
_ANONYMOUS = -499
_DOC_LINK = re.compile(r'<a href="([^"]+)"')
_MARKUP = re.compile(r"<[^>]*>")
_QUANTIFIER = re.compile(r"forall [^.]*\.")


class Template(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """A parsed scheme as JSON, with `{i}` where the number of `constructors[i]` will go."""

    json: str
    constructors: tuple[Constructor, ...]
    role: Role = "value"


class Facts(msgspec.Struct, array_like=True, frozen=True, gc=False):
    # Checksums that ignore how a page happens to print the signature and link the docs.
    signature: int
    doc: int
    links: tuple[str, ...]
    # None if its signature does not parse.
    templates: tuple[Template, ...] | None


def facts_of(entry: Entry, language: str, module: str) -> Facts:
    links = dict.fromkeys([link[2] for link in entry.links] + _DOC_LINK.findall(entry.doc))
    shape = entry.signature or entry.declaration
    if language == HASKELL:
        shape = _QUANTIFIER.sub("", shape.rpartition("=>")[2])
    return Facts(
        signature=crc32(shape.encode().translate(None, b" ()")),
        doc=crc32(_MARKUP.sub("", entry.doc).encode().translate(None, b" \n")),
        links=tuple(links),
        templates=_templates(entry, language, module),
    )


def _templates(entry: Entry, language: str, module: str) -> tuple[Template, ...] | None:
    text = entry.signature or entry.declaration
    if language not in TYPED_LANGUAGES or not text or entry.kind in (*CONTAINERS, "macro"):
        return ()
    if language == HASKELL:
        if entry.signature:
            return haskell_templates(text, entry.links, "value")
        role: Role = "class" if entry.kind == "class" else "synonym"
        return haskell_templates(text, entry.links, role) if entry.kind == role else ()
    links = {start: href for start, _, href in entry.links}
    heading = Heading(text, entry.name, entry.kind, module, entry.parent, entry.owner, links)
    # A Python class is called to make its instances.
    if entry.signature or (language, entry.kind) == ("python", "class"):
        return _parsed(notation(language).heading, heading, "value")
    # An associated type has a different meaning in each implementation.
    if entry.parent or "=" not in text:
        return ()
    return _parsed(notation(language).alias, heading, "synonym")


@lru_cache(maxsize=50_000)
def haskell_templates(
    text: str, links: tuple[Link, ...], role: Role
) -> tuple[Template, ...] | None:
    parse = notation(HASKELL).heading if role == "value" else notation(HASKELL).alias
    return _parsed(parse, Heading(text, links={start: href for start, _, href in links}), role)


def _parsed(
    parse: Callable[[Heading], Sequence[Signature]], heading: Heading, role: Role
) -> tuple[Template, ...] | None:
    try:
        return tuple([as_template(signature, role) for signature in parse(heading)])
    except TypeSyntaxError:
        return None if role == "value" else ()


def as_template(signature: Signature, role: Role) -> Template:
    context, arguments, result = signature.scheme
    lists = (",".join(map(_term_template, terms)) for terms in (context, arguments))
    json = "[{}],[{}],{}".format(*lists, _term_template(result))
    return Template(json, tuple(signature.constructors), role)


def _term_template(term: Term) -> str:
    # In a signature, `_` and `{..}` stand for some type, as a variable does.
    head = max(term[0], _ANONYMOUS) if term[0] < 0 else f"{{{term[0]}}}"
    if len(term) == 1:
        return f"[{head}]"
    return f"[{head},{','.join(map(_term_template, term[1:]))}]"
