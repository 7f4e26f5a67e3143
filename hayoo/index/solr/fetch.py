"""Opens a published collection as a generation, with a local copy of the files that are mapped."""

import fcntl
import json
import os
import shutil
import time
from base64 import b64decode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from zlib import crc32

import msgspec

from hayoo.common.errors import SolrError
from hayoo.index.format.generation import Generation
from hayoo.index.format.integrity import check_files, is_whole
from hayoo.index.format.store import FILES, FORMAT, NewerFormatError, cache_folder
from hayoo.index.solr import layout
from hayoo.index.solr.client import Solr
from hayoo.index.solr.engine import SolrEngine, read_documents

_LOCK_SECONDS = 0.05


def read_manifest(solr: Solr, collection: str) -> layout.Manifest:
    (stored,) = read_documents(solr, collection, [layout.MANIFEST_ID], layout.RECORD)
    if json.loads(stored)["format"] > FORMAT:
        raise NewerFormatError(f"{solr.label} has a newer format. Upgrade hayoo.")
    return msgspec.json.decode(stored, type=layout.Manifest)


def open_collection(solr: Solr, collection: str) -> Generation:
    if not collection:
        raise SolrError(f"Nothing is published at {solr.label}. Do that with: hayoo index --solr")
    manifest = read_manifest(solr, collection)
    solr.learn_nodes(collection)
    home = Path(cache_folder(), "solr", f"{solr.alias}-{crc32(solr.label.encode()):08x}")
    folder = home / Path(collection).name
    try:
        with _locked(home):
            if not is_whole(str(folder)):
                _fetch(solr, collection, manifest, folder)
            # Another worker may still be on the one before.
            for other in home.iterdir():
                if other.is_dir() and other.name not in (folder.name, manifest.previous):
                    shutil.rmtree(other)
            return Generation(solr.label, str(folder), SolrEngine(solr, collection, manifest))
    except (OSError, ValueError) as error:
        raise SolrError(
            f"Cannot keep the files of {collection} in {home}: {error}. "
            "XDG_CACHE_HOME can name another place."
        ) from error


@contextmanager
def _locked(home: Path) -> Iterator[None]:
    """One worker fetches for all. Blocking on the lock would stop the others' requests."""
    home.mkdir(parents=True, exist_ok=True)
    with (home / "lock").open("w") as lock:
        while True:
            with suppress(BlockingIOError):
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            time.sleep(_LOCK_SECONDS)
        yield


def _fetch(solr: Solr, collection: str, manifest: layout.Manifest, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    for number, (name, (size, _)) in enumerate(manifest.files.items()):
        if os.path.isabs(name) or ".." in Path(name).parts:
            raise ValueError(f"{name!r} lies outside it")
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("wb") as file:
            for chunk in layout.chunk_ids(number, size):
                file.write(b64decode(read_documents(solr, collection, [chunk], layout.CONTENT)[0]))
    (folder / FILES).write_text(json.dumps(manifest.files))
    check_files(str(folder))
