"""Two sides that may differ by a constant factor, or by an added constant.

Either holds just when the sides change alike between two values of the variables, x and x'.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from flint import arb

from symbolic.checking.deciding import decide
from symbolic.checking.proofs import Givens, is_proved
from symbolic.numeric import Budget, Finding, examine
from symbolic.numeric.breaks import factors
from symbolic.numeric.sampling import space_of
from symbolic.terms.binding import substitute
from symbolic.terms.densities import DENSITIES
from symbolic.terms.nodes import ZERO, Add, And, Apply, Call, Const, Mul, Pow, Rel, Sym, Term, Tuple
from symbolic.terms.outcomes import Status

FACTOR, CONSTANT = "factor", "constant"
DATA = frozenset("xyt")  # the customary names


def up_to(
    kind: str, left: Term, right: Term, variables: Iterable[str], givens: Givens, budget: Budget
) -> tuple[Finding, list[str]]:
    """The finding, and the variables that it is about. If none are named, they are inferred."""
    sizes = space_of(givens, [left, right]).roles.sizes
    if names := sorted(set(variables) - sizes or variables):
        return _in(kind, left, right, names, givens, budget), names
    likely = likely_variables(left, givens)
    finding = _in(kind, left, right, likely, givens, budget)
    if finding.status is not Status.REFUTED:
        return finding, likely
    # Refute only what is wrong whichever symbol was meant.
    others = sorted(left.free & right.free) if _only_drops(left, right) else likely
    for name in others:
        if [name] != likely and _in(
            kind, left, right, [name], givens, budget
        ).status is not Status.REFUTED:
            reason = (
                f"it depends on which symbol is the variable, such as {name}: name the variable"
            )
            return Finding(Status.UNDECIDED, reason=reason), likely
    return finding, likely


def _in(
    kind: str, left: Term, right: Term, names: list[str], givens: Givens, budget: Budget
) -> Finding:
    plan = space_of(givens, [left, right]).plan
    moved = [name for name in plan.order if not plan.ancestors([name]).isdisjoint(names)]
    primed: dict[str, Term] = {name: Sym(name + "'") for name in moved}
    both = (*givens, *(substitute(g, primed) for g in givens if not g.free.isdisjoint(moved)))
    join = Mul if kind == FACTOR else Add
    statement = Rel(
        "=", join((left, substitute(right, primed))), join((substitute(left, primed), right))
    )
    finding = decide(statement, both, budget)
    if finding.status is Status.REFUTED:
        return replace(finding, left=None, right=None, gap=None)
    if kind == CONSTANT or finding.status is Status.UNDECIDED:
        return finding
    # Zero is a multiple of everything.
    vanishing = [examine(Rel("=", side, ZERO), givens, 6, budget, arb) for side in (left, right)]
    if {found.status for found in vanishing} == {Status.TESTED, Status.REFUTED}:
        return Finding(Status.REFUTED, counterexample={}, reason="one side is zero")
    nonzero = And((Rel("!=", left, ZERO), Rel("!=", right, ZERO)))
    if finding.status is Status.PROVED and not is_proved(nonzero, givens, budget):
        return examine(statement, both, budget=budget, real=arb)
    return finding


def likely_variables(term: Term, givens: Givens) -> list[str]:
    """The point of a named density; else the real symbols that are no shape parameters."""
    plan = space_of(givens, [term]).plan
    if isinstance(term, Call) and term.name in DENSITIES and term.args[0].free:
        return sorted(term.args[0].free - plan.roles.sizes)
    free = (
        term.free - plan.solved - plan.roles.sizes - plan.roles.functions
        | term.free & plan.totals.keys()
    )
    real = free - plan.whole - plan.roles.counters
    shapes = frozenset[str]().union(*(x.free for x in _shapes(term)))
    data = plan.roles.vectors & DATA
    return sorted(real - shapes - data or real - shapes or real or free or term.free)


def _shapes(term: Term) -> Iterator[Term]:
    for part in term.walk():
        match part:
            case Pow(base, exponent) if not isinstance(base, Const):
                yield exponent
            case Call("gamma" | "factorial" | "binomial" | "beta"):
                yield part
            case Call("Beta" | "Dir" | "Gam", (_, *parameters)):
                yield from parameters
            case Mul(parts) if any(isinstance(x, Call) and x.name == "ln" for x in parts):
                yield from (x for x in parts if not isinstance(x, Call))


def _only_drops(left: Term, right: Term) -> bool:
    ours, theirs = (set(x.terms if isinstance(x, Add) else factors(x)) for x in (left, right))
    return ours < theirs


def label_variables(label: Term | None, term: Term, givens: Givens) -> list[Sequence[str]]:
    """What a label may mean the variables to be: mu in p(mu | D), and either in p(x | mu)."""
    for part in label.walk() if label else ():
        if isinstance(part, Apply):
            plan = space_of(givens, [term]).plan
            inside, beyond = (Tuple(x).free & term.free for x in (part.args, part.conditions))
            is_data = inside <= plan.whole | plan.roles.sizes | DATA
            choices = [inside, beyond - plan.whole] if is_data else [inside]
            return [sorted(x) for x in choices if x - plan.roles.sizes] or [()]
    return [()]
