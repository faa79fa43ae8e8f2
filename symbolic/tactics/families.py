"""Name a posterior by its support and its factors, so that its parameters can be updated."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from symbolic.proof.tools import Givens
from symbolic.tactics.forms import exponential, tidy
from symbolic.tactics.integrals import Integral
from symbolic.tactics.products import grouped, polynomial, power_of
from symbolic.tactics.substitutions import POSITIVE
from symbolic.terms.nodes import INFINITY, ONE, REALS, ZERO, Bind, Interval, Term, call, rel


@dataclass(frozen=True)
class Family:
    name: str
    letters: tuple[str, ...]
    shape: Callable[..., Term]  # of the variable and the parameters, up to a constant
    density: str = ""  # its name among the named densities
    unbounded: int = 0  # how many of its first parameters may have either sign


GAMMA = Family("gamma", ("a", "b"), lambda x, a, b: x ** (a - 1) * exponential(-(b * x)), "Gam")
BETA = Family("beta", ("a", "b"), lambda x, a, b: x ** (a - 1) * (1 - x) ** (b - 1), "Beta")
GAUSSIAN = Family(
    "Gaussian", ("m", "v"), lambda x, m, v: call("exp", -((x - m) ** 2 / (2 * v))), "Normal", 1
)
INVERSE_GAMMA = Family(
    "inverse gamma", ("a", "b"), lambda x, a, b: x ** (-a - 1) * call("exp", -(b / x))
)
PARETO = Family("Pareto", ("a",), lambda x, a: x ** (-a - 1))


def recognised(total: Bind, givens: Givens) -> tuple[Family, tuple[Term, ...]] | None:
    """The family of the function under this integral, and its parameters."""
    if total.op == "integral":
        integral = Integral(total, givens)
        for family, values in _fitting(integral):
            if all(total.variable.name not in value.free for value in values):
                return family, tuple(tidy(integral.outer, value) for value in values)
    return None


def _fitting(integral: Integral) -> Iterator[tuple[Family, tuple[Term, ...]]]:
    x, facts, span = integral.x, integral.facts, integral.span
    powers = dict(integral.powers)
    p = powers.pop(x, ZERO)
    terms = {power_of(part, x): c for part, c in grouped(facts, integral.exponent, x).items()}
    if span == Interval(ZERO, ONE) and not terms and set(powers) <= {other := facts.normal(1 - x)}:
        yield BETA, (p + 1, powers.get(other, ZERO) + 1)
    if powers:
        return
    if span == POSITIVE and set(terms) == {ONE}:
        yield GAMMA, (p + 1, -terms[ONE])
    if span == POSITIVE and set(terms) == {-ONE}:
        yield INVERSE_GAMMA, (-p - 1, -terms[-ONE])
    if span.high == INFINITY and not terms and integral.outer.holds(rel(span.low, ">", 0)):
        yield PARETO, (-p - 1,)
    match polynomial(facts, integral.exponent, x):
        case [_, b, a] if span == REALS and p == ZERO and integral.outer.holds(rel(a, "<", 0)):
            yield GAUSSIAN, (-b / (2 * a), -1 / (2 * a))
