"""Works out which types a class may hold for, so that the sieve can rule rows out by constraints.

It goes by the names of types alone, and so admits all that `types/constraints.py` would. It may
refuse more only where that gives up, at its limits.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, reduce

from hayoo.index.format.typekeys import MEANING_BITS
from hayoo.index.reduce.meanings import Meanings
from hayoo.model.grammar import Term

# The names of the types that a variable may stand for.
Guard = frozenset[int]
# A longer list would be slow to read with its class, and rule out little.
_MOST_LISTED = 200
_MOST_FOR_ANY_TYPE = 3
# A context and a head.
Instance = tuple[Sequence[Term], Term]


class Guards:
    def __init__(self, instances: Iterable[Instance], meanings: Meanings) -> None:
        self._meaning = meaning = meanings.meaning
        self._instances: dict[int, list[Instance]] = defaultdict(list)
        for context, head in instances:
            # Only a class's own page lists all that it has.
            if meaning(head[0]).kind:
                self._instances[head[0]].append((context, head))
        # By class, one for each of its arguments but the last, from the last of those back.
        self.leading = {head: _leading(listed) for head, listed in self._instances.items()}
        self._last: dict[int, Guard | None] = {}
        self._common = cache(frozenset[int].intersection)

    def on(self, context: Sequence[Term], variable: int) -> list[Guard]:
        alone, guards = [variable], []
        for constraint in context:
            if constraint[0] >= 0 and constraint[-1] == alone:
                guards.append(self._on_last(constraint[0]))
            if len(constraint) > 2:
                pairs = zip(constraint[-2:0:-1], self.leading.get(constraint[0], ()), strict=False)
                guards += [guard for argument, guard in pairs if argument == alone]
        return [guard for guard in guards if guard is not None]

    def together(self, guards: Sequence[Guard]) -> Guard:
        return reduce(self._common, guards)

    def _on_last(self, head: int) -> Guard | None:
        if head not in self._last:
            # Instances may need each other in a circle.
            self._last[head] = None
            if head in self._instances:
                self._last[head] = self._admitted(self._instances[head])
            elif declared := self._meaning(head).superclasses:
                self._last[head] = self._admitted([(declared[1:], declared[0])])
        return self._last[head]

    def _admitted(self, instances: list[Instance]) -> Guard | None:
        names = frozenset(head[-1][0] >> MEANING_BITS for _, head in instances if head[-1][0] >= 0)
        for_any_type = [(context, head[-1]) for context, head in instances if head[-1][0] < 0]
        if len(for_any_type) > _MOST_FOR_ANY_TYPE:
            return None
        for context, subject in for_any_type:
            if not (further := self.on(context, subject[0])):
                return None
            # Many classes only stand for another, and can share its guard.
            names = names | self.together(further) if names else self.together(further)
        return names


def _leading(instances: list[Instance]) -> list[Guard | None]:
    guards: list[Guard | None] = []
    for arguments in zip(*(head[-2:0:-1] for _, head in instances), strict=False):
        names = frozenset(argument[0] >> MEANING_BITS for argument in arguments)
        guards.append(names if min(names) >= 0 and len(names) <= _MOST_LISTED else None)
    return guards
