"""Decides which words of a query are misspelt, and finds what they were meant to be."""

import re
from itertools import islice
from typing import NamedTuple

from hayoo.common.errors import closest
from hayoo.index.format import doctext
from hayoo.index.format.queries import Near, Query, Term, all_of, any_of, within
from hayoo.model.kinds import SECTION
from hayoo.search.query.tree import Word, leaves
from hayoo.search.ranking import Ranking
from hayoo.search.scored import CLOSE_AMONG, LITTLE
from hayoo.search.text.index import TextIndex
from hayoo.search.text.words import allowed_typos

# So may a word that is in the docs, if a near one is this many times as common there.
_FAR_COMMONER = 50
_SHORTEST = 3
_SHARE_OF_WORK = 0.6
_MOST_DOCS = 20
# In a question, a shorter word that is two typos from a known one is more likely just another word.
_LONG_WORD = 9


class Typos(NamedTuple):
    fixes: dict[str, str]
    # The word as it was typed has a hit or two, which may be just what was wanted.
    may_be_meant: bool


def find_typos(ranking: Ranking) -> Typos | None:
    """Filters have no say in whether a word is misspelt, so that none hides its correction."""
    reading, index = ranking.reading, ranking.index
    words = [] if reading.is_exact else list(filter(_may_be_misspelt, leaves(reading.words)))
    if ranking.is_question:
        # The rest are the asker's own names, or of things that the docs do not know.
        words = [word for word in words if word.text.isalpha() and word.text[1:].islower()]
        words = [
            word for word in words if word.text.islower() or word is next(leaves(reading.words))
        ]
    is_alone = isinstance(reading.words, Word) and reading.type_text is None
    if is_alone and words and _is_in_a_name(words[0], ranking):
        return None
    fixes, may_be_meant = {}, True
    for word in words:
        having = _docs_with(word.text, index)
        # A sentence finds plenty even when one of its words occurs nowhere.
        if (not is_alone and having != 0) or ranking.work.is_spent(_SHARE_OF_WORK):
            continue
        found = index.count(ranking.words.matching(word))
        if found and not is_alone:
            continue
        if is_alone and (having or 0) * _FAR_COMMONER > index.engine.size and found >= LITTLE:
            continue
        fix = _nearest(word, ranking, None if found else ranking.filter, not is_alone)
        if not fix or fix.lower() == word.text.lower():
            continue
        is_far_commoner = (_docs_with(fix, index) or 0) >= _FAR_COMMONER * found
        if found < LITTLE or is_far_commoner:
            fixes[word.text] = fix
            may_be_meant &= not is_far_commoner
    return Typos(fixes, may_be_meant) if fixes else None


def _may_be_misspelt(word: Word) -> bool:
    is_plain = word.mode == "prefix" and not word.contexts and len(word.text) >= _SHORTEST
    return is_plain and bool(re.fullmatch(r"[^\W\d][\w']*", word.text))


def _is_in_a_name(word: Word, ranking: Ranking) -> bool:
    """A word that a guide has is taken to be right too."""
    # They are shown next, so all are asked for.
    found = ranking.generation.definitions([hit.number for hit in ranking.hits[:CLOSE_AMONG]])
    best = (definition for _, definition in islice(found, LITTLE))
    return any(word.text.lower() in each.name.lower() or each.kind == SECTION for each in best)


def _docs_with(text: str, index: TextIndex) -> int | None:
    """Return None for a stop word."""
    prose = index.contexts["description"]
    terms = prose.analyzer.terms(text)
    return max((index.engine.having(prose.field, term) for term in terms), default=None)


def _nearest(word: Word, ranking: Ranking, preferred: Query | None, is_prose: bool) -> str | None:
    """Take the spelling from the most important of the hits that have the nearest word."""
    index, among = ranking.index, None
    if word.qualifier:
        qualifiers = ranking.words.qualifiers
        places = [qualifiers.levels(word)[-1], *(each.query for each in qualifiers.owners(word))]
        among = any_of(places)
    names, prose = index.contexts["name"], index.contexts["description"]
    is_short = ranking.is_question and len(word.text) < _LONG_WORD
    most = min(allowed_typos(word.text), 1 if is_short else 2)
    as_name, as_prose = ("".join(c.analyzer.terms(word.text)) for c in (names, prose))
    by_name = [(names, as_name, typos, False) for typos in range(1, most + 1)]
    by_prose = [(prose, as_prose, typos, False) for typos in range(1, most + 1)]
    if most > 1:
        by_name.append((names, as_name, 1, True))
        # A typo can stop the stemmer from taking an ending off.
        by_prose += [(prose, as_prose[:-ending], 1, False) for ending in (2, 3)]
    attempts = by_prose + by_name if is_prose else by_name + by_prose
    # A whole word of the docs that is one typo away comes before a name that is two.
    if not is_prose and most > 1:
        attempts.insert(1, attempts.pop(len(by_name)))
    for context, term, typos, is_prefix in attempts:
        if len(term) < _SHORTEST:
            continue
        near: Query = Near(context.field, term, typos, is_prefix)
        # Some docs have the same typo.
        near = all_of([near], but=[] if is_prefix else [Term(context.field, term)])
        near = within(near, among)
        # A near stem may be that of a word that is not near at all.
        tries = 1 if context is names else _MOST_DOCS
        close_by = index.most_important(within(near, preferred), tries) if preferred else []
        numbers = close_by or index.most_important(near, tries)
        for _, definition in ranking.generation.definitions(numbers):
            if context is names:
                return definition.name
            words = re.findall(r"[^\W\d_]+", doctext.plain(definition.doc).lower())
            if found := closest(word.text, words, cutoff=0.8):
                return found
    return None


def replace_names(text: str, fixes: dict[str, str]) -> str | None:
    if not fixes:
        return None
    names = "|".join(map(re.escape, sorted(fixes, key=len, reverse=True)))
    return re.sub(rf"(?<![\w'])(?:{names})(?![\w'])", lambda match: fixes[match[0]], text)
