"""Writes PDF and plain text as simple HTML, so that the prose chain can read them."""

import re
from collections.abc import Iterator
from html import escape

from w3lib.encoding import html_to_unicode

from hayoo.common.errors import PageError

_UNDERLINED = re.compile(r"^(?:[=~-]{3,}\n)? *(\w.*)\n *(?:={3,}|-{3,}|~{3,})$", re.MULTILINE)
_NOT_XML = re.compile("[\x01-\x08\x0e-\x1f\ufffe\uffff]")


def document_as_html(name: str, content: bytes) -> bytes:
    convert = _pdf if name.lower().endswith(".pdf") else _text
    return "".join(["<html>", *convert(name, content), "</html>"]).encode(errors="replace")


def _text(name: str, content: bytes) -> Iterator[str]:
    text = html_to_unicode("text/plain; charset=utf-8", content)[1]
    if "\0" in text:
        raise PageError("binary page", "it is not text in UTF-8")
    yield f"<head><title>{escape(name)}</title></head>"
    lines = "\n".join(map(str.rstrip, _NOT_XML.sub(" ", text).splitlines()))
    for number, piece in enumerate(_UNDERLINED.split(lines)):
        tag = "h2" if number % 2 else "p"
        yield from (
            f"<{tag}>{escape(part)}</{tag}>" for part in piece.split("\n\n") if part.strip()
        )


def _pdf(name: str, content: bytes) -> Iterator[str]:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(content) as document:
            title = escape(document.get_metadata_value("Title").strip() or name)
            yield f"<head><title>{title}</title></head>"
            for number, page in enumerate(document, 1):
                # PDFium marks the hyphen of a word that is broken over two lines.
                text = re.sub("[\x02\ufffe]", "", page.get_textpage().get_text_bounded())
                page.close()
                if text.strip():
                    yield f'<h1 id="page={number}">{title}, page {number}</h1><p>{escape(text)}</p>'
    except pypdfium2.PdfiumError as error:
        raise PageError("unreadable PDF", str(error)) from error
