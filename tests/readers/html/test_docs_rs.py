"""rustdoc's pages as docs.rs serves them: rewritten, and under `/CRATE/VERSION/`."""

import json
import re

import pytest
from extracts import extractor
from support import ROOT, run
from website import status, website

import hayoo

SITES = ROOT / "tests" / "sites" / "rustdoc"
extract = extractor("rustdoc")


def rewritten(page):
    """The bar is longer than what a chain may look at to recognise a page."""
    metadata = json.dumps({"name": "larder", "version": "0.4.0-rc.1"}, indent=4)
    menu = '<li><a href="/crate/larder/latest">A dependency</a></li>' * 300
    script = f'<script id="crate-metadata" type="application/json">{metadata}</script>'
    opening = (
        f'<body class="rustdoc-page"><div class="nav-container"><ul>{script}{menu}</ul></div>'
        r'<div class="\1 container-rustdoc" id="rustdoc_body_wrapper" tabindex="-1">'
        '<script async src="/-/static/menu.js"></script>'
    )
    html, count = re.subn('<body class="([^"]*)">', opening, page.read_text())
    return html.replace("</body>", "</div></body>" if count else "</body>").encode()


@pytest.mark.parametrize("rustdoc", ["1.48", "1.63", "1.95"])
def test_each_page_gives_what_it_gave_before(tmp_path, rustdoc):
    for page in (SITES / rustdoc).rglob("*.html"):
        (tmp_path / page.name).write_bytes(rewritten(page))
        plain, hosted = extract(page), extract(tmp_path / page.name)
        assert (hosted.entries, hosted.homes) == (plain.entries, plain.homes)
        assert not plain.entries or (hosted.package, hosted.version) == ("larder", "0.4.0-rc.1")


def hosted(version):
    folder = SITES / "1.63"
    pages = {
        f"/larder/{version}/{page.relative_to(folder)}": rewritten(page)
        for page in folder.rglob("*.html")
    }
    home = f"/larder/{version}/larder/"
    return pages | {
        home: pages[f"{home}index.html"],
        f"/larder/{version}/": status(302, Location=home),
    }


@pytest.mark.parametrize("start", ["latest/larder/", "latest/", "0.4.0-rc.1/larder/index.html"])
def test_a_crawl_gives_entries_with_crate_and_version(tmp_path, start):
    version = start.partition("/")[0]
    with website(hosted(version)) as site:
        run("index", f"{site.url}/larder/{start}", "--index", tmp_path / "index", "--delay", 0)
    index = hayoo.open(tmp_path / "index")
    hit = index.search("larder::units::POUND")[0]
    assert (hit.kind, hit.package, hit.version) == ("constant", "larder", "0.4.0-rc.1")
    assert hit.url == f"{site.url}/larder/{version}/larder/units/constant.POUND.html"
    assert [hit.name for hit in index.search("is:package")] == ["larder"]
