"""Finds the word that a misspelt one was meant to be."""

import re

from tantivy import Query

from hayoo.common.errors import closest
from hayoo.index.format import doctext
from hayoo.index.format.generation import Generation
from hayoo.search.query.tree import Word
from hayoo.search.text.index import TextIndex, within
from hayoo.search.text.words import allowed_typos

_SHORTEST = 3


def respell(
    word: Word, generation: Generation, index: TextIndex, scope: Query | None, is_prose: bool
) -> str | None:
    """Take the spelling from the most important of the hits that have the nearest word."""
    if word.mode != "prefix" or word.contexts or not re.fullmatch(r"[^\W\d][\w']*", word.text):
        return None
    names, prose = index.contexts["name"], index.contexts["description"]
    most = allowed_typos(word.text)
    as_name, as_prose = ("".join(c.analyzer.terms(word.text)) for c in (names, prose))
    by_name = [(names, as_name, typos, False) for typos in range(1, most + 1)]
    by_prose = [(prose, as_prose, typos, False) for typos in range(1, most + 1)]
    if most > 1:
        by_name.append((names, as_name, 1, True))
        # A typo can stop the stemmer from taking an ending off.
        by_prose += [(prose, as_prose[:-ending], 1, False) for ending in (2, 3)]
    for context, term, typos, is_prefix in by_prose + by_name if is_prose else by_name + by_prose:
        if len(term) < _SHORTEST:
            continue
        near = Query.const_score_query(index.near(context.field, term, typos, is_prefix), 1)
        for number in index.numbers([hit.address for hit in index.best(within(near, scope), 1)]):
            definition = generation.definition(number)
            if context is names:
                return definition.name
            words = re.findall(r"[^\W\d_]+", doctext.plain(definition.doc).lower())
            if found := closest(word.text, words, cutoff=0.8):
                return found
    return None
