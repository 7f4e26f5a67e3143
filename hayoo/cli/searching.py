"""`hayoo search` and `hayoo export`."""

import json
import sys
from argparse import Namespace

from hayoo.answers.hits import Hit
from hayoo.answers.index import Index, snapshot_of
from hayoo.cli.damage import watching_for_damage
from hayoo.common.errors import QueryError
from hayoo.model.kinds import CONTAINERS, SECTION


def search(options: Namespace) -> None:
    with watching_for_damage(options.index):
        _search(options)


def _search(options: Namespace) -> None:
    text = " ".join(word.removeprefix(" ") for word in options.query)
    index = Index(options.index)
    try:
        results = index.search(text, limit=options.count)
    except QueryError as error:
        if options.json:
            print(json.dumps({"error": str(error), "position": error.position}))
        pointer = f"\n  {printable(text)}\n  {' ' * error.position}^" if len(text) < 200 else ""
        raise QueryError(f"{error}{pointer}", error.position) from error
    if options.json:
        print(json.dumps(results.as_dict(options.explain)))
        return
    for notice in results.notices:
        print(printable(notice), file=sys.stderr)
    for hit in results:
        print(_line(hit, sys.stdout.isatty()))
        if options.explain:
            explanation = hit.as_dict(explain=True)["explain"]
            parts = ", ".join(f"{name} {value:g}" for name, value in explanation["parts"].items())
            print(f"    score {explanation['score']:g} ({explanation['rule']}): {parts}")
            print(f"    {printable('; '.join(hit.why))}")
    if not results.total:
        print("No hits.", file=sys.stderr)
    elif results.total > len(results):
        total = f"{'' if results.total_is_exact else 'at least '}{results.total:,}"
        print(f"{len(results)} of {total} hits. --count shows more.", file=sys.stderr)


def _line(hit: Hit, is_terminal: bool) -> str:
    module = (
        printable(f"{hit._home}{' › ' if hit.kind == SECTION else ' '}")
        if hit._home and hit.kind not in CONTAINERS
        else ""
    )
    declaration, package = printable(hit.declaration), printable(f"-- {hit.package}")
    if not is_terminal:
        return f"{module}{declaration}  {package}"
    link = f"\033]8;;{printable(hit.url)}\033\\\033[1m{declaration}\033[0m\033]8;;\033\\"
    return f"\033[36m{module}\033[0m{link}  \033[2m{package}\033[0m"


def printable(text: str) -> str:
    """Keep text from a page from driving the terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in "\n\t" else " " for c in text)


def export(options: Namespace) -> None:
    import msgspec

    encode = msgspec.json.Encoder().encode
    with watching_for_damage(options.index):
        for entry in snapshot_of(Index(options.index)).export():
            sys.stdout.buffer.write(encode(entry) + b"\n")
