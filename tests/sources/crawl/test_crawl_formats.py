"""Finished crawls of the sample, in each released format. Never regenerate one: add another."""

import shutil
import subprocess

import pytest
from databases import postgres_program
from support import ROOT

from hayoo.sources.crawl.frontier import Frontier, Task
from hayoo.sources.crawl.postgres import open_postgres
from hayoo.sources.crawl.sqlite import open_sqlite
from hayoo.sources.fetched import Bodies
from hayoo.sources.listing import list_source
from hayoo.sources.pages import Surroundings, read_page
from hayoo.sources.rules import Source


@pytest.mark.parametrize("name", ["crawl-1"])
def test_a_stored_crawl_opens_whole_and_goes_on(name, frontier_url, tmp_path):
    stored, workspace = ROOT / "tests/formats" / name, tmp_path / "workspace"
    start = (stored / "start.txt").read_text().strip()
    if frontier_url:
        restore = [postgres_program("psql"), "-qX", "-vON_ERROR_STOP=1", "-d", frontier_url]
        subprocess.run([*restore, "-f", stored / "postgres.sql"], check=True, capture_output=True)
    else:
        shutil.copytree(stored / "sqlite", workspace)
    bodies = Bodies(workspace)
    with open_sqlite(workspace / "crawl.sqlite", bodies) as database:
        own = Frontier(database, 60, 100)
        if frontier_url:
            with open_postgres(frontier_url, start, bodies) as common:
                shared = Frontier(common, 60, 100)
                own.copy_from(shared)
                assert_goes_on(shared, start)
        else:
            assert_goes_on(own, start)
    around = Surroundings(workspace, lambda _: False, lambda _: None, may_fetch=False)
    pages = {
        folder.relative + page.name: read_page(folder.path, page)
        for folder in list_source(Source(start), around).folders
        for page in folder.pages
    }
    assert len(pages) == 12
    assert all(body.rstrip().endswith(b"</html>") for body in pages.values())
    assert b"shoppingList" in pages["supper/Supper.html"]


def assert_goes_on(frontier, start):
    frontier.join("a new round")
    frontier.add([Task(start, 0)])
    (claim,) = frontier.claim(5)
    assert claim.earlier.etag
    assert f"{start}supper/index.html" in claim.earlier.links.split()
    assert frontier.finish(claim, claim.earlier, [])
