"""Keeps the parts of dependencies in the user's cache, so that projects extract each only once."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

from hayoo.index.cleanup import is_sound_part
from hayoo.index.format.store import cache_folder
from hayoo.index.state import FolderState

_KEPT_SECONDS = 30 * 86400


def _cache() -> Path:
    return Path(cache_folder(), "parts")


def _is_shared(folder: FolderState) -> bool:
    return folder.standing not in (None, "own")


def borrow(folder: FolderState, parts: Path) -> None:
    """The cache only saves time, so nothing that goes wrong with it stops a build."""
    cached, own = _cache() / folder.key, parts / folder.key
    with suppress(OSError):
        if _is_shared(folder) and not own.exists() and is_sound_part(cached):
            link(cached, own)
            cached.touch()


def lend(folder: FolderState, parts: Path) -> None:
    with suppress(OSError):
        if _is_shared(folder):
            _cache().mkdir(parents=True, exist_ok=True)
            link(parts / folder.key, _cache() / folder.key)


def forget_unused() -> None:
    """Drop the parts that no index links to, and that none has asked for in a month."""
    with suppress(OSError):
        for path in _cache().iterdir():
            status = path.stat()
            if status.st_nlink == 1 and time.time() - status.st_mtime > _KEPT_SECONDS:
                path.unlink()


def link(original: Path, target: Path) -> None:
    temporary = target.with_suffix(f".{os.urandom(4).hex()}.tmp")
    try:
        temporary.hardlink_to(original)
    except OSError:
        # They lie on two file systems.
        shutil.copyfile(original, temporary)
    temporary.replace(target)
