"""Lists the pages under a local folder, without reading them."""

import os
from pathlib import Path

from hayoo.sources.cabal import read_cabal_files
from hayoo.sources.objects_inv import OBJECTS_INV, read_objects_inv
from hayoo.sources.pages import PAGE_SUFFIXES, Folder, Listing, Page, Surroundings

NOISE = "source listing or index page"


def list_page(path: Path, listing: Listing) -> None:
    _add(listing, Folder(path.parent, "", [_page(path.name, path.stat())]))


def list_folder(root: Path, around: Surroundings, listing: Listing) -> None:
    # Links are followed last, so that a folder is known by its real name if it has one here.
    pending: list[tuple[Path, str]] = [(root, "")]
    linked: list[tuple[Path, str]] = []
    seen = {folder.path for folder in listing.folders}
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
            listing.skip("unreadable folder", str(path))
            listing.unreachable[relative] = f"{path} cannot be read"
            continue
        pages = []
        prefix = "" if path.name == "src" and path.parent not in with_pages else relative
        for child in children:
            is_page = child.name.lower().endswith(PAGE_SUFFIXES + around.wanted_suffixes)
            if not child.name.isprintable():
                listing.skipped["unprintable file name"] += is_page
            elif is_page and around.is_noise(prefix + child.name):
                listing.skip(NOISE, child.path)
            elif child.is_symlink() and not os.path.exists(child):
                listing.skipped["broken link"] += is_page
                listing.unreachable[relative + child.name] = f"{child.path} is a broken link"
            elif child.is_dir():
                queue = linked if child.is_symlink() else pending
                queue.append((Path(child), f"{relative}{child.name}/"))
            elif is_page and child.is_file():
                pages.append(_page(child.name, child.stat()))
            elif child.name == OBJECTS_INV and child.is_file():
                listing.metadata |= read_objects_inv(path)
        if pages:
            with_pages.add(path)
            _add(listing, Folder(path, relative, pages))


def _add(listing: Listing, folder: Folder) -> None:
    listing.folders.append(folder)
    listing.metadata |= read_cabal_files(folder.path.parent) | read_cabal_files(folder.path)


def _page(name: str, status: os.stat_result) -> Page:
    # Tools that preserve the modification time cannot preserve the change time.
    stamp = f"{status.st_mtime_ns}:{status.st_ctime_ns}"
    return Page(name, status.st_size, stamp, modified=status.st_mtime)
