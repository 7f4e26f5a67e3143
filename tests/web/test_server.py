import re
import socket
from contextlib import ExitStack
from urllib.parse import urljoin, urlsplit

import pytest
from support import copy_sample, fetch, run

import hayoo
from hayoo.web.app import create_app
from hayoo.web.settings import Settings


def test_every_hit_links_to_its_anchor(client):
    hits = client.get("/api/search?q=language:haskell&limit=500").json["hits"]
    assert len(hits) > 50
    for url in [hit[key] for hit in hits for key in ("url", "source") if hit[key]]:
        page = client.get(urlsplit(url).path)
        assert page.status_code == 200, url
        assert "#" not in url or f'id="{urlsplit(url).fragment}"' in page.text, url


def test_file_links_between_packages_open(client):
    page = client.get("/docs/supper-0.3/Supper.html").text
    assert 'href="/docs/larder-1.2.16/Larder-Shelf-Internal.html#t:Shelf"' in page
    assert not re.search(r'href="file:[^"]*larder[^"]*\.html', page)


def test_docs_are_sandboxed(client):
    for path in ("Supper.html", "plain.css"):
        policy = client.get(f"/docs/supper-0.3/{path}").headers["Content-Security-Policy"]
        assert policy.startswith("sandbox")
        assert "allow-scripts" not in policy and "script-src 'none'" in policy


@pytest.mark.parametrize(
    "path",
    [
        "../outside.html",
        "%2e%2e/outside.html",
        "..%2foutside.html",
        "link.css",
        "up/outside.html",
        ".hidden.html",
        "supper.cabal",
        "credentials.json",
        "notes.txt",
        "shown.html",
        "_sources/link.txt",
        "src",
        "Supper.html%00",
        "x" * 300 + ".html",
    ],
)
def test_docs_serves_nothing_outside_the_site(tmp_path, path):
    site = copy_sample(tmp_path / "site", "supper")
    hayoo.build(site, tmp_path / "index")
    for secret in (
        tmp_path / "outside.html",
        site / ".hidden.html",
        site / "credentials.json",
        site / "notes.txt",
    ):
        secret.write_text("secret")
    (site / "shown.html").symlink_to(site / ".hidden.html")
    (site / "_sources").mkdir()
    (site / "_sources/link.txt").symlink_to(site / "credentials.json")
    (site / "link.css").symlink_to(tmp_path / "outside.html")
    (site / "up").symlink_to(tmp_path)
    client = create_app(Settings(str(tmp_path / "index"))).test_client()
    assert client.get("/docs/supper-0.3/Supper.html").status_code == 200
    assert client.get(f"/docs/supper-0.3/{path}").status_code == 404


def opened_at(client, path):
    """Flask's client cannot follow a relative redirect."""
    path = urlsplit(urljoin(path, client.get(path).location or "")).path
    assert client.get(path).status_code == 200
    return path


@pytest.fixture
def served_site(tmp_path):
    site = copy_sample(tmp_path / "site", "supper")
    hayoo.build(site, tmp_path / "index")
    return site, create_app(Settings(str(tmp_path / "index"))).test_client()


@pytest.mark.parametrize(
    ("head", "opened"),
    [
        ('<meta http-equiv="refresh" content="0;url=Supper.html">', "Supper.html"),
        ("""<META CONTENT="5; URL='Supper.html'" HTTP-EQUIV=Refresh>""", "Supper.html"),
        ('<meta http-equiv="refresh" content="0;url=Supper.html?a=\n1">', "Supper.html"),
        ('<meta http-equiv="refresh" content="0;url=old.html?again">', "old.html"),
        ('<meta http-equiv="refresh" content="600;url=Supper.html">', "old.html"),
        ('<!-- <meta http-equiv="refresh" content="0;url=Supper.html"> -->', "old.html"),
    ],
)
def test_only_a_page_that_has_moved_redirects(served_site, head, opened):
    site, client = served_site
    (site / "old.html").write_text(f"<html><head>{head}</head><body>Old</body></html>")
    assert opened_at(client, "/docs/supper-0.3/old.html") == f"/docs/supper-0.3/{opened}"


def test_a_folder_opens_without_its_last_slash(served_site):
    site, client = served_site
    (site / "guide/start").mkdir(parents=True)
    (site / "guide/start/index.html").write_text("<p>Start here.")
    assert opened_at(client, "/docs/supper-0.3/guide/start") == "/docs/supper-0.3/guide/start/"
    assert client.get("/docs/supper-0.3/guide").status_code == 404


@pytest.mark.parametrize(
    "arguments", ["q=a+AND", "q=x&limit=many", "q=x&offset=-1", "q=x&limit=501", "q=" + "x" * 1001]
)
def test_a_bad_query_is_a_400(client, arguments):
    reply = client.get(f"/api/search?{arguments}")
    assert reply.status_code == 400
    assert reply.json["error"]


def test_completions(client):
    assert client.get("/api/complete?q=%2Blarder+inse").json["completions"] == [
        {"word": "insert", "query": "+larder insert"},
        {"word": "insertWith", "query": "+larder insertWith"},
    ]


def test_health_follows_the_index(client, tmp_path):
    assert client.get("/healthz").json["status"] == "ok"
    without = create_app(Settings(str(tmp_path))).test_client()
    for path in ("/healthz", "/?q=x", "/api/search?q=x"):
        assert without.get(path).status_code == 503
        assert str(tmp_path) not in without.get(path).text


def test_idle_connections_do_not_starve_others(server):
    with ExitStack() as stack:
        for _ in range(40):
            stack.enter_context(socket.create_connection(("127.0.0.1", urlsplit(server).port)))
        assert fetch(f"{server}/healthz").status == 200


def test_a_busy_port_is_a_clear_error(server, sample_index):
    failed = run("serve", "--index", sample_index, "--port", urlsplit(server).port)
    assert failed.returncode == 1
    assert "Try --port" in failed.stderr
