"""The server's variables, and a theme that is edited or broken while it is served."""

import json

import pytest
from playwright.sync_api import expect
from support import ROOT, fetch, query_server, run
from webservers import nginx

from hayoo.web.app import create_app
from hayoo.web.settings import Settings

FOOTER = '{%% extends "hayoo/base.html" %%}{%% block footer %%}<footer>%s</footer>{%% endblock %%}'


@pytest.fixture
def theme(tmp_path):
    (tmp_path / "theme/templates").mkdir(parents=True)
    (tmp_path / "theme/title.txt").write_text("Our docs")
    return tmp_path / "theme"


@pytest.mark.slow
def test_serve_reads_the_variables_and_a_flag_wins(sample_index, theme, tmp_path, monkeypatch):
    monkeypatch.setenv("HAYOO_THEME", str(theme))
    monkeypatch.setenv("HAYOO_ALLOW_ORIGIN", "https://a.example https://b.example")
    monkeypatch.setenv("HAYOO_REQUEST_LOG", str(tmp_path / "requests"))
    monkeypatch.setenv("HAYOO_MISS_LOG", str(tmp_path / "overruled"))
    with query_server(sample_index, "--miss-log", tmp_path / "misses") as url:
        assert "Our docs</title>" in fetch(f"{url}/").text
        reply = fetch(f"{url}/api/search?q=qqqq", headers={"Origin": "https://b.example"})
    assert reply.headers["Access-Control-Allow-Origin"] == "https://b.example"
    assert len((tmp_path / "requests").read_text().splitlines()) == 2
    assert json.loads((tmp_path / "misses").read_text())["query"] == "qqqq"
    assert not (tmp_path / "overruled").exists()


def test_a_bad_variable_stops_the_server_but_not_the_relay(sample_index, tmp_path, monkeypatch):
    monkeypatch.setenv("HAYOO_THEME", str(tmp_path / "absent"))
    assert "is not a folder" in run("serve", "--index", sample_index, "--port", 0).stderr
    assert run("cgi", "install", tmp_path).returncode == 0


@pytest.mark.slow
def test_a_visitor_sees_each_edit_and_can_search_despite_a_bad_one(
    browser, sample_index, theme, tmp_path
):
    base = theme / "templates/base.html"
    with query_server(sample_index, "--theme", theme) as server:
        settings = (ROOT / "server/nginx.conf").read_text().replace("http://127.0.0.1:8080", server)
        with nginx(tmp_path / "work", settings) as url, browser.new_page() as page:
            page.goto(f"{url}/hayoo/?q=cook")
            for text, footers in [
                (FOOTER % "First", ["First"]),
                (FOOTER % "Other", ["Other"]),
                ("{% if %}", []),
                (FOOTER % "Mended", ["Mended"]),
                (None, []),
            ]:
                base.write_text(text) if text else base.unlink()
                assert page.reload().status == 200
                expect(page.locator("body > footer")).to_have_text(footers)
                expect(page.locator(".hit .name").first).to_have_text("cook")
                expect(page.locator(".brand")).to_have_text("Our docs")


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("title.txt", b"Caf\xe9", "UTF-8"),
        ("templates/base.html", b"Caf\xe9", "UTF-8"),
        ("templates/base.html", b"\n{% if %}", "Line 2"),
        ("templates/error.html", b"{{ 1 | absent }}", "absent"),
        ("templates/hit.html", b"\n\n{{ hit.absent.name }}", "Line 3"),
        ("templates/search.html", b'{% include "absent.html" %}', "absent.html"),
        ("templates/base.html", b'{% extends "base.html" %}', "recursion"),
    ],
)
def test_a_fault_is_named_once_and_breaks_no_page(
    sample_index, theme, capsys, name, content, complaint
):
    client = create_app(Settings(str(sample_index), theme=str(theme))).test_client()
    (theme / name).write_bytes(content)
    assert 'id="query"' in client.get("/?q=cook").text
    for path in ("/?q=cook", "/results?q=cook", "/help", "/packages", "/opensearch.xml"):
        assert client.get(path).status_code == 200
    assert client.get("/absent").status_code == 404
    health = client.get("/healthz")
    assert health.status_code == 200
    assert (health.json["status"], health.json["faulty_theme_files"]) == ("degraded", [name])
    [line] = capsys.readouterr().err.splitlines()
    assert str(theme / name) in line
    assert complaint in line
    (theme / name).unlink()
    assert client.get("/healthz").json["status"] == "ok"


def test_a_daemon_names_a_fault_as_it_starts(sample_index, theme, capsys):
    (theme / "templates/help.html").write_text("{% endif %}")
    create_app(Settings(str(sample_index), theme=str(theme)), is_daemon=True)
    assert "help.html is faulty. Line 1" in capsys.readouterr().err
