"""Lists the pages of a source of any kind."""

from pathlib import Path

from hayoo.common.errors import SourceError
from hayoo.sources import project
from hayoo.sources.archive import ARCHIVE_SUFFIXES, list_archive
from hayoo.sources.cabal import read_cabal_files
from hayoo.sources.folder import is_good_name, list_folder, list_page
from hayoo.sources.pages import GZIPPED_SUFFIXES, Listing, Surroundings
from hayoo.sources.rules import INSTALLED, Source, is_url, real_location


def list_source(source: Source, around: Surroundings) -> Listing:
    listing = Listing()
    path = Path(real_location(source.location))
    name = path.name.lower()
    roots = []
    if is_url(source.location):
        # The HTTP client is slow to import, and most builds need none.
        from hayoo.sources.crawl.running import crawl

        crawl(source, around, listing)
    elif source.location == INSTALLED:
        roots = project.installed_docs(listing)
    elif not path.exists():
        raise SourceError(f"{path} does not exist.")
    elif path.is_dir():
        is_project = project.is_project(path)
        roots = (project.project_docs(path, listing) if is_project else []) or [path]
        for folder in (path, *path.iterdir()) if is_project else ():
            listing.metadata |= read_cabal_files(folder) if is_good_name(str(folder)) else {}
    elif name.endswith(around.known_suffixes + GZIPPED_SUFFIXES):
        list_page(path, listing)
    elif name.endswith(ARCHIVE_SUFFIXES):
        list_archive(path, around, listing)
    elif name.endswith((".warc", ".warc.gz")):
        from hayoo.sources.warc import list_warc

        list_warc(path, around, listing)
    else:
        raise SourceError(
            f"{path} is no folder, HTML page, PDF, text file, tarball, zip, jar or WARC file."
        )
    for root in roots:
        list_folder(root, around, listing)
    return listing
