"""Tables whose strings are compressed a few at a time, so that any one is quick to read.

Such a table holds the blocks, the keys if there are any, the zstd dictionary that the blocks
share, and then the number of strings in all and in a block. No string may hold a newline.
Format 1 has one string in each block, and ends with the dictionary.
"""

import os
import struct
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

import zstandard

from hayoo.index.format.tables import Table, write_table

# Neighbours are much alike. Four together take 40% less room than apart, and 2 µs longer to read.
_BLOCK = 4
_SHAPE = struct.Struct("<II")
# A dictionary is this share of its samples, or at least so large.
_DICTIONARY_SHARE, _LEAST_DICTIONARY_BYTES = 0.03, 100_000
_SAMPLES = 15_000
# Below this, there is too little to learn a dictionary from, and nothing to save.
_FEWEST_SAMPLES = 1000
_LEVEL = 9
_FORMAT = zstandard.FORMAT_ZSTD1_MAGICLESS


def write_packed_table(
    path: str, items: Iterable[bytes], with_checksums: bool = False, keys: Sequence[int] = ()
) -> None:
    """`keys` must ascend, with one for each item."""
    count, remaining = 0, iter(items)

    def blocks() -> Iterator[bytes]:
        nonlocal count
        while block := list(islice(remaining, _BLOCK)):
            count += len(block)
            yield b"\n".join(block)

    write_table(plain_path := f"{path}.plain", blocks())
    plain = Table(plain_path)
    os.unlink(plain_path)
    dictionary = _dictionary_for(plain)
    parameters = zstandard.ZstdCompressionParameters.from_level(
        _LEVEL,
        dict_size=len(dictionary),
        format=_FORMAT,
        write_checksum=with_checksums,
        write_dict_id=False,
    )
    compress = zstandard.ZstdCompressor(
        dict_data=zstandard.ZstdCompressionDict(dictionary), compression_params=parameters
    ).compress
    ending = array("Q", keys).tobytes(), dictionary, _SHAPE.pack(count, _BLOCK)
    write_table(path, chain(map(compress, plain), ending))


def _dictionary_for(blocks: Table) -> bytes:
    if len(blocks) < _FEWEST_SAMPLES:
        return b""
    samples = [blocks[number] for number in range(0, len(blocks), len(blocks) // _SAMPLES + 1)]
    size = max(int(_DICTIONARY_SHARE * sum(map(len, samples))), _LEAST_DICTIONARY_BYTES)
    return zstandard.train_dictionary(size, list(samples), k=500, d=8).as_bytes()


class PackedTable:
    def __init__(self, path: str) -> None:
        self._table = table = Table(path)
        self._decompressors: list[zstandard.ZstdDecompressor] = []
        last = len(table) - 1
        self._count, self._block, self._dictionary = last, 1, last
        self._keys: Sequence[int] = ()
        if len(table.view(last)) == _SHAPE.size:
            self._count, self._block = _SHAPE.unpack(table[last])
            self._keys, self._dictionary = table.view(last - 2).cast("Q"), last - 1

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, number: int) -> bytes:
        block, position = divmod(number, self._block)
        # A decompressor serves one thread at a time.
        try:
            decompressor = self._decompressors.pop()
        except IndexError:
            dictionary = zstandard.ZstdCompressionDict(self._table[self._dictionary])
            decompressor = zstandard.ZstdDecompressor(dictionary, format=_FORMAT)
        try:
            return decompressor.decompress(self._table[block]).split(b"\n", position + 1)[position]
        finally:
            self._decompressors.append(decompressor)

    def get(self, key: int) -> bytes | None:
        number = bisect_left(self._keys, key)
        is_there = number < len(self._keys) and self._keys[number] == key
        return self[number] if is_there else None
