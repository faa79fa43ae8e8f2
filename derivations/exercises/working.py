"""Points for working, link by link. A slip costs its own link, and what follows still earns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING

from derivations.exercises.mark import UNDONE, Detail, Mark, Verdict
from symbolic.checking import Link, Working, check_working, judge
from symbolic.checking.following import CASE, SET_UP
from symbolic.checking.names import Names
from symbolic.checking.reports import words
from symbolic.checking.rounding import is_rounded
from symbolic.present import Chain
from symbolic.syntax import is_statement, plain
from symbolic.terms.nodes import Rel, Sym, Term, Tuple
from symbolic.terms.outcomes import Status

if TYPE_CHECKING:
    from derivations.exercises.marker import Marker

LEAST_COST = Fraction(1, 5)  # of a slip, so that padding cannot dilute it
LAST_LINES = 3  # among which the result is looked for
SECONDS = 1  # to compare one line with the key
BARE = "It is right, but has no working."


def mark_working(marker: Marker, text: str, detail: Detail) -> Mark:
    key = marker.key
    numbers = (Rel("=", Sym(name), x) for name, x in key.values if not isinstance(x, Tuple))
    working = check_working(
        text, (*key.givens, *numbers), variables=marker.judge.variables, scope=key.scope
    )
    if all(link.is_definition for link in working.links):
        return _without_working(marker, text, detail)
    working = replace(working, links=tuple(_allowing_rounding(marker, x) for x in working.links))
    mark = marker.earning(*_points(marker, working))
    mark = replace(mark, read_as=plain(working.result) if working.result else "")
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


def _without_working(marker: Marker, text: str, detail: Detail) -> Mark:
    if "\n" in text:
        return marker.earning(None, "No relation sign joins its lines.")
    mark = marker.mark_result(text, detail)
    if mark.verdict != Verdict.RIGHT:
        return mark
    return replace(marker.earning(None, BARE), read_as=mark.read_as)


def _allowing_rounding(marker: Marker, link: Link) -> Link:
    """Writing = for ≈, as in 5/6 = 0.83, is no slip."""
    if link.status is Status.REFUTED and link.relation == "=" and link.left and link.term:
        is_decimal = "." in plain(link.term)
        if is_decimal and is_rounded(marker.key.put_in(link.left), link.term):
            return replace(link, status=Status.TESTED, relation="approx")
    return link


def _points(marker: Marker, working: Working) -> tuple[Fraction | None, str]:
    links = working.links
    if working.problem or any(not (x.correct or x.status is Status.REFUTED) for x in links):
        return None, working.summary
    if any(link.role == CASE and link.relation == "=" for link in links):
        return None, f"{working.summary} But it supposes an equation that the question does not."
    steps = {(x.left, x.relation, x.term): x for x in links if _is_step(x)}.values()
    slips = sum(not link.correct for link in steps)
    ends = [_line(marker, link) for link in links[-LAST_LINES:]]
    finished = any(not marker.restates(end) and _is_key(marker, end) for end in ends)
    if not finished and marker.restates(ends[-1]) and _starts_right(marker, links):
        return Fraction(0), UNDONE
    if not steps:
        return (None, BARE) if finished else (Fraction(0), "No line makes a step.")
    if not finished and slips < len(steps) and not (slips and _starts_right(marker, links)):
        return None, f"{working.summary} But it does not end in the expected result."
    cost = slips * max(Fraction(1, len(steps)), LEAST_COST)
    return round(marker.exercise.points * max(1 - cost, Fraction(0)), 4), working.summary


def _is_step(link: Link) -> bool:
    return not link.is_definition and link.role != SET_UP and link.left != link.term


def _line(marker: Marker, link: Link) -> Term:
    assert link.left and link.term
    return Rel(link.relation, link.left, link.term) if is_statement(marker.key.term) else link.term


def _is_key(marker: Marker, term: Term) -> bool:
    return marker.judge.judge(marker.key.put_in(term), SECONDS).correct


def _starts_right(marker: Marker, links: Sequence[Link]) -> bool:
    """Whether it would have led to the key, had each name kept the value it was first given."""
    names = Names()
    for link in links:
        assert link.left and link.term
        left, right = names.written_out(link.left), names.written_out(link.term)
        if link.role == SET_UP:
            if _is_solved_by_key(marker, Rel(link.relation, left, right)):
                return True
        elif link.opens:
            if link.is_definition:
                names.define(link.left, right)
            if _is_key(marker, right if link.is_definition else left):
                return True
    return False


def _is_solved_by_key(marker: Marker, equation: Term) -> bool:
    key, equation = marker.key, marker.key.put_in(equation)
    if is_statement(key.term):
        return _is_key(marker, equation)
    solutions = (Rel("=", Sym(name), key.term) for name in sorted(equation.free - key.term.free))
    return any(
        judge(solution, "implies", equation, key.givens, seconds=SECONDS).correct
        for solution in solutions
    )
