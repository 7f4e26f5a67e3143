"""Makes the plan: merges re-exports, follows `module X` lines, and ranks."""

from array import array
from collections import Counter
from collections.abc import Hashable, Iterator
from functools import cache
from itertools import chain, groupby
from operator import attrgetter
from typing import Any

import numpy as np

from hayoo.index.config import Ranking
from hayoo.index.format.sites import Site, plain_anchor
from hayoo.index.map.facts import Facts, Template
from hayoo.index.map.parts import Input, PagePart
from hayoo.index.reduce.identity import Definition, Sighting, merge, sightings_of
from hayoo.index.reduce.importance import Floats, Patterns, by_group, combine, log_scale, page_rank
from hayoo.index.reduce.linker import Linker
from hayoo.index.reduce.plan import Declaration, Draft, Layout, Module, Place, PlannedHit
from hayoo.model.kinds import CONTAINERS, HASKELL, SECTION, dotted
from hayoo.readers.entries import Entry

# A sighting of an instance: its page, position, defining module, source link and type.
_Instance = tuple[int, int, str, str, Template]
# When choosing the module to show a hit under, beside the weights of importance.
_DEFINING_PACKAGE = 2.0
_OLDER_VERSION = 50
_PER_LEVEL = 0.12
_PER_LETTER = 0.002


def make_plan(sites: list[Site], inputs: list[Input], ranking: Ranking) -> Draft:
    return _Planner(Layout(sites, inputs), ranking).draft


class _Planner:
    def __init__(self, layout: Layout, ranking: Ranking) -> None:
        self.layout, self.draft = layout, Draft(layout)
        self.weights = ranking.importance
        self.ranking = ranking
        self.instances: list[_Instance] = []
        self.reexports: list[tuple[int, str]] = []
        self.page_factors: list[float] = []
        # Most hits have one place, which they can share with their neighbours.
        self.alone = cache(lambda module, page: (Place(module, page),))
        sightings = self.read()
        self.linker = Linker(layout, self.draft.anchors.__getitem__)
        self.deprecated = {s.page for s in sightings if s.kind == "module" and s.is_deprecated}
        definitions = merge(sightings, self.linker)
        self.site_ranks = self.rank_sites(sightings, definitions)
        del sightings
        layout.site_ranks = self.site_ranks.tolist()
        self.module_signals = self.judge_modules()
        self.module_scores = self.score_modules()
        self.exporters = self.follow_reexports()
        self.rank_entries(self.add_definitions(definitions))
        del definitions
        self.add_instances()

    def add_definitions(self, definitions: list[Definition]) -> list[list[Sighting]]:
        """Return the sightings of each hit, its own first."""
        draft = self.draft
        hits = list(map(self.place, definitions))
        order = np.lexsort(([hit.position for hit in hits], [hit.page for hit in hits])).tolist()
        draft.hits += [hits[n] for n in order]
        sightings = [definitions[n].sightings for n in order]
        for number, (hit, group) in enumerate(zip(draft.hits, sightings, strict=True)):
            hit.number = number
            for seen in group:
                draft.anchors[seen.page].setdefault(plain_anchor(seen.anchor), number)
            if group[0].is_declaration and group[0].kind not in (*CONTAINERS, "macro"):
                draft.declarations.append(Declaration(hit, group[0].name, group[0].kind))
        return sightings

    def lay_out(self) -> Iterator[PagePart]:
        layout = self.layout
        for source in layout.inputs:
            layout.starts.append(len(layout.modules))
            anchors: dict[str, dict[str, int]] = {}
            for file, stands_in, page in source.pages(PagePart):
                path = source.prefix + file
                layout.modules.append(Module(source.site, page.module, path, page.language))
                self.draft.anchors.append(anchors.setdefault(file, {}))
                self.page_factors.append(source.files[file])
                if stands_in:
                    page.entries.append(Entry("", "package"))
                    page.facts.append(Facts(0, 0, (), ()))
                yield page
        layout.starts.append(len(layout.modules))

    def read(self) -> list[Sighting]:
        sightings: list[Sighting] = []
        pool: dict[Any, Any] = {}
        for number, page in enumerate(self.lay_out()):
            sightings += sightings_of(number, page, pool)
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
        return sightings

    def rank_sites(self, sightings: list[Sighting], definitions: list[Definition]) -> Floats:
        """A package votes for those that it links to, and those that it re-exports from."""
        modules = self.layout.modules
        links: Counter[tuple[int, int]] = Counter()
        for page, group in groupby(sightings, attrgetter("page")):
            for href, count in Counter(chain.from_iterable(seen.links for seen in group)).items():
                if "/" in href and (target := self.linker.page(page, href)) is not None:
                    links[modules[page].site, modules[target].site] += count
        links.update(
            (modules[seen.page].site, definition.site)
            for definition in definitions
            if definition.site is not None
            for seen in definition.sightings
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

    def place(self, definition: Definition) -> PlannedHit:
        modules, sightings = self.layout.modules, definition.sightings
        if len(sightings) == 1 and (page := sightings[0].page) not in self.exporters:
            return PlannedHit(page, sightings[0].position, False, self.alone(page, page))

        def order(module: int) -> tuple[float, int]:
            is_defining = modules[module].site == definition.site
            return -self.module_scores[module] - _DEFINING_PACKAGE * is_defining, module

        sightings.sort(key=lambda seen: (seen.is_minor, order(seen.page)))
        own = sightings[0]
        places = {
            seen.page: Place(
                seen.page,
                seen.page,
                None if seen.anchor == own.anchor else seen.anchor,
                None if seen.signature == own.signature else seen.signature,
            )
            for seen in sightings
        }
        for seen in sightings if own.anchor else ():
            for module in self.exporters.get(seen.page, ()):
                places.setdefault(module, Place(module, seen.page, places[seen.page].anchor))
        minor = {seen.page for seen in sightings if seen.is_minor}
        ordered = [places[m] for m in sorted(places, key=lambda m: (m in minor, order(m)))]
        return PlannedHit(own.page, own.position, False, tuple(ordered))

    def rank_entries(self, sightings: list[list[Sighting]]) -> None:
        hits, modules = self.draft.hits, self.layout.modules
        own = [seen[0] for seen in sightings]
        sources, targets = array("i"), array("i")
        for number, seen in enumerate(own):
            for href in seen.links:
                if (target := self.linker.hit(seen.page, href)) not in (None, number):
                    sources.append(number)
                    targets.append(target or 0)
        home = np.array([hit.places[0].module for hit in hits])
        site = np.array([module.site for module in modules])[home]
        # Each package has one vote, so that a generated binding does not outvote the rest.
        start = 1 / np.maximum(np.bincount(site), 100)[site]
        rank = page_rank(sources, targets, np.ones(len(sources)), start)
        languages = [modules[seen.page].language for seen in own]
        rank = by_group(lambda r: log_scale(np.maximum(r, np.quantile(r, 0.75))), rank, languages)
        signals = {name: values[home] for name, values in self.module_signals.items()}
        signals["deprecated"] = np.maximum(signals["deprecated"], [s.is_deprecated for s in own])
        packages = [len(g) == 1 or len({modules[seen.page].site for seen in g}) for g in sightings]
        importance = combine(
            {
                **signals,
                "entry_rank": np.maximum(rank, (rank + self.owner_ranks(own, rank)) / 2),
                "reexports": log_scale(np.array(packages, float)),
                "undocumented": [not seen.doc for seen in own],
                "long_name": np.minimum([len(s.name) * (s.kind != SECTION) for s in own], 40) / 40,
                "member": [seen.kind in ("field", "constructor", "pattern") for seen in own],
                "container": [seen.kind in CONTAINERS for seen in own],
            },
            self.weights,
        )
        shares = {name: settings.share for name, settings in self.ranking.languages.items()}
        for hit, seen, value in zip(hits, own, importance.tolist(), strict=True):
            share = self.ranking.minor_share if seen.is_minor else 1
            share *= shares.get(modules[seen.page].language, 1)
            hit.importance = value * share * self.page_factors[hit.page]

    def owner_ranks(self, own: list[Sighting], rank: Floats) -> Floats:
        """Links lead to `String` far more than to its methods. In Haskell they stand alone."""
        modules = self.layout.modules
        members = [(n, s) for n, s in enumerate(own) if modules[s.page].language != HASKELL]
        owners: dict[tuple[int, str], float] = {}
        for number, seen in members:
            key = seen.page, seen.name.rpartition(".")[2] if seen.kind != "module" else ""
            owners[key] = max(owners.get(key, 0), rank[number])
        ranks = np.zeros(len(own))
        for number, seen in members:
            ranks[number] = owners.get((seen.page, seen.parent.rpartition(".")[2]), rank[number])
        return ranks

    def _older_site(self, page: int) -> int | None:
        site = self.layout.modules[page].site
        return None if self.layout.sites[site].is_current else site

    def add_instances(self) -> None:
        """An instance is listed under its class, its types, and every re-export of those."""
        layout, hits = self.layout, self.draft.hits
        found: dict[Hashable, tuple[float, list[int], _Instance]] = {}
        for instance in self.instances:
            page, _, module, _, template = instance
            targets = [
                self.linker.hit(page, link) if link else None for _, link in template.constructors
            ]
            names = [name.rpartition(".")[2] for name, _ in template.constructors]
            # Where it is defined settles which namesakes it is about. Failing that, links do.
            key = template.json, *names, module or tuple(targets), self._older_site(page)
            score = self.module_scores[page] + 100 * (layout.modules[page].name == module)
            if key not in found or score > found[key][0]:
                found[key] = score, [target for target in targets if target is not None], instance
        numbers = {(module.site, module.name): n for n, module in enumerate(layout.modules)}
        by_name = {m.name: m.site for m in reversed(layout.modules) if m.language == HASKELL}
        for _, types, (page, position, module, source, _) in sorted(
            found.values(), key=lambda f: f[2][:2]
        ):
            here = layout.modules[page]
            # Its rarest type or class is the likeliest to be from the same package.
            rarest = min((hits[t] for t in types), key=lambda hit: hit.importance, default=None)
            guesses = [layout.modules[rarest.places[0].module].site] if rarest else []
            if source and (linked := self.linker.finder.follow(here.site, source)[0]) is not None:
                guesses.insert(0, linked)
            guesses.insert(len(guesses) * layout.sites[here.site].is_current, here.site)
            known = [site for site in guesses if (site, module) in numbers]
            site = known[0] if known else by_name.get(module, guesses[0])
            home = (site, module) if module else (here.site, here.name)
            if home not in numbers:
                numbers[home] = len(layout.modules)
                layout.modules.append(Module(*home, "", HASKELL))
            importance = rarest.importance if rarest else 0
            hits.append(
                PlannedHit(
                    page, position, True, self.alone(numbers[home], page), importance, len(hits)
                )
            )
