"""Works out which types a class may hold for, so that the sieve can rule rows out by constraints.

It goes by the names of types alone, and so admits all that `types/constraints.py` would.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from hayoo.index.format.typekeys import MEANING_BITS
from hayoo.model.grammar import Term

# A class with instances for more types would take much room, and rule out little.
_MOST_ADMITTED = 150
# None stands for all names.
Names = frozenset[int] | None


class Guards:
    def __init__(
        self, instances: Iterable[tuple[Sequence[Term], Term]], is_documented: Callable[[int], bool]
    ) -> None:
        """`instances` are contexts and heads. Only a class's own page lists all that it has."""
        self._is_documented = is_documented
        self._named: dict[int, set[int]] = defaultdict(set)
        self._for_any_type: dict[int, list[tuple[Sequence[Term], Term]]] = defaultdict(list)
        self._admitted: dict[int, Names] = {}
        for context, head in instances:
            if head[-1][0] >= 0:
                self._named[head[0]].add(head[-1][0] >> MEANING_BITS)
            else:
                self._for_any_type[head[0]].append((context, head[-1]))

    def admitted(self, context: Sequence[Term], variable: int) -> Names:
        """Return the names of the types that a variable may stand for."""
        names = None
        for constraint in context:
            is_on_it = constraint[0] >= 0 and constraint[-1] == [variable]
            if is_on_it and (own := self._of_class(constraint[0])) is not None:
                names = own if names is None else names & own
        return names

    def _of_class(self, head: int) -> Names:
        if head not in self._admitted:
            # Instances may need each other in a circle.
            self._admitted[head] = None
            self._admitted[head] = self._work_out(head)
        return self._admitted[head]

    def _work_out(self, head: int) -> Names:
        names, general = frozenset(self._named.get(head, ())), self._for_any_type.get(head, [])
        if not (names or general) or len(general) > 1 or not self._is_documented(head):
            return None
        for context, subject in general:
            if (further := self.admitted(context, subject[0])) is None:
                return None
            names |= further
        return names if len(names) <= _MOST_ADMITTED else None
