"""Robots tags, meta refresh and text sitemaps."""

import gzip
import random
import sqlite3
from contextlib import closing, suppress

import pytest
from website import links, sample_pages, status, website

from hayoo.sources.crawl.links import header_directives, page_links, sitemap_links
from hayoo.sources.noise import NOISE
from hayoo.sources.rules import Source

URL = "http://docs.test/docs/"
SUPPER = "/docs/supper/Supper.html"
RESTRICTIONS = {"none", "noindex", "nofollow"}


@pytest.fixture
def site():
    with website(sample_pages() | {"/docs/": links()}) as running:
        yield running


def read(markup):
    return page_links(URL, markup.encode(), set(), Source(URL))


@pytest.mark.parametrize(
    ("text", "restrictions"),
    [
        ("max-image-preview:none", set()),
        ("index, follow, MAX-IMAGE-PREVIEW : None, max-snippet:-1", set()),
        ("max-image-preview: none, noindex", {"noindex"}),
        ("max-image-preview:none nofollow", {"nofollow"}),
        ("unavailable_after: Friday, 25-Jun-49 15:00:00 PST, nofollow", {"nofollow"}),
        ("index, audio-preview: none", set()),
        ("audio-preview: short, noindex", {"noindex"}),
        ("NONE", {"none"}),
    ],
)
def test_a_directive_s_value_is_no_directive(text, restrictions):
    assert header_directives(text) & RESTRICTIONS == restrictions
    found = read(f'<meta name="robots" content="{text}"><a href="a.html">')
    assert found.may_index == restrictions.isdisjoint({"none", "noindex"})
    assert bool(found.links) == restrictions.isdisjoint({"none", "nofollow"})


@pytest.mark.parametrize(
    ("header", "restrictions"),
    [
        ("hayoo: max-image-preview:none", set()),
        ("other: max-image-preview:none, noindex", set()),
        ("nofollow, other: noindex", {"nofollow"}),
        ("other: nofollow, Hayoo: none", {"none"}),
    ],
)
def test_a_header_may_address_robots(header, restrictions):
    assert header_directives(header) & RESTRICTIONS == restrictions


@pytest.mark.parametrize("frontier_url", ["sqlite"], indirect=True)
def test_a_page_that_an_older_crawl_misread_is_read_again(site, listed, tmp_path):
    listed(site.url + SUPPER)
    with closing(sqlite3.connect(tmp_path / "workspace/crawl.sqlite")) as database, database:
        database.execute(
            "UPDATE pages SET wishes = 'image max none preview', may_index = 0, "
            "link_rules = '[[], None]'"
        )
    assert SUPPER in listed(site.url + SUPPER).bodies


@pytest.mark.parametrize(
    "content",
    ["0;url=en/", "0; URL='en/'", "3.5 , url = &quot;en/&quot;", "0;en/", "0 /docs/en/#a"],
)
def test_spellings_of_a_refresh(content):
    found = read(f'<noscript><meta HTTP-EQUIV="Refresh" content="{content}"></noscript>')
    assert (found.links, found.is_redirect) == ([f"{URL}en/"], True)


@pytest.mark.parametrize("content", ["30", "30; url=", "0; url=./", "0; url=javascript:go()"])
def test_a_refresh_that_leads_to_no_other_page(content):
    found = read(f'<meta http-equiv="refresh" content="{content}">')
    assert (found.links, found.is_redirect) == ([], False)


def test_a_front_page_that_only_refreshes_is_followed_within_the_scope(site, listed):
    front = b'<meta name=robots content=none><meta http-equiv="refresh" content="0;url=%b">'
    site.pages["/docs/"] = front % b"../private/"
    assert listed(f"{site.url}/docs/").skipped == {"redirect outside the scope": 1}
    assert "/private/" not in site.paths()
    site.pages["/docs/"] = front % b"supper/index.html"
    assert SUPPER in listed(f"{site.url}/docs/").bodies


@pytest.mark.parametrize("way", ["robots", "rule", "start", "index", "redirect"])
@pytest.mark.parametrize(("name", "pack"), [("urls.txt", bytes), ("urls.txt.gz", gzip.compress)])
def test_a_text_sitemap(site, listed, way, name, pack):
    text = f"\ufeff{site.url}{SUPPER}\r\n\r\n {site.url}/private/a.html\r\n"
    path = f"/docs/{name}" if way == "start" else f"/{name}"
    site.pages[path] = lambda h: h.reply(200, pack(text.encode()), Content_Type="text/plain")
    index = f"<sitemapindex><sitemap><loc>{site.url}{path}</loc></sitemap></sitemapindex>"
    site.pages |= {"/index": index.encode(), "/redirect": status(301, Location=path)}
    if way in ("robots", "index", "redirect"):
        declared = path if way == "robots" else f"/{way}"
        site.pages["/robots.txt"] = f"Sitemap: {site.url}{declared}".encode()
    start = site.url + (path if way == "start" else "/docs/")
    for _ in range(2):
        listing = listed(start, sitemaps=[site.url + path] * (way == "rule"))
        assert SUPPER in listing.bodies
        assert path not in listing.bodies
        assert listing.skipped.keys() <= {NOISE}
    assert "/private/a.html" not in site.paths()


def test_any_text_gives_whole_urls_or_none():
    chance = random.Random(1)
    pieces = [
        "0",
        ";",
        ",",
        " ",
        "\n",
        "url=",
        "'",
        ":",
        "none",
        "http://",
        "a.test",
        "[",
        "<",
        "é",
    ]
    for _ in range(500):
        text = "".join(chance.choices(pieces, k=chance.randrange(12)))
        assert all(word in text for word in header_directives(text))
        found = read(f'<meta http-equiv="refresh" content="{text}">').links
        with suppress(ValueError):
            found += sitemap_links(URL, text.encode()).links
        assert all(url.startswith("http://") and url.split() == [url] for url in found), text
