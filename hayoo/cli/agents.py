"""`hayoo mcp`."""

import os
import subprocess
import sys
from argparse import Namespace
from contextlib import suppress
from tempfile import TemporaryFile

import anyio

from hayoo.agents.tools import Opener, make_server
from hayoo.answers.index import Index, snapshot_of
from hayoo.answers.snapshot import Snapshot
from hayoo.common.errors import HayooError, SourceError
from hayoo.index.format.store import MANIFEST, default_index, project_index, usual_index
from hayoo.sources.projects import project_around

# Clients give up on a call after about a minute.
_PATIENCE_SECONDS = 40
_RUN_HAYOO = "import sys; from hayoo.cli.main import main; sys.exit(main())"
_QUOTED_CHARACTERS = 600


def mcp(options: Namespace) -> None:
    if options.solr:
        make_server(_on_solr(options.solr)).run()
    else:
        make_server(_ProjectIndex(options.index or os.environ.get("HAYOO_INDEX")).opened).run()


def _on_solr(urls: str) -> Opener:
    from hayoo.answers.solr_index import SolrIndex

    index = SolrIndex(urls)

    async def opened() -> tuple[Snapshot, None]:
        return snapshot_of(index), None

    return opened


class _ProjectIndex:
    """The index that is named, or else the project's. If that is missing, it is built."""

    def __init__(self, named: str | None) -> None:
        self._index: Index | None = None
        self._build: subprocess.Popen[bytes] | None = None
        self._path, project = named or default_index(), ""
        with suppress(SourceError):
            project = str(project_around())
        # The usual index knows nothing of this project's versions.
        if project and not named and self._path == usual_index():
            self._path = project_index(project)
        if project and not os.path.exists(os.path.join(self._path, MANIFEST)):
            self._start_build()

    def _start_build(self) -> None:
        # Standard input and output carry the protocol. With -P, the project's code is not imported.
        self._log = TemporaryFile()  # noqa: SIM115
        command = [sys.executable, "-P", "-c", _RUN_HAYOO, "init", f"--index={self._path}"]
        self._build = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=self._log, stderr=self._log
        )

    async def opened(self) -> tuple[Snapshot, None]:
        if self._build:
            await self._wait_for(self._build)
        self._index = self._index or Index(self._path)
        return snapshot_of(self._index), None

    async def _wait_for(self, build: subprocess.Popen[bytes]) -> None:
        with anyio.move_on_after(_PATIENCE_SECONDS):
            while build.poll() is None:
                await anyio.sleep(0.1)
        if build.poll() is None:
            raise HayooError("The project is being indexed for the first time. Call again soon.")
        if build.returncode and not os.path.exists(os.path.join(self._path, MANIFEST)):
            self._log.seek(0)
            said = self._log.read().decode(errors="replace")[-_QUOTED_CHARACTERS:]
            raise HayooError(f"`hayoo init` failed. Mend the cause, and run it again:\n{said}")
