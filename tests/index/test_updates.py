import json
import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from support import copy_sample, fetch, query_server, replace_in_pages

import hayoo
from hayoo.answers.facets import facets
from hayoo.answers.index import snapshot_of


def answers(index):
    queries = [
        "s",
        "dish",
        "+Larder",
        "a -> Int",
        "Recipe -> +supper",
        "instance Container",
        "is:package",
    ]
    found = [hayoo.open(index).search(query, limit=500) for query in queries]
    results, ranking = snapshot_of(hayoo.open(index)).answer("s", 0, 500, None)
    counts = sorted(facets(ranking, results.hits)["kind"])[:3]
    return [(r.total, sorted((hit.url, hit.also_in) for hit in r)) for r in found], counts


def test_updates_that_keep_the_text_index_equal_a_fresh_build(tmp_path, monkeypatch):
    monkeypatch.setattr("hayoo.index.reduce.carry._FEWEST_DEFINITIONS", 0)
    monkeypatch.setattr("hayoo.index.reduce.carry._MOST_CHURN", 100)
    docs, rng = copy_sample(tmp_path / "docs"), random.Random(1)
    hayoo.build(docs, tmp_path / "index")
    for turn in range(8):
        package = docs / f"extra{rng.randrange(3)}"
        if package.exists():
            shutil.rmtree(package)
        else:
            replace_in_pages(
                copy_sample(package, "supper"), "supper-0.3", f"{package.name}-1.{turn}"
            )
            replace_in_pages(package, "cook", f"simmer{turn}")
        hayoo.build(docs, tmp_path / "index")
        hayoo.build(docs, tmp_path / f"fresh{turn}")
        assert answers(tmp_path / "index") == answers(tmp_path / f"fresh{turn}")
    assert len(list(max(tmp_path.glob("index/generations/*")).glob("text/*.idx"))) > 1


@pytest.mark.slow
def test_a_running_server_picks_up_builds_without_dropping_a_request(tmp_path):
    docs = copy_sample(tmp_path / "docs")
    hayoo.build(docs, tmp_path / "index")
    is_over = Event()

    def version(url):
        reply = fetch(f"{url}/api/search?q=cook")
        assert reply.status == 200
        return json.loads(reply.body)["hits"][0]["version"]

    def keep_asking(url):
        seen = set()
        for _ in range(20_000):
            seen.add(version(url))
            if is_over.wait(0.005):
                break
        return seen

    with query_server(tmp_path / "index") as url, ThreadPoolExecutor() as pool:
        asking = pool.submit(keep_asking, url)
        for minor in range(3, 8):
            replace_in_pages(docs, f"supper-0.{minor}", f"supper-0.{minor + 1}")
            hayoo.build(docs, tmp_path / "index")
            assert version(url) == f"0.{minor + 1}"
        is_over.set()
        assert len(asking.result()) > 1
