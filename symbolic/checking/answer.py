"""An answer, apart from what students write around it: a label, a condition, a "where"."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from symbolic.checking.customs import sample_means
from symbolic.checking.question import Formula, as_term
from symbolic.syntax import Scope, Unreadable, read_givens, split_label
from symbolic.syntax.reading import Source, top_level, trimmed
from symbolic.terms.binding import substitute
from symbolic.terms.nodes import And, Rel, Sym, Term, Tuple

CONSTANTS = frozenset(["const", "constant"])
_OPENINGS = ("for", "if", "where", "when", "with", "provided")


class Answer(NamedTuple):
    label: Term | None
    term: Term  # with the student's own abbreviations written out
    conditions: tuple[Term, ...] = ()


def read_answer(formula: Formula, scope: Scope) -> Answer:
    if isinstance(formula, tuple | list):
        return Answer(None, Tuple(tuple(read_answer(item, scope).term for item in formula)))
    if not isinstance(formula, str):
        return Answer(None, as_term(formula))
    if formula.strip(" .").lower() == "n/a" and not {*formula.strip(" .")[::2]} <= scope.symbols:
        raise Unreadable("This says that there is no answer.", formula, 0)
    try:
        answer = Answer(*split_label(formula, scope))
    except Unreadable:
        if (remarked := _with_remark(formula, scope)) is None:
            raise
        answer = remarked
    return answer._replace(term=substitute(answer.term, sample_means(scope, scope.symbols)))


def allowing_constants(scope: Scope) -> Scope:
    return replace(scope, symbols=scope.symbols | CONSTANTS)


def _with_remark(text: str, scope: Scope) -> Answer | None:
    for formula, remark in islice(_splits(text, scope), 3):
        with suppress(Unreadable):
            (stated,), wider = read_givens([remark], scope)
            label, term = split_label(formula, wider)
            conditions = []
            for part in stated.parts if isinstance(stated, And) else (stated,):
                match part:
                    case Rel("=", Sym(name), value) if name not in scope.symbols | value.free:
                        term = substitute(term, {name: value})
                    case _:
                        conditions.append(part)
            return Answer(label, term, tuple(conditions))
    return None


def _splits(text: str, scope: Scope) -> Iterator[tuple[str, str]]:
    """The ways to cut it into a formula and a remark, with any brackets around that taken off."""
    source = Source(text, scope)
    tokens = trimmed(source.tokens)
    for place in top_level(tokens)[1:]:
        token, rest = tokens[place], tokens[place:]
        if token.kind in (",", ";", "(", *_OPENINGS) or token.text in _OPENINGS:
            if token.kind == "(" and not (token.gap and len(top_level(rest)) == 1):
                continue
            rest = rest[1:-1] if token.kind == "(" else rest[1:]
            rest = rest[1:] if rest and rest[0].text in _OPENINGS else rest
            if rest:
                yield _balanced(text[: token.start]), _balanced(text[rest[0].start : rest[-1].end])


def _balanced(text: str) -> str:
    r"""A cut inside `\text{for }` leaves that command open."""
    return text + "}" * (text.count("{") - text.count("}"))
