"""Reads YAML into typed records, with errors that name the file, the key and the likely fix."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import yaml
from msgspec import inspect

from hayoo.common import limits
from hayoo.common.errors import ConfigError, suggest

Record = TypeVar("Record")
_QUICK_LOADER = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader


class Settings(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    """The base of records that are written in YAML."""


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, whose first value YAML would drop in silence."""

    def construct_scalar(self, node: yaml.ScalarNode | yaml.MappingNode) -> str:
        text = str(super().construct_scalar(node))
        if found := re.search("[\0\ud800-\udfff]", text):
            raise ValueError(f"line {node.start_mark.line + 1} has the character {found[0]!a}")
        return text

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    problem = f"the key '{key.value}' appears twice"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > limits.CONFIG_BYTES:
            raise ConfigError(f"{path}: larger than the limit of {limits.CONFIG_BYTES} bytes.")
        content = yaml.load(path.read_bytes(), _Loader)
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}.") from error
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else "?"
        raise ConfigError(
            f"{path}, line {line}: {error.problem}. Indent with spaces, and quote values "
            "that hold ': ' or begin with one of * & @ [ {."
        ) from error
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
        raise ConfigError(f"{path}: not readable as YAML in UTF-8 ({error}).") from error
    if content is not None and not isinstance(content, dict):
        raise ConfigError(f"{path}: expected 'key: value' lines at the top level.")
    return content or {}


def read_shipped_yaml(path: Path) -> dict[str, Any]:
    """Our own files need no checks, and the careful reader would take half of a small build."""
    content: dict[str, Any] = yaml.load(path.read_bytes(), _QUICK_LOADER)
    return content


def convert(raw: object, record: type[Record], origin: object) -> Record:
    """Check `raw` against a record type. `origin` names where it was written."""
    try:
        return msgspec.convert(raw, record, strict=False)
    except msgspec.ValidationError as error:
        problem, _, key = str(error).partition(" - at `$")
        key = key.strip(".`")
        if unknown := re.search(r"unknown field `(.*)`|Invalid (?:enum )?value '(.*)'", problem):
            word = unknown[1] or unknown[2] or ""
            choices = _choices(inspect.type_info(record), re.findall(r"[^.\[\]]+|\[\.\.\.]", key))
            what = "key" if unknown[1] else "value"
            problem = f"unknown {what} '{word}'. {suggest(word, set(choices))}"
        problem = problem.replace("Object missing required field", "add the missing key")
        raise ConfigError(f"{origin}: {key + ': ' if key else ''}{problem}") from error


def _choices(info: inspect.Type, path: list[str]) -> Iterator[str]:
    """Yield the keys or values that are allowed at `path`."""
    match info:
        case inspect.UnionType():
            for member in info.types:
                yield from _choices(member, path)
        case inspect.CollectionType():
            yield from _choices(info.item_type, path[1:])
        case inspect.DictType():
            yield from _choices(info.value_type, path[1:])
        case inspect.LiteralType():
            yield from map(str, info.values)
        case inspect.StructType() if path == [info.tag_field]:
            yield str(info.tag)
        case inspect.StructType():
            for field in info.fields:
                if not path:
                    yield field.encode_name
                elif field.encode_name == path[0]:
                    yield from _choices(field.type, path[1:])


def check_pattern(*patterns: str | None) -> None:
    for pattern in filter(None, patterns):
        try:
            re.compile(pattern)
        except re.error as error:
            raise ValueError(f"'{pattern}' is not a regular expression ({error}).") from error
