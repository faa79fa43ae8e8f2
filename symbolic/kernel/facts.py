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
from symbolic.kernel.limits import LIMIT
from symbolic.kernel.polynomials import Poly, Ring, add, constant, primitive, scale, spell
from symbolic.kernel.refusal import Exhausted, Refusal
from symbolic.kernel.signs import Row, SignFinder
from symbolic.kernel.statements import ALLOWED, claims, is_improper, negation
from symbolic.terms.binding import anonymous, body_at, fresh, substitute
from symbolic.terms.nodes import (
    INTEGERS,
    Add,
    And,
    Apply,
    At,
    Bind,
    Call,
    Index,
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
    rel,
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
        self._digest([claim for statement in new for claim in claims(statement)])

    @staticmethod
    def of(givens: Iterable[Term]) -> Facts:
        return _shared(tuple(givens), get_ident())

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
        for claim in self._specialised(term):
            if _defined_by(claim) == term:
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
            case _ if self._is_given(declared) or declared in self._specialised(term):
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

    # Quantified givens.

    def _specialised(self, atom: Term) -> list[Term]:
        """What the quantified givens say about one component, such as alpha_j."""
        if not isinstance(atom, Index | Apply):
            return []

        def find() -> Iterator[Term]:
            for claim in self.claims:
                if isinstance(claim, Bind) and atom.children[0].free <= claim.free:
                    yield from self._at_indices_of(atom, claim)

        return self.remember(("special", atom), lambda: list(find()), meanwhile=[])

    def _at_indices_of(self, atom: Term, claim: Term) -> Iterator[Term]:
        ranges: list[Term] = []
        body = claim
        while isinstance(body, Bind) and body.op == "all":
            variable = Sym(f"%{len(ranges)}?")
            ranges.append(Member(variable, body.domain))
            body = body_at(body, variable)
        head, *indices = atom.children
        for part in dict.fromkeys(body.walk()):
            if type(part) is type(atom) and part.children[:1] == (head,):
                pairs = zip(part.children[1:], indices, strict=False)
                values = {slot.name: index for slot, index in pairs if isinstance(slot, Sym)}
                values = {name: index for name, index in values.items() if name.endswith("?")}
                if len(values) == len(ranges) and self.holds(
                    substitute(And(tuple(ranges)), values)
                ):
                    yield substitute(body, values)

    def instances(self, atom: Term) -> list[Row]:
        def find() -> list[Row]:
            about_it = (c for c in self._specialised(atom) if _defined_by(c) in (None, atom))
            return [row for claim in about_it for row in self._rows_for(claim)]

        return self.remember(("instances", atom), find, meanwhile=[])

    def slope_of(self, function: Sym, point: Term) -> Term | None:
        """The derivative of an unknown function, if a given names it around the point."""
        for claim in self.claims:
            match claim:
                case Bind("all", x, domain, Rel("=", value, Bind("derivative", t, at, body))):
                    fits = at == At(x) and body == Apply(function, (t,)) and function not in (x, t)
                    if fits and not is_improper(value) and self.holds(Member(point, domain)):
                        return substitute(value, {x.name: point})
        return None

    # Digesting the givens.

    @property
    def rows(self) -> list[Row]:
        return self.remember(
            "rows", lambda: [r for rows in self.learnt.values() for r in rows or ()]
        )

    def _digest(self, new: list[Term]) -> None:
        self.claims += new
        symbols = frozenset() if self.outer else And(tuple(new)).free
        affected = [
            r for r, rows in self.learnt.items() if r.free & symbols and not _is_plain(rows)
        ]
        relations = [c for c in new if isinstance(c, Rel) and c.op in ALLOWED]
        # Simple givens come first, since others may need them to be defined.
        relations.sort(
            key=lambda r: (r.op == "=", r.op == "!=", type(r.left) is not Sym, len(r.key))
        )
        solved = len(self.solved)
        for relation in relations:
            self._learn(relation)
        unread = [r for r in relations[:-1] if self.learnt.get(r, []) is None]
        for relation in [*(r for claim in new for r in self._summed(claim)), *unread, *affected]:
            self._learn(relation)
        if gone := list(self.solved)[solved:]:  # what was solved for has left the normal form
            for relation, rows in list(self.learnt.items()):
                if any(
                    atom.key in repr(rows) or not _is_plain(rows) and atom.free <= relation.free
                    for atom in gone
                ):
                    self._learn(relation)

    def _summed(self, claim: Term) -> Iterator[Rel]:
        """An inequality that holds for every index also holds between the sums."""
        match claim:
            case Bind("all", k, Range(low, high) as span, Rel("<" | "<=" | ">" | ">=" as op, a, b)):
                left, right = Bind("sum", k, span, a), Bind("sum", k, span, b)
                if lift(0) not in (a, b) and not is_improper(left + right):
                    yield Rel(op if self.holds(rel(low, "<=", high)) else op[0] + "=", left, right)

    def _learn(self, relation: Rel) -> None:
        self.learnt.setdefault(relation, None)
        try:
            with self.working():
                self.require_defined(relation)
                rows = self._rows_for(relation)
                self.convergent |= unsettled(self, relation)
                solution = self._solve(relation) if relation.op == "=" else {}
            self.learnt[relation] = rows
            if solution:
                self.solved |= solution
                del self.learnt[relation]
        except Refusal:
            pass
        finally:
            self.forget()

    def _rows_for(self, claim: Term) -> list[Row]:
        if not (isinstance(claim, Rel) and claim.op in ALLOWED):
            return []
        try:
            poly = self.poly(Add((claim.left, Neg(claim.right))))
        except Refusal:
            return []
        allowed = ALLOWED[claim.op]
        forms = [(poly, allowed)]
        if poly and any(len(m) > 1 or any(e != 1 for _, e in m) for m in poly):
            forms += self._without_known_factors(poly, allowed)
        rows = []
        for form, signs in forms:
            if signs == {-1, 1} and form:
                self.nonzero.add(spell(primitive(form)[1]))
                signs = signs & self.signs.by_rows(form)
            for direction in 1, -1:
                if -direction not in signs or not form and 0 not in signs:
                    row, strict = scale(form, direction), 0 not in signs
                    if strict and self.is_integer(self.named(row)):
                        row, strict = add(row, constant(-1)), False
                    rows.append((row, strict))
        return rows

    def _without_known_factors(self, poly: Poly, allowed: set[int]) -> list[tuple[Poly, set[int]]]:
        """1/b - t > 0 also says 1 - bt > 0, if b > 0."""
        coefficient, monomial = self.ring.factor(poly)
        unknown = [(base, e) for base, e in monomial if self.signs.of_base(base) != {1}]
        if allowed == {-1, 1}:
            return [(self.poly(base), allowed) for base, e in unknown if not isinstance(e, Term)]
        return [(self.ring.reduce({tuple(unknown): coefficient}), allowed)] if coefficient else []

    def _solve(self, equation: Rel) -> dict[Term, Term]:
        """The equation as a value for one of its atoms, if it is linear in one."""
        poly = self.poly(Add((equation.left, Neg(equation.right))))
        poly = self.ring.fraction(poly)[0]
        named = self.canonical(equation.left)

        def rank(atom: Term) -> tuple[bool, ...]:
            return (
                atom != named,
                not is_improper(atom),
                type(atom) is not Bind,
                self.is_integer(atom),
            )

        atoms = {
            b for m in poly for b, e in m if e == 1 and isinstance(b, Sym | Index | Apply | Bind)
        }
        for atom in sorted(sorted(atoms), key=rank):
            linear = {m: c for m, c in poly.items() if (atom, 1) in m}
            slope = spell({tuple(p for p in m if p[0] != atom): c for m, c in linear.items()})
            rest = spell({m: -c for m, c in poly.items() if m not in linear})
            if atom.key not in slope.key + rest.key and self.holds(rel(slope, "!=", 0)):
                return {atom: self.canonical(rest / slope)}
        return {}


def _defined_by(claim: Term) -> Term | None:
    """The component or value that an equation defines, as eta_j in eta_j = ln mu_j."""
    match claim:
        case Rel("=", Index(Sym(name)) | Apply(Sym(name)) as left, right):
            # g'(t) = d/dt g(t) is read from right to left: see `slope_of`.
            is_slope = isinstance(right, Bind) and right.op == "derivative"
            return None if name in right.free or is_improper(right) or is_slope else left
    return None


def _readable(term: Term) -> Term:
    """Give the normal form's bound variables ordinary names."""
    if "'%" not in term.key:
        return term
    if isinstance(term, Bind):
        variable = fresh("t" if term.op == "integral" else "k", term.free)
        term = Bind(term.op, variable, term.domain, body_at(term, variable))
    return term.map(_readable)


def _is_plain(rows: list[Row] | None) -> bool:
    """Whether a given says all that it ever will, whatever else is learnt."""
    powers = (m for row, _ in rows or () for m in row if m)
    return bool(rows) and all(len(m) == 1 == m[0][1] and type(m[0][0]) is not Call for m in powers)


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
