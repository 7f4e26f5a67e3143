"""The limit on the work that one search may do."""

from hayoo.common import limits
from hayoo.common.clock import own_seconds


class Work:
    """It counts processor time, so that a busy machine gives the same answers as an idle one."""

    def __init__(self) -> None:
        self._started = own_seconds()
        # Something was left undone because of the limit.
        self.was_cut_short = False

    def is_spent(self, share: float = 1) -> bool:
        """Ask before each further step, and leave it undone if this much of the limit is used."""
        is_spent = own_seconds() - self._started >= share * limits.SEARCH_SECONDS
        self.was_cut_short |= is_spent
        return is_spent
