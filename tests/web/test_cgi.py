import json
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import pytest
from playwright.sync_api import expect
from support import BIN, fetch, free_port, run, serving
from webservers import apache, lighttpd

pytestmark = pytest.mark.slow

MOUNT = "/some%20where/deep"


@pytest.fixture(scope="module")
def scripts(tmp_path_factory, sample_index, server):
    root = tmp_path_factory.mktemp("www")
    index = root.parent / "read-only-index"
    shutil.copytree(sample_index, index)
    subprocess.run(["chmod", "-R", "a-w", index], check=True)
    for folder, flags in (
        ("relay", ["--server", server]),
        ("direct", ["--direct", "--index", index]),
        ("down", ["--server", f"http://127.0.0.1:{free_port()}"]),
    ):
        assert run("cgi", "install", root / "some where/deep" / folder, *flags).returncode == 0
    yield root
    subprocess.run(["chmod", "-R", "u+w", index], check=True)


@pytest.fixture(scope="module", params=[lighttpd, apache])
def site(request, scripts, tmp_path_factory):
    with request.param(scripts, tmp_path_factory.mktemp("work")) as url:
        yield url + MOUNT


@pytest.fixture(params=["relay", "direct"])
def script(request, site):
    return f"{site}/{request.param}/hayoo.cgi"


@pytest.mark.parametrize(
    ("query", "name"),
    [("declutter", "declutter"), ("shopp", "shoppingList"), ("Grams+%E2%86%92+Double", "ounces")],
)
def test_searches_and_their_links_work_under_the_mount(script, query, name):
    hit = json.loads(fetch(f"{script}/api/search?q={query}").body)["hits"][0]
    assert hit["name"] == name
    assert hit["url"].startswith(f"{script}/docs/")
    assert f'id="v:{name}"' in fetch(hit["url"]).text


@pytest.mark.parametrize("slash", ["", "/"])
def test_the_page(script, slash):
    reply = fetch(f"{script}{slash}?q=cook")
    assert reply.status == 200
    assert reply.headers["Content-Type"] == "text/html; charset=utf-8"
    assert f'action="{script[script.index(MOUNT) :]}/"' in reply.text


def test_statuses_pass_through(script):
    assert fetch(f"{script}/api/search?q=a+AND").status == 400
    assert fetch(f"{script}/nothing").status == 404
    assert fetch(f"{script}/api/search", "DELETE").status == 405


def test_a_visitor_sets_neither_arguments_nor_a_proxy(script):
    assert fetch(f"{script}?--help").status == 200
    proxy = {"Proxy": f"http://127.0.0.1:{free_port()}"}
    assert fetch(f"{script}/healthz", headers=proxy).status == 200


def test_a_server_that_is_down_is_a_503(site):
    reply = fetch(f"{site}/down/hayoo.cgi?q=x")
    assert reply.status == 503
    assert "not answering" in reply.text


def call(scripts, folder, **variables):
    script = scripts / "some where/deep" / folder / "hayoo.cgi"
    output = subprocess.run(
        [script], env=variables, capture_output=True, timeout=60, check=True
    ).stdout
    head, separator, body = output.partition(b"\r\n\r\n")
    assert separator
    return head.decode(), body


@pytest.mark.parametrize("folder", ["relay", "direct", "down"])
def test_head_has_no_body_and_unset_variables_are_empty(scripts, folder):
    head, body = call(scripts, folder, REQUEST_METHOD="HEAD")
    assert "Content-Type: text/html; charset=utf-8" in head
    assert body == b""


def test_line_breaks_in_variables_reach_no_header(scripts):
    attack = "/x HTTP/1.0\r\nHost: y\r\n\r\n"
    head, _ = call(scripts, "relay", PATH_INFO=attack, QUERY_STRING=attack, SCRIPT_NAME=attack)
    assert head.startswith("Status: 404")


def test_the_relay_s_own_page_keeps_the_query_for_another_try(browser, sample_index, tmp_path):
    port, query = free_port(), 'cook OR "<b>é"'
    run("cgi", "install", tmp_path / "www", "--server", f"http://127.0.0.1:{port}")
    with lighttpd(tmp_path / "www", tmp_path / "work") as url, browser.new_page() as page:
        assert page.goto(f"{url}/hayoo.cgi/help?q={quote(query)}").status == 503
        expect(page.get_by_role("textbox")).to_have_value(query)
        command = [BIN / "hayoo", "serve", "--index", sample_index, "--port", port, "--workers", 1]
        with serving(command, port):
            page.get_by_role("button", name="Search").click()
            expect(page.locator(".hit .name").first).to_have_text("cook", timeout=30_000)


@pytest.fixture
def public_folder():
    """pytest's own folders are closed to other users."""
    with TemporaryDirectory(dir="/tmp") as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


def test_direct_warns_of_what_other_users_cannot_reach(sample_index, public_folder):
    home = public_folder / "home"
    shutil.copytree(sample_index, home / "index")
    (home / "index").chmod(0o755)
    (home / "environment").symlink_to(sys.prefix)
    command = [home / "environment/bin/python", BIN / "hayoo", "cgi", "install", public_folder]
    command += ["--direct", "--index", home / "index"]

    def warnings(mode):
        home.chmod(mode)
        return subprocess.run(command, capture_output=True, text=True, check=True).stderr

    closed, opened = warnings(0o750), warnings(0o755)
    assert f"run this Python and hayoo, because {home} is closed" in closed
    assert f"read the index, because {home} is closed" in closed
    assert str(home) not in opened
    assert "read the index" not in opened
