"""Reads whose site it is from `objects.inv`, which Sphinx and mkdocstrings write at its root."""

import re
from collections.abc import Mapping
from pathlib import Path

from hayoo.common.naming import split_version

OBJECTS_INV = "objects.inv"
# The header is plain text. The list of names after it is compressed, and is not needed.
_HEADER = re.compile(r"# Sphinx inventory version \d+\s+# Project:(.*)\n# Version:(.*)\n")
_MOTTO = re.compile(r"(?: [—–|·-]|:) .*")
_HEADER_BYTES = 4096


def parse_objects_inv(folder: Path, content: bytes) -> dict[str, Mapping[str, str]]:
    """Return the package's name and version, under the path of the file."""
    header = _HEADER.match(content[:_HEADER_BYTES].decode("utf-8-sig", "replace"))
    project, version = (header[1].strip(), header[2].strip()) if header else ("", "")
    label = re.sub(r"[^\w.]+", "-", _MOTTO.sub("", project).lower()).strip("-.")
    # What Sphinx writes where no project is named, now and before 7.4.
    if not label or project == "Project name not set" or (project, version) == ("Python", ""):
        return {}
    name, in_name = split_version(label)
    # Some projects give a branch, such as `latest`. mkdocstrings always writes 0.0.0.
    numbered = re.match(r"v?(?!0\.0\.0$)(\d[\w.+-]*)", version)
    fields = {"name": name, "version": numbered[1] if numbered else in_name}
    return {str(folder / OBJECTS_INV): fields}


def read_objects_inv(folder: Path) -> dict[str, Mapping[str, str]]:
    """The pages' titles stand in for a file that cannot be read."""
    try:
        with (folder / OBJECTS_INV).open("rb") as file:
            return parse_objects_inv(folder, file.read(_HEADER_BYTES))
    except OSError:
        return {}
