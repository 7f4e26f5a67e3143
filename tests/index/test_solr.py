"""Publishing to a real cluster, serving from it, and what happens when parts of it fail."""

import json
from collections import Counter
from urllib.parse import urlsplit

import pytest
from servers import started
from solr import kill_nodes, kill_publishes, under_load
from support import BIN, copy_sample, fetch, replace_in_pages, run, wait_until

from hayoo.index.solr.client import Solr
from hayoo.web.app import create_app
from hayoo.web.settings import Settings

CALL = {"name": "search", "arguments": {"query": "weigh"}}
TOOL_CALL = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": CALL}
ACCEPT = {"Accept": "application/json, text/event-stream"}


@pytest.fixture
def url(solr, request):
    """Each test has an alias of its own, and leaves no collection."""
    url = f"{solr.urls[0]}/t{abs(hash(request.node.name))}"
    yield url
    solr.revive()
    client = Solr(url)
    client.admin("DELETEALIAS", 60, name=client.alias)
    for name in collections(url):
        client.admin("DELETE", 60, name=name)


def collections(url):
    client = Solr(url)
    return [name for name in client.admin("LIST")["collections"] if name.startswith(client.alias)]


def live_nodes(url):
    return Solr(url).admin("CLUSTERSTATUS")["cluster"]["live_nodes"]


def publish(url, *words):
    done = run("index", *words, "--solr", url)
    assert done.returncode == 0, done.stderr
    return done.stderr


@pytest.fixture
def docs(tmp_path):
    return copy_sample(tmp_path / "docs")


def test_every_front_answers_as_from_the_folder(url, docs, tmp_path):
    publish(url, docs, "--shards=2")
    folder = Settings(str(tmp_path / "default-index"))
    both = [create_app(each).test_client() for each in (Settings("/nowhere", solr=url), folder)]
    page = both[1].get("/api/search?q=weigh").json["hits"][0]["url"]
    for path in (
        *("/?q=shelf", "/?mode=json&hoogle=a+->+Int", "/?mode=suggest&hoogle=to", "/help"),
        *("/entry?name=Larder.Shelf", "/api/answer?q=weigh", urlsplit(page).path),
        *("/packages", "/healthz"),
    ):
        found, expected = (client.get(path, follow_redirects=True) for client in both)
        assert (found.status_code, found.text) == (200, expected.text), path
    found, expected = (client.post("/mcp", json=TOOL_CALL, headers=ACCEPT).text for client in both)
    assert (found, "Put it on the scales" in found) == (expected, True)


def test_a_server_follows_each_publish_and_old_collections_go(url, docs, tmp_path):
    publish(url, docs, "--shards=2")
    assert "already" in publish(url)
    with started([BIN / "hayoo", "serve", "--solr", url, "--workers=1"]) as client:
        for old, new in (("shoppingList", "groceries"), ("groceries", "errands")):
            replace_in_pages(docs, old, new)
            assert "2 × 1" in publish(url)
            wait_until(lambda new=new: f"<s0>{new}<".encode() in client.ask(new), "the change")
    assert len(collections(url)) == len(list(tmp_path.glob("cache/hayoo/solr/*/*_*"))) == 2


def test_no_request_fails_while_publishes_and_nodes_are_killed(solr, url, docs, tmp_path):
    publish(url, docs, "--shards=2", "--replicas=2")
    counts = Counter()
    with started([BIN / "hayoo", "serve", "--solr", url]) as client, under_load(client, counts):
        counts += kill_publishes(tmp_path / "default-index", url, [0, 0.3])
        publish(url, "--shards=1")
        counts += kill_nodes(solr, 2)
    assert counts.keys() == {"killed publishes", "killed nodes", "right answers"}
    assert len(collections(url)) == 2


def test_a_lost_shard_is_an_error_and_a_new_publish_mends_it(solr, url, docs):
    publish(url, docs, "--shards=2")
    with started([BIN / "hayoo", "serve", "--solr", url, "--workers=1"]) as client:
        address = f"http://{client.address}/api/search?q=s"
        whole = json.loads(fetch(address).body)
        app = create_app(Settings("/nowhere", solr=url), is_daemon=True).test_client()
        solr.kill(solr.urls[1])
        for path in ("/api/search?q=s", "/?q=s", "/?mode=json&hoogle=s", "/healthz"):
            assert fetch(f"http://{client.address}{path}").status == 503
        reply = app.post("/mcp", json=TOOL_CALL, headers=ACCEPT).text
        assert ("server's log" in reply, "127.0.0.1" in reply) == (True, False)
        wait_until(lambda: len(live_nodes(url)) == 1, "Solr to miss the node")
        refused = run("index", "--solr", url, "--replicas=2")
        assert (refused.returncode, "--replicas 1" in refused.stderr) == (1, True)
        assert "2 × 1" in publish(url)
        wait_until(lambda: fetch(address).status == 200, "the new collection")
        assert json.loads(fetch(address).body) == whole


def test_another_s_collection_is_left_alone(url, docs):
    client = Solr(url)
    client.admin("CREATE", 60, name=client.alias, numShards=1)
    done = run("index", docs, "--solr", url)
    assert (done.returncode, "is not hayoo's" in done.stderr) == (1, True)
    done = run("serve", "--solr", url)
    assert (done.returncode, "Nothing is published" in done.stderr) == (1, True)
