"""Lets a search of the text index stop early.

The important definitions are its leaders. They come first, and share a term. A common term that is
searched together with that one is read no further than the last leader.
"""

from collections.abc import Callable

from hayoo.index.format.queries import AllOf, BestOf, Fixed, Query, Term

# About one definition in ten has as much.
LEAST_IMPORTANCE = 0.5
LEADER = Term("leader", "yes")
# The field that the text index is sorted by. It is 0 for leaders, and 1 for the rest.
ORDER = "order"


def is_leader(importance: float) -> bool:
    return importance >= LEAST_IMPORTANCE


def narrowed(query: Query, is_common: Callable[[Term], bool]) -> tuple[Query, float]:
    """Let its common terms find only leaders, and return the most that those terms score.

    With 0, the query is as it was.
    """
    if type(query) is AllOf and len(query.parts) == 2 and not query.extras:
        scored, scope = query.parts
        if type(scope) is Fixed and not scope.score:
            scored, most = narrowed(scored, is_common)
            return AllOf([scored, scope], query.but), most
    if type(query) is not BestOf or query.share:
        return query, 0
    parts, most = list[Query](), 0.0
    for part in query.parts:
        if type(part) is Fixed and type(part.query) is Term and is_common(part.query):
            parts.append(Fixed(AllOf([LEADER, part.query]), part.score))
            most = max(most, part.score)
        else:
            parts.append(part)
    return BestOf(parts), most
