"""Writes the type index: each distinct signature as a row, and postings that find the rows."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from hayoo.index.config import Config
from hayoo.index.format.packed import write_packed_table
from hayoo.index.format.tables import write_keyed_table
from hayoo.index.format.typekeys import INSTANCE_GROUP, MEANING_BITS, instance_key
from hayoo.index.map.facts import NO_FACTS
from hayoo.index.map.parts import PageTypes, write_part
from hayoo.index.reduce.guards import Guards
from hayoo.index.reduce.linker import Linker
from hayoo.index.reduce.meanings import Meanings
from hayoo.index.reduce.plan import Plan
from hayoo.index.reduce.supertypes import Supertypes
from hayoo.index.reduce.type_rows import Bare, Row, Signatures, rows_of, scheme_of, write_rows
from hayoo.languages import grammars
from hayoo.model.grammar import Term
from hayoo.types.references import without_references
from hayoo.types.subtypes import Supertype

_encode = msgspec.json.Encoder().encode


class _Language(NamedTuple):
    meanings: Meanings
    signatures: Signatures
    instances: Signatures
    supertypes: Supertypes


def write_types(plan: Plan, config: Config, folder: Path) -> dict[str, Any]:
    languages, counts = _gather(plan)
    typed = []
    for name in list(languages):
        language = languages.pop(name)
        if language.signatures or language.instances:
            ranking = config.ranking.languages.get(name)
            (folder / "types" / name).mkdir(parents=True, exist_ok=True)
            _write(
                plan.importance, language, ranking.alike if ranking else (), folder / "types" / name
            )
            write_part(plan.folder / f"types-{name}", language.meanings.numbering)
            typed.append(name)
    return {"counts": counts, "typed_languages": typed}


def _gather(plan: Plan) -> tuple[dict[str, _Language], dict[str, int]]:
    linker, declarations = Linker(plan.layout, plan.anchors), plan.declarations()
    languages = {
        name: _Language(
            Meanings.declared(linker, name, grammar, declarations),
            defaultdict(list),
            defaultdict(list),
            Supertypes(),
        )
        for name, grammar in grammars().items()
    }
    parsed = unparsed = 0
    for page, definitions in plan.pages(PageTypes):
        if page.language not in languages:
            continue
        meanings, signatures, instances, supertypes = languages[page.language]
        fill = meanings.filler(definitions[0].page)
        for definition in definitions:
            if definition.is_instance:
                instances[fill(page.instances[definition.position][1])].append(definition.number)
                continue
            own = (
                page.facts[definition.position]
                if definition.position < len(page.facts)
                else NO_FACTS
            )
            sources = [(own, fill)]
            if loan := definition.loan:
                sources = sources * (not loan.has_heading) + [
                    (plan.page(n, PageTypes).facts[at], meanings.filler(n))
                    for n, at in loan.lenders
                ]
            shown = sources[0][0].templates
            unparsed += shown is None
            parsed += bool(shown and shown[0].role == "value")
            for facts, filled in sources:
                for template in (*(facts.templates or ()), *facts.lineage):
                    text = filled(template)
                    if template.member:
                        supertypes.add_member(template.member, scheme_of(text))
                    if template.role == "value":
                        signatures[text].append(definition.number)
                    elif template.role != "hidden member":
                        _declare(languages[page.language], definition.number, template.role, text)
    return languages, {"signatures": parsed + unparsed, "unparsed signatures": unparsed}


def _declare(language: _Language, definition: int, role: str, text: str) -> None:
    meanings, _, _, supertypes = language
    if role == "subtype":
        supertypes.state(without_references(scheme_of(text), meanings.references())[0])
    elif role != "protocol":
        meanings.define(definition, role, scheme_of(text))
    elif (constructor := meanings.constructor_of(definition)) is not None:
        supertypes.protocols.add(constructor)


def _write(
    importance: Sequence[float], language: _Language, alike: Sequence[str], folder: Path
) -> None:
    meanings, signatures, instances, _ = language
    bare = Bare(meanings, signatures) if meanings.grammar.may_omit_arguments else None
    supertypes = _supertypes(language, alike)
    if bare:
        meanings.even_out_synonyms()
        signatures = bare.evened_out()
    groups = rows_of(importance, meanings, signatures)
    groups |= rows_of(importance, meanings, instances, INSTANCE_GROUP)
    listed = _by_class_and_type(groups.get(INSTANCE_GROUP, []))
    solved = frozenset(meanings.grammar.compiler_solved)
    listed = {
        k: v for k, v in listed.items() if solved.isdisjoint(meanings.meaning(k >> 32).modules)
    }
    classes = sorted({key >> 32 for key in listed})
    if meanings.grammar.has_subtypes:
        write_rows(groups, supertypes, classes, folder)
    else:
        guards = Guards(chain.from_iterable(listed.values()), meanings)
        write_rows(groups, None, classes, folder, guards)
        for head, leading in guards.leading.items():
            if any(leading):
                meanings.meaning(head).guards = [sorted(each) if each else None for each in leading]
    keys = sorted(listed)
    write_packed_table(str(folder / "instances"), (_encode(listed[key]) for key in keys), keys=keys)
    stored = ((narrow, _encode(found)) for narrow, found in sorted(supertypes.items()) if found)
    write_keyed_table(str(folder / "supertypes"), stored)
    meanings.write(folder)


def _supertypes(language: _Language, alike: Sequence[str]) -> dict[int, list[Supertype]]:
    """Work them out, and take in those aliases of the configuration that they leave room for."""
    meanings, _, _, supertypes = language
    meanings.count_arguments(supertypes.declared)
    found = supertypes.work_out(meanings.arity, meanings.synonyms)
    meanings.numbering.protocols = supertypes.protocols
    meanings.numbering.required_members = supertypes.required_members
    related = {
        (narrow >> MEANING_BITS, each.wide[0] >> MEANING_BITS)
        for narrow, listed in found.items()
        for each in listed
    }
    for alias in alike:
        meanings.assume(alias, related)
    return found


def _by_class_and_type(rows: list[Row]) -> dict[int, list[tuple[Sequence[Term], Term]]]:
    """Of an instance that has two rows, it is the one without synonyms that counts."""
    with_synonyms = {id(row.definitions) for row in rows if row.is_expanded}
    listed = defaultdict(list)
    for row in sorted(rows, key=lambda row: min(row.definitions)):
        context, _, head = scheme_of(row.text)
        if (
            len(head) > 1
            and head[0] >= 0
            # Without its synonym, one may say no more than `Show a => Show a`.
            and head not in context
            and row.is_expanded == (id(row.definitions) in with_synonyms)
        ):
            name = head[-1][0] >> MEANING_BITS if head[-1][0] >= 0 else -1
            listed[instance_key(head[0], name)].append((context, head))
    return listed
