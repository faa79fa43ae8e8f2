"""Times checking beside Math-Verify and `import sympy`, and on inputs of two sizes.

All times are CPU times. It needs `math-verify`, which the project itself does not use.
"""

import logging
import statistics
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from timing import DERIVE, IMPORT_SYMPY, cold, peak, timed

from symbolic import check, check_working

TRUTHS = {"+": "right", "-": "wrong", "?": "unreadable"}
GIVEN = ["a > 0", "b > 0"]


def answers() -> Iterator[tuple[list[str], str, str, str]]:
    for exercise in Path(__file__).with_name("answers.txt").read_text("utf-8").split("\n## ")[1:]:
        heading, *lines = exercise.strip("\n").splitlines()
        given, key = heading.split("::")
        yield from ((given.split(";"), key.strip(), line[2:], TRUTHS[line[0]]) for line in lines)


def ours(given: list[str], key: str, answer: str) -> str:
    verdict = check(key, answer, given)
    return (
        "right" if verdict.correct else "wrong" if verdict.status == "refuted" else verdict.status
    )


def theirs(given: list[str], key: str, answer: str) -> str:
    from math_verify import parse, verify

    if not (read := parse(f"${answer}$")):
        return "unreadable"
    return "right" if verify(parse(f"${key}$"), read) else "wrong"


def beside_math_verify() -> None:
    logging.disable()
    cases = list(answers())
    print(f"{len(cases)} answers     agreed  false accepts  median ms  total s")
    figures = []
    for name, checker in ("this", ours), ("Math-Verify", theirs):
        checker([], r"\int_0^1 2z\,dz", "1")  # imports are timed below
        runs = [(*timed(partial(checker, *case[:3])), case[3]) for case in cases]
        times = [seconds for seconds, _, _ in runs]
        agreed = sum(said == truth for _, said, truth in runs)
        accepted = sum(said == "right" != truth for _, said, truth in runs)
        figures.append((median := 1000 * statistics.median(times), total := sum(times)))
        print(f"{name:<15} {agreed:>6} {accepted:>14} {median:>10.2f} {total:>8.2f}")
    by_median, in_total = (slow / fast for fast, slow in zip(*figures, strict=True))
    print(f"{by_median:.0f} times as fast by median, and {in_total:.0f} times in total.\n")


def from_cold() -> None:
    given = [word for statement in GIVEN for word in ("--given", statement)]
    command = [*DERIVE, "check", *given, "a/(a+b)"]
    runs = {
        "import sympy": IMPORT_SYMPY,
        "a right answer": [*command, "1 - b/(a+b)"],
        "a wrong one, with a hint": [*command, "a/a+b"],
        "an integral": [*command, "int_0^1 mu Beta(mu | a, b) dmu"],
    }
    rounds = [[cold(*arguments).cpu for arguments in runs.values()] for _ in range(5)]
    times = [min(column) for column in zip(*rounds, strict=True)]
    print(f"{'from cold':<26} {'ms':>5} {'ratio':>6}")
    for name, seconds in zip(runs, times, strict=True):
        print(f"{name:<26} {1000 * seconds:>5.0f} {seconds / times[0]:>6.2f}")


def long_answer(size: int, first: int, slip: str = "") -> Any:
    numbers = range(first, first + size)
    key = " + ".join(f"{k} a^{k % 50 + 1} ln(b + {k})" for k in numbers)
    answer = " + ".join(f"a ln((b + {k})^{k}) a^{k % 50}" for k in reversed(numbers))
    verdict = check(key, answer + slip, GIVEN)
    assert verdict.status == "refuted" if slip else verdict.correct
    return verdict


def long_working(size: int, first: int) -> Any:
    lines = (f"= 1 - {k} b/({k} a + {k} b)" for k in range(first, first + size))
    working = check_working("\n".join(["a/(a+b)", *lines]), GIVEN)
    assert working.correct
    return working


def growth() -> None:
    jobs: dict[str, Callable[[int, int], Any]] = {
        "terms, right": long_answer,
        "terms, wrong": partial(long_answer, slip=" + 1"),
        "lines of working": long_working,
        "lines in a notebook": lambda *size: long_working(*size)._repr_markdown_(),
    }
    print(f"\n{'from 20 to 200':<20} {'ms':>6} {'ms':>6} {'time':>6} {'memory':>7}")
    firsts = iter(range(2, 10**6, 200))  # no run sees a term of an earlier one
    for name, job in jobs.items():
        small, large = (
            min(timed(partial(job, size, next(firsts)))[0] for _ in range(3)) for size in (20, 200)
        )
        less, more = (
            min(peak(partial(job, size, next(firsts))) for _ in range(3)) for size in (20, 200)
        )
        times = f"{1000 * small:>6.0f} {1000 * large:>6.0f} {large / small:>5.1f}x"
        print(f"{name:<20} {times} {more / less:>6.1f}x")


if __name__ == "__main__":
    beside_math_verify()
    from_cold()
    growth()
