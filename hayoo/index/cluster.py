"""Runs the map and reduce functions on a Dask cluster. They exchange only the names of files."""

import logging
import os
import queue
import re
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from typing import Any

from hayoo import __version__
from hayoo.common.errors import HayooError
from hayoo.index.workers import Calls, Pool, Result

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 60
_CHECK_SECONDS = 5
_own = threading.local()


class Cluster:
    def __init__(self, address: str, index: Path) -> None:
        try:
            import distributed
        except ImportError as error:
            raise HayooError("--scheduler needs Dask: pip install 'hayoo[dask]'") from error
        if not re.fullmatch(r"(?:(?:tcp|tls)://)?[^/\s]+:\d{1,5}/?", address):
            raise HayooError(
                f"'{address}' is no scheduler's address. Give one like tcp://host:8786."
            )
        self._dask: Any = distributed
        # It logs a traceback for each failure that it then raises.
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        try:
            self._client = self._dask.Client(
                address, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise HayooError(f"No Dask scheduler answers at {address}: {error}") from error
        try:
            self._check_workers(index)
        except BaseException:
            self.close()
            raise

    def _wait_for_worker(self) -> None:
        try:
            self._client.wait_for_workers(1, _WORKER_SECONDS)
        except TimeoutError as error:
            raise HayooError("The scheduler has no workers. Start one: dask worker") from error

    def _check_workers(self, index: Path) -> None:
        self._wait_for_worker()
        probe = index / f"probe-{os.urandom(8).hex()}"
        probe.touch()
        try:
            found = self._client.run(_describe, str(probe), on_error="return")
        finally:
            probe.unlink()
        for worker, facts in found.items():
            if isinstance(facts, Exception) or facts[0] != __version__:
                raise HayooError(f"The worker {worker} needs hayoo {__version__} installed.")
            if not facts[1]:
                raise HayooError(f"The worker {worker} cannot see {index}. Use shared storage.")

    def run(self, function: Callable[..., Result], calls: Calls) -> Iterator[tuple[int, Result]]:
        from distributed.comm.core import CommClosedError

        futures = {
            self._client.submit(_run_apart, function, call, pure=False, priority=-number): number
            for number, call in enumerate(_Opaque(call) for call in calls)
        }
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        for future in futures:
            future.add_done_callback(finished.put)
        try:
            while futures:
                try:
                    future = finished.get(timeout=_CHECK_SECONDS)
                except queue.Empty:
                    self._wait_for_worker()
                else:
                    yield futures.pop(future), future.result()
        except (self._dask.KilledWorker, CancelledError, CommClosedError) as error:
            raise HayooError(
                f"The cluster failed ({error}). The same command goes on from here."
            ) from error
        finally:
            with suppress(OSError):
                self._client.cancel(list(futures))

    def close(self) -> None:
        self._client.close()


class _Opaque:
    """Dask would search every list and tuple in an argument for tasks of its own."""

    def __init__(self, arguments: tuple[Any, ...]) -> None:
        self.arguments = arguments


def _describe(probe: str) -> tuple[str, bool]:
    return __version__, os.path.exists(probe)


def _run_apart(function: Callable[..., Result], call: _Opaque) -> Result:
    """A process of its own keeps a page that hangs, or eats memory, from costing the worker."""
    if not hasattr(_own, "pool"):
        _own.pool = Pool(1, is_lasting=True)
    pool: Pool = _own.pool
    ((_, result),) = pool.run(function, [call.arguments])
    return result
