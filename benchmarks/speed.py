"""Measures speed, memory and size, beside Hoogle if it is given. It starts its own servers.

docs/benchmarks.md has the method and the figures.
"""

import argparse
import os
import random
import re
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from itertools import product
from pathlib import Path
from statistics import fmean, median
from string import ascii_lowercase

import psutil
from servers import HAYOO, QUERIES, Client, read_queries, started

PREFIXES = ["".join(letters) for n in (1, 2) for letters in product(ascii_lowercase, repeat=n)]
_COLD_QUERIES = {"name": "foldr", "type": "(a -> b) -> [a] -> [b]"}
_WRK_SCRIPT = """
local prefixes, turn = {%s}, 0
request = function()
  turn = turn %% #prefixes + 1
  return wrk.format("GET", "/?mode=json&count=20&hoogle=" .. prefixes[turn])
end
"""
Words = Sequence[object]


def report(what: str, unit: str, figures: Sequence[float], note: str = "") -> None:
    ratio = " ".join(f"ratio {figures[0] / other:5.2f}" for other in figures[1:])
    print(f"{what:24}", *(f"{figure:9.2f} {unit:3}" for figure in figures), ratio, note, flush=True)


def _environment() -> dict[str, str]:
    """An installed package has its bytecode cached."""
    return {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


def resources(command: Words) -> tuple[float, float]:
    """Run a command, and return its seconds and the peak gigabytes of all its processes."""
    began, peak = time.monotonic(), 0
    quiet = subprocess.DEVNULL
    process = psutil.Popen(list(map(str, command)), stdout=quiet, stderr=quiet, env=_environment())
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        with suppress(psutil.TimeoutExpired):
            if process.wait(0.5):
                sys.exit(f"{command} failed")
    return time.monotonic() - began, peak / 1e9


def in_turn(runs: Sequence[Callable[[str], object]], queries: Sequence[str]) -> list[list[float]]:
    """Give each query to each in turn, so that all meet the same machine. Return milliseconds."""
    times: list[list[float]] = [[] for _ in runs]
    # Whoever follows a slow server finds the processor's caches cold, so the order is drawn.
    pairs, chance = list(zip(runs, times, strict=True)), random.Random(0)
    for query, (run, taken) in ((q, p) for q in queries for p in chance.sample(pairs, len(pairs))):
        began = time.perf_counter()
        run(query)
        taken.append(1000 * (time.perf_counter() - began))
    return times


def latency(clients: Sequence[Client]) -> None:
    classes = defaultdict(list, prefixes=PREFIXES)
    for case in (case for path in sorted(QUERIES.glob("*.tsv")) for case in read_queries(path)):
        kind = "words" if case["group"] == "words" else "names"
        classes["types" if "->" in case["query"] else kind].append(case["query"])
    runs = [client.ask for client in clients]
    in_turn(runs, ["start", "Start -> Up", "start up"])
    for name, queries in classes.items():
        times = in_turn(runs, queries)
        report(
            f"{len(queries)} {name}", "ms", list(map(fmean, times)), f"most {max(times[0]):.0f} ms"
        )
    times = in_turn([lambda query: clients[0].ask(query, 0), *runs[1:]], PREFIXES)
    report("prefixes, for no hits", "ms", list(map(fmean, times)))


def throughput(client: Client, work: Path) -> float:
    (script := work / "prefixes.lua").write_text(_WRK_SCRIPT % ", ".join(map(repr, PREFIXES)))
    command = ["wrk", "-t1", "-c8", "-d10s", "-s", str(script), f"http://{client.address}"]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    if "Non-2xx" in output:
        sys.exit(output)
    return float(re.findall(r"Requests/sec:\s*(\S+)", output)[0])


def runner(*command: object, **variables: str) -> Callable[[str], object]:
    environment = _environment() | variables
    return lambda query: subprocess.run(
        [*map(str, command), query], check=True, capture_output=True, env=environment
    )


def cgi(client: Client, work: Path) -> None:
    runner(HAYOO, "cgi", "install", work, "--server")(f"http://{client.address}")
    script = runner(work / "hayoo.cgi", QUERY_STRING="mode=json&count=20&hoogle=foldr")
    through, direct = map(median, in_turn([script, client.ask], ["foldr"] * 40))
    report("added by the CGI client", "ms", [through - direct])


def update(build: Words, page: Path, name: str) -> float:
    """Return the seconds of a refresh after a function is renamed. Its name is then put back."""
    original = page.read_bytes()
    try:
        page.write_bytes(original.replace(name.encode(), f"{name}Anew".encode()))
        return resources(build)[0]
    finally:
        page.write_bytes(original)
        resources(build)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("corpus", type=Path)
    add("work", type=Path, help="a folder for the indexes")
    add("--hoogle", nargs=2, type=Path, metavar=("PROGRAM", "LISTINGS"))
    add("--larger", type=Path, help="a larger corpus, to compare with in place of Hoogle")
    add("--earlier", type=Path, metavar="HAYOO", help="an earlier release, to compare with too")
    add("--edit", nargs=2, metavar=("PAGE", "NAME"), help="time an update that renames a function")
    add("--reuse", action="store_true", help="search the indexes of an earlier run")
    options = parser.parse_args()
    work: Path = options.work
    work.mkdir(parents=True, exist_ok=True)
    corpora = {
        work / "larger": options.larger,
        work / "index": options.corpus,
        work / "earlier": options.earlier and options.corpus,
    }
    indexes = [index for index, corpus in corpora.items() if corpus]
    hayoos = {index: options.earlier if index.name == "earlier" else HAYOO for index in indexes}
    builds: list[Words] = [[hayoos[i], "index", corpora[i], "--index", i] for i in indexes]
    servers: list[Words] = [[hayoos[i], "serve", "--index", i] for i in indexes]
    searches = [runner(hayoos[i].with_name("hayoo-hoogle"), "--database", i) for i in indexes]
    if options.hoogle:
        (program, listings), database = options.hoogle, f"--database={work / 'peer.hoo'}"
        builds.append([program, "generate", f"--local={listings}", database])
        servers.append([program, "server", database, "--host=127.0.0.1"])
        searches.append(runner(program, database))

    if not options.reuse:
        for index in indexes:
            shutil.rmtree(index, ignore_errors=True)
        seconds, gigabytes = zip(*map(resources, builds), strict=True)
        report("full build", "s", seconds)
        report("its memory", "GB", gigabytes)
        report("nothing changed", "s", [resources(builds[0])[0]])
        if options.hoogle:
            shutil.rmtree(listed := work / "listed", ignore_errors=True)
            from_listings = resources([HAYOO, "index", listings, "--index", listed])[0]
            report("full build from listings", "s", [from_listings, seconds[-1]])
        if options.edit:
            for index, build, whole in zip(indexes, builds, seconds, strict=False):
                corpus = options.larger / "copy0" if index.name == "larger" else options.corpus
                page = corpus / options.edit[0]
                report(
                    f"update of {index.name}", "s", [update(build, page, options.edit[1]), whole]
                )
    files = [[*max(index.glob("generations/*")).rglob("*")] for index in indexes]
    files += [[work / "peer.hoo"]] * bool(options.hoogle)
    needed = [[path for path in paths if path.name != "state.json"] for paths in files]
    report("files for a replica", "MB", [sum(map(os.path.getsize, n)) / 1e6 for n in needed])
    for kind, query in _COLD_QUERIES.items():
        report(f"cold command, a {kind}", "ms", list(map(median, in_turn(searches, [query] * 21))))
    with ExitStack() as stack:
        clients = [stack.enter_context(started(server)) for server in servers]
        latency(clients)
        cgi(clients[0], work)
        report("prefixes a second", "", [throughput(client, work) for client in clients])


if __name__ == "__main__":
    main()
