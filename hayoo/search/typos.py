"""Finds the word that a misspelt one was meant to be."""

import re

from tantivy import Query

from hayoo.errors import closest
from hayoo.index import doctext
from hayoo.index.generation import Generation
from hayoo.search.query import Word
from hayoo.search.text import TextIndex, within
from hayoo.search.words import allowed_typos


def respell(
    word: Word, generation: Generation, index: TextIndex, scope: Query | None, is_prose: bool
) -> str | None:
    """Take the spelling from the most important hit that has a word near enough."""
    if word.mode != "prefix" or word.contexts or not re.fullmatch(r"[^\W\d][\w']*", word.text):
        return None
    names, prose = index.contexts["name"], index.contexts["description"]
    each_typo = generation.settings["ranking"]["words"]["each_typo"]
    attempts = [(names, False), (prose, False), (names, True)]
    if is_prose:
        attempts = [attempts[1], attempts[0]]
    for context, is_prefix in attempts:
        terms = context.analyzer.terms(word.text)
        typos = range(1, allowed_typos(word.text) + 1 - is_prefix)
        if len(terms) != 1 or not typos:
            continue
        near = Query.disjunction_max_query(
            [
                Query.const_score_query(
                    index.near(context.field, terms[0], n, is_prefix), each_typo**n
                )
                for n in typos
            ]
        )
        for number in index.numbers([hit.address for hit in index.best(within(near, scope), 1)]):
            record = generation.record(number)
            if context is names:
                return record.name
            words = re.findall(r"[^\W\d_]+", doctext.plain(record.doc).lower())
            if found := closest(word.text, words, cutoff=0.8):
                return found
    return None
