"""Reads what a `.cabal` file beside the docs says about their package."""

import re
from pathlib import Path

_FIELD = re.compile(r"^(name|version|category|synopsis)[ \t]*:(.*(?:\n[ \t]+\S.*)*)", re.I | re.M)


def read_cabal_files(folder: Path) -> list[dict[str, str]]:
    """Return the top-level fields of each `.cabal` file in `folder` or its parent."""
    packages = []
    for path in (*sorted(folder.glob("*.cabal")), *sorted(folder.parent.glob("*.cabal"))):
        if path.is_file():
            text = path.read_text(encoding="utf-8-sig", errors="replace")
            text = re.sub(r"(?m)^[ \t]*--.*\n?", "", text)
            fields = _FIELD.findall(text)
            packages.append({key.lower(): " ".join(value.split()) for key, value in fields})
    return packages
