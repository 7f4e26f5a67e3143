"""The pages that people read."""

import time
from datetime import UTC, datetime
from typing import Any
from weakref import WeakKeyDictionary

from flask import Blueprint, Response, abort, redirect, render_template, request
from werkzeug import Response as BaseResponse

from hayoo.answers import advice
from hayoo.answers.facets import active_filters, cloud, facets
from hayoo.answers.snapshot import Snapshot, check_window
from hayoo.common import limits
from hayoo.common.errors import QueryError
from hayoo.common.naming import age
from hayoo.search.query.tree import leaves
from hayoo.web import rendering
from hayoo.web.api import hoogle_query
from hayoo.web.context import docs_root, package_url, service
from hayoo.web.service import whole_number

pages = Blueprint("pages", __name__)
for helper in (
    rendering.declaration,
    rendering.direction,
    rendering.documentation,
    rendering.import_line,
    rendering.snippet,
    rendering.language_label,
    package_url,
):
    pages.add_app_template_global(helper)

_PAGE_HITS = 20
_INDEXES = ("index.html", "package-summary.html")
# Facets and the cloud are drawn from this many of the best hits.
_SURVEYED_HITS = 60
_examples: WeakKeyDictionary[Snapshot, list[advice.Offer]] = WeakKeyDictionary()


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
        values = _answer(snapshot, text) if text.strip() else _overview(snapshot)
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
        "cloud": cloud(ranking, best),
        "nearest": None if ranking.hits else advice.nearest(snapshot, ranking.reading, found),
    }


def _overview(snapshot: Snapshot) -> dict[str, Any]:
    generation = snapshot.generation
    if snapshot not in _examples:
        _examples[snapshot] = advice.examples(snapshot)
    ranked = sorted(range(len(generation.site_ranks)), key=lambda n: -generation.site_ranks[n])
    built = generation.settings["built"]
    return {
        "counts": generation.settings["counts"],
        "built": datetime.fromtimestamp(built, UTC),
        "age": age(time.time() - built),
        "examples": _examples[snapshot],
        "sites": [
            generation.site(number) for number in ranked[:12] if generation.site(number).is_current
        ],
    }


@pages.get("/help")
def manual() -> str:
    snapshot = service().snapshot()
    return render_template("help.html", contexts=snapshot.text.contexts, **_overview(snapshot))


@pages.get("/docs/")
def docs_index() -> BaseResponse:
    # Relative, because some proxies put the mount path before an absolute one a second time.
    return redirect("../packages")


@pages.get("/packages")
def packages() -> str:
    current = {
        (s.package, s.language): s for s in service().snapshot().generation.sites if s.is_current
    }
    sites = sorted(current.values(), key=lambda site: site.package.lower())
    return render_template("packages.html", sites=sites)


@pages.get("/packages/<name>")
def package(name: str) -> str:
    snapshot = service().snapshot()
    generation, locator = snapshot.generation, snapshot.locator(docs_root())
    language = request.args.get("language")
    namesakes = (
        n for n, s in enumerate(generation.sites) if (s.package, s.language) == (name, language)
    )
    if (number := next(namesakes, generation.finder.named(name))) is None:
        abort(404, "No package of that name is indexed.")
    site = generation.site(number)
    # Where a module has a page for each item, its own has the shortest name or is the index.
    pages_of = sorted(
        (not module.file.endswith(_INDEXES), len(module.file), module.name, page)
        for page, module in enumerate(generation.modules)
        if module.name and module.file and generation.site(module.site)[:3] == site[:3]
    )
    modules = sorted({name: locator.page(page) for *_, name, page in reversed(pages_of)}.items())
    about = snapshot.search(f'package:"{site.package}" kind:package', 0, 20, docs_root())
    own = [hit for hit in about if hit.language == site.language]
    return render_template("package.html", site=site, modules=modules, about=own[:1])


@pages.get("/opensearch.xml")
def open_search() -> Response:
    origin = f"{request.scheme}://{request.host}"
    description = render_template("opensearch.xml", origin=origin)
    return Response(
        description, content_type="application/opensearchdescription+xml; charset=utf-8"
    )
