"""Sends each request to one node of a cluster, and to another if that one fails."""

import os
import re
import time
from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import unquote, urlencode, urlsplit

import msgspec
import urllib3

from hayoo.common import limits
from hayoo.common.clock import paused
from hayoo.common.errors import HayooError, QueryError, SolrError

Parameters = Sequence[tuple[str, object]]
_DEFAULT_ALIAS = "hayoo"
_PATH = re.compile(r"((?:/[\w.~-]+)*?/solr)?(?:/([A-Za-z0-9][\w-]{0,60}))?/?", re.ASCII)
_CONNECT_SECONDS = 2
_CONNECTIONS = 32
_QUOTED_CHARACTERS = 300


class Solr:
    def __init__(self, urls: str) -> None:
        """`urls` has one or more nodes, with commas between. Only here are credentials seen."""
        nodes, aliases, logins = zip(*map(_parts, urls.split(",")), strict=True)
        if len(named := set(filter(None, aliases))) > 1:
            raise HayooError(f"Solr's URLs name different indexes: {', '.join(sorted(named))}.")
        self.alias: str = min(named, default=_DEFAULT_ALIAS)
        self.label = f"{nodes[0]}/{self.alias}"
        self._named, self._spares = list(nodes), list[str]()
        login = next(filter(None, logins), os.environ.get("HAYOO_SOLR_LOGIN", "").strip())
        self._headers = (
            {"Authorization": f"Basic {b64encode(login.encode()).decode()}"} if login else {}
        )
        self._pool = urllib3.PoolManager(maxsize=_CONNECTIONS, retries=False)
        # These are asked last.
        self._failed: set[str] = set()
        self._turn = 0

    def admin(self, action: str, seconds: float = limits.SOLR_SECONDS, **named: object) -> Any:
        return self.ask("admin/collections", [("action", action), *named.items()], seconds)

    def published(self) -> str:
        """Return the collection that the alias stands for, if any."""
        return str(self.admin("LISTALIASES")["aliases"].get(self.alias, ""))

    def status_of(self, collection: str) -> Any:
        status = self.admin("CLUSTERSTATUS", collection=collection)["cluster"]
        return status["collections"][collection]

    def probe_failed_nodes(self) -> None:
        """No visitor should have to wait to learn whether a node still hangs."""
        for node in list(self._failed):
            with suppress(urllib3.exceptions.HTTPError):
                address = f"{node}/admin/info/health"
                reply = self._pool.request(
                    "GET", address, headers=self._headers, timeout=_CONNECT_SECONDS
                )
                if reply.status < 500:
                    self._failed.discard(node)

    def learn_nodes(self, collection: str) -> None:
        """Those that hold its replicas then stand in when all the named ones fail."""
        shards = self.status_of(collection)["shards"].values()
        found = {replica["base_url"] for shard in shards for replica in shard["replicas"].values()}
        # A password that was meant for TLS must not travel without it.
        scheme = self._named[0].partition(":")[0]
        self._spares = sorted(u for u in found - {*self._named} if u.startswith(f"{scheme}:"))

    def ask(self, path: str, parameters: Parameters, seconds: float = limits.SOLR_SECONDS) -> Any:
        # Solr would otherwise replace `${name}` in any value.
        form = urlencode([*parameters, ("expandMacros", "false"), ("indent", "false")]).encode()
        return self.send(path, form, "application/x-www-form-urlencoded; charset=utf-8", seconds)

    def send(self, path: str, body: bytes, content_type: str, seconds: float) -> Any:
        """The request must be one that does no harm if it arrives twice."""
        deadline = time.monotonic() + max(seconds, limits.SOLR_TOTAL_SECONDS)
        headers, problems = self._headers | {"Content-Type": content_type}, dict[str, str]()
        for node in self._attempts():
            if (left := min(deadline - time.monotonic(), seconds)) <= 0:
                break
            timeout = urllib3.Timeout(total=left, connect=_CONNECT_SECONDS)
            try:
                with paused():
                    reply = self._pool.request(
                        "POST", f"{node}/{path}", body=body, headers=headers, timeout=timeout
                    )
            except urllib3.exceptions.HTTPError as error:
                self._failed.add(node)
                problems.setdefault(node, f"it does not answer ({type(error).__name__})")
                continue
            content, problem = _read(reply.status, reply.data)
            if not problem:
                return content
            problems.setdefault(node, problem)
            # The other nodes would say the same, but one may not have heard of a collection yet.
            if reply.status < 500 and reply.status not in (404, 429):
                break
        said = " ".join(f"At {node}, {problem}." for node, problem in problems.items())
        raise SolrError(f"Solr failed. {said}")

    def _attempts(self) -> Iterator[str]:
        """Each node has two, since a neighbour may have died in the middle of its first."""
        self._turn = (self._turn + 1) % len(self._named)
        nodes = [*self._named[self._turn :], *self._named[: self._turn], *self._spares]
        for _ in range(2):
            yield from sorted(nodes, key=self._failed.__contains__)


def _parts(url: str) -> tuple[str, str, str]:
    """Return a node's address, the alias, and `user:password`. No error may quote the URL."""
    with suppress(ValueError):
        parts = urlsplit(url.strip().removesuffix("#/"))
        path = _PATH.fullmatch(parts.path)
        is_plain = parts.hostname and parts.port != 0 and not (parts.query or parts.fragment)
        if path and is_plain and parts.scheme in ("http", "https"):
            login, _, host = parts.netloc.rpartition("@")
            return f"{parts.scheme}://{host}{path[1] or '/solr'}", path[2] or "", unquote(login)
    raise HayooError(
        "That is no URL of Solr's. Give one like http://host:8983/solr/NAME, "
        "where the name has letters, digits, - and _."
    )


def _read(status: int, body: bytes) -> tuple[Any, str]:
    """Return a reply's content, and what is wrong with it."""
    if status in (401, 403):
        return None, f"the login is refused (HTTP {status}). Set HAYOO_SOLR_LOGIN to user:password"
    try:
        content = msgspec.json.decode(body, type=dict[str, Any])
    except msgspec.DecodeError:
        return None, f"the reply is not Solr's JSON (HTTP {status})"
    if status != 200:
        message = str(content.get("error", content))
        if re.search("too many (?:nested|boolean) clauses|maxClauseCount", message):
            raise QueryError("This query is too long for Solr's setting solr.max.booleanClauses.")
        with suppress(KeyError, TypeError):
            message = content["error"]["msg"]
        return None, f"HTTP {status}: {message[:_QUOTED_CHARACTERS]!r}"
    if content.get("responseHeader", {}).get("partialResults"):
        return None, "the search reached its time limit"
    return content, ""
