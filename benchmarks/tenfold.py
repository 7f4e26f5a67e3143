"""Copies a folder of Haddock sites several times, with names varied so that nothing merges."""

import argparse
import re
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

# Each pattern ends where a copy's suffix goes.
_VARIED = re.compile(
    b"|".join(
        [
            # Definitions, and the text of links to them.
            rb'class="def">\w+',
            rb'#[vt]:[^"]*"(?: title="[^"]*")?>\w+',
            # The last part of a module's name.
            rb'<p class="caption">[A-Z][\w.]*(?=</p></div><div id="(?:table|desc|synop|interf))',
            rb"<p>Defined in <a [^>]*>[\w.]+",
        ]
    )
)
_PACKAGE = re.compile(rb'(id="package-header">.*?class="caption">)([\w-]+?)(?=-\d|[:<])', re.DOTALL)
# Where Debian installs the sites, and so where their links to each other lead.
_INSTALLED = b'href="file:///usr/share/doc/'


def suffix(copy: int) -> str:
    return f"q{chr(ord('a') + copy)}" if copy else ""


def vary(source: Path, target: Path, copies: int, page: Path) -> None:
    original = page.read_bytes()
    for copy in range(copies):
        path = target / f"copy{copy}" / page.relative_to(source)
        path.parent.mkdir(parents=True, exist_ok=True)
        mark = suffix(copy).encode()
        content = _VARIED.sub(rb"\g<0>" + mark, original) if copy else original
        content = _PACKAGE.sub(rb"\g<1>\g<2>" + mark, content, count=1)
        path.write_bytes(content.replace(_INSTALLED, f'href="file://{target}/copy{copy}/'.encode()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("target", type=Path)
    parser.add_argument("--copies", type=int, default=10)
    options = parser.parse_args()
    pages = [p for p in options.source.rglob("*.html") if p.parent.name != "src" and p.is_file()]
    pages = [page for page in pages if not page.name.startswith("doc-index")]
    with ProcessPoolExecutor() as pool:
        list(
            pool.map(
                partial(vary, options.source, options.target.resolve(), options.copies),
                pages,
                chunksize=20,
            )
        )


if __name__ == "__main__":
    main()
