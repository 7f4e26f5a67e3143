"""Renders the pages. A theme's edits show at once, and its faults cost only its own templates."""

import os
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any

import flask
from jinja2 import ChoiceLoader, FileSystemLoader, PrefixLoader, TemplateSyntaxError

from hayoo.common.resources import data_folder

_WATCHED = ("title.txt", "assets/[!.]*.*", "templates/**/[!.]*")


class Templates:
    def __init__(self, app: flask.Flask, theme: str) -> None:
        self._theme = theme
        shipped = FileSystemLoader(data_folder("static") / "templates")
        own = [FileSystemLoader(Path(theme, "templates"), encoding="utf-8-sig")] if theme else []
        # `{% extends "hayoo/base.html" %}` lets a replacement change one block of the original.
        app.jinja_loader = ChoiceLoader([*own, shipped, PrefixLoader({"hayoo": shipped})])
        app.extensions["templates"] = self
        self._themed = app.jinja_env
        self._shipped = app.jinja_env.overlay(loader=shipped)
        self._stamps: dict[str, tuple[int, int]] = {}
        self._faulty: set[str] = set()

    def render(self, name: str, values: dict[str, Any]) -> str:
        if not self._theme:
            return flask.render_template(name, **values)
        self._follow_edits()
        try:
            return flask.render_template(name, **values)
        except Exception as error:
            # If this fails too, the theme is not to blame.
            page = flask.render_template(self._shipped.get_template(name), **values)
            self._blame_innermost(error, name)
            return page

    def faulty_files(self) -> list[str]:
        if self._theme:
            self._follow_edits()
        return sorted(self._faulty)

    def _follow_edits(self) -> None:
        """Jinja's own reloading would miss a new file that replaces a shipped one."""
        stamps = {}
        for path in (path for pattern in _WATCHED for path in Path(self._theme).glob(pattern)):
            # An editor may replace a file at any moment.
            with suppress(OSError):
                status = path.stat()
                stamps[str(path.relative_to(self._theme))] = status.st_ctime_ns, status.st_size
        if stamps != self._stamps:
            self._stamps, self._faulty = stamps, set()
            assert self._themed.cache is not None
            self._themed.cache.clear()
            for name in stamps:
                self._check(name)

    def _check(self, name: str) -> None:
        path = Path(self._theme, name)
        try:
            if name == "title.txt":
                path.read_text(encoding="utf-8")
            elif name.startswith("templates/") and path.suffix in (".html", ".xml"):
                self._themed.get_template(name.removeprefix("templates/"))
            elif not os.access(path, os.R_OK):
                self._note(name, "It cannot be read.")
        except UnicodeDecodeError:
            self._note(name, "It must be saved as UTF-8.")
        except TemplateSyntaxError as error:
            self._note(name, f"Line {error.lineno}: {error.message}")
        except OSError as error:
            self._note(name, str(error))

    def _blame_innermost(self, error: Exception, template: str) -> None:
        """Jinja gives a template's file and line as a frame of the traceback."""
        for frame in reversed(traceback.extract_tb(error.__traceback__)):
            if (name := os.path.relpath(frame.filename, self._theme)) in self._stamps:
                self._note(name, f"Line {frame.lineno}: {error}")
                return
        if not self._faulty:
            self._note("templates", f"While rendering {template}: {error}")

    def _note(self, name: str, fault: str) -> None:
        if name not in self._faulty:
            self._faulty.add(name)
            path = os.path.join(self._theme, name)
            print(f"hayoo: The theme's {path} is faulty. {fault}", file=sys.stderr)


def render_template(name: str, /, **values: Any) -> str:
    templates: Templates = flask.current_app.extensions["templates"]
    return templates.render(name, values)
