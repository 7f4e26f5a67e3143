"""Makes a page of indexed docs work where it is served, and without its scripts."""

import re
from collections.abc import Callable, Iterator
from html import escape, unescape
from typing import IO

_OUTWARD_LINK = re.compile(
    rb"""(?i:(href|src))\s*=\s*(["'])((?:file:|\.\./|/(?!/)|\$)(?:(?!\2)[^<])*+)\2"""
)
# A page that waits for a minute or more is there to be read.
_REFRESH = re.compile(
    rb"""<meta\s(?=[^<>]*http-equiv\s*=\s*["']?refresh)[^<>]*?\bcontent\s*=\s*["']?"""
    rb"""\s*[0-5]?\d(?:\.\d*)?\s*[;,]\s*url\s*=\s*'?([^"'<>]+)""",
    re.I,
)
_COMMENT_OR_BODY = re.compile(rb"<!--.*?(?:-->|\Z)|<body.*", re.I | re.S)
# The policy would block these, and the browser report a failure.
_SCRIPT_PRELOAD = re.compile(
    rb"""<link\s(?=[^<>]*(?:\bas=["']?script|modulepreload))[^<>]*>""", re.I
)
_CHUNK_BYTES = 1 << 20


def refresh_target(start: bytes) -> str | None:
    """Return where the start of a page sends its reader. The sandbox would not follow that."""
    found = _REFRESH.search(_COMMENT_OR_BODY.sub(b"", start))
    if not found:
        return None
    # Browsers drop these from a URL, and a header cannot hold a line break.
    return re.sub("[\t\r\n]", "", unescape(found[1].decode(errors="replace"))).strip()


def with_links_mended(
    open_page: Callable[[], IO[bytes]], mend: Callable[[str], str | None]
) -> Iterator[bytes]:
    def replace(match: re.Match[bytes]) -> bytes:
        url = mend(unescape(match[3].decode(errors="replace")))
        return match[1] + f'="{escape(url)}"'.encode() if url else match[0]

    def mended(piece: bytes) -> bytes:
        return _OUTWARD_LINK.sub(replace, _SCRIPT_PRELOAD.sub(b"", piece))

    with open_page() as file:
        rest = b""
        while chunk := file.read(_CHUNK_BYTES):
            # Cutting before a `<` never splits a link.
            whole, bracket, tail = (rest + chunk).rpartition(b"<")
            whole, rest = (whole, bracket + tail) if whole else (bracket + tail, b"")
            yield mended(whole)
        yield mended(rest)
