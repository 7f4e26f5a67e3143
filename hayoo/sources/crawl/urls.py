"""One spelling for each URL, and which URLs a crawl may fetch."""

import re
from collections import Counter
from functools import lru_cache
from urllib.parse import unquote

from yarl import URL

from hayoo.sources.archive import ARCHIVE_SUFFIXES
from hayoo.sources.objects_inv import OBJECTS_INV
from hayoo.sources.pages import ASSET_SUFFIXES, PAGE_SUFFIXES, Surroundings
from hayoo.sources.rules import Source

LONGEST_URL = 2000
_MOST_SEGMENTS = 24
_MOST_REPEATS = 3
_NO_PAGES = (*ASSET_SUFFIXES, *ARCHIVE_SUFFIXES, ".gz", ".json", ".txt", ".haddock", ".hs", ".md")
TEXT_SITEMAP_SUFFIXES = (".txt", ".txt.gz")
OUTSIDE = "outside the scope"
NO_PAGE = "not a page"
ENDLESS = "URL that looks endless"


@lru_cache(maxsize=100_000)
def normalise(href: str, base: str = "") -> str | None:
    """Return an absolute URL without its fragment or any password, or None if it is not HTTP."""
    try:
        url = URL(base).join(URL(href.strip())) if base else URL(href.strip())
        if url.scheme not in ("http", "https") or not re.fullmatch(r"\S+", url.host or ""):
            return None
        query = url.raw_query_string
        return f"{url.origin()}{url.raw_path}{'?' * bool(query)}{query}"
    except ValueError:
        return None


def origin(url: str) -> str:
    return "/".join(url.split("/", 3)[:3])


def place(url: str) -> str:
    """Return what `docs`, `docs/` and `docs/index.html?print` have in common."""
    return url.partition("?")[0].removesuffix("index.html").rstrip("/")


def has_suffix(url: str, suffixes: tuple[str, ...]) -> bool:
    return url.partition("?")[0].lower().endswith(suffixes)


def is_page_type(url: str, around: Surroundings, content_type: str) -> bool:
    """Some servers name no type. A package's metadata is wanted too."""
    path = url.partition("?")[0].lower()
    is_untyped = not content_type or content_type.startswith("application/octet-stream")
    return (
        "html" in content_type
        or path.endswith((".cabal", f"/{OBJECTS_INV}", *around.wanted_suffixes))
        or (is_untyped and path.endswith(PAGE_SUFFIXES))
    )


def folder_of(url: str) -> str:
    """Return the folder that a start URL names or lies in."""
    address = url.partition("?")[0]
    if address.lower().endswith((*PAGE_SUFFIXES, ".xml", ".xml.gz", *TEXT_SITEMAP_SUFFIXES)):
        return address.rpartition("/")[0] + "/"
    return address.rstrip("/") + "/"


class Scope:
    def __init__(self, source: Source, root: str, around: Surroundings) -> None:
        self._prefixes = tuple(folder_of(normalise(url) or url) for url in source.scope or [root])
        self._no_pages = tuple(s for s in _NO_PAGES if s not in around.wanted_suffixes)
        self._include = [re.compile(pattern) for pattern in source.include]
        self._exclude = [re.compile(pattern) for pattern in source.exclude]

    def objection(self, url: str) -> str | None:
        """Return why a URL is not to be fetched, if it is not."""
        address = url.partition("?")[0]
        # Some servers decode `..%2F` before they resolve it.
        segments = re.split(r"[/\\]", unquote(address))[3:]
        if not f"{address}/".startswith(self._prefixes) or ".." in segments:
            return OUTSIDE
        if address.lower().endswith(self._no_pages):
            return NO_PAGE
        # The pages that `include` asks for are reached through those of their folders.
        is_needed = not self._include or segments[-1] in ("", "index.html", OBJECTS_INV)
        is_wanted = is_needed or any(pattern.search(url) for pattern in self._include)
        if not is_wanted or any(pattern.search(url) for pattern in self._exclude):
            return "excluded by a pattern"
        repeats = max(Counter(segments).values())
        if len(url) > LONGEST_URL or len(segments) > _MOST_SEGMENTS or repeats > _MOST_REPEATS:
            return ENDLESS
        return None
