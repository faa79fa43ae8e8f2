"""The moves that an author can name. Each makes its own reason, so a reason cannot lie."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from symbolic.kernel import Facts, Refusal, Rule, Theorem
from symbolic.kernel import axioms as rules
from symbolic.kernel.rules import Generalise, Monotonicity
from symbolic.present.page import Prose
from symbolic.proof.derivation import Derivation
from symbolic.proof.reasons import DIFFERENTIATE, describe
from symbolic.proof.search import equate, prove
from symbolic.proof.tools import Givens, chain, inside, rewrite, spots
from symbolic.terms.binding import body_at, replace
from symbolic.terms.densities import written_out
from symbolic.terms.nodes import (
    ONE,
    ZERO,
    Add,
    Bind,
    Counts,
    Div,
    Index,
    Interval,
    Mul,
    Neg,
    Num,
    Pow,
    Rel,
    Sample,
    Sym,
    Term,
)

Formula = Any  # text, a term, a number or a SymPy expression
Reader = Callable[[Formula], Term]


@dataclass(frozen=True)
class Spot:
    """A subterm, the givens that hold there, and a reader that knows the symbols in play."""

    term: Term
    givens: Givens
    read: Reader

    def binder(self, *ops: str) -> Bind:
        if not (isinstance(self.term, Bind) and self.term.op in ops):
            raise Mismatch(f"there is no {' or '.join(ops)} that it fits")
        return self.term

    def symbol(self, name: Formula) -> Sym:
        if not isinstance(symbol := self.read(name), Sym):
            raise Refusal(f"{name} is not a symbol")
        return symbol

    def apply(self, rule: Rule) -> Theorem:
        """The rule's theorem here, with proofs of the side conditions that it asks for."""
        using: list[Theorem] = []
        while True:
            try:
                return Theorem(self.givens, rule, using)
            except Refusal as refusal:
                if not refusal.missing or len(using) > 4:
                    raise
                using.append(prove(refusal.missing, self.givens, using))


class Mismatch(Refusal):
    """A move was tried at a place of the wrong shape."""


@dataclass(frozen=True)
class Move:
    """`at` proves a relation whose left side is the spot's term, and gives the reason for it."""

    at: Callable[[Spot], tuple[Theorem, Prose]]
    cites: tuple[Derivation, ...] = ()
    # A theorem that is no rewriting, and serves as a fact.
    fact: Callable[[Spot], tuple[Theorem, Prose]] | None = None
    otherwise: Move | None = None  # a second way to make the same move

    def outcomes(self, line: Spot, refusals: list[Refusal]) -> Iterator[tuple[Theorem, Prose]]:
        """The move at each place in the line: an equation for the line, or else an inequality."""
        for path, term, givens in spots(line.givens, line.term):
            try:
                theorem, why = self.at(Spot(term, givens, line.read))
                if isinstance(theorem.statement, Rel) and theorem.statement.op == "=":
                    theorem = rewrite(line.givens, line.term, path, theorem)
                elif givens != line.givens:
                    continue
            except Refusal as refusal:
                refusals.append(refusal)
            else:
                yield theorem, why
        if self.otherwise:
            yield from self.otherwise.outcomes(line, refusals)


def _unfold(spot: Spot) -> tuple[Theorem, Prose]:
    if (formula := written_out(spot.term)) == spot.term:
        raise Mismatch("there is no named density to unfold")
    return equate(spot.givens, spot.term, formula), describe(spot.term, formula, ())


def _swap(spot: Spot) -> tuple[Theorem, Prose]:
    outer = spot.binder("sum", "product", "integral", "expectation")
    if not isinstance(outer.body, Bind):
        raise Mismatch("there are no two sums or integrals to exchange")
    rule = rules.Swap(outer)
    if outer.op == "expectation":
        return spot.apply(rule), ("linearity of expectation",)
    what = f"{outer.op}s" if outer.op == outer.body.op else f"{outer.op} and the {outer.body.op}"
    tonelli = " (Tonelli)" * (rules.Axiom.TONELLI in rule.axioms())
    return spot.apply(rule), (f"exchange the {what}{tonelli}",)


def _linearity(spot: Spot, multiply_out: bool) -> tuple[Theorem, Prose]:
    binder = spot.binder("sum", "integral", "expectation")
    coefficients, parts = [], []
    whole = list(binder.body.factors) if isinstance(binder.body, Mul) else [binder.body]
    for factors in _distributed(binder.body, binder.variable.name) if multiply_out else [whole]:
        varying = [factor for factor in factors if binder.variable.name in factor.free]
        coefficients.append(_product([factor for factor in factors if factor not in varying]))
        parts.append(_product(varying))
    if parts == [binder.body]:
        raise Mismatch("there is nothing to split")
    theorem = spot.apply(rules.Linearity(binder, tuple(coefficients), tuple(parts)))
    return theorem, ("linearity" + " of expectation" * (binder.op == "expectation"),)


def _distributed(term: Term, variable: str) -> list[list[Term]]:
    """The written sums multiplied out, as lists of factors."""
    match term:
        case _ if variable not in term.free:
            return [[term]]
        case Add(terms):
            return [factors for part in terms for factors in _distributed(part, variable)]
        case Neg(operand):
            return [[-ONE, *factors] for factors in _distributed(operand, variable)]
        case Div(above, below):
            return [[*factors, 1 / below] for factors in _distributed(above, variable)]
        case Pow(Add() as base, Num(n)) if n in (2, 3, 4):
            return _distributed(Mul((base,) * int(n)), variable)
        case Mul((first, *rest)) if rest:
            tails = _distributed(_product(rest), variable)
            return [head + tail for head in _distributed(first, variable) for tail in tails]
    return [[term]]


def _product(factors: list[Term]) -> Term:
    return Mul(tuple(factors)) if len(factors) > 1 else factors[0] if factors else ONE


def _differentiate(spot: Spot) -> tuple[Theorem, Prose]:
    from symbolic.terms.bridge import from_sympy, to_sympy

    binder = spot.binder("derivative")
    slope = from_sympy(to_sympy(binder.body).diff(to_sympy(binder.variable)))
    there = body_at(
        Bind(binder.op, binder.variable, binder.domain, slope), binder.domain.children[0]
    )
    return equate(spot.givens, binder, there), DIFFERENTIATE


unfold = Move(_unfold)
differentiate = Move(_differentiate)
swap = Move(_swap)
linearity = Move(
    partial(_linearity, multiply_out=True), otherwise=Move(partial(_linearity, multiply_out=False))
)


def shift(old: Formula, new: Formula) -> Move:
    """Renumber a sum: shift("m", "j + 1") puts j + 1 for its index m. "N - j" reverses it."""

    def at(spot: Spot) -> tuple[Theorem, Prose]:
        binder, value = spot.binder("sum", "product"), spot.read(new)
        if binder.variable != spot.symbol(old):
            raise Mismatch(f"there is no sum over {old}")
        known = frozenset[str]().union(*(given.free for given in spot.givens), binder.free)
        j = Sym(min(value.free - known, default=binder.variable.name))
        offset = Facts.of(spot.givens).normal(replace(value, j, ZERO))
        reverse = Facts.of(()).holds(Rel("=", value, offset - j))
        Facts.of(spot.givens).require(Rel("=", value, offset - j if reverse else offset + j))
        theorem = spot.apply(rules.Shift(binder, offset, reverse))
        if j == binder.variable:
            return theorem, ("write ", value, " for ", j)
        return theorem, ("put ", Rel("=", binder.variable, value))

    return Move(at)


def split(point: Formula) -> Move:
    """Cut a sum, product or integral in two, so that the second part starts at `point`."""

    def at(spot: Spot) -> tuple[Theorem, Prose]:
        binder, cut = spot.binder("sum", "product", "integral"), spot.read(point)
        theorem = spot.apply(rules.Split(binder, cut))
        return theorem, (f"split the {binder.op} at ", Rel("=", binder.variable, cut))

    return Move(at)


def substitute(change: Formula, inverse: Formula, low: Formula, high: Formula) -> Move:
    """substitute("x = u^2", "u = sqrt(x)", 0, "oo"): the new variable runs from low to high."""

    def at(spot: Spot) -> tuple[Theorem, Prose]:
        binder = spot.binder("integral")
        match spot.read(change), spot.read(inverse):
            case Rel("=", x, forward) as shown, Rel("=", Sym() as u, back) if x == binder.variable:
                span = Interval(spot.read(low), spot.read(high))
                return spot.apply(rules.Substitution(binder, u, span, forward, back)), (
                    "put ",
                    shown,
                )
        raise Mismatch("there is no integral over that variable")

    return Move(at)


def antiderivative(function: Formula) -> Move:
    """Integrate between finite limits by the fundamental theorem of calculus."""

    def at(spot: Spot) -> tuple[Theorem, Prose]:
        rule = rules.FundamentalTheorem(spot.binder("integral"), spot.read(function))
        return spot.apply(rule), ("an antiderivative is ", rule.antiderivative)

    return Move(at)


def peel(last: Formula = "t") -> Move:
    """Integrate or sum over the last coordinate, named `last`, after the others."""

    def at(spot: Spot) -> tuple[Theorem, Prose]:
        binder = spot.binder("sum", "integral")
        theorem = spot.apply(rules.Peel(binder, spot.symbol(last)))
        if not (isinstance(peeled := theorem.right, Bind) and peeled.variable == spot.symbol(last)):
            point = "vector" if isinstance(binder.domain, Counts) else "point"
            return theorem, (f"there is just one {point}",)
        coordinate = Index(binder.variable, binder.domain.children[:1])
        return theorem, ("fix ", Rel("=", peeled.variable, coordinate), " first")

    return Move(at)


def independence(normalisation: Any) -> Move:
    """The expectation of a product of functions of different draws, as a product of means."""
    from symbolic.proof.citing import cite

    total = cite(normalisation)

    def at(spot: Spot) -> tuple[Theorem, Prose]:
        binder = spot.binder("expectation")
        assert isinstance(binder.domain, Sample) and isinstance(law := binder.domain.law, Bind)
        functions: dict[Term, list[Term]] = {}
        for factor in binder.body.factors if isinstance(binder.body, Mul) else [binder.body]:
            draws = {p for p in factor.walk() if isinstance(p, Index) and p.base == binder.variable}
            if len(draws) != 1:
                raise Mismatch("there is no product of functions of single draws")
            [draw] = draws
            functions.setdefault(draw.indices[0], []).append(replace(factor, draw, law.variable))
        whole = total.at(Spot(law, spot.givens, spot.read))[0]
        one = chain(spot.givens, whole, equate(spot.givens, whole.right, ONE))
        parts = tuple(map(_product, functions.values()))
        theorem = spot.apply(rules.Independence(binder, one, tuple(functions), parts))
        return theorem, ("independence" if len(parts) > 1 else "the law of one draw",)

    return Move(at, total.cites)


def termwise(move: Move, strict: Move | None = None, index: Formula = None) -> Move:
    """Bound a sum or product by bounding each term. `strict` sharpens the term at `index`."""

    def at(spot: Spot) -> tuple[Theorem, Prose]:
        binder = spot.binder("sum", "product")
        bound, why = move.at(Spot(binder.body, inside(spot.givens, binder), spot.read))
        each = Theorem(spot.givens, Generalise(binder.variable, binder.domain, bound))
        if strict is None:
            return spot.apply(Monotonicity(binder.op, each)), (*why, " for each ", binder.variable)
        j = spot.read(index)
        sharp = strict.at(Spot(body_at(binder, j), spot.givens, spot.read))[0]
        theorem = spot.apply(Monotonicity(binder.op, each, (sharp, j)))
        return theorem, (*why, ", strictly at ", Rel("=", binder.variable, j))

    return Move(at, move.cites + (strict.cites if strict else ()))
