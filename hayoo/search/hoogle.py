"""Hits as Hoogle's clients expect them, over HTTP and on the command line."""

import re
from typing import Any

from hayoo import limits
from hayoo.errors import QueryError
from hayoo.index import doctext
from hayoo.search.engine import Snapshot
from hayoo.search.hits import Hit

_KEYWORDS = re.compile(r"(?:(?:type|data) family|type|data|newtype|class|pattern|instance) ")
_HREF = re.compile(r' href="[^"]*"')
_BLOCK_END = re.compile(r"</(?:p|li|dt|dd|h\d|tr)>|<br>")


def search(
    snapshot: Snapshot, text: str, offset: int, count: int, docs_root: str | None
) -> list[Hit]:
    """Like Hoogle, reject nothing: its clients send every keystroke. No words list the packages."""
    count = min(count, limits.RESULT_WINDOW - offset)
    if count <= 0:
        return []
    try:
        return list(
            snapshot.answer(text if text.strip() else "is:package", offset, count, docs_root)[0]
        )
    except QueryError:
        return []


def row(hit: Hit, item_is_html: bool, docs_is_html: bool) -> dict[str, Any]:
    is_container = hit.kind in ("module", "package")
    module_url, package_url = hit._locator.homes(hit._place)
    package = {"name": hit.package, "url": package_url}
    return {
        "url": hit.url,
        "module": {} if is_container else {"name": hit.module, "url": module_url},
        "package": {} if hit.kind == "package" else package,
        "item": _item(hit) if item_is_html else hit.declaration,
        "type": hit.kind if is_container else "",
        "docs": light_html(hit.doc) if docs_is_html else plain_docs(hit.doc),
    }


def light_html(doc: str) -> str:
    """Links are relative to the page, so they would be dead in a client."""
    return doc and _HREF.sub("", doc) + "\n"


def plain_docs(doc: str) -> str:
    text = _BLOCK_END.sub("\n", doc.replace("</p>", "\n\n").replace("</pre>", "\n\n"))
    text = re.sub(r"\n{3,}", "\n\n", doctext.without_tags(text)).strip()
    return text and text + "\n"


def _escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _position(name: str, heading: str) -> int:
    """Find a declared name after any class context, which may mention a longer one."""
    return max(heading.find(name, heading.rfind("=>", 0, heading.rfind(name)) + 1), 0)


def _item(hit: Hit) -> str:
    text, name = hit.declaration, hit.name
    keyword = ""
    if hit.kind in ("module", "package"):
        keyword, name = hit.kind, name.rpartition(".")[2]
    elif (not hit.signature or hit.kind == "pattern") and (found := _KEYWORDS.match(text)):
        keyword = found[0].rstrip()
    text = text[len(keyword) :]
    if hit.kind == "module":
        start = len(text) - len(name)
    else:
        start = _position(name, text) if keyword else text.find(name)
    before, after = text[:start], text[start + len(name) :]
    marked = f"<s0>{_escaped(name)}</s0>"
    if before.endswith("(") and after.startswith(")"):
        before, marked, after = before[:-1], f"({marked})", after[1:]
    head = f"<b>{keyword}</b>" if keyword else ""
    return f"{head}{_escaped(before)}<span class=name>{marked}</span>{_escaped(after)}"
