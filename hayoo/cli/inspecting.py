"""`hayoo inspect`: one page after each step of its chain."""

from argparse import Namespace
from pathlib import Path

import msgspec
from lxml import etree

from hayoo.cli.searching import printable
from hayoo.common.errors import HayooError, PageError
from hayoo.index.config import read_config, resolve_config
from hayoo.model.reader import Element, RawPage
from hayoo.readers.pages import Readers
from hayoo.sources.folder import local_page
from hayoo.sources.pages import read_page


def inspect(options: Namespace) -> None:
    config = resolve_config(read_config(Path(options.config)) if options.config else {})
    path = Path(options.page)
    try:
        content = read_page(path.parent, local_page(path.name, path.stat()))
        extract = Readers(config.chains).extract(
            RawPage(str(path.resolve()).removesuffix(".gz"), content, True, _show_tree)
        )
        if extract.skipped:
            raise PageError(extract.skipped)
    except PageError as error:
        raise HayooError(f"{path}: {error}.") from error
    print(f"\n== {len(extract.entries)} entries, {len(extract.instances)} instances")
    print(f"Package: {extract.package} {extract.version}. Folders below the root: {extract.root}")
    for entry, (language, module) in zip(extract.entries, extract.homes, strict=True):
        parts = {"language": language, "module": module, **msgspec.structs.asdict(entry)}
        filled = {key: value for key, value in parts.items() if value}
        print(printable(msgspec.json.encode(filled).decode()))


def _show_tree(step: str, tree: Element) -> None:
    print(f"\n== after: {step}")
    print(printable(etree.tostring(tree, encoding="unicode", pretty_print=True)))
