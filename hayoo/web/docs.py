"""Serves the indexed local sites under /docs/, with the links between them mended."""

import io
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from html import escape, unescape
from pathlib import Path
from typing import IO

from flask import Blueprint, Response, abort, redirect, request, send_file
from w3lib.encoding import html_body_declared_encoding
from werkzeug import Response as BaseResponse

from hayoo.answers.links import Locator, stored_name
from hayoo.common.errors import PageError
from hayoo.sources.pages import ASSET_SUFFIXES, GZIPPED_SUFFIXES, PAGE_SUFFIXES, gunzipped
from hayoo.web.context import docs_root, service

docs = Blueprint("docs", __name__)

_OUTWARD_LINK = re.compile(rb'(?i:href)\s*=\s*"((?:file:|\.\./|/(?!/)|\$)[^"<]*)"')
# With no allow-same-origin and no allow-scripts, a page is a stranger to the search page.
_SANDBOX = "sandbox allow-popups allow-popups-to-escape-sandbox allow-downloads"
_PAGES = PAGE_SUFFIXES + GZIPPED_SUFFIXES
_SERVED = _PAGES + ASSET_SUFFIXES
_CHUNK_BYTES = 1 << 20


@docs.get("/docs/<slug>/")
@docs.get("/docs/<slug>/<path:file>")
def page(slug: str, file: str = "") -> BaseResponse:
    file += "index.html" * (not file or file.endswith("/"))
    generation = service().snapshot().generation
    number = generation.finder.named(slug)
    if number is None or "\0" in file or any(part[:1] in ("", ".") for part in file.split("/")):
        abort(404)
    site = generation.site(number)
    locator = Locator(generation, docs_root())
    if site.slug != slug or site.url:
        above = "../" * (file.count("/") + 1)
        return redirect(Locator(generation, above).file(number, file))
    root = Path(site.folder)
    stored = stored_name(site.folder, file)
    try:
        path = (root / stored).resolve()
        # Nix and Bazel make each page a link to elsewhere. Only an indexed page may be one.
        is_usual = path.is_relative_to(root) and path.name.lower().endswith(_SERVED)
        is_there = path.is_file() and (
            is_usual or any((m.site, m.file) == (number, file) for m in generation.modules)
        )
    except (OSError, RuntimeError):
        is_there = False
    if not is_there:
        abort(404)
    if file.lower().endswith(_PAGES):
        mend = lru_cache(maxsize=None)(lambda href: locator.link_from_site(number, file, href))
        open_page = _opener(path, stored.lower().endswith(GZIPPED_SUFFIXES))
        with open_page() as opened:
            declared = html_body_declared_encoding(opened.read(4096))
        content_type = "text/html" + "; charset=utf-8" * (declared in (None, "utf-8"))
        response = Response(_mended(open_page, mend), content_type=content_type)
        status = path.stat()
        response.set_etag(f"{generation.settings['built']}-{status.st_mtime_ns}-{status.st_size}")
        response.automatically_set_content_length = False
        response.make_conditional(request)
    else:
        response = send_file(path)
    # Browsers show no PDF in a sandbox. Their viewers have one of their own.
    is_pdf = response.mimetype == "application/pdf"
    response.headers["Content-Security-Policy"] = "frame-ancestors 'self'" if is_pdf else _SANDBOX
    return response


def _opener(path: Path, is_gzipped: bool) -> Callable[[], IO[bytes]]:
    if not is_gzipped:
        return lambda: path.open("rb")
    try:
        with path.open("rb") as file:
            content = gunzipped(file)
    except PageError:
        abort(404)
    return lambda: io.BytesIO(content)


def _mended(
    open_page: Callable[[], IO[bytes]], mend: Callable[[str], str | None]
) -> Iterator[bytes]:
    def replace(match: re.Match[bytes]) -> bytes:
        url = mend(unescape(match[1].decode(errors="replace")))
        return f'href="{escape(url)}"'.encode() if url else match[0]

    with open_page() as file:
        rest = b""
        while chunk := file.read(_CHUNK_BYTES):
            # Cutting before a `<` never splits a link.
            whole, bracket, tail = (rest + chunk).rpartition(b"<")
            whole, rest = (whole, bracket + tail) if whole else (bracket + tail, b"")
            yield _OUTWARD_LINK.sub(replace, whole)
        yield _OUTWARD_LINK.sub(replace, rest)
