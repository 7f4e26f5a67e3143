"""Turns a crawl's state into pages to index, and reasons for those left out."""

from collections import Counter

from hayoo.sources.crawl import urls
from hayoo.sources.crawl.frontier import Frontier
from hayoo.sources.crawl.route import Route
from hayoo.sources.fetched import Bodies, Fetched, list_fetched
from hayoo.sources.objects_inv import OBJECTS_INV
from hayoo.sources.pages import Listing


def report(route: Route, frontier: Frontier, bodies: Bodies, listing: Listing) -> None:
    pages, has_fresh_page = [], False
    # Causes by URL.
    failed: dict[str, str] = {}
    kept: dict[str, str] = {}
    declined: dict[str, str] = {}
    reached, wanted = set(), set()
    for task, stored in frontier.pages():
        url = task.url
        reached.add(url)
        # Its address was only a guess, so nothing is amiss if it is not there.
        if url.endswith(f"/{OBJECTS_INV}"):
            pages += [Fetched(url, stored.digest, stored.size)] if stored.digest else []
            continue
        # Another process of the crawl may have wanted them.
        is_document = urls.has_suffix(url, route.around.prose_suffixes)
        if is_document and not route.around.with_documents and url != route.start:
            continue
        if stored.problem:
            listing.skip(stored.problem, url)
        if stored.failure:
            failed[url] = stored.failure
            if not stored.is_missing:
                kept[url] = stored.failure
        elif stored.digest and not (stored.is_redirect or route.may_be_sitemap(task)):
            has_fresh_page = True
        if stored.may_index and stored.digest:
            pages.append(Fetched(url, stored.digest, stored.size, stored.modified))
        elif stored.digest and not (stored.is_redirect or route.may_be_sitemap(task)):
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
        if not url.endswith(f"/{OBJECTS_INV}"):
            listing.skip(declined[url], url)
    partial = tuple(route.hackage.held_back(frontier.pages())) if route.hackage else ()
    for release in partial:
        listing.skip("version that is only partly reachable, so the earlier is kept", release)
    pages = [page for page in pages if not page.url.startswith(partial)]
    if kept:
        copies = "copy of 1 page" if len(kept) == 1 else f"copies of {len(kept):,} pages"
        listing.warnings.append(f"Kept the earlier {copies} ({_commonest(kept)}).")
    if partial:
        packages = "1 package" if len(partial) == 1 else f"{len(partial):,} packages"
        listing.warnings.append(
            f"Kept the earlier version of {packages} "
            f"(the new one is only partly reachable, such as {partial[0]})."
        )
    if failed and not has_fresh_page and route.around.may_fetch:
        listing.failure = _commonest(failed)
    list_fetched(pages, route.root, bodies, route.around.is_noise, listing)


def _commonest(causes: dict[str, str]) -> str:
    ((commonest, _),) = Counter(causes.values()).most_common(1)
    example = next(url for url, cause in causes.items() if cause == commonest)
    return f"{commonest}, such as {example}"
