"""Leaves out source listings and index pages, each by the globs of its own site's generator."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from hayoo.common.errors import PageError
from hayoo.sources.pages import Folder, Listing, NoiseTest, Page, read_page

NOISE = "source listing or index page"
# Of a folder's ordinary pages, how many are opened in search of a generator.
_MOST_SAMPLES = 50
_OPENING_BYTES = 64 * 1024


def without_noise(folders: list[Folder], suspect: NoiseTest, listing: Listing) -> Iterator[Folder]:
    """`suspect` has the globs of every generator. A page or so of a folder says whose apply."""
    by_address = {folder.url or folder.relative: folder for folder in folders}

    @cache
    def site_of(address: str) -> tuple[NoiseTest, str]:
        """Return the test for the site that a folder lies in, and where that site begins."""
        above = address[: address.rfind("/", 0, -1) + 1]
        outer = site_of(above) if address else (suspect.for_prose, "")
        own = _own_test(by_address[address], suspect) if address in by_address else None
        return outer if own is None or own is outer[0] else (own, address)

    for address, folder in by_address.items():
        kept = []
        for page in folder.pages:
            path = address + page.name.partition("?")[0]
            if suspect(path) and (site := site_of(address))[0](path.removeprefix(site[1])):
                listing.skip(NOISE, (folder.url or f"{folder.path}/") + page.name)
            else:
                kept.append(page)
        if kept:
            yield folder._replace(pages=kept)


def _own_test(folder: Folder, suspect: NoiseTest) -> NoiseTest | None:
    """Listings seldom name their generator. A folder of nothing else follows the one above."""
    ordinary: list[Page] = []
    suspects: list[Page] = []
    for page in folder.pages:
        (suspects if suspect(folder.relative + page.name) else ordinary).append(page)
    for page in ordinary[:_MOST_SAMPLES] + suspects[:1]:
        with suppress(PageError):
            test = suspect.for_page(read_page(folder.path, page, _OPENING_BYTES))
            if test is not suspect.for_prose:
                return test
    return suspect.for_prose if ordinary else None
