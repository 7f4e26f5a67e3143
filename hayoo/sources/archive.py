"""Unpacks a tarball or zip of docs, so that it can be indexed and served like any folder."""

import lzma
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from hayoo.common import limits
from hayoo.common.errors import SourceError
from hayoo.sources.objects_inv import OBJECTS_INV
from hayoo.sources.pages import ASSET_SUFFIXES, Listing, Surroundings

ARCHIVE_SUFFIXES = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz", ".zip")
_BESIDE_PAGES = (*ASSET_SUFFIXES, ".cabal", OBJECTS_INV)
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, EOFError, zlib.error, lzma.LZMAError, RuntimeError)


class _Member(NamedTuple):
    name: str
    size: int
    # None for a link or a device.
    read: Callable[[], bytes] | None


def unpack(archive: Path, around: Surroundings, listing: Listing) -> Path:
    """Bring the unpacked copy up to date, touching only the files that differ."""
    suffix = next(s for s in ARCHIVE_SUFFIXES if archive.name.lower().endswith(s))
    # Pages that name no package take the archive's name.
    target = around.workspace / "files" / (archive.name[: -len(suffix)].strip(".") or "docs")
    try:
        wanted = {target / name for name in _checked_names(archive, around.known_suffixes)}
        # From the deepest up, so that a folder is empty by the time that it is reached.
        for path in sorted(target.rglob("*"), reverse=True):
            if path.is_dir():
                with suppress(OSError):
                    path.rmdir()
            elif path not in wanted:
                path.unlink()
        for member in _members(archive):
            if member.read is None:
                listing.skip("link in an archive", member.name)
            elif member.size > limits.PAGE_BYTES:
                listing.skip("oversized page", member.name)
            elif member.name.lower().endswith((*around.known_suffixes, *_BESIDE_PAGES)):
                path, content = target / member.name, member.read()
                if not path.is_file() or path.read_bytes() != content:
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(content)
    except _DAMAGE as error:
        raise SourceError(f"{archive} is damaged, encrypted or no archive: {error}") from error
    return target


def _checked_names(archive: Path, suffixes: tuple[str, ...]) -> list[str]:
    """Refuse a bad archive whole, before the unpacked copy is touched."""
    allowed = limits.unpacked_bytes(archive.stat().st_size)
    total, names = 0, []
    for count, member in enumerate(_members(archive), 1):
        path = PurePosixPath(member.name)
        if path.is_absolute() or ".." in path.parts:
            raise SourceError(f"{archive} is refused: {member.name!r} leads outside it.")
        total += member.size
        if member.read and member.size <= limits.PAGE_BYTES:
            names.append(member.name)
        if total > allowed or count > limits.ARCHIVE_FILES:
            raise SourceError(
                f"{archive} is refused: it unpacks to over {allowed >> 20} MB or "
                f"{limits.ARCHIVE_FILES} files. If you trust it, unpack it and index the folder."
            )
    if not any(name.lower().endswith(suffixes) for name in names):
        raise SourceError(
            f"Nothing recognisable in {archive}: it holds no HTML page, PDF or text file."
        )
    return names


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
        # tarfile takes a header that is cut short for the end of the archive.
        tar.fileobj.seek(tar.offset)
        if tar.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise EOFError("it is cut short")
