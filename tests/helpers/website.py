"""A documentation site on loopback that can be told to misbehave."""

import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from zlib import crc32

from support import SAMPLE

import hayoo
from hayoo.answers.index import snapshot_of


class Visit(NamedTuple):
    path: str
    headers: object
    time: float


def sample_pages(prefix="/docs/"):
    pages = {f"{prefix}{p.relative_to(SAMPLE)}": p.read_bytes() for p in SAMPLE.rglob("*.html")}
    return pages | {prefix: links("larder/index.html", "supper/index.html")}


def entries(index):
    """What an index holds, wherever its pages came from."""
    ignored = dict.fromkeys(["url", "source"])
    return sorted(repr(entry | ignored) for entry in snapshot_of(hayoo.open(index)).export())


def links(*hrefs):
    return "".join(
        ["<html>", *(f'<a href="{href}">link</a>' for href in hrefs), "</html>"]
    ).encode()


def status(code, **headers):
    return lambda handler: handler.reply(code, b"", **headers)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def reply(self, code, body, **headers):
        self.send_response(code)
        for name, value in {
            "Content_Type": "text/html",
            "Content_Length": len(body),
            **headers,
        }.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        site = self.server
        site.visits.append(Visit(self.path, self.headers, time.monotonic()))
        page = site.pages.get(self.path, site.otherwise)
        with suppress(OSError):
            if callable(page):
                page(self)
            elif self.headers["If-None-Match"] == f'"{crc32(page)}"':
                self.reply(304, b"")
            else:
                site.bodies_sent.append(self.path)
                self.reply(200, page, ETag=f'"{crc32(page)}"')


class Site(ThreadingHTTPServer):
    def __init__(self, pages):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.otherwise = pages, status(404)
        self.visits, self.bodies_sent = [], []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def handle_error(self, *_):
        pass

    def paths(self):
        return [visit.path for visit in self.visits]


@contextmanager
def website(pages):
    with Site(pages) as site:
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()
