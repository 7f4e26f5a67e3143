"""Opens a published collection as a generation, with a local copy of the files that are mapped."""

import json
import os
import shutil
from base64 import b64decode
from contextlib import suppress
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory
from zlib import crc32

import msgspec

from hayoo.common.errors import SolrError
from hayoo.index.format.generation import Generation
from hayoo.index.format.integrity import check_files, is_whole
from hayoo.index.format.store import FILES, FORMAT, cache_folder
from hayoo.index.solr import layout
from hayoo.index.solr.client import Solr
from hayoo.index.solr.engine import SolrEngine, read_documents


def read_manifest(solr: Solr, collection: str) -> layout.Manifest:
    (stored,) = read_documents(solr, collection, [layout.MANIFEST_ID], layout.RECORD)
    if json.loads(stored)["format"] > FORMAT:
        raise SolrError(f"{solr.label} has a newer format. Upgrade hayoo.")
    return msgspec.json.decode(stored, type=layout.Manifest)


def open_collection(solr: Solr, collection: str) -> Generation:
    if not collection:
        raise SolrError(f"Nothing is published at {solr.label}. Do that with: hayoo index --solr")
    manifest = read_manifest(solr, collection)
    solr.learn_nodes(collection)
    home = Path(cache_folder(), "solr", f"{solr.alias}-{crc32(solr.label.encode()):08x}")
    folder = home / Path(collection).name
    try:
        if not is_whole(str(folder)):
            _fetch(solr, collection, manifest, folder)
        # Another worker may still be on the one before. A name with a dot is being fetched.
        for other in home.iterdir():
            if other.name.partition(".")[0] not in (folder.name, manifest.previous):
                shutil.rmtree(other, ignore_errors=True)
        return Generation(solr.label, str(folder), SolrEngine(solr, collection, manifest))
    except (OSError, ValueError) as error:
        raise SolrError(
            f"Cannot keep the files of {collection} in {home}: {error}. "
            "XDG_CACHE_HOME can name another place."
        ) from error


def _fetch(solr: Solr, collection: str, manifest: layout.Manifest, folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=f"{folder.name}.", dir=folder.parent) as temporary:
        copy = Path(temporary, "copy")
        for number, (name, (size, _)) in enumerate(manifest.files.items()):
            if os.path.isabs(name) or ".." in Path(name).parts:
                raise ValueError(f"{name!r} lies outside it")
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            with (copy / name).open("wb") as file:
                for chunk in range(ceil(size / layout.CHUNK_BYTES)):
                    ids = [layout.chunk_id(number, chunk)]
                    file.write(b64decode(read_documents(solr, collection, ids, layout.CONTENT)[0]))
        (copy / FILES).write_text(json.dumps(manifest.files))
        check_files(str(copy))
        if folder.exists() and not is_whole(str(folder)):
            shutil.rmtree(folder, ignore_errors=True)
        # Another worker may have been first.
        with suppress(OSError):
            copy.rename(folder)
