"""Gives a page to the chain that knows it and, where prose is wanted, to the prose chain."""

from collections.abc import Sequence

from msgspec.structs import replace

from hayoo.common.errors import PageError
from hayoo.model.kinds import PROSE
from hayoo.readers.entries import Extract
from hayoo.readers.html.chain import Chain, Observer, recognise
from hayoo.readers.pdf import document_as_html
from hayoo.sources.pages import DOCUMENT_SUFFIXES

# Less than this is a redirect, or the caption of an index.
_SHORTEST_GUIDE = 300
UNWANTED_PROSE = "prose page, which --prose would index"


def extract_page(
    content: bytes,
    path: str,
    chains: Sequence[Chain],
    with_prose: bool,
    observe: Observer | None = None,
) -> Extract:
    if path.lower().endswith(DOCUMENT_SUFFIXES):
        content = document_as_html(path.rpartition("/")[2], content)
    chain = recognise(content, chains)
    if chain.language == PROSE and not with_prose:
        raise PageError(UNWANTED_PROSE)
    extract = chain.extract(content, observe, path)
    # A page that has no API on it may be one of the generator's guides.
    if with_prose and chain.language != PROSE and (chain.prose_outside or not extract.entries):
        writer = recognise(content, [each for each in chains if each.language == PROSE])
        prose = writer.extract(content, observe, path, without=chain.prose_outside)
        if chain.prose_outside or sum(len(e.doc) for e in prose.entries) >= _SHORTEST_GUIDE:
            entries, homes = extract.entries + prose.entries, extract.homes + prose.homes
            extract = replace(extract, entries=entries, homes=homes)
    if not extract.entries:
        has_prose = chain.prose_outside and not with_prose
        raise PageError(UNWANTED_PROSE if has_prose else "page with no entries")
    if not with_prose:
        return extract
    # Its model takes a while to load.
    from hayoo.readers.locales import with_languages

    return with_languages(extract, path)
