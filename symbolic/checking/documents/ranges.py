"""The ranges that an author takes for granted, and others that might rescue a relation."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise

from symbolic.checking.documents.notation import HIGH, LOW
from symbolic.checking.documents.reading import is_density
from symbolic.numeric.comparing import is_estimated
from symbolic.numeric.plan import claims, peeled, roles
from symbolic.syntax import Scope
from symbolic.terms.binding import substitute
from symbolic.terms.densities import DENSITIES
from symbolic.terms.distributions import generic_point
from symbolic.terms.nodes import (
    INFINITY,
    INTEGERS,
    ONE,
    REALS,
    ZERO,
    Add,
    And,
    Apply,
    Bind,
    Call,
    Cases,
    Choices,
    Const,
    Counts,
    Div,
    Index,
    Interval,
    Member,
    Mul,
    Neg,
    Num,
    Pow,
    Range,
    Rel,
    Sym,
    Term,
    Tuple,
    lift,
    rel,
)

Givens = tuple[Term, ...]
MOST_SYMBOLS = 8  # that are each tried as the small one and as the large one
_SMOOTH = (
    *DENSITIES,
    "exp",
    "ln",
    "gamma",
    "digamma",
    "beta",
    "factorial",
    "binomial",
    "erf",
    "sin",
    "cos",
)


def needs(term: Term) -> Iterator[Term]:
    """What must hold for a term to mean what it usually does."""
    match term:
        case Call("ln" | "sqrt" | "gamma" | "digamma" | "beta", args):
            yield from (part for x in args for part in _positive(x))
        case Pow(base, exponent) if not _is_whole_number(exponent):
            yield from _positive(base)
        case Call("factorial", (n,)):
            yield from _counts(n)
        case Call("binomial", (n, k)):
            yield from (*_counts(k), *_counts(n - k))
        case Call(name, (x, *parameters)) if is_density(term):
            if name in ("Bern", "Bin", "Poisson"):
                point, support = generic_point(Call(name, tuple(parameters)))
                yield substitute(support, dict.fromkeys(point.free, x))
            yield from needs(DENSITIES[name](x, *parameters))
            return
        case Bind(op, variable, domain, body) if op != "derivative" or domain.children != (
            variable,
        ):
            if isinstance(domain, Interval | Range) and INFINITY.key not in domain.key:
                yield Rel("<" if isinstance(domain, Interval) else "<=", domain.low, domain.high)
            if isinstance(domain, Range):
                yield from (part for end in domain.children for part in _wholes(end))
                for part in body.walk() if "indicator" in body.key else ():
                    match part:
                        case Call("indicator", (Rel("=", k, Sym() as j),)) if k == variable:
                            yield from [Member(j, domain)] * (j.name in term.free)
            if isinstance(domain, Counts):
                yield from _counts(domain.total)
            yield from needs(domain)
            for need in needs(body):
                if variable.name not in need.free:
                    yield need
                elif isinstance(domain, Range) and is_only_index(variable, need):
                    yield Bind("all", variable, domain, need)
            return
        case Cases():
            return
    for child in term.children:
        yield from needs(child)


def _is_whole_number(term: Term) -> bool:
    number = term.operand if isinstance(term, Neg) else term
    return isinstance(number, Num) and number.value.denominator == 1


def _is_whole(term: Term, whole: frozenset[str]) -> bool:
    if isinstance(term, Add | Mul | Neg):
        return all(_is_whole(child, whole) for child in term.children)
    return _is_whole_number(term) or (isinstance(term, Sym | Index) and term.free <= whole)


def is_only_index(k: Sym, term: Term) -> bool:
    return isinstance(term, Index) or term != k and all(is_only_index(k, c) for c in term.children)


def _positive(term: Term) -> Iterator[Term]:
    match term:
        case Mul(parts) if not any(isinstance(part, Neg) for part in parts):
            yield from (need for part in parts for need in _positive(part))
        case Div(above, below) if not isinstance(above, Neg):
            yield from (*_positive(above), *_positive(below))
        case Pow() | Call("exp" | "sqrt" | "gamma" | "factorial" | "beta" | "binomial" | "abs"):
            pass
        case _ if term.free and not is_estimated(term) and not any(map(_is_named_law, term.walk())):
            yield Rel(">", term, ZERO)


def _is_named_law(term: Term) -> bool:
    return isinstance(term, Call) and term.name in DENSITIES


def _wholes(term: Term) -> Iterator[Term]:
    if isinstance(term, Sym | Index):
        yield Member(term, INTEGERS)
    elif isinstance(term, Add | Neg | Mul):
        yield from (need for child in term.children for need in _wholes(child))


def _counts(term: Term) -> Iterator[Term]:
    yield from _wholes(term)
    yield Rel(">=", term, ZERO)


def _follows_from_positivity(need: Term) -> bool:
    def is_positive(term: Term) -> bool:
        match term:
            case Sym() | Index() | Const() | Num():
                return True
            case Pow(base) | Bind("sum" | "product", _, _, base):
                return is_positive(base)
        return isinstance(term, Add | Mul | Div) and all(map(is_positive, term.children))

    need = peeled(need)[1]
    return isinstance(need, Rel) and need.right == ZERO and is_positive(need.left)


def bounded(givens: Iterable[Term]) -> set[str]:
    """The symbols whose sign some givens leave no room to assume."""
    found: set[str] = set()
    for given in givens:
        body = peeled(given)[1]
        if isinstance(body, And):
            found |= bounded(body.parts)
        elif isinstance(body, Member):
            found |= body.element.free if body.domain != INTEGERS else set()
        for claim in claims(body) if isinstance(body, Rel) else ():
            assert isinstance(claim, Rel)
            low, high = claim.children[:: -1 if claim.op in (">", ">=") else 1]
            if claim.op != "!=" and (high == ZERO or isinstance(high, Neg)):
                found |= low.free if isinstance(low, Sym | Index) else set()
            if claim.op != "!=" and not low.free:
                bare = high.operand if isinstance(high, Neg) else high
                found |= bare.free if isinstance(bare, Sym | Index) else set()
    return found


@dataclass(frozen=True)
class Stated:
    firm: Givens = ()  # for this very relation
    soft: Givens = ()  # the nearest others in its section
    far: Givens = ()
    has_binary: bool = False  # the text speaks of variables that are 0 or 1


@dataclass
class Ranges:
    claim: Rel
    stated: Stated = Stated()

    @property
    def firm(self) -> Givens:
        return self.stated.firm

    @cached_property
    def needs(self) -> Givens:
        stated = {
            name
            for given in self.firm
            if isinstance(given, Member) and given.domain == REALS
            for name in given.element.free
        }
        found = dict.fromkeys([*needs(self.claim), *self._index_ranges()])
        return tuple(need for need in found if not need.free <= stated)

    def _index_ranges(self) -> Iterator[Term]:
        shapes = Scope().including(self.claim).vectors
        for part in self.claim.walk():
            if isinstance(part, Index) and isinstance(part.base, Sym):
                for k, span in zip(part.indices, shapes.get(part.base.name, ()), strict=False):
                    span = span or Range(ONE, INFINITY)
                    if isinstance(k, Sym) and k.name in self.claim.free - span.free:
                        yield Member(k, span)
                shifted = (k for k in part.indices if k.children and k.free <= self.claim.free)
                yield from (need for k in shifted for need in _wholes(k))

    @cached_property
    def _uses(self) -> dict[Term, list[Sym]]:
        """Each symbol, and each vector at indices that stand for all."""
        free, found = self.claim.free - {LOW, HIGH}, dict[Term, list[Sym]]()

        def visit(term: Term) -> None:
            if isinstance(term, Index) and isinstance(term.base, Sym) and term.base.name in free:
                letters = [Sym(name) for name in "ijk"[: len(term.indices)]]
                letters = [Sym(k.name + "'") if k == term.base else k for k in letters]
                found.setdefault(Index(term.base, tuple(letters)), letters)
            elif isinstance(term, Sym) and term.name in free:
                found.setdefault(term, [])
            for child in term.children[isinstance(term, Index | Apply) :]:
                visit(child)

        visit(self.claim)
        return found

    def _each(self, domain: Term, skip: Iterable[str] = ()) -> Iterator[Term]:
        taken = bounded(self.firm) | set(skip)
        for use, letters in self._uses.items():
            if (use.children[0] if letters else use).free.isdisjoint(taken):
                claim: Term = Member(use, domain)
                if domain == Interval(ZERO, INFINITY):
                    claim = Rel(">", use, ZERO)
                yield _throughout(claim, letters)

    def _positive(self, soft: Givens = ()) -> Givens:
        signed = bounded([*soft, *(n for n in self.needs if not _follows_from_positivity(n))])
        open_ = signed | bounded(self.firm)
        kept = (n for n in self.needs if not _follows_from_positivity(n) or n.free & open_)
        return (*soft, *self._each(Interval(ZERO, INFINITY), signed), *kept)

    def usual(self) -> list[Givens]:
        """What to assume besides the firm ranges. The first that any point satisfies will do."""
        positive = tuple(self._each(Interval(ZERO, INFINITY)))
        choices = [self._positive(self.stated.soft), self._positive(), self.needs, positive, ()]
        return list(dict.fromkeys(choices))

    def unlikely(self) -> Iterator[Givens]:
        """Ranges that only the wider text suggests. Each stands last among its givens."""
        ranges = list(self.stated.far)
        for use, letters in self._uses.items() if self.stated.has_binary else ():
            if min(use.free - Tuple(tuple(letters)).free) in "xyztXYZI":
                values = Range(ZERO, ONE), Choices((-ONE, ONE))
                ranges += (_throughout(Member(use, domain), letters) for domain in values)
        positive = {name for need in self.needs if _is_sign(need) for name in need.free}
        positive |= bounded(n for n in self.needs if isinstance(peeled(n)[1], Member))
        positive |= bounded(self.firm)
        for stated in ranges:
            if positive.isdisjoint(bounded([stated])):
                yield (*self._positive((stated,))[1:], stated)

    def others(self) -> Iterator[Givens]:
        """Ordinary ranges, one of which the author may have had in mind."""
        usual, used = self._positive(), roles([self.claim])
        whole = _whole_symbols(self.claim, usual)
        fixed = bounded(self.firm)
        scalars = [x for x in self._uses if isinstance(x, Sym)][:MOST_SYMBOLS]
        reals = [x for x in scalars if x.name not in whole]
        yield from (usual, (*self.stated.soft, *self.needs))
        for part in self.claim.walk():
            for condition in part.conditions if isinstance(part, Cases) else ():
                yield from [(*usual, condition)] * (
                    bool(condition.free) and condition.free <= self.claim.free
                )
        if pairs := list(
            combinations([x for x in scalars if x.name in used.counters - used.sizes], 2)
        ):
            yield (*usual, *(Rel("!=", i, j) for i, j in pairs))
        yield (*usual, *self._each(Interval(ZERO, ONE), whole))
        yield (*usual, *self._each(Interval(lift(4), INFINITY)))
        yield (*usual, *self._each(Range(ONE, INFINITY)))
        if not has_corners(self.claim, usual):
            return
        for order in ("<", ">") if len(reals) > 1 else ():
            yield (*usual, *(Rel(order, x, y) for x, y in pairwise(sorted(reals))))
        for x in (x for x in scalars if x.name not in fixed):
            rest = [y for y in scalars if y != x]
            large = Add((*rest, lift(4))) if rest else lift(4)
            yield (*usual, Rel(">", x, large))
            if x in reals:
                yield (*usual, rel(x, "<", lift(1) / 4), *(rel(y, ">", 1) for y in rest))
            if x in reals and x.name not in bounded(self.stated.soft):
                yield (*(n for n in usual if n != Rel(">", x, ZERO)), Rel("<", x, ZERO))
            if x not in reals:
                yield (*usual, rel(x, ">", 4), *(Rel("<", y, x) for y in rest))


def _is_sign(need: Term) -> bool:
    return isinstance(need, Rel) and need.op == ">" and isinstance(need.left, Sym)


def _throughout(claim: Term, indices: list[Sym]) -> Term:
    for k in indices:
        claim = Bind("all", k, INTEGERS, claim)
    return claim


def with_equations(ranges: Givens, equations: list[Term]) -> Givens:
    """A vector with a given total has only the components that are summed."""
    shapes = Scope().including(*equations).vectors

    def limited(given: Term) -> Term:
        if isinstance(given, Bind) and given.domain == INTEGERS:
            for name in sorted(given.free & shapes.keys()):
                if len(shape := shapes[name]) == 1 and shape[0]:
                    return Bind(given.op, given.variable, shape[0], given.body)
        return given

    return (*map(limited, ranges), *equations)


def _whole_symbols(claim: Rel, givens: Givens) -> frozenset[str]:
    members = (body for given in givens if isinstance(body := peeled(given)[1], Member))
    stated = (member.element.free for member in members if isinstance(member.domain, Range))
    return roles([claim]).counters.union(*stated)


def away_from_edges(claim: Rel, givens: Givens) -> Givens:
    """Counts that are neither 0 nor 1 nor equal to one another, where no term can vanish."""
    counts = [
        Sym(n) for n in sorted(_whole_symbols(claim, givens) & claim.free - roles([claim]).vectors)
    ]
    return (
        *(rel(n, ">", 1) for n in counts),
        *(Rel("!=", *pair) for pair in combinations(counts, 2)),
    )


def has_corners(claim: Rel, givens: Givens) -> bool:
    """Whether it could hold on one region of the reals and fail on another."""
    indices = {x.variable.name for x in claim.walk() if isinstance(x, Bind) and x.op != "integral"}
    whole = _whole_symbols(claim, givens) | (indices - claim.free)
    return claim.op != "=" or any(
        isinstance(part, Cases)
        or (isinstance(part, Bind) and part.op != "derivative" and is_estimated(part))
        or (isinstance(part, Call) and part.name not in _SMOOTH)
        or (isinstance(part, Pow) and not _is_whole(part.exponent, whole))
        for part in claim.walk()
    )
