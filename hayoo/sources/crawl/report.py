"""Turns a crawl's state into pages to index, and reasons for those left out."""

from collections.abc import Iterable

from hayoo.sources.crawl import urls
from hayoo.sources.crawl.frontier import Stored, Task
from hayoo.sources.crawl.route import Route
from hayoo.sources.fetched import Bodies, Fetched, list_fetched
from hayoo.sources.pages import Listing


def report(
    route: Route, known: Iterable[tuple[Task, Stored]], bodies: Bodies, listing: Listing
) -> None:
    pages, missing = [], []
    declined: dict[str, str] = {}
    reached, wanted = set(), set()
    for task, stored in known:
        url = task.url
        reached.add(url)
        # Another process of the crawl may have wanted them.
        is_document = urls.has_suffix(url, route.around.prose_suffixes)
        if is_document and not route.around.with_documents and url != route.start:
            continue
        if stored.problem:
            listing.skip(stored.problem, url)
        if stored.is_missing:
            missing.append(url)
        if stored.may_index and stored.digest:
            pages.append(Fetched(url, stored.digest, stored.size, stored.modified))
        elif stored.digest and not route.is_sitemap(task):
            listing.skip("forbidden by a robots tag", url)
        for following, objection in route.follow(task, stored).items():
            if not objection:
                wanted.add(following)
            elif stored.is_redirect and objection == urls.OUTSIDE:
                listing.skip("redirect outside the scope", f"{url} to {following}")
            elif objection not in (urls.OUTSIDE, urls.NO_PAGE):
                declined[following] = objection
    if len(reached) >= route.source.max_pages:
        declined |= dict.fromkeys(wanted, "beyond the page limit")
    for url in sorted(declined.keys() - reached):
        listing.skip(declined[url], url)
    if route.hackage:
        partial = route.hackage.held_back([page.url for page in pages], missing)
        for release in partial:
            listing.skip("version that is only partly reachable, so the earlier is kept", release)
        pages = [page for page in pages if not page.url.startswith(partial)]
    list_fetched(pages, route.root, bodies, route.around.is_noise, listing)
