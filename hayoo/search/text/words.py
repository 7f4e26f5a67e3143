"""The ways in which a word can match. It scores the best of them, times the hit's importance."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from itertools import zip_longest
from typing import NamedTuple

from hayoo.index.format import fields, scopes
from hayoo.index.format.generation import Generation
from hayoo.index.format.queries import (
    EVERYTHING,
    GREATEST_DENSITY,
    BestOf,
    Containing,
    Density,
    Fixed,
    Near,
    Numbered,
    Query,
    Scaled,
    all_of,
    any_of,
    within,
)
from hayoo.search.qualifiers import Qualifiers
from hayoo.search.query.tree import Filter, Group, Node, Reading, Word
from hayoo.search.scope import Scope
from hayoo.search.text.index import Context, TextIndex
from hayoo.search.text.sentences import Sentence

_NAME_CONTEXTS = ("name", "partial")
_MOST_DISTANCES = 10


class Clause(NamedTuple):
    """One way for a word to match."""

    # The most that it scores, before importance.
    weight: float
    why: str
    query: Query
    # The most that `query` itself scores, where its own score counts.
    scale: float = 0

    def scoring(self, weight: float) -> Query:
        if self.scale:
            return Scaled(self.query, weight / self.scale)
        return Fixed(self.query, weight)


class WordMatcher:
    def __init__(
        self, generation: Generation, index: TextIndex, scope: Scope, reading: Reading
    ) -> None:
        ranking, self._languages = generation.settings["ranking"], generation.languages
        self._index, self._ranking, self._scope = index, ranking, scope
        self._generation = generation
        self._is_exact = reading.is_exact
        self._rates: Mapping[str, float] = ranking["words"]
        # Beside a type, as in `fold :: a -> b`, words are looked for in names only.
        self._names_only = reading.type_text is not None

    @cached_property
    def qualifiers(self) -> Qualifiers:
        return Qualifiers(self._generation, self._index, self._scope)

    def _contexts(self, word: Word) -> list[Context]:
        known = self._index.contexts
        if word.contexts:
            return [each for name in word.contexts for each in self._index.variants(known[name])]
        if self._is_exact or word.mode == "cased" or word.qualifier:
            return [known["name"]]
        if self._names_only:
            return [known[name] for name in _NAME_CONTEXTS]
        # `_prose` weighs a plain word in all of those contexts together.
        is_plain = word.mode == "prefix"
        wanted = [c for c in known.values() if c.weight and not (c.is_for_prose and is_plain)]
        return [each for context in wanted for each in self._index.variants(context)]

    def _prose(self, word: Word) -> list[Clause]:
        is_plain = word.mode == "prefix" and not (
            word.contexts or self._is_exact or self._names_only
        )
        if not self._index.sections or not is_plain:
            return []
        from hayoo.search.text.prose import Prose

        # `sources.list` may be the name of a file.
        text = word.separator.join(filter(None, [word.qualifier, word.text]))
        query, most = Prose(self._index, self._rates, [text]).query(1)
        return [Clause(self._prose_weight, "text", query, most)]

    @property
    def _prose_weight(self) -> float:
        return sum(c.weight for c in self._index.contexts.values() if c.is_for_prose)

    def batches(self, word: Word) -> Iterator[tuple[float, Callable[[], list[Clause]]]]:
        """Yield groups of clauses with the most that each can score, so that few need be tried.

        The two weightiest contexts have a batch each. All the rest share the last.
        """
        bonus = max(self._rates["exact_name"], 1) * max(self._rates["built_in"], 1)

        def most(context: Context) -> float:
            return max(
                (context.weight or 1) * (bonus if context.name == "name" else 1),
                context.substring_weight,
            )

        contexts = sorted(self._contexts(word), key=most, reverse=True)
        groups = [group for group in (contexts[:1], contexts[1:2], contexts[2:]) if group]
        waiting: list[Clause] = []

        def batch(group: list[Context], least: float) -> list[Clause]:
            clauses = waiting + [
                clause for context in group for clause in self.clauses(word, context)
            ]
            waiting[:] = [clause for clause in clauses if clause.weight < least]
            return [clause for clause in clauses if clause.weight >= least]

        for group, following in zip_longest(groups, groups[1:]):
            yield most(group[0]), partial(batch, group, most(following[0]) if following else 0)
        if self._index.sections:
            yield self._prose_weight, partial(self._prose, word)

    def clauses(self, word: Word, context: Context) -> Iterator[Clause]:
        if not word.qualifier:
            yield from self._unqualified(word, context)
            return
        # The whole of it may name a module.
        may_be_module = word.text[:1].isupper() or word.qualifier[0].islower() or not word.text
        if may_be_module:
            whole = word._replace(text=word.written, qualifier="")
            yield from self._unqualified(whole, context)
        if word.text:
            clauses = list(self._unqualified(word, context))
        else:
            clauses = [Clause(context.weight, "in the module", EVERYTHING)]
        levels = self.qualifiers.levels(word)
        if context.name == "name" and word.text:
            yield from self._exact_clauses(word, context)
        best = max((clause.weight for clause in clauses), default=0)
        query = BestOf([c.scoring(c.weight / best) for c in clauses])
        # What a half-typed name may become in the types that the qualifier leads to.
        for owners in self.qualifiers.owners(word)[1:]:
            share = self._rates["looser_qualifier"] ** (1 + may_be_module)
            yield Clause(best * share, owners.why, within(query, owners.query), scale=1)
        for looseness, level in enumerate(levels):
            share = self._rates["looser_qualifier"] ** (looseness + may_be_module)
            yield Clause(best * share, "qualified name", within(query, level), scale=1)

    def _exact_clauses(self, word: Word, context: Context) -> Iterator[Clause]:
        """Rank the very name by how near its owner is, ahead of every looser match."""
        index, owners = self._index, self.qualifiers.owners(word)
        cased = index.scope(scopes.CASED_NAME, word.text)
        # Each step is worth more than any difference in importance.
        weight, step = (
            (context.weight or 1) * self._rates["exact_name"],
            self._rates["importance_range"] + 1,
        )
        for distance in sorted({each.distance for each in owners})[:_MOST_DISTANCES][::-1]:
            weight *= step
            for each in (each for each in owners if each.distance == distance):
                yield Clause(weight, each.why, within(cased, each.query))
        if exact := self.qualifiers.exact(word):
            yield Clause(weight * step, "qualified name", Numbered(exact))

    def _unqualified(self, word: Word, context: Context) -> Iterator[Clause]:
        index, weight = self._index, context.weight or 1
        terms = context.analyzer.terms(word.text)
        if not terms:
            return
        where = {"name": "name", "partial": "part of the name"}.get(context.name, context.name)
        if context.name == "name":
            yield from self._name_clauses(word, context, terms)
        else:
            if context.is_bm25:
                yield Clause(weight, where, Density(context.field, terms), GREATEST_DENSITY)
            else:
                yield Clause(weight, where, index.whole(context, terms))
            if word.mode == "prefix" and not self._is_exact:
                share = self._rates["prose_prefix" if context.is_bm25 else "prefix"]
                yield Clause(weight * share, f"start of {where}", index.prefix(context, terms))
        if word.mode == "fuzzy" and len(terms) == 1:
            for typos in range(1, allowed_typos(word.text) + 1):
                share = self._rates["prose_prefix"] if context.is_bm25 else 1
                near = Near(context.field, terms[0], typos, is_prefix=False)
                share *= self._rates["each_typo"] ** typos
                yield Clause(weight * share, f"similar {where}", near)
        # One or two letters are inside too many names to mean anything.
        is_telling = len(terms) == 1 and (len(terms[0]) >= fields.GRAM or not terms[0].isalnum())
        is_loose = word.mode == "prefix" and not self._is_exact and not word.qualifier
        if context.substring_weight and is_telling and is_loose:
            inside = index.substring(context, terms[0])
            yield Clause(context.substring_weight, f"inside the {where}", inside)

    def _name_clauses(self, word: Word, context: Context, terms: list[str]) -> Iterator[Clause]:
        """Case counts for little when all is typed in lower case, and for much otherwise."""
        index, rates, text = self._index, self._rates, word.text
        weight = context.weight or 1
        other_case = rates["other_case_typed_lower" if text.islower() else "other_case"]
        whole = index.whole(context, terms)
        cased = index.scope(scopes.CASED_NAME, text)
        yield Clause(weight * rates["exact_name"], "exact name", cased)
        if not word.qualifier and index.has_term(
            fields.SCOPE, scopes.term(scopes.CASED_NAME, text)
        ):
            built_in = within(cased, index.unqualified)
            yield Clause(weight * rates["exact_name"] * rates["built_in"], "exact name", built_in)
        for rules in self._languages if not word.qualifier and not text[:1].isalnum() else ():
            names = rules.operator_names.get(text, "").split()
            names += [rules.operator_keyword + text] if rules.operator_keyword else []
            if names:
                found = any_of([index.scope(scopes.CASED_NAME, name) for name in names])
                found = all_of([found], but=[index.scope(scopes.KIND, "variant")])
                found = within(found, index.in_language(rules.name))
                yield Clause(weight * rates["exact_name"], f"the operator {text}", found)
        if word.mode != "cased":
            if self._is_exact:
                whole = within(whole, self._cased_start(text[0]))
            yield Clause(weight * rates["exact_name"] * other_case, "exact name", whole)
        if self._is_exact or word.mode in ("phrase", "fuzzy"):
            return
        prefix = index.prefix(context, terms)
        start = self._cased_start(
            text if word.mode == "cased" else text[: scopes.CASED_START_LENGTH]
        )
        if len(text) > scopes.CASED_START_LENGTH and word.mode != "cased":
            start = within(prefix, start)
        yield Clause(weight * rates["prefix"], "start of name", start)
        if word.mode != "cased":
            yield Clause(weight * rates["prefix"] * other_case, "start of name", prefix)
        elif len(text) >= fields.GRAM and re.fullmatch(r"[\w']+", text):
            inside = Containing(fields.SCOPE, scopes.CASED_NAME, text)
            yield Clause(context.substring_weight or 1, "inside the name", inside)

    def _cased_start(self, text: str) -> Query:
        if len(text) <= scopes.CASED_START_LENGTH:
            return self._index.scope(scopes.CASED_START, text)
        return self._index.starting(fields.SCOPE, scopes.term(scopes.CASED_NAME, text))

    def all_clauses(self, word: Word) -> list[Clause]:
        contexts = self._contexts(word)
        return [c for context in contexts for c in self.clauses(word, context)] + self._prose(word)

    def matching(self, word: Word) -> Query:
        return any_of([clause.query for clause in self.all_clauses(word)])

    def compile(self, node: Node, is_negated: bool = False) -> Query:
        if isinstance(node, Filter):
            query = self._scope.query(node, is_negated) or EVERYTHING
            return Fixed(query, 0.001)
        if isinstance(node, Word):
            return self._word(node)
        if node.connective == "OR":
            return any_of([self.compile(part, is_negated) for part in node.parts])
        parts = [node] if node.connective == "NOT" else node.parts
        negations = [p for p in parts if isinstance(p, Group) and p.connective == "NOT"]
        rest = [part for part in parts if part not in negations]
        loose = [p for p in rest if isinstance(p, Word) and p == Word(p.text, p.position)]
        if node.connective or len(loose) < 2 or self._names_only or self._is_exact:
            loose = []
        required = [self.compile(part, is_negated) for part in rest if part not in loose]
        if loose:
            required.append(self._sentence(loose, may_skip=not is_negated))
        return all_of(required, but=[self.compile(n.parts[0], not is_negated) for n in negations])

    def _sentence(self, words: list[Word], may_skip: bool) -> Query:
        query = Sentence(self._index, self._ranking, words).query(may_skip)
        if not self._index.sections:
            return query
        from hayoo.search.text.prose import Prose

        prose = Prose(self._index, self._rates, [word.text for word in words])
        sections, _ = prose.query(self._rates["prose_exponent"], may_skip)
        return any_of([query, Scaled(sections, self._rates["prose_boost"])])

    def _word(self, word: Word) -> Query:
        """Score a word within an expression, by its best match in any context."""
        exponent = self._rates["sentence_exponent"]
        weighted = ((clause, clause.weight**exponent) for clause in self.all_clauses(word))
        return BestOf([clause.scoring(weight) for clause, weight in weighted])


def allowed_typos(word: str) -> int:
    return 0 if len(word) < 3 else 1 if len(word) < 6 else 2
