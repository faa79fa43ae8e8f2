"""Work out the integrals, sums and products in a term, one move a line."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from symbolic.kernel import Facts, Refusal, Theorem
from symbolic.kernel.statements import is_improper, may_diverge
from symbolic.present.page import Prose
from symbolic.proof import Context
from symbolic.proof.reasons import joined
from symbolic.proof.tools import algebra, apart, chain, inside, rewrite
from symbolic.syntax import plain
from symbolic.tactics import integrals, series
from symbolic.tactics.forms import best, ordered_sum, size, tidy, times
from symbolic.tactics.kernels import DIFFERENTIATED
from symbolic.tactics.products import product_of, sum_of
from symbolic.tactics.refusals import CannotDerive, Needs, NoMethod, named
from symbolic.tactics.working import Link, Working, settled
from symbolic.terms.binding import Path, anonymous
from symbolic.terms.densities import written_out
from symbolic.terms.nodes import (
    ONE,
    ZERO,
    Add,
    Apply,
    Bind,
    Cases,
    Choices,
    Div,
    Index,
    Interval,
    Mul,
    Neg,
    Range,
    Rel,
    Term,
)

MOST_ROUNDS = 14
MOST_BINDERS = 40


def closed_form(term: Term, givens: Iterable[Term]) -> Theorem:
    """The theorem `term = ` a form with its integrals, series and evaluable finite sums worked out.

    A finite sum or product that has no closed form stays. Anything else raises `CannotDerive`.
    """
    context, working = settled(
        Context(tuple(givens)), lambda known: work_out(Working(known.givens, term), patient=False)
    )
    assert (theorem := working.theorem)
    return context.closed(theorem)


def work_out(working: Working, patient: bool = True) -> Working:
    """Extend the working to a closed form. If not `patient`, a finite sum may stay as it is."""
    try:
        _Closing(working, leaves_finite=not patient).run()
    except Refusal as refusal:
        raise explained(refusal, working) from None
    except CannotDerive as error:
        error.steps = tuple(working.steps)
        raise
    return working


def explained(refusal: Refusal, working: Working) -> CannotDerive:
    missing = refusal.missing
    error: CannotDerive
    if isinstance(missing, Rel) and missing.op != "=" and missing.free <= working.start.free:
        error = Needs(plain(working.line), missing, Facts.of(working.givens))
    else:
        error = NoMethod(f"No method here finds {plain(working.line)}.")
    error.steps = tuple(working.steps)
    return error


def _binders(term: Term, path: Path = ()) -> Iterator[tuple[Path, Bind]]:
    if isinstance(term, Bind):
        if term.op in ("integral", "sum", "product"):
            yield path, term
    elif "Bind(" in term.key and not isinstance(term, Index | Apply | Cases):
        for position, child in enumerate(term.children):
            yield from _binders(child, (*path, position))


class _Closing:
    def __init__(self, working: Working, leaves_finite: bool) -> None:
        self.working, self.givens, self.leaves_finite = working, working.givens, leaves_finite
        self.facts = Facts.of(self.givens)
        self.links: dict[Term, Link | None] = {}

    def run(self) -> None:
        working = self.working
        if (unfolded := written_out(working.line)) != working.line:
            working.then(unfolded)
        for _ in range(MOST_ROUNDS):
            found = list(_binders(working.line))
            if len(found) > MOST_BINDERS:
                break
            moves = [(path, link) for path, binder in found if (link := self._link(binder))]
            if not moves:
                if is_improper(working.line):
                    break
                return self._finish()
            # Values are put in together, once every part is ready for its own.
            self._apply([m for m in moves if "Bind(" in m[1].theorem.right.key] or moves)
        raise NoMethod(f"No method here finds {plain(working.start)}.")

    def _finish(self) -> None:
        working = self.working
        if "Bind(" in working.line.key:
            working.then(working.line)
            return
        with suppress(Refusal):
            working.then(best(self.facts, working.line))
        working.then(working.line)

    def _link(self, binder: Bind) -> Link | None:
        key = anonymous(binder)
        if key not in self.links:
            self.links[key] = link = self._find(binder)
            for sequel in link.sequels if link else ():
                self.links[anonymous(sequel.theorem.left)] = sequel
        return self.links[key]

    def _find(self, binder: Bind) -> Link | None:
        binder = apart(binder, self.givens)
        try:
            if link := self._inner_first(binder):
                return link
            if isinstance(binder.domain, Interval):
                return integrals.next_move(binder, self.givens)
            if isinstance(binder.domain, Range | Choices):
                return series.next_move(binder, self.givens)
            raise NoMethod(f"No method here finds {named(binder)}.")
        except (CannotDerive, Refusal):
            if self.leaves_finite and not may_diverge(binder):
                return None
            raise

    def _inner_first(self, binder: Bind) -> Link | None:
        if not any(_binders(binder.body)):
            return None
        inner = work_out(Working(inside(self.givens, binder), binder.body), patient=False)
        if inner.line == binder.body or not (theorem := inner.theorem):
            return None
        why = joined(step.why for step in inner.steps if not step.routine)
        return Link(rewrite(self.givens, binder, (2,), theorem), why, tuple(inner.cites))

    def _apply(self, moves: list[tuple[Path, Link]]) -> None:
        line, theorems = self.working.line, []
        for path, link in moves:
            theorems.append(rewrite(self.givens, line, path, link.theorem))
            line = theorems[-1].right
            self.working.cites += link.cites
        if (flat := self._flattened(line)) != line:
            theorems.append(algebra(self.givens, line, flat))
        self.working.add(chain(self.givens, *theorems), _reason([link.why for _, link in moves]))

    def _flattened(self, term: Term) -> Term:
        """Each sum or integral once, behind one coefficient."""
        if "Bind(" not in term.key:
            return _smoothed(term)
        groups: dict[Term, tuple[Term, list[Term]]] = {}
        for coefficient, part in self._combination(term):
            groups.setdefault(anonymous(part), (part, []))[1].append(coefficient)
        terms = []
        for part, coefficients in groups.values():
            total = sum_of(coefficients)
            total = min(best(self.facts, total), total, key=size)
            if total != ZERO:
                terms.append(times(total, part))
            elif part != ONE:  # it may diverge, so it cannot cancel yet
                terms += [times(tidy(self.facts, c), part) for c in coefficients]
        return ordered_sum(terms)

    def _combination(self, term: Term) -> Iterator[tuple[Term, Term]]:
        match term:
            case _ if "Bind(" not in term.key:
                yield term, ONE
            case Add(terms):
                for part in terms:
                    yield from self._combination(part)
            case Neg(operand):
                yield from ((times(-ONE, c), part) for c, part in self._combination(operand))
            case Div(above, below) if "Bind(" not in below.key:
                yield from ((c / below, part) for c, part in self._combination(above))
            case Mul(factors) if sum("Bind(" in factor.key for factor in factors) == 1:
                [rest] = [factor for factor in factors if "Bind(" in factor.key]
                constant = product_of(factor for factor in factors if factor is not rest)
                yield from ((times(constant, c), part) for c, part in self._combination(rest))
            case _:
                yield ONE, term if isinstance(term, Bind) else term.map(self._flattened)


def _reason(whys: list[Prose]) -> Prose:
    """A lemma is named once, however many of its derivatives were used."""
    by_lemma: dict[object, dict[Prose, None]] = {}
    for why in whys:
        is_by_kernel = len(why) == 2 and why[1] in DIFFERENTIATED
        by_lemma.setdefault(why[0] if is_by_kernel else why, {})[why] = None
    return joined(
        (first[0], " and its derivatives") if others else first
        for first, *others in by_lemma.values()
    )


def _smoothed(term: Term) -> Term:
    """Without the brackets and double signs that putting in a value leaves."""
    match term:
        case Add(terms):
            return ordered_sum(map(_smoothed, terms))
        case Mul(factors):
            return times(*map(_smoothed, factors))
        case Neg(operand):
            return times(-ONE, _smoothed(operand))
    return term
