"""Bringing a key and an answer of different kinds to a form that the judge can compare."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from symbolic.checking.deciding import allowance, decide
from symbolic.checking.judging import ORDER, best, judge
from symbolic.checking.proofs import Givens
from symbolic.checking.proportion import label_variables, likely_variables
from symbolic.checking.rounding import is_rounded
from symbolic.checking.verdict import RIGHT, Verdict, undecided
from symbolic.numeric import Finding
from symbolic.syntax import Scope, is_statement, plain
from symbolic.terms import distributions
from symbolic.terms.densities import DENSITIES
from symbolic.terms.distributions import is_distribution
from symbolic.terms.nodes import And, Apply, Call, Index, Member, Rel, Sym, Term, Tuple
from symbolic.terms.outcomes import Status

if TYPE_CHECKING:
    from symbolic.checking.key import Key

NAMES = ("the key", "the answer")


@dataclass
class Comparison:
    key: Key
    label: Term | None  # the answer's
    seconds: float

    def _judge(self, left: Term, right: Term, relation: str = "", extra: Givens = ()) -> Verdict:
        key = self.key
        relation, givens = relation or key.relation, key.givens + extra
        choices: list[Sequence[str]] = [key.variables]
        if relation in ("propto", "plus_constant") and not key.variables:
            choices = label_variables(key.label or self.label, left, givens)
        seconds = self.seconds / len(choices)
        return best(
            judge(left, relation, right, givens, variables=x, seconds=seconds, names=NAMES)
            for x in choices
        )

    def of(self, expected: Term, answer: Term) -> Verdict:
        if is_statement(expected) or is_statement(answer):
            return self._statements(expected, answer)
        if is_distribution(expected) or is_distribution(answer):
            return self._distributions(expected, answer)
        verdict = self._judge(expected, answer)
        if verdict.status is Status.REFUTED and self._is_near_enough(expected, answer):
            return Verdict(Status.TESTED, f"Equal to {self.key.digits} significant digits.")
        return verdict

    def _is_near_enough(self, expected: Term, answer: Term) -> bool:
        if not (digits := self.key.digits):
            return False
        ours, theirs = (x.items if isinstance(x, Tuple) else (x,) for x in (expected, answer))
        return len(ours) == len(theirs) and all(
            is_rounded(a, b, digits, shown=False) or self._judge(a, b).correct
            for a, b in zip(ours, theirs, strict=True)
        )

    def qualified(self, verdict: Verdict, answer: Term, conditions: Givens) -> Verdict:
        """No verdict rests on a function that nothing explains, or on a condition of its own."""
        if verdict.status is Status.REFUTED:
            known = self.key.scope.functions | self.key.scope.symbols
            for part in answer.walk() if not is_statement(answer) else ():
                if isinstance(part, Apply) and not part.function.free <= known:
                    return undecided(f"Nothing says what {plain(part)} is.")
        elif verdict.correct and conditions:
            claim = And(conditions)
            if decide(claim, self.key.givens, allowance(self.seconds / 4)).status not in RIGHT:
                return undecided(f"The formula is right, but the givens do not say {plain(claim)}.")
        return verdict

    def _statements(self, expected: Term, answer: Term) -> Verdict:
        if is_statement(expected):
            if is_statement(answer):
                return self._judge(expected, answer, "iff")
            if unknown := _unknown(self.label, expected, answer):
                return self._judge(expected, Rel("=", unknown, answer), "iff")
            return _mismatch("An equation or inequality is expected.")
        links = answer.parts if isinstance(answer, And) else (answer,)
        if not all(isinstance(link, Rel) and link.op in ("=", "approx") for link in links):
            return _mismatch("A value is expected, and this is a statement.")
        unknown = _unknown(self.key.label, answer, expected) if isinstance(answer, Rel) else None
        if unknown and not _is_solved_for(unknown, answer):
            return self._judge(Rel("=", unknown, expected), answer, "iff")
        # A chain such as 10/12 = 5/6 ≈ 0.83 claims each of its members.
        claims = [(links[0].children[0], ""), *((link.children[1], link.op) for link in links)]  # type: ignore[attr-defined]
        claims = [(x, op) for x, op in claims if not _is_name(x, self.key.scope)] or claims
        self.seconds /= len(claims)
        verdicts = (
            self._judge(expected, x, op)
            if op == "approx" and len(claims) > 1
            else self.of(expected, x)
            for x, op in claims
        )
        return min(verdicts, key=lambda verdict: ORDER.index(verdict.status))

    def _distributions(self, expected: Term, answer: Term) -> Verdict:
        if is_distribution(expected) and is_distribution(answer):
            if getattr(expected, "name", "") == getattr(answer, "name", ""):
                return self._parameters(*map(distributions.parameters, (expected, answer)))
            try:
                (point, support), (_, other) = (
                    distributions.generic_point(x, expected, answer, *self.key.givens)
                    for x in (expected, answer)
                )
            except ValueError:
                return _mismatch("It is another family of distributions.")
            if not _alike(support, other):
                return _mismatch("It is a distribution over other values.")
            return self._judge(
                distributions.at(expected, point), distributions.at(answer, point), "=", (support,)
            )
        named, other = (expected, answer) if is_distribution(expected) else (answer, expected)
        if isinstance(other, Tuple):
            if named is answer:
                return self._parameters(other, distributions.parameters(named))
            return _mismatch("A distribution is expected, and this is a list of values.")
        if isinstance(other, Call) and other.name in DENSITIES:
            candidates = [other.args[0]]
        else:
            names = self.key.variables or sorted(other.free - named.free) or ()
            likely = likely_variables(other, self.key.givens)
            candidates = [
                Sym(name) for name in sorted(names, key=lambda name: name not in likely)[:3]
            ]
        verdicts = []
        self.seconds /= len(candidates) or 1
        for point in candidates:
            ours, theirs = (
                distributions.at(x, point) if x is named else x for x in (expected, answer)
            )
            verdicts.append(self._judge(ours, theirs, extra=self._support(named, point)))
        kinds = ("a distribution", "a value")[:: 1 if named is expected else -1]
        fallback = _mismatch(f"The key is {kinds[0]}, and this is {kinds[1]}.")
        return best(verdicts or [fallback])

    def _support(self, named: Term, point: Term) -> Givens:
        if not isinstance(point, Sym) or point.name in And(self.key.givens).free:
            return ()
        with suppress(ValueError):
            x, member = distributions.generic_point(named)
            return (Member(point, member.children[1]),) if isinstance(x, Sym) else ()
        return ()

    def _parameters(self, expected: Term, answer: Term) -> Verdict:
        return self._judge(expected, answer, "=")


def _alike(support: Term, other: Term) -> bool:
    ours, theirs = support.children[1], other.children[1]
    finite = "Const" not in ours.key + theirs.key
    return ours == theirs or type(ours) is type(theirs) and finite


def _mismatch(detail: str) -> Verdict:
    return Verdict(
        Status.REFUTED,
        "Not equal.",
        detail=detail,
        finding=Finding(Status.REFUTED, counterexample={}),
    )


def _is_name(term: Term, scope: Scope) -> bool:
    """Whether it only says what is being worked out, as E[x^2] - E[x]^2 does."""
    if isinstance(term, Sym):
        return term.name not in scope.symbols
    return any(isinstance(x, Apply) and not x.function.free <= scope.functions for x in term.walk())


def _is_solved_for(unknown: Term, equation: Term) -> bool:
    left, right = equation.children
    return unknown in (left, right) and not unknown.free <= left.free & right.free


def _unknown(label: Term | None, equation: Term, value: Term) -> Term | None:
    """The symbol of an equation that a value is meant for."""
    if isinstance(label, Sym | Index) and label.free <= equation.free:
        return label
    others = equation.free - value.free
    if isinstance(label, Sym):  # mu_ML stands for mu
        others = frozenset(name for name in others if label.name.startswith(name)) or others
    return Sym(min(others)) if len(others) == 1 and label is not None else None
