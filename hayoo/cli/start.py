"""The installed commands. Editors run a search on each keystroke, so it starts and ends quickly."""

import gc
import os
import sys
from collections.abc import Callable
from importlib import import_module


def hayoo() -> int:
    return _run("main", is_search=sys.argv[1:2] in (["search"], ["show"]))


def hayoo_hoogle() -> int:
    return _run("hoogle", is_search=sys.argv[1:2] != ["server"])


def _run(module: str, is_search: bool) -> int:
    """Collecting garbage during the imports, and freeing all at the end, takes a fifth of one."""
    if is_search:
        gc.disable()
    main: Callable[[], int] = import_module(f"hayoo.cli.{module}").main
    status = main()
    if is_search and not status:
        # `guarded` has flushed the output.
        os._exit(0)
    return status
