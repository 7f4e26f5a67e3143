"""What an operator can set about the query server."""

import os
import re
from typing import Any, NamedTuple

from hayoo.common.errors import HayooError
from hayoo.index.format.store import default_index


class Settings(NamedTuple):
    index_path: str
    origins: tuple[str, ...] = ()
    theme: str = ""
    request_log: str = ""
    miss_log: str = ""
    # The URLs of a cluster that answers in place of the index folder.
    solr: str = ""

    @classmethod
    def from_environment(cls) -> "Settings":
        return cls(default_index()).with_environment()

    def with_environment(self) -> "Settings":
        """Take from the variables whatever is not set yet."""
        origins, theme, request_log, miss_log, solr = (
            os.environ.get(f"HAYOO_{name}", "")
            for name in ("ALLOW_ORIGIN", "THEME", "REQUEST_LOG", "MISS_LOG", "SOLR")
        )
        return Settings(
            self.index_path,
            self.origins or tuple(origins.split()),
            self.theme or theme,
            self.request_log or request_log,
            self.miss_log or miss_log,
            self.solr or solr.strip(),
        ).checked()

    def checked(self) -> "Settings":
        origins = tuple(origin.strip().rstrip("/").lower() for origin in self.origins)
        for origin in origins:
            if not re.fullmatch(r"\*|[a-z][\w+.-]*://[^/\s]+", origin):
                raise HayooError(
                    f"'{origin}' is no origin. Give one like https://docs.example.org."
                )
        if self.theme and not os.path.isdir(self.theme):
            raise HayooError(f"The theme {self.theme} is not a folder.")
        for log in filter(None, (self.request_log, self.miss_log)):
            if not os.path.isdir(os.path.dirname(log) or "."):
                raise HayooError(f"The folder for the log {log} does not exist.")
        names = "index_path", "theme", "request_log", "miss_log"
        paths: Any = {n: os.path.abspath(path) for n in names if (path := getattr(self, n))}
        return self._replace(origins=origins, **paths)
