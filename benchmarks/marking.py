"""Times `derive grade` from cold on classes whose answers all differ, and `Exercise.mark`."""

import csv
import tempfile
import time
from pathlib import Path

from timing import DERIVE, Run, cold

from derivations.exercises import Detail, load_sheet
from symbolic.workers import cores

SIZES = (30, 1_000, 10_000)
SHEET = r"""
given = ['a > 0', 'b > 0']

[[exercise]]
id = "mean"
question = "Mean?"
answer = 'a/(a+b)'

[[exercise]]
id = "estimate"
question = "Estimate?"
given = ['N in NN', 'm in {0..N}']
answer = 'm/N'

[[exercise]]
id = "variance"
question = "Variance?"
result = "beta.variance"
"""
# For each exercise, two right forms and then two wrong ones. The student's number replaces #.
FORMS = (
    ("#a/(#a + #b)", r"1 - \frac{#b}{#(a+b)}", "(a+#)/(a+b+#)", r"\frac{a}{a+#b}"),
    ("(m + #N)/N - #", r"\mu_{ML} = \frac{#m}{#N}", "m/(N+#)", "(m+#)/(N+2)"),
    ("#ab/(#(a+b)^2 (a+b+1))", "a(a+1)/((a+b)(a+b+1)) - (#a)²/(#(a+b))²")
    + ("ab/((a+b)^2 (a+b+#))", r"\frac{#ab}{(a+b)^2}"),
)


def measure(folder: Path, students: int) -> Run:
    """The megabytes are a bound on those of all the processes together."""
    with (folder / "answers.csv").open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["student", "mean", "estimate", "variance"])
        for n in range(students):
            table.writerow([f"s{n}", *(forms[n % 4].replace("#", str(n + 2)) for forms in FORMS)])
    run = cold(*DERIVE, "grade", "sheet.toml", "answers.csv", folder=folder)
    with (folder / "marks.csv").open() as file:
        totals = [row["total"] for row in csv.DictReader(file) if "review" not in row]
    if totals != ["3" if n % 4 < 2 else "0" for n in range(students)]:
        raise SystemExit("The marks are not the right ones.")
    return run._replace(megabytes=run.megabytes * (1 + cores()))


def milliseconds(sheet: Path, detail: Detail, typeset: bool) -> float:
    """The CPU time for one answer."""
    exercises, start = load_sheet(sheet), time.process_time()
    answers = [
        (exercise, forms[n % 4].replace("#", str(n + 2)))
        for exercise, forms in zip(exercises, FORMS, strict=True)
        for n in range(40)
    ]
    for exercise, answer in answers:
        mark = exercise.mark(answer, detail)
        if typeset:
            mark._repr_markdown_()
    return 1000 * (time.process_time() - start) / len(answers)


def main() -> None:
    print(f"{'students':>9} {'answers':>8} {'seconds':>8} {'CPU s':>6} {'MB, at most':>12}")
    with tempfile.TemporaryDirectory() as name:
        (sheet := Path(name) / "sheet.toml").write_text(SHEET)
        runs = []
        for students in SIZES:
            runs.append(measure(Path(name), students))
            print(
                "{:>9} {:>8} {:>8.1f} {:>6.1f} {:>12.0f}".format(students, 3 * students, *runs[-1])
            )
        wall, cpu, _ = (large / small for small, large in zip(*runs[-2:], strict=True))
        print(f"Ten times the class takes {wall:.1f} times as long, and {cpu:.1f} times the CPU.")
        print(f"One answer in Python: {milliseconds(sheet, Detail.NONE, False):.1f} ms")
        print(f"In a notebook, with its hint: {milliseconds(sheet, Detail.NUDGE, True):.1f} ms")


if __name__ == "__main__":
    main()
