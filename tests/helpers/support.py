"""Helpers that the tests share."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import pytest

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = ROOT / "examples" / "docs"
REAL_PAGES = ROOT.parent / "shared" / "pages"
BIN = Path(sys.executable).parent

needs_real_pages = pytest.mark.skipif(
    not REAL_PAGES.is_dir(), reason="other people's pages are not part of this repository"
)


def missing(what):
    if os.environ.get("CI"):
        pytest.fail(f"{what} is not installed")
    pytest.skip(f"install {what} to run this test")


def program(name):
    path = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
    return shutil.which(name, path=path) or missing(name)


def run(*arguments, command="hayoo", **options):
    words = [BIN / command, *map(str, arguments)]
    return subprocess.run(words, capture_output=True, text=True, timeout=120, **options)


def names(results):
    return [hit.name for hit in results]


def homes(results):
    return [f"{hit.module}.{hit.name}" for hit in results]


def copy_sample(target, package=""):
    shutil.copytree(SAMPLE / package, target)
    return target


def replace_in_pages(folder, old, new):
    for page in folder.rglob("*.html"):
        page.write_text(page.read_text().replace(old, new))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def unprivileged(command):
    """Run as a user who owns nothing. It may still read a Python that lives under /root."""
    if os.geteuid() != 0:
        return command
    identity = ["--reuid=65534", "--regid=65534", "--clear-groups"]
    reading = ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
    return [program("setpriv"), *identity, *reading, *command]


def wait_until(condition, what):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def serving(command, port, **options):
    process = subprocess.Popen(list(map(str, command)), start_new_session=True, **options)
    try:
        wait_until(lambda: process.poll() is not None or is_listening(port), command[0])
        assert process.poll() is None, f"{command} exited"
        yield f"http://127.0.0.1:{port}"
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def query_server(index, *flags):
    port = free_port()
    command = [BIN / "hayoo", "serve", "--index", index, "--port", port, "--workers", 2, *flags]
    return serving(command, port)


class Reply(NamedTuple):
    status: int
    headers: object
    body: bytes

    @property
    def text(self):
        return self.body.decode()


def fetch(url, method="GET", headers=None):
    parts = urlsplit(url)
    connection = HTTPConnection(parts.netloc, timeout=60)
    try:
        connection.request(
            method, parts.path + "?" * bool(parts.query) + parts.query, headers=headers or {}
        )
        reply = connection.getresponse()
        return Reply(reply.status, reply.headers, reply.read())
    finally:
        connection.close()
