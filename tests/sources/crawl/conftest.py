from urllib.parse import urlsplit

import pytest

from hayoo.index.config import resolve_config
from hayoo.readers.html.noise import SkipGlobs
from hayoo.sources.listing import list_source
from hayoo.sources.pages import Surroundings, read_page
from hayoo.sources.rules import Source


@pytest.fixture(scope="session")
def chains():
    return resolve_config({}).chains


@pytest.fixture
def listed(tmp_path, frontier_url, chains):
    """Crawl without building. The listing's `bodies` are by path."""

    def crawl(url, allows_loss=False, **rules):
        rules = {"delay": 0, "per_host": 4, "retries": 0, "frontier": frontier_url, **rules}
        around = Surroundings(
            tmp_path / "workspace",
            SkipGlobs(chains),
            lambda _: None,
            allows_loss=allows_loss,
        )
        listing = list_source(Source(url, **rules), around)
        listing.bodies = {
            urlsplit(folder.url).path + page.name.removesuffix("."): read_page(folder.path, page)
            for folder in listing.folders
            for page in folder.pages
        }
        return listing

    return crawl
