"""The limit on the work that one search may do."""

from time import thread_time

from hayoo.common import limits


class Work:
    """It counts processor time, so that a busy machine gives the same answers as an idle one."""

    def __init__(self) -> None:
        self._started = thread_time()
        # Something was left undone because of the limit.
        self.was_cut_short = False

    def is_spent(self, share: float = 1) -> bool:
        """Ask before each further step, and leave it undone if this much of the limit is used."""
        is_spent = thread_time() - self._started >= share * limits.SEARCH_SECONDS
        self.was_cut_short |= is_spent
        return is_spent
