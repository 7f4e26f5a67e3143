"""Measures hayoo beside a running Hoogle. docs/benchmarks.md has the method and the figures."""

import argparse
import csv
import json
import re
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from html import unescape
from http.client import HTTPConnection
from itertools import product
from pathlib import Path
from statistics import fmean
from string import ascii_lowercase
from typing import Any
from urllib.parse import urlencode, urlsplit

import psutil

QUERIES = Path(__file__).parent / "queries"
_DECLARED = re.compile(r"<s0>(.*?)</s0>")


class Server:
    def __init__(self, url: str) -> None:
        self._address = urlsplit(url).netloc
        self._connection = HTTPConnection(self._address, timeout=60)

    def ask(self, query: str, count: int) -> bytes:
        arguments = urlencode({"mode": "json", "hoogle": query, "count": count})
        self._connection.request("GET", f"/?{arguments}")
        reply = self._connection.getresponse()
        body = reply.read()
        if reply.status != 200:
            sys.exit(f"{self._address} answered {query!r} with {reply.status}")
        return body


def read_queries(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def passes(server: Server, case: dict[str, str]) -> bool:
    """Hoogle gives a row for each re-export. Like its page, count equal rows as one hit."""
    hits: dict[tuple[str, str], set[str]] = defaultdict(set)
    rows: list[dict[str, Any]] = json.loads(server.ask(case["query"], 500))
    for row in rows:
        if not row["type"] and (name := _DECLARED.search(row["item"])):
            homes = (row[key].get("name") for key in ("package", "module"))
            hits[row["item"], row["docs"]].update(f"{home}/{unescape(name[1])}" for home in homes)
    best = list(hits.values())[: int(case["top"])]
    return any(labels.intersection(case["answers"].split()) for labels in best)


def quality(urls: Sequence[str], files: Sequence[Path]) -> None:
    for path in files:
        cases = read_queries(path)
        counts = [sum(passes(server, case) for case in cases) for server in map(Server, urls)]
        print(f"{path.name:14}", *(f"{count:4}/{len(cases)}" for count in counts))


def latency(urls: Sequence[str], files: Sequence[Path]) -> None:
    """Send each query once, to each server in turn, so that both meet the same machine."""
    classes = defaultdict(list)
    classes["prefixes"] = ["".join(p) for n in (1, 2) for p in product(ascii_lowercase, repeat=n)]
    for case in (case for path in files for case in read_queries(path)):
        kind = "words" if case["group"] == "words" else "names"
        classes["types" if "->" in case["query"] else kind].append(case["query"])
    servers = [Server(url) for url in urls]
    for server, query in product(servers, ("start", "Start -> Up", "start up")):
        server.ask(query, 20)
    # The floor: hayoo is asked for no hits, and Hoogle works as usual in between.
    for name, queries in (*classes.items(), ("no hits", classes["prefixes"])):
        times: list[list[float]] = [[] for _ in servers]
        for query, (server, taken) in product(queries, zip(servers, times, strict=True)):
            started = time.perf_counter()
            server.ask(query, 0 if name == "no hits" and server is servers[0] else 20)
            taken.append(1000 * (time.perf_counter() - started))
        columns = (f"mean {fmean(taken):7.2f} max {max(taken):7.2f} ms" for taken in times)
        ratio = f"ratio {fmean(times[0]) / fmean(times[1]):.2f}" if len(times) > 1 else ""
        print(f"{name:9}{len(queries):4}", *columns, ratio, sep="  ")


def resources(command: Sequence[str]) -> None:
    """Run a command, and give its time and the peak memory of all its processes together."""
    started, peak = time.monotonic(), 0
    process = psutil.Popen(list(command), stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        with suppress(psutil.TimeoutExpired):
            process.wait(0.5)
    print(f"{time.monotonic() - started:.1f} s, {peak / 1e9:.2f} GB, exit {process.returncode}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="what", required=True)
    for name in ("quality", "latency"):
        command = commands.add_parser(name)
        command.add_argument("urls", nargs="+", help="hayoo's, then Hoogle's")
        command.add_argument(
            "--queries", nargs="+", type=Path, default=sorted(QUERIES.glob("*.tsv"))
        )
    commands.add_parser("resources").add_argument("command", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    if options.what == "resources":
        resources(options.command)
    else:
        (quality if options.what == "quality" else latency)(options.urls, options.queries)


if __name__ == "__main__":
    main()
