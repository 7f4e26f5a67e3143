"""Finds where the docs define a module, or the type that a member belongs to."""

from collections import Counter
from collections.abc import Iterator

from hayoo.common.naming import dotted
from hayoo.index.format import scopes
from hayoo.index.format.generation import Generation, Module, Place, StoredDefinition
from hayoo.index.format.queries import Query, all_of, any_of
from hayoo.languages import language
from hayoo.search.text.index import TextIndex

# No more definitions than this are read to choose among.
_CANDIDATES = 200


class Homes:
    """A stored module is one page's share of it, and any page may have a share."""

    def __init__(self, generation: Generation, index: TextIndex) -> None:
        self._generation, self._index = generation, index

    def of_module(self, number: int) -> Place | None:
        """Return None if the docs neither define it nor keep its entries together."""
        module, place = self._generation.module(number), Place(number, number)
        rules = language(module.language)
        if not module.name or rules.has_module_pages:
            return place if module.file else None
        declared = self.declarations(module)
        # Some pages call a class a module.
        outer, _, name = module.name.rpartition(rules.module_separator)
        return (
            self._nearest([at for _, at in declared], module)
            or (self.of_type(module._replace(name=outer), name) if outer else None)
            or self._start_of_entries(module)
        )

    def of_type(self, module: Module, path: str) -> Place | None:
        """`path` is a member's parent. If that has no entry, the type around it stands in."""
        while path:
            outer, _, name = dotted(path).rpartition(".")
            named = any_of([self._index.scope(scopes.CASED_NAME, n) for n in (path, name)])
            found = [
                at
                for definition, at in self._in_module(module, named)
                if dotted(f"{definition.parent}.{definition.name}").lstrip(".") == dotted(path)
            ]
            if found:
                return self._nearest(found, module)
            path = outer
        return None

    def of_link(self, origin: Module, name: str, anchor: str) -> Place | None:
        """Follow a link from source code, which names a module and a path within it."""
        module = origin._replace(name=name)
        if member := language(module.language).name_at(anchor):
            named = self._in_module(module, self._index.scope(scopes.CASED_NAME, member))
            return self._nearest([at for _, at in named if at.anchor == anchor], module)
        if anchor:
            return self.of_type(module, anchor)
        return self._nearest([at for _, at in self.declarations(module)], module)

    def declarations(self, module: Module) -> Iterator[tuple[StoredDefinition, Place]]:
        """Yield the entries of the module itself."""
        return self._in_module(module, self._index.scope(scopes.KIND, "module"))

    def _start_of_entries(self, module: Module) -> Place | None:
        """Return the first of them on the page that has more than half."""
        package = self._index.scope(scopes.PACKAGE, self._generation.site(module.site).package)
        # A page's methods may be stored before their classes.
        found = sorted(self._in_module(module, package), key=lambda each: bool(each[0].parent))
        own = [at for _, at in found if self._generation.module(at.module).site == module.site]
        pages = Counter(at.page for at in own)
        return next((at for at in own if 2 * pages[at.page] > len(own)), None)

    def _in_module(self, module: Module, query: Query) -> Iterator[tuple[StoredDefinition, Place]]:
        """Yield them in the order of the docs, each place with its anchor."""
        if module.name:
            query = all_of([query, self._index.scope(scopes.MODULE, module.name)])
        numbers = sorted(self._index.most_important(query, _CANDIDATES))
        definitions = (definition for _, definition in self._generation.definitions(numbers))
        for definition in sorted(definitions, key=lambda each: each.is_minor):
            for place in definition.places():
                # Terms are blind to case and to language.
                home = self._generation.module(place.module)
                if (home.name, home.language) == (module.name, module.language):
                    yield definition, place._replace(anchor=definition.anchor_at(place))

    def _nearest(self, found: list[Place], origin: Module) -> Place | None:
        """Another site's will do, since a crate's docs may add methods to another's type."""
        generation = self._generation
        own = generation.site(origin.site)

        def closeness(place: Place) -> tuple[bool, ...]:
            site = generation.site(generation.module(place.module).site)
            return site == own, site[:2] == own[:2], site.is_current

        return max(found, key=closeness, default=None)
