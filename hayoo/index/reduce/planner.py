"""Makes the plan: merges re-exports, follows `module X` lines, and ranks."""

from array import array
from collections import Counter
from collections.abc import Iterator
from itertools import chain, groupby
from operator import attrgetter
from typing import Any

import numpy as np
from msgspec.structs import replace

from hayoo.common.naming import ENTRY_SCHEME, dotted
from hayoo.index.config import RankingSettings
from hayoo.index.format.sites import plain_anchor
from hayoo.index.map.facts import Template
from hayoo.index.map.parts import PagePart
from hayoo.index.reduce.citing import Uses
from hayoo.index.reduce.gather_bases import with_bases_gathered
from hayoo.index.reduce.identity import BriefEntry, EntryGroup, brief_entries, merge
from hayoo.index.reduce.importance import Floats, Patterns, by_group, combine, log_scale, page_rank
from hayoo.index.reduce.instances import ListedInstance, add_instances
from hayoo.index.reduce.linker import Linker
from hayoo.index.reduce.placing import Placer
from hayoo.index.reduce.plan import (
    Declaration,
    Definition,
    Draft,
    Layout,
    Module,
    Place,
    with_stand_in,
)
from hayoo.index.reduce.twins import Twins
from hayoo.index.reduce.usefulness import usefulness
from hayoo.index.reduce.version_notes import notes_on
from hayoo.languages import language
from hayoo.model.kinds import CONTAINERS, SECTION

# When choosing the module to show a definition under, beside the weights of importance.
_OLDER_VERSION = 50
_PER_LEVEL = 0.12
_PER_LETTER = 0.002


def make_plan(layout: Layout, ranking: RankingSettings) -> Draft:
    return _Planner(layout, ranking).draft


class _Planner:
    def __init__(self, layout: Layout, ranking: RankingSettings) -> None:
        self.layout, self.draft = layout, Draft(layout)
        self.weights = ranking.importance
        self.ranking = ranking
        self.instances: list[ListedInstance] = []
        self.reexports: list[tuple[int, str]] = []
        self.page_factors: list[float] = []
        self.placer = Placer(layout)
        self.twins = Twins(layout)
        entries = with_bases_gathered(self.read(), layout)
        self.linker = Linker(layout, self.draft.anchors.__getitem__)
        self.deprecated = {s.page for s in entries if s.kind == "module" and s.is_deprecated}
        groups = self.twins.joined(merge(entries, self.linker))
        self.site_ranks = self.rank_sites(entries, groups)
        del entries
        layout.site_ranks = self.site_ranks.tolist()
        self.module_signals = self.judge_modules()
        layout.module_scores = self.score_modules()
        layout.exporters = self.follow_reexports()
        shown = self.add_definitions(groups)
        self.rank_entries(shown)
        own = [same[0] for same in shown]
        del groups, shown
        uses = Uses(self.draft, own, self.linker)
        self.draft.citing = uses.citing
        self.draft.usefulness = usefulness(self.draft, own, uses, ranking.usefulness)
        del own, uses
        add_instances(self.draft, self.instances, self.linker, self.placer)

    def add_definitions(self, groups: list[EntryGroup]) -> list[list[BriefEntry]]:
        """Return the entries of each definition, its own first."""
        draft = self.draft
        definitions = list(map(self.placer.place, groups))
        order = np.lexsort(
            (
                [definition.position for definition in definitions],
                [definition.page for definition in definitions],
            )
        ).tolist()
        for definition, group in zip(definitions, groups, strict=True):
            if group.twins:
                self.borrow(definition, group)
        draft.definitions += [definitions[n] for n in order]
        entries = [groups[n].entries for n in order]
        for number, (definition, same) in enumerate(zip(draft.definitions, entries, strict=True)):
            definition.number = number
            for entry in same:
                draft.anchors[entry.page].setdefault(plain_anchor(entry.anchor), number)
            own = same[0]
            is_type = own.is_declaration and own.kind not in (*CONTAINERS, "macro")
            if is_type or (own.bases and own.signature):
                declared = Declaration(definition, own.name, own.kind, own.parent, own.bases)
                (draft.declarations if is_type else draft.fields).append(declared)
        return entries

    def borrow(self, definition: Definition, group: EntryGroup) -> None:
        """The modules of the code export it too, and the page of the docs shows it for them."""
        own, twin = group.entries[0], group.twins[0].entries[0]
        places = [place for each in group.twins for place in self.placer.place(each).places]
        definition.loan = self.twins.loan(own, group.twins)
        modules = dict.fromkeys(place.module for place in places)
        if (own.parent, own.name) == (twin.parent, twin.name):
            definition.places += tuple(Place(module, own.page) for module in modules)
        group.entries[0] = replace(own, doc=own.doc or twin.doc, bases=own.bases or twin.bases)
        group.entries += [entry for each in group.twins for entry in each.entries]

    def lay_out(self) -> Iterator[PagePart]:
        layout = self.layout
        layout.version_notes = [{} for _ in layout.sites]
        for source in layout.inputs:
            layout.starts.append(len(layout.modules))
            anchors: dict[str, dict[str, int]] = {}
            for file, stands_in, page in source.pages(PagePart):
                path = source.prefix + file
                layout.modules.append(Module(source.site, page.module, path, page.language))
                self.draft.anchors.append(anchors.setdefault(file, {}))
                self.page_factors.append(source.files[file])
                layout.version_notes[source.site].update(notes_on(page))
                yield with_stand_in(page) if stands_in else page
        layout.starts.append(len(layout.modules))

    def read(self) -> list[BriefEntry]:
        entries: list[BriefEntry] = []
        pool: dict[Any, Any] = {}
        for number, page in enumerate(self.lay_out()):
            site = self.layout.sites[self.layout.modules[number].site]
            entries += brief_entries(number, page, site.is_code, pool)
            self.twins.note(number, page)
            self.reexports += [(number, href) for _, href in page.reexports]
            for position, (instance, template) in enumerate(page.instances):
                is_orphan = instance.anchor.startswith("section.")
                module = page.module if is_orphan else instance.module
                module = pool.setdefault(module, module)
                source = instance.source.partition("#")[0]
                template = Template(
                    pool.setdefault(template.json, template.json),
                    tuple(map(pool.setdefault, template.constructors, template.constructors)),
                )
                self.instances.append(
                    (number, position, module, pool.setdefault(source, source), template)
                )
        return entries

    def rank_sites(self, entries: list[BriefEntry], groups: list[EntryGroup]) -> Floats:
        """A package votes for those that it links to, and those that it re-exports from."""
        modules = self.layout.modules
        links: Counter[tuple[int, int]] = Counter()
        for page, same in groupby(entries, attrgetter("page")):
            for href, count in Counter(chain.from_iterable(entry.links for entry in same)).items():
                may_leave = "/" in href or href.startswith(ENTRY_SCHEME)
                if may_leave and (target := self.linker.page(page, href)) is not None:
                    links[modules[page].site, modules[target].site] += count
        links.update(
            (modules[entry.page].site, group.site)
            for group in groups
            if group.site is not None
            for entry in group.entries
        )
        edges = [(a, b, np.log1p(count)) for (a, b), count in links.items() if a != b]
        sources, targets, weights = np.array(edges).reshape(-1, 3).T
        rank = page_rank(sources, targets, weights, np.ones(len(self.layout.sites)))
        return by_group(log_scale, rank, [site.language for site in self.layout.sites])

    def judge_modules(self) -> dict[str, Floats]:
        modules, sites = self.layout.modules, self.layout.sites
        preferred = Patterns(self.ranking.preferred_modules)
        internal = Patterns(dict.fromkeys(self.ranking.internal_modules, 1))
        packages = Patterns(self.ranking.preferred_packages)
        site_of = np.array([module.site for module in modules])
        preference = np.array([preferred.value(module.name) for module in modules])
        package_preference = np.array([packages.value(site.package) for site in sites])[site_of]
        return {
            "package_rank": self.site_ranks[site_of],
            "preferred_package": package_preference,
            # Many a package has its own `Prelude`, and few of them are the one meant.
            "preferred_module": preference * self._first_of_its_name(package_preference),
            "internal": np.array([internal.value(m.name) for m in modules]) * (preference == 0),
            "deprecated": np.array([n in self.deprecated for n in range(len(modules))], float),
        }

    def _first_of_its_name(self, package_preference: Floats) -> Floats:
        modules = self.layout.modules
        names = [(module.language, module.name) for module in modules]
        standing = [self.site_ranks[m.site] + package_preference[n] for n, m in enumerate(modules)]
        best: dict[tuple[str, str], float] = {}
        for name, value in zip(names, standing, strict=True):
            best[name] = max(best.get(name, 0), value)
        return np.array([v == best[name] for name, v in zip(names, standing, strict=True)], float)

    def score_modules(self) -> list[float]:
        """Score each module as a place to import from."""
        scores = sum(self.weights[name] * values for name, values in self.module_signals.items())
        return [
            score
            - _PER_LEVEL * dotted(module.name).count(".")
            - _PER_LETTER * len(module.name)
            - _OLDER_VERSION * (not self.layout.sites[module.site].is_current)
            for module, score in zip(self.layout.modules, np.asarray(scores).tolist(), strict=True)
        ]

    def follow_reexports(self) -> dict[int, list[int]]:
        """For each module, find all that re-export it whole, directly or not."""
        direct: dict[int, set[int]] = {}
        for page, href in self.reexports:
            if (target := self.linker.page(page, href)) is not None:
                direct.setdefault(target, set()).add(page)
        exporters = {}
        for module in direct:
            found, pending = {module}, [module]
            while pending:
                new = direct.get(pending.pop(), set()) - found
                found |= new
                pending += new
            exporters[module] = sorted(found - {module})
        return exporters

    def rank_entries(self, entries: list[list[BriefEntry]]) -> None:
        definitions, modules = self.draft.definitions, self.layout.modules
        own = [entry[0] for entry in entries]
        sources, targets = array("i"), array("i")
        for number, entry in enumerate(own):
            for href in entry.links:
                if (target := self.linker.definition(entry.page, href)) not in (None, number):
                    sources.append(number)
                    targets.append(target or 0)
        home = np.array([definition.places[0].module for definition in definitions])
        site = np.array([module.site for module in modules])[home]
        # Each package has one vote, so that a generated binding does not outvote the rest.
        start = 1 / np.maximum(np.bincount(site), 100)[site]
        rank = page_rank(sources, targets, np.ones(len(sources)), start)
        languages = [modules[entry.page].language for entry in own]
        rank = by_group(lambda r: log_scale(np.maximum(r, np.quantile(r, 0.75))), rank, languages)
        signals = {name: values[home] for name, values in self.module_signals.items()}
        signals["deprecated"] = np.maximum(signals["deprecated"], [s.is_deprecated for s in own])
        packages = [len(g) == 1 or len({modules[entry.page].site for entry in g}) for g in entries]
        importance = combine(
            {
                **signals,
                "entry_rank": np.maximum(rank, (rank + self.owner_ranks(own, rank)) / 2),
                "reexports": log_scale(np.array(packages, float)),
                "undocumented": [not entry.doc for entry in own],
                "long_name": np.minimum([len(s.name) * (s.kind != SECTION) for s in own], 40) / 40,
                "member": [entry.kind in ("field", "constructor", "pattern") for entry in own],
                "container": [entry.kind in CONTAINERS for entry in own],
            },
            self.weights,
        )
        shares = {name: settings.share for name, settings in self.ranking.languages.items()}
        for definition, entry, value in zip(definitions, own, importance.tolist(), strict=True):
            share = self.ranking.minor_share if entry.is_minor else 1
            share *= shares.get(modules[entry.page].language, 1)
            factor = self.page_factors[definition.page]
            if definition.loan:
                factor = min(factor, self.page_factors[definition.loan.lenders[0][0]])
            definition.importance = value * share * factor

    def owner_ranks(self, own: list[BriefEntry], rank: Floats) -> Floats:
        """Links lead to `String` far more than to its methods, unless those stand alone."""
        modules = self.layout.modules
        stand_alone = [language(module.language).members_belong_to_module for module in modules]
        members = [(n, entry) for n, entry in enumerate(own) if not stand_alone[entry.page]]
        owners: dict[tuple[int, str], float] = {}
        for number, entry in members:
            key = entry.page, entry.name.rpartition(".")[2] if entry.kind != "module" else ""
            owners[key] = max(owners.get(key, 0), rank[number])
        ranks = np.zeros(len(own))
        for number, entry in members:
            ranks[number] = owners.get((entry.page, entry.parent.rpartition(".")[2]), rank[number])
        return ranks
