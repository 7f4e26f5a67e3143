"""Measures the generators and languages beyond Haddock. docs/benchmarks.md has the figures."""

import argparse
import re
import runpy
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote

from nearby import texts_near
from servers import read_queries

import hayoo
from hayoo.answers.hits import Hit
from hayoo.answers.index import Index, snapshot_of
from hayoo.common.naming import dotted

HERE = Path(__file__).parent
# `8.1.2.` or `B.3.`, which nobody types.
_NUMBERING = re.compile(r"^(?:\w{1,2}\.)+\s+")


def recall(generator: str, site: Path, index: Index, shows_misses: bool) -> None:
    """Look for each name in the generator's own index, on its page and under its anchor."""
    listed = set(runpy.run_path(str(HERE / "inventories" / f"{generator}.py"))["listed"](site))
    has_doc: dict[tuple[str, str, str], bool] = defaultdict(bool)
    for entry in snapshot_of(index).export():
        page, _, anchor = entry["url"].removeprefix("file://").partition("#")
        has_doc[entry["name"], unquote(page), unquote(anchor)] |= bool(entry["doc"])
    pages = defaultdict(list)
    for name, page, anchor in sorted(listed):
        pages[page].append((name, unquote(anchor)))
    missed, emptied = [], []
    for page, names in pages.items():
        found = {each: has_doc.get((each[0], str(site / page), each[1])) for each in names}
        missed += [(name, page, anchor) for name, anchor in names if found[name, anchor] is None]
        if empty := [each for each in names if found[each] is False]:
            texts = texts_near(site / page, {anchor for _, anchor in names})
            emptied += [(name, page, at, texts[at]) for name, at in empty if at in texts]
    print(f"{len(listed) - len(missed)} of {len(listed)}: {1 - len(missed) / len(listed):.2%}")
    for miss in missed[:20] if shows_misses else ():
        print("   ", *miss)
    print(f"{len(emptied)} with no doc, though the page has one")
    for loss in emptied[:20] if shows_misses else ():
        print("   ", *loss)


def labels(hit: Hit) -> list[str]:
    """A section goes by its URL, and anything else by its qualified name in each module."""
    if hit.kind == "section":
        return [unquote(hit.url), unquote(hit.url.partition("#")[0])]
    own = hit.qualified_name.removeprefix(hit.module or "")
    return [dotted(f".{hit.qualified_name}"), *(dotted(f".{m}{own}") for m in hit.also_in)]


def quality(index: Index, files: list[Path], is_filtered: bool, shows_misses: bool) -> None:
    for path in files:
        cases = read_queries(path)
        language = path.stem.removesuffix("-held-out")
        missed = []
        for case in cases:
            query = f"language:{language} " * is_filtered + case["query"]
            answers = tuple(a if "/" in a else f".{a}" for a in case["answers"].split())
            hits = index.search(query, limit=int(case["top"]))
            if not any(label.endswith(answers) for hit in hits for label in labels(hit)):
                missed.append((case["query"], case["answers"], [h.qualified_name for h in hits]))
        print(f"{path.stem:22}{len(cases) - len(missed):3} of {len(cases)}")
        for miss in missed if shows_misses else ():
            print("   ", *miss, sep="  ")


def headings(index: Index, shows_misses: bool) -> None:
    """Search for each section's heading. A translation's untranslated bodies have their own row."""
    groups = defaultdict(list)
    for entry in snapshot_of(index).export():
        if entry["kind"] == "section":
            groups[entry["package"], entry["language"]].append(entry)
    print(f"{'package':16}{'body':6}{'sections':>9}{'first':>7}{'in five':>9}")
    for (package, language), sections in sorted(groups.items()):
        first, missed = 0, []
        for section in sections:
            query = _NUMBERING.sub("", section["name"])
            try:
                urls = [hit.url for hit in index.search(query, limit=5)]
            except hayoo.HayooError:
                urls = []
            first += section["url"] in urls[:1]
            if section["url"] not in urls:
                missed.append(query)
        print(f"{package:16}{language:6}{len(sections):9}{first:7}{len(sections) - len(missed):9}")
        for miss in missed if shows_misses else ():
            print("   ", miss)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--misses", action="store_true")
    commands = parser.add_subparsers(dest="what", required=True)
    add = commands.add_parser("recall").add_argument
    add("generator", choices=sorted(path.stem for path in (HERE / "inventories").glob("*.py")))
    add("site", type=Path)
    add("--index", help="one that holds the site already")
    add = commands.add_parser("quality").add_argument
    add("index")
    add("queries", nargs="*", type=Path, default=sorted((HERE / "queries/languages").iterdir()))
    add("--filtered", action="store_true", help="add language: to each query")
    commands.add_parser("headings").add_argument("index")
    options = parser.parse_args()
    if options.what == "headings":
        headings(hayoo.open(options.index), options.misses)
        return
    if options.what == "quality":
        quality(hayoo.open(options.index), options.queries, options.filtered, options.misses)
        return
    with TemporaryDirectory() as scratch:
        index = options.index or scratch
        if not options.index:
            hayoo.build(options.site, index)
        recall(options.generator, options.site.resolve(), hayoo.open(index), options.misses)


if __name__ == "__main__":
    main()
