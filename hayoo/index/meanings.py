"""Numbers the types and classes, so that namesakes such as the two `Text`s stay apart."""

from pathlib import Path

import msgspec

from hayoo.index.analysis import fold
from hayoo.index.parts import Template
from hayoo.index.plan import Linker, Plan
from hayoo.index.tables import write_table
from hayoo.index.typekeys import BUILT_IN, MEANING_BITS, MEANINGS
from hayoo.signatures.synonyms import Synonym
from hayoo.signatures.terms import Scheme, Term, heads

_LIST_MODULES = ("Data.List", "GHC.List", "GHC.Types", "GHC.Base")
# A name without a link means its best-known namesake only if that is this important.
_WELL_KNOWN = 0.7


class Meaning(msgspec.Struct, array_like=True):
    """One of the things that a name stands for. `typeindex.py` reads it back."""

    # Empty if the index has only links to it.
    kind: str
    importance: float
    modules: list[str]
    synonym: Synonym | None = None
    # For a class: its own head, then its superclasses.
    superclasses: list[Term] = []


class Meanings:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.linker = Linker(plan)
        self.synonyms: dict[int, Synonym] = {}
        self._numbers = {name: number for number, name in enumerate(BUILT_IN)}
        self._meanings = [[Meaning("data", 1, [])] for _ in BUILT_IN]
        self._declared: list[tuple[int, str, str]] = []
        self._of_hit: dict[int, int] = {}
        self._in_site: dict[tuple[int, str], int] = {}
        self._outside: dict[tuple[str, str], int] = {}

    def declare(self, hit: int, name: str, kind: str) -> None:
        self._declared.append((hit, f"({name})" if name[:1] == "," else name, kind))

    def number_declarations(self) -> None:
        """Number each name's meanings from the most important down."""
        plan = self.plan
        for number, name, kind in sorted(self._declared, key=lambda d: -plan.hits[d[0]].importance):
            hit = plan.hits[number]
            modules = [plan.modules[place.module] for place in hit.places]
            names = list(dict.fromkeys(module.name for module in modules))
            if name == "List" and any(module in _LIST_MODULES for module in names):
                name = "[]"
            self._of_hit[number] = self._add(name, Meaning(kind, round(hit.importance, 3), names))
            for module in modules:
                self._in_site.setdefault((module.site, name), self._of_hit[number])

    def _add(self, name: str, meaning: Meaning) -> int:
        number = self._numbers.setdefault(name, len(self._numbers))
        if number == len(self._meanings):
            self._meanings.append([])
        known = self._meanings[number]
        if number >= len(BUILT_IN) and len(known) < MEANINGS:
            known.append(meaning)
        return number << MEANING_BITS | len(known) - 1

    def _meaning(self, constructor: int) -> Meaning:
        return self._meanings[constructor >> MEANING_BITS][constructor % MEANINGS]

    def fill(self, page: int, template: Template) -> str:
        return template.json.format(*[self.resolve(page, *c) for c in template.constructors])

    def resolve(self, page: int, written: str, link: str) -> int:
        if link and (hit := self.linker.hit(page, link)) in self._of_hit:
            return self._of_hit[hit or 0]
        name = written.rpartition(".")[2] if written[0].isalpha() else written
        module = link.partition("#")[0].rpartition("/")[2].removesuffix(".html").replace("-", ".")
        if name == "List" and module in _LIST_MODULES:
            name = "[]"
        if (number := self._numbers.get(name)) is not None:
            known = self._meanings[number]
            if number < len(BUILT_IN):
                return number << MEANING_BITS
            if "/" not in link and (self.plan.modules[page].site, name) in self._in_site:
                return self._in_site[self.plan.modules[page].site, name]
            if (name, module) not in self._outside:
                for position, meaning in enumerate(known):
                    if module in meaning.modules or (not link and meaning.importance > _WELL_KNOWN):
                        return number << MEANING_BITS | position
        if (name, module) not in self._outside:
            self._outside[name, module] = self._add(name, Meaning("", 0, [module]))
        return self._outside[name, module]

    def define(self, hit: int, kind: str, scheme: Scheme) -> None:
        constructor = self._of_hit[hit]
        head = scheme.arguments[0]
        if kind == "class":
            self._meaning(constructor).superclasses = [head, *scheme.context]
        elif all(len(term) == 1 and term[0] < 0 for term in head[1:]):
            synonym = Synonym([term[0] for term in head[1:]], list(scheme.context), scheme.result)
            # `type Text = T.Text` can link both names to one place.
            if constructor not in heads(scheme.result):
                self._meaning(constructor).synonym = self.synonyms[constructor] = synonym

    def assume_prelude(self) -> None:
        """Know `String` and `FilePath` even in an index without the standard library."""
        if "String" not in self._numbers and "FilePath" not in self._numbers:
            return
        for name in ("Char", "String"):
            if name not in self._numbers:
                self._add(name, Meaning("", 0, []))
        body = [1 << MEANING_BITS, [self._numbers["Char"] << MEANING_BITS]]
        for number in filter(None, map(self._numbers.get, ("String", "FilePath"))):
            for position, meaning in enumerate(self._meanings[number]):
                if not meaning.kind:
                    meaning.synonym = Synonym([], [], body)
                    self.synonyms[number << MEANING_BITS | position] = meaning.synonym

    def write(self, folder: Path) -> None:
        encode = msgspec.json.Encoder().encode
        named = zip(self._numbers, self._meanings, strict=True)
        write_table(str(folder / "type-meanings"), map(encode, named))
        lines = (f"{fold(name)}\0{name}\0{n}".encode() for name, n in self._numbers.items())
        write_table(str(folder / "type-names"), sorted(lines))
