"""What looks like a failure costs no page, and what is plainly gone still goes."""

import random
import re
import string

import pytest
from support import names, run
from website import links, sample_pages, status, website

import hayoo
from hayoo.sources.crawl.truncation import is_closed, is_truncated

pytestmark = pytest.mark.slow

CONTENTS, LABEL = "/docs/larder/index.html", "/docs/larder/Larder-Label.html"
chance = random.Random(1)


@pytest.fixture
def site():
    with website(sample_pages() | {"/robots.txt": status(404)}) as running:
        running.start = f"{running.url}/docs/"
        yield running


def nonce(alphabet=string.ascii_letters):
    return "".join(chance.choices(alphabet, k=12))


def notice(text):
    return lambda handler: handler.reply(200, f"<html>{text(handler.path)}</html>".encode())


def replace(site, prefix, answer):
    site.pages |= {path: answer for path in site.pages if path.startswith(prefix)}


OUTAGES = {
    "login": lambda h: h.reply(302, b"", Location=f"/login?next={h.path}"),
    "maintenance": status(302, Location="/docs/maintenance.html"),
    "loop": lambda h: h.reply(302, b"", Location=h.path),
    "plain text": lambda h: h.reply(200, b"Back soon", Content_Type="text/plain"),
    "refresh": notice(lambda _: '<meta http-equiv="refresh" content="0; url=/login">'),
    "letters": notice(lambda _: f"<h1>Back soon</h1><p>{nonce()}</p>"),
    "hex": notice(lambda _: f"Back soon. Ray {nonce('abcdef0')}-{nonce('abcdef')}"),
    "script": notice(lambda _: f'<script nonce="{nonce()}">{nonce()}</script>Back soon'),
    "quote": notice(lambda path: f'<title>{path}</title>Back soon. <a href="{path}">Retry</a>'),
    "name": notice(lambda path: f"We cannot show {path.rpartition('/')[2]} now. {nonce()}"),
    "heavy": notice(lambda _: f"<style>{'p{}' * 9000}</style>Back soon {nonce()}"),
    "links": notice(lambda _: 'Back soon <a href="/docs/">Home</a> <a href="/docs/news">News</a>'),
}


@pytest.mark.parametrize("outage", OUTAGES)
@pytest.mark.parametrize("prefix", ["/", "/docs/larder"])
@pytest.mark.parametrize("way_in", ["link", "redirect", "sitemap"])
def test_an_outage_costs_no_page(site, listed, outage, prefix, way_in):
    if way_in == "redirect":
        site.pages["/docs/"] = links("larder", "supper/index.html")
        site.pages["/docs/larder"] = status(301, Location=CONTENTS)
    elif way_in == "sitemap":
        site.pages["/docs/"] = links("supper/index.html")
        site.pages["/robots.txt"] = f"Sitemap: {site.start}larder/map".encode()
        site.pages["/docs/larder/map"] = (
            f"<urlset><loc>{site.url}{CONTENTS}</loc></urlset>".encode()
        )
    before = listed(site.start)
    assert LABEL in before.bodies
    assert (before.warnings, before.failure) == ([], "")
    replace(site, prefix, OUTAGES[outage])
    site.pages["/docs/maintenance.html"] = site.pages["/docs/news"] = b"<html>All is well</html>"
    for _ in range(2):
        during = listed(site.start)
        assert during.bodies == before.bodies
        (warning,) = during.warnings
        assert re.fullmatch(r"Kept the earlier copies of \d+ pages \(.+, such as .+\)\.", warning)
        assert bool(during.failure) == (prefix == "/")


def test_a_hidden_robots_file_costs_no_sitemap(site, listed):
    site.pages["/docs/"] = links()
    site.pages["/robots.txt"] = f"Sitemap: {site.url}/map".encode()
    site.pages["/map"] = f"{site.url}{CONTENTS}".encode()
    listed(site.start)
    site.pages["/robots.txt"] = OUTAGES["login"]
    assert LABEL in listed(site.start).bodies
    site.pages["/robots.txt"] = status(404)
    assert LABEL not in listed(site.start).bodies


def without_length(body):
    def answer(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + body)
        handler.close_connection = True

    return answer


@pytest.mark.parametrize("send", [bytes, without_length])
@pytest.mark.parametrize("path", [CONTENTS, LABEL])
@pytest.mark.parametrize("share", [0.01, 0.5, 0.99])
def test_a_page_that_is_cut_short_keeps_its_copy(site, listed, send, path, share):
    before = listed(site.start)
    page = site.pages[path].replace(b"1.2.16", b"1.3")
    site.pages[path] = send(page[: int(len(page) * share)])
    after = listed(site.start)
    assert after.bodies == before.bodies
    assert after.warnings == [
        f"Kept the earlier copy of 1 page (a page that is cut short, such as {site.url}{path})."
    ]


def test_every_cut_of_a_page_is_noticed_and_no_edit_is():
    page = sample_pages()[LABEL].strip()
    for length in random.Random(2).sample(range(1, len(page)), 200):
        assert not is_closed(page[:length])
        assert is_truncated(page[:length], page)
    assert not is_truncated(re.sub(rb"</(html|head|body)>", b"", page), page)
    assert is_truncated(b"one\ntw", b"one\ntwo\n")
    assert not is_truncated(b"one\n", b"one\ntwo\n")


def test_what_is_gone_or_unlinked_goes_during_an_outage_too(site, listed):
    site.pages["/docs/"] = links("larder", "supper/index.html", "old.html", "older.html")
    site.pages["/docs/larder"] = status(301, Location=CONTENTS)
    site.pages |= {"/docs/old.html": links("x"), "/docs/older.html": links("y")}
    before = listed(site.start).bodies
    replace(site, "/docs/larder", OUTAGES["login"])
    site.pages["/docs/"] = links("larder", "old.html", "older.html")
    site.pages |= {"/docs/old.html": status(404), "/docs/older.html": status(410)}
    after = listed(site.start).bodies
    assert after.keys() == {"/docs/", *(path for path in before if "/larder/" in path)}


def test_a_refused_inventory_keeps_no_unlinked_page(site, listed):
    theme = b'<link rel="stylesheet" href="_static/pygments.css">'
    site.pages["/docs/objects.inv"] = status(403)
    listed(site.start)
    site.pages["/docs/"] = theme + links("supper/index.html")
    assert LABEL not in listed(site.start).bodies
    assert "/docs/objects.inv" in site.paths()


def test_a_site_that_is_deleted_is_no_failure(site, listed):
    listed(site.start)
    site.pages = {}
    after = listed(site.start)
    assert (after.bodies, after.warnings, after.failure) == ({}, [], "")


def test_a_host_that_is_down_is_a_failure(site, listed):
    before = listed(site.start)
    replace(site, "/", status(503))
    after = listed(site.start)
    assert after.bodies == before.bodies
    assert after.failure == f"robots.txt: HTTP 503, such as {site.start}"


@pytest.mark.parametrize("answer", [status(503), OUTAGES["login"], OUTAGES["letters"]])
def test_a_loss_that_is_allowed_stays(site, listed, answer):
    earlier = listed(site.start).bodies
    replace(site, "/docs/larder", answer)
    assert LABEL in listed(site.start).bodies
    for allows_loss in (True, False):
        after = listed(site.start, allows_loss)
        assert LABEL not in after.bodies
        assert after.bodies.get(CONTENTS) != earlier[CONTENTS]
        assert "/docs/supper/Supper.html" in after.bodies
        assert not after.warnings


@pytest.mark.parametrize("old_one_stays", [True, False])
def test_a_temporary_redirect_may_lead_to_a_new_version(site, listed, old_one_stays):
    site.pages = sample_pages("/docs/1/") | {"/docs/": status(302, Location="1/")}
    listed(site.start)
    site.pages = (site.pages if old_one_stays else {}) | sample_pages("/docs/2/")
    site.pages["/docs/"] = status(302, Location="2/")
    after = listed(site.start)
    assert {path[:8] for path in after.bodies} == {"/docs/2/"}
    assert not after.warnings


def test_a_lighter_theme_is_no_notice(site, listed):
    light = sample_pages()
    site.pages |= {path: page + b"<!--%b-->" % (b"x" * 50_000) for path, page in light.items()}
    listed(site.start)
    site.pages |= light
    after = listed(site.start)
    assert after.bodies[LABEL] == light[LABEL]
    assert not after.warnings


def test_pages_that_each_send_the_reader_on_are_no_notice(site, listed):
    def stub(path):
        target = path.replace("/larder/", "/pantry/")
        return f'<html><meta http-equiv="refresh" content="0;URL={target}">Moved</html>'.encode()

    listed(site.start)
    for path in [path for path in site.pages if "/larder/" in path]:
        site.pages |= {path.replace("/larder/", "/pantry/"): site.pages[path], path: stub(path)}
    after = listed(site.start)
    assert "/docs/pantry/Larder-Label.html" in after.bodies
    assert not after.warnings


def test_a_new_front_page_for_every_old_url_is_no_notice(site, listed):
    listed(site.start)
    home = b'<html>We have tidied up. <a href="/docs/new/supper/index.html">Supper</a></html>'
    site.pages, site.otherwise = sample_pages("/docs/new/"), home
    after = listed(site.start)
    assert "/docs/new/supper/Supper.html" in after.bodies
    assert LABEL not in after.bodies


def test_the_command_warns_until_the_loss_is_allowed(site, tmp_path):
    def refresh(*flags):
        ended = run("index", site.start, "--index", tmp_path / "index", "--delay", 0, *flags)
        assert ended.returncode == 0, ended.stderr
        packages = names(hayoo.open(tmp_path / "index").search("is:package"))
        return sorted(packages), "Kept the earlier copies" in ended.stderr

    refresh()
    replace(site, "/docs/larder", OUTAGES["login"])
    assert refresh() == (["larder", "supper"], True)
    assert refresh("--allow-loss") == refresh() == (["supper"], False)
