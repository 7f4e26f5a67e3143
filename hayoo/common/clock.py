"""The processor time that one request has used, though others share its thread."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import thread_time

# A pause counts as this much, so that a limit of time also limits the calls to another machine.
_PAUSE_SECONDS = 0.002
_left_out = ContextVar("left_out", default=0.0)


def own_seconds() -> float:
    return thread_time() - _left_out.get()


@contextmanager
def paused() -> Iterator[None]:
    """For work that all requests share, and for waiting: under gevent, others run meanwhile."""
    before = own_seconds()
    try:
        yield
    finally:
        _left_out.set(thread_time() - before - _PAUSE_SECONDS)
