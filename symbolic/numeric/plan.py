"""The order in which symbols get their values, and what the givens say about each."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from symbolic.numeric.breaks import is_linear
from symbolic.numeric.comparing import is_estimated
from symbolic.terms.binding import body_at, replace
from symbolic.terms.domains import is_trivial_bound, unfolded
from symbolic.terms.nodes import (
    REALS,
    ZERO,
    Add,
    And,
    Apply,
    At,
    Bind,
    Call,
    Counts,
    Div,
    Index,
    Member,
    Mul,
    Neg,
    Or,
    Range,
    Rel,
    Sample,
    Simplex,
    Sym,
    Term,
    call,
)

HOLE = Sym("?")  # stands for the value that is being chosen


class Roles(NamedTuple):
    """How some terms use their free symbols."""

    symbols: frozenset[str]
    vectors: frozenset[str]
    functions: frozenset[str]
    sizes: frozenset[str]  # these set the length of a loop, so they stay small
    counters: frozenset[str]  # these are whole and positive unless a given says otherwise


def roles(terms: Iterable[Term]) -> Roles:
    found: list[set[str]] = [set() for _ in Roles._fields]
    symbols, vectors, functions, sizes, counters = found

    def visit(term: Term, free: frozenset[str]) -> None:
        if not (term.children and free):
            return
        match term:
            case Index(Sym(name), indices) | At(Sym(name), (_, *_) as indices):
                vectors.update({name} & free)
                counters.update(free & {k.name for k in indices if isinstance(k, Sym)})
            case Apply(Sym(name)):
                functions.update({name} & free)
            case Bind(_, _, Range(_, high) | Counts(high) | Simplex(high) | Sample(high) as domain):
                sizes.update(
                    free & (domain.free if isinstance(domain, Range | Counts) else high.free)
                )
                for end in domain.children if isinstance(domain, Range) else [high]:
                    counters.update(free & end.free if is_linear_in_all(end) else ())
        if isinstance(term, Bind):
            visit(term.domain, free)
            if term.op == "derivative" and term.domain == At(term.variable):
                visit(term.body, free)
            else:
                visit(term.body, free - term.variable.free)
        else:
            for child in term.children:
                visit(child, free)

    def is_linear_in_all(term: Term) -> bool:
        return all(is_linear(term, name) for name in term.free)

    for term in terms:
        symbols |= term.free
        visit(term, term.free)
    return Roles(*map(frozenset, found))


def claims(statement: Term) -> Iterator[Term]:
    return unfolded(statement, lambda claim: [claim] * _is_testable(claim))


def _is_testable(claim: Term) -> bool:
    if is_trivial_bound(claim):
        return is_estimated(claim)
    return not (isinstance(claim, Rel) and claim.op in ("sim", "approx", "propto"))


def peeled(claim: Term) -> tuple[dict[str, Term], Term]:
    """The domains of its quantifiers, and what stands under them."""
    domains: dict[str, Term] = {}
    while isinstance(claim, Bind) and claim.op == "all":
        domains[name := f"%{len(domains)}"] = claim.domain
        claim = body_at(claim, Sym(name))
    return domains, claim


def uses(term: Term, name: str) -> set[Term]:
    """The ways in which a symbol appears: bare, or with its indices or arguments."""
    if name not in term.free:
        return set()
    if not term.children or isinstance(term, Index | Apply) and term.children[0] == Sym(name):
        return {term}
    return set().union(*(uses(child, name) for child in term.children))


@dataclass(frozen=True)
class Rule:
    """A claim about each component that fits `use`, with `HOLE` in its place."""

    domains: dict[str, Term]
    use: Term
    claim: Term


@dataclass(frozen=True)
class Total:
    """An equation that is linear in a whole row of components, which `binder` runs over."""

    domains: dict[str, Term]
    use: Term
    binder: Bind
    residual: Term

    @property
    def is_table(self) -> bool:
        """Whether further sums stand inside the binder, over the other indices."""
        return not self.use.free <= self.binder.body.free


def _rule(claim: Term, name: str) -> Rule | None:
    domains, body = peeled(claim)
    use, *others = uses(body, name) or [None]
    if (
        use is None
        or others
        or any(name in part.free for part in (*use.children[1:], *domains.values()))
    ):
        return None
    if isinstance(use, Apply) and (use.conditions or any(isinstance(x, Rel) for x in use.args)):
        return None
    holed = replace(body, use, HOLE)
    return None if name in holed.free else Rule(domains, use, holed)


def _total(claim: Term, name: str) -> Total | None:
    domains, body = peeled(claim)
    assert isinstance(body, Rel)
    residual = Add((body.left, Neg(body.right)))
    for part in residual.walk():
        if isinstance(part, Bind) and part.op in ("sum", "integral") and name in part.body.free:
            use, *others = uses(part.body, name)
            outside = replace(residual, part, HOLE)
            fits = part.variable in use.children and not others and name not in outside.free
            fits &= not domains or use.free <= part.body.free
            if fits and is_linear(outside, "?") and is_linear(replace(part.body, use, HOLE), "?"):
                return Total(domains, use, part, residual)
    return None


def isolated(side: Term, value: Term) -> Term | None:
    """`HOLE` in terms of the rest, if it stands just once in `side = value`."""
    if side == HOLE:
        return value
    holding = [i for i, child in enumerate(side.children) if "?" in child.free]
    if len(holding) != 1:
        return None
    rest = tuple(child for child in side.children if "?" not in child.free)
    match side:
        case Add():
            value = value - Add(rest)
        case Mul():
            value = value / Mul(rest)
        case Neg():
            value = -value
        case Div():
            value = rest[0] / value if holding[0] else value * rest[0]
        case Call("ln" | "exp" as function):
            value = call("exp" if function == "ln" else "ln", value)
        case _:
            return None
    return isolated(side.children[holding[0]], value)


class Plan:
    """Each equation is solved for one symbol, which comes after the others in it."""

    def __init__(self, givens: tuple[Term, ...], used: Roles, unknown: str = "") -> None:
        self.claims = list(dict.fromkeys(claim for given in givens for claim in claims(given)))
        self.wanted = dict.fromkeys(self.claims[-1:], unknown)
        self.roles = Roles(*map(frozenset.union, roles([*self.claims, *_reals(givens)]), used))
        self.whole = {
            name
            for claim in self.claims
            if isinstance(body := peeled(claim)[1], Member | Or)
            for name in _counted(body)
        }
        self.rules: dict[str, list[Rule]] = defaultdict(list)
        self.totals: dict[str, list[Total]] = defaultdict(list)
        self.after: dict[str, set[str]] = defaultdict(set)
        self.solved: set[str] = set()
        self.settled: set[Term] = set()  # the claims that hold by the way that values are chosen
        equations = [c for c in self.claims if getattr(peeled(c)[1], "op", "") == "="]
        for claim in self.claims:
            domains, body = peeled(claim)
            for name in sorted(body.free & (self.roles.vectors | self.roles.functions)):
                self._put_after(
                    name, frozenset().union(*(d.free for d in domains.values())) - {name}
                )
        equations.sort(key=lambda claim: min((way[0] for way in self._ways(claim)), default=9))
        self.unsolved = [claim for claim in equations if not self._solve(claim)]
        self.order = self._sorted()
        for claim in self.claims:
            if claim not in equations and claim.free and not is_estimated(claim):
                last = max(claim.free, key=self.order.index)
                if rule := _rule(claim, last):
                    self.rules[last].append(rule)
                    if not isinstance(rule.claim, Or) and last not in self.totals:
                        self.settled.add(claim)

    def _ways(self, claim: Term) -> list[tuple[int, str, Rule | Total]]:
        """The symbols that an equation could be solved for, the most natural first."""
        ways: list[tuple[int, str, Rule | Total]] = []
        for name in sorted(claim.free):
            if rule := _rule(claim, name):
                assert isinstance(equation := rule.claim, Rel)
                if rule.domains.keys() & equation.free - rule.use.free:
                    continue
                if HOLE in equation.children and is_linear(equation.left - equation.right, "?"):
                    ways.append(
                        (
                            0 if not equation.free - {"?"} else 1 + (equation.left != HOLE),
                            name,
                            rule,
                        )
                    )
                elif is_linear(gap := equation.left - equation.right, "?") or isolated(gap, ZERO):
                    ways.append((7 if name in self.whole | self.roles.sizes else 3, name, rule))
                elif name not in self.whole | self.roles.sizes and not is_estimated(claim):
                    ways.append((6, name, rule))
            elif total := _total(claim, name):
                ways.append((4, name, total))
        if is_estimated(claim):  # most likely a hypothesis that holds throughout
            ways = [way for way in ways if way[0] < 2 or way[1] in self.roles.functions]
        if wanted := self.wanted.get(claim):
            ways = [way for way in ways if way[1] == wanted]
        return sorted(ways, key=lambda way: way[:2])

    def _solve(self, claim: Term) -> bool:
        for rank, name, way in self._ways(claim):
            single = isinstance(way, Rule) and bool(way.use.children) and not way.domains
            if name in self.solved or rank == 2 and name in self.roles.sizes:
                continue
            if self._put_after(name, claim.free - {name}):
                if isinstance(way, Rule):
                    self.rules[name].append(way)
                    self.settled |= set() if single else {claim}
                else:
                    self.totals[name].append(way)
                self.solved |= set() if single else {name}
                return True
        return False

    def _put_after(self, name: str, earlier: Iterable[str]) -> bool:
        earlier = {other for other in earlier if other[0] != "%"}
        if name in self.ancestors(earlier):
            return False
        self.after[name] |= earlier
        return True

    def ancestors(self, names: Iterable[str]) -> set[str]:
        found, pending = set(), list(names)
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                pending += self.after.get(name, ())
        return found

    def _sorted(self) -> list[str]:
        """Sizes first, so that an index can be bounded by one. Else as the givens have them."""
        mentioned = [p.name for c in self.claims for p in c.walk() if isinstance(p, Sym)]
        names = [
            n
            for n in dict.fromkeys([*mentioned, *sorted(self.roles.symbols)])
            if n in self.roles.symbols
        ]
        names.sort(key=lambda name: name not in self.roles.sizes)
        order: list[str] = []

        def place(name: str) -> None:
            if name not in order:
                for earlier in sorted(self.after.get(name, ()), key=names.index):
                    place(earlier)
                order.append(name)

        for name in sorted(names, key=lambda name: name in self.solved):
            place(name)
        return order


def _reals(givens: tuple[Term, ...]) -> list[Term]:
    """A given such as `x in R` makes no claim, yet a point needs a value for it."""
    parts = (x for given in givens for x in (given.parts if isinstance(given, And) else [given]))
    return [x.element for x in parts if isinstance(x, Member) and x.domain == REALS]


def _counted(claim: Term) -> frozenset[str]:
    """The symbol that a claim confines to whole numbers or to a few values."""
    while not isinstance(claim, Sym) and claim.children:
        if isinstance(claim, Rel) and claim.op != "=" or isinstance(claim, Add | Mul | Div):
            break
        claim = claim.children[0]
    return claim.free if isinstance(claim, Sym) else frozenset()
