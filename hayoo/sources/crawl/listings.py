"""Tells which links lead to source listings and index pages, before they are fetched."""

from functools import lru_cache

from hayoo.sources.fetched import Bodies
from hayoo.sources.pages import NoiseTest, Surroundings


class Listings:
    def __init__(self, root: str, around: Surroundings) -> None:
        self._root, self._around = root, around
        self._is_suspect = lru_cache(maxsize=200_000)(lambda u: around.is_noise(self._path(u)))
        self._by_folder: dict[str, NoiseTest] = {}

    def among(self, links: list[str], url: str, digest: str) -> list[str]:
        """The generator of the page that has the links decides. With no page, all of them do."""
        suspects = list(filter(self._is_suspect, links))
        if not suspects or not digest:
            return suspects
        test = self._test_for(url.partition("?")[0], digest)
        return [link for link in suspects if test(self._path(link))]

    def _path(self, url: str) -> str:
        return url.partition("?")[0].removeprefix(self._root)

    def _test_for(self, address: str, digest: str) -> NoiseTest:
        folder, _, name = address.rpartition("/")
        if folder in self._by_folder:
            return self._by_folder[folder]
        every, bodies = self._around.is_noise, Bodies(self._around.workspace)
        if digest not in bodies:
            return every
        test = every.for_page(bodies.read(digest))
        if test is every.for_prose:
            # A server's list of a folder's files may be that of any generator's.
            return test if name else every
        return self._by_folder.setdefault(folder, test)
