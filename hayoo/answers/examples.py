"""Example queries from this index. Each has been tried, and a form that has none is left out."""

from itertools import islice
from typing import NamedTuple

from hayoo.answers.advice import Offer
from hayoo.answers.example_forms import HELP, START, Form
from hayoo.answers.snapshot import Snapshot
from hayoo.answers.specimens import Specimens
from hayoo.common.errors import QueryError
from hayoo.index.format import scopes

# For each example.
_MOST_TRIED = 6


class Row(NamedTuple):
    queries: list[str]
    meaning: str


def examples(snapshot: Snapshot) -> list[Offer]:
    """Return one for each of the main ways to search."""
    rows = _rows(Specimens(snapshot), START)
    return [Offer(row.queries[0], row.meaning) for row in rows]


def syntax(snapshot: Snapshot) -> dict[str, list[Row]]:
    """Return the whole query language, under headings."""
    specimens = Specimens(snapshot)
    return {title: rows for title, forms in HELP.items() if (rows := _rows(specimens, forms))}


def kinds(snapshot: Snapshot) -> list[str]:
    return sorted(Specimens(snapshot).commonest(scopes.KIND))


def _rows(specimens: Specimens, forms: list[Form]) -> list[Row]:
    rows = (Row(_queries(specimens, form), form.meaning) for form in forms)
    return [row for row in rows if row.queries]


def _queries(specimens: Specimens, form: Form) -> list[str]:
    queries: list[str] = []
    for source in specimens.by_language if form.is_per_language else [specimens]:
        for draw in form.draws:
            tried = islice(draw(source), _MOST_TRIED)
            queries += islice((q for q in tried if _illustrates(source.snapshot, q, form)), 1)
    return list(dict.fromkeys(queries))


def _illustrates(snapshot: Snapshot, query: str, form: Form) -> bool:
    """Hits that come with a notice were found in some other way than the example claims."""
    try:
        ranking, corrected, _, notices = snapshot.find(query, 1)
    except QueryError:
        return False
    is_as_meant = bool(corrected) if form.is_misspelt else not notices
    return bool(ranking.hits) and is_as_meant and form.read_as in ("", ranking.reading.label)
