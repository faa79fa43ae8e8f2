"""Audits many documents, on several cores if that pays."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from symbolic.checking.documents.loading import READERS, load
from symbolic.checking.documents.report import Audit, Link
from symbolic.terms.outcomes import BadInput
from symbolic.workers import Crew

if TYPE_CHECKING:
    from symbolic.checking.documents.context import Context

FEWEST_TO_SHARE = 30  # displays; fewer are done before the workers would have started
DISPLAYS_IN_A_JOB = 10
JOB_SECONDS = 900.0  # each relation has a budget of its own, and this is for when that fails


class _Job(NamedTuple):
    file: str
    givens: tuple[str, ...]
    passages: range
    displays: int


def audit(
    *paths: str | os.PathLike[str],
    given: Iterable[str] = (),
    workers: int = 1,
    progress: Callable[[int, int, str], None] = lambda done, total, noun: None,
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
    jobs = _jobs((os.fspath(path) for path in paths), givens, found.problems)
    done, total = 0, sum(job.displays for job in jobs)
    finished: Iterable[tuple[_Job, list[Link] | str]] = ((job, _run(job)) for job in jobs)
    if workers > 1 and total >= FEWEST_TO_SHARE:
        finished = Crew(workers, seconds=JOB_SECONDS).run(_run, jobs, _lost)
    results = {}
    try:
        for job, results[job] in finished:
            progress(done := done + job.displays, total, "displays")
    finally:
        _context.cache_clear()
    for job in jobs:
        found.add(results[job])
    return found


def _files(names: Iterable[str], problems: list[str]) -> Iterator[str]:
    for name in names:
        found = list(_documents(Path(name))) if os.path.isdir(name) else [name]
        problems += [f"{name}: this folder has no .tex, .md or .ipynb file."] * (not found)
        yield from found


def _documents(folder: Path) -> Iterator[str]:
    for path in sorted(folder.rglob("*")):
        is_hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.suffix.lower() in READERS and path.is_file() and not is_hidden:
            yield path.as_posix()


def _jobs(names: Iterable[str], givens: tuple[str, ...], problems: list[str]) -> list[_Job]:
    """A file that another inputs is audited there, where its macros are known."""
    jobs: dict[str, list[_Job]] = {}
    troubles: dict[str, list[str]] = {}
    inputs: set[str] = set()
    for name in _files(names, problems):
        try:
            document = load(name)
        except BadInput as error:
            problems.append(str(error))
            continue
        inputs.update(map(str, document.inputs))
        numbers = [n for n, p in enumerate(document.passages) if p.kind != "inline"]
        troubles.setdefault(os.path.realpath(name), document.problems)
        jobs.setdefault(os.path.realpath(name), list(_parts(name, givens, numbers)))
    problems += (line for file in jobs if file not in inputs for line in troubles[file])
    return [job for file in jobs if file not in inputs for job in jobs[file]]


def _parts(name: str, givens: tuple[str, ...], numbers: list[int]) -> Iterator[_Job]:
    for start in range(0, len(numbers), DISPLAYS_IN_A_JOB):
        part = numbers[start : start + DISPLAYS_IN_A_JOB]
        yield _Job(name, givens, range(part[0], part[-1] + 1), len(part))


@lru_cache(maxsize=1)
def _context(file: str, givens: tuple[str, ...]) -> Context:
    from symbolic.checking.documents.context import Context

    return Context(load(file).passages, givens)


def _run(job: _Job) -> list[Link] | str:
    from symbolic.checking.documents.deciding import links

    try:
        context = _context(job.file, job.givens)
    except BadInput as error:
        return str(error)
    return [
        link
        for n in job.passages
        for s in context.displays.get(n, ())
        for link in links(context, s)
    ]


def _lost(job: _Job, fault: str) -> str:
    return f"{job.file}: part of this file was not audited, since its worker {fault}."
