"""The settings that a generation was built with, and the defaults of the ranking.

A generation stores its whole ranking, so that searching reads no YAML. When a later release adds a
key, an older generation lacks it. Only then are the defaults read, and that key is taken from them.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from hayoo.common.errors import ConfigError, suggest
from hayoo.index.format.store import read_json
from hayoo.languages import COMMON_TYPES, all_languages

_LANGUAGE_KEYS = {
    *("share", "alike", "synonym", "aliases"),
    *("preferred_modules", "preferred_packages", "internal_modules"),
}


def read_settings(path: str) -> dict[str, Any]:
    settings: dict[str, Any] = read_json(path)
    return (
        {"revision": 1}
        | settings
        | {"ranking": _WithDefaults(settings["ranking"], cache(default_ranking))}
    )


class _WithDefaults(dict[str, Any]):
    def __init__(self, stored: dict[str, Any], defaults: Callable[[], dict[str, Any]]) -> None:
        super().__init__(stored)
        self._defaults = defaults
        for key, value in stored.items():
            if isinstance(value, dict):
                self[key] = _WithDefaults(value, partial(self._default, key))

    def _default(self, key: str) -> Any:
        return self._defaults()[key]

    def __missing__(self, key: str) -> Any:
        return self.setdefault(key, self._default(key))


def default_ranking() -> dict[str, Any]:
    """Return the shipped ranking, with what the folder of each language adds to it."""
    from pathlib import Path

    from hayoo.common.resources import data_folder
    from hayoo.common.yamlfile import read_shipped_yaml, read_yaml

    ranking: dict[str, Any] = read_shipped_yaml(data_folder("contexts") / "ranking.yaml")["ranking"]
    for rules in all_languages():
        path = Path(rules.folder or "", "ranking.yaml")
        own = read_yaml(path) if rules.folder and path.is_file() else {}
        for key in own.keys() - _LANGUAGE_KEYS:
            raise ConfigError(f"{path}: unknown key '{key}'. {suggest(key, _LANGUAGE_KEYS)}")
        for key in ("preferred_modules", "preferred_packages", "aliases"):
            ranking.setdefault(key, {}).update(own.pop(key, {}))
        ranking.setdefault("internal_modules", []).extend(own.pop("internal_modules", []))
        ranking.setdefault("languages", {})[rules.name] = own
    ranking["equivalent_types"] = [
        {each.name: each.common_types[key] for each in all_languages() if key in each.common_types}
        for key in COMMON_TYPES
    ]
    return ranking
