"""The Python names in the objects.inv that mkdocstrings writes.

Left out: parameters and type parameters.
"""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

ROW = re.compile(r"^(\S+) py:(\w+) -?\d+ (\S*)", re.MULTILINE)


def listed(site: Path) -> Iterator[tuple[str, str, str]]:
    rows = zlib.decompress((site / "objects.inv").read_bytes().split(b"\n", 4)[4]).decode()
    for name, role, address in ROW.findall(rows):
        if "param" in role:
            continue
        page, _, anchor = unquote(address.replace("$", name)).partition("#")
        if not page.endswith(".html"):
            page += "index.html"
        yield name if role == "module" else name.rpartition(".")[2], page, anchor
