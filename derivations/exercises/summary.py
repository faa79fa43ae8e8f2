"""What a lecturer wants to know after a quiz."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from textwrap import shorten

from derivations.exercises.grading import Marking, Script
from derivations.exercises.mark import Mark, Verdict
from symbolic.present.escape import printable
from symbolic.present.sentences import counted

COMMONEST = 3
MOST_NOTICES = 10


def matching(marking: Marking) -> str:
    """Which column was taken for what."""
    export, sheet = marking.export, marking.sheet
    width = max(map(len, export.matches))
    attempts = sum(map(len, export.attempts.values()))
    lines = [
        f"{export.path.name}: {counted(len(export.attempts), 'student')} by the column "
        f'"{export.identified_by}", {counted(attempts, "attempt")}.',
        *(
            f'  {id:<{width}}  column {match.column + 1}, "{_short(match.header)}", by {match.how}'
            for id, match in export.matches.items()
        ),
        *marking.notices,
        *export.notices[:MOST_NOTICES],
    ]
    if (more := len(export.notices) - MOST_NOTICES) > 0:
        lines.append(f"And {more} more like these.")
    if any(sheet[id].draw for id in export.matches):
        lines.append(
            f'Numbers are drawn from "{export.identified_by}", as the handouts must have been.'
        )
    return "\n".join(map(printable, lines))


def _short(text: str) -> str:
    return shorten(text, 70, placeholder=" …") if " " in text[:60] else text[:70]


def common_mistakes(marks: Sequence[Mark]) -> list[tuple[int, str]]:
    """How many gave each wrong answer, in whatever form, and its commonest form."""
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for mark in marks:
        if mark.verdict in (Verdict.WRONG, Verdict.PARTLY_RIGHT) and mark.read_as:
            # A known wrong answer shows as the sheet has it, whatever numbers were drawn.
            known = mark.signature.removeprefix("=") if mark.signature[:1] == "=" else ""
            groups[mark.signature or mark.read_as][known or mark.read_as] += 1
    counts = [
        (forms.total(), min(forms, key=lambda form: (-forms[form], len(form))))
        for forms in groups.values()
    ]
    return sorted(counts, key=lambda pair: (-pair[0], pair[1]))


def summary(scripts: Sequence[Script]) -> str:
    return "\n".join(printable(line) for id in scripts[0].marks for line in _exercise(id, scripts))


def _exercise(id: str, scripts: Sequence[Script]) -> Iterator[str]:
    marks = [script.marks[id] for script in scripts]
    verdicts = Counter(mark.verdict for mark in marks)
    right = verdicts.pop(Verdict.RIGHT, 0)
    others = "".join(
        f", {verdicts[v]} {'to review' if v == Verdict.REVIEW else v}"
        for v in Verdict
        if verdicts[v]
    )
    yield f"{id}: {right / len(marks):.0%} right ({right} of {len(marks)}){others}"
    for count, answer in common_mistakes(marks)[:COMMONEST]:
        yield f"  {count:>5} × {_short(answer)}"
