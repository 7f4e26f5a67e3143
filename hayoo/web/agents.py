"""The Model Context Protocol over HTTP, at `/mcp`.

The SDK is asynchronous, and the query server is not. No session is kept and no reply is a stream,
so each request can run in an event loop of its own.
"""

import threading
from functools import cache
from typing import TYPE_CHECKING, Any

from flask import Blueprint, Response, abort, request

from hayoo.answers.snapshot import Snapshot
from hayoo.common.errors import IndexUnavailableError
from hayoo.web.context import service
from hayoo.web.service import NO_INDEX

if TYPE_CHECKING:
    from mcp.server.mcpserver import MCPServer

agents = Blueprint("agents", __name__)

_REQUEST_BYTES = 256 * 1024
# Under gevent, requests share a thread, and a thread can run only one event loop.
_ONE_AT_A_TIME = threading.Lock()
_WAIT_SECONDS = 15


@cache
def _server() -> "MCPServer":
    # The SDK takes a second to import, and many a server never sees an agent.
    from hayoo.agents.tools import make_server

    return make_server(_opened, _reported)


async def _opened() -> tuple[Snapshot, str]:
    return service().snapshot(), f"{request.url_root}docs/"


def _reported(error: IndexUnavailableError) -> str:
    service().report(error)
    return NO_INDEX


@agents.post("/mcp")
def mcp() -> Response:
    import asyncio

    request.max_content_length = _REQUEST_BYTES
    body = request.get_data()
    if not _ONE_AT_A_TIME.acquire(timeout=_WAIT_SECONDS):
        abort(503, "The server is busy.")
    try:
        return asyncio.run(_exchange(body))
    finally:
        _ONE_AT_A_TIME.release()


async def _exchange(body: bytes) -> Response:
    import asyncio

    from mcp.server.transport_security import TransportSecuritySettings

    origins = list(service().settings.origins)
    # A proxy may give any host name. A page in a browser must come from an origin that is allowed.
    security = TransportSecuritySettings(
        validate_host=False, validate_origin="*" not in origins, allowed_origins=origins
    )
    application = _server().streamable_http_app(
        json_response=True, stateless_http=True, transport_security=security
    )
    incoming: asyncio.Queue[Any] = asyncio.Queue()
    incoming.put_nowait({"type": "http.request", "body": body})
    response = Response()

    async def send(message: Any) -> None:
        if message["type"] == "http.response.start":
            response.status_code = message["status"]
            response.headers.update((k.decode(), v.decode()) for k, v in message["headers"])
        else:
            response.data += message.get("body", b"")

    headers = [(k.lower().encode("latin-1"), v.encode("latin-1")) for k, v in request.headers]
    scope = {"type": "http", "method": "POST", "path": "/mcp", "query_string": b""}
    async with _server().session_manager.run():
        await application(scope | {"headers": headers}, incoming.get, send)
    return response
