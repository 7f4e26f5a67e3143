"""Recognises a page that was cut short though its reply was whole, as during an upload."""

import re

_OPENING = re.compile(rb"<html\b", re.I)
_CLOSING = re.compile(rb"</html\s*>", re.I)
_END_OF_HEAD = re.compile(rb"</head\s*>", re.I)
_END_OF_CONTENT = re.compile(rb"</(?:a|div|h1)\s*>", re.I)


def is_closed(body: bytes) -> bool:
    return _CLOSING.search(body) is not None


def is_left_open(body: bytes) -> bool:
    return bool(_OPENING.search(body)) and not is_closed(body)


def is_truncated(body: bytes, earlier: bytes) -> bool:
    """For a body that is not closed. HTML allows that, so only its earlier copy can tell."""
    is_prefix = earlier.startswith(body)
    if is_closed(earlier):
        # A minifier leaves out every tag that it may.
        is_minified = (
            _END_OF_HEAD.search(earlier)
            and not _END_OF_HEAD.search(body)
            and _END_OF_CONTENT.search(body)
        )
        return is_prefix or (is_left_open(body) and not is_minified)
    # A text may lose its last lines on purpose, but hardly half of one.
    rest_of_line = earlier[len(body) :].partition(b"\n")[0]
    return is_prefix and not body.endswith(b"\n") and bool(rest_of_line.strip())
