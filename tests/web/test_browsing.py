"""The package pages and the help in a real browser."""

import re
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from support import ROOT, SAMPLE, query_server

import hayoo

pytestmark = pytest.mark.slow

SITES = ROOT / "tests" / "sites"
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A Haskell package and a Python one are both called `larder`, and so is a module of each."""
    folder = tmp_path_factory.mktemp("browsing")
    namesake = shutil.copytree(SITES / "pdoc" / "16", folder / "namesake")
    sources = [SAMPLE, namesake, SITES / "sphinx" / "names", SITES / "javadoc" / "17"]
    hayoo.build(sources, folder / "index", jobs=1)
    with query_server(folder / "index") as url:
        yield url


@pytest.fixture
def page(browser, site):
    with browser.new_context(base_url=site) as context:
        # The docs may ask for fonts from elsewhere.
        context.route(lambda url: not url.startswith(site), lambda route: route.abort())
        yield context.new_page()


def follow(page, *links):
    for link in links:
        page.get_by_role("link", name=link, exact=True).click()


def test_a_module_opens_at_its_definition(page):
    page.goto("/packages")
    follow(page, "python", "racks")
    expect(page.locator(":target")).to_have_id("module-racks")


@pytest.mark.parametrize(
    ("query", "target"), [("text.fold", "text"), ("racks.WineRack", "module-racks")]
)
def test_a_qualified_name_opens_its_class_or_module(page, query, target):
    page.goto(f"/?q={query}")
    page.locator(".hit .module").first.click()
    expect(page.locator(":target")).to_have_id(target)


def test_exports_are_a_modules_own_names(page):
    page.goto("/packages")
    follow(page, "larder.core", "List what larder exports")
    expect(page.locator("main .name")).to_have_text(["Shelf", "larder.units"])
    assert Axe().run(page).violations_count == 0
    follow(page, "Shelf")
    expect(page).to_have_url(re.compile(r"/larder/Shelf\.html$"))


@pytest.mark.parametrize(
    ("language", "module", "own", "foreign"),
    [("haskell", "Larder", "Weighable", "Full"), ("python", "larder", "Shelf", "Weighable")],
)
def test_exports_keep_the_language_of_their_package(page, language, module, own, foreign):
    page.goto("/packages")
    page.locator(f'a[href$="/larder?language={language}"]').click()
    follow(page, f"List what {module} exports")
    expect(page.get_by_role("heading", name=module, exact=True)).to_be_visible()
    names = page.locator("main .name").all_inner_texts()
    assert (own in names, foreign in names) == (True, False)
    follow(page, "Search this module")
    expect(page.locator("#query")).to_have_value(re.compile(f"language:{language}"))
    expect(page.locator(".hit").first).to_be_visible()


def test_every_example_in_the_help_has_hits(page):
    page.goto("/help")
    links = page.locator(".syntax a")
    addresses = [link.get_attribute("href") for link in links.all()]
    assert len(addresses) > 40
    links.first.click()
    expect(page.locator(".hit").first).to_be_visible()
    for address in addresses:
        page.goto(address)
        assert page.locator(".hit").count(), address
