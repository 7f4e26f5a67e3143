"""Runs a SolrCloud of two nodes on loopback, until it is interrupted. It is for trials only."""

import argparse
import os
import shutil
import signal
import subprocess
import time
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import urllib3
from servers import free_port

_PATIENCE_SECONDS = 180


class Cluster:
    def __init__(self, solr: Path, work: Path, ports: list[int], heap: str = "1g") -> None:
        """`solr` is the program. A JDK beside it is preferred to the one on the PATH."""
        self._home = solr.resolve().parents[1]
        self._work, self._ports, self._heap = work, ports, heap
        self._path = os.pathsep.join([str(solr.absolute().parent), os.environ["PATH"]])
        self._zookeeper = free_port()
        self._processes: dict[str, subprocess.Popen[bytes]] = {}
        self.urls = [f"http://127.0.0.1:{port}/solr" for port in ports]

    def start(self) -> None:
        """ZooKeeper has a process of its own, so that either node can be killed."""
        settings = self._work / "zoo.cfg"
        settings.write_text(
            f"dataDir={self._work}/zookeeper\nclientPort={self._zookeeper}\n"
            "clientPortAddress=127.0.0.1\nadmin.enableServer=false\n"
            # A node that dies is then given up after six seconds.
            "tickTime=1000\nmaxSessionTimeout=6000\n"
        )
        server = self._home / "server"
        libraries = f"{server}/solr-webapp/webapp/WEB-INF/lib/*:{server}/lib/ext/*"
        main = "org.apache.zookeeper.server.ZooKeeperServerMain"
        self._run("zookeeper", ["java", "-Xmx128m", "-cp", libraries, main, settings], {})
        self.revive()

    def revive(self) -> None:
        """Start each node that is not running, and wait until every replica is active."""
        for url, port in zip(self.urls, self._ports, strict=True):
            if url not in self._processes:
                self._start_node(url, port)
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not all(map(self._is_healthy, self.urls)):
            has_ended = any(process.poll() is not None for process in self._processes.values())
            if has_ended or time.monotonic() > deadline:
                raise RuntimeError(
                    f"Solr did not start: {(self._work / 'log').read_text()[-3000:]}"
                )
            time.sleep(0.3)

    def _start_node(self, url: str, port: int) -> None:
        (folder := self._work / str(port)).mkdir(exist_ok=True)
        shutil.copy(self._home / "server/solr/solr.xml", folder)
        variables = {
            "ZK_HOST": f"127.0.0.1:{self._zookeeper}",
            "SOLR_HOME": str(folder),
            "SOLR_LOGS_DIR": str(folder / "logs"),
            "SOLR_PID_DIR": str(folder),
            "SOLR_PORT_LISTEN": str(port),
            "STOP_PORT": str(free_port()),
            "SOLR_HOST_ADVERTISE": "127.0.0.1",
            "SOLR_HOST_BIND": "127.0.0.1",
            "SOLR_HEAP": self._heap,
            "SOLR_LOGS_REQUESTLOG_ENABLED": "false",
            "SOLR_OPTS": "-Dsolr.max.booleanClauses=65536 -Dsolr.log.level=WARN",
        }
        self._run(url, [self._home / "bin/solr", "start", "-f", "--force"], variables)

    def _run(self, name: str, command: list[object], variables: dict[str, str]) -> None:
        environment = os.environ | {"PATH": self._path} | variables
        environment.pop("JAVA_HOME", None)
        with (self._work / "log").open("a") as log:
            self._processes[name] = subprocess.Popen(
                list(map(str, command)),
                env=environment,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def _is_healthy(self, url: str) -> bool:
        with suppress(urllib3.exceptions.HTTPError, ValueError, KeyError):
            address = f"{url}/admin/collections?action=CLUSTERSTATUS"
            status = urllib3.request("GET", address, retries=False).json()["cluster"]
            are_active = all(c["health"] == "GREEN" for c in status["collections"].values())
            return are_active and len(status["live_nodes"]) == len(self.urls)
        return False

    def kill(self, url: str) -> None:
        process = self._processes.pop(url)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def close(self) -> None:
        for name in list(self._processes):
            self.kill(name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("solr", type=Path, help="the program bin/solr, of Solr 10")
    parser.add_argument("--ports", type=int, nargs="+", default=[8983, 8984])
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        suppress(KeyboardInterrupt),
        TemporaryDirectory(prefix="hayoo-solr-") as work,
        closing(Cluster(options.solr, Path(work), options.ports)) as cluster,
    ):
        cluster.start()
        print(f"Solr is at {','.join(cluster.urls)}. Ctrl-C stops it.", flush=True)
        signal.pause()


if __name__ == "__main__":
    main()
