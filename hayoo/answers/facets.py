"""Ways to narrow a query: its packages, modules and kinds, and the words around its hits."""

import re
from collections import Counter
from collections.abc import Sequence
from math import log
from typing import NamedTuple

from hayoo.answers.hits import Hit
from hayoo.index.format import scopes
from hayoo.index.format.analysis import fold
from hayoo.index.format.fields import SCOPE
from hayoo.index.format.queries import within
from hayoo.model.kinds import KIND_GROUPS, PROSE, SECTION
from hayoo.search.query.tree import IMPLIED, Filter, Reading, leaves
from hayoo.search.ranking import Ranking
from hayoo.search.scope import Scope
from hayoo.search.work import Work

_VALUES = 6
_SHARE_OF_WORK = 0.5
_LANGUAGES = 10
_LARGEST_KINDS = 4
_CLOUD_WORDS = 24
_CLOUD_SIZES = 5
_KIND_FACETS = {kind: group for group in ("function", "type") for kind in KIND_GROUPS[group]}


class Choice(NamedTuple):
    label: str
    # The number of hits or, in the cloud, a size from 1 up.
    amount: int
    query: str


def facets(ranking: Ranking, best: Sequence[Hit]) -> dict[str, list[Choice]]:
    """Offer the values of the best hits, each with the number of hits that choosing it gives.

    A type search has no list of all its hits, so its counts are those among `best`.
    """
    reading = ranking.reading
    taken = {ranking.scope.key(wanted) for wanted in reading.required}
    settings = ranking.generation.settings
    is_mixed = len(settings["languages"]) + len(settings["sections"]) > 1
    values = {
        "language": [hit.language for hit in best if is_mixed and hit.language != PROSE],
        "package": [hit.package for hit in best],
        "module": [hit.module for hit in best if hit.module],
        "kind": [_KIND_FACETS.get(hit.kind, hit.kind) for hit in best],
    }
    found = {}
    work = Work()
    for key, shown in values.items():
        if (
            key in taken
            or (ranking.is_partial and reading.type_text is None)
            or work.is_spent(_SHARE_OF_WORK)
        ):
            continue
        # Filters ignore case, so `Larder` and `larder` are one choice.
        chosen = list({fold(value): value for value in reversed(shown)}.values())
        chosen = sorted(chosen, key=shown.index)[:_VALUES]
        if key == "language" and shown and reading.type_text is None:
            # The best hits may all be in one language, and another is just what one wants.
            others = _count_all(ranking, key, []).most_common()
            chosen = list(dict.fromkeys([*chosen, *(v for v, _ in others if v != PROSE)]))[
                :_LANGUAGES
            ]
        counts = (
            _count_all(ranking, key, chosen) if reading.type_text is None else _count(best, key)
        )
        if key == "kind":
            chosen = _kinds(chosen, counts)
        text = reading.text.strip()
        found[key] = [Choice(v, counts[fold(v)], f"{text} {_spelt(key, v)}") for v in chosen]
    return {key: choices for key, choices in found.items() if choices}


def _kinds(of_best: list[str], counts: Counter[str]) -> list[str]:
    """Return the kinds of the best hits and the largest kinds, the largest first."""
    # `kind:value` names a whole group, so no filter gives the entries of that kind alone.
    kinds = [k for k, _ in counts.most_common() if k in _KIND_FACETS or k not in KIND_GROUPS]
    return [kind for rank, kind in enumerate(kinds) if rank < _LARGEST_KINDS or kind in of_best]


def _spelt(key: str, value: str) -> str:
    is_clear = key == "package" and value.islower() and "." not in value
    return (
        f"+{value}"
        if is_clear or (key == "module" and "." in value and value[0].isupper())
        else f"{key}:{value}"
    )


def _count_all(ranking: Ranking, key: str, values: list[str]) -> Counter[str]:
    index, counts = ranking.index, Counter[str]()
    if key == "module":
        scope = Scope(ranking.generation, index, is_listing=ranking.reading.words is None)
        for value in values:
            counts[fold(value)] = index.count(
                within(ranking.matching, scope.query(Filter(key, value, 0)))
            )
        return counts
    prefix = {"package": scopes.PACKAGE, "kind": scopes.KIND, "language": scopes.LANGUAGE}[key]
    for term, count in index.engine.terms(SCOPE, prefix, ranking.matching):
        value = term.removeprefix(prefix)
        counts[_KIND_FACETS.get(value, value) if key == "kind" else value] += count
    return counts


def _count(hits: Sequence[Hit], key: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for hit in hits:
        if key == "kind":
            counts[_KIND_FACETS.get(hit.kind, hit.kind)] += 1
        elif key == "language":
            counts[hit.language] += 1
        elif key == "package":
            counts.update({fold(package) for package, _ in hit._exporters()})
        else:
            names = [fold(module) for _, module in hit._exporters()]
            counts.update({n[: end.start()] for n in names for end in re.finditer(r"\.|::|$", n)})
    return counts


def active_filters(reading: Reading) -> list[Choice]:
    """Return each filter, with the query that lacks it."""
    choices = []
    filters = (f for f in reading.required + reading.excluded if f.position != IMPLIED)
    for wanted in sorted(filters, key=lambda f: f.position):
        before, after = reading.text[: wanted.position], reading.text[wanted.position :]
        written, *rest = after.split(maxsplit=1)
        choices.append(Choice(written, 0, " ".join([*before.split(), *rest])))
    return choices


def cloud(ranking: Ranking, best: Sequence[Hit]) -> list[Choice]:
    """Weigh a word by how high the hits that have it rank, and by how rare it is elsewhere.

    Beside a type, words are looked for in names, so they come from names there.
    """
    reading, index = ranking.reading, ranking.index
    context = index.contexts["description" if reading.type_text is None else "partial"]
    asked = {term for word in leaves(reading.words) for term in context.analyzer.terms(word.text)}
    weights: dict[str, float] = {}
    spellings: dict[str, str] = {}
    entries = [hit for hit in best if hit.kind != SECTION and not reading.asks_for_instances]
    for rank, hit in enumerate(entries):
        words = re.findall(r"\b[a-z]{3,}\b", hit.summary.lower())
        if reading.type_text is not None:
            words = [part for part in context.analyzer.terms(hit.name) if len(part) > 2]
        terms = {term: word for word in words for term in context.analyzer.terms(word)}
        for term in terms.keys() - asked:
            spellings.setdefault(term, terms[term])
            weights[term] = weights.get(term, 0) + 1 / log(rank + 3)
    index.engine.expect(weights)
    scored = sorted(
        (weight * min(index.idf(context, term), 7), term) for term, weight in weights.items()
    )
    scored = scored[-_CLOUD_WORDS:]
    choices = []
    for score, term in scored:
        size = 1 + round(
            (_CLOUD_SIZES - 1)
            * log(score / scored[0][0])
            / (log(scored[-1][0] / scored[0][0]) or 1)
        )
        choices.append(Choice(spellings[term], size, reading.with_word(spellings[term])))
    return sorted(choices)
