import re

import pytest
from extracts import extractor
from support import ROOT

SITES = ROOT / "tests" / "sites" / "doxygen"
extract = extractor("doxygen")


@pytest.fixture(params=["1.9.1", "1.9.7", "1.18.0"])
def site(request):
    return SITES / request.param


def rows(page):
    return {(e.kind, e.parent, e.name, e.signature or e.declaration) for e in page.entries}


def text(html):
    return " ".join(re.sub("<.*?>", "", html).split())


def test_class(site):
    page = extract(site / "cpp/classlarder_1_1Shelf.html")
    assert (page.package, page.version, page.root) == ("larder", "1.2", 0)
    assert set(page.homes) == {("c++", "larder")}
    assert {entry.owner for entry in page.entries[1:]} == {"Shelf<T>"}
    assert rows(page) == {
        ("class", "", "Shelf", "class larder::Shelf<T>"),
        ("constructor", "Shelf", "Shelf", "Shelf(int width)"),
        ("destructor", "Shelf", "~Shelf", "~Shelf()"),
        ("method", "Shelf", "fetch", "T fetch(const std::string &label) const"),
        ("method", "Shelf", "insert", "void insert(const std::string &label, T thing)"),
        ("method", "Shelf", "size", "int size() const"),
        ("method", "Shelf", "operator+=", "Shelf &operator+=(const Shelf &other)"),
        ("method", "Shelf", "operator()", "T operator()(int place) const"),
        ("method", "Shelf", "standard", "static Shelf standard()"),
    }
    docs = {entry.name: text(entry.doc) for entry in page.entries}
    assert docs["fetch"] == "Take a thing down."
    assert docs["insert"] == "Put a thing up. It goes at the end."
    assert docs["size"] == ""


def test_namespace(site):
    page = extract(site / "cpp/namespacelarder.html")
    result = "std::optional<int> parse_grams"
    assert {row for row in rows(page) if row[0] != "enum"} == {
        ("module", "", "larder", ""),
        ("constant", "Unit", "gram", "gram"),
        ("constant", "Unit", "cup", "cup"),
        ("type", "", "Names", "using Names = std::vector<std::string>"),
        ("function", "", "grams", "int grams(const char *text)"),
        ("function", "", "parse_grams", f"{result}(const std::string &text)"),
        ("function", "", "parse_grams", f"{result}(const char *text, int base=10)"),
    }
    assert [e.name for e in page.entries if e.kind == "enum"] == ["Unit"]
    assert [(e.name, text(e.doc), e.since) for e in page.entries if e.since] == [
        ("parse_grams", "Read a weight.", "1.2")
    ]
    assert [(e.name, e.deprecated) for e in page.entries if e.deprecated] == [
        ("grams", "Use the optional one.")
    ]


def test_nested_scopes(site):
    page = extract(site / "cpp/structlarder_1_1Shelf_1_1Slot.html")
    assert page.module == "larder"
    assert [(e.parent, e.name) for e in page.entries] == [("Shelf", "Slot"), ("Shelf::Slot", "row")]
    page = extract(site / "cpp/namespacelarder_1_1cellar.html")
    assert set(page.homes) == {("c++", "larder::cellar")}
    assert ("variable", "", "temperature", "const int temperature = 8") in rows(page)


def test_c(site):
    names = ("larder_8h", "structshelf", "group__shelves")
    pages = [extract(site / f"c/{name}.html") for name in names]
    assert {home for page in pages for home in page.homes} == {("c", "")}
    found = {row for page in pages for row in rows(page)}
    assert [row[2] for row in found if row[0] == "macro"] == ["LARDER_DOUBLE"]
    assert {row for row in found if row[0] != "macro"} == {
        ("type", "", "grams_t", "typedef unsigned long grams_t"),
        ("enum", "", "unit", "enum unit"),
        ("constant", "unit", "UNIT_GRAM", "UNIT_GRAM"),
        ("constant", "unit", "UNIT_CUP", "UNIT_CUP"),
        ("function", "", "parse_grams", "int parse_grams(const char *text, grams_t *result)"),
        ("struct", "", "shelf", "struct shelf"),
        ("field", "shelf", "size", "int size"),
        ("field", "shelf", "on_empty", "void(*on_empty)(int code)"),
        (
            "function",
            "",
            "shelf_fetch",
            "void *shelf_fetch(struct shelf *shelf, const char *label)",
        ),
    }


def test_anchors_are_those_of_the_tag_file(site):
    tags = (site / "cpp/larder.tag").read_text()
    pattern = r"<name>(.*)</name>\s*<anchorfile>(.*)</anchorfile>\s*<anchor>(.*)</anchor>"
    members = re.findall(pattern, tags)
    assert len(members) > 10
    for name, file, anchor in members:
        assert (name, anchor) in [(e.name, e.anchor) for e in extract(site / "cpp" / file).entries]


@pytest.mark.parametrize(
    "page", ["index.html", "larder_8hpp_source.html", "classlarder_1_1Shelf-members.html"]
)
def test_listings_give_nothing(site, page):
    assert extract(site / "cpp" / page).entries == []
