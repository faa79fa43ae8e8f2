"""Find the bookkeeping that a lecturer leaves out: cases, side conditions, renumbered sums."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice

from flint import arb

from symbolic.kernel import Facts, Refusal, Theorem
from symbolic.kernel.axioms import Linearity, Shift, Swap
from symbolic.kernel.rules import Algebra, ByCases, Generalise, Specialise
from symbolic.kernel.statements import claims, is_improper, negation
from symbolic.proof.tools import (
    Givens,
    algebra,
    apart,
    chain,
    discharge,
    flipped,
    inside,
    rewrite,
    spots,
    unbound,
)
from symbolic.terms.binding import anonymous, body_at, height, replace
from symbolic.terms.nodes import (
    INFINITY,
    ONE,
    ZERO,
    Add,
    And,
    Bind,
    Call,
    Cases,
    Index,
    Member,
    Mul,
    Num,
    Or,
    Pow,
    Range,
    Rel,
    Sym,
    Term,
    call,
    lift,
    rel,
)
from symbolic.terms.outcomes import Status

MOST_ATTEMPTS = 60
DEEPEST = 5
MOST_CASES = 6
GLANCE = 20_000  # steps of evaluation


def prove(
    statement: Term, givens: Iterable[Term], using: Sequence[Theorem] = (), depth: int = DEEPEST
) -> Theorem:
    """The kernel's theorem for the statement, or the `Refusal` of the plainest attempt."""
    givens = tuple(givens)
    if Facts.of(givens).contradictory:
        raise Refusal("the givens contradict each other")
    return _Search().prove(statement, givens, depth, using)


def equate(givens: Givens, left: Term, right: Term) -> Theorem:
    return _Search().prove(Rel("=", left, right), givens, DEEPEST)


def side_conditions(givens: Givens, conditions: Iterable[Term]) -> list[Theorem]:
    """Proofs of the conditions that the kernel would not see by itself."""
    facts = Facts.of(givens)
    hard = [claim for claim in claims(And(tuple(conditions))) if not facts.holds(claim)]
    return [_Search().prove(claim, givens, DEEPEST) for claim in hard]


class _Search:
    def __init__(self) -> None:
        self.attempts = MOST_ATTEMPTS

    def prove(
        self, goal: Term, givens: Givens, depth: int, using: Sequence[Theorem] = ()
    ) -> Theorem:
        if using:
            known = (*givens, *(theorem.statement for theorem in using))
            return discharge(givens, self.prove(goal, known, depth), using)
        self.attempts -= 1
        try:
            return Theorem(givens, Algebra(goal))
        except Refusal as refusal:
            ways = (
                self._in_parts,
                self._with_facts,
                self._termwise,
                self._renumbered,
                self._by_cases,
            )
            if depth == DEEPEST and _fails_somewhere(goal, givens):
                raise
            for way in ways if depth else ():
                with suppress(Refusal):
                    if self.attempts > 0 and (found := way(goal, givens, depth - 1, refusal)):
                        return found
            raise

    def _in_parts(self, goal: Term, givens: Givens, depth: int, why: Refusal) -> Theorem | None:
        if isinstance(goal, Bind):
            goal = apart(goal, givens)
            each = self.prove(goal.body, inside(givens, goal), depth + 1)
            return Theorem(givens, Generalise(goal.variable, goal.domain, each))
        if why.missing and why.missing != goal and why.missing not in givens:
            return self.prove(goal, givens, depth + 1, [self.prove(why.missing, givens, depth)])
        return None

    def _with_facts(self, goal: Term, givens: Givens, depth: int, why: Refusal) -> Theorem | None:
        facts = [fact for fact in _evident(goal, givens) if fact.statement not in givens]
        return self.prove(goal, givens, 0, facts) if facts else None

    def _termwise(self, goal: Term, givens: Givens, depth: int, why: Refusal) -> Theorem | None:
        """Make one sum, product or integral on the left into one on the right, term by term."""
        if not (isinstance(goal, Rel) and goal.op == "="):
            return None
        facts = Facts.of(givens)
        for path, ours, here in spots(givens, goal.left):
            if not (isinstance(ours, Bind) and here == givens and ours.op != "derivative"):
                continue
            for _, theirs, there in spots(givens, goal.right):
                if isinstance(theirs, Bind) and there == givens and _alike(facts, ours, theirs):
                    with suppress(Refusal):
                        renamed = apart(ours, (*givens, theirs))
                        bodies = Rel("=", renamed.body, body_at(theirs, renamed.variable))
                        same = self.prove(bodies, inside(givens, renamed), depth)
                        if not isinstance(same.rule, Algebra):
                            moved = rewrite(givens, renamed, (2,), same)
                            first = rewrite(givens, goal.left, path, moved)
                            rest = self.prove(Rel("=", first.right, goal.right), givens, depth)
                            return chain(givens, first, rest)
        return None

    def _renumbered(self, goal: Term, givens: Givens, depth: int, why: Refusal) -> Theorem | None:
        if not (isinstance(goal, Rel) and goal.op == "=" and height(goal)):
            return None
        for left, right in _rearranged(givens, goal.left, goal.right, self):
            with suppress(Refusal):
                return chain(givens, left, algebra(givens, left.right, right.left), right)
        return None

    def _by_cases(self, goal: Term, givens: Givens, depth: int, why: Refusal) -> Theorem | None:
        for conditions in islice(_splits(goal, givens), 2):
            with suppress(Refusal):
                cases = tuple(self.prove(goal, (*givens, case), depth) for case in conditions)
                return Theorem(givens, ByCases(conditions, cases))
        return None


def _fails_somewhere(goal: Term, givens: Givens) -> bool:
    """A glance at some numbers, which spares the search for a proof of a wrong guess."""
    from symbolic.numeric import Budget, examine

    if is_improper(And((goal, *givens))):
        return False
    return examine(goal, givens, 1, Budget(GLANCE), arb).status == Status.REFUTED


def _alike(facts: Facts, ours: Bind, theirs: Bind) -> bool:
    if ours.op != theirs.op or type(ours.domain) is not type(theirs.domain):
        return False
    ends = zip(ours.domain.children, theirs.domain.children, strict=True)
    same_domain = all(a == b or facts.holds(Rel("=", a, b)) for a, b in ends)
    return same_domain and anonymous(ours) != anonymous(theirs)


def _evident(goal: Term, givens: Givens) -> Iterator[Theorem]:
    """Facts that the normal form would lose, or not think of."""
    facts = Facts.of(givens)
    parts = list(dict.fromkeys(unbound(goal)))
    picked = (given for given in givens if isinstance(given, Member))
    indices = sorted(
        {i for part in parts if isinstance(part, Index) for i in part.indices}
        | {given.element for given in picked if _is_finite_range(given.domain)}
    )
    sums = [part for part in parts if isinstance(part, Bind) and part.op == "sum"]
    candidates: list[Term] = [rel(total, op, 0) for total in sums for op in (">=", "<=")]
    for claim in facts.claims:
        match claim:
            case Bind("all", _, domain, Rel("=", left)) if not isinstance(left, Index):
                points = indices if isinstance(domain, Range) else map(Sym, sorted(goal.free))
                fitting = (i for i in points if facts.holds(Member(i, domain)))
                yield from (Theorem(givens, Specialise(claim, i)) for i in fitting)
            case Rel("=", Bind("sum") as total, _) | Rel("=", _, Bind("sum") as total) if (
                claim.free - total.domain.free
            ) & goal.free:
                # A sum of terms that are not negative is at least any one or two of them.
                total = apart(total, indices)
                within = [i for i in indices if facts.holds(Member(i, total.domain))]
                pairs = [p for p in combinations(within, 2) if facts.holds(Rel("!=", *p))]
                for chosen in [*combinations(within, 1), *pairs]:
                    others = (call("indicator", Rel("!=", total.variable, i)) for i in chosen)
                    rest = Bind("sum", total.variable, total.domain, Mul((*others, total.body)))
                    candidates.append(rel(rest, ">=", 0))
    if not (isinstance(goal, Rel) and goal.op == "=") or not _is_defined(facts, goal):
        yield from (Theorem(givens, Algebra(fact)) for fact in candidates if facts.holds(fact))


def _is_finite_range(domain: Term) -> bool:
    return isinstance(domain, Range) and INFINITY.key not in domain.key


def _is_defined(facts: Facts, goal: Rel) -> bool:
    try:
        facts.normal(goal.left), facts.normal(goal.right)
    except Refusal:
        return False
    return True


def _rearranged(
    givens: Givens, left: Term, right: Term, search: _Search
) -> Iterator[tuple[Theorem, Theorem]]:
    """Pairs `left = left'`, `right' = right` in which sums that were counted apart may agree."""

    def from_one(here: Givens, binder: Bind) -> Theorem:
        low = binder.domain.children[0]
        if not isinstance(binder.domain, Range) or low in (ONE, -INFINITY):
            raise Refusal("nothing to shift")
        shifted = Theorem(here, Shift(binder, low - 1))
        assert isinstance(moved := shifted.right, Bind)
        tidy = Bind(moved.op, moved.variable, Range(ONE, moved.domain.children[1]), moved.body)
        return chain(here, shifted, algebra(here, moved, tidy))

    def backwards(here: Givens, binder: Bind) -> Theorem:
        if not isinstance(binder.domain, Range):
            raise Refusal("nothing to reverse")
        return Theorem(here, Shift(binder, binder.domain.low + binder.domain.high, True))

    def swapped(here: Givens, binder: Bind) -> Theorem:
        return Theorem(here, Swap(binder))

    def distributed(here: Givens, binder: Bind) -> Theorem:
        """Whole, the terms of a bracket would be brought over one denominator."""
        factors = binder.body.factors if isinstance(binder.body, Mul) else (binder.body,)
        for n, factor in enumerate(factors):
            if isinstance(factor, Add) and binder.variable.name in factor.free:
                parts = tuple(Mul((*factors[:n], t, *factors[n + 1 :])) for t in factor.terms)
                return Theorem(here, Linearity(binder, (ONE,) * len(parts), parts))
        raise Refusal("nothing to split")

    def linear(here: Givens, binder: Bind) -> Theorem:
        """Any function of a bit x is f(0) (1 - x) + f(1) x."""
        within = inside(here, binder)
        for x in unbound(binder.body):
            if isinstance(x, Index) and Facts.of(within).holds(Member(x, Range(ZERO, ONE))):
                line = replace(binder.body, x, ZERO) * (1 - x) + replace(binder.body, x, ONE) * x
                return rewrite(
                    here, binder, (2,), search.prove(rel(binder.body, "=", line), within, 1)
                )
        raise Refusal("no bit in sight")

    def everywhere(term: Term, move: Callable[[Givens, Bind], Theorem] | None) -> Theorem:
        done = algebra(givens, term, term)
        binders = [path for path, part, _ in spots(givens, term) if isinstance(part, Bind)]
        for path in binders if move else ():
            for spot, binder, here in spots(givens, done.right):
                if spot == path and isinstance(binder, Bind) and move:
                    with suppress(Refusal):
                        moved = rewrite(givens, done.right, path, move(here, binder))
                        done = chain(givens, done, moved)
                    break
        return done

    for ours, theirs in [
        (from_one, from_one),
        (distributed, distributed),
        (swapped, None),
        (None, swapped),
        (linear, linear),
        (backwards, None),
    ]:
        first = everywhere(left, ours)
        if is_improper(right):
            yield first, algebra(givens, right, right)
        else:
            yield first, flipped(everywhere(right, theirs))


def _splits(goal: Term, givens: Givens) -> Iterator[tuple[Term, ...]]:
    """Ways to split into cases that would decide something in the goal."""
    facts = Facts.of(givens)
    tests: list[Term] = []
    for claim in (c for c in facts.claims if isinstance(c, Or) and c.free & goal.free):
        if not any(map(facts.holds, claim.parts)):
            yield claim.parts
    for part in dict.fromkeys(unbound(goal)):
        match part:
            case Sym() | Index() if values := _few_values(facts, part):
                yield tuple(rel(part, "=", value) for value in values)
            case Call("indicator", conditions) | Cases(_, conditions):
                tests += [test for c in conditions for test in c.walk() if isinstance(test, Rel)]
            case Call("abs" | "sign", (x,)):
                tests.append(rel(x, ">=", 0))
            case Call("max" | "min", (x, y, *_)):
                tests.append(rel(x, ">=", y))
            case Pow(base, exponent) if not isinstance(exponent, Num):
                tests += [rel(base, "=", 0)] * facts.holds(rel(base, ">=", 0))
            case Call("binomial", (n, k)):
                tests += [rel(k, "<", 0), rel(k, ">", n)]
    if isinstance(goal, Rel) and goal.op != "=":
        bounded = (x for x in dict.fromkeys(unbound(goal)) if isinstance(x, Sym | Index))
        tests += [rel(x, "=", 0) for x in bounded if facts.holds(rel(x, ">=", 0))]
    for test in dict.fromkeys(tests):
        if not (facts.holds(test) or facts.holds(negation(test))):
            yield test, negation(test)


def _few_values(facts: Facts, x: Term) -> list[int]:
    if not facts.holds(Member(x, Range(-ONE, lift(MOST_CASES)))):
        return []
    values = [n for n in range(-1, MOST_CASES + 1) if not facts.holds(rel(x, "!=", n))]
    return values if len(values) > 1 else []


def restated(theorem: Theorem, goal: Term, givens: Givens) -> Theorem:
    """The goal, from a theorem that says the same in other words."""
    found = theorem.statement
    if isinstance(found, Rel) and isinstance(goal, Rel) and found.op == goal.op:
        with suppress(Refusal):
            before, after = (
                equate(givens, goal.left, found.left),
                equate(givens, found.right, goal.right),
            )
            return chain(givens, before, theorem, after)
    return _Search().prove(goal, givens, DEEPEST, [theorem])
