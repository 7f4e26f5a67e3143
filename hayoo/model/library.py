"""A package as source code, and the interface through which it becomes virtual documents.

Names are re-exported from file to file, so a library is read whole. `readers/NAME/library.py` has a
function `read_library`, which is a `LibraryReader`. It yields a `<page>` (see `reader.py`) for each
module that users can import, under the name of that module's main file. The build fills in the
package and its version. Such a page has no HTML, so:

- An entry's `anchor` is its path within the module, such as `Session.get`. A module's own is empty.
  Overloads have the same one.
- Its `source` is a file and a line from the library's root, such as `requests/api.py#L62`. Entries
  with the same source, parent, name, kind and anchor are one definition, re-exported.
- A link to another entry, of any library, is made by `entry_link`.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from hayoo.common.errors import PageError
from hayoo.common.naming import ENTRY_SCHEME

if TYPE_CHECKING:
    # A search imports this file, and starts sooner without it.
    from pathlib import Path

    from hayoo.model.reader import Element

# What a file that does not parse is counted under.
UNPARSABLE = "source file that cannot be parsed"


class Library(NamedTuple):
    # A folder of `readers/`.
    reader: str
    name: str
    version: str
    root: "Path"
    # From the root. It is extracted again when one of them changes.
    files: Sequence[str]
    # All else that its entries depend on, as JSON. Projects share an extraction, so none is a path.
    settings: Mapping[str, Any] = {}
    # Where the reader may look up what other libraries define.
    search_paths: Sequence["Path"] = ()


# Returns the content of one of the library's files, or raises `PageError`. It also starts the clock
# and the memory limit for that file.
FileReader = Callable[[str], bytes]
# An error in place of a page has that file counted and named.
LibraryReader = Callable[[Library, FileReader], Iterator[tuple[str, "Element | PageError"]]]


def entry_link(module: str, anchor: str = "") -> str:
    return f"{ENTRY_SCHEME}:{module}#{anchor}"
