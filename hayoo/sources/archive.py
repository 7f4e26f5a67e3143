"""Unpacks a tarball or zip of docs, so that it can be indexed and served like any folder."""

import lzma
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from hayoo import limits
from hayoo.errors import SourceError
from hayoo.sources.pages import ASSET_SUFFIXES, PAGE_SUFFIXES, Listing

ARCHIVE_SUFFIXES = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz", ".zip")
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, EOFError, zlib.error, lzma.LZMAError, RuntimeError)


class _Member(NamedTuple):
    name: str
    size: int
    # None for a link or a device.
    read: Callable[[], bytes] | None


def unpack(archive: Path, workspace: Path, listing: Listing) -> Path:
    """Bring the unpacked copy up to date, touching only the files that differ."""
    suffix = next(s for s in ARCHIVE_SUFFIXES if archive.name.lower().endswith(s))
    # Pages that name no package take the archive's name.
    target = workspace / "files" / (archive.name[: -len(suffix)].strip(".") or "docs")
    try:
        _check(archive)
        kept = set()
        for member in _members(archive):
            if member.read is None:
                listing.skip("link in an archive", member.name)
            elif member.size > limits.PAGE_BYTES:
                listing.skip("oversized page", member.name)
            elif member.name.lower().endswith((*PAGE_SUFFIXES, *ASSET_SUFFIXES, ".cabal")):
                path, content = target / member.name, member.read()
                kept.add(path)
                if not path.is_file() or path.read_bytes() != content:
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(content)
    except _DAMAGE as error:
        raise SourceError(f"{archive} is damaged, encrypted or no archive: {error}") from error
    target.mkdir(parents=True, exist_ok=True)
    for path in target.rglob("*"):
        if path.is_file() and path not in kept:
            path.unlink()
    return target


def _check(archive: Path) -> None:
    """Refuse the whole archive before any of it is written."""
    allowed = limits.unpacked_bytes(archive.stat().st_size)
    total = 0
    for count, member in enumerate(_members(archive), 1):
        path = PurePosixPath(member.name)
        if path.is_absolute() or ".." in path.parts:
            raise SourceError(f"{archive} is refused: {member.name!r} leads outside it.")
        total += member.size
        if total > allowed or count > limits.ARCHIVE_FILES:
            raise SourceError(
                f"{archive} is refused: it unpacks to over {allowed >> 20} MB or "
                f"{limits.ARCHIVE_FILES} files. If you trust it, unpack it and index the folder."
            )


def _members(archive: Path) -> Iterator[_Member]:
    if archive.name.lower().endswith(".zip"):
        with zipfile.ZipFile(archive) as zipped:

            def read_zipped(item: zipfile.ZipInfo) -> bytes:
                with zipped.open(item) as file:
                    return file.read(item.file_size)

            for item in zipped.infolist():
                if not item.is_dir():
                    is_link = stat.S_ISLNK(item.external_attr >> 16)
                    name = item.filename.replace("\\", "/")
                    yield _Member(
                        name, item.file_size, None if is_link else partial(read_zipped, item)
                    )
        return
    with tarfile.open(archive) as tar:
        for entry in tar:
            if not entry.isdir():
                file = tar.extractfile(entry) if entry.isfile() else None
                yield _Member(entry.name, entry.size, file.read if file else None)
