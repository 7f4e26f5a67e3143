"""Gives a member its type, where its own page cannot tell that type from a module."""

from msgspec.structs import replace

from hayoo.languages import language
from hayoo.model.entry import Entry, ExtractedPage

# A language and a module.
_Home = tuple[str, str]


def with_members_in_types(extracts: dict[str, ExtractedPage]) -> dict[str, ExtractedPage]:
    """`cellar::Cask::fill` is a method once a page beside it declares the class `cellar::Cask`."""
    types: dict[_Home, tuple[str, Entry]] = {}
    for extract in extracts.values():
        for (name, module), entry in zip(extract.homes, extract.entries, strict=True):
            if entry.kind in (rules := language(name)).scope_kinds:
                types[name, rules.qualified_name(entry, module)] = module, entry

    def placed(home: _Home, entry: Entry) -> tuple[_Home, Entry]:
        while home in types:
            rules, (module, owner) = language(home[0]), types[home]
            path = filter(None, (owner.parent, owner.name, entry.parent))
            kind = rules.member_kind(entry, owner.name)
            entry = replace(entry, kind=kind, parent=rules.module_separator.join(path))
            home = rules.name, module
        return home, entry

    def mended(extract: ExtractedPage) -> ExtractedPage:
        if types.keys().isdisjoint(extract.homes):
            return extract
        homes, entries = zip(*map(placed, extract.homes, extract.entries), strict=True)
        return replace(extract, homes=list(homes), entries=list(entries))

    return {file: mended(extract) for file, extract in extracts.items()}
