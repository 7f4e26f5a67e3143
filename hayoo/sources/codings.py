"""Undoes the content codings that warcio leaves alone."""

import re

import zstandard

CODINGS = ("br", "zstd")
_CONTROL_BYTE = re.compile(rb"[\0-\x08\x0e-\x1f]")


def decoded(body: bytes, coding: str, most_bytes: int) -> bytes | None:
    """Return at most `most_bytes` of the content, or None if it is damaged."""
    content = (_from_brotli if coding == "br" else _from_zstd)(body, most_bytes)
    # Tools that capture from a browser store the content itself, and keep the header.
    return body if content is None and not _CONTROL_BYTE.search(body[:64]) else content


def _from_brotli(body: bytes, most_bytes: int) -> bytes | None:
    import brotli

    decoder = brotli.Decompressor()
    try:
        content: bytes = decoder.process(body, output_buffer_limit=most_bytes)
    except brotli.error:
        return None
    return content[:most_bytes] if decoder.is_finished() or len(content) >= most_bytes else None


def _from_zstd(body: bytes, most_bytes: int) -> bytes | None:
    reader = zstandard.ZstdDecompressor().stream_reader(body, read_across_frames=True)
    try:
        return reader.read(most_bytes) or None
    except zstandard.ZstdError:
        return None
