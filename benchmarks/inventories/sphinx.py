"""The names in a Sphinx site's objects.inv.

Left out: the C++ and JavaScript domains, the parameters of C functions and macros, pages, the
tokens of grammars, and labels other than Python's keywords.
"""

import keyword
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

ROW = re.compile(r"^(.+?) (py|c|std):(\S+) -?\d+ (\S*)", re.MULTILINE)
KEYWORDS = {*keyword.kwlist, "match"}


def listed(site: Path) -> Iterator[tuple[str, str, str]]:
    rows = zlib.decompress((site / "objects.inv").read_bytes().split(b"\n", 4)[4]).decode()
    for name, domain, role, address in ROW.findall(rows):
        is_keyword = address.startswith("reference/") and KEYWORDS.issuperset(name.split())
        if role in ("functionParam", "macroParam", "doc", "token"):
            continue
        if role == "label" and not is_keyword:
            continue
        page, _, anchor = unquote(address.replace("$", name)).partition("#")
        if not page.endswith(".html"):
            page += "index.html"
        if role == "cmdoption":
            # Its program comes first.
            name = re.sub(r"^[^-].*?\.(?=-|[^.]*$)", "", name)
        elif role == "envvar":
            name = name.partition("=")[0]
        elif role != "module" and (domain != "std" or anchor.startswith("std")):
            name = name.rpartition(".")[2]
        yield name, page, anchor
