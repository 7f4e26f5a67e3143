"""Makes a command say that its index is damaged, however the damage shows."""

import _thread
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr

from hayoo.common.errors import IndexUnavailableError
from hayoo.index.format.integrity import blaming_damage, verify
from hayoo.index.format.store import current_generation

# A command that runs for longer may be going round in a damaged file.
_PATIENCE_SECONDS = 2


@contextmanager
def watching_for_damage(index: str) -> Iterator[None]:
    folder = current_generation(index)
    # Importing `threading` would slow every search.
    running = _thread.allocate_lock()
    with _without_panic_output(), blaming_damage(index, folder), running:
        _thread.start_new_thread(_exit_if_damaged, (index, folder, running))
        yield


def _exit_if_damaged(index: str, folder: str, running: _thread.LockType) -> None:
    if running.acquire(timeout=_PATIENCE_SECONDS):
        return
    try:
        verify(index, folder)
    except IndexUnavailableError as error:
        # Otherwise a build has removed it, and the command's open files are still good.
        if os.path.isdir(folder) and folder == current_generation(index):
            print(f"hayoo: {error}", file=sys.stderr, flush=True)
            os._exit(1)


@contextmanager
def _without_panic_output() -> Iterator[None]:
    """tantivy prints a panic before it raises it. The exception has the same text."""
    # An editor may have closed it, and a caller in Python may have replaced it.
    if sys.stderr is None or sys.stderr is not sys.__stderr__:
        yield
        return
    with (
        open(os.dup(2), "w", buffering=1, errors="backslashreplace") as ours,
        open(os.devnull, "w") as nowhere,
        redirect_stderr(ours),
    ):
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(ours.fileno(), 2)
