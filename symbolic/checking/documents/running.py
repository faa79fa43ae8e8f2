"""Audits many documents, on several cores if that pays."""

from __future__ import annotations

import os
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from symbolic.checking.documents.loading import READERS, load
from symbolic.checking.documents.report import Audit, Link
from symbolic.terms.outcomes import BadInput

if TYPE_CHECKING:
    from symbolic.checking.documents.context import Context

FEWEST_TO_SHARE = 60  # displays; fewer are done before the workers would have started
DISPLAYS_IN_A_JOB = 20


class _Job(NamedTuple):
    file: str
    givens: tuple[str, ...]
    sections: range
    displays: int


def audit(
    *paths: str | os.PathLike[str],
    given: Iterable[str] = (),
    workers: int = 1,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Audit:
    """Judge each relation in the display maths of some files, or of all the files in a folder.

    A file that cannot be used is named among the `problems`, and the others are still audited.
    `progress` hears how many displays are done, and of how many.
    """
    from symbolic.checking.documents.reading import read_given

    givens = (given,) if isinstance(given, str) else tuple(given)
    for text in givens:
        read_given(text)
    found = Audit()
    jobs = _jobs(map(os.fspath, paths), givens, found.problems)
    done, total = 0, sum(job.displays for job in jobs)
    shared = workers > 1 and len(jobs) > 1 and total >= FEWEST_TO_SHARE
    try:
        results = _in_parallel(jobs, workers) if shared else map(_run, jobs)
        for job, result in zip(jobs, results, strict=True):
            if isinstance(result, list):
                found.links += result
            elif result not in found.problems:
                found.problems.append(result)
            progress(done := done + job.displays, total)
    finally:
        _context.cache_clear()
    return found


def _files(names: Iterable[str]) -> Iterator[str]:
    for name in names:
        if not os.path.isdir(name):
            yield name
            continue
        for path in sorted(Path(name).rglob("*")):
            is_hidden = any(part.startswith(".") for part in path.relative_to(name).parts)
            if path.suffix.lower() in READERS and path.is_file() and not is_hidden:
                yield path.as_posix()


def _jobs(names: Iterable[str], givens: tuple[str, ...], problems: list[str]) -> list[_Job]:
    """A file that another inputs is audited there, where its macros are known."""
    jobs: dict[str, list[_Job]] = {}
    troubles: dict[str, list[str]] = {}
    inputs: set[str] = set()
    for name in _files(names):
        try:
            document = load(name)
        except BadInput as error:
            problems.append(str(error))
            continue
        inputs.update(map(str, document.inputs))
        sections = [p.section for p in document.passages if p.kind != "inline"]
        troubles.setdefault(os.path.realpath(name), document.problems)
        jobs.setdefault(os.path.realpath(name), list(_parts(name, givens, sections)))
    problems += (line for file in jobs if file not in inputs for line in troubles[file])
    return [job for file in jobs if file not in inputs for job in jobs[file]]


def _parts(name: str, givens: tuple[str, ...], sections: list[int]) -> Iterator[_Job]:
    start = 0
    for end in range(1, len(sections) + 1):
        is_full = end - start >= DISPLAYS_IN_A_JOB
        if end == len(sections) or (is_full and sections[end] != sections[end - 1]):
            yield _Job(name, givens, range(sections[start], sections[end - 1] + 1), end - start)
            start = end


@lru_cache(maxsize=1)
def _context(file: str, givens: tuple[str, ...]) -> Context:
    from symbolic.checking.documents.context import Context

    return Context(load(file).passages, givens)


def _run(job: _Job) -> list[Link] | str:
    from symbolic.checking.documents.deciding import audit_section

    try:
        context = _context(job.file, job.givens)
    except BadInput as error:
        return str(error)
    return [link for section in job.sections for link in audit_section(context, section)]


def _in_parallel(jobs: Sequence[_Job], workers: int) -> Iterator[list[Link] | str]:
    from pebble import ProcessExpired, ProcessPool

    # Ctrl-C is for this process alone, which then stops the workers.
    pool = ProcessPool(min(workers, len(jobs)), 0, signal.signal, (signal.SIGINT, signal.SIG_IGN))
    try:
        for job, future in [(job, pool.schedule(_run, [job])) for job in jobs]:
            try:
                yield future.result()
            except ProcessExpired:
                yield f"{job.file}: a worker was killed, and part of this file was not audited."
    finally:
        pool.stop()
        pool.join()
