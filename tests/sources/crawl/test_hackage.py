"""A Hackage whose uploaded files are on a second host."""

import time

import pytest
from support import SAMPLE, fetch
from website import links, status, website

import hayoo
from hayoo.index.build import Request, build_index


def docs(version):
    return f"/package/larder-{version}/docs/"


def release(main, content, version, code=301):
    for page in (SAMPLE / "larder").glob("*.html"):
        path = docs(version) + page.name
        content.pages[path] = page.read_bytes().replace(b"1.2.16", version.encode())
        main.pages[path] = status(code, Location=content.url + path)
    main.pages[f"/package/larder-{version}/larder.cabal"] = (
        SAMPLE / "larder/larder.cabal"
    ).read_bytes()
    main.pages["/package/larder"] = links(f"{docs(version)}Larder.html", "/package/other")


def versions(listing):
    return {path.split("/")[2] for path in listing.bodies if "/docs/" in path}


@pytest.fixture
def hosts():
    others = {"/packages/names": links("/package/larder", "/package/other"), "/": links("/about")}
    with website(dict(others)) as main, website(dict(others)) as content:
        main.start = f"{main.url}/package/larder"
        release(main, content, "1.2.16")
        yield main, content


@pytest.mark.parametrize("names_both", [False, True])
def test_docs_are_followed_for_that_package_only(hosts, tmp_path, monkeypatch, names_both):
    monkeypatch.setenv("HAYOO_AUTH_127_0_0_1", "Bearer open-sesame")
    main, content = hosts
    rules = {"delay": 0, "scope": [main.url, content.url] if names_both else []}
    build_index(str(tmp_path / "index"), Request([main.start], rules))
    assert not [p for p in main.paths() + content.paths() if "other" in p or "names" in p]
    assert {visit.headers["Authorization"] for visit in main.visits} == {"Bearer open-sesame"}
    assert {visit.headers["Authorization"] for visit in content.visits} == {None}
    hit = hayoo.open(tmp_path / "index").search("category:kitchen unpack")[0]
    assert b'id="v:unpack"' in fetch(fetch(hit.url).headers["Location"]).body


def test_a_refresh_downloads_nothing_and_a_new_version_replaces_the_old(hosts, listed):
    main, content = hosts
    before = listed(main.start)
    content.bodies_sent.clear()
    assert listed(main.start).bodies == before.bodies
    assert not content.bodies_sent
    # Some releases of the server answer 303.
    release(main, content, "1.3", code=303)
    assert versions(listed(main.start)) == {"larder-1.3"}


def test_a_crawl_may_start_within_the_docs(hosts, listed):
    main, _ = hosts
    assert len(listed(f"{main.url}{docs('1.2.16')}index.html").bodies) > 5


def test_the_second_host_has_its_own_rules_and_no_other_path_is_followed(hosts, listed):
    main, content = hosts
    label, measure = (f"{docs('1.2.16')}Larder-{name}.html" for name in ("Label", "Measure"))
    content.pages["/robots.txt"] = f"User-agent: *\nDisallow: {label}".encode()
    main.pages[measure] = status(301, Location=f"{content.url}/packages/names")
    listed(main.start)
    assert not {label, measure, "/packages/names"} & {*content.paths()}


def test_a_package_that_redirects_to_the_front_page_leads_to_no_other(hosts, listed):
    main, _ = hosts
    main.pages["/package/larder"] = status(302, Location="/")
    listed(main.start)
    assert "/packages/names" not in main.paths()


FAULTS = {
    "404": status(404),
    "503": status(503),
    "login": status(302, Location="/login"),
    "stall": lambda handler: time.sleep(3),
    "cut": b"<html><head><title>Larder",
}


@pytest.mark.parametrize(
    ("fault", "names"),
    [*((fault, "Larder-Label.html") for fault in FAULTS), ("404", "index.html"), ("404", "")],
)
def test_a_partly_reachable_version_waits(hosts, listed, fault, names):
    main, content = hosts
    listed(main.start)
    release(main, content, "1.3")
    content.pages |= {p: FAULTS[fault] for p in content.pages if p.startswith(docs("1.3") + names)}
    for _ in range(2):
        waiting = listed(main.start, timeout=1)
        assert versions(waiting) == {"larder-1.2.16"}
        assert any(main.url + docs("1.3")[:-5] in warning for warning in waiting.warnings)
    release(main, content, "1.3")
    assert versions(listed(main.start)) == {"larder-1.3"}


@pytest.mark.parametrize("fault", ["404", "503"])
def test_no_version_waits_once_the_loss_is_allowed(hosts, listed, fault):
    main, content = hosts
    listed(main.start)
    release(main, content, "1.3")
    content.pages[f"{docs('1.3')}Larder-Label.html"] = FAULTS[fault]
    assert versions(listed(main.start)) == {"larder-1.2.16"}
    assert versions(listed(main.start, allows_loss=True)) == {"larder-1.3"}
    assert versions(listed(main.start)) == {"larder-1.3"}


def test_a_module_that_is_now_hidden_holds_no_version_back(hosts, listed):
    main, content = hosts
    listed(main.start)
    release(main, content, "1.3")
    content.pages[f"{docs('1.3')}index.html"] = links("Larder.html")
    content.pages[f"{docs('1.3')}Larder.html"] = links("Larder-Label.html", "Larder-Hidden.html")
    del content.pages[f"{docs('1.3')}Larder-Label.html"]
    assert versions(listed(main.start)) == {"larder-1.3"}
