"""The names in Javadoc's search index, or for version 8, which has none, in its A-Z pages.

Left out: search tags, and rows such as "All Classes" that lead to a list.
"""

import html
import json
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

_INDEX_LINK = re.compile(
    r'<dt>(?:<span[^>]*>)?<a href="(?:\.\.?/)*([^"#]+)#?([^"]*)"[^>]*>(.*?)</a>'
)


def listed(site: Path) -> Iterator[tuple[str, str, str]]:
    if not (site / "member-search-index.js").exists():
        yield from _alphabetical(site)
        return
    packages = [row for row in _rows(site, "package") if not row.keys() & {"u", "url"}]
    modules = {row["l"]: row.get("m", "") for row in packages}

    def page(row: dict[str, str], package: str, name: str) -> str:
        folders = [row.get("m") or modules.get(package, ""), *package.split(".")]
        return "/".join([*(f for f in folders if f and f != "<Unnamed>"), f"{name}.html"])

    for row in _rows(site, "module"):
        yield row["l"], f"{row['l']}/module-summary.html", ""
    for row in packages:
        yield row["l"], page(row, row["l"], "package-summary"), ""
    for row in _rows(site, "type"):
        if "p" in row:
            yield _bare(row["l"]), page(row, row["p"], row["l"]), ""
    for row in _rows(site, "member"):
        anchor = unquote(row.get("u") or row.get("url") or row["l"])
        yield _bare(row["l"]), page(row, row["p"], row["c"]), anchor


def _rows(site: Path, sort: str) -> list[dict[str, str]]:
    path = site / f"{sort}-search-index.js"
    text = path.read_text("utf-8") if path.exists() else "[]"
    rows: list[dict[str, str]] = json.loads(text[text.index("[") : text.rindex("]") + 1])
    return rows


def _alphabetical(site: Path) -> Iterator[tuple[str, str, str]]:
    for path in [*site.glob("index-all.html"), *site.glob("index-files/*.html")]:
        for page, anchor, label in _INDEX_LINK.findall(path.read_text("utf-8", "replace")):
            name = html.unescape(re.sub("<[^>]*>", "", label))
            is_package = page.endswith("package-summary.html")
            yield name if is_package else _bare(name), page, unquote(anchor)


def _bare(label: str) -> str:
    return re.split("[(<]", label)[0].rpartition(".")[2]
