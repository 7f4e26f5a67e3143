"""Numbers the types and classes, so that namesakes such as the two `Text`s stay apart."""

from collections.abc import Callable, Collection
from functools import cache, partial
from itertools import count, islice
from pathlib import Path

import msgspec

from hayoo.common.naming import dotted
from hayoo.index.format.analysis import fold
from hayoo.index.format.packed import write_packed_table
from hayoo.index.format.tables import write_table
from hayoo.index.format.typekeys import BUILT_IN, MEANING_BITS, MEANINGS
from hayoo.index.map.facts import Template
from hayoo.index.reduce.linker import Linker
from hayoo.index.reduce.plan import Declaration, Definition
from hayoo.model.grammar import LEFT_OUT, Grammar, Scheme, Term
from hayoo.types.references import without_references
from hayoo.types.synonyms import Synonym, parse_alike
from hayoo.types.terms import heads, is_bare, map_scheme, padded, relabel

# A name without a link means its best-known namesake only if that is this important.
_WELL_KNOWN = 0.7


class Meaning(msgspec.Struct, array_like=True, omit_defaults=True):
    """One of the things that a name stands for. `typeindex.py` reads it back."""

    # Empty if the index has only links to it.
    kind: str
    importance: float
    modules: list[str]
    synonym: Synonym | None = None
    # For a class: its own head, then its superclasses.
    superclasses: list[Term] = []
    # For a class of several types: `Guards.leading`.
    guards: list[list[int] | None] = []


class Numbering(msgspec.Struct):
    """All that is needed to number further signatures alike."""

    numbers: dict[str, int] = msgspec.field(
        default_factory=lambda: {n: at for at, n in enumerate(BUILT_IN)}
    )
    meanings: list[list[Meaning]] = msgspec.field(
        default_factory=lambda: [[Meaning("data", 1, [])] for _ in BUILT_IN]
    )
    # By the number of a name, the most arguments that it is given.
    arities: dict[int, int] = {}
    synonyms: dict[int, Synonym] = {}
    of_definition: dict[int, int] = {}
    in_site: dict[tuple[int, str], int] = {}
    in_module: dict[tuple[int, str, str], int] = {}
    outside: dict[tuple[str, str], int] = {}
    protocols: set[int] = set()
    required_members: set[str] = set()


class Meanings:
    def __init__(self, linker: Linker, grammar: Grammar, numbering: Numbering) -> None:
        self.linker, self.grammar, self._modules = linker, grammar, linker.layout.modules
        self.numbering, self.synonyms = numbering, numbering.synonyms
        self._numbers, self._meanings = numbering.numbers, numbering.meanings
        self._arities, self._of_definition = numbering.arities, numbering.of_definition
        self._in_site, self._in_module = numbering.in_site, numbering.in_module
        self._outside = numbering.outside

    @classmethod
    def declared(
        cls, linker: Linker, language: str, grammar: Grammar, declarations: list[Declaration]
    ) -> "Meanings":
        meanings, modules = cls(linker, grammar, Numbering()), linker.layout.modules
        own = (each for each in declarations if modules[each.definition.page].language == language)
        # Each name's meanings are numbered from the most important down.
        for each in sorted(own, key=lambda each: -each.definition.importance):
            meanings._declare(each.definition, each.name, each.kind, each.parent)
        return meanings

    @property
    def size(self) -> int:
        """It grows with each new meaning, and each argument that a name is first given."""
        return len(self._outside) + sum(self._arities.values())

    def _declare(self, definition: Definition, name: str, kind: str, parent: str) -> None:
        modules = [self._modules[place.module] for place in definition.places]
        names = list(dict.fromkeys(dotted(module.name) for module in modules))
        name = name.rpartition(".")[2] if name[0].isalpha() else name
        name = self.grammar.declared_name(name, self._modules[definition.page].name, names)
        # A nested type is also found by the type around it, as `Map.Entry` is.
        is_nested = bool(parent) and self.grammar.has_subtypes
        names += [dotted(f"{module}.{parent}") for module in names if is_nested]
        self._of_definition[definition.number] = self._add(
            name, Meaning(kind, round(definition.importance, 3), names)
        )
        for module in modules:
            self._in_site.setdefault((module.site, name), self._of_definition[definition.number])
            key = module.site, module.name, f"{parent}.{name}" if is_nested else name
            self._in_module.setdefault(key, self._of_definition[definition.number])

    def _add(self, name: str, meaning: Meaning) -> int:
        number = self._numbers.setdefault(name, len(self._numbers))
        if number == len(self._meanings):
            self._meanings.append([])
        known = self._meanings[number]
        if number >= len(BUILT_IN) and len(known) < MEANINGS:
            known.append(meaning)
        return number << MEANING_BITS | len(known) - 1

    def meaning(self, constructor: int) -> Meaning:
        return self._meanings[constructor >> MEANING_BITS][constructor % MEANINGS]

    def filler(self, page: int) -> Callable[[Template], str]:
        """Return a function that numbers the constructors in the templates of a page."""
        resolve = cache(lambda constructor: self.resolve(page, *constructor))
        return lambda template: template.json.format(*map(resolve, template.constructors))

    def resolve(self, page: int, written: str, link: str) -> int:
        if link and (definition := self.linker.definition(page, link)) in self._of_definition:
            return self._of_definition[definition or 0]
        name, module = self.grammar.used_name(written, link)
        if (number := self._numbers.get(name)) is not None:
            known = self._meanings[number]
            if number < len(BUILT_IN):
                return number << MEANING_BITS
            here = self._modules[page]
            if not link and (here.site, here.name, written) in self._in_module:
                return self._in_module[here.site, here.name, written]
            if "/" not in link and (here.site, name) in self._in_site:
                return self._in_site[here.site, name]
            if (name, module) not in self._outside:
                for position, meaning in enumerate(known):
                    if module in meaning.modules or (not link and meaning.importance > _WELL_KNOWN):
                        return number << MEANING_BITS | position
        if (name, module) not in self._outside:
            self._outside[name, module] = self._add(name, Meaning("", 0, [module]))
        return self._outside[name, module]

    def constructor_of(self, definition: int) -> int | None:
        return self._of_definition.get(definition)

    def references(self) -> dict[int, str]:
        known = (name for name in self.grammar.references if name in self._numbers)
        return {self._numbers[name] << MEANING_BITS: name for name in known}

    def define(self, definition: int, kind: str, scheme: Scheme) -> None:
        if definition in self._of_definition:
            self._define(self._of_definition[definition], kind, scheme)

    def _define(self, constructor: int, kind: str, scheme: Scheme) -> None:
        head = scheme.arguments[0]
        if kind == "class":
            self.meaning(constructor).superclasses = [head, *scheme.context]
        elif all(is_bare(term) for term in head[1:]):
            scheme = without_references(scheme, self.references())[0]
            synonym = Synonym([term[0] for term in head[1:]], list(scheme.context), scheme.result)
            # `type Text = T.Text` can link both names to one place.
            if constructor not in heads(scheme.result):
                self.meaning(constructor).synonym = self.synonyms[constructor] = synonym

    def assume(self, alias: str, related: Collection[tuple[int, int]]) -> None:
        """Take an alias from the configuration, unless the docs make one side a subtype of the
        other. `related` has the numbers of such names."""
        signature = parse_alike(self.grammar, alias)
        name = signature.constructors[signature.scheme.arguments[0][0]].name
        for used, _ in signature.constructors:
            if used not in self._numbers:
                self._add(used, Meaning("", 0, []))
        numbers = [self._numbers[used] << MEANING_BITS for used, _ in signature.constructors]
        head, body = (
            relabel(term, lambda h: h if h < 0 else numbers[h])
            for term in (signature.scheme.arguments[0], signature.scheme.result)
        )
        names = head[0] >> MEANING_BITS, body[0] >> MEANING_BITS
        if names in related or names[::-1] in related:
            return
        for position, meaning in enumerate(self._meanings[self._numbers[name]]):
            if not meaning.kind or not self.grammar.prefers_documented_aliases:
                self._define(head[0] | position, "synonym", Scheme([], [head], body))

    def count_arguments(self, terms: list[Term]) -> None:
        while terms:
            head, *arguments = terms.pop()
            if head >= 0 and len(arguments) > self.arity(head):
                self._arities[head >> MEANING_BITS] = len(arguments)
            terms += arguments

    def arity(self, head: int) -> int:
        return self._arities.get(head >> MEANING_BITS, 0)

    def padded(self, scheme: Scheme) -> Scheme:
        return map_scheme(
            scheme, partial(padded, arity=self.arity, fillers=count(LEFT_OUT.start, -1))
        )

    def even_out_synonyms(self) -> None:
        for constructor, synonym in self.synonyms.items():
            self.count_arguments([synonym.body, [constructor, *([p] for p in synonym.parameters)]])
        arity = self.arity
        for constructor, (parameters, _, body) in self.synonyms.items():
            fresh = count(LEFT_OUT.start, -1)
            own = [*parameters, *islice(fresh, arity(constructor) - len(parameters))]
            synonym = Synonym(own, [], padded(body, arity, fresh))
            self.meaning(constructor).synonym = self.synonyms[constructor] = synonym

    def write(self, folder: Path) -> None:
        encode = msgspec.json.Encoder().encode
        named = (
            (name, self._meanings[n], self._arities.get(n, 0)) for name, n in self._numbers.items()
        )
        write_packed_table(str(folder / "meanings"), map(encode, named))
        lines = (f"{fold(name)}\0{name}\0{n}".encode() for name, n in self._numbers.items())
        write_table(str(folder / "names"), sorted(lines))
