"""The indexed docs in a real browser: directly, and behind a password."""

import shutil
import subprocess
from urllib.parse import urlsplit

import links
import pytest
from playwright.sync_api import expect
from support import ROOT, copy_sample, program, query_server, replace_in_pages

import hayoo

pytestmark = pytest.mark.slow

GUIDE = "/docs/larder-tools-1.2.0/api/python.html"
ATTEMPTS = """
<script>document.title = "ran"</script><script src="run.js"></script>
<img src="none.png" onerror="document.title = 'ran'"><iframe src="run.svg"></iframe>
<a id="here" href="javascript:void(document.title = 'ran')">here</a>
<a id="away" target="_blank" rel="opener"
   href="javascript:void(opener.document.title = 'ran')">away</a>
<a id="picture" target="_blank" rel="opener" href="run.svg">picture</a></body>"""


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    sphinx = shutil.copytree(ROOT / "tests/sites/sphinx/alabaster", folder / "sphinx")
    replace_in_pages(sphinx, "</head>", '<link rel="preload" as="script" href="early.js"></head>')
    (sphinx / "_static").mkdir()
    for name in ("pygments", "basic", "custom"):
        (sphinx / f"_static/{name}.css").write_text("")
    (sphinx / "_static/hand.woff2").write_text("no real font")
    (sphinx / "_static/alabaster.css").write_text(
        "@font-face { font-family: Hand; src: url(.//hand.woff2) }"
        "body { color: rgb(1, 2, 3); font-family: Hand }"
    )
    shutil.copytree(ROOT / "tests/sites/sphinx/source", sphinx / "_sources")
    (sphinx / "_sources/index.rst").rename(sphinx / "_sources/index.rst.txt")
    haddock = copy_sample(folder / "haddock")
    replace_in_pages(haddock / "supper", "#t:Weighable", "#v:Weighable")
    replace_in_pages(haddock / "supper", "</body>", ATTEMPTS)
    (haddock / "supper/run.js").write_text('document.title = "ran"')
    (haddock / "supper/run.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg">'
        '<script>(opener || parent).document.title = "ran"</script></svg>'
    )
    source = ROOT / "tests/sites/rustdoc/source/lib.rs"
    command = [program("rustdoc"), "--edition=2018", "--crate-name=pantry", "-o", folder / "rust"]
    subprocess.run([*command, source], check=True, capture_output=True)
    hayoo.build([sphinx, haddock, folder / "rust"], folder / "index")
    return folder / "index"


@pytest.fixture(scope="module", params=["directly", "by password"])
def address(request, index):
    with query_server(index) as server:
        if request.param == "directly":
            yield urlsplit(server).netloc
            return
        program("nginx")
        with links.behind_password(urlsplit(server).netloc) as proxy:
            yield proxy


@pytest.fixture
def page(browser, address):
    context = browser.new_context()
    context.route(lambda url: urlsplit(url).hostname != "127.0.0.1", lambda route: route.abort())
    page = context.new_page()
    page.goto(f"http://reader:sesame@{address}/healthz")
    yield page
    context.close()


def test_a_page_gets_its_styles_and_fonts(page, address):
    replies, failures = {}, []
    page.on("response", lambda reply: replies.update({reply.url.rpartition("/")[2]: reply.status}))
    page.on("requestfailed", lambda request: failures.append(request.url))
    page.goto(f"http://{address}{GUIDE}")
    page.evaluate("document.fonts.ready.then(() => true)")
    expect(page.locator("body")).to_have_css("color", "rgb(1, 2, 3)")
    assert (replies["hand.woff2"], set(replies.values()), failures) == (200, {200}, [])


def test_a_page_s_source_is_shown_as_text(page, address):
    reply = page.goto(f"http://{address}/docs/larder-tools-1.2.0/_sources/index.rst.txt")
    assert (reply.status, reply.headers["content-type"]) == (200, "text/plain; charset=utf-8")


def test_a_redirect_page_leads_on_with_its_anchor(page, address):
    page.goto(f"http://{address}/docs/pantry/pantry/macro.shelf!.html#main-content")
    assert page.url == f"http://{address}/docs/pantry/pantry/macro.shelf.html#main-content"


def test_a_source_link_opens_at_its_line(page, address):
    page.goto(f"http://{address}/?q=pantry::parse_grams")
    page.locator(".hit .source").first.click()
    expect(page.locator(":target")).to_be_in_viewport()
    page.goto(f"http://{address}/docs/pantry/pantry/fn.parse_grams.html")
    page.locator('a[href*="lib.rs.html#"]').first.click()
    expect(page.locator(":target")).to_be_in_viewport()


@pytest.mark.parametrize("path", ["/?q=Weighable+%2Bsupper", "/docs/supper-0.3/Supper.html"])
def test_a_link_to_a_type_opens_the_type(page, address, path):
    page.goto(f"http://{address}{path}")
    page.locator('a[href*="Larder-Measure"]:text-is("Weighable"):visible').first.click()
    expect(page.locator(":target")).to_have_id("t:Weighable")


def test_no_script_of_a_page_runs(page, address):
    page.goto(f"http://{address}/docs/supper-0.3/Supper.html")
    for link in ("#here", "#away"):
        page.click(link, no_wait_after=True)
    with page.context.expect_page(lambda opened: opened.url.endswith("run.svg")) as opened:
        page.click("#picture")
    opened.value.wait_for_load_state()
    assert page.title() == "Supper"
