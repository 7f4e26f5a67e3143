"""Every name in ocamldoc's index_*.html pages, which list no constructors or record fields.

Left out: guides, which the index counts as modules.
"""

import html
import re
from collections.abc import Iterator
from pathlib import Path

_ROW = re.compile(r'<tr><td><a href="([^"#]+)(?:#([^"]*))?">(.*?)</a>')


def listed(site: Path) -> Iterator[tuple[str, str, str]]:
    for index in sorted(site.rglob("index_*.html")):
        for file, anchor, shown in _ROW.findall(index.read_text(encoding="latin-1")):
            name = re.sub(r"^\( ?(.+?) ?\)$", r"\1", html.unescape(shown))
            if index.stem.startswith("index_module"):
                if b'id="MODULE' not in (index.parent / file).read_bytes():
                    continue
                name = file.removesuffix(".html")
            elif index.stem.startswith("index_class"):
                # The link is to the page, whose first heading has this anchor.
                anchor = f"TYPE{name}"
            yield name, (index.parent / file).relative_to(site).as_posix(), html.unescape(anchor)
