"""Finds the data folders, in a checkout and in an installation alike."""

from pathlib import Path


def data_folder(name: str) -> Path:
    """Return `transforms`, `contexts`, `server`, `cgi` or `static`."""
    package = Path(__file__).resolve().parent.parent
    installed = package / "data" / name
    return installed if installed.is_dir() else package.parent / name
