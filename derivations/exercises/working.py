"""Points for working, link by link. A slip costs its own link, and what follows still earns."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING

from derivations.exercises.mark import Detail, Mark, Verdict
from symbolic.checking import Link, Working, check_working
from symbolic.checking.reports import words
from symbolic.present import Chain
from symbolic.syntax import is_statement, plain
from symbolic.terms.nodes import And, Rel, Sym, Term, Tuple
from symbolic.terms.outcomes import Status

if TYPE_CHECKING:
    from derivations.exercises.marker import Marker

LEAST_COST = Fraction(1, 5)  # of a slip, so that padding cannot dilute it
LAST_LINES = 3  # among which the result is looked for


def mark_working(marker: Marker, text: str, detail: Detail) -> Mark:
    key = marker.key
    numbers = (Rel("=", Sym(name), x) for name, x in key.values if not isinstance(x, Tuple))
    working = check_working(
        text, (*key.givens, *numbers), variables=marker.judge.variables, scope=key.scope
    )
    if not working.links or all(link.is_definition for link in working.links):
        mark = marker.mark_result(text, detail)
        if mark.verdict != Verdict.RIGHT:
            return mark
        return replace(
            marker.earning(None, "It is right, but has no working."), read_as=mark.read_as
        )
    mark = marker.earning(*_points(marker, working))
    result = working.result
    mark = replace(mark, read_as=plain(result) if result else "")
    if detail == Detail.NONE:
        return mark
    displays = [block for block in working.page.blocks if isinstance(block, Chain)]
    notes = [
        (f"Link {link.number}: ", *(link.explanation if detail == Detail.FULL else [link.detail]))
        for link in working.links
        if not link.correct
    ]
    feedback = "\n".join([mark.feedback, *map(words, notes)])
    return replace(mark, feedback=feedback, blocks=(*displays, *mark.blocks, *notes))


def _points(marker: Marker, working: Working) -> tuple[Fraction | None, str]:
    if working.problem or any(not (x.correct or x.status is Status.REFUTED) for x in working.links):
        return None, working.summary
    steps = list({(x.left, x.relation, x.term): x for x in working.links if _is_step(x)}.values())
    slips, last = sum(not link.correct for link in steps), working.links[-1]
    ends = [_line(marker, link) for link in working.links[-LAST_LINES:]]
    finished = any(not marker.restates(end) and _is_key(marker, end) for end in ends)
    if slips == len(steps):
        if finished and not steps:
            return None, "It is right, but has no working."
        return Fraction(0), working.summary if steps else "No line makes a step."
    if not finished and not _is_about_the_key(marker, working, slips):
        return None, f"{working.summary} But no line of it equals the key."
    unfinished = not finished and (not slips or marker.restates(_line(marker, last)))
    cost = (slips + unfinished) * max(Fraction(1, len(steps) + unfinished), LEAST_COST)
    points = round(marker.exercise.points * max(1 - cost, Fraction(0)), 4)
    return points, working.summary + " It stops short of the result." * unfinished


def _is_step(link: Link) -> bool:
    return link.role not in ("a definition", "an equation to solve") and link.left != link.term


def _line(marker: Marker, link: Link) -> Term:
    assert link.left and link.term
    return Rel(link.relation, link.left, link.term) if is_statement(marker.key.term) else link.term


def _is_key(marker: Marker, term: Term | None) -> bool:
    return term is not None and marker.judge.judge(marker.key.put_in(term), seconds=1).correct


def _is_about_the_key(marker: Marker, working: Working, slips: int) -> bool:
    """It starts at the key, or a slip explains why it never gets there."""
    first = working.links[0]
    if _is_key(marker, first.term if first.is_definition else first.left):
        return True
    used = And(tuple(link.term for link in working.links if link.term)).free
    return bool(slips and marker.key.term.free and marker.key.term.free <= used)
