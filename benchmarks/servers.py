"""Starts a search server, and asks it through Hoogle's protocol."""

import csv
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

HAYOO = Path(sys.executable).with_name("hayoo")
QUERIES = Path(__file__).parent / "queries"


class Client:
    def __init__(self, address: str) -> None:
        self.address = address
        self._connection = HTTPConnection(address, timeout=60)

    def ask(self, query: str, count: int = 20) -> bytes:
        path = "/?" + urlencode({"mode": "json", "hoogle": query, "count": count})
        try:
            self._connection.request("GET", path)
            reply = self._connection.getresponse()
        except ConnectionError:
            # The server closes a connection that has been idle.
            self._connection.close()
            self._connection.request("GET", path)
            reply = self._connection.getresponse()
        body = reply.read()
        if reply.status != 200:
            sys.exit(f"{self.address} answered {query!r} with {reply.status}")
        return body


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def started(command: Sequence[object]) -> Iterator[Client]:
    port, quiet = free_port(), subprocess.DEVNULL
    with subprocess.Popen(
        [*map(str, command), f"--port={port}"], stdout=quiet, stderr=quiet
    ) as server:
        try:
            while server.poll() is None:
                with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            # A connection from before the workers started may lack their socket options.
            Client(f"127.0.0.1:{port}").ask("start")
            yield Client(f"127.0.0.1:{port}")
        finally:
            server.terminate()


def read_queries(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
