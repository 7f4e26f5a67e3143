"""What every route needs: the index, and the URLs of this request."""

from typing import Any
from urllib.parse import quote

import msgspec
from flask import Response, current_app, request

from hayoo.errors import QueryError
from hayoo.search.engine import Index, Snapshot, snapshot_of
from hayoo.web.settings import Settings


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._index: Index | None = None

    def snapshot(self) -> Snapshot:
        # Opened on first use: after gunicorn has forked, and so that a missing index is a 503.
        if self._index is None:
            self._index = Index(self.settings.index_path)
        return snapshot_of(self._index)


def service() -> Service:
    found: Service = current_app.extensions["hayoo"]
    return found


def root() -> str:
    """Return the path that the application is mounted at, with a closing slash."""
    return f"{quote(request.script_root)}/"


def docs_root() -> str:
    return f"{root()}docs/"


def absolute_docs_root() -> str:
    return f"{request.scheme}://{request.host}{docs_root()}"


def json_reply(content: Any, status: int = 200, content_type: str = "application/json") -> Response:
    return Response(msgspec.json.encode(content), status, content_type=content_type)


def number_argument(name: str, default: int) -> int:
    text = request.args.get(name, "").strip()
    if text and not (text.isascii() and text.isdigit() and len(text) < 10):
        raise QueryError(f"'{name}' must be a whole number, 0 or more.")
    return int(text) if text else default
