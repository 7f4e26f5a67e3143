"""What a search returns."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from hayoo.common.naming import page_address, quoted
from hayoo.common.patterns import lazy
from hayoo.index.format import doctext
from hayoo.index.format.generation import Generation, Place, Record
from hayoo.languages.haskell.lexer import prefix_form
from hayoo.model.kinds import CONTAINERS, HASKELL, PROSE, SECTION, qualified_name

KEYWORDS = lazy(
    r"(?:(?:type|data) family|type|data|newtype|class|pattern|instance|module|package) (?!::)"
)
_MODULE_KEYWORDS = {"c++": "namespace", "java": "package", "rust": "mod"}
_IN_ANCHORS = ":%=(),/"
_PREVIEW_CHARACTERS = 300


class Locator:
    """Writes the URLs of indexed pages. Local ones go under `docs_root`, or else to `file:`."""

    def __init__(self, generation: Generation, docs_root: str | None) -> None:
        self._generation, self._docs_root = generation, docs_root
        self.site = lru_cache(maxsize=None)(self._site)
        self._home = lru_cache(maxsize=None)(lambda n: self.file(n, generation.site(n).home))
        self._page = lru_cache(maxsize=None)(
            lambda n: self.file((m := generation.module(n)).site, m.file)
        )

    def _site(self, number: int) -> str:
        site = self._generation.site(number)
        if site.url:
            return site.url
        if self._docs_root is None:
            return f"file://{quoted(site.folder)}/"
        return f"{self._docs_root}{quoted(site.slug)}/"

    def file(self, site: int, path: str) -> str:
        return self.site(site) + page_address(path, bool(self._generation.site(site).url))

    def page(self, number: int, anchor: str = "") -> str:
        url = self._page(number)
        if not anchor:
            return url
        return f"{url}#{quoted(anchor, _IN_ANCHORS)}"

    def homes(self, place: Place) -> tuple[str, str]:
        """Return the URLs of a place's module and package."""
        module = self._generation.module(place.module)
        return self._page(place.module if module.file else place.page), self._home(module.site)

    def link(self, page: int, href: str) -> str | None:
        """Return a working URL for a link on a page, or None if it leads to nothing indexed."""
        if href.startswith(("https://", "http://", "mailto:")):
            return href
        if href.startswith("#"):
            return self.page(page) + href
        module = self._generation.module(page)
        return self.link_from_site(module.site, module.file, href)

    def link_from_site(self, origin: int, page: str, href: str) -> str | None:
        written, mark, anchor = href.partition("#")
        site, path = self._generation.finder.follow(origin, written, page)
        if site is None or not written or ":" in path:
            return None
        if not path or path.endswith("/"):
            # Some builds link only to a package's `src` folder, which has no page of its own.
            if self._generation.site(site).language == HASKELL:
                return None
            path += "" if self._generation.site(site).url else "index.html"
        return f"{self.file(site, path)}{mark}{anchor}"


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
        self._site = site = generation.site(module.site)
        self.name = record.name
        self.kind = record.kind
        self.signature = record.signature or None
        self.module = module.name if module.name and record.kind != "package" else None
        self.package = site.package
        self.version = site.version or None
        self.language = site.language if record.kind == "package" else module.language
        self.url = locator.page(place.page, record.anchor if place.anchor is None else place.anchor)
        if record.kind == "package":
            self.url = locator.homes(place)[1]
        self.doc = record.doc
        self.score = ranked.score

    def __repr__(self) -> str:
        return f"<Hit {self.package} {self.module} {self.declaration}>"

    @cached_property
    def declaration(self) -> str:
        """The whole heading, such as `(!) :: Map k a -> k -> a` or `class Eq a => Ord a`."""
        if self._record.declaration:
            return self._record.declaration
        if self.kind in CONTAINERS:
            own_word = _MODULE_KEYWORDS.get(self.language) if self.kind == "module" else None
            return f"{own_word or self.kind} {self.name}"
        if self.language == "ocaml" and self.signature:
            name = self.name if self.name[0].isalpha() or self.name[0] in "_`" else f"({self.name})"
            return f"{'val ' * (self.kind in ('value', 'function'))}{name} : {self.signature}"
        if self.language != HASKELL:
            return self.signature or self.name
        name = f"{'pattern ' * (self.kind == 'pattern')}{prefix_form(self.name)}"
        return f"{name} :: {self.signature}" if self.signature else name

    @property
    def qualified_name(self) -> str:
        """`Data.Map.insert`, `std::vec::Vec::push` or `java.lang.String#format`."""
        if self.kind in (*CONTAINERS, SECTION, "instance"):
            return self.name
        module, parent = self.module or "", self._record.parent
        return qualified_name(self.language, module, parent, self.name, not self.signature)

    @property
    def _home(self) -> str:
        """What to show beside the declaration, to say whose it is."""
        if self.kind == SECTION:
            return self._record.parent if self._record.parent != self.name else ""
        return (self.module or "") if self.language == HASKELL else self.qualified_name

    def _name_start(self) -> int:
        """Find the name in the declaration: after its keywords, and after any class context.

        Return -1 if it is not there, as with a constructor that is written `new Shelf()`.
        """
        text = self.declaration
        if self.language != HASKELL:
            name = rf"(?<![\w$]){re.escape(self.name)}(?![\w$.]|::)"
            # In `static Builder builder()` and `Path Path(...)`, a type may come first.
            found = re.search(rf"{name} ?\(", text) if self.language != "ocaml" else None
            found = found or re.search(name, text)
            return found.start() if found else text.find(self.name)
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
        entries = PROSE if self.kind == SECTION else "api"
        known = self._generation.settings["contexts"]
        contexts = (c["name"] for c in known if c["preview"] and c["entries"] == entries)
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
            "qualified_name": self.qualified_name,
            "parent": record.parent or None,
            "owner": record.owner or None,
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
