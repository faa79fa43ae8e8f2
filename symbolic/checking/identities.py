"""The links of a working, as claims that hold for all values."""

import re
from collections.abc import Sequence
from contextlib import suppress

from symbolic.checking.answer import CONSTANTS
from symbolic.checking.judging import best, judge
from symbolic.checking.proofs import Givens
from symbolic.checking.proportion import label_variables, likely_variables
from symbolic.checking.verdict import Verdict, undecided
from symbolic.terms import distributions
from symbolic.terms.binding import substitute
from symbolic.terms.densities import DENSITIES
from symbolic.terms.distributions import is_distribution
from symbolic.terms.nodes import ONE, ZERO, Add, And, Bind, Call, Sym, Term, Tuple
from symbolic.terms.outcomes import BadInput, Status

ADDED = "The two differ by an added constant, and not by a factor."
_CAPITAL_C = re.compile(r"C(_\d+|'*)")


class Identities:
    """The links of one chain. Its variables are the same throughout."""

    def __init__(self, givens: Givens, label: Term | None, variables: Sequence[str]) -> None:
        self.givens, self.label = givens, label
        self.choices = [variables] if variables else []
        self.is_scaled = False  # a ∝ has come before, so a distribution is named by its shape

    def judge(self, left: Term, op: str, right: Term, seconds: float) -> Verdict:
        givens = self.givens
        if op == "=" and (zeros := dict.fromkeys(_constants(left, right, givens), ZERO)):
            op, left, right = "plus_constant", substitute(left, zeros), substitute(right, zeros)
        if is_distribution(left) and is_distribution(right):
            if getattr(left, "name", "") == getattr(right, "name", ""):
                op, left, right = "=", *map(distributions.parameters, (left, right))
        elif is_distribution(right):
            names = self._choices(left)[0] or likely_variables(left, givens)
            if len(names) == 1:
                right = distributions.at(right, Sym(names[0]))
                if op == "sim" or op == "=" and self.is_scaled:
                    op, self.choices = "propto", [names]
        if op not in ("propto", "plus_constant"):
            return judge(left, op, right, givens, seconds=seconds)
        choices = self._choices(left)
        seconds /= len(choices)
        verdicts = [judge(left, op, right, givens, variables=x, seconds=seconds) for x in choices]
        fitting = [x for x, verdict in zip(choices, verdicts, strict=True) if x and verdict.correct]
        self.choices = fitting or self.choices
        verdict = best(verdicts)
        if op == "propto" and verdict.status is Status.REFUTED and _is_logarithmic(left):
            shifted = self.judge(left, "plus_constant", right, seconds)
            return undecided(ADDED) if shifted.correct else verdict
        return verdict

    def unless_unnormalised(self, density: Term, verdict: Verdict, seconds: float) -> Verdict:
        """A density of the right shape is right only if its total is 1."""
        from symbolic.tactics.ranges import span_of

        if isinstance(density, Call) and density.name in DENSITIES:
            return verdict
        with suppress(BadInput, ValueError):
            [x] = map(Sym, self._choices(density)[0])
            span, others = span_of(x, self.givens)
            total = Bind("sum" if span.is_discrete else "integral", x, span.domain, density)
            found = judge(ONE, "=", total, others, seconds=seconds, names=("1", "its total"))
            if found.correct:
                return max(verdict, found, key=lambda v: v.status is Status.TESTED)
            if found.status is Status.REFUTED and x.name in And(self.givens).free:
                detail = "It has the right shape, but its total is not 1."
                return Verdict(Status.REFUTED, "Not equal.", density, detail, found.finding)
        return undecided("It has the right shape, but its total could not be checked.")

    def _choices(self, term: Term) -> list[Sequence[str]]:
        return self.choices or label_variables(self.label, term, self.givens)


def _is_logarithmic(term: Term) -> bool:
    """In a log-likelihood, ∝ is often written for equality up to an added constant."""
    return isinstance(term, Add | Bind) and any(
        isinstance(part, Call) and part.name == "ln" for part in term.walk()
    )


def _constants(left: Term, right: Term, givens: Givens) -> list[str]:
    """A "const", or a C that is only ever added, stands for whatever does not vary."""
    terms = [x for side in (left, right) for x in (side.terms if isinstance(side, Add) else [side])]
    used = Tuple(tuple(x for x in terms if not isinstance(x, Sym))).free | And(givens).free
    used |= {side.name for side in (left, right) if isinstance(side, Sym)} - CONSTANTS
    added = [x.name for x in terms if isinstance(x, Sym) and x.name not in used]
    return [name for name in added if name in CONSTANTS or _CAPITAL_C.fullmatch(name)]
