"""Works out what the qualifier of a name stands for: `os.path`, `Vec`, `pd`, `System.out`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from hayoo.common.caching import cached_method
from hayoo.common.naming import dotted
from hayoo.index.format import scopes
from hayoo.index.format.analysis import fold
from hayoo.index.format.fields import SCOPE
from hayoo.index.format.generation import Generation, StoredDefinition
from hayoo.index.format.queries import Query, all_of, any_of, within
from hayoo.languages import language
from hayoo.model.kinds import KIND_GROUPS
from hayoo.search.query.tree import Word
from hayoo.search.scope import Scope
from hayoo.search.text.index import TextIndex

_MOST_NAMESAKES = 6
_MOST_CANDIDATES = 40
# From a name to an alias's target, to a function's result, to a field's type, and so on.
_MOST_STEPS = 4
# Added to the distance in a language that does not write its paths as the query does.
_OTHER_SPELLING = 20
_NEVER_OWNERS = ("constructor", "variant", "module", "package", "macro")


class Owners(NamedTuple):
    """Some of the places in which a qualified name may be found."""

    # Lower is closer to what was written.
    distance: int
    # How a hit there matched. `{parent}` stands for the type that it is a member of.
    why: str
    query: Query


class _Owner(NamedTuple):
    distance: int
    why: str
    language: str
    path: str
    # If not, it is whatever an alias stands for, and may be a module or a package.
    is_type: bool = True


class Qualifiers:
    def __init__(self, generation: Generation, index: TextIndex, scope: Scope) -> None:
        self._generation, self._index, self._scope = generation, index, scope
        self._listed: dict[str, str] = generation.settings["ranking"]["aliases"]
        self.owners = cached_method(self._owners)
        self.exact = cached_method(self._exact)

    def is_known(self, word: Word) -> bool:
        """Say whether some module, type, package or alias goes by this qualifier."""
        name, has = self._name(word), self._index.has_scope
        is_initials = word.qualifier.isupper() and has(scopes.INITIALS, name)
        is_place = has(scopes.MODULE_ENDING, f"{name}.") or has(scopes.MODULE, name)
        return is_place or is_initials or has(scopes.PACKAGE, name) or self.is_alias(word)

    def is_alias(self, word: Word) -> bool:
        return bool(self._generation.alias_targets(word.qualifier))

    def _name(self, word: Word) -> str:
        return dotted(self._listed.get(word.qualifier, word.qualifier))

    def spelt_so(self, word: Word) -> list[str]:
        """`String::len` is one language, `String#length` another, and `str.split` a third."""
        signs = {word.separator, *re.findall(r"::|#", word.qualifier)}
        languages = self._generation.languages
        return [e.name for e in languages if signs <= {e.module_separator, e.member_separator}]

    def _exact(self, word: Word) -> list[int]:
        """Return the definitions whose qualified name is the word, to the letter."""
        index, generation = self._index, self._generation
        written = self._scope.qualified_name = word.written
        # The module `Data.Map` comes before any type `Map` in a module `Data`.
        if index.has_scope(scopes.CASED_NAME, written):
            return index.most_important(index.named("", written), _MOST_CANDIDATES)
        found = []
        named = index.most_important(index.named(word.qualifier, word.text), _MOST_CANDIDATES)
        for number, definition in generation.definitions(named):
            for place in definition.places():
                name = generation.qualified_name(definition, place)
                module = generation.module(place.module)
                # `str.split` is `builtins.str.split`.
                rules = language(module.language)
                prefix = (
                    module.name + rules.module_separator
                    if module.name in rules.always_imported
                    else ""
                )
                in_code = rules.local_name(module.name) + name.removeprefix(module.name)
                if written in (name, name.removeprefix(prefix), in_code):
                    found.append(number)
                    break
        return found

    def levels(self, word: Word) -> list[Query]:
        """Return the places that a qualifier names by itself, from the closest to the loosest."""
        index, name = self._index, self._name(word)
        self._scope.modules.append(name)
        itself, has_members = index.scope(scopes.MODULE, name), index.has_scope(scopes.MEMBER)
        # `string.format` is no more a method of `string.Formatter` than of any other class.
        close, loose = [index.under(name)], [itself] * has_members
        if "." not in name or not index.has_scope(scopes.MODULE, name):
            start = name if len(name) > 2 else f"{name}."
            loose.append(index.starting(SCOPE, scopes.term(scopes.MODULE_ENDING, start)))
        if word.qualifier.isupper():
            close.append(index.scope(scopes.INITIALS, word.qualifier))
            loose.append(index.starting(SCOPE, scopes.term(scopes.INITIALS, word.qualifier)))
        if name[0].islower() and index.has_scope(scopes.PACKAGE, name):
            self._scope.packages.append(fold(name))
            close.append(self._free_in(name))
            loose.append(index.scope(scopes.PACKAGE, name))
        return [any_of(close), any_of(close + loose)] if loose else [any_of(close)]

    def _free_in(self, package: str) -> Query:
        index = self._index
        return all_of([index.scope(scopes.PACKAGE, package)], but=[index.scope(scopes.MEMBER)])

    def _owners(self, word: Word) -> list[Owners]:
        """Return the close level, and all that the qualifier leads to, the nearest first."""
        index, spelt_so = self._index, self.spelt_so(word)
        close = self.levels(word)[0]
        if 0 < len(spelt_so) < len(self._generation.languages):
            close = within(close, any_of([self._spelt_in(name, word) for name in spelt_so]))
        grouped: dict[tuple[int, str, str], list[Query]] = {}
        for owner in self._follow(dotted(word.qualifier), "", _MOST_STEPS):
            if owner.is_type:
                members = index.scope(scopes.MODULE_ENDING, f"{owner.path}.")
                query = all_of([members, index.scope(scopes.MEMBER)])
            else:
                self._scope.aliased_modules.append(owner.path)
                query = any_of([index.under(owner.path), self._free_in(owner.path)])
            distance = owner.distance + _OTHER_SPELLING * (owner.language not in spelt_so)
            grouped.setdefault((distance, owner.why, owner.language), []).append(query)
        return [
            Owners(0, "qualified name", close),
            *(
                Owners(distance, why, within(any_of(queries), index.in_language(name)))
                for (distance, why, name), queries in sorted(grouped.items(), key=lambda g: g[0])
            ),
        ]

    def _spelt_in(self, language_name: str, word: Word) -> Query:
        """Where `#` leads only to a member, `Shelf#fetch` is no function of a module `Shelf`."""
        index = self._index
        is_member = word.separator != language(language_name).module_separator
        members = index.scope(scopes.MEMBER) if is_member else None
        return within(index.in_language(language_name), members)

    def _follow(
        self, path: str, language_name: str, steps: int, is_called: bool = False
    ) -> Iterator[_Owner]:
        """Yield what else has the members of `path`. Each step may add to the path's meaning."""
        if not steps:
            return
        generation = self._generation
        head, dot, tail = path.partition(".")
        # A variable's target may start with an alias too: `df` is made by `pd.DataFrame`.
        for rank, (target, name) in enumerate(generation.alias_targets(head), 1):
            # An alias such as `RIO` for `RIO.Partial` would grow with each step.
            is_again = bool(language_name) and target.startswith(f"{head}.")
            if (
                language_name in ("", name)
                and (dot or not language_name)
                and target != head
                and not is_again
            ):
                why = f"{head} is {target} in the examples"
                yield _Owner(rank, why, name, target + dot + tail, is_type=False)
                for owner in self._follow(
                    target + dot + tail, name, steps - 1, is_called or not dot
                ):
                    further = f"{why}; {owner.why}" if owner.is_type else why
                    yield owner._replace(distance=rank + owner.distance, why=further)
        for number, definition in generation.definitions(self._named(path, language_name, steps)):
            name = generation.module(definition.page).language
            # A type's members may be listed only at the first of its places.
            if dot and definition.declaration:
                home = dotted(
                    generation.qualified_name(definition, next(iter(definition.places())))
                )
                if not f".{home}".endswith(f".{path}"):
                    yield _Owner(1, "qualified name", name, home)
            for ancestor in generation.ancestors(number):
                yield _Owner(
                    ancestor.distance + 1, f"{ancestor.relation} {{parent}}", name, ancestor.path
                )
            if (dot or is_called or not definition.parent) and (
                its_type := type_of(generation, definition, is_called)
            ):
                why = f"{definition.name} has the type {its_type.rpartition('.')[2]}"
                yield _Owner(1, why, name, its_type)
                for owner in self._follow(its_type, name, steps - 1):
                    yield owner._replace(distance=1 + owner.distance, why=f"{why}; {owner.why}")

    def _named(self, path: str, language_name: str, steps: int) -> list[int]:
        index = self._index
        has_members = not (language_name and language(language_name).members_belong_to_module)
        if not (has_members and index.has_scope(scopes.MEMBER)):
            return []
        qualifier, _, name = path.rpartition(".")
        places = [index.under(qualifier), self._free_in(qualifier)]
        if qualifier:
            # The field may be inherited, or belong to the type of another field.
            outer = self._follow(qualifier, language_name, min(steps - 1, 2))
            places += [index.under(owner.path) for owner in outer if owner.is_type]
        query = within(index.named("", name), any_of(places) if qualifier else None)
        query = all_of([query], but=[index.scope(scopes.KIND, kind) for kind in _NEVER_OWNERS])
        return index.most_important(
            within(query, index.in_language(language_name) if language_name else None),
            _MOST_NAMESAKES,
        )


def type_of(generation: Generation, definition: StoredDefinition, is_called: bool) -> str:
    """Return the path of a field's type or, if it is called, of a function's result."""
    from hayoo.model.grammar import Heading, TypeSyntaxError

    module = generation.module(definition.page)
    grammar = language(module.language).grammar
    is_value = definition.kind not in KIND_GROUPS["function"]
    if grammar and definition.signature and (is_called or is_value):
        around = (
            definition.name,
            definition.kind,
            module.name,
            definition.parent,
            definition.owner,
        )
        with suppress(TypeSyntaxError):
            for scheme, constructors, _ in grammar.heading(Heading(definition.signature, *around)):
                return constructors[scheme.result[0]].name if scheme.result[0] >= 0 else ""
    return ""
