"""One bad page costs only itself, and a cluster builds what one machine does."""

import os
import resource
import signal
import subprocess
import threading
import time
from contextlib import ExitStack
from glob import glob

import psutil
import pytest
from support import BIN, ROOT, SAMPLE, copy_sample, free_port, run, serving, wait_until

import hayoo
from hayoo import limits
from hayoo.index.build import Request, build_index
from hayoo.index.map import parts
from hayoo.index.progress import Progress
from hayoo.search.engine import snapshot_of

BAD_PAGE = "Larder-Label-Lazy.html"
SOURCES = [SAMPLE, ROOT / "tests/sites/rustdoc/1.95", ROOT / "tests/sites/javadoc/17"]


def exported(index):
    return list(snapshot_of(hayoo.open(index)).export())


def modules(index):
    return {entry["module"] for entry in exported(index)}


@pytest.mark.parametrize(
    ("trouble", "reason"),
    [
        (lambda: time.sleep(600), "page that takes too long"),
        (lambda: os.kill(os.getpid(), signal.SIGKILL), "page that exhausts its worker"),
        (lambda: 1 / 0, "page that met a fault in hayoo"),
        (lambda: bytearray(limits.PAGE_MEMORY_BYTES), "page that exhausts its worker"),
    ],
)
def test_a_page_that_hangs_or_exhausts_a_worker(
    tmp_path, monkeypatch, sample_index, trouble, reason
):
    extract = parts.extract_page

    def troubled(content, path, *rest):
        if path.endswith(BAD_PAGE):
            trouble()
        return extract(content, path, *rest)

    monkeypatch.setattr(parts, "extract_page", troubled)
    monkeypatch.setattr(limits, "PAGE_SECONDS", 3)
    assert hayoo.build(SAMPLE, tmp_path).skipped[reason] == 1
    assert modules(sample_index) - modules(tmp_path) == {"Larder.Label.Lazy"}


def test_a_worker_that_is_killed_once_costs_nothing(tmp_path, monkeypatch, sample_index):
    extract, marker = parts.extract_page, tmp_path / "killed"

    def killed_once(content, path, *rest):
        if path.endswith(BAD_PAGE) and not marker.exists():
            marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return extract(content, path, *rest)

    monkeypatch.setattr(parts, "extract_page", killed_once)
    hayoo.build(SAMPLE, tmp_path / "index")
    assert marker.exists()
    assert exported(tmp_path / "index") == exported(sample_index)


def test_pages_past_the_limits_under_a_memory_cap(tmp_path, sample_index):
    docs = copy_sample(tmp_path / "docs")
    start, end = (docs / "larder" / BAD_PAGE).read_text().split('<div id="interface">')
    (docs / "larder/Deep.html").write_text(start + "<div>" * (limits.PAGE_NESTING + 1) + end)
    (docs / "larder/Dense.html").write_text(start + "<i a b c></i>" * 3_000_000 + end)
    with (docs / "larder/Huge.html").open("wb") as file:
        file.truncate(limits.PAGE_BYTES + 1)

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (900 << 20, 900 << 20))

    done = run("index", docs, "--index", tmp_path / "index", preexec_fn=cap)
    assert done.returncode == 0, done.stderr
    assert "Skipped 1: oversized page" in done.stderr
    assert "Skipped 1: page that exhausts its worker" in done.stderr
    assert f"Deep.html: the limit is {limits.PAGE_NESTING}" in done.stderr
    assert len(exported(tmp_path / "index")) == len(exported(sample_index))


@pytest.fixture(scope="module")
def cluster():
    """Give the address of a scheduler with two workers."""
    port = free_port()
    address, quiet = f"tcp://127.0.0.1:{port}", {"stderr": subprocess.DEVNULL}
    common = ["--host", "127.0.0.1", "--no-dashboard"]
    with ExitStack() as stack:
        scheduler = [
            BIN / "dask",
            "scheduler",
            "--port",
            port,
            "--dashboard-address",
            "127.0.0.1:0",
        ]
        stack.enter_context(serving([*scheduler, *common], port, **quiet))
        for own in (free_port(), free_port()):
            worker = [BIN / "dask", "worker", address, "--nthreads", 1, "--worker-port", own]
            stack.enter_context(serving([*worker, *common, "--no-nanny"], own, **quiet))
        yield address


def dask_workers(address):
    found = psutil.process_iter(["cmdline"])
    return [
        process for process in found if {"worker", address} <= {*(process.info["cmdline"] or ())}
    ]


def test_a_cluster_builds_the_same_index(cluster, tmp_path):
    hayoo.build(SOURCES, tmp_path / "local")
    done = run("index", *SOURCES, "--index", tmp_path / "shared", "--scheduler", cluster)
    assert done.returncode == 0, done.stderr
    assert exported(tmp_path / "shared") == exported(tmp_path / "local")
    assert any(worker.children() for worker in dask_workers(cluster))


def test_a_cluster_worker_is_killed_midway(cluster, tmp_path):
    docs = copy_sample(tmp_path / "docs")
    hayoo.build([docs, *SOURCES[1:]], tmp_path / "local")
    page = docs / "larder" / BAD_PAGE
    content = page.read_bytes()

    class Trap(Progress):
        """Once the page is listed it becomes a pipe, where the worker that reads it waits."""

        def stage(self, name, total=0, unit=""):
            if name == "Extracting":
                page.unlink()
                os.mkfifo(page)
                killer.start()

    def kill_its_reader():
        with page.open("wb"):
            page.unlink()
            page.write_bytes(content)
            wait_until(readers, "a worker to open the page")
            killed.extend(readers())
            killed[0].kill()
            # Otherwise its child would take the pipe's closing for an empty page.
            time.sleep(1)

    def readers():
        def has_it_open(process):
            return any(BAD_PAGE in os.path.realpath(f) for f in glob(f"/proc/{process.pid}/fd/*"))

        return [w for w in dask_workers(cluster) if any(map(has_it_open, w.children()))]

    killed, killer = [], threading.Thread(target=kill_its_reader)
    request = Request(list(map(str, [docs, *SOURCES[1:]])), scheduler=cluster)
    build_index(str(tmp_path / "shared"), request, Trap())
    killer.join()
    assert (len(killed), len(dask_workers(cluster))) == (1, 1)
    assert exported(tmp_path / "shared") == exported(tmp_path / "local")


def test_without_a_scheduler(tmp_path, monkeypatch):
    monkeypatch.setattr("hayoo.index.cluster._CONNECT_SECONDS", 1)
    with pytest.raises(hayoo.HayooError, match="No Dask scheduler answers at"):
        hayoo.build(SAMPLE, tmp_path, scheduler=f"tcp://127.0.0.1:{free_port()}")
