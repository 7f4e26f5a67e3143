"""The names in TypeDoc's search index.

Left out: re-exports, documents, the `export=` wrapper, and anonymous types (`__type`) with
their members.
"""

import base64
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

MODULES = (2, 4)
CONSTRUCTOR = 512


def search_index(site: Path) -> Any:
    script = (site / "assets/search.js").read_text(encoding="utf-8")
    text = json.loads(script[script.index('"') : script.rindex('"') + 1])
    if not text.startswith("{"):
        # Adding 32 accepts both gzip and zlib, which replaced it in 0.27.
        text = zlib.decompress(base64.b64decode(text.rpartition(",")[2]), zlib.MAX_WBITS + 32)
    return json.loads(text)


def listed(site: Path) -> Iterator[tuple[str, str, str]]:
    index = search_index(site)
    # Aliases are the last kind before re-exports. They were renumbered when `kinds` was dropped.
    alias = 1 << 22 if "kinds" in index else 1 << 21
    for row in index["rows"]:
        name, parent = row["name"], row.get("parent", "")
        parent = parent.removeprefix("export=").lstrip(".")
        if row["kind"] > alias or name == "export=" or "__type" in f"{parent}.{name}":
            continue
        if row["kind"] == CONSTRUCTOR:
            name = parent.rpartition(".")[2]
        elif row["kind"] in MODULES and parent:
            name = f"{parent}.{name}"
        page, _, anchor = row["url"].partition("#")
        yield name, page, anchor
