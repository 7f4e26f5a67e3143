"""Compares two indexed versions of a package."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from hayoo.answers.address import Address
from hayoo.answers.entry import in_brief
from hayoo.answers.hits import Hit
from hayoo.answers.lookup import Lookup
from hayoo.answers.snapshot import Snapshot
from hayoo.common.errors import HayooError, closest
from hayoo.common.naming import dotted, is_version, version_key
from hayoo.index.format import scopes
from hayoo.index.format.queries import all_of
from hayoo.index.format.sites import Site
from hayoo.model.kinds import SECTION

# By qualified name, with its overloads.
_Entries = dict[str, list[Hit]]


class UnknownVersionError(HayooError):
    """A package, or a version of one, that is not in the index."""


class Change(NamedTuple):
    hit: Hit
    # The declarations that only the old version has, and those that only the new one has.
    before: list[str]
    after: list[str]


class Diff(NamedTuple):
    old: Site
    new: Site
    # A module or class that comes or goes as a whole stands for its members.
    removed: list[Hit]
    changed: list[Change]
    deprecated: list[Hit]
    added: list[Hit]

    def as_dict(self) -> dict[str, Any]:
        return {
            "package": self.new.package,
            "language": self.new.language,
            "old": self.old.version,
            "new": self.new.version,
            "removed": list(map(in_brief, self.removed)),
            "changed": [in_brief(h) | {"before": a, "after": b} for h, a, b in self.changed],
            "deprecated": list(map(in_brief, self.deprecated)),
            "added": list(map(in_brief, self.added)),
        }


def compare(
    snapshot: Snapshot, package: str, old: str, new: str, docs_root: str | None = None
) -> Diff:
    sites = versions_of(snapshot, package)
    old_site, new_site = _at_version(sites, old), _at_version(sites, new)
    before, after = _entries(snapshot, [old_site, new_site], docs_root)
    changed, deprecated = [], []
    for name in sorted(before.keys() & after.keys()):
        was, now = ([hit.declaration for hit in side[name]] for side in (before, after))
        key = after[name][0]._rules.same_types
        change = Change(after[name][0], _only(was, now, key), _only(now, was, key))
        if change.before or change.after:
            changed.append(change)
        if _is_deprecated(after[name]) and not _is_deprecated(before[name]):
            deprecated.append(after[name][0])
    removed = _missing(snapshot, before, after, new_site)
    added = _missing(snapshot, after, before, old_site)
    return Diff(old_site, new_site, removed, changed, deprecated, added)


def versions_of(snapshot: Snapshot, package: str) -> list[Site]:
    every, package = snapshot.generation.sites, package.strip()

    def plain(name: str) -> str:
        return name.lower().replace("_", "-")

    sites = [
        site
        for site in every
        if plain(package) in (plain(site.package), plain(f"{site.language}:{site.package}"))
    ]
    if not sites:
        fix = closest(package, (site.package for site in every))
        hint = f" Did you mean '{fix}'?" if fix else ""
        raise UnknownVersionError(f"No package called '{package}' is indexed.{hint}")
    return sites


def _at_version(sites: list[Site], written: str) -> Site:
    """`1.2` means the newest of `1.2.x`."""
    written = written.strip().removeprefix("v")
    fitting = [site for site in sites if is_version(site.version.removeprefix("v"), written)]
    if not (fitting and written.strip(".")):
        known = ", ".join(sorted({site.version for site in sites if site.version}, key=version_key))
        raise UnknownVersionError(
            f"The index has no {sites[0].package} {written}, but {known or 'one with no version'}. "
            "To keep several versions, index their sources with --keep-versions."
        )
    return max(fitting, key=lambda site: (site.version == written, version_key(site.version)))


def _entries(snapshot: Snapshot, sites: list[Site], docs_root: str | None) -> list[_Entries]:
    generation, index = snapshot.generation, snapshot.text
    unnamed = [index.scope(scopes.KIND, kind) for kind in ("instance", "package", SECTION)]
    query = all_of([index.scope(scopes.PACKAGE, sites[0].package)], but=unnamed)
    found: list[_Entries] = [{} for _ in sites]
    numbers = sorted(index.most_important(query, index.count(query) + 1))
    for number, definition in generation.definitions(numbers):
        for place in definition.places():
            home = generation.site(generation.module(place.module).site)
            for entries in (
                e for e, site in zip(found, sites, strict=True) if site[:3] == home[:3]
            ):
                shown = definition._replace(signature=place.signature or definition.signature)
                hit = snapshot.hit(number, shown, place, docs_root)
                entries.setdefault(hit.qualified_name, []).append(hit)
    return found


def _only(these: list[str], those: list[str], key: Callable[[str], str]) -> list[str]:
    others = set(map(key, those))
    return [text for text in these if key(text) not in others]


def _is_deprecated(overloads: Iterable[Hit]) -> bool:
    return all(hit.deprecated for hit in overloads)


def _missing(snapshot: Snapshot, these: _Entries, those: _Entries, other: Site) -> list[Hit]:
    """Return what the other version lacks. A method that has moved to a base is still there."""
    lacking = {dotted(name): hits[0] for name, hits in these.items() if name not in those}
    found = []
    for name, hit in sorted(lacking.items()):
        owner = dotted(hit.module or "") if hit.kind != "module" else ""
        if hit._definition.parent and not hit._rules.members_belong_to_module:
            owner = dotted(f"{owner}.{hit._definition.parent}").lstrip(".")
        if owner in lacking and owner != name:
            continue
        address = Address(hit.language, other.package, other.version, hit.qualified_name)
        matches = Lookup(snapshot, str(address)).matches(hit.qualified_name)
        if not any(match.way for match in matches):
            found.append(hit)
    return found
