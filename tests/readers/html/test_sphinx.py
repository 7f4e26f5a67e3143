import pytest
from extracts import extractor, named, rows, text
from support import ROOT

SITES = ROOT / "tests" / "sites" / "sphinx"
extract = extractor("sphinx")


@pytest.fixture(params=["1.8", "alabaster", "read-the-docs", "furo-dirhtml", "pydata"])
def site(request):
    return SITES / request.param


def api(site, name):
    return extract(
        site / "api" / (f"{name}/index.html" if "dirhtml" in site.name else f"{name}.html")
    )


def test_pages_name_their_project_and_root(site):
    front, inner = extract(site / "index.html"), api(site, "c")
    assert (front.package, front.version, front.root) == ("larder-tools", "1.2.0", 0)
    assert (inner.package, inner.version) == ("larder-tools", "1.2.0")
    assert inner.root == (2 if "dirhtml" in site.name else 1)
    assert front.entries == []


def test_python_entries(site):
    is_old = site.name == "1.8"
    weight = "Optional[float]" if is_old else "float | None"
    ounces = "ounces(grams)" if is_old else "ounces(grams: float) -> float"
    assert rows(api(site, "python")) == [
        ("attribute", "larder", "Shelf", "size", "size"),
        ("class", "larder", "", "Shelf", "class Shelf(capacity: int = 10)"),
        ("class", "larder", "Shelf", "Slot", "class Slot"),
        ("constant", "larder", "", "CAPACITY", "CAPACITY"),
        ("exception", "larder", "", "Full", "exception Full"),
        ("function", "larder.units", "", "ounces", ounces),
        ("function", "larder.units", "", "parse_grams", f"parse_grams(text: str) -> {weight}"),
        ("method", "larder", "Shelf", "empty", "classmethod empty() -> Shelf"),
        ("method", "larder", "Shelf", "fetch", "fetch(label: str) -> Jar"),
        ("method", "larder", "Shelf", "fetch", "fetch(position: int) -> Jar"),
        ("method", "larder", "Shelf", "insert", "insert(jar[, position])"),
        ("method", "larder", "Shelf.Slot", "clear", "clear()"),
        ("module", "larder", "", "larder", ""),
        ("module", "larder.units", "", "larder.units", ""),
    ]


def test_python_anchors_and_docs(site):
    page = api(site, "python")
    for name, expected in {
        "larder.units": [("module-larder.units", "Weights.")],
        "Shelf": [("larder.Shelf", "Holds jars.")],
        "fetch": [("larder.Shelf.fetch", "Take a jar down.")] * 2,
    }.items():
        assert [(entry.anchor, text(entry)) for entry in named(page, name)] == expected
    assert named(page, "insert")[0].since == "1.1"
    assert named(page, "ounces")[0].deprecated == "Deprecated since version 1.2: Use grams."


def test_c_entries(site):
    page, is_old = api(site, "c"), site.name == "1.8"
    assert {language for language, _ in page.homes} == {"c"}
    assert rows(page) == [
        ("field", "", "Shelf", "size", "int Shelf.size" if is_old else "int size"),
        ("function", "", "", "shelf_new", "Shelf *shelf_new(int capacity)"),
        ("macro", "", "", "SHELF_MAX", "SHELF_MAX"),
        ("type", "", "", "Shelf", "Shelf" if is_old else "type Shelf"),
        ("variable", "", "", "shelf_count", "int shelf_count"),
    ]
    [new] = named(page, "shelf_new")
    assert (new.anchor, text(new), new.links) == (
        "c.shelf_new",
        "Make a shelf.",
        ((0, 5, "#c.Shelf"),),
    )
