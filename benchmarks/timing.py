"""What the benchmarks share: the clock, a run from cold, and the peak of memory."""

import os
import resource
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

DERIVE = ("-m", "derivations")
IMPORT_SYMPY = ("-c", "import sympy")


class Run(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float  # of the largest process


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    """The CPU seconds of this process and its children, and the result."""

    def clock() -> float:
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = clock()
    result = work()
    return clock() - start, result


def cold(*arguments: str | Path, folder: Path | None = None, repeats: int = 1) -> Run:
    """The quickest run of a new Python with these arguments. It may refute, but not fail."""
    runs = []
    for _ in range(repeats):
        start, quiet = time.perf_counter(), subprocess.DEVNULL
        process = subprocess.Popen([sys.executable, *arguments], cwd=folder, stdout=quiet)
        _, status, usage = os.wait4(process.pid, 0)
        if os.waitstatus_to_exitcode(status) not in (0, 1):
            sys.exit(f"This failed: {arguments}")
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        runs.append(Run(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes))
    return min(runs)


def peak(work: Callable[[], Any]) -> int:
    """The most bytes that the work holds at once."""
    tracemalloc.start()
    work()
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return most
