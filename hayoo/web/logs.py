"""The optional logs. Each line is JSON, so that no query can forge another line."""

import json
import sys
import time
from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment


def append(path: str, /, **values: object) -> None:
    """Opening the file each time lets workers share it, and lets it be rotated at any moment."""
    line = json.dumps({"time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()), **values})
    try:
        with open(path, "ab", buffering=0) as file:
            file.write(f"{line}\n".encode())
    except OSError as error:
        print(f"hayoo: cannot write the log: {error}", file=sys.stderr)


def with_request_log(path: str, application: WSGIApplication) -> WSGIApplication:
    def logged(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        started = time.perf_counter()

        def start(status: str, *rest: Any) -> Any:
            append(
                path,
                client=environ.get("REMOTE_ADDR"),
                method=environ["REQUEST_METHOD"],
                path=environ["PATH_INFO"],
                query=environ.get("QUERY_STRING", ""),
                status=int(status[:3]),
                milliseconds=round(1000 * (time.perf_counter() - started), 1),
            )
            return start_response(status, *rest)

        return application(environ, start)

    return logged if path else application
