"""The ways in which a source fails between two refreshes, for `faults.py`.

Each spoils a package's folder, or says how a web server is to spoil its replies for that folder.
"""

import secrets
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

# From a page's content to the status and the body that are sent in its place.
Spoiler = Callable[[bytes], tuple[int, bytes]]


def _dangle(package: Path) -> None:
    shutil.rmtree(package)
    package.symlink_to("unmounted")


def _copy_half(package: Path) -> None:
    for folder in {page.parent for page in package.rglob("*.html")}:
        for page in sorted(folder.glob("*.html"))[::2]:
            page.unlink()


def _copy_no_page(package: Path) -> None:
    for page in list(package.rglob("*.html")):
        page.unlink()


def _cut_short(package: Path) -> None:
    for page in package.rglob("*.html"):
        page.write_bytes(page.read_bytes()[: page.stat().st_size // 2])


FOLDER_FAULTS = {
    "a link that dangles": _dangle,
    "half a copy": _copy_half,
    "a copy with no page yet": _copy_no_page,
    "pages cut short": _cut_short,
}
SERVER_FAULTS: dict[str, Spoiler] = {
    "302": lambda _: (302, b""),
    "503": lambda _: (503, b""),
    "back soon": lambda _: (200, f"<html>Back soon. {secrets.token_urlsafe()}</html>".encode()),
    "replies cut short": lambda page: (200, page[: len(page) // 2]),
}


class Site(ThreadingHTTPServer):
    spoiled_path = ""
    spoiler: Spoiler | None = None


class _Handler(SimpleHTTPRequestHandler):
    server: Site

    def log_message(self, *_: object) -> None:
        pass

    def do_GET(self) -> None:
        if not (self.server.spoiler and self.path.startswith(self.server.spoiled_path)):
            return super().do_GET()
        page = Path(self.translate_path(self.path))
        page = page / "index.html" if page.is_dir() else page
        content = page.read_bytes() if page.is_file() else b""
        status, body = self.server.spoiler(content)
        # A file that is cut short keeps its type. As HTML, it would be a new page to the crawler.
        is_cut = bool(body) and content.startswith(body)
        self.send_response(status)
        self.send_header("Location", "/login")
        self.send_header("Content-Type", self.guess_type(page) if is_cut else "text/html")
        self.end_headers()
        self.wfile.write(body)
        return None


@contextmanager
def served(folder: Path) -> Iterator[Site]:
    with Site(("127.0.0.1", 0), partial(_Handler, directory=str(folder))) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()
