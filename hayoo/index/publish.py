"""Changes an index folder so that a reader, or a crash, never meets half a generation."""

import fcntl
import json
import os
import shutil
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from hayoo.errors import HayooError
from hayoo.index.store import FORMAT, GENERATIONS, MANIFEST

PARTS = "parts"
SOURCES = "sources"
STATE_FILE = "state.json"
_LOCK = "build.lock"


@contextmanager
def locked(index: Path, on_wait: Callable[[], None]) -> Iterator[None]:
    """Hold the index's one writer's lock. The system frees it if the build is killed."""
    index.mkdir(parents=True, exist_ok=True)
    names = {path.name for path in index.iterdir()}
    if names & {PARTS, GENERATIONS, SOURCES} and not names & {_LOCK, MANIFEST}:
        raise HayooError(f"{index} holds other files and is no index. Name an empty folder.")
    with (index / _LOCK).open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            on_wait()
            fcntl.flock(lock, fcntl.LOCK_EX)
        (index / PARTS).mkdir(exist_ok=True)
        yield


@contextmanager
def new_generation(index: Path) -> Iterator[Path]:
    """Give a fresh folder to fill, and publish it if that succeeds."""
    name = f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{os.urandom(3).hex()}"
    folder = index / GENERATIONS / name
    folder.mkdir(parents=True)
    try:
        yield folder
        files = [path for path in folder.rglob("*") if path.is_file() and path.name[0] != "."]
        sizes = {str(path.relative_to(folder)): path.stat().st_size for path in files}
        del sizes[STATE_FILE]
        (folder / "files.json").write_text(json.dumps(sizes))
        # tantivy makes some files for their owner alone, and a web server's user must read them.
        mode = (folder / "files.json").stat().st_mode
        for path in folder.rglob("*"):
            if path.is_file():
                path.chmod(mode)
            _sync(path)
        _sync(folder)
        _sync(folder.parent)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    write_atomically(index / MANIFEST, json.dumps({"format": FORMAT, "generation": name}).encode())


def write_atomically(path: Path, content: bytes) -> None:
    temporary = path.with_suffix(f".{os.getpid()}.tmp")
    temporary.write_bytes(content)
    _sync(temporary)
    temporary.replace(path)
    _sync(path.parent)


def withdraw(index: Path) -> None:
    (index / MANIFEST).unlink()
    keep_generations(index, [])
    keep_parts(index, [])


def keep_generations(index: Path, kept: Collection[Path | None]) -> None:
    """A reader keeps its mapped files even when they are removed."""
    for folder in (index / GENERATIONS).iterdir():
        if folder not in kept:
            shutil.rmtree(folder, ignore_errors=True)


def keep_parts(index: Path, kept: Collection[str]) -> None:
    for path in (index / PARTS).iterdir():
        if path.name not in kept:
            path.unlink()


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
