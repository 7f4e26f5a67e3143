import pytest
from extracts import extractor, named, rows, text
from support import ROOT

import hayoo

SITES = ROOT / "tests" / "sites" / "pdoc"
FRONT = {"16": "larder.html", "pdoc3": "larder/index.html"}
extract = extractor("pdoc")


@pytest.fixture(params=FRONT)
def site(request):
    return SITES / request.param


def test_entries(site):
    insert = "async insert(jar: str, lid: Lid, position: int | None = None) -> None"
    shared = [
        ("attribute", "larder", "Lid", "CORK", "CORK"),
        ("class", "larder", "", "Shelf", "class Shelf(capacity: int = 10)"),
        ("function", "larder", "", "count", "count(shelf: Shelf) -> int"),
        ("method", "larder", "Shelf", "dust", "dust()"),
        ("method", "larder", "Shelf", "empty", "static empty() -> Shelf"),
        ("method", "larder", "Shelf", "insert", insert),
        ("module", "larder", "", "larder", ""),
    ]
    own = {
        "16": [
            ("attribute", "larder", "Shelf", "label", "label: str = 'jam'"),
            ("attribute", "larder", "Shelf", "size", "size: int"),
            ("class", "larder", "", "Lid", "class Lid"),
            ("class", "larder", "", "Rack", "class Rack"),
            ("class", "larder", "Shelf", "Slot", "class Slot"),
            ("constant", "larder", "", "CAPACITY", "CAPACITY: int = 10"),
            ("exception", "larder", "", "Full", "class Full"),
            ("method", "larder", "Shelf", "__init__", "__init__(capacity: int = 10)"),
            ("method", "larder", "Shelf", "of", "classmethod of(jar: str) -> Shelf"),
            ("method", "larder", "Shelf.Slot", "clear", "clear() -> None"),
        ],
        "pdoc3": [
            ("attribute", "larder", "Shelf", "Slot", "Slot"),
            ("attribute", "larder", "Shelf", "label", "label: str"),
            ("class", "larder", "", "Lid", "class Lid(*args, **kwds)"),
            ("class", "larder", "", "Rack", "class Rack(capacity: int = 10)"),
            ("constant", "larder", "", "CAPACITY", "CAPACITY: int"),
            ("exception", "larder", "", "Full", "class Full(*args, **kwargs)"),
            ("method", "larder", "Shelf", "of", "static of(jar: str) -> Shelf"),
            ("property", "larder", "Shelf", "size", "size: int"),
        ],
    }
    assert rows(extract(site / FRONT[site.name])) == sorted(shared + own[site.name])


def test_docs_leave_out_source_code_and_members(site):
    page = extract(site / FRONT[site.name])
    assert text(named(page, "larder")[0]) == "Shelves and what stands on them."
    assert text(named(page, "Lid")[0]) == "How a jar closes."
    assert text(named(page, "insert")[0]) == "Put a jar up."
    assert text(named(page, "dust")[0]) == ""
    assert named(page, "Lid")[0].bases == (("inherited from", "enum.Enum", ""),)
    [ounces] = named(extract(site / "larder/units.html"), "ounces")
    assert ounces.deprecated.endswith("Use grams.")


def test_types_in_a_docstring_reach_the_signature():
    [scale] = named(extract(SITES / "16/larder/units.html"), "scale")
    assert scale.signature == "scale(grams: float, factor: int=2)"


def test_a_site_is_one_package_that_is_searched_by_type_and_through_bases(site, tmp_path):
    hayoo.build(site, tmp_path)
    index = hayoo.open(tmp_path)
    assert [hit.name for hit in index.search("is:package")] == ["larder"]
    assert index.search("str -> Optional[float]")[0].qualified_name == "larder.units.parse_grams"
    assert index.search("Rack.insert")[0].url.endswith("Shelf.insert")


def test_a_long_value_is_left_out():
    [sizes] = named(extract(SITES / "16/larder/units.html"), "SIZES")
    assert sizes.signature == "SIZES: list[int]"


def test_a_forward_reference_is_its_name():
    [heaviest] = named(extract(SITES / "16/larder/units.html"), "heaviest")
    assert heaviest.signature == "heaviest(jars: Iterable[Jar]) -> int"
