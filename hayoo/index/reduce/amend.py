"""Makes a generation from the one before it, with work in proportion to what changed.

Definitions keep their numbers, and new ones come after all the rest. The large files are shared
with the earlier generation, and small ones hold what differs: see `format/amendments.py`.
"""

import shutil
import time
from array import array
from pathlib import Path
from statistics import median_low
from typing import Any

import msgspec

from hayoo.index.config import Config
from hayoo.index.format import citations, fields, scopes, text_ids
from hayoo.index.format.amendments import AMENDED
from hayoo.index.format.generation import Generation
from hayoo.index.format.queries import Term
from hayoo.index.format.sites import plain_anchor
from hayoo.index.format.store import FILES, MEANING, STATE_FILE, read_json
from hayoo.index.format.tables import KeyedTable, Table, write_keyed_table, write_table
from hayoo.index.map.facts import doc_checksum
from hayoo.index.map.parts import write_part
from hayoo.index.map.sharing import link
from hayoo.index.reduce.amend_types import amend_types
from hayoo.index.reduce.carry import KEYS, read_keys
from hayoo.index.reduce.changes import Change, Changes, Merged
from hayoo.index.reduce.documents import with_entries
from hayoo.index.reduce.plan import Definition, Layout, Plan, require
from hayoo.index.reduce.write_definitions import record_writer
from hayoo.index.reduce.write_text import write_text
from hayoo.model.kinds import SECTION

# Once this share of the definitions is amended, over however many updates, all is merged again.
_MOST_AMENDED = 0.05
_MOST_NAMESAKES = 1000
# Each of these is written anew, or belongs to one generation alone.
_UNSHARED = (
    "text",
    MEANING,
    FILES,
    STATE_FILE,
    "settings.json",
    "aliases",
    "constants",
    text_ids.FILE,
    AMENDED,
)
_encode = msgspec.msgpack.Encoder().encode


def amend(
    layout: Layout, config: Config, base: Path, plans: tuple[Path, Path], folder: Path
) -> dict[str, int]:
    """`plans` are the folders of the earlier plan and of the new one. Return the counts."""
    earlier, settings = Plan(plans[0]), read_json(str(base / "settings.json"))
    changes = Changes(earlier, layout)
    first = {"definitions": settings["counts"]["definitions"], "size": len(earlier.importance)}
    record = settings.setdefault(AMENDED, first | {"changed": [], "removed": []})
    count = len(record["changed"]) + len(record["removed"]) + len(changes.found)
    require(count <= _MOST_AMENDED * record["size"], "too much has changed since the last merge")
    _require_no_twins(changes, Generation(str(base.parent.parent), str(base)))

    numbering = _Numbering(earlier, base)
    for change in changes.found:
        numbering.take(change, changes)
    plan = _written_plan(earlier, layout, changes, numbering, base, plans[1])
    _share_files(base, folder)
    amend_types(plan, earlier, changes, settings["typed_languages"], folder)
    write_text(plan, config, folder)
    _write_records(plan, config, base, folder)
    numbering.write(folder, plan.folder)

    record["changed"] = sorted(
        {*record["changed"], *(new.definition.number for _, new in changes.found if new)}
    )
    record["removed"] += [old.definition.number for old, new in changes.found if old and not new]
    settings["built"] = int(time.time())
    _recount(settings, changes.found, plan.layout)
    (folder / "settings.json").write_bytes(msgspec.json.encode(settings))
    return dict(settings["counts"])


def _require_no_twins(changes: Changes, generation: Generation) -> None:
    """Another package may have been waiting to re-export a new function, or have its very docs."""
    for old, new in changes.found:
        if not new or (old and _identity(old) == _identity(new)):
            continue
        entry = new.own[0]
        term = scopes.term(scopes.CASED_NAME, entry.name)
        found = generation.engine.best(Term(fields.SCOPE, term), _MOST_NAMESAKES)
        for _, other in generation.definitions([hit.number for hit in found]):
            if (site := generation.module(other.page).site) not in changes.sites:
                is_from_here = (
                    other.source
                    and generation.finder.follow(site, other.source)[0] in changes.sites
                )
                is_alike = other.doc and doc_checksum(other.doc) == new.own[1].doc
                require(not (is_from_here or is_alike), "another package has it too")


def _identity(merged: Merged) -> object:
    entry, facts = merged.own
    return entry.source.partition("#")[0], facts.signature, facts.doc


class _Numbering:
    """The arrays that have an item for each definition."""

    def __init__(self, earlier: Plan, base: Path) -> None:
        self._base, self._keys = base, read_keys(earlier.folder)
        stored = text_ids.read_text_ids(str(base), len(self._keys))
        self._text_ids, self._numbers = (array("i", each) for each in stored)
        self.first_new_text_id, self.spent_text_ids = len(self._numbers), list[int]()
        self.importance = array("f", earlier.importance.tobytes())
        self.usefulness = bytearray(earlier.usefulness.ljust(len(self.importance), b"\0"))

    def take(self, change: Change, changes: Changes) -> None:
        old, new = change
        if old:
            self.spent_text_ids.append(old.definition.text_id)
            # Its old page may come back, and must not be taken for one that is still indexed.
            self._keys[old.definition.number] = 0
        if not new:
            return
        definition = new.definition
        definition.number = number = (
            old.definition.number if old else self._added(definition, changes)
        )
        definition.importance = self.importance[number]
        self._text_ids[number] = definition.text_id = len(self._numbers)
        self._numbers.append(number)

    def _added(self, definition: Definition, changes: Changes) -> int:
        """Until the next merge, it counts as much as the middling one of its page."""
        numbers = [each.number for each in changes.stored.values() if each.page == definition.page]
        numbers = numbers or [each.number for each in changes.stored.values()]
        require(numbers, "a package had no definitions of its own")
        self.importance.append(median_low(self.importance[number] for number in numbers))
        self.usefulness.append(median_low(self.usefulness[number] for number in numbers))
        self._text_ids.append(0)
        self._keys.append(0)
        return len(self.importance) - 1

    def write(self, folder: Path, plan: Path) -> None:
        text_ids.write_text_ids(str(folder), text_ids.TextIds(self._text_ids, self._numbers))
        (plan / KEYS).write_bytes(self._keys.tobytes())
        for name, values in (
            ("constants", self.importance.tobytes()),
            (f"{citations.FOLDER}/usefulness", bytes(self.usefulness)),
        ):
            (folder / name).unlink(missing_ok=True)
            write_table(str(folder / name), [values, Table(str(self._base / name))[1]])


def _written_plan(
    earlier: Plan,
    new_layout: Layout,
    changes: Changes,
    numbering: _Numbering,
    base: Path,
    target: Path,
) -> Plan:
    layout = msgspec.structs.replace(
        earlier.layout,
        inputs=new_layout.inputs,
        amended_inputs=changes.inputs,
        base=str(base),
        first_new_text_id=numbering.first_new_text_id,
        spent_text_ids=numbering.spent_text_ids,
    )
    pages = {
        number: page
        for source in changes.inputs
        for number, page in enumerate(earlier.definitions_of(source), layout.starts[source])
    }
    _move_definitions(pages, changes)
    slices = {
        source: [pages[number] for number in range(*layout.starts[source : source + 2])]
        for source in changes.inputs
    }
    target.mkdir(parents=True)
    write_part(target / "layout", layout)
    for name, replaced in (("definitions", slices), ("anchors", _anchors(earlier, pages, changes))):
        stored = enumerate(Table(str(earlier.folder / name)))
        write_table(
            str(target / name),
            (_encode(replaced[n]) if n in replaced else each for n, each in stored),
        )
    write_table(
        str(target / "importance"), [numbering.importance.tobytes(), bytes(numbering.usefulness)]
    )
    return Plan(target)


def _move_definitions(pages: dict[int, list[Definition]], changes: Changes) -> None:
    gone = {old.definition.number for old, _ in changes.found if old}
    for page in pages.values():
        page[:] = [each for each in page if each.number not in gone]
        for each in (each for each in page if not each.is_instance):
            position = changes.moves[each.page, each.position]
            require(position is not None, "another package has it too")
            each.position = position or 0
    for new in (new for _, new in changes.found if new):
        pages[new.definition.page].append(new.definition)


def _anchors(
    earlier: Plan, pages: dict[int, list[Definition]], changes: Changes
) -> dict[int, dict[str, int]]:
    """The pages of one file have the same anchors."""
    modules, gone = earlier.modules, {old.definition.number for old, _ in changes.found if old}
    by_file = {
        (modules[page].site, modules[page].file): {
            a: n for a, n in earlier.anchors(page).items() if n not in gone
        }
        for page in pages
    }
    for new in (new for _, new in changes.found if new):
        for page, anchor, *_ in new.entries:
            by_file[modules[page].site, modules[page].file].setdefault(
                plain_anchor(anchor), new.definition.number
            )
    return {page: by_file[modules[page].site, modules[page].file] for page in pages}


def _share_files(base: Path, folder: Path) -> None:
    def unshared(parent: str, names: list[str]) -> list[str]:
        return [
            n for n in names if n.endswith(".lock") or (Path(parent) == base and n in _UNSHARED)
        ]

    shutil.copytree(
        base,
        folder,
        ignore=unshared,
        copy_function=lambda a, b: link(Path(a), Path(b)),
        dirs_exist_ok=True,
    )


def _write_records(plan: Plan, config: Config, base: Path, folder: Path) -> None:
    records = dict(KeyedTable(str(base / AMENDED)).items()) if (base / AMENDED).exists() else {}
    stored = record_writer(plan, config)
    for definition, entry in with_entries(plan, plan.layout.first_new_text_id):
        records[definition.number] = stored(definition, entry)
    write_keyed_table(str(folder / AMENDED), sorted(records.items()))


def _recount(settings: dict[str, Any], found: list[Change], layout: Layout) -> None:
    for sign, merged in (pair for change in found for pair in zip((-1, 1), change, strict=True)):
        if merged is None:
            continue
        (entry, facts), definition = merged.own, merged.definition
        is_parsed = facts.templates and facts.templates[0].role == "value"
        counts = {
            "definitions": 1,
            "entries": sum(place.module == place.page for place in definition.places),
            "signatures": bool(is_parsed or facts.templates is None),
            "unparsed signatures": facts.templates is None,
        }
        for name, count in counts.items():
            settings["counts"][name] += sign * count
        if entry.kind != "package":
            tally = settings["sections" if entry.kind == SECTION else "languages"]
            language = layout.modules[definition.page].language
            tally[language] = tally.get(language, 0) + sign
