"""The processor time that one request has used, though others share its thread."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import thread_time

# A call to another machine counts as this much, so that a limit of time also limits those.
_CALL_SECONDS = 0.002
_of_others = ContextVar("of_others", default=0.0)


def own_seconds() -> float:
    return thread_time() - _of_others.get()


@contextmanager
def waiting() -> Iterator[None]:
    """Under gevent, other requests run while this one waits for the network."""
    started = thread_time()
    try:
        yield
    finally:
        _of_others.set(_of_others.get() + thread_time() - started - _CALL_SECONDS)
