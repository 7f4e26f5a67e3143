"""How a generation lies in a collection. `publish.py` writes it, and the rest read it.

There is a document for each definition, for each vector, and for each chunk of
the files that a server fetches. One more is the manifest.
"""

from math import ceil

import msgspec

ID, NUMBER, RECORD, CONTENT = "id", "number", "record", "content"
# Ties go by this, so that they fall as in the embedded engine.
ORDER = "order"
# Only definitions have this field.
IS_DEFINITION = "is_definition"
MANIFEST_ID = "manifest"
CHUNK_BYTES = 2 << 20

# Those of entries, and those of passages. Each lies beside `NUMBER`, `LANGUAGE` and `LIFT`.
VECTOR_FIELDS = "vector", "passage_vector"
LANGUAGE, LIFT = "language", "lift"
# A vector ends in its definition's usefulness, this many times over. One dot product then gives
# the sum that candidates are chosen by, and Solr's graph leads to the useful ones too.
LIFT_DIMENSIONS = 16
LIFT_PER_USEFULNESS = 127 / 16


class Manifest(msgspec.Struct, frozen=True):
    format: int
    generation: str
    definitions: int
    vectors: int
    # The size and checksum of each file to fetch.
    files: dict[str, tuple[int, int]]
    # For each field that BM25 scores, how many definitions have it.
    filled: dict[str, int]
    # The collection that this one replaced. It stays for servers that have yet to change over.
    previous: str


def chunk_ids(file: int, size: int) -> list[str]:
    """`file` is its position in the manifest."""
    return [f"file-{file}-{chunk}" for chunk in range(ceil(size / CHUNK_BYTES))]
