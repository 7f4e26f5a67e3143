"""Reads what a `.cabal` file says about its package."""

import re
from collections.abc import Mapping
from pathlib import Path

_FIELD = re.compile(r"^(name|version|category|synopsis)[ \t]*:(.*(?:\n[ \t]+\S.*)*)", re.I | re.M)


def parse_cabal(content: bytes) -> dict[str, Mapping[str, str]]:
    """Return the top-level fields, under the package's name."""
    text = re.sub(r"(?m)^[ \t]*--.*\n?", "", content.decode("utf-8-sig", "replace"))
    fields = {key.lower(): " ".join(value.split()) for key, value in _FIELD.findall(text)}
    return {fields["name"]: fields} if "name" in fields else {}


def read_cabal_files(folder: Path) -> dict[str, Mapping[str, str]]:
    """Each is also under `FOLDER/NAME`, since one source may hold several versions."""
    files = (path for path in sorted(folder.glob("*.cabal")) if path.is_file())
    found = {name: f for path in files for name, f in parse_cabal(path.read_bytes()).items()}
    return found | {str(folder / name): fields for name, fields in found.items()}
