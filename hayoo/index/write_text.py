"""Writes the text index: one tantivy document for each hit."""

import shutil
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import tantivy

from hayoo.extract.entries import Entry
from hayoo.index import fields, scopes
from hayoo.index.analysis import Analyzer
from hayoo.index.config import Config, Context
from hayoo.index.documents import VirtualDocument, hits_with_entries
from hayoo.index.plan import Plan, PlannedHit
from hayoo.index.scopes import term
from hayoo.languages import HASKELL, SECTION, dotted

_WRITER_BYTES = 400_000_000


def write_text(plan: Plan, config: Config, folder: Path) -> dict[str, Any]:
    (folder / "text").mkdir()
    # tantivy never changes a file, so two generations can share them.
    for path in Path(plan.base, "text").iterdir() if plan.base else ():
        if path.suffix != ".lock":
            try:
                (folder / "text" / path.name).hardlink_to(path)
            except OSError:
                shutil.copy(path, folder / "text")
    index = tantivy.Index(_schema(config.contexts), str(folder / "text"))
    # One thread keeps the documents in one segment, and so ties in one order.
    writer = index.writer(_WRITER_BYTES, num_threads=1)
    if plan.spent_tickets:
        spent = tantivy.Query.term_set_query(index.schema, fields.TICKET, plan.spent_tickets)
        writer.delete_documents_by_query(spent)

    @cache
    def writers(kind: str, language: str) -> list[_ContextWriter]:
        wanted = (n for n, context in enumerate(config.contexts) if context.takes(kind))
        return [writer_of(number, language if kind == SECTION else "") for number in wanted]

    writer_of = cache(lambda number, language: _ContextWriter(config.contexts[number], language))
    scope = _ScopeWriter(plan)
    spread = config.ranking.words["importance_range"]
    sentence_spread = spread ** config.ranking.words["sentence_importance"]
    for number, hit, entry in hits_with_entries(plan, plan.first_new_ticket):
        document = tantivy.Document()
        document.add_integer(fields.TICKET, plan.tickets[number])
        for field, extent in ((fields.WEIGHT, spread), (fields.SENTENCE_WEIGHT, sentence_spread)):
            document.add_float(
                field, fields.weight_value(fields.word_factor(hit.importance, extent))
            )
        document.add_text(fields.SCOPE, scope.terms(hit, entry))
        if not hit.is_instance:
            source = VirtualDocument(plan, hit, entry)
            for context in writers(entry.kind, plan.modules[hit.page].language):
                context.add(document, source)
        writer.add_document(document)
    writer.commit()
    writer.wait_merging_threads()
    return {}


def _schema(contexts: list[Context]) -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()

    def add_terms(name: str, detail: str) -> None:
        builder.add_text_field(name, tokenizer_name="whitespace", index_option=detail)

    builder.add_integer_field(fields.TICKET, fast=True, indexed=True)
    builder.add_float_field(fields.WEIGHT, fast=True)
    builder.add_float_field(fields.SENTENCE_WEIGHT, fast=True)
    add_terms(fields.SCOPE, "basic")
    for context in contexts:
        add_terms(fields.terms_field(context.name), "position")
        if context.short_prefixes:
            add_terms(fields.prefixes_field(context.name), "basic")
        if context.substring_weight:
            add_terms(fields.grams_field(context.name), "position")
    return builder.build()


class _ContextWriter:
    def __init__(self, context: Context, language: str) -> None:
        self.context = context
        self.analyzer = Analyzer(context.tokeniser, language)
        self.field = fields.terms_field(context.name)
        # Neighbouring hits share their module and package, and often their signature.
        self.spaced = lru_cache(maxsize=64)(self.analyzer.spaced)

    def add(self, document: tantivy.Document, source: VirtualDocument) -> None:
        context = self.context
        if not (text := source.text(context)):
            return
        spaced = self.spaced(text)
        document.add_text(self.field, spaced)
        if context.short_prefixes:
            lengths = range(1, context.short_prefixes + 1)
            prefixes = [word[:length] for word in spaced.split(" ") for length in lengths]
            document.add_text(fields.prefixes_field(context.name), " ".join(prefixes))
        if context.substring_weight:
            for word in spaced.split(" "):
                document.add_text(fields.grams_field(context.name), " ".join(fields.grams(word)))


class _ScopeWriter:
    def __init__(self, plan: Plan) -> None:
        self.modules, self.sites = plan.modules, plan.sites
        self.site_of = [module.site for module in plan.modules]
        self.sets_with: dict[str, set[str]] = {}
        for site in (site for site in plan.sites if site.sets):
            self.sets_with.setdefault(site.package, set()).update(site.sets)
        self.anywhere: list[str] = []
        self.at_home: list[str] = []
        for module in plan.modules:
            site = plan.sites[module.site]
            terms = [term(scopes.PACKAGE, site.package)]
            if module.name:
                terms.append(term(scopes.MODULE, module.name))
            self.anywhere.append(" ".join(terms))
            home = term(scopes.HOME_PACKAGE, site.package), term(scopes.LANGUAGE, module.language)
            self.at_home.append(" ".join(home))
        self.qualifiers = lru_cache(maxsize=20_000)(self._qualifiers)

    def _qualifiers(self, number: int, parent: str) -> str:
        module = self.modules[number]
        path = dotted(".".join(filter(None, [module.name, parent])))
        terms = scopes.qualifier_terms(path, module.language == HASKELL) if path else ()
        return " ".join([*terms, *[scopes.MEMBER] * bool(parent)])

    def _sets(self, hit: PlannedHit, home: int) -> set[str]:
        """A re-export brings a hit into a set, unless the set has its own version of the hit."""
        sites = [self.sites[self.site_of[place.module]] for place in hit.places]
        package = self.sites[home].package
        return {
            name
            for site in sites
            for name in site.sets
            if site.package == package or name not in self.sets_with.get(package, ())
        }

    def terms(self, hit: PlannedHit, entry: Entry) -> str:
        home = self.site_of[hit.places[0].module]
        shown_under = self.modules[hit.places[0].module].name
        terms = [term(scopes.KIND, entry.kind), term(scopes.HOME_MODULE, shown_under)]
        if not self.sites[home].is_current:
            terms.append(scopes.SUPERSEDED)
        if self.sets_with:
            terms += [term(scopes.SET, name) for name in self._sets(hit, home)]
        is_free = self.modules[hit.page].language == HASKELL or entry.kind == SECTION
        parent = "" if is_free else entry.parent
        for place in hit.places:
            terms.append(self.anywhere[place.module])
            if self.site_of[place.module] == home:
                terms.append(self.at_home[place.module])
            if self.site_of[place.module] == home or not is_free:
                terms.append(self.qualifiers(place.module, parent))
        if not hit.is_instance and entry.kind != SECTION:
            terms.append(term(scopes.CASED_NAME, entry.name))
            lengths = range(1, scopes.CASED_START_LENGTH + 1)
            terms += [term(scopes.CASED_START, entry.name[:length]) for length in lengths]
        return " ".join(terms)
