"""What a package and a module list: the one its modules, the other its own types and functions."""

from collections.abc import Iterator
from typing import NamedTuple

from hayoo.answers.hits import Hit
from hayoo.answers.snapshot import Snapshot
from hayoo.common.naming import dotted
from hayoo.index.format import fields, scopes
from hayoo.index.format.generation import Generation, Place, StoredDefinition
from hayoo.index.format.sites import Site
from hayoo.model.kinds import KIND_GROUPS, SECTION
from hayoo.search.scored import ScoredHit
from hayoo.search.text.index import all_of, any_of

# In the order in which they are listed.
GROUPS = ("types", "functions", "other names", "modules")
_TYPE_KINDS = (
    *KIND_GROUPS["type"],
    "class",
    "interface",
    "trait",
    "exception",
    "record",
    "annotation",
    "primitive",
)
_FUNCTION_KINDS = (*KIND_GROUPS["function"], "macro")


class Member(NamedTuple):
    group: str
    hit: Hit


def modules_of(generation: Generation, site: Site) -> dict[str, int]:
    """Return the name and a number of each of a package's modules, in the order of the names."""
    sites = _folders_of(generation, site)
    numbers = {
        module.name: number
        for number, module in enumerate(generation.modules)
        if module.name and module.file and module.site in sites
    }
    return dict(sorted(numbers.items()))


def members_of(
    snapshot: Snapshot, site: Site, module: str, docs_root: str | None = None
) -> list[Member]:
    """List them group by group, the most important first and the deprecated last.

    A method is left to its class, unless its language imports it from the module.
    """
    generation, locator = snapshot.generation, snapshot.locator(docs_root)
    ordered = []
    for number, definition, place in _own_definitions(snapshot, site, module):
        importance, group = generation.importance[number], _group(definition)
        scored = ScoredHit(number, importance, lambda _: [], dict)
        order = GROUPS.index(group), bool(definition.deprecated), -importance, number
        ordered.append((order, Member(group, Hit(generation, scored, definition, place, locator))))
    return [member for _, member in sorted(ordered)]


def _own_definitions(
    snapshot: Snapshot, site: Site, module: str
) -> Iterator[tuple[int, StoredDefinition, Place]]:
    generation, index = snapshot.generation, snapshot.text
    sites = _folders_of(generation, site)
    below = index.starting(fields.SCOPE, scopes.term(scopes.MODULE, f"{module}."))
    submodules = all_of([below, index.scope(scopes.KIND, "module")])
    unlisted = [index.scope(scopes.KIND, kind) for kind in ("instance", "package", SECTION)]
    query = all_of(
        [
            any_of([index.scope(scopes.MODULE, module), submodules]),
            index.scope(scopes.PACKAGE, site.package),
        ],
        but=[index.scope(scopes.MEMBER), *unlisted],
    )

    def is_listed(definition: StoredDefinition, place: Place) -> bool:
        """Terms are blind to case, and do not say which package goes with which module."""
        home = generation.module(place.module)
        if definition.kind == "module":
            return home.site in sites and dotted(definition.name).rpartition(".")[0] == dotted(
                module
            )
        return home.site in sites and home.name == module

    for number in index.most_important(query, index.count(query) + 1):
        definition = generation.definition(number)
        if place := next((p for p in definition.places() if is_listed(definition, p)), None):
            yield number, definition, place


def _folders_of(generation: Generation, site: Site) -> set[int]:
    """Return the sites that have this package, version and language."""
    return {number for number, other in enumerate(generation.sites) if other[:3] == site[:3]}


def _group(definition: StoredDefinition) -> str:
    if definition.kind == "module":
        return "modules"
    if definition.kind in _TYPE_KINDS:
        return "types"
    return "functions" if definition.kind in _FUNCTION_KINDS else "other names"
