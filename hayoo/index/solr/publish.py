"""Copies a generation into a new collection, and points the alias at that once it is whole."""

import os
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from hayoo.common import limits
from hayoo.common.errors import HayooError, SolrError
from hayoo.index.format import citations, fields, text_ids
from hayoo.index.format.amendments import AMENDED
from hayoo.index.format.generation import Generation, open_folder, open_generation
from hayoo.index.format.integrity import described
from hayoo.index.format.queries import Near
from hayoo.index.format.store import FILES, FORMAT, MEANING, MODEL, TOKENIZER, read_json
from hayoo.index.progress import Progress
from hayoo.index.solr import layout
from hayoo.index.solr.client import Solr
from hayoo.index.solr.documents import Document, Documents
from hayoo.index.solr.fetch import read_manifest
from hayoo.index.solr.schema import configuration
from hayoo.index.workers import Runner

_DEFINITIONS_PER_TASK = 20_000
_DOCUMENTS_AT_ONCE = 1000
_PATIENCE = limits.SOLR_PUBLISH_SECONDS
# Solr holds what these do, so no server fetches them.
_REPLACED = ("text/", f"{citations.FOLDER}/text/", "records", AMENDED, text_ids.FILE)


class Target(NamedTuple):
    urls: str
    # Either is as it was last time, or else 1.
    shards: int | None = None
    replicas: int | None = None

    def __repr__(self) -> str:
        """The URLs may hold a password."""
        return f"<Target {Solr(self.urls).label}>"


class _Shape(NamedTuple):
    shards: int
    replicas: int


def checked(target: Target) -> Target:
    """Fill in its shape, and fail before a long build rather than after it."""
    solr = Solr(target.urls)
    current, collections = solr.published(), solr.admin("LIST")["collections"]
    if solr.alias in collections or (current and not _is_ours(current, solr)):
        raise HayooError(f"{solr.label} is not hayoo's. End the URL in another name.")
    before = _shape_of(solr, current)
    replicas = target.replicas or before.replicas
    if replicas > (nodes := len(solr.admin("CLUSTERSTATUS")["cluster"]["live_nodes"])):
        raise HayooError(
            f"{replicas} replicas need as many live nodes, and Solr has {nodes}. "
            f"Start more, or give --replicas {nodes}."
        )
    return target._replace(shards=target.shards or before.shards, replicas=replicas)


def _shape_of(solr: Solr, collection: str) -> _Shape:
    if not collection:
        return _Shape(1, 1)
    status = solr.status_of(collection)
    return _Shape(len(status["shards"]), int(status["replicationFactor"]))


def publish(index: Path, target: Target, runner: Runner, progress: Progress) -> str:
    """`target` must be checked. Return a sentence that says what was done."""
    solr, generation = Solr(target.urls), open_generation(str(index))
    documents, current = Documents(generation), solr.published()
    earlier, manifest = _manifest_of(solr, current), _new_manifest(generation, documents, current)
    is_same = earlier and manifest == msgspec.structs.replace(earlier, previous=current)
    has_shape = _shape_of(solr, current) == (target.shards, target.replicas)
    if is_same and has_shape and _has_everything(solr, current, manifest):
        return f"{solr.label} has this generation already."
    # While the manifest cannot be read, any of them may be the one before.
    if earlier or not current:
        _keep_only(solr, current, earlier.previous if earlier else "")
    stamp = time.strftime("%Y%m%d%H%M%S", time.gmtime())
    name = f"{solr.alias}_{stamp}_{os.urandom(3).hex()}"
    try:
        _create(solr, target, name, manifest, documents)
        _fill(solr, target, name, generation, manifest, runner, progress)
        if not _has_everything(solr, name, manifest):
            raise SolrError(f"The collection {name} lacks documents. Did another publish run?")
        solr.admin("CREATEALIAS", _PATIENCE, name=solr.alias, collections=name)
    except SolrError as error:
        # Solr refuses to delete it if the alias was switched after all.
        with suppress(SolrError):
            _delete(solr, name)
        raise SolrError(f"{error}\nServers keep answering from what was published.") from error
    # The next publish clears whatever is left.
    with suppress(SolrError):
        _keep_only(solr, name, current)
    return f"Published as {solr.label}, in {target.shards} × {target.replicas} replicas."


def _manifest_of(solr: Solr, collection: str) -> layout.Manifest | None:
    """A collection that has lost a shard must not hold up its replacement."""
    with suppress(SolrError):
        return read_manifest(solr, collection) if collection else None
    return None


def _new_manifest(generation: Generation, documents: Documents, current: str) -> layout.Manifest:
    listed = read_json(os.path.join(generation.folder, FILES))
    files = {name: tuple(each) for name, each in listed.items() if not name.startswith(_REPLACED)}
    for name in (f"{MEANING}/{MODEL}", f"{MEANING}/{TOKENIZER}") if documents.vectors else ():
        files[name] = described(os.path.join(generation.folder, name))
    scored = [fields.terms_field(c.name) for c in documents.contexts if c.scoring == "bm25"]
    filled = {field: generation.engine.count(Near(field, "", 0, True)) for field in scored}
    return layout.Manifest(
        format=FORMAT,
        generation=os.path.basename(generation.folder),
        definitions=generation.engine.size,
        vectors=documents.vectors,
        files=files,
        filled=filled | {citations.BESIDE_LINK: documents.cited()},
        previous=current,
    )


def _create(
    solr: Solr, target: Target, name: str, manifest: layout.Manifest, documents: Documents
) -> None:
    archive = configuration(
        documents.contexts, manifest.filled, manifest.definitions, documents.width
    )
    upload = f"admin/configs?action=UPLOAD&overwrite=true&name={name}"
    solr.send(upload, archive, "application/octet-stream", _PATIENCE)
    shape = {"numShards": target.shards, "replicationFactor": target.replicas}
    solr.admin("CREATE", _PATIENCE, name=name, **shape, **{"collection.configName": name})


def _fill(
    solr: Solr,
    target: Target,
    name: str,
    generation: Generation,
    manifest: layout.Manifest,
    runner: Runner,
    progress: Progress,
) -> None:
    numbers = range(len(generation.importance))
    shares = [numbers[n : n + _DEFINITIONS_PER_TASK] for n in numbers[::_DEFINITIONS_PER_TASK]]
    progress.stage("Publishing to Solr", len(numbers), "definition")
    calls = [(target, name, generation.index, generation.folder, share) for share in shares]
    for done, _ in runner.run(_send_share, calls):
        progress.advance(len(shares[done]))
    for chunk in _chunks(generation.folder, manifest):
        _send(solr, name, [chunk])
    stored = msgspec.json.encode(manifest).decode()
    _send(solr, name, [{layout.ID: layout.MANIFEST_ID, layout.RECORD: stored}])
    # Nothing is ever added, and a search is quickest in one segment.
    solr.ask(f"{name}/update", [("optimize", "true")], _PATIENCE)


def _send_share(target: Target, name: str, index: str, folder: str, numbers: range) -> None:
    documents = Documents(open_folder(index, folder, is_verified=False))
    _send(Solr(target.urls), name, documents.of(numbers))


def _send(solr: Solr, name: str, documents: Iterable[Document]) -> None:
    waiting = iter(documents)
    while batch := list(islice(waiting, _DOCUMENTS_AT_ONCE)):
        solr.send(f"{name}/update", msgspec.json.encode(batch), "application/json", _PATIENCE)


def _chunks(folder: str, manifest: layout.Manifest) -> Iterator[Document]:
    for number, (name, (size, _)) in enumerate(manifest.files.items()):
        with open(os.path.join(folder, name), "rb") as file:
            for chunk in layout.chunk_ids(number, size):
                yield {layout.ID: chunk, layout.CONTENT: file.read(layout.CHUNK_BYTES)}


def _has_everything(solr: Solr, name: str, manifest: layout.Manifest) -> bool:
    chunks = sum(len(layout.chunk_ids(0, size)) for size, _ in manifest.files.values())
    with suppress(SolrError):
        reply: Any = solr.ask(f"{name}/select", [("q", "*:*"), ("rows", 0)], _PATIENCE)
        found: int = reply["response"]["numFound"]
        return found == manifest.definitions + manifest.vectors + chunks + 1
    return False


def _is_ours(name: str, solr: Solr) -> bool:
    return bool(re.fullmatch(rf"{re.escape(solr.alias)}_\d{{14}}_[0-9a-f]{{6}}", name))


def _keep_only(solr: Solr, *kept: str) -> None:
    """Each collection has a config set of its own name, which is made first and deleted last."""
    for name in solr.ask("admin/configs", [("action", "LIST")])["configSets"]:
        if _is_ours(name, solr) and name not in kept:
            _delete(solr, name)


def _delete(solr: Solr, name: str) -> None:
    if name in solr.admin("LIST")["collections"]:
        solr.admin("DELETE", _PATIENCE, name=name)
    solr.ask("admin/configs", [("action", "DELETE"), ("name", name)], _PATIENCE)
