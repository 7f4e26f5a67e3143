"""`hayoo serve` and `hayoo cgi install`."""

import gc
import os
import re
import runpy
import socket
import stat
import sys
import sysconfig
from argparse import Namespace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from hayoo.common.errors import HayooError
from hayoo.common.resources import data_folder
from hayoo.index.format.generation import open_generation
from hayoo.index.format.store import default_index
from hayoo.index.workers import Pool
from hayoo.web.settings import Settings

_SYSTEM_PYTHON = "/usr/bin/python3"
# With Python's 128, a burst of connections makes others wait a second or more.
_BACKLOG = 2048


def web_settings(options: Namespace) -> Settings:
    paths = options.theme, options.request_log, options.miss_log
    return Settings(options.index or default_index(), tuple(options.allow_origin), *paths).checked()


def serve(options: Namespace) -> None:
    settings = web_settings(options)._replace(solr=options.solr or "")
    run_server(settings, options.host, options.port, options.workers)


def run_server(settings: Settings, host: str, port: int, workers: int | None) -> None:
    from gunicorn.app.base import BaseApplication

    settings = settings.with_environment()
    if settings.solr:
        # gevent must patch the workers' TLS before any library has imported it.
        list(Pool(1).run(_fetch_from_solr, [(settings.solr,)]))
    else:
        open_generation(settings.index_path, is_verified=True)
    # Binding here gives a clear error at once, where gunicorn would retry for seconds.
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host.strip("[]"), port), family=family, backlog=_BACKLOG)
    except OSError as error:
        raise HayooError(
            f"Cannot listen on {host} port {port}: {error.strerror}. Try --port."
        ) from error
    # gunicorn sets this too late for a client that connects while it starts.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    address = f"[{host.strip('[]')}]" if ":" in host else host
    print(f"Serving on http://{address}:{listener.getsockname()[1]}/", file=sys.stderr, flush=True)
    chosen = runpy.run_path(str(data_folder("server") / "gunicorn.conf.py"))
    chosen |= {"bind": f"fd://{listener.detach()}", "workers": workers or chosen["workers"]}

    class Server(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name in chosen.keys() & self.cfg.settings.keys():
                self.cfg.set(name, chosen[name])

        def load(self) -> Any:
            # Imported in each worker, after gevent has patched the standard library.
            from hayoo.web.app import create_app

            application = create_app(settings, is_daemon=True)
            application.extensions["hayoo"].watch()
            # Full collections would walk all of Flask, in the middle of a request.
            gc.freeze()
            gc.set_threshold(20_000)
            return application

    Server().run()


def _fetch_from_solr(urls: str) -> None:
    from hayoo.index.solr.client import Solr
    from hayoo.index.solr.fetch import open_collection

    open_collection(solr := Solr(urls), solr.published())


def install_cgi(options: Namespace) -> None:
    settings = web_settings(options)
    if options.direct:
        settings = settings.with_environment()._replace(solr="")
        open_generation(settings.index_path, is_verified=True)
        home = str(Path(__file__).resolve().parents[2])
        values: dict[str, object] = {"PACKAGE_HOME": home, "SETTINGS": settings._asdict()}
        script = _filled("direct.cgi", sys.executable, "-I", values)
        libraries = sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"), home
        _warn_if_private("run this Python and hayoo", sys.executable, *libraries)
        _warn_if_private("read the index", settings.index_path)
        if settings.theme:
            _warn_if_private("read the theme", settings.theme)
    elif settings != Settings(settings.index_path):
        raise HayooError("Give the page's options to `hayoo serve`: this script only relays to it.")
    else:
        if options.index:
            print(
                "hayoo: --index has no effect: this script relays to the server, which has its own "
                "index. With --direct, it opens the index itself.",
                file=sys.stderr,
            )
        # The web server's user can seldom reach a Python in someone's home folder.
        python = (
            _SYSTEM_PYTHON if os.path.exists(_SYSTEM_PYTHON) else os.path.realpath(sys.executable)
        )
        script = _filled("hayoo.cgi", python, "-IS", _server_values(options.server))
        _warn_if_private("run this Python", python)
    target = Path(options.folder) / "hayoo.cgi"
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_suffix(".tmp")
    temporary.write_text(script, encoding="utf-8")
    temporary.chmod(0o755)
    temporary.replace(target)
    print(f"Wrote {target}", file=sys.stderr)


def _warn_if_private(action: str, *paths: str) -> None:
    """Only a warning, since the web server may run the script as its owner or in its group."""
    for path in map(Path, paths):
        for step in (*reversed(path.parents), *reversed(path.resolve().parents), path):
            if not step.stat().st_mode & stat.S_IXOTH:
                print(
                    f"hayoo: The web server's user may be unable to {action}, because {step} is "
                    "closed to other users. Open it to that user, or move what it holds.",
                    file=sys.stderr,
                )
                return


def _server_values(url: str) -> dict[str, object]:
    url = url.strip()
    try:
        parts = urlsplit(url)
        port = parts.port or (443 if parts.scheme == "https" else 80)
    except ValueError:
        parts, port = urlsplit(""), 0
    is_plain = re.fullmatch(r"[!-~]+", url) and not parts.username and not parts.query
    if parts.scheme not in ("http", "https") or not parts.hostname or not is_plain:
        raise HayooError(f"'{url}' is no server URL. Give one like http://127.0.0.1:8080.")
    return {
        "HOST": parts.hostname,
        "PORT": port,
        "TLS": parts.scheme == "https",
        "PATH": parts.path.rstrip("/"),
    }


def _filled(template: str, python: str, flags: str, values: dict[str, object]) -> str:
    """Return a script with its first line and its `NAME = value` lines replaced."""
    if re.search(r"\s", python):
        raise HayooError(f"A script's first line cannot name '{python}', which holds a space.")
    lines = (data_folder("cgi") / template).read_text(encoding="utf-8").splitlines()
    lines[0] = f"#!{python} {flags}"
    for number, line in enumerate(lines):
        if (found := re.match(r"([A-Z_]+)(?::.*)? = ", line)) and found[1] in values:
            lines[number] = f"{found[0]}{values[found[1]]!r}"
    return "\n".join(lines) + "\n"
