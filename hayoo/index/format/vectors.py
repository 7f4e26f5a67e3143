"""The sentence model and its vectors. They need the extra `hayoo[meaning]`, and are optional.

A build adds them to a generation after publishing it, and replaces `vectors` as it goes on.
"""

import os
import re
from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import numpy as np
import onnxruntime
import tokenizers
from numpy.typing import NDArray

from hayoo.index.format.store import MODEL, TOKENIZER
from hayoo.index.format.tables import Table, write_table

Vectors = NDArray[np.int8]
# A unit vector's numbers are small, so this many times each still fits in a byte.
SCALE = 384
_MOST_TOKENS = 64
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")


def as_words(name: str) -> str:
    """The model knows `read line` better than `readLine`."""
    return " ".join(_WORDS.findall(name)).lower()


class Model:
    def __init__(self, folder: str) -> None:
        options = onnxruntime.SessionOptions()
        # A build runs several batches side by side, and a server has several workers.
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            os.path.join(folder, MODEL), options, providers=["CPUExecutionProvider"]
        )
        self._inputs = [each.name for each in self._session.get_inputs()]
        tokenizer = tokenizers.Tokenizer.from_file(os.path.join(folder, TOKENIZER))
        tokenizer.padding = tokenizers.Padding()
        tokenizer.truncation = tokenizers.Truncation(_MOST_TOKENS)
        self._tokenizer = tokenizer.compile()

    @property
    def width(self) -> int:
        return int(self.embed(["a trial"]).shape[1])

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Return for each text the mean of its tokens' vectors. Like lengths waste the least."""
        encoded = self._tokenizer.encode_batch(list(texts))
        tokens = np.array([each.ids for each in encoded], np.int64)
        mask = np.array([each.attention_mask for each in encoded], np.int64)
        given = {"input_ids": tokens, "attention_mask": mask, "token_type_ids": 0 * tokens}
        states = self._session.run(None, {name: given[name] for name in self._inputs})[0]
        sums = (states * mask[:, :, None].astype(np.float32)).sum(axis=1)
        units = sums / np.linalg.norm(sums, axis=1, keepdims=True)
        vectors: Vectors = np.clip(np.round(units * SCALE), -127, 127).astype(np.int8)
        return vectors


class Block(NamedTuple):
    """Vectors in the order of the definitions that they are about."""

    numbers: NDArray[np.uint32]
    # Positions among the generation's `languages`.
    languages: NDArray[np.uint16]
    vectors: Vectors
    # As `signs_of` gives them.
    signs: NDArray[np.uint64]


def signs_of(vectors: Vectors) -> NDArray[np.uint64]:
    """Keep one bit of each number. Row N has bits 64 N to 64 N + 63 of every vector."""
    padded = np.pad(vectors > 0, [(0, 0), (0, -vectors.shape[1] % 64)])
    return np.ascontiguousarray(np.packbits(padded, axis=1).view(np.uint64).T)


def write_vectors(path: str, blocks: Sequence[Block]) -> None:
    write_table(path, (part.tobytes() for block in blocks for part in block))


def read_vectors(path: str, width: int) -> list[Block]:
    """Return the block of the entries, and that of what is said beside links to them."""
    table = Table(path)
    blocks = []
    for start in (0, len(Block._fields)):
        numbers, languages, vectors, signs = (table.view(start + n) for n in range(4))
        blocks.append(
            Block(
                np.frombuffer(numbers, np.uint32),
                np.frombuffer(languages, np.uint16),
                np.frombuffer(vectors, np.int8).reshape(-1, width),
                np.frombuffer(signs, np.uint64).reshape(ceil(width / 64), -1),
            )
        )
    return blocks
