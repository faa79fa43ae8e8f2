"""A caller's bound on all the kernel's work, over and above the budget of each question."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from threading import local
from time import thread_time


class _Limit(local):
    work = inf
    deadline = inf

    def is_reached(self) -> bool:
        return self.work < 0 or thread_time() > self.deadline


LIMIT = _Limit()


@contextmanager
def limited(work: float = inf, seconds: float = inf) -> Iterator[None]:
    """Inside, and in this thread, the kernel raises `Exhausted` once either is used up.

    The seconds are this thread's own, so that a busy machine changes no verdict.
    """
    before, deadline = LIMIT.work, LIMIT.deadline
    LIMIT.work = granted = min(work, before)
    LIMIT.deadline = min(deadline, thread_time() + seconds)
    try:
        yield
    finally:
        LIMIT.work = before if before == inf else before - (granted - LIMIT.work)
        LIMIT.deadline = deadline
