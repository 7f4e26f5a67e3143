"""Sets of small numbers, as the bits of an integer."""

import re
from collections.abc import Iterator, Sequence

_BITS_OF_BYTE = [[bit for bit in range(8) if byte >> bit & 1] for byte in range(256)]
_NONZERO = re.compile(rb"[^\0]")


def bits_of(ascending: Sequence[int]) -> int:
    bits = bytearray(ascending[-1] // 8 + 1)
    for number in ascending:
        bits[number >> 3] |= 1 << (number & 7)
    return int.from_bytes(bits, "little")


def members(bits: int, first: int = 0) -> Iterator[int]:
    """Yield the positions of the set bits. Going by bytes is far quicker than by shifts."""
    data = bits.to_bytes((bits.bit_length() + 7) // 8, "little")
    for found in _NONZERO.finditer(data):
        start = found.start()
        for bit in _BITS_OF_BYTE[data[start]]:
            yield first + 8 * start + bit
