"""The start page and the help."""

import time
from datetime import UTC, datetime
from typing import Any
from weakref import WeakKeyDictionary

from flask import Blueprint

from hayoo.answers import examples
from hayoo.answers.advice import Offer
from hayoo.answers.snapshot import Snapshot
from hayoo.common.naming import age
from hayoo.web.context import service
from hayoo.web.templates import render_template

guide = Blueprint("guide", __name__)

# The values are only text, so they do not keep their snapshots alive.
_examples: WeakKeyDictionary[Snapshot, list[Offer]] = WeakKeyDictionary()
_syntax: WeakKeyDictionary[Snapshot, dict[str, list[examples.Row]]] = WeakKeyDictionary()


def overview(snapshot: Snapshot) -> dict[str, Any]:
    generation = snapshot.generation
    if snapshot not in _examples:
        _examples[snapshot] = examples.examples(snapshot)
    ranked = sorted(range(len(generation.site_ranks)), key=lambda n: -generation.site_ranks[n])
    built = generation.settings["built"]
    return {
        "counts": generation.settings["counts"],
        "built": datetime.fromtimestamp(built, UTC),
        "age": age(time.time() - built),
        "examples": _examples[snapshot],
        "sites": [
            generation.site(number) for number in ranked[:12] if generation.site(number).is_current
        ],
    }


@guide.get("/help")
def manual() -> str:
    snapshot = service().snapshot()
    if snapshot not in _syntax:
        _syntax[snapshot] = examples.syntax(snapshot)
    return render_template(
        "help.html",
        syntax=_syntax[snapshot],
        contexts=snapshot.text.contexts,
        kinds=examples.kinds(snapshot),
    )
