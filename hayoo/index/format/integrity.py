"""Tells whether a generation's files are as they were written."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from zlib import crc32

from hayoo.common.errors import IndexUnavailableError, QueryError
from hayoo.index.format.store import FILES, STATE_FILE, damaged, read_json, unreadable


def list_files(folder: str) -> None:
    """Note each file's size and checksum. The state may be replaced, so it has its own."""
    paths = [os.path.join(parent, name) for parent, _, names in os.walk(folder) for name in names]
    listed = {
        name: described(path)
        for path in sorted(paths)
        if (name := os.path.relpath(path, folder)) != STATE_FILE and not name.endswith(".lock")
    }
    with open(os.path.join(folder, FILES), "w") as file:
        json.dump(listed, file)


def described(path: str) -> tuple[int, int]:
    return os.path.getsize(path), _checksum(path)


def is_whole(folder: str) -> bool:
    try:
        check_files(folder)
    except (OSError, ValueError):
        return False
    return True


def check_sizes(folder: str) -> dict[str, int]:
    """Quick enough for every search. Return the checksums that the files should have."""
    try:
        listed = read_json(os.path.join(folder, FILES))
        files = [(name, size, checksum) for name, (size, checksum) in listed.items()]
    except (ValueError, TypeError, AttributeError) as error:
        raise ValueError(f"{FILES} cannot be read") from error
    for name, size, _ in files:
        if os.path.getsize(os.path.join(folder, name)) != size:
            raise ValueError(f"{name} has the wrong size")
    return {name: checksum for name, _, checksum in files}


def check_files(folder: str) -> None:
    """Read every byte. Raise OSError or ValueError at the first file that is wrong."""
    for name, checksum in check_sizes(folder).items():
        if _checksum(os.path.join(folder, name)) != checksum:
            raise ValueError(f"{name} fails its checksum")


def verify(index: str, folder: str) -> None:
    try:
        check_files(folder)
    except PermissionError as error:
        raise unreadable(error) from error
    except (OSError, ValueError) as error:
        raise damaged(index, error) from error


def is_unexpected(error: BaseException) -> bool:
    """A panic in tantivy is no `Exception`, and its class cannot be imported."""
    is_failure = isinstance(error, Exception) or type(error).__name__ == "PanicException"
    return is_failure and not isinstance(
        error, QueryError | IndexUnavailableError | BrokenPipeError
    )


@contextmanager
def blaming_damage(index: str, folder: str) -> Iterator[None]:
    """Damage can make a reader fail in any way, so the checksums tell it from a bug."""
    try:
        yield
    except BaseException as error:
        if is_unexpected(error):
            verify(index, folder)
        raise


def _checksum(path: str) -> int:
    checksum = 0
    with open(path, "rb", buffering=0) as file:
        while block := file.read(1 << 18):
            checksum = crc32(block, checksum)
    return checksum
