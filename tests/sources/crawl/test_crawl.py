import base64
import gzip
import re
import socket
import struct
import subprocess
import threading
import time
import tracemalloc
from itertools import pairwise

import pytest
from support import BIN, SAMPLE, names, run, wait_until
from website import entries, links, sample_pages, status, website

import hayoo
from hayoo.common import limits
from hayoo.index.build import build_index
from hayoo.index.selection import Request

pytestmark = pytest.mark.slow

LABEL = "/docs/larder/Larder-Label.html"
# For what happens before a store is involved.
one_store = pytest.mark.parametrize("frontier_url", ["sqlite"], indirect=True)


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr("hayoo.sources.crawl.client._FIRST_BACKOFF_SECONDS", 0.001)
    with website(sample_pages()) as running:
        yield running


@pytest.fixture
def crawl(site, tmp_path, frontier_url):
    def start(path="/docs/", config=None, **rules):
        rules = {"delay": 0, "per_host": 4, "frontier": frontier_url, **rules}
        request = Request([site.url + path], rules, config)
        return build_index(str(tmp_path / "index"), request)

    return start


def search(tmp_path, query):
    return hayoo.open(tmp_path / "index").search(query)


def fails_and_loses_nothing(crawl, tmp_path, cause):
    before = entries(tmp_path / "index")
    with pytest.raises(hayoo.HayooError, match=f"Nothing could be had.*{cause}"):
        crawl()
    return entries(tmp_path / "index") == before


def test_a_crawl_gives_the_entries_of_the_folder(site, crawl, tmp_path, sample_index):
    crawl()
    assert entries(tmp_path / "index") == entries(sample_index)
    assert search(tmp_path, "unpack")[0].url == f"{site.url}{LABEL}#v:unpack"
    assert not [path for path in site.paths() if "/src/" in path or "doc-index" in path]
    assert site.paths()[:2] == ["/robots.txt", "/docs/"]
    assert all(visit.headers["User-Agent"].startswith("hayoo/") for visit in site.visits)


def test_a_repeat_downloads_and_extracts_only_what_changed(site, crawl, tmp_path):
    crawl()
    site.bodies_sent.clear()
    assert not crawl().changed
    page = "/docs/supper/Supper.html"
    site.pages[page] = site.pages[page].replace(b"shoppingList", b"errands")
    assert crawl().extracted_pages == 2
    assert site.bodies_sent == [page]
    assert names(search(tmp_path, "errands")) == ["errands"]


def test_a_new_transform_needs_no_new_crawl(site, crawl, tmp_path):
    crawl()
    site.visits.clear()
    (tmp_path / "my.yaml").write_text(
        "transforms: [{name: haddock-xhtml, fields: {title: //title}}]"
    )
    hayoo.build(SAMPLE / "supper", tmp_path / "index", config=tmp_path / "my.yaml")
    assert search(tmp_path, "unpack")[0].fields == {"title": "Larder.Label"}
    assert site.visits == []


def test_removed_pages_disappear(site, crawl, tmp_path):
    crawl()
    site.pages[LABEL] = status(410)
    site.pages["/docs/"] = links("larder/index.html")
    crawl()
    assert not search(tmp_path, "name:unpack OR name:cook")


def reset(handler):
    handler.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    handler.close_connection = True
    handler.rfile.close()
    handler.connection.close()


def lie_about_length(handler):
    handler.reply(200, b"<html></html>", Content_Length=5000)
    handler.close_connection = True


def trickle(handler):
    handler.reply(200, b"", Content_Length=10**6)
    for _ in range(400):
        handler.wfile.write(b" ")
        time.sleep(0.05)


FAULTS = {
    "stall": lambda handler: time.sleep(2),
    "trickle": trickle,
    "reset": reset,
    "short": lie_about_length,
    "garbled": lambda handler: handler.reply(200, b"no gzip", Content_Encoding="gzip"),
    "429": status(429),
    "503": status(503),
    "long pause": status(503, Retry_After=86400),
    "401": status(401),
    "login": status(302, Location="/login"),
    "maintenance": status(302, Location="/docs/maintenance.html"),
    "empty": status(200),
    "plain text": lambda handler: handler.reply(200, b"Back soon", Content_Type="text/plain"),
    "absurd pause": status(503, Retry_After="Fri, 31 Dec 99999999999999999999 23:59:59 GMT"),
}


@one_store
@pytest.mark.parametrize("fault", FAULTS)
def test_a_failing_page_keeps_its_earlier_copy(site, crawl, tmp_path, fault):
    crawl()
    before = entries(tmp_path / "index")
    site.pages["/docs/larder/index.html"] = FAULTS[fault]
    summary = crawl(timeout=0.3, retries=0)
    assert any("earlier copy is kept" in reason for reason in summary.skipped)
    assert entries(tmp_path / "index") == before


@pytest.mark.parametrize("robots", [status(503), status(404)])
def test_a_host_that_is_down_never_shrinks_the_index(site, crawl, tmp_path, robots):
    crawl()
    site.pages, site.otherwise = {"/robots.txt": robots}, status(500)
    assert fails_and_loses_nothing(crawl, tmp_path, "HTTP 50")
    site.shutdown()
    site.server_close()
    assert fails_and_loses_nothing(crawl, tmp_path, "robots.txt")


def test_an_unreachable_robots_file_allows_nothing(site, crawl):
    site.pages["/robots.txt"] = status(500)
    with pytest.raises(hayoo.HayooError, match=r"robots\.txt: HTTP 500"):
        crawl()
    assert set(site.paths()) == {"/robots.txt"}


def test_a_retry_waits_as_long_as_it_is_told(site, crawl, tmp_path):
    page = site.pages[LABEL]

    def busy_once(handler):
        site.pages[LABEL] = page
        handler.reply(429, b"", Retry_After=1)

    site.pages[LABEL] = busy_once
    crawl()
    first, second = (visit.time for visit in site.visits if visit.path == LABEL)
    assert second - first >= 1
    assert search(tmp_path, "unpack")


def test_a_host_that_refuses_concurrent_requests_loses_no_page(site, crawl, tmp_path, sample_index):
    pages, busy = site.pages, threading.Lock()

    def one_at_a_time(handler):
        if busy.acquire(blocking=False):
            time.sleep(0.05)
            busy.release()
            handler.reply(200, pages[handler.path])
        else:
            handler.reply(503, b"", Retry_After=1)

    site.pages, site.otherwise = {"/robots.txt": status(404)}, one_at_a_time
    crawl()
    assert entries(tmp_path / "index") == entries(sample_index)


@one_store
def test_a_compression_bomb_is_cut_short(site, crawl, monkeypatch):
    bomb = gzip.compress(bytes(200 << 20), compresslevel=1)
    site.pages[LABEL] = lambda handler: handler.reply(200, bomb, Content_Encoding="gzip")
    monkeypatch.setattr(limits, "PAGE_BYTES", 1 << 20)
    tracemalloc.start()
    try:
        assert crawl().skipped["oversized page"] == 1
        assert tracemalloc.get_traced_memory()[1] < 100 << 20
    finally:
        tracemalloc.stop()


def test_loops_and_endless_spaces_end(site, crawl):
    def endless(handler):
        if "hop" in handler.path:
            handler.reply(302, b"", Location=f"{handler.path}p")
        else:
            turn = len(site.visits)
            handler.reply(
                200, links("deeper/", f"/docs/maze/?day={turn}", f"/docs/maze/?week={turn}")
            )

    site.pages |= {"/docs/a": status(302, Location="b"), "/docs/b": status(302, Location="a")}
    site.pages |= {
        "/robots.txt": status(404),
        "/docs/": links("supper/index.html", "a", "hop", "maze/"),
    }
    site.otherwise = endless
    skipped = crawl().skipped
    assert skipped["redirect that leads nowhere"] == 1
    assert skipped["URL that looks endless"]
    assert len(site.visits) < 150


@one_store
def test_nothing_leads_outside_the_scope_and_credentials_stay_home(
    site, crawl, tmp_path, monkeypatch
):
    monkeypatch.setenv("HAYOO_AUTH_127_0_0_1", "reader:open-sesame")
    secret = base64.b64encode(b"reader:open-sesame")
    with website({}) as other:
        outside = [
            f"{other.url}/docs/x.html",
            "/docs-private/x.html",
            "%2e%2e/x.html",
            "..%2fx.html",
        ]
        outside.append((SAMPLE / "larder/Larder.html").as_uri())
        site.pages |= {f"/docs/to{n}": status(302, Location=url) for n, url in enumerate(outside)}
        site.pages["/docs/"] = links("supper/index.html", *outside, *(f"to{n}" for n in range(5)))
        site.pages["/robots.txt"] = status(301, Location=f"{other.url}/robots.txt")
        crawl()
    assert [(visit.path, visit.headers["Authorization"]) for visit in other.visits] == [
        ("/robots.txt", None)
    ]
    assert not [path for path in site.paths() if re.search(r"\Wx\.html|2fx", path, re.I)]
    assert names(search(tmp_path, "is:package")) == ["supper"]
    assert {visit.headers["Authorization"] for visit in site.visits} == {f"Basic {secret.decode()}"}
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert secret not in stored
    assert b"open-sesame" not in stored


@one_store
def test_netrc_and_no_password_in_a_url(site, crawl, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login a password b\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    crawl()
    assert site.visits[-1].headers["Authorization"] == "Basic YTpi"
    refused = run("index", site.url.replace("//", "//me:open-sesame@"))
    assert refused.returncode == 1
    assert "open-sesame" not in refused.stderr


@one_store
def test_robots_rules_tags_and_headers(site, crawl, tmp_path):
    rules = "User-agent: *\nDisallow: /\n\n"
    rules += "User-agent: HAYOO\nDisallow: /*-Shelf\nAllow: /*-Shelf-Lazy.html$\n"
    site.pages["/robots.txt"] = b"\xef\xbb\xbf" + rules.replace("\n", "\r\n").encode()
    site.pages[LABEL] = site.pages[LABEL].replace(
        b"<title>", b'<meta name="Robots" content="NOINDEX"><title>'
    )
    contents, measure = (
        site.pages["/docs/supper/index.html"],
        site.pages["/docs/larder/Larder-Measure.html"],
    )
    site.pages["/docs/supper/index.html"] = lambda h: h.reply(
        200, contents, X_Robots_Tag="hayoo: nofollow"
    )
    site.pages["/docs/larder/Larder-Measure.html"] = lambda h: h.reply(
        200, measure, X_Robots_Tag="other: none"
    )
    crawl()
    modules = {"Larder", "Larder.Label.Lazy", "Larder.Measure", "Larder.Shelf.Lazy"}
    assert set(names(search(tmp_path, "is:module"))) == modules
    assert "/docs/larder/Larder-Shelf-Strict.html" not in site.paths()


def test_polite_by_default(site, tmp_path, monkeypatch):
    monkeypatch.setattr("hayoo.sources.crawl.running.DEFAULT_DELAY_SECONDS", 0)
    pages, alone, overlaps = site.pages, threading.Lock(), []

    def slowly(handler):
        overlaps.append(alone.locked())
        with alone:
            time.sleep(0.02)
        handler.reply(200, pages[handler.path])

    site.pages, site.otherwise = {"/robots.txt": status(404)}, slowly
    hayoo.build(f"{site.url}/docs/", tmp_path / "first")
    assert set(overlaps) == {False}
    site.pages["/robots.txt"] = b"User-agent: *\nCrawl-delay: 0.4\n"
    site.visits.clear()
    hayoo.build(f"{site.url}/docs/supper/index.html", tmp_path / "second")
    assert min(b.time - a.time for a, b in pairwise(site.visits)) > 0.2


@one_store
@pytest.mark.parametrize(
    ("rules", "modules"),
    [
        ({"include": ["Label"]}, {"Larder.Label", "Larder.Label.Lazy"}),
        ({"exclude": ["/larder/"]}, {"Supper"}),
        ({"max_pages": 4}, {"Larder.Label.Lazy"}),
        ({"prefilter": "//a[starts-with(@href, 'larder')]"}, {"Supper"}),
        ({"links": ["//a[contains(@href, 'upper')]"]}, {"Supper"}),
    ],
)
def test_rules(crawl, tmp_path, rules, modules):
    crawl(**rules)
    assert set(names(search(tmp_path, "is:module"))) == modules


def test_the_depth_limit(crawl):
    with pytest.raises(hayoo.HayooError, match="9 × beyond the depth limit"):
        crawl(depth=1)


@one_store
@pytest.mark.parametrize(
    "markup",
    [
        '<frameset><frame src="supper/Supper.html"></frameset>',
        '<iframe src="supper/Supper.html"></iframe>',
        '<map><area href=" supper/Supper.html#v:cook "></map>',
        '<head><base href="/docs/supper/"></head><a href="Supper.html">x</a>',
    ],
)
def test_kinds_of_link(site, crawl, tmp_path, markup):
    site.pages["/docs/"] = f"<html>{markup}</html>".encode()
    crawl()
    assert search(tmp_path, "cook")


def test_sitemaps_are_seeds(site, crawl, tmp_path):
    def listing(url):
        return f'<x xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><loc>{site.url}{url}</loc></x>'.encode()

    site.pages["/docs/"] = links()
    site.pages["/robots.txt"] = f"Sitemap: {site.url}/all.xml".encode()
    site.pages["/all.xml"] = listing("/part.xml.gz")
    site.pages["/part.xml.gz"] = gzip.compress(listing("/docs/supper/Supper.html"))
    crawl()
    assert search(tmp_path, "cook")
    site.pages["/robots.txt"] = status(503)
    assert fails_and_loses_nothing(crawl, tmp_path, "HTTP 503")


@one_store
def test_identical_pages_are_indexed_under_the_shortest_url(site, crawl, tmp_path):
    site.pages |= {
        "/docs/": links("supper/", "supper/Supper.html?print=1"),
        "/docs/supper/": site.pages["/docs/supper/index.html"],
        "/docs/supper/Supper.html?print=1": site.pages["/docs/supper/Supper.html"],
    }
    assert crawl().skipped["page identical to one with a shorter URL"] == 2
    assert search(tmp_path, "is:package")[0].url == f"{site.url}/docs/supper/"
    assert search(tmp_path, "cook")[0].url == f"{site.url}/docs/supper/Supper.html#v:cook"


def test_a_killed_crawl_resumes(site, tmp_path, sample_index, frontier_url):
    page = site.pages[LABEL]
    site.pages[LABEL] = lambda handler: time.sleep(30)
    command = ["index", f"{site.url}/docs/", "--index", tmp_path / "index", "--delay", "0"]
    command += ["--frontier", frontier_url, "--timeout", "3"]
    with subprocess.Popen([BIN / "hayoo", *command], stderr=subprocess.DEVNULL) as first:
        wait_until(lambda: LABEL in site.paths(), "the crawl")
        first.kill()
    site.pages[LABEL] = page
    site.visits.clear()
    assert run(*command).returncode == 0
    assert entries(tmp_path / "index") == entries(sample_index)
    assert "/docs/" not in site.paths()


@one_store
@pytest.mark.parametrize("start", ["/packages/", "/packages/names", "/package/larder"])
def test_a_site_shaped_like_hackage(site, crawl, tmp_path, start):
    docs = "/package/larder-1.2.16/docs/"
    site.pages = {
        docs + page.name: page.read_bytes() for page in (SAMPLE / "larder").glob("Larder*.html")
    }
    site.pages |= {
        "/packages/": links("/about"),
        "/packages/names": links("/package/larder", "/upload"),
        # The newest release has no docs.
        "/package/larder": links(
            "/package/larder-1.2.8", "/package/larder-1.2.16", "/package/base"
        ),
        "/package/larder-1.2.16": links(
            f"{docs}Larder.html", "/package/larder-1.2.8/docs/Larder.html"
        ),
        "/package/larder-1.2.16/larder.cabal": (SAMPLE / "larder/larder.cabal").read_bytes(),
    }
    crawl(start)
    assert search(tmp_path, "category:kitchen declutter")[0].url.startswith(site.url + docs)
    assert search(tmp_path, "is:package")[0].summary.startswith("Shelves, weights")
    assert not [
        path for path in site.paths() if "1.2.8" in path or "base" in path or "upload" in path
    ]
    site.pages["/package/larder"] = links("/package/larder-1.3/docs/Larder.html")
    site.otherwise, site.pages["/robots.txt"] = status(503), status(404)
    assert not crawl(start, retries=0).changed


@one_store
def test_an_ordinary_site_that_lives_under_packages(site, crawl):
    site.pages = sample_pages("/packages/")
    assert crawl("/packages/").counts["packages"] == 2


@pytest.mark.parametrize("extra", ["", '<a href="/docs/">Retry</a> <a href="news.html">News</a>'])
def test_a_back_soon_page_costs_no_copy(site, crawl, tmp_path, extra):
    def back_soon(handler):
        handler.reply(200, f"<html>Back soon. Request {time.time_ns()} {extra}</html>".encode())

    site.pages |= {
        "/robots.txt": f"Sitemap: {site.url}/map".encode(),
        "/map": f"<urlset><loc>{site.url}/docs/supper/index.html</loc></urlset>".encode(),
        "/docs/": links("larder/index.html"),
    }
    assert crawl().counts["packages"] == 2
    pages, site.pages, site.otherwise = site.pages, {}, back_soon
    assert fails_and_loses_nothing(crawl, tmp_path, "one page for every URL")
    site.pages, site.otherwise = pages, status(404)
    site.bodies_sent.clear()
    assert not crawl().changed
    assert site.bodies_sent == ["/robots.txt"]


@one_store
def test_a_site_that_has_moved_its_pages_is_not_taken_for_a_notice(site, crawl, tmp_path):
    crawl()
    home = links("/docs/new/supper/index.html")
    site.pages = sample_pages("/docs/new/") | {"/docs/": home}
    site.otherwise = home
    crawl()
    assert names(search(tmp_path, "is:package")) == ["supper"]
    assert "/docs/new/" in search(tmp_path, "cook")[0].url


def test_a_partly_reachable_version_waits_until_it_is_whole(site, crawl, tmp_path):
    def release(version):
        docs = f"/package/larder-{version}/docs/"
        for page in (SAMPLE / "larder").glob("*.html"):
            site.pages[docs + page.name] = page.read_bytes().replace(b"1.2.16", version.encode())
        site.pages["/package/larder"] = links(f"{docs}Larder.html")
        return docs

    def homes():
        return {hit.url.rpartition("/")[0] + "/" for hit in search(tmp_path, "is:module")}

    old = release("1.2.16")
    crawl("/package/larder")
    new = release("1.3")
    site.pages[f"{new}Larder-Label.html"] = status(503)
    for _ in range(2):
        summary = crawl("/package/larder", retries=0)
        assert homes() == {site.url + old}
        assert any("partly reachable" in reason for reason in summary.skipped)
    release("1.3")
    crawl("/package/larder")
    assert homes() == {site.url + new}


def test_a_site_with_no_api_gets_a_second_look_for_its_documents(site, crawl, tmp_path):
    site.pages = {
        "/docs/": b'<html><h1>Jam</h1><p>Boil the fruit.</p><a href="notes.txt">Notes</a></html>',
        "/docs/notes.txt": b"Quinces need an hour longer than apples do.",
    }
    crawl()
    assert search(tmp_path, "quinces")[0].url == f"{site.url}/docs/notes.txt"
    assert site.paths().count("/docs/") == 1


def test_the_page_limit_is_reported(crawl):
    assert crawl(max_pages=4).skipped["beyond the page limit"]
