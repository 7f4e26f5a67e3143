"""Facets, completions and the count of hits, on an index with many of each."""

import pytest
from browsing import DESKTOP, PHONE, new_page, serious_violations
from playwright.sync_api import expect
from support import copy_sample, query_server, replace_in_pages

import hayoo

pytestmark = pytest.mark.slow

INTERFACE = "<h1>Documentation</h1>"


def entry(heading, doc=""):
    return f'<div class="top"><p class="src">{heading}</p><div class="doc"><p>{doc}</p></div></div>'


def function(name, signature, doc=""):
    return entry(f'<a id="v:{name}" class="def">{name}</a> :: {signature}', doc)


def data(name):
    return entry(f'<span class="keyword">data</span> <a id="t:{name}" class="def">{name}</a>')


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("jars")
    entries = [
        *(data(f"Jar{n}") for n in range(70)),
        *(function(f"fill{n}", "Char -> Word", "Fill a jar.") for n in range(110)),
        function("splitOn", "Bool", "Call splitOn with a splitter."),
    ]
    replace_in_pages(
        copy_sample(folder / "docs", "supper"), INTERFACE, INTERFACE + "".join(entries)
    )
    hayoo.build([folder / "docs"], folder / "index", jobs=1)
    with query_server(folder / "index") as url:
        yield url


@pytest.fixture
def page(browser):
    with new_page(browser) as page:
        yield page


def test_a_name_is_not_completed_again_in_lower_case(page, site):
    page.goto(site)
    page.keyboard.type("spli")
    expect(page.get_by_role("option")).to_have_text(["splitOn", "splitter"])


@pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_completions_cover_nothing(page, site, screen):
    page.set_viewport_size(screen)
    page.goto(site)
    page.keyboard.type("fill")
    expect(page.get_by_role("option").last).to_be_in_viewport(ratio=1)
    expect(page.locator(".columns")).to_be_visible()
    row = page.get_by_role("listbox").bounding_box()
    assert row["y"] + row["height"] <= page.locator(".columns").bounding_box()["y"] + 0.5


@pytest.mark.parametrize("has_scripts", [True, False])
def test_on_a_phone_the_facets_open_above_the_hits(browser, site, has_scripts):
    with new_page(browser, viewport=PHONE, java_script_enabled=has_scripts) as page:
        page.goto(f"{site}/?q=Jar")
        expect(page.locator(".hit").first).to_be_in_viewport()
        page.get_by_role("link", name="Narrow the search").click()
        expect(page.locator("#facet-package")).to_be_in_viewport()
        assert page.evaluate("scrollY") < PHONE["height"]
        if has_scripts:
            assert serious_violations(page) == []
        page.get_by_text("Back to the hits").click()
        expect(page.locator(".hit").first).to_be_in_viewport()
        page.get_by_role("link", name="Narrow the search").click()
        page.locator("#facet-kind a").first.click()
        expect(page.locator(".outcome .chip")).to_be_in_viewport()
        expect(page.locator(".hit").first).to_be_in_viewport()


def test_the_facets_are_a_few_keys_away(page, site):
    page.goto(f"{site}/?q=Jar")
    page.get_by_text("More hits").click()
    expect(page.locator(".hit")).to_have_count(40)
    for key in ("/", "Tab", "Tab", "Tab", "Tab"):
        page.keyboard.press(key)
    expect(page.get_by_role("link", name="Narrow the search")).to_be_focused()
    for key in ("Enter", "Tab", "Tab"):
        page.keyboard.press(key)
    expect(page.locator(".facet a").first).to_be_focused()
    expect(page.locator(".hit")).to_have_count(40)


def test_the_largest_kind_is_offered_though_no_good_hit_has_it(page, site):
    page.goto(f"{site}/?q=Jar")
    largest = page.locator("#facet-kind a").first
    expect(largest).to_have_text("function 110")
    largest.click()
    expect(page.locator("#outcome")).to_have_text("110 hits")


def test_the_count_keeps_up_with_more_hits(page, site):
    page.goto(f"{site}/?q=Char -> Word")
    expect(page.locator("#outcome")).to_have_text("At least 61 hits")
    for count in (40, 60, 80, 100):
        page.get_by_text("More hits").click()
        expect(page.locator(".hit")).to_have_count(count)
    expect(page.locator("#outcome")).to_have_text("At least 101 hits")
    page.get_by_text("More hits").click()
    expect(page.locator("#outcome")).to_have_text("110 hits")


def test_a_facet_counted_among_the_best_hits_says_so_on_the_last_page(page, site):
    page.goto(f"{site}/?q=Char -> Word&offset=100")
    expect(page.locator("#outcome")).to_have_text("110 hits")
    expect(page.locator("#facet-kind .count")).to_have_text("60+")
