"""Tables whose strings are compressed one by one, so that any one is quick to read.

The last string is the zstd dictionary that they share.
"""

import os
from collections.abc import Iterable
from itertools import chain

import zstandard

from hayoo.index.format.tables import Table, write_table

# A dictionary is this share of its samples, or at least so large.
_DICTIONARY_SHARE, _LEAST_DICTIONARY_BYTES = 0.03, 100_000
_SAMPLES = 60_000
# Below this, there is too little to learn a dictionary from, and nothing to save.
_FEWEST_SAMPLES = 1000
_LEVEL = 9
_FORMAT = zstandard.FORMAT_ZSTD1_MAGICLESS


def write_packed_table(path: str, items: Iterable[bytes], with_checksums: bool) -> None:
    write_table(plain_path := f"{path}.plain", items)
    plain = Table(plain_path)
    os.unlink(plain_path)
    dictionary = b""
    if len(plain) >= _FEWEST_SAMPLES:
        samples = [plain[number] for number in range(0, len(plain), len(plain) // _SAMPLES + 1)]
        size = max(int(_DICTIONARY_SHARE * sum(map(len, samples))), _LEAST_DICTIONARY_BYTES)
        trained = zstandard.train_dictionary(size, list(samples), k=500, d=8)
        dictionary = trained.as_bytes()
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
    write_table(path, chain(map(compress, plain), [dictionary]))


class PackedTable:
    def __init__(self, path: str) -> None:
        self._table = Table(path)
        self._decompressors: list[zstandard.ZstdDecompressor] = []

    def __len__(self) -> int:
        return len(self._table) - 1

    def __getitem__(self, number: int) -> bytes:
        # A decompressor serves one thread at a time.
        try:
            decompressor = self._decompressors.pop()
        except IndexError:
            dictionary = zstandard.ZstdCompressionDict(self._table[len(self)])
            decompressor = zstandard.ZstdDecompressor(dictionary, format=_FORMAT)
        try:
            return decompressor.decompress(self._table[number])
        finally:
            self._decompressors.append(decompressor)
