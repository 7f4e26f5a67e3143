"""What the text index has of a definition, whichever engine holds it: terms and weights."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Literal

from hayoo.common.naming import dotted
from hayoo.index.config import Context
from hayoo.index.format import fields, generation, scopes
from hayoo.index.format.analysis import Analyzer, depends_on_language
from hayoo.index.format.citations import USEFULNESS_STEP
from hayoo.index.format.scopes import term
from hayoo.index.format.sites import Site
from hayoo.index.reduce import plan
from hayoo.index.reduce.documents import home_parts, reads_only_home, text_reader
from hayoo.languages import language
from hayoo.model.entry import Entry
from hayoo.model.kinds import DIRECTIVE, SECTION

# Returns a module by its number.
ModuleFinder = Callable[[int], plan.Module | generation.Module]
# The name of a field, and terms with spaces between them.
Filling = list[tuple[str, str]]
_Filler = Callable[[Entry, dict[str, str]], Filling]


def context_fields(contexts: Sequence[Context]) -> dict[str, Literal["basic", "position"]]:
    """Say of each field whether it needs the positions of its terms."""
    found: dict[str, Literal["basic", "position"]] = {}
    for context in contexts:
        is_one_term = context.scoring == "match" and not Analyzer(context.tokeniser).splits
        found[fields.terms_field(context.name)] = "basic" if is_one_term else "position"
        if context.short_prefixes:
            found[fields.prefixes_field(context.name)] = "basic"
        if context.substring_weight:
            found[fields.grams_field(context.name)] = "position"
    return found


def weights(importance: float, usefulness_steps: int, rates: dict[str, float]) -> dict[str, float]:
    """Return the factors on a definition's scores. `rates` are those of `ranking.words`."""
    spread = rates["importance_range"]
    return {
        fields.WEIGHT: fields.word_factor(importance, spread),
        fields.SENTENCE_WEIGHT: fields.word_factor(
            importance, spread ** rates["sentence_importance"]
        ),
        fields.QUESTION_WEIGHT: fields.question_factor(usefulness_steps * USEFULNESS_STEP),
    }


class Terms:
    def __init__(
        self, contexts: Sequence[Context], module: ModuleFinder, sites: Sequence[Site]
    ) -> None:
        self._contexts, self._module, self._sites = contexts, module, sites
        self._scope = _ScopeWriter(module, sites)
        self._filler = cache(lambda position, locale: _filler(contexts[position], locale))
        self._at_home = lru_cache(maxsize=1000)(self._shared_at_home)
        self._headings = [
            position
            for position, c in enumerate(contexts)
            if c.takes(SECTION)
            and c.xpath in ("name", "parent")
            and depends_on_language(c.tokeniser)
        ]

    def of(self, entry: Entry, page: int, places: tuple[int, ...]) -> Filling:
        """`places` are the modules that export it, the best first."""
        filling = [(fields.SCOPE, self._scope.terms(entry, page, places))]
        if entry.kind == "instance":
            return filling
        home, shared, own = self._at_home(places[0], entry.kind == SECTION)
        filling += shared
        for fill in own:
            filling += fill(entry, home)
        for position in self._headings if entry.heading_language else ():
            filling += self._filler(position, entry.heading_language)(entry, home)
        return filling

    def _shared_at_home(
        self, number: int, is_section: bool
    ) -> tuple[dict[str, str], Filling, list[_Filler]]:
        """Return a module's parts, the terms that its definitions share, and what gives more."""
        module = self._module(number)
        home, kind = home_parts(module, self._sites[module.site]), SECTION * is_section
        shared, own = [], []
        for position, context in enumerate(self._contexts):
            fill = self._filler(position, module.language * is_section)
            if context.takes(kind) and reads_only_home(context):
                shared += fill(Entry("", kind), home)
            elif context.takes(kind):
                own.append(fill)
        return home, shared, own


def _filler(context: Context, locale: str) -> _Filler:
    read, spaced = text_reader(context), Analyzer(context.tokeniser, locale).spaced
    field, lengths = fields.terms_field(context.name), range(1, context.short_prefixes + 1)
    prefixes, grams = fields.prefixes_field(context.name), fields.grams_field(context.name)

    def fill(entry: Entry, home: dict[str, str]) -> Filling:
        return [(field, spaced(text))] if (text := read(entry, home)) else []

    def fill_with_pieces(entry: Entry, home: dict[str, str]) -> Filling:
        filling = fill(entry, home)
        words = filling[0][1].split(" ") if filling else []
        if words and lengths:
            filling.append((prefixes, " ".join([word[:n] for word in words for n in lengths])))
        if context.substring_weight:
            filling += [(grams, " ".join(fields.grams(word))) for word in words]
        return filling

    return fill_with_pieces if lengths or context.substring_weight else fill


class _ScopeWriter:
    def __init__(self, module: ModuleFinder, sites: Sequence[Site]) -> None:
        self.module, self.sites = module, sites
        self.sets_with: dict[str, set[str]] = {}
        for site in (site for site in sites if site.sets):
            self.sets_with.setdefault(site.package, set()).update(site.sets)
        self.shared = lru_cache(maxsize=4096)(self._shared)
        self.of_place = lru_cache(maxsize=50_000)(self._of_place)

    def terms(self, entry: Entry, page: int, places: tuple[int, ...]) -> str:
        rules = language(self.module(page).language)
        is_free = rules.members_belong_to_module or entry.kind == SECTION
        shared = self.shared(places, entry.kind, None if is_free else entry.parent)
        if entry.deprecated:
            shared += f" {scopes.DEPRECATED}"
        if DIRECTIVE in (entry.fields or ()):
            shared += f" {scopes.OUTSIDE_API}"
        if entry.is_further_overload:
            shared += f" {scopes.OVERLOAD}"
        if entry.since:
            shared += f" {term(scopes.SINCE, entry.since)}"
        if entry.kind == "module" and (local := rules.local_name(entry.name)):
            shared += f" {term(scopes.CASED_NAME, local)}"
        if entry.kind in ("instance", SECTION):
            return shared
        return f"{shared} {scopes.name_terms(entry.name)}"

    def _shared(self, places: tuple[int, ...], kind: str, parent: str | None) -> str:
        """`parent` is None where a qualifier names only the module, and never the class."""
        home = self.module(places[0])
        terms = [term(scopes.KIND, kind), term(scopes.HOME_MODULE, home.name)]
        if not self.sites[home.site].is_current:
            terms.append(scopes.SUPERSEDED)
        if self.sets_with:
            terms += [term(scopes.SET, name) for name in self._sets(places, home.site)]
        for number in places:
            terms.append(self.of_place(number, self.module(number).site == home.site, parent))
        return " ".join(terms)

    def _of_place(self, number: int, is_at_home: bool, parent: str | None) -> str:
        module = self.module(number)
        package = self.sites[module.site].package
        terms = [term(scopes.PACKAGE, package)]
        if module.name:
            terms.append(term(scopes.MODULE, module.name))
        if is_at_home:
            terms += [term(scopes.HOME_PACKAGE, package), term(scopes.LANGUAGE, module.language)]
        rules = language(module.language)
        for name in (module.name, *filter(None, [rules.local_name(module.name)])):
            path = dotted(".".join(filter(None, [name, parent])))
            if path and (is_at_home or parent is not None):
                terms += (
                    t
                    for t in scopes.qualifier_terms(path, rules.qualifies_by_initials)
                    if t not in terms
                )
        return " ".join([*terms, *[scopes.MEMBER] * bool(parent)])

    def _sets(self, places: tuple[int, ...], home: int) -> set[str]:
        """A re-export brings a definition into a set, unless that has its own version."""
        package = self.sites[home].package
        return {
            name
            for site in (self.sites[self.module(number).site] for number in places)
            for name in site.sets
            if site.package == package or name not in self.sets_with.get(package, ())
        }
