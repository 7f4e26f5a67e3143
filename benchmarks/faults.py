"""Kills builds and workers, fills the disk, damages files and sources, and counts the outcomes.

A count whose name starts with WRONG is a fault in hayoo, and makes the exit code 1.
"""

import argparse
import io
import json
import os
import random
import re
import resource
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, redirect_stderr, suppress
from functools import partial
from http.client import HTTPConnection, HTTPException
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any
from urllib.parse import quote

import psutil
from refreshes import FOLDER_FAULTS, SERVER_FAULTS, served

import hayoo
from hayoo.index.format.amendments import AMENDED
from hayoo.index.format.store import current_generation
from hayoo.index.reduce.carry import is_worth_carrying
from hayoo.web.app import create_app
from hayoo.web.settings import Settings

_HAYOO = Path(sys.executable).with_name("hayoo")
_MARKER = Path(__file__).resolve().parent.parent / "examples/docs/supper"
_QUERIES = ("cook +supper", "s", "a -> Int", "the first element", "is:package")
_CRASH = re.compile("Traceback|panicked")
_CLIENTS = 4
Counts = Counter[str]


class Trial:
    """An index of some docs, and of a small package whose version tells the builds apart."""

    def __init__(self, docs: Path, work: Path) -> None:
        self.work, self.index, self.version = work, work / "index", 0
        self.random = random.Random(1)
        shutil.copytree(docs, work / "docs", ignore_dangling_symlinks=True)
        self.change(is_total=False)
        self.command("index", work / "docs", work / "marker").check_returncode()
        index = hayoo.open(self.index)
        self.expected = {query: _gist(index.search(query).as_dict()) for query in _QUERIES}

    def change(self, is_total: bool) -> None:
        self.version += 1
        shutil.copytree(_MARKER, self.work / "marker", dirs_exist_ok=True)
        for page in (self.work / "marker").rglob("*.html"):
            page.write_text(page.read_text().replace("supper-0.3", f"supper-{self.version}"))
        for page in (self.work / "docs").rglob("*.html") if is_total else ():
            page.touch()

    def command(self, *words: object, **options: Any) -> subprocess.CompletedProcess[str]:
        line = list(map(str, [_HAYOO, *words, "--index", self.index]))
        return subprocess.run(line, capture_output=True, text=True, timeout=600, **options)

    def published(self) -> int | None:
        """Return the version that the index has, or None if any answer is wrong."""
        with suppress(hayoo.HayooError):
            index = hayoo.open(self.index)
            if all(_gist(index.search(q).as_dict()) == self.expected[q] for q in _QUERIES):
                return int(index.search(_QUERIES[0])[0].version or 0)
        return None

    def sizes(self) -> dict[str, int]:
        return dict(json.loads(self.command("status", "--json").stdout)["counts"])

    def generations(self) -> int:
        return len(list(self.index.glob("generations/*")))

    def recover(self, parts: int) -> Counts:
        is_built = not self.command("index").returncode and self.published() == self.version
        is_tidy = self.generations() <= 2 and not any(self.index.rglob("*.tmp"))
        counts = _verdict("next build succeeds", is_built)
        return counts + _verdict("no litter after it", is_tidy and self.parts() == parts)

    def parts(self) -> int:
        return len(list(self.index.glob("parts/*")))


def _gist(reply: dict[str, Any]) -> object:
    return reply["total"], [(hit["package"], hit["module"], hit["name"]) for hit in reply["hits"]]


def _verdict(claim: str, holds: object) -> Counts:
    return Counter([claim if holds else f"WRONG: {claim}"])


@contextmanager
def _killed_build(trial: Trial, delay: float) -> Iterator[bool]:
    """Kill a build after `delay` seconds, and tell whether it had finished by then."""
    with _running([_HAYOO, "index", "--index", trial.index], subprocess.DEVNULL) as build:
        time.sleep(delay)
        # Alone, as the kernel does when memory runs out. Its workers must follow.
        build.kill()
        yield build.wait() == 0


def kill_builds(trial: Trial, kills: int) -> Counts:
    counts, parts, seconds = Counter[str](), trial.parts(), {}
    for is_total in (True, False):
        trial.change(is_total)
        started = time.monotonic()
        trial.command("index").check_returncode()
        seconds[is_total] = time.monotonic() - started
    while (done := counts["killed builds"] + counts["killed updates"]) < kills:
        before, is_total = trial.published(), done % 4 in (0, 3)
        trial.change(is_total)
        with _killed_build(trial, trial.random.uniform(0.1, 1) * seconds[is_total]) as has_finished:
            if has_finished:
                continue
            counts["killed builds" if is_total else "killed updates"] += 1
            counts += _verdict("index answers", trial.published() in (before, trial.version))
            counts += _verdict("litter does not pile up", trial.generations() <= 2)
            # Every other build starts on the remains of a killed one, and is killed too.
            if done % 2:
                counts += trial.recover(parts)
    return counts


def kill_amendments(trial: Trial, kills: int) -> Counts:
    """Every tenth change is merged."""
    sizes = trial.sizes()
    if not is_worth_carrying(sizes["definitions"] + sizes["instances"]):
        return Counter(["not tried, since an index this small is never amended"])
    counts, page = Counter[str](), trial.work / "marker/Supper.html"

    def edit(number: int) -> None:
        page.write_text(re.sub(r"Take (?:the|\d+) ingr", f"Take {number} ingr", page.read_text()))

    def published() -> str:
        return hayoo.open(trial.index).search(_QUERIES[0])[0].doc

    seconds = {}
    for is_merge in (True, False):
        if is_merge:
            trial.change(is_total=False)
        else:
            edit(0)
        started = time.monotonic()
        trial.command("index").check_returncode()
        seconds[is_merge] = time.monotonic() - started
    for number in count(1):
        if (done := counts["killed amendments"] + counts["killed merges"]) >= kills:
            break
        before, is_merge = published(), done % 10 == 9
        if is_merge:
            trial.change(is_total=False)
        edit(number)
        delay = trial.random.uniform(0.4, 1.1) * seconds[is_merge]
        with _killed_build(trial, delay) as has_finished:
            if has_finished:
                continue
        counts["killed merges" if is_merge else "killed amendments"] += 1
        is_either = published() == before or f"Take {number} " in published()
        counts += _verdict("index answers", is_either and trial.published() is not None)
        if is_merge or done % 5 == 4:
            is_built = not trial.command("index").returncode and f"Take {number} " in published()
            counts += _verdict("next build succeeds", is_built)
            counts += _verdict("one plan is kept", len([*trial.index.glob("plans/*")]) == 1)
            is_amended = Path(current_generation(str(trial.index)), AMENDED).exists()
            counts += _verdict("it amends or merges as it should", is_amended != is_merge)
    return counts


@contextmanager
def small_disk(folder: Path, size: int) -> Iterator[bool]:
    """Tell whether a tmpfs could be mounted on `folder`."""
    folder.mkdir(exist_ok=True)
    mount = ["mount", "-t", "tmpfs", "-o", f"size={size}", "tmpfs", str(folder)]
    is_mounted = shutil.which("mount") and not subprocess.run(mount, capture_output=True).returncode
    try:
        yield bool(is_mounted)
    finally:
        if is_mounted:
            subprocess.run(["umount", "--lazy", folder], check=True)


def fill_disk(trial: Trial, shares: Iterable[float], may_mount: bool = True) -> Counts:
    """Leave each share of the room that a build needs: on a disk, or else for its largest file."""
    counts, parts, home = Counter[str](), trial.parts(), trial.index
    generation = Path(current_generation(str(home)))
    sizes = [path.stat().st_size for path in generation.rglob("*") if path.is_file()]
    needed = sum(sizes) + sum(path.stat().st_size for path in home.glob("parts/*"))
    disk = trial.work / "disk"
    with ExitStack() as stack:
        is_mounted = may_mount and stack.enter_context(small_disk(disk, 6 * needed + (4 << 20)))
        if is_mounted:
            trial.index = Path(shutil.move(home, disk / "index"))
            stack.callback(setattr, trial, "index", home)
            stack.callback(shutil.move, trial.index, home)
        for share in shares:
            # This drops the generation before, which would make room.
            trial.command("index").check_returncode()
            before = trial.published()
            trial.change(is_total=True)
            if is_mounted:
                filler = max(shutil.disk_usage(disk).free - int(share * needed), 0)
                (disk / "filler").write_bytes(bytes(filler))
                build = trial.command("index")
            else:
                most = (int(share * max(sizes)),) * 2
                limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, most)
                build = trial.command("index", preexec_fn=limit)
            if build.returncode:
                counts["full disks" if is_mounted else "file size limits"] += 1
                is_clear = "make room" in build.stderr and not _CRASH.search(build.stderr)
                counts += _verdict("error is clear", is_clear)
                counts += _verdict("index answers", trial.published() == before)
                is_tidy = trial.generations() == 1 and not any(trial.index.rglob("*.tmp"))
                counts += _verdict("failed build tidies up", is_tidy)
            (disk / "filler").unlink(missing_ok=True)
            counts += trial.recover(parts)
    return counts


@contextmanager
def _running(words: list[Any], stderr: Any, **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    process = subprocess.Popen(words, stderr=stderr, start_new_session=True, **options)
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextmanager
def _server(trial: Trial, workers: int) -> Iterator[tuple[int, psutil.Process]]:
    log = trial.work / "server.log"
    words = [_HAYOO, "serve", "--index", trial.index, "--port=0", f"--workers={workers}"]
    # Most shells and services start with this limit.
    files = 1024, resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    limit = partial(resource.setrlimit, resource.RLIMIT_NOFILE, files)
    with log.open("w") as file, _running(words, file, preexec_fn=limit) as process:
        while not (found := re.search(r":(\d+)/\n", log.read_text())):
            if process.poll() is not None:
                raise RuntimeError(log.read_text())
            time.sleep(0.02)
        _ask(int(found[1]), "s")
        yield int(found[1]), psutil.Process(process.pid)


def _ask(port: int, query: str) -> dict[str, Any]:
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request("GET", f"/api/search?q={quote(query)}")
        reply = connection.getresponse()
        if reply.status != 200:
            return {"total": reply.status, "hits": []}
        return dict(json.load(reply))


def load_server(trial: Trial, seconds: float) -> Counts:
    is_over, least, killed = Event(), trial.published() or 0, (0.0, 0.0)

    def keep_asking(port: int) -> tuple[Counts, list[tuple[float, float]]]:
        counts, failures = Counter[str](), []
        while not is_over.is_set():
            query, oldest, started = trial.random.choice(_QUERIES), least, time.monotonic()
            try:
                reply = _ask(port, query)
            except (OSError, HTTPException):
                failures.append((started, time.monotonic()))
                continue
            versions = {int(hit["version"]) for hit in reply["hits"] if hit["package"] == "supper"}
            is_fresh = len(versions) < 2 and all(version >= oldest for version in versions)
            counts += _verdict("right answers", _gist(reply) == trial.expected[query] and is_fresh)
        return counts, failures

    counts = Counter[str]()
    with _server(trial, workers=2) as (port, server), ThreadPoolExecutor(_CLIENTS) as pool:
        clients = [pool.submit(keep_asking, port) for _ in range(_CLIENTS)]
        end = time.monotonic() + seconds
        try:
            while time.monotonic() < end or counts["generations published"] < 2:
                trial.change(is_total=False)
                trial.command("index").check_returncode()
                least = trial.version
                counts["generations published"] += 1
                if counts["generations published"] == 1:
                    victim, started = server.children()[0], time.monotonic()
                    victim.kill()
                    while victim.is_running():
                        time.sleep(0.01)
                    killed = started, time.monotonic()
        finally:
            is_over.set()
        for answers, failures in (client.result() for client in clients):
            counts += answers
            for start, stop in failures:
                was_open = start <= killed[1] and stop >= killed[0]
                counts += _verdict("failures only of requests open at the kill", was_open)
        return counts + _verdict("worker is replaced", len(server.children()) == 2)


def hold_connections(trial: Trial, connections: int) -> Counts:
    """Starved requests would be answered only once the server had dropped the idle ones."""
    counts, hard = Counter[str](), resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 10_240) if hard > 0 else 10_240, hard))
    openings = (
        b"",
        b"GET /healthz HTTP/1.1\r\nHost: slow",
        b"POST /?mode=json HTTP/1.1\r\nHost: x\r\nContent-Length: 999\r\n\r\nslow",
        b"GET /assets/search.js HTTP/1.1\r\nHost: never-reads\r\n\r\n" * 3,
    )
    with _server(trial, workers=1) as (port, _), ExitStack() as stack:
        held = []
        for number in range(connections):
            held.append(stack.enter_context(socket.create_connection(("127.0.0.1", port), 60)))
            held[-1].sendall(openings[number % len(openings)])
        for query in _QUERIES:
            counts += _verdict("right answers", _gist(_ask(port, query)) == trial.expected[query])
        for connection in (idle := held[:: len(openings)]):
            connection.setblocking(False)
            try:
                connection.recv(1)
            except BlockingIOError:
                counts["idle connections still open"] += 1
        counts["connections held"] = connections
        return counts + _verdict("none starved", counts["idle connections still open"] == len(idle))


def truncate(path: Path, _: random.Random) -> None:
    os.truncate(path, path.stat().st_size // 2)


def flip(path: Path, chance: random.Random) -> None:
    content = bytearray(path.read_bytes())
    for position in chance.sample(range(len(content)), len(content) // 50 + 1):
        content[position] ^= 0xFF
    path.write_bytes(content)


def damage_files(
    trial: Trial, damage: Callable[[Path, random.Random], None], every: int = 1
) -> Counts:
    def files() -> list[Path]:
        paths = [*trial.index.glob("generations/*/**/*"), trial.index / "manifest.json"]
        found = [path for path in paths if path.is_file() and path.stat().st_size]
        # tantivy's files get new names in each build, and keep their suffixes.
        return sorted(found, key=lambda path: (path.suffix, path.parts[-2:]))

    counts, number = Counter[str](), 0
    trial.command("index").check_returncode()
    while number < len(files()):
        damage(path := files()[number], trial.random)
        number += every
        counts["files"] += 1
        search = trial.command("search", trial.random.choice(_QUERIES))
        is_told = not search.returncode or "hayoo index" in search.stderr
        counts += _verdict("search does not crash", is_told and not _CRASH.search(search.stderr))
        status = trial.command("status")
        is_told = status.returncode == 1 and "hayoo index" in status.stderr
        counts += _verdict("status says what to do", is_told and not _CRASH.search(status.stderr))
        with redirect_stderr(io.StringIO()) as log:
            client = create_app(Settings(str(trial.index)), is_daemon=True).test_client()
            is_refused = client.get("/?q=s").status_code == 503 and "hayoo index" in log.getvalue()
        counts += _verdict("server says what to do", is_refused != (path.name == "state.json"))
        hayoo.build([], trial.index)
        counts += _verdict("build repairs", trial.published() == trial.version)
    for path in sorted(trial.index.glob("parts/*"))[::every]:
        damage(path, trial.random)
        is_extracted = hayoo.build([], trial.index).extracted_pages
        counts += _verdict("part is extracted again", is_extracted and trial.published())
    trial.change(is_total=False)
    return counts + trial.recover(trial.parts())


def spoil_sources(trial: Trial) -> Counts:
    """Each fault strikes the largest folder of the docs, on disk and then behind a web server."""
    docs, spare, counts = trial.work / "docs", trial.work / "spare", Counter[str]()
    package = max(docs.iterdir(), key=lambda folder: len(list(folder.rglob("*.html"))))

    def entries() -> int:
        return trial.sizes()["entries"]

    def refresh(fault: str, expected: int) -> Counts:
        build, status = trial.command("index"), trial.command("status")
        is_told = all("--allow-loss" in said for said in (build.stderr, status.stdout))
        return _verdict(f"{fault}: kept, with a warning", is_told and entries() == expected)

    whole = entries()
    shutil.copytree(package, spare)
    for fault, spoil in FOLDER_FAULTS.items():
        spoil(package)
        counts += refresh(fault, whole)
        package.unlink() if package.is_symlink() else shutil.rmtree(package)
        shutil.copytree(spare, package)
        counts += _verdict("warning ends", "--allow-loss" not in trial.command("index").stderr)
    shutil.rmtree(package)
    is_named = "Gone from the index" in trial.command("index").stderr
    counts += _verdict("a deleted package leaves, and is named", is_named and entries() < whole)
    spare.rename(package)
    trial.command("index").check_returncode()
    with ExitStack() as stack:
        stack.callback(setattr, trial, "index", trial.index)
        trial.index = trial.work / "crawled"
        site = stack.enter_context(served(docs))
        url, config = f"http://127.0.0.1:{site.server_port}/", trial.work / "crawl.yaml"
        config.write_text(json.dumps({"sources": [{"location": url, "delay": 0, "retries": 0}]}))
        trial.command("index", "--config", config).check_returncode()
        whole = entries()
        for fault, spoiler in SERVER_FAULTS.items():
            site.spoiler, site.spoiled_path = spoiler, f"/{package.name}"
            counts += refresh(fault, whole)
            site.spoiled_path = "/"
            is_failed = trial.command("index").returncode == 1
            counts += _verdict("on the whole site, it fails", is_failed and entries() == whole)
    return counts


def main() -> int:
    faults: dict[str, Callable[[Trial], Counts]] = {
        "kills": partial(kill_builds, kills=200),
        "amendments": partial(kill_amendments, kills=100),
        "disk": partial(fill_disk, shares=(0, 0.05, 0.2, 0.4, 0.6, 0.7, 0.8, 0.9, 0.97)),
        "load": partial(load_server, seconds=60),
        "connections": partial(hold_connections, connections=2000),
        "truncation": partial(damage_files, damage=truncate),
        "corruption": partial(damage_files, damage=flip),
        "refreshes": spoil_sources,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("docs", type=Path, help="a folder of docs, which is copied and not changed")
    parser.add_argument("--only", choices=faults, action="append")
    options = parser.parse_args()
    is_wrong = False
    with TemporaryDirectory(prefix="hayoo-") as work:
        trial = Trial(options.docs, Path(work))
        for name in options.only or faults:
            counts = faults[name](trial)
            print(name, *(f"{n:8,}  {claim}" for claim, n in counts.items()), sep="\n", flush=True)
            is_wrong |= any(claim.startswith("WRONG") for claim in counts)
    return int(is_wrong)


if __name__ == "__main__":
    sys.exit(main())
