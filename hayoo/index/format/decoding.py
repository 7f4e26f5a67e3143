"""Decodes the JSON in an index's tables.

msgspec is four times as quick as the standard library, but takes longer to import than a search
takes to run. So only a process that has it anyway, such as the server, uses it.
"""

import json
import sys
from collections.abc import Callable
from typing import Any


def json_decoder() -> Callable[[bytes], Any]:
    if "msgspec" in sys.modules:
        import msgspec

        return msgspec.json.Decoder().decode
    decode = json.JSONDecoder().raw_decode
    return lambda stored: decode(stored.decode())[0]
