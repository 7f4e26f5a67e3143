"""Makes one definition of each instance. It is listed under its class, its types, and every
re-export of those."""

from collections.abc import Hashable, Iterator
from functools import cache
from typing import NamedTuple

from hayoo.index.map.facts import Template
from hayoo.index.reduce.linker import Linker
from hayoo.index.reduce.placing import Placer
from hayoo.index.reduce.plan import Definition, Draft, Layout, Module

# An instance as one page lists it: its page, position, defining module, source link and type.
ListedInstance = tuple[int, int, str, str, Template]


class _Listing(NamedTuple):
    # The higher, the better a page to show it on.
    score: float
    # The definitions of its class and its types.
    targets: list[int]
    # The site that its source link leads to.
    source_site: int | None
    instance: ListedInstance


def add_instances(
    draft: Draft, instances: list[ListedInstance], linker: Linker, placer: Placer
) -> None:
    layout, definitions = draft.layout, draft.definitions
    numbers = {(module.site, module.name): n for n, module in enumerate(layout.modules)}
    by_name = {(m.language, m.name): m.site for m in reversed(layout.modules)}
    chosen = sorted(_best_listings(layout, instances, linker), key=lambda each: each.instance[:2])
    for _, targets, source_site, (page, position, module, _, _) in chosen:
        here = layout.modules[page]
        # Its rarest type or class is the likeliest to be from the same package.
        rarest = min(
            (definitions[target] for target in targets),
            key=lambda definition: definition.importance,
            default=None,
        )
        guesses = [layout.modules[rarest.places[0].module].site] if rarest else []
        if source_site is not None:
            guesses.insert(0, source_site)
        guesses.insert(len(guesses) * layout.sites[here.site].is_current, here.site)
        known = [site for site in guesses if (site, module) in numbers]
        site = known[0] if known else by_name.get((here.language, module), guesses[0])
        home = (site, module) if module else (here.site, here.name)
        if home not in numbers:
            numbers[home] = len(layout.modules)
            layout.modules.append(Module(*home, "", here.language))
        places, importance = placer.alone(numbers[home], page), rarest.importance if rarest else 0
        definitions.append(Definition(page, position, True, places, importance, len(definitions)))


def _best_listings(
    layout: Layout, instances: list[ListedInstance], linker: Linker
) -> Iterator[_Listing]:
    site_of = cache(lambda site, source: linker.finder.follow(site, source)[0] if source else None)
    found: dict[Hashable, dict[int | None, _Listing]] = {}
    for instance in instances:
        page, _, module, source, template = instance
        here = layout.modules[page]
        targets = [
            linker.definition(page, link) if link else None for _, link in template.constructors
        ]
        names = [name.rpartition(".")[2] for name, _ in template.constructors]
        older_site = None if layout.sites[here.site].is_current else here.site
        # Where it is defined settles which namesakes it is about. Failing that, links do.
        alike = found.setdefault((template.json, *names, module or tuple(targets), older_site), {})
        score, site = (
            layout.module_scores[page] + 100 * (here.name == module),
            site_of(here.site, source),
        )
        if site not in alike or score > alike[site].score:
            alike[site] = _Listing(score, [t for t in targets if t is not None], site, instance)
    for alike in found.values():
        # A package and its fork have modules of one name, and only their sources tell them apart.
        with_source = [listing for site, listing in alike.items() if site is not None]
        if len(with_source) > 1:
            yield from with_source
        else:
            yield max(alike.values(), key=lambda listing: listing.score)
