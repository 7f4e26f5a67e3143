"""Reads a PDF as one section for each of its pages."""

import re
from collections.abc import Iterator
from html import escape

from hayoo.common.errors import PageError
from hayoo.model.reader import Element, RawPage, Reader


class PdfReader(Reader):
    suffixes = (".pdf",)
    is_prose = True

    def read(self, page: RawPage) -> Element:
        html = "".join(_html(page.path.rpartition("/")[2], page.content))
        return self.read_html(page._replace(content=html.encode(errors="replace")))


def _html(name: str, content: bytes) -> Iterator[str]:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(content) as document:
            title = escape(document.get_metadata_value("Title").strip() or name)
            yield f"<html><head><title>{title}</title></head>"
            for number, page in enumerate(document, 1):
                # PDFium marks the hyphen of a word that is broken over two lines.
                text = re.sub("[\x02\ufffe]", "", page.get_textpage().get_text_bounded())
                page.close()
                if text.strip():
                    yield f'<h1 id="page={number}">{title}, page {number}</h1><p>{escape(text)}</p>'
    except pypdfium2.PdfiumError as error:
        raise PageError("unreadable PDF", str(error)) from error
