"""Helpers for the tests of each generator's chain."""

import re

from hayoo.index.config import resolve_config
from hayoo.model.reader import RawPage
from hayoo.readers.entries import read_document
from hayoo.readers.html.chain import recognise

CHAINS = resolve_config({}).chains


def extractor(generator):
    def extract(path):
        content = path.read_bytes()
        chain = recognise(content, CHAINS)
        assert chain.name == generator
        return read_document(chain.run(RawPage(str(path), content)))

    return extract


def text(entry):
    return " ".join(re.sub("<[^>]*>", "", entry.doc).split())


def rows(page):
    return sorted(
        (entry.kind, module, entry.parent, entry.name, entry.signature or entry.declaration)
        for entry, (_, module) in zip(page.entries, page.homes, strict=True)
    )


def named(page, name):
    return [entry for entry in page.entries if entry.name == name]
