"""What a search returns."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple
from urllib.parse import quote

from hayoo.index import doctext
from hayoo.index.generation import Generation, Place, Record
from hayoo.signatures.lexer import prefix_form

KEYWORDS = re.compile(
    r"(?:(?:type|data) family|type|data|newtype|class|pattern|instance|module|package) (?!::)"
)
_URL_SAFE = re.compile(r"[\w.:/%-]*", re.ASCII)
_PREVIEW_CHARACTERS = 300


class Locator:
    """Writes the URLs of indexed pages. Local ones go under `docs_root`, or else to `file:`."""

    def __init__(self, generation: Generation, docs_root: str | None) -> None:
        self._generation, self._docs_root = generation, docs_root
        self.site = lru_cache(maxsize=None)(self._site)
        self._page = lru_cache(maxsize=None)(lambda n: self.file(*generation.module(n)[::2]))

    def _site(self, number: int) -> str:
        site = self._generation.site(number)
        if site.url:
            return site.url
        if self._docs_root is None:
            return f"file://{_quoted(site.folder)}/"
        return f"{self._docs_root}{_quoted(site.slug)}/"

    def file(self, site: int, path: str) -> str:
        # A fetched page may be its folder's own, or have a query string.
        name, mark, query = (
            path.partition("?") if self._generation.site(site).url else (path, "", "")
        )
        return self.site(site) + _quoted(name) * (name != ".") + mark + query

    def page(self, number: int, anchor: str = "") -> str:
        url = self._page(number)
        if not anchor:
            return url
        return f"{url}#{anchor if _URL_SAFE.fullmatch(anchor) else quote(anchor, safe=':%')}"

    def homes(self, place: Place) -> tuple[str, str]:
        """Return the URLs of a place's module and package."""
        site, _, file = self._generation.module(place.module)
        return self._page(place.module if file else place.page), f"{self.site(site)}index.html"

    def link(self, page: int, href: str) -> str | None:
        """Return a working URL for a link on a page, or None if it leads to nothing indexed."""
        if href.startswith(("https://", "http://", "mailto:")):
            return href
        if href.startswith("#"):
            return self.page(page) + href
        return self.link_from_site(self._generation.module(page).site, href)

    def link_from_site(self, origin: int, href: str) -> str | None:
        path, mark, anchor = href.partition("#")
        site: int | None = origin
        if "/" in path:
            site, path = self._generation.finder.follow(origin, path)
        # Some builds link only to a package's `src` folder, which has no page of its own.
        if site is None or not path or path.endswith("/") or ":" in path:
            return None
        return f"{self.file(site, path)}{mark}{anchor}"


def _quoted(path: str) -> str:
    return path if _URL_SAFE.fullmatch(path) and "%" not in path else quote(path)


class Ranked(NamedTuple):
    """A hit's place in the ranking, before its record is read."""

    number: int
    score: float
    # Both are worked out only if someone asks.
    why: Callable[[Record], list[str]]
    explain: Callable[[], dict[str, Any]]


class Hit:
    def __init__(
        self, generation: Generation, ranked: Ranked, record: Record, place: Place, locator: Locator
    ) -> None:
        self._generation, self._ranked = generation, ranked
        self._record, self._place, self._locator = record, place, locator
        module = generation.module(place.module)
        site = generation.site(module.site)
        self.name = record.name
        self.kind = record.kind
        self.signature = record.signature or None
        self.module = module.name if module.name and record.kind != "package" else None
        self.package = site.package
        self.version = site.version or None
        self.language = site.language
        self.url = locator.page(place.page, record.anchor if place.anchor is None else place.anchor)
        self.doc = record.doc
        self.score = ranked.score

    def __repr__(self) -> str:
        return f"<Hit {self.package} {self.module} {self.declaration}>"

    @cached_property
    def declaration(self) -> str:
        """The whole heading, such as `(!) :: Map k a -> k -> a` or `class Eq a => Ord a`."""
        if self._record.declaration:
            return self._record.declaration
        if self.kind in ("module", "package"):
            return f"{self.kind} {self.name}"
        name = f"{'pattern ' * (self.kind == 'pattern')}{prefix_form(self.name)}"
        return f"{name} :: {self.signature}" if self.signature else name

    def _name_start(self) -> int:
        """Find the name in the declaration: after its keywords, and after any class context."""
        text = self.declaration
        if self.signature and self.kind != "pattern" and not self._record.declaration:
            return int(not text.startswith(self.name))
        start = keywords.end() if (keywords := KEYWORDS.match(text)) else 0
        if not self.signature and self.kind != "instance":
            start = max(start, text.rfind("=>", 0, text.rfind(self.name)))
        return max(text.find(self.name, start), 0)

    def _exporters(self) -> list[tuple[str, str]]:
        """Return the package and module of each place, the best first."""
        modules = (self._generation.module(place.module) for place in self._record.places())
        return [(self._generation.site(module.site).package, module.name) for module in modules]

    @cached_property
    def also_in(self) -> list[str]:
        names = dict.fromkeys(module for _, module in self._exporters())
        return [name for name in names if name and name != self.module and self.kind != "package"]

    @property
    def deprecated(self) -> str | None:
        return self._record.deprecated or None

    @property
    def summary(self) -> str:
        return doctext.summary(self.doc)

    @property
    def source(self) -> str | None:
        source = self._record.source
        return self._locator.link(self._record.page, source) if source else None

    @property
    def fields(self) -> dict[str, str]:
        return self._record.fields or {}

    @property
    def why(self) -> list[str]:
        return self._ranked.why(self._record)

    def _previews(self) -> dict[str, str]:
        """Return the text of each context that is kept for previews."""
        stored = self._record.previews
        contexts = (c["name"] for c in self._generation.settings["contexts"] if c["preview"])
        return {
            name: stored[name] if name in stored else doctext.plain(self.doc) for name in contexts
        }

    def _as_entry(self) -> dict[str, Any]:
        record = self._record
        return {
            "name": self.name,
            "kind": self.kind,
            "signature": self.signature,
            "module": self.module,
            "package": self.package,
            "version": self.version,
            "language": self.language,
            "url": self.url,
            "doc": self.doc,
            "declaration": self.declaration,
            "parent": record.parent or None,
            "source": self.source,
            "deprecated": self.deprecated,
            "fixity": record.fixity or None,
            "since": record.since or None,
            "fields": self.fields,
        }

    def as_dict(self, explain: bool = False) -> dict[str, Any]:
        previews = {
            name: text[:_PREVIEW_CHARACTERS] for name, text in self._previews().items() if text
        }
        extra = {"also_in": self.also_in, "why": self.why, "previews": previews}
        return self._as_entry() | extra | ({"explain": self._ranked.explain()} if explain else {})


class Results:
    """One page of hits. It can be iterated and indexed like the list `hits`."""

    def __init__(self, query: str, offset: int, count: Callable[[], int]) -> None:
        self.query = query
        self.offset = offset
        self.hits: Sequence[Hit] = []
        # A type search stops when it has enough, so its total may be only a lower bound.
        self.total_is_exact = True
        # The search reached its work limit, and better hits may exist.
        self.partial = False
        # The query that was searched in addition, or instead, because this one found little.
        self.corrected: str | None = None
        # A query to offer in place of one that names an unknown package or module.
        self.suggestion: str | None = None
        self.notices: list[str] = []
        self._count = count

    @cached_property
    def total(self) -> int:
        return self._count()

    def __len__(self) -> int:
        return len(self.hits)

    def __iter__(self) -> Iterator[Hit]:
        return iter(self.hits)

    def __getitem__(self, position: int) -> Hit:
        return self.hits[position]

    def as_dict(self, explain: bool = False) -> dict[str, Any]:
        return {
            "query": self.query,
            "hits": [hit.as_dict(explain) for hit in self.hits],
            "total": self.total,
            "total_is_exact": self.total_is_exact,
            "offset": self.offset,
            "partial": self.partial,
            "corrected": self.corrected,
            "suggestion": self.suggestion,
            "notices": self.notices,
        }
