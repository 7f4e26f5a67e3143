"""Runs the map and reduce functions in worker processes, so that a failure costs only its own work.

A function may call `working_on` before each item. If its worker hangs or dies there, the function
is run again on a new worker, and `working_on` then tells it to pass that item over.
"""

import gc
import os
import pickle
import resource
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from multiprocessing.connection import Connection, Pipe, wait
from typing import Any, Generic, Protocol, TypeVar

from hayoo.common import limits
from hayoo.common.errors import HayooError, PageError

Result = TypeVar("Result")
Calls = Sequence[tuple[Any, ...]]
_START = f"from {__name__} import Connection, _serve; _serve(Connection({{}}), {{}})"
# In a worker: the way to its parent, and why each item that it must pass over failed.
_parent: Connection | None = None
_failures: dict[str, tuple[str, str]] = {}


class Runner(Protocol):
    def run(self, function: Callable[..., Result], calls: Calls) -> Iterator[tuple[int, Result]]:
        """Yield the position and result of each call as it finishes."""


class InPlace:
    def run(self, function: Callable[..., Result], calls: Calls) -> Iterator[tuple[int, Result]]:
        return enumerate(function(*arguments) for arguments in calls)


class Shared(Generic[Result]):
    """An argument of many calls. It is pickled once, and each worker unpickles it once."""

    def __init__(self, value: Result) -> None:
        self.value = value

    @cached_property
    def _pickled(self) -> bytes:
        return pickle.dumps(self.value)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self._pickled,)


@lru_cache(maxsize=1)
def _unpickled(pickled: bytes) -> Shared[Any]:
    shared = Shared(pickle.loads(pickled))
    shared._pickled = pickled
    return shared


def working_on(item: str | None) -> None:
    """Start the clock and the memory limit for one page, or stop them."""
    if item in _failures:
        raise PageError(*_failures[item or ""])
    if _parent is not None:
        _parent.send(("at", item))
        # The signal's default action ends even a worker that is stuck inside a C library.
        signal.alarm(limits.PAGE_SECONDS if item else 0)
        _, hard = resource.getrlimit(resource.RLIMIT_DATA)
        wanted = limits.PAGE_MEMORY_BYTES if hard < 0 else min(limits.PAGE_MEMORY_BYTES, hard)
        with suppress(ValueError):  # macOS takes no such limit.
            resource.setrlimit(resource.RLIMIT_DATA, (wanted if item else hard, hard))


class _Task:
    def __init__(self, number: int, call: tuple[Callable[..., Any], tuple[Any, ...]]) -> None:
        self.number, self.call = number, call
        self.item: str | None = None
        self.since = 0.0
        self.deaths: Counter[str | None] = Counter()
        self.failures: dict[str, tuple[str, str]] = {}

    def note_death(self) -> None:
        """One death may be someone else's doing. A second at the same place is not."""
        self.deaths[self.item] += 1
        if self.item and time.monotonic() - self.since > limits.PAGE_SECONDS - 1:
            limit = f"the limit is {limits.PAGE_SECONDS} s"
            self.failures[self.item] = "page that takes too long", limit
        elif self.item and self.deaths[self.item] > 1:
            self.failures[self.item] = "page that exhausts its worker", ""
        elif self.deaths[self.item] > 1:
            raise HayooError("A worker was killed, perhaps for lack of memory. Try --jobs 1.")
        self.item = None


class _Worker:
    def __init__(self, may_fork: bool) -> None:
        self.connection, theirs = Pipe()
        self.task: _Task | None = None
        self._process = None
        if not may_fork:
            command = [sys.executable, "-P", "-c", _START.format(theirs.fileno(), os.getpid())]
            environment = os.environ | {
                "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))
            }
            self._process = subprocess.Popen(command, pass_fds=[theirs.fileno()], env=environment)
        parent = os.getpid()
        self._pid = self._process.pid if self._process else os.fork()
        if not self._pid:
            try:
                _serve(theirs, parent)
            finally:
                os._exit(1)
        theirs.close()

    def stop(self) -> None:
        self.connection.close()
        # In a program that ignores SIGCHLD, the system has seen to it already.
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(self._pid, signal.SIGKILL)
            if self._process:
                self._process.wait()
            else:
                os.waitpid(self._pid, 0)


class Pool:
    """Unlike multiprocessing's, it needs no `__main__` guard and outlives any of its workers."""

    def __init__(self, width: int, is_lasting: bool = False) -> None:
        """A lasting pool keeps its workers from one run to the next."""
        self._width, self._is_lasting = width, is_lasting
        self._workers: list[_Worker] = []

    def run(self, function: Callable[..., Result], calls: Calls) -> Iterator[tuple[int, Result]]:
        waiting = deque(_Task(number, (function, call)) for number, call in enumerate(calls))
        try:
            while waiting or any(worker.task for worker in self._workers):
                self._hand_out(waiting)
                busy = {worker.connection: worker for worker in self._workers if worker.task}
                ready = wait(list(busy))
                for worker in (w for connection, w in busy.items() if connection in ready):
                    yield from self._hear(worker, waiting)
        finally:
            for worker in [w for w in self._workers if w.task or not self._is_lasting]:
                self._dismiss(worker)

    def _hand_out(self, waiting: deque[_Task]) -> None:
        idle = [worker for worker in self._workers if not worker.task]
        while waiting and (idle or len(self._workers) < self._width):
            if not idle:
                # A fork would inherit whatever locks the other threads hold.
                idle.append(_Worker(may_fork=threading.active_count() == 1))
                self._workers += idle
            worker = idle.pop()
            worker.task = waiting.popleft()
            # If it has died meanwhile, reading from it will say so.
            with suppress(ConnectionError):
                worker.connection.send((*worker.task.call, worker.task.failures))
        # Their memory is of more use to the ones that are still at work.
        for worker in () if self._is_lasting else idle:
            self._dismiss(worker)

    def _dismiss(self, worker: _Worker) -> None:
        self._workers.remove(worker)
        worker.stop()

    def _hear(self, worker: _Worker, waiting: deque[_Task]) -> Iterator[tuple[int, Any]]:
        task = worker.task
        assert task is not None
        try:
            what, content = worker.connection.recv()
        except (EOFError, OSError):
            self._dismiss(worker)
            task.note_death()
            waiting.appendleft(task)
            return
        if what == "at":
            task.item, task.since = content, time.monotonic()
            return
        worker.task = None
        if what == "error":
            raise content
        yield task.number, content


def _serve(connection: Connection, parent: int) -> None:
    global _parent, _failures
    _parent = connection
    # Builds make millions of objects and next to no cycles.
    gc.freeze()
    gc.set_threshold(1_000_000, 50, 100)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()
    while True:
        try:
            function, arguments, _failures = connection.recv()
        except EOFError:
            return
        try:
            reply = "result", function(*arguments)
        except MemoryError:
            # Its libraries may be in any state now, so another worker takes over.
            return
        except (HayooError, OSError, ValueError) as error:
            error.add_note(f"In a worker:\n{traceback.format_exc()}")
            reply = "error", error
        except Exception:
            # Not every error can be pickled.
            reply = "error", RuntimeError(traceback.format_exc())
        working_on(None)
        connection.send(reply)


def _exit_with(parent: int) -> None:
    """A worker that outlived a killed build would hold the index's lock for ever."""
    while os.getppid() == parent:
        time.sleep(0.1)
    os._exit(1)
