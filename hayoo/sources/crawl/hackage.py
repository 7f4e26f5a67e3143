"""The way through a site shaped like Hackage: list, package page, newest docs and `.cabal` file."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from hayoo.common.naming import split_version, version_key
from hayoo.sources.crawl.frontier import GONE, Stored, Task
from hayoo.sources.crawl.urls import origin

_START = re.compile(r"(.*?/)(?:packages(?:/|/names|/browse)?|(package)/[^/]+/?)")
_FILE_OF_A_PACKAGE = re.compile(r".*/package/[^/]+/.+")
_CONTENTS = ("", "index.html")


def is_on_content_host(url: str, target: str) -> bool:
    """Hackage sends for an uploaded file to a second host, under the same path and query."""
    path = url.removeprefix(origin(url))
    is_moved = target != url and target == origin(target) + path
    return is_moved and bool(_FILE_OF_A_PACKAGE.fullmatch(path))


class _Docs:
    """The pages of one release, by their paths within its docs."""

    def __init__(self) -> None:
        self.fetched, self.failed, self.absent = set[str](), set[str](), set[str]()
        # By the package's page, or the contents page.
        self.listed = set[str]()

    def lacking(self, older: "_Docs") -> set[str]:
        """Haddock links to hidden modules too, so not every page that is absent was promised."""
        has_contents = not self.fetched.isdisjoint(_CONTENTS)
        promised = self.listed if has_contents else self.listed | older.fetched
        return (self.failed | (self.absent & promised)) - older.failed - older.absent


class Hackage:
    def __init__(self, root: str, is_one_package: bool) -> None:
        self.root, self._is_one_package = root, is_one_package
        self._package = re.compile(rf"{re.escape(root)}package/([^/?]+)(/.*)?")

    @classmethod
    def at(cls, start: str) -> "Hackage | None":
        found = _START.fullmatch(start)
        return cls(found[1], bool(found[2])) if found and not start.endswith(".html") else None

    def held_back(self, known: Iterable[tuple[Task, Stored]]) -> dict[str, str]:
        """Map the folder of each version that lacks a page to that of the older one that stays."""
        held = {}
        for name, releases in self._releases(known).items():
            staying = None
            for version in sorted(releases, key=version_key):
                if staying is not None and releases[version].lacking(releases[staying]):
                    folder = f"{self.root}package/{name}"
                    held[f"{folder}-{version}/"] = f"{folder}-{staying}/"
                elif version and releases[version].fetched:
                    staying = version
        return held

    def _releases(self, known: Iterable[tuple[Task, Stored]]) -> dict[str, dict[str, _Docs]]:
        packages: dict[str, dict[str, _Docs]] = defaultdict(lambda: defaultdict(_Docs))

        def locate(url: str) -> tuple[_Docs, str] | None:
            found = self._package.fullmatch(url)
            if not found or not (found[2] or "").startswith("/docs/"):
                return None
            name, version = split_version(found[1])
            return packages[name][version], found[2].removeprefix("/docs/")

        for task, stored in known:
            here = locate(task.url)
            if here is None or here[1] in _CONTENTS:
                for docs, path in filter(None, map(locate, stored.links.split())):
                    docs.listed.add(path)
            if here is None:
                continue
            docs, path = here
            if stored.digest:
                docs.fetched.add(path)
            elif stored.is_missing:
                docs.failed.add(path)
            elif stored.problem == GONE or (stored.is_redirect and path.endswith(".html")):
                docs.absent.add(path)
        return packages

    def choose(self, url: str, links: Sequence[str]) -> list[str]:
        """Return which of a page's links to follow."""
        if (host := origin(url)) != origin(self.root):
            root = host + self.root.removeprefix(origin(self.root))
            return Hackage(root, self._is_one_package).choose(url, links)
        packages = [
            (m[0], *split_version(m[1]), m[2] or "")
            for m in map(self._package.fullmatch, links)
            if m
        ]
        here = self._package.fullmatch(url)
        if here is None and self._is_one_package:
            return []
        if here is None:
            # The list that Hackage shows first is filled in by a script. `names` is plain HTML.
            pages = sorted(
                (p for p in packages if p[3] in ("", "/")),
                key=lambda p: version_key(p[2]) or (10**9,),
            )
            newest = {name: link for link, name, _, _ in pages}
            below = f"{self.root}packages/"
            # Without such links, it may be an ordinary site that happens to live there.
            return [*newest.values()] or [
                f"{below}names",
                *(u for u in links if u.startswith(below)),
            ]
        if (here[2] or "").startswith("/docs"):
            return [
                link for link in links if link.startswith(f"{self.root}package/{here[1]}/docs/")
            ]
        name, version = split_version(here[1])
        own = [(version_key(v), link, v, rest) for link, n, v, rest in packages if n == name]
        if docs := [item for item in own if item[3].startswith("/docs")]:
            latest = max(docs)[2]
            home = f"{self.root}package/{name}{'-' * bool(latest)}{latest}"
            found = [link for _, link, v, _ in docs if v == latest]
            return [*found, f"{home}/docs/index.html", f"{home}/{name}.cabal"]
        # This version's docs did not build, so try the one before.
        older = [
            i
            for i in own
            if i[2] and i[3] in ("", "/") and (not version or i[0] < version_key(version))
        ]
        return [max(older)[1]] if older else []
