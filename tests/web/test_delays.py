"""The page says when results are late or cannot be had, and recovers by itself."""

import re
from contextlib import contextmanager
from threading import Thread

import pytest
from browsing import DESKTOP, PHONE, new_page, serious_violations
from playwright.sync_api import expect
from support import run
from webservers import lighttpd
from werkzeug.serving import make_server

from hayoo.web.app import create_app
from hayoo.web.settings import Settings

pytestmark = pytest.mark.slow

RESULTS = re.compile(r"/results\?")
DOWN = "The search server is not answering."


@pytest.fixture
def page(browser, server):
    with new_page(browser) as page:
        page.clock.install()
        page.goto(f"{server}/?q=language:haskell")
        yield page


def expect_recovery(page):
    page.unroute(RESULTS)
    page.clock.run_for(10_000)
    expect(page.locator(".hit .name")).to_have_text(["ounces"])
    expect(page.locator("#delay, .stale")).to_have_count(0)


@pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_an_outage_stays_in_sight_marks_the_old_hits_and_ends(page, screen):
    page.set_viewport_size(screen)
    page.route(RESULTS, lambda route: route.abort())
    page.fill("#query", "ounces")
    notice = page.locator("#delay")
    expect(notice).to_have_text(f"{DOWN} Trying again… The hits below are for “language:haskell”.")
    expect(page.locator("#announcer")).to_contain_text(DOWN)
    expect(page.locator(".stale .hit")).to_have_count(20)
    expect(page.get_by_text("More hits")).to_be_hidden()
    assert serious_violations(page) == []
    page.locator(".hit").last.scroll_into_view_if_needed()
    expect(notice).to_be_in_viewport(ratio=1)
    notice.click(trial=True)
    expect_recovery(page)


def test_a_hung_server_is_waited_for_and_then_asked_again(page):
    held = []
    page.route(RESULTS, lambda route: held.append(route))
    with page.expect_request(RESULTS):
        page.fill("#query", "ounces")
    page.clock.run_for(1000)
    expect(page.locator(".stale #delay")).to_contain_text("Waiting for the search server")
    with page.expect_request(RESULTS):
        page.clock.run_for(15_000)
        expect(page.locator("#delay")).to_contain_text("did not answer in 15 seconds")
    page.route(RESULTS, lambda route: route.continue_())
    page.clock.run_for(15_000)
    expect_recovery(page)


def test_more_hits_come_when_the_server_is_back(page):
    page.route(RESULTS, lambda route: route.abort())
    page.get_by_text("More hits").click()
    expect(page.locator("#delay")).to_have_text(f"{DOWN} Trying again…")
    expect(page.locator("#delay")).to_be_in_viewport()
    expect(page.locator(".stale")).to_have_count(0)
    page.unroute(RESULTS)
    page.clock.run_for(10_000)
    expect(page.locator(".hit")).to_have_count(40)


@pytest.mark.parametrize(
    ("status", "cause", "is_retried"),
    [
        (502, DOWN, True),
        (504, DOWN, True),
        (500, "failed with error 500", True),
        (401, "sign in", False),
        (302, "sign in", False),
        (403, "refused the search with error 403", False),
        (414, "too long", False),
    ],
)
def test_each_status_has_its_cause(page, status, cause, is_retried):
    asked = []

    def refuse(route):
        asked.append(route)
        route.fulfill(status=status, headers={"Location": "/help"}, body="A proxy's page")

    page.route(RESULTS, refuse)
    page.fill("#query", "ounces")
    expect(page.locator("#delay")).to_contain_text(cause)
    if is_retried:
        expect_recovery(page)
    else:
        page.clock.run_for(60_000)
        expect(page.locator("#delay")).not_to_contain_text("Trying again")
        assert len(asked) == 1


@contextmanager
def server_without_index(folder):
    """`hayoo serve` would refuse to start."""
    server = make_server("127.0.0.1", 0, create_app(Settings(str(folder))))
    thread = Thread(target=server.serve_forever)
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()
        thread.join()


def test_through_cgi_a_missing_index_is_not_a_stopped_server(page, tmp_path_factory):
    root, work = tmp_path_factory.mktemp("www"), tmp_path_factory.mktemp("work")
    with lighttpd(root, work) as url:
        with server_without_index(work / "no-index") as empty:
            run("cgi", "install", root / "cgi-bin", "--server", empty)
            relayed = f"{url}/cgi-bin/hayoo.cgi/results?q=ounces"
            page.route(RESULTS, lambda route: route.fulfill(response=route.fetch(url=relayed)))
            page.fill("#query", "ounces")
            expect(page.locator("#delay")).to_contain_text("The index is missing or unreadable.")
        page.clock.run_for(10_000)
        expect(page.locator("#delay")).to_contain_text(DOWN)
        expect_recovery(page)
