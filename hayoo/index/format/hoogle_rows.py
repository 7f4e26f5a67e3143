"""The parts of a row of Hoogle's JSON that are the same for every request.

Editors ask for such rows on each keystroke, so a record may have them after it, ready to send.
Four fields follow its JSON, each after a tab: its module, its page, the fragment of its URL, and
the row from `item` on.
"""

from hayoo.common.patterns import lazy
from hayoo.model.kinds import CONTAINERS, SECTION
from hayoo.model.language import Declared, Language

SEPARATOR = b"\t"
# These have other homes or another language than the rest of their page, or are seldom hits.
NEVER_READY = (*CONTAINERS, SECTION, "instance")
# Hoogle writes these in bold.
_KEYWORDS = lazy(
    r"(?:(?:type|data) family|type|data|newtype|class|pattern|instance|module|package) (?!::)"
)
_HREF = lazy(r'<a href="[^"]*"')


def ending(entry: Declared, doc: str, rules: Language) -> dict[str, str]:
    kind = entry.kind if entry.kind in CONTAINERS else ""
    return {"item": _item(entry, rules), "type": kind, "docs": light_html(doc)}


def light_html(doc: str) -> str:
    """Links are relative to the page, so they would be dead in a client."""
    return doc and (_HREF.sub("<a", doc) if "<a " in doc else doc) + "\n"


def _escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _item(entry: Declared, rules: Language) -> str:
    text, name = rules.declaration(entry), entry.name
    # Most hits are plain functions.
    if name.isidentifier() and text == f"{name} :: {entry.signature}":
        return f"<span class=name><s0>{name}</s0></span> :: {_escaped(entry.signature)}"
    if (start := rules.name_start(entry, text)) < 0:
        return _escaped(text)
    keyword = found[0].rstrip() if (found := _KEYWORDS.match(text, 0, start + 1)) else ""
    keyword = keyword if len(keyword) < start else ""
    if entry.kind == "module":
        name = name.rpartition(".")[2]
        start = len(text) - len(name)
    before, after = text[len(keyword) : start], text[start + len(name) :]
    marked = f"<s0>{_escaped(name)}</s0>"
    if before.endswith("(") and after.startswith(")"):
        before, marked, after = before[:-1], f"({marked})", after[1:]
    head = f"<b>{keyword}</b>" if keyword else ""
    return f"{head}{_escaped(before)}<span class=name>{marked}</span>{_escaped(after)}"
