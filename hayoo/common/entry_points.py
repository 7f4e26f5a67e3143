"""Finds the languages, readers and steps that other packages offer through entry points."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

from hayoo.common.errors import HayooError

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

LANGUAGES, READERS, STEPS = GROUPS = "hayoo.languages", "hayoo.readers", "hayoo.steps"


@cache
def offered(group: str) -> dict[str, "EntryPoint"]:
    # Importing this and scanning would take a third of the time of a search.
    from importlib.metadata import entry_points

    return {point.name.lower(): point for point in sorted(entry_points(group=group), key=str)}


def load(group: str, name: str, prepare: Callable[[Any], Any] = lambda found: found) -> Any:
    """`prepare` is given what the entry point names. It may raise anything if that will not do."""
    point = offered(group)[name]
    try:
        return prepare(point.load())
    except Exception as error:
        problem = f"The plugin {name} ({point.value}) cannot be loaded: {error!r}."
        raise HayooError(f"{problem} Mend or uninstall its package.") from error


def check_tuples(plugin: object, *names: str) -> None:
    """`("a")` lacks its comma, and would be taken letter by letter."""
    for name in names:
        if not isinstance(getattr(plugin, name), tuple):
            raise TypeError(f"{name} must be a tuple")


def versions() -> list[str]:
    """Name each plugin and its version. What was extracted with others is out of date."""
    points = (point for group in GROUPS for point in offered(group).values())
    return [f"{point.value} {point.dist and point.dist.version}" for point in points]
