"""What the client does when nodes fail, with stand-ins for them."""

import base64
import json
import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support import SAMPLE, free_port, run

from hayoo import HayooError
from hayoo.common import limits
from hayoo.common.errors import SolrError
from hayoo.index.solr.client import Solr
from hayoo.index.solr.publish import Target

ALIASES = {"aliases": {"hayoo": "one"}}


@contextmanager
def node(status, content):
    """Yield its address, and the logins that it has been sent."""
    logins = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            logins.append(base64.b64decode(self.headers.get("Authorization", "")[6:]).decode())
            self.send_response(status)
            self.end_headers()
            self.wfile.write(
                content.encode() if isinstance(content, str) else json.dumps(content).encode()
            )

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"127.0.0.1:{server.server_port}", logins
        server.shutdown()


@pytest.mark.parametrize(
    ("urls", "label"),
    [
        ("http://a:8983/solr/#/", "http://a:8983/solr/hayoo"),
        ("http://a:8983", "http://a:8983/solr/hayoo"),
        (" HTTP://a:8983/solr/ ", "http://a:8983/solr/hayoo"),
        ("https://me:secret@a/search/solr/docs/", "https://a/search/solr/docs"),
        ("http://a/solr, http://b/solr/docs", "http://a/solr/docs"),
    ],
)
def test_a_url_names_nodes_and_an_alias(urls, label):
    assert Solr(urls).label == label


@pytest.mark.parametrize(
    "urls",
    [
        "",
        "me:secret@a:8983",
        "http://me:secret@a:x",
        "http://me:secret@a/solr?x",
        "http://me:secret/x@a",
        "http://me:secret@a/solr/a/b",
    ],
)
def test_a_bad_url_is_refused_without_being_quoted(urls):
    with pytest.raises(HayooError, match="no URL of Solr's") as caught:
        Solr(urls)
    assert "secret" not in str(caught.value)


def test_another_node_answers_for_those_that_fail(monkeypatch):
    monkeypatch.setattr(limits, "SOLR_TOTAL_SECONDS", 5)
    with (
        node(503, {"error": {"msg": "busy"}}) as (busy, _),
        node(200, ALIASES) as (well, _),
        socket.create_server(("127.0.0.1", 0)) as silent,
    ):
        others = [f"127.0.0.1:{port}" for port in (free_port(), silent.getsockname()[1])]
        solr = Solr(",".join(f"http://{each}" for each in (*others, busy, well)))
        assert [solr.admin("LISTALIASES", 0.2) for _ in range(4)] == [ALIASES] * 4


@pytest.mark.parametrize(
    ("status", "content", "said"),
    [
        (200, ALIASES | {"responseHeader": {"partialResults": True}}, "time limit"),
        (200, "<html>Sign in</html>", "not Solr's JSON"),
        (503, {"error": {"msg": "no servers hosting shard"}}, "no servers hosting shard"),
        (401, "", "HAYOO_SOLR_LOGIN"),
    ],
)
def test_a_reply_that_is_not_whole_is_an_error(status, content, said):
    with node(status, content) as (address, _), pytest.raises(SolrError, match=said):
        Solr(f"http://{address}").published()


def test_a_password_goes_to_solr_and_nowhere_else(tmp_path, monkeypatch):
    with node(401, "") as (address, logins):
        url = f"http://me:s%C3%A9cret%2C@{address}/solr"
        for words in (["index", SAMPLE], ["serve", "--port=0"], ["mcp"]):
            done = run(*words, "--solr", url)
            assert (done.returncode, "login is refused" in done.stderr) == (1, True)
            assert "cret" not in done.stderr + repr(Target(url))
        monkeypatch.setenv("HAYOO_SOLR_LOGIN", "you:other")
        run("index", SAMPLE, "--solr", f"http://{address}")
    assert logins == ["me:sécret,"] * 3 + ["you:other"]
    assert not (tmp_path / "default-index").exists()


def test_shards_need_a_cluster():
    done = run("index", SAMPLE, "--shards", 2)
    assert (done.returncode, "--solr" in done.stderr) == (1, True)
