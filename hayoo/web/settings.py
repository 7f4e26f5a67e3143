"""What an operator can set about the query server."""

import os
import re
from typing import NamedTuple

from hayoo.errors import HayooError
from hayoo.index.store import default_index


class Settings(NamedTuple):
    index_path: str
    origins: tuple[str, ...] = ()

    @classmethod
    def from_environment(cls) -> "Settings":
        return cls(
            default_index(), tuple(os.environ.get("HAYOO_ALLOW_ORIGIN", "").split())
        ).checked()

    def checked(self) -> "Settings":
        origins = tuple(origin.strip().rstrip("/").lower() for origin in self.origins)
        for origin in origins:
            if not re.fullmatch(r"\*|[a-z][\w+.-]*://[^/\s]+", origin):
                raise HayooError(
                    f"'{origin}' is no origin. Give one like https://docs.example.org."
                )
        return self._replace(origins=origins)
