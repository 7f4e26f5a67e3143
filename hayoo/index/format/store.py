"""The index folder: immutable generations, and a small manifest that names the current one."""

import json
import os
from typing import Any
from zlib import crc32

from hayoo.common.errors import IndexUnavailableError
from hayoo.common.folders import folders_around

FORMAT = 2
# It rises when generations gain files or terms. A search can do without them.
REVISION = 7
MANIFEST = "manifest.json"
GENERATIONS = "generations"
PARTS = "parts"
LOCK = "build.lock"
FILES = "files.json"
STATE_FILE = "state.json"
# A folder in the index, and in each generation, that is there only if a sentence model is used.
MEANING = "meaning"
MODEL, TOKENIZER, VECTORS = "model.onnx", "tokenizer.json", "vectors"


def default_index() -> str:
    """Within a project that has an index of its own, that is the one."""
    if named := os.environ.get("HAYOO_INDEX"):
        return named
    own = map(project_index, folders_around())
    return next((i for i in own if os.path.exists(f"{i}/{MANIFEST}")), usual_index())


def usual_index() -> str:
    return f"{_data_folder()}/index"


def project_index(project: str) -> str:
    name = "".join(c for c in os.path.basename(project)[:40] if c.isalnum() or c in "-_")
    return f"{_data_folder()}/projects/{name}-{crc32(os.fsencode(project)):08x}"


def _data_folder() -> str:
    data = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    return os.path.join(data, "hayoo")


def cache_folder() -> str:
    return os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "hayoo")


def damaged(index: str, cause: object) -> IndexUnavailableError:
    return IndexUnavailableError(
        f"The index in {index} is damaged ({cause}). Copy it again from where it was built, "
        f"or rebuild it with: hayoo index --index {index}"
    )


def unreadable(error: PermissionError) -> IndexUnavailableError:
    return IndexUnavailableError(f"This user may not read {error.filename}.")


def read_json(path: str) -> Any:
    with open(path, "rb") as file:
        return json.load(file)


def current_generation(index: str) -> str:
    """Return the folder of the generation that is published now."""
    try:
        manifest = read_json(os.path.join(index, MANIFEST))
        version, name = manifest["format"], manifest["generation"]
        is_newer = version > FORMAT
    except (FileNotFoundError, NotADirectoryError):
        raise IndexUnavailableError(
            f"There is no index in {index}. Make one with: hayoo index SOURCE --index {index}"
            "\nWithin a project, `hayoo init` indexes all that it uses."
        ) from None
    except PermissionError as error:
        raise unreadable(error) from error
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise damaged(index, f"{MANIFEST} cannot be read") from error
    if is_newer:
        raise NewerFormatError(
            f"The index in {index} has format {version}, and this hayoo reads up to {FORMAT}. "
            "Upgrade hayoo."
        )
    return os.path.join(index, GENERATIONS, str(name))


class NewerFormatError(IndexUnavailableError):
    """Such an index is sound, so a build must not replace it."""
