"""Crawls a folder served by lighttpd, twice, and compares the result with indexing it directly."""

import argparse
import subprocess
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from servers import free_port

import hayoo
from hayoo.answers.index import snapshot_of
from hayoo.index.build import build_index
from hayoo.index.progress import Progress
from hayoo.index.selection import Request

_CONFIG = """
server.document-root = "{root}"
server.bind = "127.0.0.1"
server.port = {port}
server.modules += ("mod_dirlisting", "mod_accesslog")
dir-listing.activate = "enable"
mimetype.assign = (".html" => "text/html")
accesslog.filename = "{log}"
accesslog.format = "%s %U"
"""


class _CrawlTimer(Progress):
    def __init__(self) -> None:
        self.started = self.ended = time.monotonic()
        self._is_crawling = False

    def stage(self, name: str, total: int = 0, unit: str = "") -> None:
        self._is_crawling = unit == "page"

    def advance(self, amount: int) -> None:
        if self._is_crawling:
            self.ended = time.monotonic()


def crawl(corpus: Path, port: int, work: Path) -> None:
    log, config = work / "access.log", work / "lighttpd.conf"
    log.write_text("")
    config.write_text(_CONFIG.format(root=corpus, port=port, log=log))
    with subprocess.Popen(["lighttpd", "-D", "-f", config], stderr=subprocess.DEVNULL) as server:
        try:
            time.sleep(1)
            timer = _CrawlTimer()
            request = Request([f"http://127.0.0.1:{port}/"], {"delay": 0, "per_host": 4})
            build_index(str(work / "crawled"), request, timer)
        finally:
            server.terminate()
    pages = Counter(line[:3] for line in log.read_text().splitlines() if line.endswith(".html"))
    seconds = timer.ended - timer.started
    rate = (pages["200"] + pages["304"]) / seconds
    print(f"{seconds:.1f} s, {rate:.0f} pages a second, by status: {dict(pages)}")


def entries(index: Path) -> Counter[int]:
    exported = snapshot_of(hayoo.open(index)).export()
    return Counter(hash(repr(entry | {"url": None, "source": None})) for entry in exported)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus.resolve()
    port = free_port()
    with TemporaryDirectory() as scratch:
        work = Path(scratch)
        for _ in range(2):
            crawl(corpus, port, work)
        hayoo.build(corpus, work / "direct")
        crawled, direct = entries(work / "crawled"), entries(work / "direct")
        print(f"{(crawled & direct).total()} entries agree of {(crawled | direct).total()}")


if __name__ == "__main__":
    main()
