"""Completes the last word of a query, in the order in which a search would rank its hits."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from hayoo.answers.snapshot import Snapshot
from hayoo.common.errors import QueryError
from hayoo.index.format import doctext, scopes
from hayoo.index.format.analysis import fold
from hayoo.model.kinds import CONTAINERS, SECTION
from hayoo.search.query.syntax import tidy
from hayoo.search.query.tree import Filter, ParsedQuery, leaves
from hayoo.search.scope import NAME_FILTER, Scope
from hayoo.search.scored import with_definitions
from hayoo.search.work import Work

_OPEN_FILTER = re.compile(
    r"(?:^|\s)([+-]?(package|module|kind|language):|[+-](?=[^\W_]))(\S*)$", re.I
)
_ROUNDS = 4
_HITS_PER_ROUND = 30
_FILTERS_TRIED = 60


class Completion(NamedTuple):
    word: str
    # The whole query, with the word filled in.
    query: str


def complete(snapshot: Snapshot, text: str, limit: int = 10) -> list[Completion]:
    text = tidy(text)
    if not text or text[-1].isspace():
        return []
    try:
        typed, words = _candidates(snapshot, text)
        stem = text[: len(text) - len(typed)]
        return [Completion(word, stem + word) for word in islice(_distinct(words), limit)]
    except QueryError:
        return []


def _distinct(words: Iterator[str]) -> Iterator[str]:
    seen = set()
    for word in words:
        if word not in seen:
            seen.add(word)
            yield word


def _candidates(snapshot: Snapshot, text: str) -> tuple[str, Iterator[str]]:
    if found := _OPEN_FILTER.search(text):
        typed = found[3]
        key = (found[2] or ("module" if typed[0].isupper() or "." in typed else "package")).lower()
        return typed, _filter_values(snapshot, text[: found.start(1)], key, typed)
    query = snapshot.parse(text)
    if query.plain.type_text is not None:
        last = re.search(r"(?<![\w'])[A-Z][\w']*$", text)
        return (last[0], _type_names(snapshot, last[0])) if last else ("", iter(()))
    words = list(leaves(query.plain.words))
    if not words or not text.endswith(words[-1].text):
        return "", iter(())
    word = words[-1]
    if word.qualifier and text.endswith(path := word.qualifier + word.separator + word.text):
        return path, _words(snapshot, query, word.text, word.qualifier + word.separator)
    return word.text, _words(snapshot, query, word.text, "")


def _words(snapshot: Snapshot, query: ParsedQuery, typed: str, qualifier: str) -> Iterator[str]:
    """Yield the names of the best hits, then the words in their docs."""
    start = fold(typed)
    docs, names, work = [], set[str](), Work()
    for _ in range(_ROUNDS):
        hits = snapshot.rank(query, _HITS_PER_ROUND, work).hits
        definitions = [each for _, each in with_definitions(hits, snapshot.generation)]
        for definition in (definition for definition in definitions if definition.kind != SECTION):
            if qualifier and fold(definition.name).startswith(fold(qualifier) + start):
                yield definition.name
            elif fold(definition.name).startswith(start) and not (
                qualifier and definition.kind in CONTAINERS
            ):
                names.add(fold(definition.name))
                yield qualifier + definition.name
        docs += [definition.doc for definition in definitions]
        if len(hits) < _HITS_PER_ROUND or work.is_spent():
            break
        # A hundred functions are called `map`. They must not crowd out `mapM`.
        seen = [
            Filter(NAME_FILTER, name, 0) for name in {definition.name for definition in definitions}
        ]
        query = query.excluding(seen)
    if typed.isalpha() and not qualifier:
        for doc in docs:
            words = re.findall(rf"\b{re.escape(start)}[^\W\d_]*\b", fold(doctext.plain(doc)))
            yield from (word for word in words if word not in names)


def _type_names(snapshot: Snapshot, typed: str) -> Iterator[str]:
    generation = snapshot.generation
    found = [
        pair
        for rules in generation.languages
        if rules.grammar and rules.name in generation.settings["typed_languages"]
        for pair in generation.types(rules.name).spellings(typed, is_prefix=True)
        if pair[0].startswith(typed) and rules.grammar.written_name(pair[0]) == pair[0]
    ]
    # Names are numbered from the most important down.
    return (name for name, _ in sorted(found, key=lambda pair: pair[1]))


def _filter_values(snapshot: Snapshot, rest: str, key: str, typed: str) -> Iterator[str]:
    generation = snapshot.generation
    ranks = generation.site_ranks
    if key == "package":
        ranked = [(-ranks[n], site.package) for n, site in enumerate(generation.sites)]
    elif key == "module":
        modules = (m for m in generation.modules if m.name and m.file)
        ranked = [(m.name.count(".") / 10 - ranks[m.site], m.name) for m in modules]
    else:
        scope = Scope(generation, snapshot.text, is_listing=False)
        ranked = [
            (0, name) for name in scope.known(scopes.KIND if key == "kind" else scopes.LANGUAGE)
        ]
    start, work = fold(typed), Work()
    for _, name in sorted(pair for pair in ranked if fold(pair[1]).startswith(start))[
        :_FILTERS_TRIED
    ]:
        if work.is_spent():
            return
        if not rest.strip() or snapshot.rank(snapshot.parse(f"{rest} {key}:{name}"), 1, work).hits:
            yield name
