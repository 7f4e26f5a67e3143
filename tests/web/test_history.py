"""Reload, Back and Forward return to the reader's place among the hits."""

import pytest
from browsing import new_page
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


@pytest.fixture
def page(browser, server):
    """Playwright turns off the browser's cache of whole pages."""
    with new_page(browser) as page:
        page.goto(f"{server}/?q=language:haskell")
        for count in (40, 60):
            page.get_by_text("More hits").click()
            expect(page.locator(".hit")).to_have_count(count)
        yield page


def expect_place(page, chosen):
    expect(page.locator(".hit")).to_have_count(60)
    expect(page.locator(".hit .name").nth(chosen)).to_be_focused()
    expect(page.locator(".hit .name").nth(chosen)).to_be_in_viewport()


def test_reload_keeps_the_hits_the_chosen_one_and_its_docs(page):
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowRight")
    page.reload()
    expect_place(page, 41)
    expect(page.locator("details[open]")).to_have_count(1)
    expect(page.locator(".facts").nth(41)).to_be_visible()
    page.keyboard.press("ArrowDown")
    expect_place(page, 42)


def test_back_from_the_docs_returns_to_the_hit(page):
    page.locator(".hit .name").nth(52).click()
    page.wait_for_url("**/docs/**")
    page.go_back()
    expect_place(page, 52)


def test_each_search_has_a_place_of_its_own(page):
    page.fill("#query", "kind:function")
    expect(page.locator(".outcome .chip")).to_contain_text("kind:function")
    expect(page.locator(".hit")).to_have_count(20)
    page.go_back()
    expect_place(page, 40)
    page.go_forward()
    expect(page.locator(".hit")).to_have_count(20)
