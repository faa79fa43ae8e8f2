import multiprocessing
import os
import time

from symbolic.workers import Crew


def square(n):
    if n == 7:
        os._exit(1)
    if n == 8:
        time.sleep(600)
    if n == 9:
        raise MemoryError
    return n * n


def test_a_killed_a_hung_and_a_failed_job_are_lost_alone():
    results = dict(Crew(2, seconds=1.5).run(square, range(300), lambda job, why: why))
    lost = {7: "was killed", 8: "ran out of time", 9: "failed: MemoryError"}
    assert results == {n: n * n for n in range(300)} | lost


def test_workers_killed_from_outside_cost_nothing():
    results = {}
    for job, result in Crew(2).run(abs, range(200), lambda job, why: why):
        results[job] = result
        if len(results) == 3:
            for worker in multiprocessing.active_children():
                worker.kill()
    assert results == {n: n for n in range(200)}
    assert not multiprocessing.active_children()


def slow_process_id(n):
    time.sleep(0.05)
    return os.getpid()


def test_every_worker_takes_part():
    assert len({id for _, id in Crew(2).run(slow_process_id, range(16), print)}) == 2
