import os
import time

from derivations.exercises.workers import run_all


def square(n):
    if n == 7:
        os._exit(1)
    if n == 8:
        time.sleep(600)
    if n == 9:
        raise MemoryError
    return n * n


def test_a_killed_a_hung_and_a_failed_job_are_lost_alone():
    results = dict(run_all(square, range(300), lambda job, why: why, workers=2, seconds=1.5))
    lost = {7: "was killed", 8: "ran out of time", 9: "failed: MemoryError()"}
    assert results == {n: n * n for n in range(300)} | lost


def slow_process_id(n):
    time.sleep(0.05)
    return os.getpid()


def test_every_worker_takes_part():
    assert len({id for _, id in run_all(slow_process_id, range(16), print, workers=2)}) == 2
