"""Several processes in one crawl, through PostgreSQL."""

import json
import os
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import ExitStack
from itertools import pairwise

import pytest
from databases import execute
from support import BIN, run, wait_until
from website import entries, links, sample_pages, status, website

import hayoo
from hayoo.index.build import build_index
from hayoo.index.selection import Request
from hayoo.sources.listing import list_source
from hayoo.sources.pages import Surroundings
from hayoo.sources.rules import Source

pytestmark = pytest.mark.slow

LABEL = "/docs/larder/Larder-Label.html"
CRAWLERS = "SELECT pid FROM pg_stat_activity WHERE application_name = 'hayoo'"


@pytest.fixture
def site():
    with website(sample_pages()) as running:
        yield running


@pytest.fixture
def start(site, postgres, tmp_path):
    with ExitStack() as stack:

        def process(index, *flags):
            command = [BIN / "hayoo", "index", f"{site.url}/docs/", "--index", tmp_path / index]
            started = subprocess.Popen(
                [*command, "--frontier", postgres, *flags], stderr=subprocess.PIPE, text=True
            )
            stack.enter_context(started)
            stack.callback(started.kill)
            return started

        yield process


def succeed(*processes):
    for process in processes:
        errors = process.communicate(timeout=120)[1]
        assert process.returncode == 0, errors


def hold(site, path):
    """Keep a page's requests waiting until the event is set."""
    page, event = site.pages[path], threading.Event()
    site.pages[path] = lambda handler: event.wait(60) and handler.reply(200, page)
    return event


def wait_for_crawlers(postgres, number):
    joined = f"{CRAWLERS} AND clock_timestamp() - backend_start > '0.5 s'"
    wait_until(lambda: len(execute(postgres, joined)) == number, "the crawlers")


def test_processes_share_one_polite_crawl(site, start, postgres, tmp_path, sample_index):
    extras = [f"note{n}.html" for n in range(4)]
    site.pages |= {f"/docs/{name}": name.encode() for name in extras}
    site.pages["/docs/"] = links("larder/index.html", "supper/index.html", *extras)
    gate, pages, spans, refusals = hold(site, "/docs/"), site.pages, [], []

    def logged(handler):
        began = time.monotonic()
        time.sleep(0.02)
        spans.append((began, time.monotonic(), handler.client_address))
        if handler.path == LABEL and not refusals:
            refusals.append(time.monotonic())
            handler.reply(429, b"", Retry_After=2)
        else:
            handler.reply(200, pages[handler.path])

    site.pages = {"/robots.txt": b"User-agent: *\nCrawl-delay: 0.6", "/docs/": pages["/docs/"]}
    site.otherwise = logged
    processes = [start(name) for name in "abc"]
    wait_for_crawlers(postgres, 3)
    gate.set()
    succeed(*processes)

    assert len({connection for *_, connection in spans}) >= 2
    assert min(b[0] - a[1] for a, b in pairwise(sorted(spans))) >= 0.59
    assert min(began for began, *_ in spans if began > refusals[0]) - refusals[0] >= 1.99
    repeated = {path for path, n in Counter(site.paths()).items() if n > 1}
    assert repeated - {"/robots.txt"} == {LABEL}
    for name in "abc":
        assert entries(tmp_path / name) == entries(sample_index)


def test_per_host_bounds_all_processes_together(site, start, postgres):
    names = [f"note{n}.html" for n in range(30)]
    site.pages["/docs/"] = links("supper/index.html", *names)
    gate, running, counts = hold(site, "/docs/"), [], []

    def slowly(handler):
        running.append(handler)
        counts.append(len(running))
        time.sleep(0.1)
        running.remove(handler)
        handler.reply(404, b"")

    site.otherwise = slowly
    processes = [start(name, "--delay", "0", "--per-host", "2") for name in "ab"]
    wait_for_crawlers(postgres, 2)
    gate.set()
    succeed(*processes)
    assert max(counts) == 2


def test_latecomers_finish_what_a_killed_process_held(
    site, start, postgres, tmp_path, sample_index
):
    def trickle(handler):
        site.pages[LABEL] = page
        handler.reply(200, b"", Content_Length=10**6)
        while victim.poll() is None:
            handler.wfile.write(b" ")
            time.sleep(0.05)

    # A lease is as long as the timeout.
    page, flags = site.pages[LABEL], ["--delay", "0", "--timeout", "3", "--per-host", "2"]
    site.pages[LABEL] = trickle
    victim = start("victim", *flags)
    wait_until(lambda: LABEL in site.paths(), "the crawl")
    latecomers = [start(name, *flags) for name in "ab"]
    wait_for_crawlers(postgres, 3)
    time.sleep(3)
    assert site.paths().count(LABEL) == 1, "a living process lost its lease"
    victim.kill()
    succeed(*latecomers)
    assert LABEL in site.bodies_sent
    assert site.paths().count("/docs/") == 1
    for name in "ab":
        assert entries(tmp_path / name) == entries(sample_index)


def test_a_common_index_folder(site, start, tmp_path, sample_index):
    gate, first = hold(site, LABEL), start("common", "--delay", "0")
    wait_until(lambda: LABEL in site.paths(), "the crawl")
    second = start("common", "--delay", "0")
    assert "Waiting for another build" in second.stderr.readline()
    gate.set()
    succeed(first, second)
    assert entries(tmp_path / "common") == entries(sample_index)
    assert max(Counter(site.paths()).values()) == 1


def test_other_rules_and_a_lost_connection_are_reported(site, start, postgres, tmp_path):
    gate = hold(site, LABEL)
    first = start("a", "--delay", "0")
    wait_until(lambda: LABEL in site.paths(), "the crawl")
    with pytest.raises(hayoo.HayooError, match="crawling this with other rules"):
        build(site, tmp_path / "b", frontier=postgres, depth=3)
    execute(postgres, f"SELECT pg_terminate_backend(pid) FROM ({CRAWLERS}) AS crawlers")
    gate.set()
    errors = first.communicate(timeout=60)[1]
    assert "the same command resumes it" in errors
    assert "Traceback" not in errors


def build(site, index, **rules):
    return build_index(str(index), Request([f"{site.url}/docs/"], {"delay": 0, **rules}))


def test_a_crawl_that_ended_while_a_build_waited_is_not_repeated(site, postgres, tmp_path):
    asked_at = time.monotonic()
    build(site, tmp_path / "index", frontier=postgres)
    site.visits.clear()
    around = Surroundings(tmp_path / "other", lambda _: False, lambda _: None, asked_at=asked_at)
    assert list_source(Source(f"{site.url}/docs/", frontier=postgres), around).folders
    assert not site.visits


def test_copies_move_between_the_stores(site, postgres, tmp_path, sample_index):
    build(site, tmp_path / "a")
    site.bodies_sent.clear()
    site.pages[LABEL] = status(403)
    assert not build(site, tmp_path / "a", frontier=postgres).changed
    build(site, tmp_path / "b", frontier=postgres)
    assert not build(site, tmp_path / "b", frontier="").changed
    assert entries(tmp_path / "b") == entries(sample_index)
    assert not site.bodies_sent


def test_a_password_comes_from_the_environment_and_is_not_kept(site, postgres, tmp_path):
    execute(postgres, "CREATE ROLE guarded LOGIN PASSWORD 'open-sesame'")
    execute(postgres, "GRANT CREATE ON DATABASE postgres TO guarded")
    url = postgres.replace("user=tester", "user=guarded")
    config = tmp_path / "my.yaml"
    config.write_text(
        json.dumps({"sources": [{"location": f"{site.url}/docs/", "frontier": url, "delay": 0}]})
    )
    wrong = run("index", "--config", config, env=os.environ | {"PGPASSWORD": "open-barley"})
    assert "authentication failed" in wrong.stderr
    right = run("index", "--config", config, env=os.environ | {"PGPASSWORD": "open-sesame"})
    assert right.returncode == 0
    assert "open-" not in wrong.stderr + right.stderr
    assert not [f for f in tmp_path.rglob("*") if f.is_file() and b"sesame" in f.read_bytes()]


@pytest.mark.parametrize(
    "pattern",
    [
        "postgresql://me:sesame@/db?host={}",
        "postgres://me:open/sesame@/db?host={}",
        "postgresql:///db?host={}&password=sesame",
        "postgresql:///db?host={}&pass%77ord=sesame",
        "postgresql:///db?host={}&sslpassword=sesame",
        "host={} password=sesame",
    ],
)
def test_a_url_with_a_password_is_refused_unquoted(site, tmp_path, pattern):
    url, config = pattern.format(tmp_path / "nothing"), tmp_path / "my.yaml"
    config.write_text(json.dumps({"sources": [{"location": site.url, "frontier": url}]}))
    for request in (Request([site.url], {"frontier": url}), Request([], config=str(config))):
        with pytest.raises(hayoo.HayooError, match="a frontier") as refusal:
            build_index(str(tmp_path / "index"), request)
        assert "sesame" not in str(refusal.value)


@pytest.mark.parametrize("ending", ["", "&nonsense=1", "&user=%zz", "&user=%ff"])
def test_an_unreachable_database(site, tmp_path, ending):
    with pytest.raises(hayoo.HayooError, match=r"Cannot connect to the frontier.*PGPASSWORD"):
        build(site, tmp_path / "index", frontier=f"postgresql:///db?host={tmp_path}{ending}")
    assert not site.visits


def test_only_a_shared_crawl_needs_psycopg(site, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    monkeypatch.delitem(sys.modules, "hayoo.sources.crawl.postgres", raising=False)
    build(site, tmp_path / "index")
    with pytest.raises(hayoo.HayooError, match=r"pip install 'hayoo\[postgres\]'"):
        build(site, tmp_path / "index", frontier=f"postgresql:///db?host={tmp_path}")
