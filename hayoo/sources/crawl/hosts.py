"""Whose turn it is to ask a host. Kept in a database, so that it holds across processes."""

import math
import secrets
from typing import NamedTuple

from hayoo.sources.crawl.database import Database

# A host that asks for a longer pause, or fails this often in a row, is left alone for this crawl.
_LONGEST_PAUSE_SECONDS = 300
_FAILURES_IN_A_ROW = 8
# After a host says that it is overloaded, as lighttpd does for two listings at once.
_CAUTIOUS_REQUESTS = 1000


class UnavailableError(Exception):
    """The page may well exist, but could not be had just now."""


class Turn(NamedTuple):
    site: str
    token: str
    # How long the host rests once the request has ended.
    rest: float


class Outcome(NamedTuple):
    is_answered: bool = False
    is_overloaded: bool = False
    pause: float = 0
    # Why the last try at a page failed.
    failure: str = ""


def forgive_hosts(database: Database) -> None:
    """Give every host a new chance. Pauses that were asked for still hold."""
    database.query(
        "UPDATE hosts SET caution = 0, failures = 0, given_up = '', robots = NULL, delay = 0"
    )


class Hosts:
    def __init__(self, database: Database, lease_seconds: float, delay: float, slots: int) -> None:
        self._database, self._lease = database, lease_seconds
        self._delay, self._slots = delay, slots
        self._held: set[str] = set()

    def take_turn(self, site: str) -> Turn | float:
        """Return a turn, or the seconds until one: infinity if a request must end first."""
        query = self._database.query
        with self._database.transaction() as now:
            state = "SELECT next_turn, delay, caution, given_up FROM hosts WHERE site = ?"
            if not (rows := query(state, site)):
                query("INSERT INTO hosts (site) VALUES (?)", site)
            next_turn, delay, caution, given_up = (rows or query(state, site))[0]
            if given_up:
                raise UnavailableError(given_up)
            if next_turn > now:
                return float(next_turn - now)
            slots, delay = 1 if caution else self._slots, max(delay, self._delay)
            taken = query("SELECT 1 FROM turns WHERE site = ? AND expires > ?", site, now)
            if len(taken) >= slots:
                return math.inf
            # A process that waits for the database starts late, so count from its end as well.
            turn = Turn(
                site, secrets.token_hex(8), delay * (self._database.is_shared and slots < 2)
            )
            query("INSERT INTO turns VALUES (?, ?, ?)", turn.token, site, now + self._lease)
            if caution:
                query("UPDATE hosts SET caution = caution - 1 WHERE site = ?", site)
            self._pause(site, now, delay)
        self._held.add(turn.token)
        return turn

    def end_turn(self, turn: Turn, outcome: Outcome) -> None:
        query, site = self._database.query, turn.site
        self._held.discard(turn.token)
        with self._database.transaction() as now:
            query("DELETE FROM turns WHERE token = ? OR expires < ?", turn.token, now - self._lease)
            self._pause(site, now, max(outcome.pause, turn.rest))
            if outcome.is_answered:
                query("UPDATE hosts SET failures = 0 WHERE site = ? AND failures > 0", site)
            if outcome.is_overloaded:
                query("UPDATE hosts SET caution = ? WHERE site = ?", _CAUTIOUS_REQUESTS, site)
            if outcome.failure:
                query("UPDATE hosts SET failures = failures + 1 WHERE site = ?", site)
                query(
                    "UPDATE hosts SET given_up = ? WHERE site = ? AND failures >= ?",
                    *(f"the host keeps failing: {outcome.failure}", site, _FAILURES_IN_A_ROW),
                )

    def _pause(self, site: str, now: float, seconds: float) -> None:
        if seconds > max(_LONGEST_PAUSE_SECONDS, self._delay):
            reason = f"the host asks for a pause of {seconds:.0f} s"
            self._database.query("UPDATE hosts SET given_up = ? WHERE site = ?", reason, site)
        elif seconds > 0:
            self._database.query(
                "UPDATE hosts SET next_turn = ? WHERE site = ? AND next_turn < ?",
                *(now + seconds, site, now + seconds),
            )

    def renew(self) -> None:
        with self._database.transaction() as now:
            self._database.repeat(
                "UPDATE turns SET expires = ? WHERE token = ?",
                ((now + self._lease, token) for token in self._held),
            )

    def robots(self, site: str) -> str | None:
        """Return the site's robots.txt, if a process of this crawl has read it."""
        rows = self._database.query("SELECT robots FROM hosts WHERE site = ?", site)
        return rows[0][0] if rows else None

    def learn_robots(self, site: str, text: str, crawl_delay: float) -> None:
        with self._database.transaction() as now:
            self._database.query(
                "UPDATE hosts SET robots = ?, delay = ? WHERE site = ?",
                # PostgreSQL's text cannot hold a zero byte.
                *(text.replace("\0", ""), crawl_delay, site),
            )
            self._pause(site, now, crawl_delay)


class PrivateHosts(Hosts):
    """For a process that crawls alone, and counts its own requests.

    A host with no delay needs no books until it asks for a pause or fails.
    """

    def __init__(self, database: Database, lease_seconds: float, delay: float, slots: int) -> None:
        super().__init__(database, lease_seconds, delay, slots)
        self._untroubled: set[str] = set()

    def take_turn(self, site: str) -> Turn | float:
        return Turn(site, "", 0) if site in self._untroubled else super().take_turn(site)

    def end_turn(self, turn: Turn, outcome: Outcome) -> None:
        if not outcome.is_answered:
            self._untroubled.discard(turn.site)
        if turn.token or turn.site not in self._untroubled:
            super().end_turn(turn, outcome)

    def learn_robots(self, site: str, text: str, crawl_delay: float) -> None:
        super().learn_robots(site, text, crawl_delay)
        is_calm = self._database.query("SELECT 1 FROM hosts WHERE site = ? AND caution = 0", site)
        if is_calm and not self._delay and not crawl_delay:
            self._untroubled.add(site)
