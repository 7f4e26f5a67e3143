"""Writes, for each type or field, all the types whose members it has: bases, traits and so on."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from hayoo.common.naming import dotted
from hayoo.index.config import Config
from hayoo.index.format.generation import Ancestor
from hayoo.index.format.tables import write_keyed_table
from hayoo.index.reduce.linker import Linker
from hayoo.index.reduce.plan import Declaration, Place, Plan
from hayoo.languages import language

_FURTHEST = 8


def write_ancestors(plan: Plan, config: Config, folder: Path) -> dict[str, Any]:
    declarations, fields, found = plan.declarations(), plan.fields(), {}
    if (heirs := [each for each in declarations if each.bases]) or fields:
        types = _Types(plan, declarations)
        found = {each.definition.number: types.ancestors(each) for each in heirs}
        found |= {each.definition.number: list(types.of_field(each)) for each in fields}
    stored = [(number, msgspec.json.encode(found[number])) for number in sorted(found)]
    write_keyed_table(str(folder / "ancestors"), stored)
    return {}


class _Types:
    def __init__(self, plan: Plan, declarations: list[Declaration]) -> None:
        self._modules, self._linker = plan.modules, Linker(plan.layout, plan.anchors)
        self._by_number = {each.definition.number: each for each in declarations}
        self._by_name: dict[tuple[str, str], list[Declaration]] = {}
        for each in declarations:
            key = self._modules[each.definition.page].language, each.name
            self._by_name.setdefault(key, []).append(each)
        self._listed = cache(lambda number: list(self._find_bases(self._by_number[number])))
        self._bases, self._above = cache(self._direct_bases), cache(self._all_above)

    def ancestors(self, heir: Declaration) -> list[Ancestor]:
        """Go outwards step by step, so that each is reached by its shortest way."""
        found, seen = [], {heir.definition.number}
        latest = [("", heir)]
        for distance in range(1, _FURTHEST + 1):
            latest, earlier = [], latest
            for first_relation, child in earlier:
                for relation, base in self._bases(child.definition.number):
                    if base.definition.number not in seen:
                        seen.add(base.definition.number)
                        latest.append((first_relation or relation, base))
            found += [Ancestor(self._paths(base)[0], distance, how) for how, base in latest]
        return found

    def of_field(self, field: Declaration) -> Iterator[Ancestor]:
        """These come after all the ancestors of any type that has the field's name."""
        for relation, its_type in self._find_bases(field):
            how = f"{field.name} {relation}"
            yield Ancestor(self._paths(its_type)[0], _FURTHEST + 1, how)
            for each in self.ancestors(its_type):
                further = f"{how} {its_type.name}; {each.relation}"
                yield Ancestor(each.path, _FURTHEST + 1 + each.distance, further)

    def _direct_bases(self, number: int) -> list[tuple[str, Declaration]]:
        """A page may list a base's base too, which must not tie with the base that overrides it."""
        listed, indirect = self._listed(number), set()
        for relation, base in listed:
            above = self._above(base.definition.number, relation)
            # Types in a circle would all hide each other.
            if base.definition.number not in above:
                indirect |= {(relation, each) for each in above}
        return [(how, e) for how, e in listed if (how, e.definition.number) not in indirect]

    def _all_above(self, number: int, relation: str) -> set[int]:
        found: set[int] = set()
        waiting = [number]
        while waiting:
            bases = {
                e.definition.number for how, e in self._listed(waiting.pop()) if how == relation
            }
            waiting += bases - found
            found |= bases
        return found

    def _paths(self, declared: Declaration) -> list[str]:
        modules = (self._modules[place.module].name for place in declared.definition.places)
        parts = ([module, declared.parent, declared.name] for module in modules)
        return [dotted(".".join(filter(None, each))) for each in parts]

    def _find_bases(self, heir: Declaration) -> Iterator[tuple[str, Declaration]]:
        for relation, name, href in heir.bases:
            linked = self._linker.definition(heir.definition.page, href) if href else None
            base = None if linked is None else self._by_number.get(linked)
            if base := base or self._beside_link(heir, name, href) or self._named(heir, name, href):
                yield relation, base

    def _beside_link(self, heir: Declaration, written: str, href: str) -> Declaration | None:
        """A link may lead to the page of a type's members, and the type be on its module's."""
        page = self._linker.page(heir.definition.page, href) if href else None
        if page is None:
            return None
        linked = self._modules[page]
        for each in self._by_name.get((linked.language, dotted(written).rpartition(".")[2]), ()):
            there = self._modules[each.definition.page]
            if (there.site, there.name, each.parent) == (linked.site, linked.name, ""):
                return each
        return None

    def _named(self, heir: Declaration, written: str, href: str) -> Declaration | None:
        """With no live link, it is the nearest namesake that the dead link or the path fits."""
        here = self._modules[heir.definition.page]
        path = dotted(re.split(r"[<\[(]", written)[0].strip())
        first, name = path.partition(".")[0], path.rpartition(".")[2]
        *folders, file = re.split("[?#]", href)[0].split("/")
        may_be_near = "://" not in href

        def likeness(place: Place) -> int:
            """A link to a published copy has the same file, and some of the same folders."""
            *its_folders, its_file = self._modules[place.page].file.split("/")
            return len({*folders} & {*its_folders}) if its_file == file else 0

        def fit(other: Declaration) -> tuple[int, ...]:
            paths, there = self._paths(other), self._modules[other.definition.page]
            # `flask.app.Flask` may be documented as `flask.Flask`.
            is_same_root = first != name and any(each.startswith(f"{first}.") for each in paths)
            linked = max(map(likeness, other.definition.places))
            if first != name:
                return any(f".{each}".endswith(f".{path}") for each in paths), linked, is_same_root
            is_built_in = there.name in language(there.language).always_imported
            is_beside, is_same_site = there.name == here.name, there.site == here.site
            return linked, may_be_near and is_beside, is_built_in, may_be_near and is_same_site

        namesakes = (
            each for each in self._by_name.get((here.language, name), ()) if each is not heir
        )
        best = max(namesakes, key=lambda e: (fit(e), e.definition.importance), default=None)
        return best if best and any(fit(best)) else None
