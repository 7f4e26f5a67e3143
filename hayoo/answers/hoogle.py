"""Hits as Hoogle's clients expect them, over HTTP and on the command line."""

import re
from contextlib import suppress
from typing import Any

from hayoo.answers.hits import Hit
from hayoo.answers.snapshot import Snapshot
from hayoo.common import limits
from hayoo.common.errors import QueryError
from hayoo.common.patterns import lazy
from hayoo.index.format import doctext
from hayoo.model.kinds import CONTAINERS

_NAMES_LANGUAGE = lazy(r"\blang(?:uage)?:|\w#\w", re.IGNORECASE)
# Hoogle writes these in bold.
_KEYWORDS = lazy(
    r"(?:(?:type|data) family|type|data|newtype|class|pattern|instance|module|package) (?!::)"
)
_HREF = lazy(r'<a href="[^"]*"')
_BLOCK_END = lazy(r"</(?:p|li|dt|dd|h\d|tr)>|<br>")


def search(
    snapshot: Snapshot, text: str, offset: int, count: int, docs_root: str | None
) -> list[Hit]:
    """Like Hoogle, reject nothing: its clients send every keystroke. No words list the packages."""
    count = min(count, limits.RESULT_WINDOW - offset)
    if count <= 0:
        return []
    text = text if text.strip() else "is:package"
    try:
        results = snapshot.answer(text, offset, count, docs_root)[0]
    except QueryError:
        return []
    found = list(results)
    # Those clients are editing Hoogle's own language, unless the query says otherwise.
    assumed = next((each.name for each in snapshot.generation.languages if each.is_assumed), None)
    is_all_assumed = not offset and all(hit.language == assumed for hit in found)
    if is_all_assumed or not assumed or _NAMES_LANGUAGE.search(text):
        return found
    with suppress(QueryError):
        own, ranking = snapshot.answer(f"language:{assumed} {text}", offset, count, docs_root)
        if ranking.hits and {*own.notices} <= {*results.notices}:
            return list(own)
    return found


def row(hit: Hit, item_is_html: bool, docs_is_html: bool) -> dict[str, Any]:
    is_container = hit.kind in CONTAINERS
    module_url, package_url = hit._locator.homes(hit._place)
    package = {"name": hit.package, "url": package_url}
    return {
        "url": hit.url,
        "module": {} if is_container else {"name": hit.module or hit.package, "url": module_url},
        "package": {} if hit.kind == "package" else package,
        "item": _item(hit) if item_is_html else hit.declaration,
        "type": hit.kind if is_container else "",
        "docs": light_html(hit.doc) if docs_is_html else plain_docs(hit.doc),
    }


def light_html(doc: str) -> str:
    """Links are relative to the page, so they would be dead in a client."""
    return doc and (_HREF.sub("<a", doc) if "<a " in doc else doc) + "\n"


def plain_docs(doc: str) -> str:
    text = _BLOCK_END.sub("\n", doc.replace("</p>", "\n\n").replace("</pre>", "\n\n"))
    text = re.sub(r"\n{3,}", "\n\n", doctext.without_tags(text)).strip()
    return text and text + "\n"


def _escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _item(hit: Hit) -> str:
    # Most hits are plain functions.
    if hit.name.isidentifier() and hit.declaration == f"{hit.name} :: {hit.signature}":
        return f"<span class=name><s0>{hit.name}</s0></span> :: {_escaped(hit.signature or '')}"
    text, name, start = hit.declaration, hit.name, hit._name_start()
    if start < 0:
        return _escaped(text)
    keyword = found[0].rstrip() if (found := _KEYWORDS.match(text, 0, start + 1)) else ""
    keyword = keyword if len(keyword) < start else ""
    if hit.kind == "module":
        name = name.rpartition(".")[2]
        start = len(text) - len(name)
    before, after = text[len(keyword) : start], text[start + len(name) :]
    marked = f"<s0>{_escaped(name)}</s0>"
    if before.endswith("(") and after.startswith(")"):
        before, marked, after = before[:-1], f"({marked})", after[1:]
    head = f"<b>{keyword}</b>" if keyword else ""
    return f"{head}{_escaped(before)}<span class=name>{marked}</span>{_escaped(after)}"
