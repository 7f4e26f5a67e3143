"""Members that Doxygen shows away from their class, or in a nested union."""

import pytest
from extracts import extractor, named, rows, text
from support import ROOT

import hayoo

SITES = ROOT / "tests" / "sites" / "doxygen-members"
extract = extractor("doxygen")


@pytest.fixture(params=["1.9.4", "1.18.0"])
def site(request):
    return SITES / request.param


def test_a_template_s_methods_that_are_defined_outside_it(site):
    assert rows(extract(site / "cpp/classJar.html")) == [
        ("class", "", "", "Jar", "class Jar<T>"),
        ("constructor", "", "Jar", "Jar", "Jar()"),
        ("field", "", "Jar", "content", "T content"),
        ("method", "", "Jar", "level", "double level() const"),
        ("method", "", "Jar", "operator()", "void operator()()"),
        ("method", "", "Jar", "weight", "int weight()"),
    ]


def test_members_on_a_group_s_page_have_their_class(site, tmp_path):
    hayoo.build(site / "cpp", tmp_path / "index", jobs=1)
    hits = hayoo.open(tmp_path / "index").search("language:cpp", limit=100)
    assert {(h.kind, h.module, h.qualified_name) for h in hits if "group__" in h.url} == {
        ("method", None, "Jar::seal"),
        ("function", "cellar", "cellar::air"),
        ("enum", "cellar", "cellar::Place"),
        ("constant", "cellar", "cellar::Place::floor"),
        ("constant", "cellar", "cellar::Place::rack"),
        ("constructor", "cellar", "cellar::Cask::Cask"),
        ("method", "cellar", "cellar::Cask::fill"),
        ("method", "cellar", "cellar::Cask::operator<"),
        ("field", "cellar", "cellar::Cask::age"),
        ("type", "cellar", "cellar::Cask::Litres"),
        ("enum", "cellar", "cellar::Cask::Wood"),
        ("constant", "cellar", "cellar::Cask::Wood::oak"),
        ("constant", "cellar", "cellar::Cask::Wood::ash"),
        ("method", "cellar", "cellar::Cask::Tap::open"),
    }


def fields(pages):
    entries = (entry for page in pages for entry in page.entries)
    return sorted((e.parent, e.name, e.signature) for e in entries if e.kind == "field")


def test_nested_unions(site):
    pages = [extract(path) for path in site.glob("cpp/*Portion*.html")]
    # Only 1.18 gives a nameless union a page, and so a scope.
    is_scoped = site.name == "1.18.0"
    price, credit = (f"Portion{inner * is_scoped}" for inner in ("::price", "::price::credit"))
    body = "" if is_scoped else "{ ... } "
    assert fields(pages) == sorted(
        [
            ("Portion", "amount", "union Portion::Amount amount"),
            ("Portion::Amount", "grams", "int grams"),
            ("Portion::Amount", "cups", "double cups"),
            ("Portion", "day", "int day"),
            ("Portion", "weekday", "char weekday"),
            ("Portion", "week", "short week"),
            ("Portion", "price", f"union {body}price"),
            (price, "cents", "int cents"),
            (price, "eggs", "long eggs"),
            (price, "credit", f"struct {body}credit"),
            (credit, "owed", "int owed"),
        ]
    )
    assert {home for page in pages for home in page.homes} == {("c++", "")}
    docs = {text(entry) for page in pages for entry in named(page, "price")}
    assert docs - {""} == {"Its price."}


@pytest.mark.parametrize("layout", ["c", "inline"])
def test_nested_unions_in_c(site, layout):
    pages = [extract(path) for path in (site / layout).glob("*.html")]
    assert {home for page in pages for home in page.homes} == {("c", "")}
    found = {row for page in pages for row in rows(page)}
    assert found >= {
        ("struct", "", "", "tin", "struct tin"),
        ("union", "", "tin", "size", "union tin::size"),
        ("field", "", "tin::size", "grams", "int grams"),
    }
    names = {"tin", "size", "grams", "cups", "price"}
    # Inline, 1.18 does not show what a nameless union holds.
    if (site.name, layout) != ("1.18.0", "inline"):
        names |= {"day", "weekday", "cents", "eggs"}
    assert {row[3] for row in found} == names
