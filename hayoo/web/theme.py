"""The look of the pages: the shipped `static` folder, with an operator's folder laid over it."""

import gzip
import mimetypes
import os
import re
from pathlib import Path
from zlib import crc32

from flask import Flask, Response, abort, request
from werkzeug.security import safe_join

from hayoo.common.resources import data_folder
from hayoo.web.context import root

_LOGOS = ("logo.svg", "logo.png")
_YEAR_SECONDS = 365 * 86400
_TEXT_TYPES = ("text/", "image/svg")
_IMPORT = re.compile(rb'^import .* from "\./[\w-]+\.js(?=")', re.MULTILINE)


class Theme:
    def __init__(self, folder: str) -> None:
        self._folders = [*([Path(folder)] if folder else []), data_folder("static")]

    def install(self, app: Flask) -> None:
        app.add_url_rule("/assets/<path:name>", view_func=self.serve)
        app.context_processor(self._values)

    def _find(self, *names: str) -> Path | None:
        paths = (safe_join(str(folder), name) for folder in self._folders for name in names)
        files = (path for path in paths if path and os.path.isfile(path))
        return next((Path(file) for file in files if os.access(file, os.R_OK)), None)

    def _values(self) -> dict[str, object]:
        title = self._find("title.txt")
        logo = self._find(*(f"assets/{name}" for name in _LOGOS))
        return {
            "title": title.read_text("utf-8-sig", errors="replace").strip() if title else "",
            "logo": logo.name if logo else "",
            "asset": self.url,
        }

    def url(self, name: str) -> str:
        """The URL changes with the file, so browsers may keep it. It is empty if there is none."""
        if (path := self._find(f"assets/{name}")) is None:
            return ""
        return f"{root()}assets/{name}?v={self._key(path):x}"

    def _key(self, path: Path) -> int:
        """Scripts import one another, so they share a key."""
        if path.suffix != ".js":
            return crc32(path.read_bytes())
        scripts = {path, *(each for f in self._folders for each in f.glob("assets/[!.]*.js"))}
        return crc32(b"".join(each.read_bytes() for each in sorted(scripts) if each.is_file()))

    def serve(self, name: str) -> Response:
        is_plain = len(name) < 200 and not any(part.startswith(".") for part in name.split("/"))
        if not is_plain or (path := self._find(f"assets/{name}")) is None:
            abort(404)
        content = path.read_bytes()
        if path.suffix == ".js":
            content = _IMPORT.sub(rb"\g<0>?v=%x" % self._key(path), content)
        response = Response(content, mimetype=mimetypes.guess_type(name)[0])
        response.cache_control.max_age = _YEAR_SECONDS if "v" in request.args else 3600
        return response


def compress(response: Response) -> Response:
    """A CGI host, or a bare `hayoo serve`, has nothing in front that would."""
    is_text = (response.mimetype or "").startswith(_TEXT_TYPES)
    if is_text and not response.is_streamed and not response.direct_passthrough:
        response.vary.add("Accept-Encoding")
        if request.accept_encodings["gzip"]:
            response.set_data(gzip.compress(response.get_data(), compresslevel=5))
            response.content_encoding = "gzip"
    return response
