"""The rules of logic and algebra."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from symbolic.kernel.binders import unsettled
from symbolic.kernel.facts import Facts
from symbolic.kernel.names import Axiom
from symbolic.kernel.refusal import Refusal
from symbolic.kernel.statements import is_improper, may_diverge
from symbolic.kernel.theorem import Rule, Theorem, cite, equation, outright, relation
from symbolic.terms.binding import Path, anonymous, body_at, replace_at, substitute
from symbolic.terms.densities import written_out
from symbolic.terms.nodes import (
    FUNCTIONS,
    INFINITY,
    PI,
    Add,
    And,
    Bind,
    Call,
    Div,
    Member,
    Mul,
    Neg,
    Num,
    Or,
    Pow,
    Range,
    Rel,
    Sym,
    Term,
    derivative,
    rel,
)

GAMMA_FAMILY = {"gamma", "beta", "digamma", "polygamma"}


def givens_inside(givens: Iterable[Term], variable: Sym, domain: Term) -> tuple[Term, ...]:
    """The givens where `variable` is bound: those about an outer variable of its name are gone."""
    if variable.name in domain.free:
        raise Refusal(f"{variable.name} is bound over a domain that mentions it")
    return (
        *(given for given in givens if variable.name not in given.free),
        Member(variable, domain),
    )


def under(facts: Facts, binder: Bind) -> Facts:
    return Facts.of(givens_inside(facts.statements, binder.variable, binder.domain))


def require_same(found: Term, wanted: Term) -> None:
    if found != wanted and anonymous(found) != anonymous(wanted):
        raise Refusal("the premise does not say what the rule needs", wanted)


def require_equal(facts: Facts, left: Term, right: Term) -> None:
    """Left is defined and equal to right, wherever the integrals and series of right converge."""
    with facts.working():
        difference = Add((left, Neg(right)))
        if facts.poly(difference):
            facts.require(Rel("=", left, right))
        elif not unsettled(facts, left) <= unsettled(facts, right):
            raise Refusal("an integral or series cannot cancel, since it may diverge")


def require_open(theorem: Theorem, variable: Sym) -> None:
    """The theorem's givens, where they hold, hold for nearby values of the variable too."""
    facts = Facts.of(theorem.givens)
    for claim in facts.claims:
        if variable.name in claim.free:
            if not (isinstance(claim, Rel) and claim.op in ("<", ">", "!=")):
                raise Refusal(f"the givens do not let {variable.name} vary freely")
            facts.normal(derivative(claim.left - claim.right, variable))


class Algebra(Rule):
    """The normal form and the signs decide it. This also unfolds the named densities."""

    statement: Term

    def conclude(self, facts: Facts) -> Term:
        if isinstance(self.statement, Rel) and self.statement.op == "=":
            require_equal(facts, self.statement.left, self.statement.right)
        else:
            facts.require(self.statement)
        return self.statement

    def axioms(self) -> Iterator[str]:
        """Those that the normal form may have drawn on."""
        parts = list(written_out(self.statement).walk())
        functions = {part.name for part in parts if isinstance(part, Call)}
        for part in parts:
            if isinstance(part, Bind) and may_diverge(part):
                yield Axiom.EXPECTATION if part.op == "expectation" else Axiom.LINEARITY
            elif isinstance(part, Bind) and part.op in ("sum", "product"):
                yield Axiom.FINITE_SUMS
        if "zeta" in functions:
            yield Axiom.SERIES
        if functions & GAMMA_FAMILY:
            yield Axiom.EULER
            if PI in parts:
                yield Axiom.GAMMA_VALUES


class Discharge(Rule):
    """A theorem holds under any facts from which its givens follow."""

    theorem: Theorem
    keeps_defined = True

    def conclude(self, facts: Facts) -> Term:
        return cite(facts, self.theorem)


class Instantiate(Rule):
    """Put terms for the free symbols of a theorem."""

    theorem: Theorem
    symbols: tuple[Sym, ...]
    values: tuple[Term, ...]

    def conclude(self, facts: Facts) -> Term:
        values = {s.name: v for s, v in zip(self.symbols, self.values, strict=True)}
        for value in self.values:
            if is_improper(value):
                raise Refusal("a value may not contain an integral or series")
            # Where a vector is undefined it may be given any value, so it needs no check.
            if not (isinstance(value, Bind) and value.op == "vector"):
                facts.raw(value)
        if type(self.theorem) is not Theorem:
            raise Refusal("only a theorem can be cited")
        for given in self.theorem.givens:
            facts.require(substitute(given, values))
        return substitute(self.theorem.statement, values)


class Rewrite(Rule):
    """Replace the left side of an equation by its right, at one place in a term."""

    term: Term
    path: Path
    theorem: Theorem

    def conclude(self, facts: Facts) -> Term:
        place = self.term
        for position in self.path:
            match place:
                case Bind("sum" | "product" | "integral" | "expectation" | "max" | "min") if (
                    position == 2
                ):
                    facts = under(facts, place)
                case Add() | Neg() | Mul() | Div() | Pow():
                    pass
                case Call(name) if name in FUNCTIONS and name != "indicator":
                    pass
                case _:
                    raise Refusal("an equation cannot be used at this place")
            if not 0 <= position < len(place.children):
                raise Refusal("there is no such place")
            place = place.children[position]
        found = equation(cite(facts, self.theorem))
        require_same(found.left, place)
        return Rel("=", self.term, replace_at(self.term, self.path, found.right))


class Symmetry(Rule):
    theorem: Theorem
    keeps_defined = True

    def conclude(self, facts: Facts) -> Term:
        found = relation(outright(cite(facts, self.theorem)))
        return Rel(found.op.translate(str.maketrans("<>", "><")), found.right, found.left)


class Transitivity(Rule):
    links: tuple[Theorem, ...]
    keeps_defined = True

    def conclude(self, facts: Facts) -> Term:
        links = [relation(cite(facts, link)) for link in self.links]
        for first, second in pairwise(links):
            require_same(second.left, first.right)
        ops = {link.op for link in links} - {"="}
        if not links or not (ops <= {"<", "<="} or ops <= {">", ">="}):
            raise Refusal("these relations do not chain")
        if ops:
            outright(links[-1])
        return Rel(min(ops, default="="), links[0].left, links[-1].right)


class Monotonicity(Rule):
    """An inequality that holds term by term holds for the sums, products, maxima or minima.

    `strict` may add one index at which the terms differ, which makes sums and products differ.
    """

    op: str
    termwise: Theorem
    strict: tuple[Theorem, Term] | tuple[()] = ()

    def conclude(self, facts: Facts) -> Term:
        match self.op, cite(facts, self.termwise):
            case "sum" | "product" | "max" | "min", Bind(
                "all", k, Range() as domain, Rel("<" | "<=" as op, small, large)
            ):
                left, right = Bind(self.op, k, domain, small), Bind(self.op, k, domain, large)
            case _:
                raise Refusal("this needs `small <= large` for every index of a range")
        if is_improper(left + right):
            raise Refusal("only finite sums and products are compared term by term")
        if op == "<" and not facts.holds(Rel("<=", domain.low, domain.high)):
            op = "<="
        if self.strict and self.op in ("sum", "product"):
            theorem, index = self.strict
            facts.require(Member(index, domain))
            require_same(
                cite(facts, theorem), Rel("<", body_at(left, index), body_at(right, index))
            )
            op = "<"
        if self.op == "product":
            facts.require(Bind("all", k, domain, rel(small, ">=", 0)))
            facts.require(Bind("all", k, domain, rel(large, ">" if op == "<" else ">=", 0)))
        return Rel(op, left, right)

    def axioms(self) -> Iterable[str]:
        return [Axiom.FINITE_SUMS]


class ByCases(Rule):
    conditions: tuple[Term, ...]
    theorems: tuple[Theorem, ...]
    keeps_defined = True

    def conclude(self, facts: Facts) -> Term:
        if not self.theorems or len(self.conditions) != len(self.theorems):
            raise Refusal("each case needs its theorem")
        facts.require(Or(self.conditions))
        for condition, theorem in zip(self.conditions, self.theorems, strict=True):
            found = cite(Facts.of((*facts.statements, condition)), theorem)
            require_same(found, self.theorems[0].statement)
        return self.theorems[0].statement


class Generalise(Rule):
    variable: Sym
    domain: Term
    theorem: Theorem
    keeps_defined = True

    def conclude(self, facts: Facts) -> Term:
        inner = Facts.of(givens_inside(facts.statements, self.variable, self.domain))
        return Bind("all", self.variable, self.domain, outright(cite(inner, self.theorem)))


class Specialise(Rule):
    """From a statement for all values, which is among the facts, to one value."""

    statement: Term
    value: Term

    def conclude(self, facts: Facts) -> Term:
        if not (isinstance(self.statement, Bind) and self.statement.op == "all"):
            raise Refusal("this is not a statement for all values")
        facts.require(self.statement)
        facts.require(Member(self.value, self.statement.domain))
        facts.require(Rel("=", self.value, self.value))
        return body_at(self.statement, self.value)


def induction_givens(
    givens: Iterable[Term], statement: Term, variable: Sym, start: Term
) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
    """The givens of the base case and of the step, whose last is the induction hypothesis."""
    base = tuple(substitute(given, {variable.name: start}) for given in givens)
    step = tuple(substitute(given, {variable.name: variable + 1}) for given in givens)
    return base, (*step, Member(variable, Range(start, INFINITY)), statement)


class Induction(Rule):
    statement: Term
    variable: Sym
    start: Num
    base: Theorem
    step: Theorem
    keeps_defined = True

    def conclude(self, facts: Facts) -> Term:
        n, statement = self.variable, outright(self.statement)
        facts.require(Member(n, Range(self.start, INFINITY)))
        if not (isinstance(self.start, Num) and facts.is_integer(self.start)):
            raise Refusal("an induction starts at a whole number")
        base, step = induction_givens(facts.statements, statement, n, self.start)
        # The hypothesis is there to use only if the givens at n + 1 imply those at n.
        Facts.of(step[:-1]).require(And(facts.statements))
        require_same(cite(Facts.of(base), self.base), substitute(statement, {n.name: self.start}))
        require_same(cite(Facts.of(step), self.step), substitute(statement, {n.name: n + 1}))
        return statement


class Differentiate(Rule):
    """Two sides that agree around a point have the same derivative there."""

    theorem: Theorem
    variable: Sym

    def conclude(self, facts: Facts) -> Term:
        found = equation(cite(facts, self.theorem))
        require_open(self.theorem, self.variable)
        return found.map(lambda side: derivative(side, self.variable))
