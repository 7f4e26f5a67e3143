"""Members inherit their module's deprecation, and their type's or module's first version."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from hayoo.index.map.parts import PagePart
from hayoo.model.entry import Entry
from hayoo.model.language import Language

# A deprecation and a first version. Either may be empty.
VersionNote = tuple[str, str]
_NO_NOTE = "", ""


def notes_on(page: PagePart) -> Iterator[tuple[str, VersionNote]]:
    for entry in page.entries:
        if entry.kind == "module" and (entry.deprecated or entry.since):
            yield _key(page.module, ""), (entry.deprecated, entry.since)
        elif entry.since and entry.declaration and not entry.signature:
            path = f"{entry.parent}.{entry.name}".removeprefix(".")
            # A class's deprecation is often that of one way to construct it.
            yield _key(page.module, path), ("", entry.since)


def with_inherited_notes(
    entry: Entry, rules: Language, places: Sequence[tuple[str, Mapping[str, VersionNote]]]
) -> Entry:
    """`places` has each module that exports the entry, the best first, with its site's notes."""
    if entry.kind in ("module", "package"):
        return entry
    inherited = [_nearest(entry.parent, module, notes) for module, notes in places]
    # What a module that is still in use exports too has only moved.
    deprecated = inherited[0][0] if all(note[0] for note in inherited) else ""
    # What is not yet released has no first version.
    since = "" if rules.is_unusable(entry) else inherited[0][1]
    if not (deprecated or since):
        return entry
    return replace(entry, deprecated=entry.deprecated or deprecated, since=entry.since or since)


def _nearest(parent: str, module: str, notes: Mapping[str, VersionNote]) -> VersionNote:
    of_type = notes.get(_key(module, parent), _NO_NOTE)
    of_module = notes.get(_key(module, ""), _NO_NOTE)
    return of_module[0], of_type[1] or of_module[1]


def _key(module: str, path: str) -> str:
    return f"{module} {path}"
