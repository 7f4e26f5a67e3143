"""Lists the pages under a local folder, without reading them."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from hayoo.errors import SourceError

PAGE_SUFFIXES = (".html", ".htm", ".xhtml")


class Page(NamedTuple):
    name: str
    size: int
    # Changes whenever the content does.
    stamp: str


class Folder(NamedTuple):
    """The pages that lie side by side in one folder: the unit of extraction."""

    path: Path
    # From the root of the source, with a closing slash unless it is empty.
    relative: str
    pages: list[Page]


def find_folders(
    source: Path, is_noise: Callable[[str], bool], skipped: Counter[str]
) -> list[Folder]:
    """Return each folder with pages. A single page is a source too."""
    if not source.exists():
        raise SourceError(f"{source} does not exist.")
    if source.is_dir():
        return list(_walk(source, is_noise, skipped))
    if not source.name.lower().endswith(PAGE_SUFFIXES):
        raise SourceError(f"{source} is neither a folder nor an HTML page.")
    return [Folder(source.parent, "", [_page(source.name, source.stat())])]


def _page(name: str, status: os.stat_result) -> Page:
    # Tools that preserve the modification time cannot preserve the change time.
    return Page(name, status.st_size, f"{status.st_mtime_ns}:{status.st_ctime_ns}")


def _walk(root: Path, is_noise: Callable[[str], bool], skipped: Counter[str]) -> Iterator[Folder]:
    # Links are followed last, so that a folder is known by its real name if it has one here.
    pending: list[tuple[Path, str]] = [(root, "")]
    linked: list[tuple[Path, str]] = []
    seen = set()
    # `src/*.html` are source listings only below a folder of docs.
    with_pages = set()
    while pending or linked:
        path, relative = (pending or linked).pop()
        path = Path(os.path.realpath(path))
        if path in seen:
            continue
        seen.add(path)
        try:
            children = sorted(os.scandir(path), key=lambda child: child.name)
        except OSError:
            skipped["unreadable folder"] += 1
            continue
        pages = []
        for child in children:
            is_page = child.name.lower().endswith(PAGE_SUFFIXES)
            if not child.name.isprintable():
                skipped["unprintable file name"] += is_page
            elif is_page and is_noise(relative * (path.parent in with_pages) + child.name):
                skipped["source listing or index page"] += 1
            elif child.is_symlink() and not os.path.exists(child):
                skipped["broken link"] += is_page
            elif child.is_dir():
                queue = linked if child.is_symlink() else pending
                queue.append((Path(child), f"{relative}{child.name}/"))
            elif not is_page or not child.is_file():
                continue
            else:
                pages.append(_page(child.name, child.stat()))
        if pages:
            with_pages.add(path)
            yield Folder(path, relative, pages)
