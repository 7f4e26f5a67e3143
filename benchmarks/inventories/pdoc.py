"""The names in the search.js that pdoc writes. pdoc3 writes none unless it is asked to."""

import json
from collections.abc import Iterator
from pathlib import Path


def listed(site: Path) -> Iterator[tuple[str, str, str]]:
    script = (site / "search.js").read_text().partition("const docs = ")[2]
    index = json.JSONDecoder().raw_decode(script)[0]
    # Without a JavaScript engine to build the index, pdoc writes only the list.
    for row in index if isinstance(index, list) else index["documentStore"]["docs"].values():
        anchor, module = row.get("qualname", ""), row["modulename"]
        yield anchor.rpartition(".")[2] or module, f"{module.replace('.', '/')}.html", anchor
