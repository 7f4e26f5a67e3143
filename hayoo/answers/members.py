"""What a package, a module and a type list: its modules, its own names, or its members."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from hayoo.answers.hits import Hit
from hayoo.answers.lookup import paths_of
from hayoo.answers.snapshot import Snapshot
from hayoo.common.naming import dotted
from hayoo.index.format import fields, scopes
from hayoo.index.format.generation import Generation, Place, StoredDefinition
from hayoo.index.format.queries import Query, all_of, any_of
from hayoo.index.format.sites import Site
from hayoo.model.kinds import KIND_GROUPS, SECTION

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
# The groups of a type's members that are not inherited.
OWN, REPEATED = "members", "implemented"
_Found = tuple[int, StoredDefinition, Place]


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


def modules_in(snapshot: Snapshot, site: Site, docs_root: str | None) -> list[Member]:
    generation, index = snapshot.generation, snapshot.text
    sites = _folders_of(generation, site)
    query = all_of([index.scope(scopes.KIND, "module"), index.scope(scopes.PACKAGE, site.package)])
    found = _placed(snapshot, query, lambda _, at: generation.module(at.module).site in sites)
    return [Member("modules", hit) for hit in _in_order(snapshot, found, docs_root)]


def members_of(
    snapshot: Snapshot, site: Site, module: str, docs_root: str | None = None
) -> list[Member]:
    """List them group by group, the most important first and the deprecated last.

    A method is left to its class, unless its language imports it from the module.
    """
    hits = _in_order(snapshot, _own_definitions(snapshot, site, module), docs_root)
    members = (Member(_group(hit._definition), hit) for hit in hits)
    return sorted(members, key=lambda member: GROUPS.index(member.group))


def members_of_type(snapshot: Snapshot, owner: Hit, docs_root: str | None) -> list[Member]:
    """List its own, then those that only repeat another's, then what it has from each base."""
    paths = paths_of(snapshot.generation, owner._definition, owner._place)
    held = next(filter(None, (list(_held_by(snapshot, owner, path)) for path in paths)), [])
    own = _in_order(snapshot, held, docs_root)
    members = [Member(REPEATED if hit._definition.is_minor else OWN, hit) for hit in own]
    members.sort(key=lambda member: member.group != OWN)
    for base in snapshot.generation.ancestors(owner._scored.number):
        hidden = {member.hit.name for member in members}
        inherited = _in_order(snapshot, _held_by(snapshot, owner, base.path), docs_root)
        members += [
            Member(f"{base.relation} {base.path}", hit)
            for hit in inherited
            if hit.name not in hidden and hit.kind != "constructor" and not hit._definition.is_minor
        ]
    return members


def _in_order(snapshot: Snapshot, found: Iterable[_Found], docs_root: str | None) -> list[Hit]:
    hits = [snapshot.hit(*each, docs_root) for each in found]
    return sorted(
        hits, key=lambda h: (bool(h.deprecated), h.name[:1] == "_", -h.score, h._scored.number)
    )


def _held_by(snapshot: Snapshot, owner: Hit, path: str) -> Iterator[_Found]:
    """Yield the members of the type with this path: the owner itself, or one of its bases."""
    generation, index = snapshot.generation, snapshot.text
    if owner._rules.members_belong_to_module:
        query = index.scope(scopes.MODULE, owner.module or "")
    else:
        query = all_of([index.scope(scopes.MODULE_ENDING, f"{path}."), index.scope(scopes.MEMBER)])

    def is_held(definition: StoredDefinition, place: Place) -> bool:
        module = generation.module(place.module)
        site = generation.site(module.site)
        is_same_package = site.package == owner.package
        return (
            dotted(f"{module.name}.{definition.parent}").lstrip(".") == path
            and module.language == owner.language
            and (site.version == owner._site.version if is_same_package else site.is_current)
        )

    return _placed(snapshot, query, is_held)


def _own_definitions(snapshot: Snapshot, site: Site, module: str) -> Iterator[_Found]:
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

    return _placed(snapshot, query, is_listed)


def _placed(
    snapshot: Snapshot, query: Query, is_listed: Callable[[StoredDefinition, Place], bool]
) -> Iterator[_Found]:
    """Yield all that a query finds, each at the first of its places that passes the test."""
    numbers = snapshot.text.most_important(query, snapshot.text.count(query) + 1)
    for number, definition in snapshot.generation.definitions(numbers):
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
