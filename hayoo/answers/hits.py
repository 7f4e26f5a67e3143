"""What a search returns."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from hayoo.answers.links import Locator
from hayoo.common.errors import QueryError, suggest
from hayoo.index.format import doctext
from hayoo.index.format.generation import Generation, Place, StoredDefinition
from hayoo.languages import language
from hayoo.model.kinds import PROSE, SECTION
from hayoo.search.scored import ScoredHit

if TYPE_CHECKING:
    from hayoo.answers.compositions import Composition

_PREVIEW_CHARACTERS = 300
FIELDS = (
    *("name", "kind", "signature", "module", "package", "version", "language", "url", "doc"),
    *("declaration", "qualified_name", "parent", "owner", "source", "deprecated", "fixity"),
    *("since", "fields", "also_in", "why", "previews", "summary", "address"),
)


def field_names(text: str) -> list[str]:
    return text.lower().replace(",", " ").split()


class Hit:
    def __init__(
        self,
        generation: Generation,
        scored: ScoredHit,
        definition: StoredDefinition,
        place: Place,
        locator: Locator,
    ) -> None:
        self._generation, self._scored = generation, scored
        self._definition, self._place, self._locator = definition.at(place), place, locator
        module = generation.module(place.module)
        self._site = site = generation.site(module.site)
        self.name = definition.name
        self.kind = definition.kind
        self.signature = definition.signature or None
        self.module = module.name if module.name and definition.kind != "package" else None
        self.package = site.package
        self.version = site.version or None
        self.language = site.language if definition.kind == "package" else module.language
        # A section's language is a human one.
        self._rules = language(PROSE if self.kind == SECTION else self.language)
        self.url = locator.entry(definition, place)
        self.doc = definition.doc
        self.score = scored.score

    def __repr__(self) -> str:
        return f"<Hit {self.package} {self.module} {self.declaration}>"

    @property
    def declaration(self) -> str:
        """The whole heading, such as `(!) :: Map k a -> k -> a` or `class Eq a => Ord a`."""
        return self._rules.declaration(self._definition)

    @property
    def qualified_name(self) -> str:
        """`Data.Map.insert`, `std::vec::Vec::push` or `java.lang.String#format`."""
        return self._generation.qualified_name(self._definition, self._place)

    @property
    def address(self) -> str | None:
        """What `show` finds it by, even after a rebuild. An instance has none."""
        is_named = self.kind != "instance"
        return str(self._locator.address(self._definition, self._place)) if is_named else None

    @property
    def _home(self) -> str:
        """What to show beside the declaration, to say whose it is."""
        if self.kind == SECTION:
            return self._definition.parent if self._definition.parent != self.name else ""
        return (self.module or "") if self._rules.members_belong_to_module else self.qualified_name

    @property
    def _home_url(self) -> str:
        has_owner = self.kind != SECTION and not self._rules.members_belong_to_module
        return self._locator.owner(self._place, self._definition.parent if has_owner else "")

    def _name_start(self) -> int:
        return self._rules.name_start(self._definition, self.declaration)

    @property
    def _record(self) -> StoredDefinition:
        """A theme's copy of `hit.html` may read it under this name."""
        return self._definition

    def _exporters(self) -> list[tuple[str, str]]:
        """Return the package and module of each place, the best first."""
        modules = (self._generation.module(place.module) for place in self._definition.places())
        return [(self._generation.site(module.site).package, module.name) for module in modules]

    @cached_property
    def also_in(self) -> list[str]:
        names = dict.fromkeys(module for _, module in self._exporters())
        return [name for name in names if name and name != self.module and self.kind != "package"]

    @property
    def deprecated(self) -> str | None:
        return self._definition.deprecated or None

    @property
    def summary(self) -> str:
        return doctext.summary(self.doc)

    @property
    def source(self) -> str | None:
        return self._locator.source(self._definition, self._place)

    @property
    def import_line(self) -> str:
        """Empty where none is needed."""
        return self._rules.import_line(self._definition, self.module) if self.module else ""

    @property
    def fields(self) -> dict[str, str]:
        return self._definition.fields or {}

    @property
    def why(self) -> list[str]:
        return self._scored.why(self._definition)

    def _previews(self) -> dict[str, str]:
        """Return the text of each context that is kept for previews."""
        stored = self._definition.previews
        entries = PROSE if self.kind == SECTION else "api"
        known = self._generation.settings["contexts"]
        contexts = (c["name"] for c in known if c["preview"] and c["entries"] == entries)
        return {
            name: stored[name] if name in stored else doctext.plain(self.doc) for name in contexts
        }

    def _as_entry(self) -> dict[str, Any]:
        definition = self._definition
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
            "parent": definition.parent or None,
            "owner": definition.owner or None,
            "source": self.source,
            "deprecated": self.deprecated,
            "fixity": definition.fixity or None,
            "since": definition.since or None,
            "fields": self.fields,
        }

    def as_dict(self, explain: bool = False) -> dict[str, Any]:
        previews = {
            name: text[:_PREVIEW_CHARACTERS] for name, text in self._previews().items() if text
        }
        extra: dict[str, Any] = {"also_in": self.also_in, "why": self.why, "previews": previews}
        extra |= {"summary": self.summary, "address": self.address}
        return self._as_entry() | extra | ({"explain": self._scored.explain()} if explain else {})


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
        # Which reading of the query was used, such as "name", "type" or "words".
        self.read_as = ""
        self._count = count
        self._compose: Callable[[], list[Composition]] = list

    @cached_property
    def compositions(self) -> list["Composition"]:
        """Short programs for a type that no one function fits well, found when asked for."""
        return self._compose()

    @cached_property
    def total(self) -> int:
        return self._count()

    def __len__(self) -> int:
        return len(self.hits)

    def __iter__(self) -> Iterator[Hit]:
        return iter(self.hits)

    def __getitem__(self, position: int) -> Hit:
        return self.hits[position]

    def as_dict(self, explain: bool = False, fields: Sequence[str] = ()) -> dict[str, Any]:
        """`fields` are the keys to keep of each hit. With them, no compositions are looked for."""
        if unknown := [field for field in fields if field not in FIELDS]:
            raise QueryError(f"A hit has no field '{unknown[0]}'. {suggest(unknown[0], FIELDS)}")
        hits = [hit.as_dict(explain) for hit in self.hits]
        kept = [*fields, *["explain"] * explain]
        return {
            "query": self.query,
            "hits": [{key: hit[key] for key in kept} for hit in hits] if fields else hits,
            "total": self.total,
            "total_is_exact": self.total_is_exact,
            "offset": self.offset,
            "partial": self.partial,
            "corrected": self.corrected,
            "suggestion": self.suggestion,
            "notices": self.notices,
            "read_as": self.read_as,
            "compositions": [] if fields else [each.as_dict() for each in self.compositions],
        }
