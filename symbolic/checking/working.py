"""A student's working, with a verdict on each relation sign."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from symbolic.checking.answer import allowing_constants
from symbolic.checking.customs import sample_means
from symbolic.checking.following import STEP, Follower, Link
from symbolic.checking.judging import worst
from symbolic.checking.names import Names
from symbolic.checking.question import Formula, listed, read_question
from symbolic.checking.reports import Rendered
from symbolic.checking.verdict import RIGHT, Verdict, unreadable
from symbolic.present.page import Block, Chain, Line, Page, Prose
from symbolic.syntax import Scope, Unreadable, read_working
from symbolic.terms.nodes import And, Rel, Sym, Term
from symbolic.terms.outcomes import BadInput, Status

MOST_LINKS = 1000
SECONDS = 20.0


@dataclass(frozen=True)
class Working(Rendered):
    links: tuple[Link, ...]
    givens: tuple[Term, ...] = ()
    problem: Verdict | None = None  # text that belongs to no link and could not be used

    @property
    def status(self) -> Status:
        return worst(x.status for x in (*self.links, self.problem) if x)

    @property
    def correct(self) -> bool:
        return self.status in RIGHT

    @property
    def first_wrong(self) -> int | None:
        """The number of the first refuted link, counting the relation signs from 1."""
        return next((link.number for link in self.links if link.status is Status.REFUTED), None)

    @property
    def result(self) -> Term | None:
        """What it ends with."""
        return self.links[-1].term if self.links else None

    @property
    def summary(self) -> str:
        def numbers(*statuses: Status) -> list[str]:
            return [str(link.number) for link in self.links if link.status in statuses]

        sentences = []
        for found, words in (
            (numbers(Status.REFUTED), "wrong"),
            (numbers(Status.UNREADABLE), "unreadable"),
            (numbers(Status.UNDECIDED), "undecided"),
        ):
            if found:
                many = f"Links {', '.join(found[:-1])} and {found[-1]} are"
                sentences.append(f"{many if found[1:] else f'Link {found[0]} is'} {words}.")
        if self.correct:
            return "Every link holds."
        if sentences and numbers(*RIGHT):
            sentences.append("The others hold.")
        return " ".join(sentences) or "Part of the working could not be read."

    @property
    def message(self) -> str:
        return str(self)

    @property
    def page(self) -> Page:
        notes: list[Prose] = [
            (f"Link {link.number}, on line {link.line}: ", *link.explanation, link.place)
            for link in self.links
            if not link.correct
        ]
        notes += [(*self.problem.explanation, self.problem.place)] if self.problem else []
        return Page("", "", self.givens, blocks=(*self._displays(), (self.summary,), *notes))

    def _displays(self) -> list[Block]:
        displays: list[Chain] = []
        last = None
        for link in self.links:
            if link.left is None or link.term is None:
                last = None
                continue
            reason = (_note(link),)
            if link.role == STEP and last and link.relation != "implies":
                line = Line(
                    "implies", Rel(link.relation, link.left, link.term), reason, link.status
                )
            else:
                line = Line(link.relation, link.term, reason, link.status)
            if last and (line.relation == "implies" or not link.opens):
                displays[-1] = Chain(displays[-1].start, (*displays[-1].lines, line))
            else:
                displays.append(Chain(link.left, (line,)))
            last = link
        return list(displays)

    def as_json(self) -> dict[str, Any]:
        return {
            "status": str(self.status),
            "correct": self.correct,
            "first_wrong": self.first_wrong,
            "message": self.problem.message if self.problem else self.summary,
            "links": [
                {"number": x.number, "line": x.line, "relation": x.relation, "role": x.role}
                | x.as_json()
                for x in self.links
            ],
        }

    def __repr__(self) -> str:
        return f"<Working: {self.summary}>"


def _note(link: Link) -> str:
    if link.role in ("", STEP) and link.correct:
        return f"link {link.number} {'follows' if link.role else 'holds'}"
    return f"link {link.number}" + f", {link.role}" * (link.role not in ("", STEP))


def check_working(
    text: str,
    given: Formula | Iterable[Formula] = (),
    *,
    variables: str | Iterable[str] = (),
    seconds: float = SECONDS,
    scope: Scope | None = None,
) -> Working:
    """Judge each link of an `align` body or of plain lines. A bad given raises `BadInput`.

    `variables` are those that ∝ and "+ const" refer to. `seconds` is for the whole working.
    """
    if not isinstance(text, str):
        raise BadInput("A working is text.")
    given = listed(given)
    try:
        givens, found = read_question(given, text)
    except Unreadable as error:
        if error.text != text:
            raise
        return Working((), read_question(given, "")[0], unreadable(error))
    chains = read_working(text, scope := allowing_constants(scope or found))
    if labels := [
        c.members[0].term for c in chains[:-1] if c.members[0].is_label and c.members[0].term
    ]:
        chains = read_working(text, scope.including(*labels))
    count = sum(len(chain.signs) for chain in chains)
    if not 0 < count <= MOST_LINKS:
        reason = (
            f"There are more than {MOST_LINKS:,} links."
            if count
            else "There is no = or other relation sign."
        )
        return Working((), givens, unreadable(BadInput(reason)))
    means = sample_means(scope, And((*givens, *labels)).free)
    names = Names({Sym(name): mean for name, mean in means.items()})
    follower = Follower(text, givens, names, listed(variables), seconds)
    return Working(tuple(follower.links(chains)), givens, follower.problem(chains))
