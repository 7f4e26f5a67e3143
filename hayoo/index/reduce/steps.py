"""The reduce half of a build: parts become the files of a generation."""

import shutil
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec

from hayoo.index.config import Config
from hayoo.index.format.integrity import is_whole, list_files
from hayoo.index.format.store import REVISION
from hayoo.index.publish import plan_of
from hayoo.index.reduce.amend import amend
from hayoo.index.reduce.carry import assign_text_ids, is_worth_carrying
from hayoo.index.reduce.plan import Layout, NotAmendableError, Plan
from hayoo.index.reduce.planner import make_plan
from hayoo.index.reduce.write_ancestors import write_ancestors
from hayoo.index.reduce.write_citations import write_citations
from hayoo.index.reduce.write_definitions import write_definitions
from hayoo.index.reduce.write_text import write_text
from hayoo.index.reduce.write_types import write_types
from hayoo.index.workers import Runner

# Each returns what it has to add to the settings, its `counts` among them.
Writer = Callable[[Plan, Config, Path], dict[str, Any]]
# The slowest first.
_WRITERS = (write_text, write_types, write_definitions, write_citations, write_ancestors)


def reduce_parts(
    layout: Layout,
    config: Config,
    folder: Path,
    base: Path | None,
    runner: Runner,
) -> dict[str, int]:
    """Fill `folder` and return its counts. `base` is a generation with the same settings."""
    plan, base = plan_of(folder), base if base and is_whole(str(plan_of(base))) else None
    if base and (amended := _amended(layout, config, base, folder)):
        return amended
    plan.mkdir(parents=True)
    list(runner.run(_plan, [(layout, config, base, folder)]))
    counts: dict[str, int] = {}
    settings = {
        "revision": REVISION,
        "built": int(time.time()),
        "contexts": config.contexts,
        "ranking": config.ranking,
    }
    for _, added in sorted(runner.run(_write, [(w, plan, config, folder) for w in _WRITERS])):
        counts = added.pop("counts", {}) | counts
        settings |= added
    if is_worth_carrying(counts["definitions"] + counts["instances"]):
        for name in ("declarations", "fields", "citing"):
            (plan / name).unlink()
        list_files(str(plan))
    else:
        shutil.rmtree(plan)
    (folder / "settings.json").write_bytes(msgspec.json.encode(settings | {"counts": counts}))
    return counts


def _amended(layout: Layout, config: Config, base: Path, folder: Path) -> dict[str, int] | None:
    plans = plan_of(base), plan_of(folder)
    try:
        counts = amend(layout, config, base, plans, folder)
    # The earlier part may have been damaged, and cleared away.
    except (NotAmendableError, FileNotFoundError):
        shutil.rmtree(plans[1], ignore_errors=True)
        shutil.rmtree(folder)
        folder.mkdir()
        return None
    list_files(str(plans[1]))
    return counts


def _plan(layout: Layout, config: Config, base: Path | None, folder: Path) -> None:
    plan = make_plan(layout, config.ranking)
    assign_text_ids(plan, base, folder)
    plan.write(plan_of(folder))


def _write(writer: Writer, plan: Path, config: Config, folder: Path) -> dict[str, Any]:
    return writer(Plan(plan), config, folder)
