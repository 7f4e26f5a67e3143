"""Runs the map and reduce functions, on several cores where that pays."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from hayoo.errors import HayooError

Result = TypeVar("Result")


class Progress:
    """Hears how a build is going. This one keeps quiet."""

    def stage(self, name: str, total: int = 0, unit: str = "") -> None:
        pass

    def advance(self, amount: int) -> None:
        pass


def run_all(
    function: Callable[..., Result], calls: Sequence[tuple[Any, ...]], jobs: int
) -> Iterator[tuple[int, Result]]:
    """Yield the position and result of each call as it finishes. With no jobs, run them here."""
    if not jobs or not calls:
        yield from enumerate(function(*arguments) for arguments in calls)
        return
    # Forking lets a script call `hayoo.build` without a `__main__` guard.
    context = multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(min(jobs, len(calls)), context, initializer=_start_worker)
    try:
        futures = {pool.submit(function, *arguments): n for n, arguments in enumerate(calls)}
        for future in as_completed(futures):
            yield futures[future], future.result()
    except BrokenProcessPool as error:
        raise HayooError(
            "A worker was killed, perhaps for lack of memory. Try again with --jobs 1."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    # Builds make millions of objects and next to no cycles.
    gc.set_threshold(1_000_000, 50, 100)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A worker that outlived a killed build would hold the index's lock for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
