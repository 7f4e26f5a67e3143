"""Helpers for the tests of each generator's chain."""

import re

from hayoo.index.config import resolve_config
from hayoo.readers.html.chain import recognise

CHAINS = resolve_config({}).chains


def extractor(generator):
    def extract(path):
        content = path.read_bytes()
        chain = recognise(content, CHAINS)
        assert chain.name == generator
        return chain.extract(content, path=str(path))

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
