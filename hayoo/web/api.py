"""The JSON routes, Hoogle's protocol among them.

Editors call these on every keystroke, and Flask's request and response objects would take a fifth
of the time of a reply. So they are plain WSGI, in front of the Flask application.
"""

from collections.abc import Callable, Iterable
from http import HTTPStatus
from typing import Any, NamedTuple
from urllib.parse import parse_qs, quote
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import msgspec
from werkzeug.wsgi import get_host

from hayoo.answers import hoogle
from hayoo.answers.brief import USUAL_CHARACTERS, short_answer
from hayoo.answers.complete import complete
from hayoo.answers.diff import UnknownVersionError, compare
from hayoo.answers.entry import entry_named, failure_as_dict
from hayoo.answers.hits import field_names
from hayoo.answers.snapshot import Snapshot
from hayoo.common import limits
from hayoo.common.errors import (
    AmbiguousNameError,
    IndexUnavailableError,
    QueryError,
    UnknownNameError,
)
from hayoo.web.service import NO_INDEX, Service, whole_number
from hayoo.web.templates import Templates

_MOST_COMPLETIONS = 50
_encode = msgspec.json.Encoder().encode


class Call(NamedTuple):
    service: Service
    templates: Templates
    environ: WSGIEnvironment
    arguments: dict[str, list[str]]

    def get(self, name: str) -> str:
        return self.arguments.get(name, [""])[0]

    def number(self, name: str, default: int) -> int:
        return whole_number(name, self.get(name), default)

    def is_set(self, name: str) -> bool:
        return self.get(name).strip().lower() not in ("", "0", "false")

    @property
    def snapshot(self) -> Snapshot:
        return self.service.snapshot()

    @property
    def docs_root(self) -> str:
        mount = quote(self.environ.get("SCRIPT_NAME", "").rstrip("/"), encoding="latin-1")
        return f"{self.environ['wsgi.url_scheme']}://{get_host(self.environ)}{mount}/docs/"


class Reply(NamedTuple):
    content: Any
    status: HTTPStatus = HTTPStatus.OK
    content_type: str = "application/json"


def _search(call: Call) -> Reply:
    offset, limit = call.number("offset", 0), call.number("limit", 20)
    results = call.snapshot.search(call.get("q"), offset, limit, call.docs_root)
    if not results.total:
        call.service.note_miss(results.query)
    fields = field_names(",".join(call.arguments.get("fields", [])))
    return Reply(results.as_dict(call.is_set("explain"), fields))


def _short_answer(call: Call) -> Reply:
    query, chars = call.get("q"), call.number("chars", USUAL_CHARACTERS)
    answer = short_answer(call.snapshot, query, chars, call.is_set("sms"), call.docs_root)
    if answer.hit is None:
        call.service.note_miss(query)
    if call.get("format") == "text":
        return Reply(answer.text, content_type="text/plain; charset=utf-8")
    return Reply(answer.as_dict(query))


def _diff(call: Call) -> Reply:
    asked = call.get("package"), call.get("old"), call.get("new")
    try:
        return Reply(compare(call.snapshot, *asked, call.docs_root).as_dict())
    except UnknownVersionError as error:
        return Reply({"error": str(error)}, HTTPStatus.NOT_FOUND)


def _entry(call: Call) -> Reply:
    try:
        return Reply(entry_named(call.snapshot, call.get("name"), call.docs_root).as_dict())
    except AmbiguousNameError as error:
        return Reply(failure_as_dict(error))
    except UnknownNameError as error:
        return Reply(failure_as_dict(error), HTTPStatus.NOT_FOUND)


def _complete(call: Call) -> Reply:
    found = complete(call.snapshot, call.get("q"), min(call.number("limit", 10), _MOST_COMPLETIONS))
    return Reply({"query": call.get("q"), "completions": [each._asdict() for each in found]})


def _health(call: Call) -> Reply:
    snapshot = call.snapshot
    if not snapshot.search("kind:package", limit=1).hits:
        raise IndexUnavailableError("The index lists no package.")
    settings = snapshot.generation.settings
    health = {"status": "ok", "built": settings["built"], **settings["counts"]}
    # Searching still works, so a load balancer should not take this server away.
    if faulty := call.templates.faulty_files():
        health |= {"status": "degraded", "faulty_theme_files": faulty}
    return Reply(health)


def hoogle_query(arguments: Callable[[str], list[str]]) -> str:
    return " ".join(text for name in ("hoogle", "q", "scope") for text in arguments(name))


def _hoogle(call: Call) -> Reply:
    text = hoogle_query(lambda name: call.arguments.get(name, []))
    if call.get("mode") == "suggest":
        found = [completion.query for completion in complete(call.snapshot, text)]
        return Reply([text, found], content_type="application/x-suggestions+json")
    if call.get("mode") != "json" or call.get("format") not in ("", "text"):
        raise QueryError("Use mode=json, with format=text if you like, or mode=suggest.")

    def number(name: str, default: int) -> int:
        try:
            return int(call.get(name))
        except ValueError:
            return default

    offset, count = max(number("start", 1), 1) - 1, min(number("count", 100), limits.HITS_PER_PAGE)
    snapshot, root = call.snapshot, call.docs_root
    if call.get("format"):
        hits = hoogle.search(snapshot, text, offset, count, root)
        rows = [_encode(hoogle.row(hit, False, False)) for hit in hits]
    else:
        ready = hoogle.shown_hits(snapshot, text, offset, count, snapshot.row_writer(root).rows)
        rows = [row.json for row in ready]
    if not rows and count > 0 and not offset:
        call.service.note_miss(text)
    return Reply(msgspec.Raw(b"[%b]" % b",".join(rows)))


_ROUTES = {
    "/api/search": _search,
    "/api/answer": _short_answer,
    "/api/entry": _entry,
    "/api/diff": _diff,
    "/api/complete": _complete,
    "/healthz": _health,
}


def with_api(service: Service, templates: Templates, pages: WSGIApplication) -> WSGIApplication:
    origins = service.settings.origins

    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        query = environ.get("QUERY_STRING", "").encode("latin-1").decode(errors="replace")
        call = Call(service, templates, environ, parse_qs(query))
        path, method = environ.get("PATH_INFO") or "/", environ["REQUEST_METHOD"]
        route = _hoogle if path == "/" and "mode" in call.arguments else _ROUTES.get(path)
        if route is None:
            return pages(environ, start_response)
        headers = [("X-Content-Type-Options", "nosniff")]
        # Hoogle answers any method, and reads only the query string.
        if method in ("GET", "HEAD") or route is _hoogle:
            reply = _answer(route, call)
        else:
            reply = Reply({"error": "Use GET."}, HTTPStatus.METHOD_NOT_ALLOWED)
            headers.append(("Allow", "GET, HEAD"))
        if origins:
            headers.append(("Vary", "Origin"))
            origin = "*" if "*" in origins else environ.get("HTTP_ORIGIN", "")
            headers += [("Access-Control-Allow-Origin", origin)] if origin in origins else []
        is_text = isinstance(reply.content, str)
        body = reply.content.encode() if is_text else _encode(reply.content)
        headers += [("Content-Type", reply.content_type), ("Content-Length", str(len(body)))]
        start_response(f"{reply.status.value} {reply.status.phrase}", headers)
        return [] if method == "HEAD" else [body]

    return application


def _answer(route: Callable[[Call], Reply], call: Call) -> Reply:
    try:
        return route(call)
    except QueryError as error:
        return Reply({"error": str(error), "position": error.position}, HTTPStatus.BAD_REQUEST)
    except IndexUnavailableError as error:
        call.service.report(error)
        return Reply({"error": NO_INDEX}, HTTPStatus.SERVICE_UNAVAILABLE)
