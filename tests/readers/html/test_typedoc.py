import pytest
from extracts import extractor, named, rows, text
from support import ROOT

SITES = ROOT / "tests" / "sites" / "typedoc"
extract = extractor("typedoc")


@pytest.fixture(params=["0.22", "0.25", "0.28"])
def site(request):
    return SITES / request.param


def test_every_page_names_its_project_and_root(site):
    for path in site.rglob("*.html"):
        page, depth = extract(path), len(path.relative_to(site).parts) - 1
        assert (page.package, page.version, page.root) == ("larder", "1.2.0", depth)


def test_entries(site):
    done = {"0.22": "((jar: T) => void)", "0.25": "((jar) => void)", "0.28": "(jar: T) => void"}
    # TypeScript reduces an enum of one member to that member.
    insert = f"insert(jar: T, lid: Cork, done?: {done[site.name]}): void"
    assert sorted(row for path in site.rglob("*.html") for row in rows(extract(path))) == [
        ("accessor", "larder", "Shelf", "size", "get size(): number"),
        ("class", "larder", "", "Shelf", "class Shelf<T>"),
        ("constant", "larder", "", "capacity", "capacity: number = 10"),
        ("constructor", "larder", "Shelf", "Shelf", "new Shelf<T>(capacity?: number): Shelf<T>"),
        ("enum", "larder", "", "Lid", "enum Lid"),
        ("function", "larder", "", "ounces", "ounces(grams: number): number"),
        ("function", "units", "", "parseGrams", "parseGrams(text: string): number | undefined"),
        ("interface", "larder", "", "Scale", "interface Scale"),
        ("interface", "larder", "", "Spring", "interface Spring"),
        ("member", "larder", "Lid", "Cork", "Cork: 1"),
        ("method", "larder", "Scale", "weigh", "weigh(label: string): Grams"),
        ("method", "larder", "Shelf", "empty", "static empty<U>(): Shelf<U>"),
        ("method", "larder", "Shelf", "fetch", "fetch(label: string): T"),
        ("method", "larder", "Shelf", "fetch", "fetch(position: number): T"),
        ("method", "larder", "Shelf", "insert", insert),
        ("method", "larder", "Spring", "weigh", "weigh(label: string): Grams"),
        ("module", "units", "", "units", ""),
        ("property", "larder", "Shelf", "label", "label?: string"),
        ("type", "larder", "", "Grams", "type Grams = number | bigint"),
    ]


def test_each_overload_has_its_own_doc(site):
    page = extract(site / "classes/Shelf.html")
    second = {"0.22": "fetch", "0.25": "fetch.fetch-2", "0.28": "fetch-2"}[site.name]
    assert [(entry.anchor, entry.owner, text(entry)) for entry in named(page, "fetch")] == [
        ("fetch", "Shelf<T>", "Take a jar down by its label."),
        (second, "Shelf<T>", "Take a jar down by its place."),
    ]
    assert (page.entries[0].anchor, text(page.entries[0])) == ("", "Holds jars.")


def test_tags_and_inherited_members(site):
    entries = [entry for path in site.rglob("*.html") for entry in extract(path).entries]
    assert [(e.name, e.deprecated) for e in entries if e.deprecated] == [("ounces", "Use grams.")]
    assert [(e.name, e.since) for e in entries if e.since] == [("parseGrams", "1.1")]
    assert [(e.parent, e.name) for e in entries if e.is_minor] == [("Spring", "weigh")]
