"""Runs many small jobs on every core. One that hangs or kills its worker is lost alone.

Each worker has a pipe of its own. In a pool they share a queue and its lock, and a worker that is
killed at the wrong moment takes the pool with it.
"""

import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

JOB_SECONDS = 30.0  # the judge stops itself well before; this is for when it cannot
LARGEST_BATCH = 50
KILLED = "was killed"


def cores() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


class _Worker:
    """A process that is sent the positions of jobs, and answers each with a result or a fault."""

    def __init__(self, work: Callable[[Any], Any], jobs: Sequence[Any]) -> None:
        self.pipe, far_end = multiprocessing.Pipe()
        self.process = multiprocessing.Process(
            target=_serve, args=(work, jobs, far_end), daemon=True
        )
        self.process.start()
        far_end.close()
        self.batch: deque[int] = deque()
        self.heard = time.monotonic()

    def give(self, batch: list[int]) -> None:
        self.batch, self.heard = deque(batch), time.monotonic()
        with suppress(OSError):  # its death shows when it is next heard
            self.pipe.send(batch)

    def hear(self) -> tuple[Any, str]:
        self.heard = time.monotonic()
        try:
            return self.pipe.recv()
        except (EOFError, OSError):
            return None, KILLED

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


@dataclass(frozen=True)
class Crew:
    """`progress` hears how many jobs are done, of how many, and what they are."""

    size: int | None = None  # by default a worker for each core
    progress: Callable[[int, int, str], None] | None = None
    seconds: float = JOB_SECONDS

    def run(
        self,
        work: Callable[[Job], Result],
        jobs: Sequence[Job],
        lost: Callable[[Job, str], Result],
        noun: str = "jobs",
    ) -> Iterator[tuple[Job, Result]]:
        """Each job with its result, as they finish. `lost` makes the result of one that failed."""
        outcomes = _outcomes(work, jobs, min(self.size or cores(), len(jobs)), self.seconds)
        with closing(outcomes):
            for done, (position, result, fault) in enumerate(outcomes, 1):
                yield jobs[position], lost(jobs[position], fault) if fault else result
                if self.progress:
                    self.progress(done, len(jobs), noun)


def _outcomes(
    work: Callable[[Any], Any], jobs: Sequence[Any], size: int, seconds: float
) -> Generator[tuple[int, Any, str], None, None]:
    waiting, retried, team = deque(range(len(jobs))), set[int](), list[_Worker]()
    try:
        while waiting or any(worker.batch for worker in team):
            while waiting and len(team) < size:
                team.append(_Worker(work, jobs))
            for worker in team:
                if waiting and not worker.batch:
                    share = min(LARGEST_BATCH, len(waiting) // (4 * size) + 1)
                    worker.give([waiting.popleft() for _ in range(share)])
            busy = [worker for worker in team if worker.batch]
            ready, now = wait([worker.pipe for worker in busy], timeout=1), time.monotonic()
            for worker in busy:
                if worker.pipe not in ready and now - worker.heard < seconds:
                    continue
                result, fault = worker.hear() if worker.pipe in ready else (None, "ran out of time")
                position = worker.batch.popleft()
                if fault:
                    worker.stop()
                    team.remove(worker)
                    waiting += worker.batch
                if fault == KILLED and position not in retried:  # the job may not be to blame
                    retried.add(position)
                    waiting.append(position)
                else:
                    yield position, result, fault
    finally:
        for worker in team:
            worker.stop()


def _serve(work: Callable[[Any], Any], jobs: Sequence[Any], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C, and stops its workers
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            for position in pipe.recv():
                try:
                    pipe.send((work(jobs[position]), ""))
                except Exception as error:
                    pipe.send((None, f"failed: {str(error) or type(error).__name__}"))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
