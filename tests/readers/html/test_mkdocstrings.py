import pytest
from extracts import extractor, named, rows, text
from support import ROOT

SITES = ROOT / "tests" / "sites" / "mkdocstrings"
extract = extractor("mkdocstrings")


@pytest.fixture(params=["default", "material-separate", "read-the-docs", "0.19-material"])
def site(request):
    return SITES / request.param


def test_a_page_without_an_api_gives_no_entries(site):
    page = extract(site / "index.html")
    assert (page.package, page.root, page.entries) == ("larder-tools", 0, [])


def test_entries(site):
    page, is_old = extract(site / "api/index.html"), site.name == "0.19-material"
    assert (page.package, page.root) == ("larder-tools", 1)
    keys = ["str | int"] if is_old else ["int", "str"]
    insert = "async insert(jar: T, lid: Lid, position: int | None = None) -> None"
    assert rows(page) == [
        ("attribute", "larder", "Lid", "CORK", "CORK = 1"),
        ("class", "larder", "", "Lid", "class Lid"),
        ("class", "larder", "", "Shelf", "class Shelf(capacity: int = 10)"),
        ("constant", "larder", "", "CAPACITY", "CAPACITY: int = 10"),
        ("function", "larder.units", "", "ounces", "ounces(grams: Grams) -> float"),
        ("function", "larder.units", "", "parse_grams", "parse_grams(text: str) -> float | None"),
        ("method", "larder", "Shelf", "empty", "static empty() -> Shelf"),
        *(("method", "larder", "Shelf", "fetch", f"fetch(key: {key}) -> T") for key in keys),
        ("method", "larder", "Shelf", "insert", insert),
        ("module", "larder", "", "larder", ""),
        ("module", "larder.units", "", "larder.units", ""),
        ("property", "larder", "Shelf", "size", "size: int"),
        ("variable", "larder.units", "", "Grams", "Grams: TypeAlias = float"),
    ]


def test_anchors_and_docs(site):
    page = extract(site / "api/index.html")
    for name, expected in {
        "larder.units": ("larder.units", "Weights."),
        "Shelf": ("larder.Shelf", "Bases: Generic[T] Holds jars."),
        "fetch": ("larder.Shelf.fetch", "Take a jar down."),
    }.items():
        assert {(entry.anchor, text(entry)) for entry in named(page, name)} == {expected}
    assert named(page, "ounces")[0].deprecated == "Use grams."


def test_a_separate_signature_keeps_its_links():
    [empty] = named(extract(SITES / "material-separate/api/index.html"), "empty")
    assert empty.links == ((18, 5, "#larder.Shelf"),)


def test_bases_have_their_whole_names_and_no_arguments(site):
    page = extract(site / "api/index.html")
    assert named(page, "Shelf")[0].bases == (("inherited from", "typing.Generic", ""),)
    assert named(page, "Lid")[0].bases == (("inherited from", "enum.Enum", ""),)


@pytest.mark.parametrize("style", ["table", "list", "spacy", "fields"])
def test_types_in_the_docs_reach_the_signature(style):
    page = extract(SITES / f"types-in-{style}/api/index.html")
    weigh = "weigh(x: int, y: float | None=None, *args: int, **kwargs: str) -> list[Cart]"
    assert {entry.name: entry.signature for entry in page.entries if entry.signature} == {
        "__init__": "__init__(size)",
        "weigh": weigh,
        "halves": "halves(cart) -> tuple[int, str]",
        "items": "items(cart)",
        "total": "total(cart: Cart) -> float",
    }


@pytest.mark.parametrize("page", ["index.html", "api/index.html"])
def test_a_motto_is_no_part_of_the_package(page):
    assert extract(SITES / "types-in-table" / page).package == "shop"
