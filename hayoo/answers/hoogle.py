"""Hits as Hoogle's clients expect them, over HTTP and on the command line."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, Protocol, TypeVar

from hayoo.answers.hits import Hit
from hayoo.answers.links import Locator
from hayoo.answers.snapshot import Snapshot
from hayoo.common import limits
from hayoo.common.errors import QueryError
from hayoo.common.patterns import lazy
from hayoo.index.format import doctext, hoogle_rows
from hayoo.index.format.generation import Generation, Place
from hayoo.model.kinds import CONTAINERS
from hayoo.search.ranking import Ranking
from hayoo.search.scored import ScoredHit

_NAMES_LANGUAGE = lazy(r"\blang(?:uage)?:|\w#\w", re.IGNORECASE)
_BLOCK_END = lazy(r"</(?:p|li|dt|dd|h\d|tr)>|<br>")


class _InLanguage(Protocol):
    @property
    def language(self) -> str: ...


Shown = TypeVar("Shown", bound=_InLanguage)


def search(
    snapshot: Snapshot, text: str, offset: int, count: int, docs_root: str | None
) -> list[Hit]:
    return shown_hits(snapshot, text, offset, count, partial(snapshot.hits, docs_root=docs_root))


def shown_hits(
    snapshot: Snapshot,
    text: str,
    offset: int,
    count: int,
    show: Callable[[Ranking, list[ScoredHit]], list[Shown]],
) -> list[Shown]:
    """Like Hoogle, reject nothing: its clients send every keystroke. No words list the packages."""
    end = min(offset + count, limits.RESULT_WINDOW)
    if end <= offset:
        return []
    text = text if text.strip() else "is:package"
    try:
        found = snapshot.find(text, end + 1)
    except QueryError:
        return []
    shown = show(found.ranking, found.ranking.hits[offset:end])
    # Those clients are editing Hoogle's own language, unless the query says otherwise.
    assumed = next((each.name for each in snapshot.generation.languages if each.is_assumed), None)
    is_all_assumed = not offset and all(each.language == assumed for each in shown)
    if is_all_assumed or not assumed or _NAMES_LANGUAGE.search(text):
        return shown
    with suppress(QueryError):
        own = snapshot.find(f"language:{assumed} {text}", end + 1)
        is_as_good = {*own.notices} <= {*found.notices}
        if own.ranking.hits and is_as_good and own.ranking.is_partial <= found.ranking.is_partial:
            return show(own.ranking, own.ranking.hits[offset:end])
    return shown


def row(hit: Hit, item_is_html: bool, docs_is_html: bool) -> dict[str, Any]:
    homes = homes_of(hit._generation, hit._locator, hit._place)
    ending = hoogle_rows.ending(hit._definition, hit.doc, hit._rules)
    if hit.kind in CONTAINERS:
        homes["module"] = {}
    if hit.kind == "package":
        homes["package"] = {}
    if not item_is_html:
        ending["item"] = hit.declaration
    if not docs_is_html:
        ending["docs"] = plain_docs(hit.doc)
    return {"url": hit.url, **homes, **ending}


def homes_of(generation: Generation, locator: Locator, place: Place) -> dict[str, dict[str, str]]:
    module = generation.module(place.module)
    package = generation.site(module.site).package
    module_url, package_url = locator.homes(place)
    return {
        "module": {"name": module.name or package, "url": module_url},
        "package": {"name": package, "url": package_url},
    }


def plain_docs(doc: str) -> str:
    text = _BLOCK_END.sub("\n", doc.replace("</p>", "\n\n").replace("</pre>", "\n\n"))
    text = re.sub(r"\n{3,}", "\n\n", doctext.without_tags(text)).strip()
    return text and text + "\n"
