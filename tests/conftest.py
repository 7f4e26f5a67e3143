from contextlib import closing
from pathlib import Path

import pytest
from databases import drop_crawls, postgres_server
from projects import PANTRY_1, PANTRY_2, install
from solr_cluster import Cluster
from support import REAL_PAGES, SAMPLE, free_port, program, query_server

import hayoo
from hayoo.web.app import create_app
from hayoo.web.settings import Settings


def pytest_itemcollected(item):
    """A cluster, a web server in front, or a trial of faults makes a test slow."""
    if {"cluster", "proxy", "solr", "trial"} & {*item.fixturenames}:
        item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def private_default_index(tmp_path, monkeypatch):
    monkeypatch.setenv("HAYOO_INDEX", str(tmp_path / "default-index"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def sample_index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample") / "index"
    hayoo.build([SAMPLE], folder)
    return folder


@pytest.fixture(scope="session")
def index(sample_index):
    return hayoo.open(sample_index)


@pytest.fixture(scope="session")
def real_index(tmp_path_factory):
    """The sample, with some of base and containers."""
    if not REAL_PAGES.is_dir():
        pytest.skip("other people's pages are not part of this repository")
    folder = tmp_path_factory.mktemp("real") / "index"
    new = REAL_PAGES / "haddock-new"
    hayoo.build([SAMPLE, new / "base", new / "containers"], folder)
    return hayoo.open(folder)


@pytest.fixture
def client(sample_index):
    return create_app(Settings(str(sample_index))).test_client()


@pytest.fixture(scope="session")
def server(sample_index):
    with query_server(sample_index) as url:
        yield url


@pytest.fixture(scope="session")
def postgres_url():
    with postgres_server() as url:
        yield url


@pytest.fixture
def postgres(postgres_url):
    yield postgres_url
    drop_crawls(postgres_url)


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def frontier_url(request):
    """A source's `frontier`, for each kind of store."""
    return request.getfixturevalue("postgres") if request.param == "postgres" else ""


@pytest.fixture(scope="session")
def solr(tmp_path_factory):
    """A cluster of two nodes."""
    ports, work = [free_port(), free_port()], tmp_path_factory.mktemp("solr")
    with closing(Cluster(Path(program("solr")), work, ports, heap="512m")) as cluster:
        cluster.start()
        yield cluster


@pytest.fixture(scope="session")
def pantry_index(tmp_path_factory):
    """A project that has upgraded `pantry` from 1.0 to 2.0, and keeps both."""
    home = tmp_path_factory.mktemp("pantry")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(home / "cache"))
        for version, code in (("1.0", PANTRY_1), ("2.0", PANTRY_2)):
            project = install(home / "project", "pantry", version, code)
            hayoo.build(project, home / "index", keep_versions=True)
    return home / "index"
