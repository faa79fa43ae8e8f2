"""Budgets, deadlines and the working precision.

FLINT keeps one precision for the whole process. So one thread evaluates at a time, and lets the
others in whenever it looks at the clock.
"""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

from flint import ctx

from symbolic.numeric.failures import Exhausted

BETWEEN_PAUSES = 5000


class Budget:
    """Steps, each of roughly a microsecond, make results repeatable.

    The backstop is this thread's processor time, which does not depend on the machine's load.
    """

    def __init__(self, steps: float, seconds: float = math.inf) -> None:
        self.steps = steps
        self.deadline = time.thread_time() + seconds

    @property
    def seconds(self) -> float:
        return self.deadline - time.thread_time()

    @property
    def late(self) -> bool:
        return self.seconds < 0

    @property
    def spent(self) -> bool:
        return self.steps <= 0 or self.late

    @contextmanager
    def share(self, steps: float) -> Iterator[Budget]:
        """A smaller budget, whose spending comes out of this one."""
        part = Budget(granted := min(steps, self.steps))
        part.deadline = self.deadline
        try:
            yield part
        finally:
            self.steps -= granted - part.steps


class _Turn:
    lock = RLock()
    budget = Budget(math.inf)
    until_pause: float = BETWEEN_PAUSES


_turn = _Turn()


@contextmanager
def working(budget: Budget, bits: int) -> Iterator[None]:
    """All evaluation happens inside this."""
    with _turn.lock:
        before = _turn.budget, ctx.prec
        _turn.budget, ctx.prec = budget, bits
        try:
            yield
        finally:
            _turn.budget, ctx.prec = before


@contextmanager
def extra_bits(bits: float) -> Iterator[None]:
    before = ctx.prec
    ctx.prec = before + int(bits)
    try:
        yield
    finally:
        ctx.prec = before


def steps_left() -> float:
    return _turn.budget.steps


def spend(steps: float) -> None:
    if (bits := ctx.prec) > 512:
        steps *= (bits / 512) ** 1.7
    budget = _turn.budget
    budget.steps -= steps
    _turn.until_pause -= steps
    if budget.steps < 0:
        raise Exhausted("this takes too much work to evaluate")
    if _turn.until_pause < 0:
        _turn.until_pause = BETWEEN_PAUSES
        _turn.lock.release()
        try:
            time.sleep(0)
        finally:
            _turn.lock.acquire()
            _turn.budget, ctx.prec = budget, bits
        if budget.late:
            budget.steps = 0
            raise Exhausted("time ran out")
