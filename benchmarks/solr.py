"""Measures an index on SolrCloud beside the embedded one, and then kills nodes and publishes.

It starts its own cluster. A count whose name starts with WRONG makes the exit code 1.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from urllib.parse import quote

import urllib3
from quality import passes
from questions import scores
from servers import HAYOO, QUERIES, Client, free_port, read_queries, started
from solr_cluster import Cluster
from speed import latency, report, throughput

import hayoo
from hayoo.answers.index import snapshot_of
from hayoo.answers.solr_index import SolrIndex
from hayoo.index.solr.client import Solr

_QUERIES = ("s", "size", "a -> Int", "the first element of a list", "is:package", "wiegh")
_CLIENTS = 4
Counts = Counter[str]


def publishing(index: Path, url: str, shards: int) -> list[str]:
    shape = [f"--shards={shards}", "--replicas=2"]
    return [str(HAYOO), "index", f"--index={index}", f"--solr={url}", *shape]


@contextmanager
def under_load(client: Client, counts: Counts) -> Iterator[None]:
    """Every answer must be the one that was given before."""

    def ask(query: str) -> object:
        address = f"http://{client.address}/api/search?q={quote(query)}&fields=address"
        reply = urllib3.request("GET", address, retries=False, timeout=60)
        return json.loads(reply.data) if reply.status == 200 else None

    def keep_asking() -> Counts:
        own = Counts()
        for query in cycle(_QUERIES):
            if is_over.is_set():
                break
            if (answer := ask(query)) is None:
                own["WRONG: failed requests"] += 1
            else:
                own["right answers" if answer == expected[query] else "WRONG: other answers"] += 1
        return own

    is_over, expected = Event(), {query: ask(query) for query in _QUERIES}
    with ThreadPoolExecutor(_CLIENTS) as pool:
        askers = [pool.submit(keep_asking) for _ in range(_CLIENTS)]
        try:
            yield
        finally:
            is_over.set()
        for asker in askers:
            counts.update(asker.result())


def kill_publishes(index: Path, url: str, delays: Sequence[float]) -> Counts:
    """Each is killed so many seconds after it has begun its collection."""
    solr, counts = Solr(url), Counts()
    before = solr.published()

    def begun() -> set[str]:
        return set(solr.ask("admin/configs", [("action", "LIST")])["configSets"])

    for delay in delays:
        earlier = begun()
        # Another number of shards makes it publish the same generation again.
        with subprocess.Popen(publishing(index, url, 3), stderr=subprocess.DEVNULL) as publish:
            while publish.poll() is None and begun() <= earlier:
                time.sleep(0.05)
            time.sleep(delay)
            publish.kill()
        is_kept = publish.returncode < 0 and solr.published() == before
        counts["killed publishes" if is_kept else "WRONG: a publish ended before its kill"] += 1
    return counts


def kill_nodes(cluster: Cluster, seconds: float) -> Counts:
    for url in cluster.urls:
        cluster.kill(url)
        time.sleep(seconds)
        cluster.revive()
    return Counts({"killed nodes": len(cluster.urls)})


def _judged(index: Path, url: str, clients: list[Client]) -> None:
    for path in sorted(QUERIES.glob("*.tsv")):
        cases = read_queries(path)
        print(path.name, *(sum(passes(each, case) for case in cases) for each in clients))
    for opened in (SolrIndex(url), hayoo.open(index)):
        print(scores(snapshot_of(opened), read_queries(QUERIES / "questions/haskell.tsv")))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("solr", type=Path, help="the program bin/solr")
    parser.add_argument("index", type=Path, help="an index of the corpus, with its sources")
    options, counts = parser.parse_args(), Counts()
    with (
        TemporaryDirectory(prefix="hayoo-solr-") as work,
        closing(Cluster(options.solr, Path(work), [free_port(), free_port()])) as cluster,
    ):
        os.environ["XDG_CACHE_HOME"] = f"{work}/cache"
        cluster.start()
        # Only one node is named, so the server must find the other by itself.
        url, began = cluster.urls[0], time.monotonic()
        subprocess.run(publishing(options.index, url, 2), check=True, capture_output=True)
        report("publishing", "s", [time.monotonic() - began])
        with (
            started([HAYOO, "serve", "--solr", url]) as remote,
            started([HAYOO, "serve", "--index", options.index]) as embedded,
        ):
            for what, pattern in (
                ("one copy in Solr", "*/*_shard*/data/index"),
                ("fetched", "cache"),
            ):
                files = [p for folder in Path(work).glob(pattern) for p in folder.rglob("*")]
                copies = 1 if what == "fetched" else 2
                report(what, "MB", [sum(path.stat().st_size for path in files) / copies / 1e6])
            _judged(options.index, url, [remote, embedded])
            # Java compiles only what has run often.
            throughput(remote, Path(work))
        # New servers have none of these queries' terms or records at hand.
        with (
            started([HAYOO, "serve", "--solr", url]) as remote,
            started([HAYOO, "serve", "--index", options.index]) as embedded,
        ):
            latency([remote, embedded])
            report("prefixes a second", "", [throughput(c, Path(work)) for c in (remote, embedded)])
            with under_load(remote, counts):
                counts += kill_publishes(options.index, url, [0, 2, 20])
                counts += kill_nodes(cluster, 10)
    print(*(f"{count:8,}  {claim}" for claim, count in counts.items()), sep="\n")
    return int(any(claim.startswith("WRONG") for claim in counts))


if __name__ == "__main__":
    sys.exit(main())
