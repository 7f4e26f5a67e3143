"""What goes with an entry: what the docs name together with it, and the guides that use it."""

from math import log
from typing import NamedTuple

from hayoo.answers.hits import Hit
from hayoo.answers.snapshot import Snapshot
from hayoo.common.naming import quoted
from hayoo.index.format.citations import FIRST_UNINDEXED, Guide
from hayoo.model.kinds import CONTAINERS
from hayoo.search.hubs import hubs_and_authorities

_MOST_ENTRIES, _MOST_GUIDES = 6, 4
# Its own docs chose their links with it in mind. The others only mention it.
_OWN_DOCS = 3


class GuideLink(NamedTuple):
    title: str
    url: str


class Related(NamedTuple):
    see_also: list[Hit] = []
    guides: list[GuideLink] = []


def related_to(snapshot: Snapshot, overloads: list[Hit], docs_root: str | None) -> Related:
    generation, own = snapshot.generation, [hit._scored.number for hit in overloads]
    if not (cited := generation.citations):
        return Related()
    relevance: dict[int, float] = {hub: 1 for number in own for hub in cited.hubs(number)}
    standing = hubs_and_authorities(cited, relevance | dict.fromkeys(own, _OWN_DOCS))

    def closeness(number: int) -> float:
        """What every page uses, such as `print`, has little to do with any one entry."""
        return standing.authorities[number] / log(2 + len(cited.hubs(number))) ** 2

    entry, see_also = overloads[0]._definition, dict[str, Hit]()
    others = standing.authorities.keys() - own - generation.amendments.removed
    for number, other in generation.definitions(sorted(others, key=lambda n: (-closeness(n), n))):
        # Its type and its members are shown anyway.
        is_shown = other.name == entry.parent or other.parent == entry.name
        if not is_shown and other.kind not in CONTAINERS:
            hit = snapshot.hit(number, other, other.place(0), docs_root)
            see_also.setdefault(hit.qualified_name, hit)
        if len(see_also) == _MOST_ENTRIES:
            break
    links = [
        _link(snapshot, guide, docs_root)
        for hub in sorted(relevance, key=lambda hub: -standing.hubs.get(hub, 0))
        if (guide := cited.guide(hub))
        # The server shows only the indexed pages of a project's own folder.
        and not (hub >= FIRST_UNINDEXED and generation.site(guide.site).is_among_sources)
    ]
    return Related(list(see_also.values()), list(dict.fromkeys(links))[:_MOST_GUIDES])


def _link(snapshot: Snapshot, guide: Guide, docs_root: str | None) -> GuideLink:
    page = snapshot.locator(docs_root).file(guide.site, guide.file)
    title = " › ".join(dict.fromkeys(filter(None, [guide.title, guide.heading])))
    return GuideLink(title, f"{page}#{quoted(guide.anchor)}" if guide.anchor else page)
