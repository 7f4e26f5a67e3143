"""Times a full build on a Dask cluster of one worker, and of two."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from distributed import LocalCluster
from servers import HAYOO
from speed import report, resources


def seconds_with(workers: int, corpus: Path) -> float:
    shape = {"n_workers": workers, "threads_per_worker": 1, "memory_limit": None}
    with (
        TemporaryDirectory(prefix="hayoo-") as index,
        LocalCluster(host="127.0.0.1", dashboard_address=None, **shape) as cluster,  # type: ignore[no-untyped-call]
    ):
        address = cluster.scheduler_address
        return resources([HAYOO, "index", corpus, "--index", index, "--scheduler", address])[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    report("two workers, and one", "s", [seconds_with(workers, corpus) for workers in (2, 1)])


if __name__ == "__main__":
    main()
