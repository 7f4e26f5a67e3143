"""Keeps out of text the characters that XML cannot hold."""

from hayoo.common.patterns import lazy

_NOT_XML = lazy("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def without_controls(text: str, stand_in: str = "") -> str:
    """Tabs and line feeds stay. Carriage returns go, so CRLF reads as LF."""
    return _NOT_XML.sub(stand_in, text)
