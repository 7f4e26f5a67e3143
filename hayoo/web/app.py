"""Puts the routes together, with the headers and the error replies that they share."""

import re
from collections.abc import Iterable
from urllib.parse import unquote
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Response, render_template, request
from werkzeug.exceptions import HTTPException
from werkzeug.middleware.proxy_fix import ProxyFix

from hayoo.errors import IndexUnavailableError, QueryError
from hayoo.resources import data_folder
from hayoo.web.api import api
from hayoo.web.context import Service, json_reply, root
from hayoo.web.docs import docs
from hayoo.web.pages import pages
from hayoo.web.settings import Settings

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'self'"
)


def create_app(settings: Settings) -> Flask:
    static = data_folder("static")
    app = Flask("hayoo", static_folder=None, template_folder=static / "templates")
    app.extensions["hayoo"] = Service(settings)
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.add_template_global(root)
    for routes in (api, docs, pages):
        app.register_blueprint(routes)
    app.wsgi_app = _behind_proxy(app.wsgi_app)  # type: ignore[assignment]

    @app.after_request
    def add_headers(response: Response) -> Response:
        headers = response.headers
        headers["X-Content-Type-Options"] = "nosniff"
        if not response.is_json:
            headers.setdefault("Content-Security-Policy", _POLICY)
            headers["Referrer-Policy"] = "same-origin"
        elif settings.origins and request.blueprint != "docs":
            response.vary.add("Origin")
            origin = "*" if "*" in settings.origins else request.headers.get("Origin", "")
            if origin in settings.origins:
                headers["Access-Control-Allow-Origin"] = origin
        return response

    @app.errorhandler(QueryError)
    def bad_query(error: QueryError) -> Response:
        return json_reply({"error": str(error), "position": error.position}, 400)

    @app.errorhandler(IndexUnavailableError)
    def no_index(error: IndexUnavailableError) -> Response:
        # The message names paths on this machine, so it goes to the operator alone.
        app.logger.error("%s", error)
        return _failure(
            503, "The index is missing or unreadable. The server's log says what to do."
        )

    @app.errorhandler(HTTPException)
    def http_error(error: HTTPException) -> Response:
        response = _failure(error.code or 500, error.description or error.name)
        response.headers.extend((k, v) for k, v in error.get_headers() if k != "Content-Type")
        return response

    return app


def _failure(status: int, message: str) -> Response:
    if request.path.startswith(("/api/", "/healthz")) or "mode" in request.args:
        return json_reply({"error": message}, status)
    return Response(render_template("error.html", status=status, message=message), status)


def _behind_proxy(application: WSGIApplication) -> WSGIApplication:
    """Believe the X-Forwarded headers. They change only the links in the reply to their sender."""
    fixed = ProxyFix(application, x_for=1, x_proto=1, x_host=1, x_prefix=0)

    def with_prefix(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        # A prefix such as `//elsewhere` would turn every link into one to another host.
        prefix = unquote(environ.get("HTTP_X_FORWARDED_PREFIX", ""), "latin-1").rstrip("/")
        if prefix and re.fullmatch(r"(?:/[^/\\?#\x00-\x1f]+)+", prefix):
            environ["SCRIPT_NAME"] = prefix
        if environ.get("HTTP_X_FORWARDED_PROTO", "http") not in ("http", "https"):
            del environ["HTTP_X_FORWARDED_PROTO"]
        return fixed(environ, start_response)

    return with_prefix
