"""A replaced generation is unmapped as soon as nothing reads it."""

import gc
import re
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote, urlsplit

import pytest
from support import copy_sample, fetch, query_server, replace_in_pages, wait_until

import hayoo
from hayoo.index.format.store import current_generation

pytestmark = pytest.mark.slow

pytestmark = pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="needs Linux's /proc")

QUERIES = [
    "cook",
    "cok",
    "Larder.Shelf.insert",
    "String -> Grams",
    "Ord a => a -> a",
    "Shelf String",
    "+supper shopping list",
    "a -> ->",
]


class Published:
    def __init__(self, folder):
        self.docs, self.index = copy_sample(folder / "docs"), folder / "index"
        self.republish()

    def republish(self):
        replace_in_pages(self.docs / "supper", "</body>", " </body>")
        replace_in_pages(self.docs, "exclamation", "more exclamation")
        hayoo.build(self.docs, self.index, jobs=1)

    @property
    def current(self):
        return Path(current_generation(str(self.index))).name

    def mapped(self, process="self"):
        maps = Path(f"/proc/{process}/maps").read_text()
        return set(re.findall(rf"{re.escape(str(self.index))}/generations/([^/]+)/", maps))

    def mapped_by_servers(self):
        found = set()
        for process in server_processes():
            found |= self.mapped(process)
        return found


def server_processes(parent="self"):
    for listing in Path(f"/proc/{parent}/task").glob("*/children"):
        for child in listing.read_text().split():
            yield child
            yield from server_processes(child)


@pytest.fixture
def published(tmp_path):
    return Published(tmp_path)


@pytest.fixture
def no_automatic_collection():
    gc.disable()
    yield
    gc.enable()


@pytest.mark.usefixtures("no_automatic_collection")
def test_an_open_index_keeps_only_the_current_generation(published):
    gc.collect()
    index = hayoo.open(published.index)
    for _ in range(3):
        for query in QUERIES[:-1]:
            assert index.search(query).as_dict(explain=True)["query"] == query
        with pytest.raises(hayoo.QueryError):
            index.search(QUERIES[-1])
        published.republish()
        index.search("cook")
        assert published.mapped() == {published.current}


@pytest.mark.usefixtures("no_automatic_collection")
@pytest.mark.parametrize("query", QUERIES[:5])
def test_a_held_hit_stays_usable_and_its_generation_goes_with_it(published, query):
    index, first = hayoo.open(published.index), published.current
    expected = index.search(query).hits[0].as_dict(explain=True)
    hit = index.search(query).hits[0]
    for _ in range(2):
        published.republish()
        index.search("cook")
    assert not (published.index / "generations" / first).exists()
    assert hit.as_dict(explain=True) == expected
    assert published.mapped() == {first, published.current}
    del hit
    assert published.mapped() == {published.current}


def test_workers_under_load_keep_only_the_current_generation(published):
    paths = [f"{route}?q={quote(q)}" for route in ("", "api/search") for q in QUERIES]
    paths += ["", "help", "packages/supper", "docs/supper-0.3/Supper.html", "docs/absent/"]
    is_over = threading.Event()

    def load(url):
        statuses = set()
        while not is_over.is_set():
            statuses |= {fetch(f"{url}/{path}").status for path in paths}
        return statuses

    with query_server(published.index) as url, ThreadPoolExecutor() as pool:
        clients = [pool.submit(load, url) for _ in range(2)]
        try:
            for _ in range(6):
                published.republish()
                wait_until(lambda: published.mapped_by_servers() == {published.current}, "unmaps")
        finally:
            is_over.set()
        assert [client.result() for client in clients] == [{200, 400, 404}] * 2


def test_an_idle_worker_keeps_a_generation_until_its_last_request_ends(published):
    first, link = published.current, '<a href="../larder/Larder-Shelf.html">shelf</a>'
    # Larger than the sockets' buffers, so that the worker is still sending it.
    (published.docs / "supper/long.html").write_text(f"{link}{' ' * 10_000}" * 3000 + "the end")
    with query_server(published.index) as url:
        with socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=60) as reader:
            reader.sendall(b"GET /docs/supper-0.3/long.html HTTP/1.0\r\n\r\n")
            reply = reader.makefile("rb")
            assert b" 200 " in reply.readline()
            (published.docs / "supper/long.html").unlink()
            published.republish()
            published.republish()
            both = {first, published.current}
            wait_until(lambda: both in map(published.mapped, server_processes()), "the change")
            assert reply.read().endswith(b"the end")
        wait_until(lambda: published.mapped_by_servers() == {published.current}, "the unmap")
