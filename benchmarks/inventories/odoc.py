"""odoc ships no index, so this lists every definition's anchor.

Left out: headings, a functor's list of parameters, `type t +=` (its constructors are listed), and
rows that only name another variant type. A module with a page is listed there, by its full name.
"""

import html
import re
from collections.abc import Iterator
from pathlib import Path

_ANCHOR = re.compile(
    r'<(?:div|dt|tr|li) [^>]*?id="((?:val|method|type|exception|extension(?!-decl-)'
    r'|class-type|class|module-type|module)-([^"]+))"(?! class="anchored"><td class="def type")'
    r'(?! class="def type)'
)
_PREFIX = re.compile(r"^(module-type|class-type|class|argument-\d+)-")


def listed(site: Path) -> Iterator[tuple[str, str, str]]:
    for file in sorted(site.rglob("index.html")):
        page = file.relative_to(site)
        folders = [_PREFIX.sub("", folder) for folder in page.parts[:-1]]
        module = re.sub(r"^([^A-Z.][^.]*(\.|$))*", "", ".".join(folders))
        if module and not file.parent.name.startswith("class-"):
            yield module, page.as_posix(), ""
        for found in _ANCHOR.finditer(file.read_text(errors="replace")):
            anchor, name = html.unescape(found[1]), html.unescape(found[2])
            if anchor.startswith("module-"):
                folder = anchor if anchor.startswith("module-type-") else name
                if (file.parent / folder).is_dir():
                    continue
                name = f"{module}.{name}"
            elif anchor.startswith("type-"):
                name = name.split(".", 1)[-1]
            yield re.sub(r"^\( ?(.+?) ?\)$", r"\1", name), page.as_posix(), anchor
