"""Runs many small jobs on every core. One that hangs or kills its worker is lost alone."""

import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

JOB_SECONDS = 30.0  # the judge stops itself well before; this is for when it cannot
BATCH_SECONDS = 1.0
LARGEST_BATCH = 200

_work: Callable[[Any], Any]


def cores() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


def run_all(
    work: Callable[[Job], Result],
    jobs: Sequence[Job],
    lost: Callable[[Job, str], Result],
    workers: int | None = None,
    seconds: float = JOB_SECONDS,
) -> Iterator[tuple[Job, Result]]:
    """Each job with its result, as they finish. `lost` makes the result of one that failed."""
    from pebble import ProcessExpired, ProcessPool

    if not jobs:
        return
    workers = min(workers or cores(), len(jobs))
    size = min(LARGEST_BATCH, len(jobs) // (4 * workers) + 1)
    waiting = deque(jobs[start : start + size] for start in range(0, len(jobs), size))
    running: dict[Future, Sequence[Job]] = {}
    pool = ProcessPool(workers, initializer=_start, initargs=[work])
    try:
        while waiting or running:
            while waiting and len(running) < 4 * workers:
                batch = waiting.popleft()
                limit = seconds + BATCH_SECONDS * (len(batch) > 1)
                running[pool.schedule(_run_batch, [batch], timeout=limit)] = batch
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                batch = running.pop(future)
                try:
                    results = future.result()
                except Exception as error:
                    if len(batch) > 1:
                        waiting.extendleft([job] for job in batch)
                        continue
                    causes = {TimeoutError: "ran out of time", ProcessExpired: "was killed"}
                    results = [lost(batch[0], causes.get(type(error), f"failed: {error!r}"))]
                yield from zip(batch, results, strict=False)
                if rest := batch[len(results) :]:
                    half = (len(rest) + 1) // 2  # slow jobs tend to come together, so share them
                    waiting.extendleft(filter(None, (rest[:half], rest[half:])))
    finally:
        pool.stop()
        pool.join()


def _start(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C, and stops its workers
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_batch(batch: Sequence[Any]) -> list[Any]:
    """The results of its first jobs. It stops early, so that each job has the whole time limit."""
    results, deadline = [], time.monotonic() + BATCH_SECONDS
    for job in batch:
        results.append(_work(job))
        if time.monotonic() > deadline:
            break
    return results
