"""The search page."""

from typing import Any

from flask import Blueprint, Response, request

from hayoo.answers import advice
from hayoo.answers.facets import active_filters, cloud, facets
from hayoo.answers.snapshot import Snapshot, check_window
from hayoo.common import limits
from hayoo.common.errors import QueryError
from hayoo.search.query.tree import leaves
from hayoo.web import rendering
from hayoo.web.api import hoogle_query
from hayoo.web.context import docs_root, package_url, service
from hayoo.web.guide import overview
from hayoo.web.service import whole_number
from hayoo.web.templates import render_template

pages = Blueprint("pages", __name__)
for helper in (
    rendering.declaration,
    rendering.direction,
    rendering.documentation,
    rendering.import_line,
    rendering.prose,
    rendering.snippet,
    rendering.language_label,
    package_url,
):
    pages.add_app_template_global(helper)

_PAGE_HITS = 20
# Facets and the cloud are drawn from this many of the best hits.
_SURVEYED_HITS = 60


@pages.get("/")
def search() -> tuple[str, int]:
    return _render("search.html")


@pages.get("/results")
def results() -> tuple[str, int]:
    """The part of the search page that changes as one types."""
    return _render("results.html")


def _render(template: str) -> tuple[str, int]:
    text, snapshot = hoogle_query(request.args.getlist), service().snapshot()
    try:
        values = _answer(snapshot, text) if text.strip() else overview(snapshot)
    except QueryError as error:
        return render_template(template, query=text, error=error), 400
    return render_template(template, query=text, **values), 200


def _answer(snapshot: Snapshot, text: str) -> dict[str, Any]:
    offset = whole_number("offset", request.args.get("offset", ""), 0)
    end = offset + _PAGE_HITS
    check_window(offset, _PAGE_HITS, len(text))
    found, ranking = snapshot.answer(
        text, offset, max(_PAGE_HITS, _SURVEYED_HITS - offset), docs_root()
    )
    best = (
        snapshot.hits(ranking, ranking.hits[:_SURVEYED_HITS], docs_root()) if offset else found.hits
    )
    if not ranking.hits:
        service().note_miss(text)
    return {
        "results": found,
        "hits": found.hits[:_PAGE_HITS],
        "is_asked": rendering.word_test(leaves(ranking.reading.words), snapshot.text),
        "next_offset": end
        if len(ranking.hits) > end and end + _PAGE_HITS <= limits.RESULT_WINDOW
        else None,
        "previous_offset": max(offset - _PAGE_HITS, 0) if offset else None,
        "filters": active_filters(ranking.reading),
        "facets": facets(ranking, best),
        "are_facets_exact": ranking.reading.type_text is None
        or (found.total_is_exact and found.total <= _SURVEYED_HITS),
        "cloud": cloud(ranking, best),
        "nearest": None if ranking.hits else advice.nearest(snapshot, ranking.reading, found),
    }


@pages.get("/opensearch.xml")
def open_search() -> Response:
    origin = f"{request.scheme}://{request.host}"
    description = render_template("opensearch.xml", origin=origin)
    return Response(
        description, content_type="application/opensearchdescription+xml; charset=utf-8"
    )
