"""The queries that searches are made of, by what each looks for."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from hayoo.index.format import fields, queries, scopes
from hayoo.index.format.analysis import Analyzer, depends_on_language
from hayoo.index.format.engine import Scored, idf
from hayoo.index.format.generation import Generation
from hayoo.index.format.queries import Fixed, Query, Term, all_of, any_of
from hayoo.model.kinds import KIND_GROUPS, PROSE, USUAL_KINDS
from hayoo.search.query.tree import Word

# Up to this many, the hits that a filter allows are listed. Beyond, they are checked as they come.
_FEW_HITS = 8000
_CHECKED_AT_ONCE = 50


class Context:
    def __init__(self, settings: dict[str, Any], language: str = "") -> None:
        self.name: str = settings["name"]
        self.weight: float = settings["weight"]
        self.is_bm25: bool = settings["scoring"] == "bm25"
        self.short_prefixes: int = settings["short_prefixes"]
        self.substring_weight: float = settings["substring_weight"]
        self.field = fields.terms_field(self.name)
        self.is_for_prose: bool = settings["entries"] == PROSE
        self.depends_on_language = depends_on_language(settings["tokeniser"])
        self._settings, self._language = settings, language
        self._variants: dict[str, Context] = {}

    @cached_property
    def analyzer(self) -> Analyzer:
        return Analyzer(self._settings["tokeniser"], self._language)

    def in_language(self, language: str) -> "Context":
        if not self.depends_on_language:
            return self
        if language not in self._variants:
            self._variants[language] = Context(self._settings, language)
        return self._variants[language]


class TextIndex:
    def __init__(self, generation: Generation) -> None:
        self._generation = generation
        self.engine = generation.engine
        self.contexts = {c["name"]: Context(c) for c in generation.settings["contexts"]}
        # How many there are in each human language.
        self.sections: dict[str, int] = generation.settings["sections"]

    def variants(self, context: Context) -> list[Context]:
        """Return a context once for each way in which it has cut text into terms."""
        if not context.is_for_prose:
            return [context]
        return list(dict.fromkeys(map(context.in_language, self.sections)))

    def in_language(self, language: str) -> Query:
        return Fixed(self.scope(scopes.LANGUAGE, language), 0)

    def has_kind(self, kind: str) -> bool:
        is_usual = kind in KIND_GROUPS or kind in USUAL_KINDS
        return is_usual or self.has_term(fields.SCOPE, scopes.term(scopes.KIND, kind))

    def has_name(self, qualifier: str, name: str) -> bool:
        is_name = self.has_term(fields.SCOPE, scopes.term(scopes.CASED_NAME, name))
        return is_name and self.count(self.named(qualifier, name)) > 0

    def scope(self, prefix: str, value: str = "") -> Query:
        return Term(fields.SCOPE, scopes.term(prefix, value))

    def has_scope(self, prefix: str, value: str = "") -> bool:
        return self.has_term(fields.SCOPE, scopes.term(prefix, value))

    def under(self, path: str) -> Query:
        """Return what a module of this name exports, or a module or type that ends in it has."""
        exported = all_of([self.scope(scopes.MODULE, path)], but=[self.scope(scopes.MEMBER)])
        return any_of([exported, self.scope(scopes.MODULE_ENDING, f"{path}.")])

    def named(self, qualifier: str, name: str) -> Query:
        cased = self.scope(scopes.CASED_NAME, name)
        return all_of([cased, self.under(qualifier)]) if qualifier else cased

    def most_important(self, query: Query, wanted: int) -> list[int]:
        return [hit.number for hit in self.best(Fixed(query, 1), wanted)]

    @cached_property
    def unqualified(self) -> Query:
        """What code can name with no qualifier: built-ins, modules, and all that has no module."""
        homes = ["", *(m for each in self._generation.languages for m in each.always_imported)]
        places = [self.scope(scopes.MODULE if m else scopes.HOME_MODULE, m) for m in homes]
        others = [self.scope(scopes.MEMBER), self.scope(scopes.OUTSIDE_API)]
        free = all_of([any_of(places)], but=[*others, self.scope(scopes.KIND, "package")])
        return any_of([free, self.scope(scopes.KIND, "module")])

    def without_instances(self, query: Query) -> Query:
        return all_of([query], but=[self.scope(scopes.KIND, "instance")])

    def without_further_overloads(self, scope: Query | None) -> Query | None:
        if not self.has_scope(scopes.OVERLOAD):
            return scope
        return all_of([scope] if scope else [], but=[self.scope(scopes.OVERLOAD)])

    def starting(self, field: str, prefix: str) -> Query:
        return queries.Near(field, prefix, 0, is_prefix=True)

    def whole(self, context: Context, terms: Sequence[str], slop: int = 0) -> Query:
        if len(terms) == 1:
            return Term(context.field, terms[0])
        return queries.Phrase(context.field, terms, slop)

    def prefix(self, context: Context, terms: Sequence[str]) -> Query:
        if len(terms) > 1:
            return queries.PhraseStart(context.field, terms)
        if len(terms[0]) <= context.short_prefixes:
            return Term(fields.prefixes_field(context.name), terms[0])
        return self.starting(context.field, terms[0])

    def substring(self, context: Context, term: str) -> Query:
        field = fields.grams_field(context.name)
        if len(term) < fields.GRAM:
            return self.starting(field, term)
        return Term(field, term) if len(term) == fields.GRAM else queries.Substring(field, term)

    def count(self, query: Query) -> int:
        return self.engine.count(query)

    def expect(self, words: Iterable[Word]) -> None:
        """Let a distant engine look up at once what a search will ask about these words."""
        self.engine.expect(term for word in words for term in self._likely_terms(word))

    def _likely_terms(self, word: Word) -> Iterator[str]:
        for text in filter(None, dict.fromkeys((word.text, word.qualifier, word.written))):
            for prefix in (scopes.CASED_NAME, scopes.PACKAGE, scopes.MODULE):
                yield scopes.term(prefix, text)
            yield scopes.term(scopes.MODULE_ENDING, f"{text}.")
            for context in self.contexts.values():
                for variant in self.variants(context):
                    yield from variant.analyzer.terms(text)

    def has_term(self, field: str, term: str) -> bool:
        return self.engine.having(field, term) > 0

    def idf(self, context: Context, term: str) -> float:
        return idf(self.engine.having(context.field, term), self.engine.size)

    def best(self, query: Query, wanted: int, weight: str = fields.WEIGHT) -> list[Scored]:
        return self.engine.best(query, wanted, weight)


class HitFilter:
    """The hits that a query's filters and words allow, for a type search to keep to."""

    def __init__(self, index: TextIndex, query: Query) -> None:
        self._engine, self._query = index.engine, query
        self.few_hits: set[int] | None = None
        if (count := index.count(query)) <= _FEW_HITS:
            self.few_hits = self._found(query, count + 1)

    def _found(self, query: Query, most: int) -> set[int]:
        return {hit.number for hit in self._engine.best(Fixed(query, 1), most)}

    def allowed(self, numbers: Sequence[int]) -> Iterator[int]:
        """Yield those of them that are allowed, in order."""
        for start in range(0, len(numbers), _CHECKED_AT_ONCE):
            some, found = numbers[start : start + _CHECKED_AT_ONCE], self.few_hits
            if found is None:
                found = self._found(all_of([queries.Numbered(some), self._query]), len(some))
            yield from (number for number in some if number in found)
