"""Makes the plan: merges re-exports, follows `module X` lines, and ranks."""

from array import array
from collections import Counter
from collections.abc import Hashable, Iterator

import numpy as np

from hayoo.index.config import Ranking
from hayoo.index.facts import Template
from hayoo.index.identity import Definition, Sighting, merge, sightings_of
from hayoo.index.importance import Floats, Patterns, by_group, combine, log_scale, page_rank
from hayoo.index.parts import PagePart
from hayoo.index.plan import Input, Linker, Module, Place, Plan, PlannedHit
from hayoo.index.sites import Site, plain_anchor
from hayoo.languages import CONTAINERS, HASKELL, SECTION, dotted

# A sighting of an instance: its page, position, defining module, source link and type.
_Instance = tuple[int, int, str, str, Template]
# When choosing the module to show a hit under, beside the weights of importance.
_DEFINING_PACKAGE = 2.0
_OLDER_VERSION = 50
_PER_LEVEL = 0.12
_PER_LETTER = 0.002


def make_plan(sites: list[Site], inputs: list[Input], ranking: Ranking) -> Plan:
    return _Planner(Plan(sites, inputs), ranking).plan


class _Planner:
    def __init__(self, plan: Plan, ranking: Ranking) -> None:
        self.plan = plan
        self.weights = ranking.importance
        self.ranking = ranking
        self.instances: list[_Instance] = []
        self.reexports: list[tuple[int, str]] = []
        self.page_factors: list[float] = []
        sightings = self.read()
        self.linker = Linker(plan)
        self.deprecated = {s.page for s in sightings if s.kind == "module" and s.is_deprecated}
        definitions = merge(sightings, self.linker)
        self.site_ranks = self.rank_sites(sightings, definitions)
        plan.site_ranks = self.site_ranks.tolist()
        self.module_signals = self.judge_modules()
        self.module_scores = self.score_modules()
        self.exporters = self.follow_reexports()
        placed = sorted(map(self.place, definitions), key=lambda p: (p[0].page, p[0].position))
        for number, (hit, definition) in enumerate(placed):
            plan.hits.append(hit)
            for seen in definition.sightings:
                plan.anchors[seen.page].setdefault(plain_anchor(seen.anchor), number)
        self.rank_entries([definition.sightings for _, definition in placed])
        self.add_instances()

    def lay_out(self) -> Iterator[PagePart]:
        plan = self.plan
        for source in plan.inputs:
            plan.starts.append(len(plan.modules))
            anchors: dict[str, dict[str, int]] = {}
            for file, page in source.pages(plan.sites[source.site].package):
                path = source.prefix + file
                plan.modules.append(Module(source.site, page.module, path, page.language))
                plan.anchors.append(anchors.setdefault(file, {}))
                self.page_factors.append(source.files[file])
                yield page
        plan.starts.append(len(plan.modules))

    def read(self) -> list[Sighting]:
        sightings = []
        pool: dict[str, str] = {}
        templates: dict[Template, Template] = {}
        for number, page in enumerate(self.lay_out()):
            sightings += sightings_of(number, page, pool)
            self.reexports += [(number, href) for _, href in page.reexports]
            for position, (instance, template) in enumerate(page.instances):
                is_orphan = instance.anchor.startswith("section.")
                module = page.module if is_orphan else instance.module
                module = pool.setdefault(module, module)
                source = instance.source.partition("#")[0]
                template = templates.setdefault(template, template)
                self.instances.append(
                    (number, position, module, pool.setdefault(source, source), template)
                )
        return sightings

    def rank_sites(self, sightings: list[Sighting], definitions: list[Definition]) -> Floats:
        """A package votes for those that it links to, and those that it re-exports from."""
        modules = self.plan.modules
        links: Counter[tuple[int, int]] = Counter()
        for seen in sightings:
            for href in seen.links:
                if "/" in href and (target := self.linker.page(seen.page, href)[0]) is not None:
                    links[modules[seen.page].site, modules[target].site] += 1
        for definition in definitions:
            if definition.site is not None:
                links.update((modules[s.page].site, definition.site) for s in definition.sightings)
        edges = [(a, b, np.log1p(count)) for (a, b), count in links.items() if a != b]
        sources, targets, weights = np.array(edges).reshape(-1, 3).T
        rank = page_rank(sources, targets, weights, np.ones(len(self.plan.sites)))
        return by_group(log_scale, rank, [site.language for site in self.plan.sites])

    def judge_modules(self) -> dict[str, Floats]:
        modules, sites = self.plan.modules, self.plan.sites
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
        modules = self.plan.modules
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
            - _OLDER_VERSION * (not self.plan.sites[module.site].is_current)
            for module, score in zip(self.plan.modules, np.asarray(scores).tolist(), strict=True)
        ]

    def follow_reexports(self) -> dict[int, list[int]]:
        """For each module, find all that re-export it whole, directly or not."""
        direct: dict[int, set[int]] = {}
        for page, href in self.reexports:
            if (target := self.linker.page(page, href)[0]) is not None:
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

    def place(self, definition: Definition) -> tuple[PlannedHit, Definition]:
        modules = self.plan.modules

        def order(module: int) -> tuple[float, int]:
            is_defining = modules[module].site == definition.site
            return -self.module_scores[module] - _DEFINING_PACKAGE * is_defining, module

        sightings = definition.sightings
        if len(sightings) > 1:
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
        return PlannedHit(own.page, own.position, False, ordered), definition

    def rank_entries(self, sightings: list[list[Sighting]]) -> None:
        hits, modules = self.plan.hits, self.plan.modules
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
        packages = [len({modules[seen.page].site for seen in group}) for group in sightings]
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
        modules = self.plan.modules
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
        site = self.plan.modules[page].site
        return None if self.plan.sites[site].is_current else site

    def add_instances(self) -> None:
        """An instance is listed under its class, its types, and every re-export of those."""
        plan = self.plan
        found: dict[Hashable, tuple[float, list[int], _Instance]] = {}
        for instance in self.instances:
            page, _, module, _, template = instance
            targets = [
                self.linker.hit(page, link) if link else None for _, link in template.constructors
            ]
            names = [name.rpartition(".")[2] for name, _ in template.constructors]
            # Where it is defined settles which namesakes it is about. Failing that, links do.
            key = template.json, *names, module or tuple(targets), self._older_site(page)
            score = self.module_scores[page] + 100 * (plan.modules[page].name == module)
            if key not in found or score > found[key][0]:
                found[key] = score, [target for target in targets if target is not None], instance
        numbers = {(module.site, module.name): n for n, module in enumerate(plan.modules)}
        by_name = {m.name: m.site for m in reversed(plan.modules) if m.language == HASKELL}
        for _, types, (page, position, module, source, _) in found.values():
            here = plan.modules[page]
            # Its rarest type or class is the likeliest to be from the same package.
            rarest = min(
                (plan.hits[t] for t in types), key=lambda hit: hit.importance, default=None
            )
            guesses = [plan.modules[rarest.places[0].module].site] if rarest else []
            if source and (linked := self.linker.finder.follow(here.site, source)[0]) is not None:
                guesses.insert(0, linked)
            guesses.insert(len(guesses) * plan.sites[here.site].is_current, here.site)
            known = [site for site in guesses if (site, module) in numbers]
            site = known[0] if known else by_name.get(module, guesses[0])
            home = (site, module) if module else (here.site, here.name)
            if home not in numbers:
                numbers[home] = len(plan.modules)
                plan.modules.append(Module(*home, "", HASKELL))
            importance = rarest.importance if rarest else 0
            plan.hits.append(
                PlannedHit(page, position, True, [Place(numbers[home], page)], importance)
            )
