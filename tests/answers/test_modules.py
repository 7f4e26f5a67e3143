"""Where a module's links lead, and what it lists."""

import pytest
from support import ROOT

import hayoo
from hayoo.answers import hoogle
from hayoo.answers.members import members_of, modules_of
from hayoo.answers.snapshot import Snapshot
from hayoo.index.format.generation import open_generation

SITES = ROOT / "tests" / "sites"


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    folder = tmp_path_factory.mktemp("modules") / "index"
    sites = "sphinx/names", "sphinx/lookup", "javadoc/17"
    hayoo.build([SITES / site for site in sites], folder, jobs=1)
    return Snapshot(open_generation(str(folder)))


def listed(snapshot, package, module):
    site = snapshot.generation.site(snapshot.generation.finder.named(package))
    return [(group, hit.name) for group, hit in members_of(snapshot, site, module)]


@pytest.mark.parametrize(
    ("query", "module", "owner"),
    [
        ("racks.WineRack", "cellar.html#module-racks", "cellar.html#module-racks"),
        ("cellar.Cask.roll", "cellar.html#module-cellar", "cellar.html#cellar.Cask"),
        # `lid` has no entry, and neither has `door`.
        ("cellar.Cask.lid.lift", "cellar.html#module-cellar", "cellar.html#cellar.Cask"),
        ("cellar.door.shut", "cellar.html#module-cellar", "cellar.html#module-cellar"),
        # It is on another page than its class, and no page declares its module.
        ("text.fold", "basics.html#shout", "basics.html#text"),
        # Another package declares its module.
        ("tables.Column.text.upper", "tables.html#module-tables", "tables.html#module-tables"),
        ("Shelf.Watcher#added", "package-summary.html", "Shelf.Watcher.html"),
        ("larder.Shelf.Watcher", "package-summary.html", "Shelf.html"),
        ("Shelf#Shelf", "package-summary.html", "Shelf.html"),
    ],
)
def test_a_hit_leads_to_its_module_and_its_class(snapshot, query, module, owner):
    hit = snapshot.search(query)[0]
    assert hoogle.row(hit, False, False)["module"]["url"].rpartition("/")[2] == module
    assert hit._home_url.rpartition("/")[2] == owner


def test_every_declared_module_opens_at_its_definition(snapshot):
    generation, locator = snapshot.generation, snapshot.locator(None)
    declared = snapshot.search("kind:module", limit=100)
    assert len(declared) > 10
    for hit in declared:
        assert locator.module(modules_of(generation, hit._site)[hit.name]) == hit.url


def test_a_module_lists_types_then_functions_and_no_members_of_classes(snapshot):
    found = listed(snapshot, "tables", "tables")
    assert [group for group, _ in found] == (
        ["types"] * 2 + ["functions"] * 2 + ["other names"] + ["modules"] * 2
    )
    assert {name for _, name in found} == {
        *("Frame", "Labelled", "read_csv", "get", "current", "tables.arrow", "tables.legacy")
    }
    assert listed(snapshot, "larder.core", "larder") == [
        ("types", "Shelf"),
        ("modules", "larder.units"),
    ]


def test_a_module_lists_nothing_of_its_namesake_in_another_package(snapshot):
    assert listed(snapshot, "python", "tables") == []


def test_reexports_and_methods_are_listed_where_they_are_imported_from(sample_index):
    snapshot = Snapshot(open_generation(str(sample_index)))
    found = listed(snapshot, "larder", "Larder")
    assert {("types", "Weighable"), ("functions", "weigh"), ("functions", "insert")} <= {*found}
    functions = [
        n for group, n in listed(snapshot, "larder", "Larder.Measure") if group == "functions"
    ]
    assert functions[-1] == "ounces", "it is deprecated"


def test_a_long_list_is_paged(client, monkeypatch):
    monkeypatch.setattr("hayoo.web.packages._PAGE_MEMBERS", 3)
    first = client.get("/packages/larder?module=Larder").text
    second = client.get("/packages/larder?module=Larder&offset=3").text
    assert (first.count("<dt>"), second.count("<dt>")) == (3, 3)
    assert "offset=3" in first
    assert "offset=6" in second
    assert client.get("/packages/larder?module=Nowhere").status_code == 404
