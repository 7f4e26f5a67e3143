"""Clears what a killed build left, and the parts that cannot be trusted, before the next starts."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import zstandard

from hayoo.index.format.store import MEANING, PARTS


def remove_leftovers(index: Path) -> None:
    for pattern in ("manifest.*.tmp", "state.*.tmp", "generations/*/*.tmp", f"{PARTS}/*.tmp"):
        for path in list(index.glob(pattern)):
            path.unlink()
    for folder in list(index.glob(f"{MEANING}.*.tmp")):
        shutil.rmtree(folder)
    # A build extracts again whatever has no part.
    parts = [path for path in (index / PARTS).iterdir() if path.is_file()]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for path, is_sound in zip(parts, pool.map(is_sound_part, parts), strict=True):
            if not is_sound:
                path.unlink()


def is_sound_part(part: Path) -> bool:
    """A part is a zstd frame with a checksum."""
    decompressor = zstandard.ZstdDecompressor().decompressobj()
    try:
        with part.open("rb") as file:
            while not decompressor.eof and (block := file.read(1 << 16)):
                decompressor.decompress(block)
    except zstandard.ZstdError:
        return False
    return decompressor.eof
