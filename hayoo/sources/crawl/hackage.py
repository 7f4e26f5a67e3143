"""The way through a site shaped like Hackage: list, package page, newest docs and `.cabal` file."""

import re
from collections.abc import Iterable, Sequence

from hayoo.common.naming import split_version, version_key

_START = re.compile(r"(.*?/)(?:packages(?:/|/names|/browse)?|package/[^/]+/?)")


class Hackage:
    def __init__(self, root: str) -> None:
        self.root = root
        self._package = re.compile(rf"{re.escape(root)}package/([^/?]+)(/.*)?")

    @classmethod
    def at(cls, start: str) -> "Hackage | None":
        found = _START.fullmatch(start)
        return cls(found[1]) if found and not start.endswith(".html") else None

    def held_back(self, fetched: Iterable[str], missing: Iterable[str]) -> tuple[str, ...]:
        """Return the folders of the versions that lack a page, where an older one lacks none."""
        partial = self._releases(missing)
        oldest_whole: dict[str, tuple[int, ...]] = {}
        for name, version in map(split_version, self._releases(fetched) - partial):
            key = version_key(version)
            oldest_whole[name] = min(key, oldest_whole.get(name, key))
        return tuple(
            f"{self.root}package/{name}-{version}/"
            for name, version in map(split_version, sorted(partial))
            if name in oldest_whole and oldest_whole[name] < version_key(version)
        )

    def _releases(self, urls: Iterable[str]) -> set[str]:
        matches = map(self._package.fullmatch, urls)
        return {m[1] for m in matches if m and (m[2] or "").startswith("/docs")}

    def choose(self, url: str, links: Sequence[str]) -> list[str]:
        """Return which of a page's links to follow."""
        packages = [
            (m[0], *split_version(m[1]), m[2] or "")
            for m in map(self._package.fullmatch, links)
            if m
        ]
        here = self._package.fullmatch(url)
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
