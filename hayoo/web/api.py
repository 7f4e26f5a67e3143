"""The JSON routes, Hoogle's protocol among them."""

from flask import Blueprint, Response, request

from hayoo import limits
from hayoo.search import hoogle
from hayoo.search.complete import complete
from hayoo.web.context import absolute_docs_root, json_reply, number_argument, service

api = Blueprint("api", __name__)
_MOST_COMPLETIONS = 50


@api.get("/api/search")
def search() -> Response:
    offset, limit = number_argument("offset", 0), number_argument("limit", 20)
    results = (
        service().snapshot().search(request.args.get("q", ""), offset, limit, absolute_docs_root())
    )
    return json_reply(
        results.as_dict(explain=request.args.get("explain", "0") not in ("0", "false"))
    )


@api.get("/api/complete")
def completions() -> Response:
    text = request.args.get("q", "")
    found = complete(
        service().snapshot(), text, min(number_argument("limit", 10), _MOST_COMPLETIONS)
    )
    return json_reply(
        {"query": text, "completions": [completion._asdict() for completion in found]}
    )


@api.get("/healthz")
def health() -> Response:
    snapshot = service().snapshot()
    is_well = bool(snapshot.search("-kind:instance", limit=1).hits)
    settings = snapshot.generation.settings
    report = {
        "status": "ok" if is_well else "empty",
        "built": settings["built"],
        **settings["counts"],
    }
    return json_reply(report, 200 if is_well else 503)


def hoogle_query() -> str:
    arguments = request.args
    return " ".join(text for name in ("hoogle", "q", "scope") for text in arguments.getlist(name))


def hoogle_reply(mode: str) -> Response:
    arguments, snapshot, text = request.args, service().snapshot(), hoogle_query()
    if mode == "suggest":
        found = [completion.query for completion in complete(snapshot, text)]
        return json_reply([text, found], content_type="application/x-suggestions+json")
    form = arguments.get("format")
    if mode != "json" or form not in (None, "text"):
        message = "Use mode=json, with format=text if you like, or mode=suggest.\n"
        return Response(message, 400, mimetype="text/plain")
    offset = max(arguments.get("start", 1, type=int), 1) - 1
    count = min(arguments.get("count", 100, type=int), limits.HITS_PER_PAGE)
    hits = hoogle.search(snapshot, text, offset, count, absolute_docs_root())
    return json_reply([hoogle.row(hit, form is None, form is None) for hit in hits])
