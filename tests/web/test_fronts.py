"""What must hold by every way in: directly, and through each configuration in server/."""

import base64
import json
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import quote, urljoin, urlsplit

import pytest
from playwright.sync_api import expect
from support import ROOT, fetch, run
from webservers import apache, lighttpd, nginx

from hayoo.common import limits

pytestmark = pytest.mark.slow

PROXIES = ["nginx", "nginx-password", "apache", "lighttpd"]
SCRIPTS = [f"{name}-cgi {kind}" for name in ("lighttpd", "apache") for kind in ("relay", "direct")]
LONGEST = "𠮷" * limits.QUERY_CHARACTERS
LOGIN = {"Authorization": f"Basic {base64.b64encode(b'reader:sesame').decode()}"}


@pytest.fixture(scope="module", params=["none", *PROXIES, *SCRIPTS])
def front(request, server, sample_index, tmp_path_factory):
    """The URL of the search page."""
    name, _, script = request.param.partition(" ")
    if name == "none":
        yield f"{server}/"
        return
    work, scripts = tmp_path_factory.mktemp("work"), tmp_path_factory.mktemp("scripts")
    (work / "passwords").write_text("reader:{PLAIN}sesame\n")
    if script:
        flags = ["--server", server] if script == "relay" else ["--direct", "--index", sample_index]
        assert run("cgi", "install", scripts, *flags).returncode == 0
    settings = (
        (ROOT / f"server/{name}.conf")
        .read_text()
        .replace("8080", str(urlsplit(server).port))
        .replace("/etc/hayoo", str(work))
        .replace("/usr/lib/cgi-bin", str(scripts))
    )
    if name.startswith("nginx"):
        running = nginx(work, settings)
    elif name.startswith("apache"):
        running = apache(work, work, settings, ("alias", "headers", "proxy", "proxy_http"))
    else:
        running = lighttpd(work, work, settings)
    with running as url:
        yield url + ("/cgi-bin/hayoo.cgi/" if script else "/hayoo/")


@pytest.fixture
def page(browser):
    login = {"username": "reader", "password": "sesame"}
    with browser.new_context(http_credentials=login) as context:
        yield context.new_page()


def test_the_longest_query_is_answered_and_a_longer_one_is_told_why_not(front):
    query = quote(LONGEST)
    assert len(query) == 12_000
    for route in ("", "results"):
        reply = fetch(f"{front}{route}?q={query}", headers=LOGIN)
        assert reply.status == 200
        assert LONGEST in reply.text
    for route in ("api/search", "api/complete"):
        assert (
            json.loads(fetch(f"{front}{route}?q={query}", headers=LOGIN).body)["query"] == LONGEST
        )
    assert json.loads(fetch(f"{front}?mode=json&hoogle={query}", headers=LOGIN).body) == []
    refused = fetch(f"{front}api/search?q={query}x", headers=LOGIN)
    assert refused.status == 400
    assert "characters" in json.loads(refused.body)["error"]


def test_the_longest_query_in_a_browser(front, page):
    page.goto(front)
    with page.expect_response(lambda reply: "/results?" in reply.url) as typed:
        page.fill("#query", LONGEST)
    assert typed.value.status == 200
    assert page.reload().status == 200
    expect(page.locator("#query")).to_have_value(LONGEST)


@pytest.mark.parametrize(
    ("asked", "reached"),
    [
        ("docs/supper", "docs/supper-0.3/index.html"),
        ("docs/supper-0.3?a=b", "docs/supper-0.3/?a=b"),
        ("docs/supper/Supper.html", "docs/supper-0.3/Supper.html"),
        ("docs", "packages"),
    ],
)
def test_redirects_stay_under_the_mount(front, asked, reached):
    url = front + asked
    for _ in range(3):
        if "Location" not in (reply := fetch(url, headers=LOGIN)).headers:
            break
        url = urljoin(url, reply.headers["Location"])
    assert (url, reply.status) == (front + reached, 200)


def test_the_nearest_of_repeated_forwarded_headers_makes_the_links(front):
    parts = urlsplit(front)
    sent = [("Host", "far.example"), ("Proto", "https"), ("Prefix", "/far"), ("Ssl", "on")]
    if parts.path == "/":
        sent += [("Host", "near.example"), ("Proto", "http"), ("Prefix", "/near")]
        expected = "http://near.example/near/"
    else:
        sent += [*sent, ("Host", '"unclosed')]
        expected = front
    with closing(HTTPConnection(parts.netloc, timeout=60)) as connection:
        connection.putrequest("GET", f"{parts.path}api/search?q=cook")
        for name, value in [*LOGIN.items(), *((f"X-Forwarded-{n}", v) for n, v in sent)]:
            connection.putheader(name, value)
        connection.endheaders()
        reply = json.load(connection.getresponse())
    assert reply["hits"][0]["url"].startswith(f"{expected}docs/supper-0.3/")
