"""What hand-written manuals have besides an API: loose text, fields, settings and options."""

import shutil

import pytest
from extracts import extractor, named, text
from support import ROOT

import hayoo
from hayoo.languages.python.spelling import spell
from hayoo.model.heading_parts import HeadingParts
from hayoo.web.rendering import import_line

SITES = ROOT / "tests" / "sites" / "sphinx"
extract = extractor("sphinx")


@pytest.fixture(params=["manual", "manual-de"])
def site(request):
    return SITES / request.param


def test_text_after_an_empty_definition_is_its_doc(site):
    page = extract(site / "api.html")
    [cart] = named(page, "Cart")
    assert text(cart).startswith("Holds what is bought.")
    assert text(cart).endswith("It has wheels.")
    assert cart.since == "1.1"
    expected = {
        "push": "",
        "pull": "Moves the cart.",
        "owner": "",
        "empty": "Tip a cart out.",
        "handle": "What it is held by.",
        "steer": "Turn a cart.",
        "Trolley": "A larger cart.",
        "carts.wheels": "They go round.",
    }
    assert {name: text(named(page, name)[0]) for name in expected} == expected


def test_types_in_fields_reach_the_signature(site):
    assert {entry.signature for entry in extract(site / "api.html").entries} >= {
        "weigh(x: int, y: float=1.0, *args: int, **kwargs: str) -> bool",
        "label(text: list[str] | None)",
        "pack(width: int, height: int, *, tight: bool=False)",
        "price(item: str, *, rounded: bool=True)",
        "total(cart: dict) -> float",
    }


@pytest.mark.parametrize(
    ("heading", "words", "expected"),
    [
        ("f(day)", "Tuple[int, default], optional", "f(day: Tuple[int, default])"),
        ("f(day)", "Literal['a or b']", "f(day: Literal['a or b'])"),
        ("f(day)", "optional", "f(day)"),
        ("f(day)", "a number of hours", "f(day)"),
        ("f(day: day)", "day", "f(day: day)"),
        (
            "f(a: dict[str, day], b=(1, day), day=1)",
            "int",
            "f(a: dict[str, day], b=(1, day), day: int=1)",
        ),
        ("f([a=1[, day]])", "int", "f([a=1[, day: int]])"),
    ],
)
def test_only_a_type_is_added_and_only_to_its_parameter(heading, words, expected):
    assert spell(HeadingParts(heading, parameters=[("day", words)])) == expected


def test_each_name_in_a_manual_is_an_entry(site):
    entries = extract(site / "running.html").entries
    assert {(e.kind, e.parent, e.name, e.anchor, text(e)[-12:]) for e in entries} == {
        ("envvar", "", "SHOP_HOME", "envvar-SHOP_HOME", "ock is kept."),
        ("setting", "", "opening_hour", "confval-opening_hour", " doors open."),
        ("command", "", "restock", "shop-admin-restock", "the shelves."),
        ("option", "shop", "-q", "cmdoption-shop-q", "ing no bell."),
        ("option", "shop", "--quiet", "cmdoption-shop-q", "ing no bell."),
        ("option", "shop", "--till", "cmdoption-shop-till", "here to pay."),
        ("option", "shop", "--desk", "cmdoption-shop-desk", "here to pay."),
        ("term", "", "loss leader", "term-loss-leader", "w people in."),
        ("term", "", "bait", "term-bait", "w people in."),
        ("setting", "", "TILLS-CURRENCY", "std-setting-TILLS-CURRENCY", "l counts in."),
        ("setting", "", "TILL_FLOAT", "std-setting-TILL_FLOAT", "starts with."),
        ("templatefilter", "", "add", "std-templatefilter-add", " to a price."),
        ("keyword", "", "unless", "unless", "and Refunds."),
        ("keyword", "", "until", "until", "test passes."),
    }


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    hayoo.build(SITES / "manual", folder := tmp_path_factory.mktemp("manual"))
    return hayoo.open(folder)


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("SHOP_HOME", "SHOP_HOME"),
        ("CURRENCY", "TILLS-CURRENCY"),
        ("loss leader", "loss leader"),
        ("--quiet", "--quiet"),
        ("kind:command", "restock"),
        ("unless", "unless"),
    ],
)
def test_they_are_found_and_have_no_import_line(index, query, name):
    first = index.search(query)[0]
    assert (first.name, import_line(first)) == (name, "")


def test_an_api_name_comes_before_its_namesake_in_the_manual(index):
    assert [hit.kind for hit in index.search("add")][:2] == ["function", "templatefilter"]


def test_a_manual_with_no_api_is_still_read_as_prose(tmp_path):
    shutil.copytree(SITES / "manual", tmp_path / "site", ignore=shutil.ignore_patterns("api.html"))
    hayoo.build(tmp_path / "site", tmp_path / "index")
    index = hayoo.open(tmp_path / "index")
    assert index.search("Refunds")[0].kind == "section"
    assert index.search("SHOP_HOME")[0].kind == "envvar"
