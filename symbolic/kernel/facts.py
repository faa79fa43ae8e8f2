"""A set of givens, digested: what it lets the kernel rewrite, and what it shows to hold."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import product
from threading import get_ident
from typing import Any, TypeVar

from symbolic.kernel import normal
from symbolic.kernel.binders import unsettled
from symbolic.kernel.learning import digest
from symbolic.kernel.limits import LIMIT
from symbolic.kernel.polynomials import Poly, Ring, Row, spell
from symbolic.kernel.quantified import defined_by, specialised
from symbolic.kernel.refusal import Exhausted, Refusal
from symbolic.kernel.signs import SignFinder
from symbolic.kernel.statements import ALLOWED, claims, is_improper, negation
from symbolic.terms.binding import anonymous, body_at, fresh
from symbolic.terms.nodes import (
    INTEGERS,
    Add,
    And,
    Bind,
    Call,
    Member,
    Mul,
    Neg,
    Num,
    Or,
    Range,
    Rel,
    Sym,
    Term,
    lift,
)

T = TypeVar("T")
BUDGET = 150_000  # products of monomials, and the like, for one question
SMALL_CHANGE = 16  # work that is not worth a look at the clock
MOST_REMEMBERED = 50_000
MOST_GIVENS = 40  # that are digested one at a time


class Facts:
    """Use `Facts.of(givens)`. Every answer errs on the side of "not known"."""

    def __init__(self, new: Iterable[Term], base: Facts | None = None, binds: bool = False) -> None:
        """Add to `base`. If it `binds`, the one statement gives the domain of a new variable."""
        new = tuple(new)
        self.outer = base if binds else None
        self.root: Facts = self.outer.root if self.outer else self
        self.statements: tuple[Term, ...] = (base.statements if base else ()) + new
        self.bound = self.outer.next_variable.name if self.outer else ""
        self.next_variable: Sym = Sym(f"#{len(self.statements)}")
        self.claims: list[Term] = list(base.claims) if base else []
        self.learnt: dict[Rel, list[Row] | None] = dict(base.learnt) if base else {}
        self.nonzero: set[Term] = set(base.nonzero) if base else set()
        self.convergent: set[Term] = set(base.convergent) if base else set()
        self.solved: dict[Term, Term] = dict(base.solved) if base else {}
        self.memory: dict[Hashable, Any] = {}
        self.is_asked_again: dict[Hashable, bool] = {}  # for each question that is still open
        self.modest: list[Hashable] = []  # the answers in memory that could be sharper
        self.ring, self.signs = Ring(self), SignFinder(self)
        self.budget, self.unbilled, self.busy = BUDGET, 0, False
        digest(self, [claim for statement in new for claim in claims(statement)])

    @staticmethod
    def of(givens: Iterable[Term]) -> Facts:
        return _shared(tuple(givens), get_ident())

    @property
    def rows(self) -> list[Row]:
        return self.remember(
            "rows", lambda: [r for rows in self.learnt.values() for r in rows or ()]
        )

    # What the rest of the project may ask.

    def normal(self, term: Term) -> Term:
        """A canonical term of the same value. Refuses a term that may be undefined."""
        with self.working():
            return _readable(self.canonical(term))

    def factored(self, term: Term) -> tuple[Term, tuple[tuple[Term, Term], ...]]:
        """The term as a rational coefficient and (base, exponent) pairs of irreducible bases."""
        with self.working():
            coefficient, monomial = self.ring.factor(self.raw(term))
            powers = tuple((_readable(base), _readable(lift(e))) for base, e in monomial)
            return lift(coefficient), powers

    def holds(self, statement: Term) -> bool:
        """Whether the statement is known to be true, with all its terms defined."""
        try:
            self.require(statement)
        except Refusal:
            return False
        return True

    def require(self, statement: Term) -> None:
        if ("holds", statement) in self.memory:
            return
        with self.working():
            for claim in claims(statement):
                if not (self._is_given(claim) or self._follows(claim)):
                    raise Refusal("a side condition is not known to hold", claim)
        self.memory["holds", statement] = True

    @property
    def contradictory(self) -> bool:
        with self.working():
            return not self.signs.by_rows({}, self.rows) or any(
                not self.signs.by_rows(row) for row, _ in self.rows if len(row) == 1
            )

    @contextmanager
    def working(self) -> Iterator[None]:
        """Give the outermost question one budget, and refuse it if that runs out."""
        root = self.root
        if root.busy:
            yield
            return
        if len(root.memory) > MOST_REMEMBERED:
            root.forget()
        root.budget, root.busy = BUDGET, True
        try:
            yield
        except (Exhausted, RecursionError):
            if LIMIT.is_reached():
                raise Exhausted from None
            raise Refusal("this is too large to work through") from None
        finally:
            root.busy = False

    # The normal form.

    def spend(self, work: int) -> None:
        root = self.root
        root.unbilled += work
        if root.unbilled > SMALL_CHANGE:
            root.budget -= root.unbilled
            LIMIT.work -= root.unbilled
            root.unbilled = 0
            if root.budget < 0 or LIMIT.is_reached():
                raise Exhausted

    def remember(self, key: Hashable, find: Callable[[], T], meanwhile: T | None = None) -> T:
        """`meanwhile` is the modest answer for a question that leads back to itself."""
        if key in self.memory:
            return self.memory[key]
        self.spend(1)
        if meanwhile is None:
            self.memory[key] = found = find()
            return found
        if key in self.is_asked_again:
            self.is_asked_again[key] = True
            return meanwhile
        self.is_asked_again[key], start = False, len(self.modest)
        try:
            found = find()
        finally:
            was_needed = self.is_asked_again.pop(key)
        if was_needed and found != meanwhile:  # what was found in ignorance of it may be improved
            while len(self.modest) > start:
                self.memory.pop(self.modest.pop(), None)
        if not (isinstance(found, frozenset) and len(found) < 2):
            self.modest.append(key)
        self.memory[key] = found
        return found

    def forget(self) -> None:
        self.memory.clear()
        self.modest.clear()

    def varies(self, term: Term) -> bool:
        return self.bound in term.free

    def raw(self, term: Term) -> Poly:
        if (known := self.memory.get(term.key)) is not None:
            return known
        if self.outer and not self.varies(term):
            return self.outer.raw(term)
        return self.remember(term.key, lambda: normal.unreduced(self, term))

    def poly(self, term: Term) -> Poly:
        return self.remember(("poly", term.key), lambda: normal.reduced(self, term))

    def canonical(self, term: Term) -> Term:
        return self.remember(("term", term.key), lambda: self.named(self.poly(term)))

    def named(self, poly: Poly) -> Term:
        term = spell(poly)
        self.memory.setdefault(term.key, poly)
        return term

    def atom(self, term: Term) -> Poly:
        if term in self.solved:
            return self.raw(self.solved[term])
        for claim in specialised(self, term):
            if defined_by(claim) == term:
                with suppress(Refusal):
                    return self.raw(claim.children[1])
        return {((term, 1),): 1}

    def inside(self, domain: Term) -> tuple[Sym, Facts]:
        """A new variable, and these facts together with its being in `domain`."""
        variable = self.next_variable
        inner = self.remember(
            ("inside", domain), lambda: Facts([Member(variable, domain)], self, True)
        )
        return variable, inner

    # Deciding claims.

    def _is_given(self, claim: Term) -> bool:
        return anonymous(claim) in self.remember("givens", lambda: {*map(anonymous, self.claims)})

    def _follows(self, claim: Term) -> bool:
        match claim:
            case Rel(op, left, right) if op in ALLOWED:
                difference = left if right == lift(0) else Add((left, Neg(right)))
                if op == "=" and not self.poly(difference):
                    return not unsettled(self, difference)
                return self.signs.of(difference) <= ALLOWED[op] and not unsettled(self, difference)
            case Member(x, _):
                return claim.domain == INTEGERS and not is_improper(x) and self.is_integer(x)
            case Bind("all", _, domain, _):
                variable, inner = self.inside(domain)
                return inner.holds(body_at(claim, variable))
            case Or(parts):
                return self._one_of(parts)
        return False

    def _one_of(self, parts: tuple[Term, ...]) -> bool:
        if any(map(self.holds, parts)):
            return True
        if any(isinstance(c, Or) and set(c.parts) <= set(parts) for c in self.claims):
            return True
        for part in parts:
            self.require_defined(part)
        if any(map(is_improper, parts)):
            return False
        ways_to_fail = (n.parts if isinstance(n, Or) else (n,) for n in map(negation, parts))
        for failure in product(*ways_to_fail):
            self.spend(1000)
            if not (
                Facts((*self.statements, *failure)) if self.outer else Facts(failure, self)
            ).contradictory:
                return False
        return True

    def require_defined(self, statement: Term) -> None:
        """Refuse unless each term is defined wherever its integrals and series converge."""
        match statement:
            case Rel(op, left, right) if op in ALLOWED:
                self.raw(left), self.raw(right)
            case And(parts) | Or(parts):
                for part in parts:
                    self.require_defined(part)
            case Bind("all", _, domain, _):
                variable, inner = self.inside(domain)
                inner.require_defined(body_at(statement, variable))
            case Member():
                self.require(statement)
            case _:
                raise Refusal("this is not a statement")

    def is_integer(self, term: Term) -> bool:
        if isinstance(term, Num):
            return term.value.denominator == 1
        return self.remember(("integer", term), lambda: self._is_integer(term), meanwhile=False)

    def _is_integer(self, term: Term) -> bool:
        poly = self.raw(term)
        declared = Member(term, INTEGERS)
        match term:
            case _ if self._is_given(declared) or declared in specialised(self, term):
                return True
            case Call("floor" | "ceil" | "indicator"):
                return True
            case Add() | Neg() | Mul() | Call("gamma" | "factorial" | "binomial") if all(
                map(self.is_integer, term.children)
            ):
                return True
            case Bind("sum" | "product" | "max" | "min", _, Range() as domain):
                variable, inner = self.inside(domain)
                if inner.is_integer(body_at(term, variable)):
                    return True
        poly = self.ring.reduce(poly)
        return all(c.denominator == 1 for c in poly.values()) and all(
            self.is_integer(base) and self.is_integer(lift(e)) and -1 not in self.signs.of(lift(e))
            for monomial in poly
            for base, e in monomial
        )


def _readable(term: Term) -> Term:
    """Give the normal form's bound variables ordinary names."""
    if "'%" not in term.key:
        return term
    if isinstance(term, Bind):
        variable = fresh("t" if term.op == "integral" else "k", term.free)
        term = Bind(term.op, variable, term.domain, body_at(term, variable))
    return term.map(_readable)


@lru_cache(maxsize=1024)
def _shared(givens: tuple[Term, ...], thread: int) -> Facts:
    """Start from the earlier givens, unless the last may change how they read."""
    if not givens or len(givens) > MOST_GIVENS:
        return Facts(givens)
    *earlier, last = givens
    is_new = isinstance(last, Member) and last.element.free.isdisjoint(And(tuple(earlier)).free)
    if is_new or all(isinstance(claim, Rel | Or) for claim in claims(last)):
        return Facts([last], _shared(tuple(earlier), thread))
    return Facts(givens)
