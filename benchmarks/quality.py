"""Scores hayoo, and Hoogle if it is given, on the judged Haskell queries."""

import argparse
import json
import re
from collections import defaultdict
from contextlib import ExitStack
from html import unescape
from typing import Any

from servers import HAYOO, QUERIES, Client, read_queries, started

_DECLARED = re.compile(r"<s0>(.*?)</s0>")


def passes(client: Client, case: dict[str, str]) -> bool:
    """Hoogle gives a row for each re-export. Like its page, count equal rows as one hit."""
    hits: dict[tuple[str, str], set[str]] = defaultdict(set)
    rows: list[dict[str, Any]] = json.loads(client.ask(case["query"], 500))
    for row in rows:
        if not row["type"] and (name := _DECLARED.search(row["item"])):
            homes = (row[key].get("name") for key in ("package", "module"))
            hits[row["item"], row["docs"]].update(f"{home}/{unescape(name[1])}" for home in homes)
    best = list(hits.values())[: int(case["top"])]
    return any(labels.intersection(case["answers"].split()) for labels in best)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index")
    parser.add_argument("--hoogle", nargs=2, metavar=("PROGRAM", "DATABASE"))
    options = parser.parse_args()
    servers = [[HAYOO, "serve", "--index", options.index]]
    if options.hoogle:
        program, database = options.hoogle
        servers.append([program, "server", f"--database={database}", "--host=127.0.0.1"])
    with ExitStack() as stack:
        clients = [stack.enter_context(started(server)) for server in servers]
        for path in sorted(QUERIES.glob("*.tsv")):
            cases = read_queries(path)
            counts = [sum(passes(client, case) for case in cases) for client in clients]
            print(f"{path.name:14}", *(f"{count:4}/{len(cases)}" for count in counts))


if __name__ == "__main__":
    main()
