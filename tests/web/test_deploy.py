import base64
import configparser
import gzip
import json
import re
import shlex
from urllib.parse import urlsplit
from xml.etree import ElementTree

import pytest
from support import ROOT, SAMPLE, fetch, run
from webservers import apache, lighttpd, nginx

from hayoo.web.app import create_app
from hayoo.web.settings import Settings


def snippet(name, server):
    return (ROOT / "server" / name).read_text().replace("8080", str(urlsplit(server).port))


@pytest.fixture(params=["nginx", "apache", "lighttpd"])
def proxy(request, server, tmp_path):
    settings = snippet(f"{request.param}.conf", server)
    if request.param == "nginx":
        running = nginx(tmp_path, settings)
    elif request.param == "apache":
        running = apache(tmp_path, tmp_path, settings, ("alias", "headers", "proxy", "proxy_http"))
    else:
        running = lighttpd(tmp_path, tmp_path, settings)
    with running as url:
        yield url


def test_every_link_works_behind_a_proxy_under_a_sub_path(proxy):
    assert fetch(f"{proxy}/hayoo").headers["Location"].endswith("/hayoo/")
    assert fetch(f"{proxy}/hayoo/docs/").headers["Location"] == "../packages"
    for page in ("", "?q=cook", "packages", "packages/supper", "help"):
        links = set(
            re.findall(r'(?:href|src|action)="([^"#]+)', fetch(f"{proxy}/hayoo/{page}").text)
        )
        assert len(links) > 5
        for link in links:
            assert link.startswith("/hayoo/"), link
            assert fetch(proxy + link.replace("&amp;", "&")).status == 200, link
    assert json.loads(fetch(f"{proxy}/hayoo/api/search?q=cook").body)["hits"][0]["url"].startswith(
        f"{proxy}/hayoo/docs/"
    )


def test_open_search_names_the_host_that_it_was_asked_on(proxy):
    reply = fetch(f"{proxy}/hayoo/opensearch.xml", headers={"Host": "docs.example.org:81"})
    page, suggestions = (
        url.get("template") for url in ElementTree.fromstring(reply.body).findall("{*}Url")
    )
    assert page == "http://docs.example.org:81/hayoo/?q={searchTerms}"
    asked = suggestions.replace("http://docs.example.org:81", proxy).replace(
        "{searchTerms}", "declu"
    )
    assert json.loads(fetch(asked).body) == ["declu", ["declutter"]]


def test_a_password_in_front(server, tmp_path):
    (tmp_path / "passwords").write_text("reader:{PLAIN}open sesame\n")
    settings = snippet("nginx-password.conf", server).replace("/etc/hayoo", str(tmp_path))
    credentials = {"Authorization": f"Basic {base64.b64encode(b'reader:open sesame').decode()}"}
    with nginx(tmp_path, settings) as url:
        for path in ("", "api/search?q=cook", "docs/supper-0.3/Supper.html"):
            assert fetch(f"{url}/hayoo/{path}").status == 401
            assert fetch(f"{url}/hayoo/{path}", headers=credentials).status == 200


def test_the_refresh_unit_runs_a_command_that_refreshes():
    unit = configparser.ConfigParser()
    unit.read(ROOT / "server/hayoo-refresh.service")
    run("index", SAMPLE)
    assert "Nothing changed" in run(*shlex.split(unit["Service"]["ExecStart"])[1:]).stderr


@pytest.mark.parametrize("prefix", ["//elsewhere.example", "/\\elsewhere.example", "javascript:x"])
def test_a_forged_prefix_leads_no_link_off_the_host(client, prefix):
    assert 'action="/"' in client.get("/", headers={"X-Forwarded-Prefix": prefix}).text


def test_a_theme_replaces_title_logo_css_and_templates(sample_index, tmp_path):
    files = {
        "title.txt": "\ufeffR&D docs\r\n",
        "assets/logo.png": "png",
        "assets/custom.css": "body { color: red }",
        "templates/base.html": '{% extends "hayoo/base.html" %}'
        "{% block footer %}Ours{% endblock %}",
        "templates/hit.html": "<li>Found {{ hit.name }}</li>",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    client = create_app(Settings(str(sample_index), theme=str(tmp_path))).test_client()
    page = client.get("/?q=cook").text
    for expected in (
        "cook – R&amp;D docs</title>",
        "assets/logo.png",
        "assets/custom.css",
        "Ours",
        "Found cook",
    ):
        assert expected in page
    assert client.get("/assets/custom.css").text == "body { color: red }"
    assert client.get("/assets/../title.txt").status_code == 404


def test_logs(sample_index, tmp_path):
    requests, misses = tmp_path / "requests", tmp_path / "misses"
    settings = Settings(str(sample_index), request_log=str(requests), miss_log=str(misses))
    client = create_app(settings).test_client()
    for path in (
        "/?q=cook",
        "/?q=zzz%0Aqqq",
        "/api/search?q=qqqq",
        "/?mode=json&hoogle=xxxx",
        "/absent",
    ):
        client.get(path)
    assert [json.loads(line)["status"] for line in requests.read_text().splitlines()] == [
        200
    ] * 4 + [404]
    assert [json.loads(line)["query"] for line in misses.read_text().splitlines()] == [
        "zzz\nqqq",
        "qqqq",
        "xxxx",
    ]


def test_the_page_with_its_assets_is_small(client):
    accepting = {"Accept-Encoding": "gzip"}
    page = client.get("/?q=s", headers=accepting).data
    assets = set(re.findall(r'"(/assets/[^"]*)"', gzip.decompress(page).decode()))
    assert len(assets) == 3
    assert len(page) + sum(len(client.get(url, headers=accepting).data) for url in assets) < 20_000


def test_a_theme_may_use_what_the_released_hit_template_did(sample_index, tmp_path):
    (tmp_path / "templates").mkdir()
    (tmp_path / "templates/hit.html").write_text(
        "{{ hit._record.name }} {{ hit._home }} {{ hit._site.language }} {{ import_line(hit) }} "
        "{{ hit._locator.homes(hit._place)[0] }}"
    )
    client = create_app(Settings(str(sample_index), theme=str(tmp_path))).test_client()
    assert "cook Supper haskell import Supper (cook) /docs/supper" in client.get("/?q=cook").text


def test_the_nearest_proxy_s_headers_make_the_links(client):
    forwarded = {"Host": "a.example, b.example", "Proto": "https", "Prefix": "/my%20docs/"}
    headers = {f"X-Forwarded-{name}": value for name, value in forwarded.items()}
    url = client.get("/api/search?q=cook", headers=headers).json["hits"][0]["url"]
    assert url.startswith("https://b.example/my%20docs/docs/supper")


def test_a_malformed_header_costs_only_itself(client):
    forwarded = {"Host": "docs.example/", "Proto": "wss", "Prefix": "/hayoo"}
    headers = {f"X-Forwarded-{name}": value for name, value in forwarded.items()}
    url = client.get("/api/search?q=cook", headers=headers).json["hits"][0]["url"]
    assert url.startswith("http://docs.example/hayoo/docs/supper")
