"""An integral over an interval, cut up until each part is smooth and has one peak."""

from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise

from flint import ctx, fmpq

from symbolic.numeric import breaks
from symbolic.numeric.compiler import Closure, Compiler, Values, order, weight
from symbolic.numeric.failures import Diverges, Imprecise, Undefined, Unevaluated
from symbolic.numeric.numbers import ZERO, Number, floor, is_zero, middle, ordinary
from symbolic.numeric.quadrature import End, Function, integrate
from symbolic.numeric.work import extra_bits, spend
from symbolic.terms.binding import body_at, fresh
from symbolic.terms.densities import DENSITIES
from symbolic.terms.nodes import ONE, Add, Bind, Call, Div, Mul, Neg, Num, Pow, Range, Term, lift

MOST_PARTS = 12
MOST_STEPS = 100  # of a floor or ceiling


def bound(compiler: Compiler, term: Bind, body: Term | None = None) -> Callable[[Values], Function]:
    """For the values outside a binder, its body as a function of its variable."""
    body = body or term.body
    f, name, cost = compiler.inside(term).number(body), term.variable.name, weight(body)

    def entered(values: Values) -> Function:
        inner = compiler.enter(values)

        def at(x: Number) -> Number:
            spend(cost)
            inner[name] = x
            return f(inner)

        return at

    return entered


def integral(compiler: Compiler, term: Bind) -> Closure:
    name = term.variable.name
    factors = _factors(term.body, name)
    fixed = [factor for factor in factors if name not in factor.free]
    if fixed and term.body != ONE:
        rest = _product([factor for factor in factors if name in factor.free])
        c, core = compiler.number(_product(fixed)), compiler.number(_over(term, rest))
        low, high = map(compiler.end, term.domain.children)

        def scaled(values: Values) -> Number:
            if _is_empty(low(values), high(values)) or is_zero(scale := c(values)):
                return ZERO
            return scale * core(values)

        return scaled
    together = _piecewise(compiler, term)
    if (parts := _apart(term, factors)) is None:
        return together
    apart = compiler.number(parts)

    def either(values: Values) -> Number:
        try:
            return apart(values)
        except Diverges:  # the parts may diverge where their sum does not
            return together(values)

    return either


def _is_empty(low: Number, high: Number) -> bool:
    return type(low) is type(high) is fmpq and low == high


def _over(term: Bind, body: Term) -> Bind:
    return Bind(term.op, term.variable, term.domain, body)


def _product(factors: list[Term]) -> Term:
    return Mul(tuple(factors)) if len(factors) > 1 else factors[0] if factors else ONE


def _factors(term: Term, name: str) -> list[Term]:
    match term:
        case _ if name not in term.free:
            return [] if term == ONE else [term]
        case Mul(parts):
            return [factor for part in parts for factor in _factors(part, name)]
        case Neg(operand):
            return [lift(-1), *_factors(operand, name)]
        case Div(above, below) if above != ONE:
            return [*_factors(above, name), ONE / below]
        case Call(density, args) if density in DENSITIES:
            with suppress(TypeError, ValueError):
                return _factors(DENSITIES[density](*args), name)
    return [term]


def _has_peak(term: Term, name: str) -> bool:
    for part in term.walk():
        match part:
            case Pow(_, Num(n)) if n <= 12:
                continue
            case Call("ln" | "sqrt"):
                continue
            case Pow() | Call() | Div(_, Add()) if name in part.free:
                return True
    return name in term.free and bool(breaks.corners(term))


def _apart(term: Bind, factors: list[Term]) -> Term | None:
    """A mixture as a sum of integrals, since one quadrature could miss a distant peak."""
    name = term.variable.name
    if sum(isinstance(factor, Add) and _has_peak(factor, name) for factor in factors) > 3:
        return None
    for i, factor in enumerate(factors):
        others = factors[:i] + factors[i + 1 :]
        match factor:
            case Add(parts) if len(parts) <= MOST_PARTS and _has_peak(factor, name):
                return Add(tuple(_over(term, _product([part, *others])) for part in parts))
            case Bind("sum", k, Range() as domain, body) if name not in domain.free:
                if "Const('oo')" not in domain.key and _has_peak(body, name):
                    k = fresh(k.name, term.free | {name})
                    return Bind(
                        "sum", k, domain, _over(term, _product([body_at(factor, k), *others]))
                    )
    return None


def _piecewise(compiler: Compiler, term: Bind) -> Closure:
    real, name, body = compiler.real, term.variable.name, bound(compiler, term)
    ends = list(map(compiler.end, term.domain.children))

    def usable(found: list[Term]) -> list[Term]:
        return [x for x in found if name in x.free and x.free <= term.body.free]

    corners = usable(breaks.corners(term.body))
    straight = [x for x in corners + usable(breaks.poles(term.body)) if breaks.is_linear(x, name)]
    lines = [bound(compiler, term, x) for x in dict.fromkeys(straight)]
    curves = [(bound(compiler, term, x), breaks.landmarks(x)) for x in corners if x not in straight]
    rounded = [
        x.args[0] for x in term.body.walk() if isinstance(x, Call) and x.name in ("floor", "ceil")
    ]
    stairs = [bound(compiler, term, x) for x in usable(rounded)]

    def cuts(values: Values, low: End, high: End) -> list[End]:
        found: set[fmpq] = set()

        def inside() -> list[End]:
            return [low, *sorted(x for x in found if order(low, x) < 0 < order(high, x)), high]

        for line in lines:
            with suppress(Undefined, Imprecise):
                found.update(breaks.linear_root(line(values)))
        for curve, marks in curves:
            for a, b in pairwise(inside()):
                found.update(breaks.roots(real, curve(values), a, b, marks))
        for stair in stairs:
            g = stair(values)
            if float in (type(low), type(high)) or abs(g(high) - g(low)) > MOST_STEPS:
                raise Unevaluated("the integrand has too many steps")
            first, last = sorted((floor(g(low)), floor(g(high))))
            for k in range(first, last + 2):
                found.update(breaks.roots(real, lambda x, g=g, k=k: g(x) - k, low, high))  # type: ignore[misc]
        return inside()

    def integrated(values: Values) -> Number:
        # An end that is not rational is found to many more digits, and moved just inside.
        with extra_bits(3 * min(ctx.prec, 256)):
            low, high = (end(values) for end in ends)
            if not (direction := order(high, low)):
                return ZERO
            low, high = (low, high) if direction > 0 else (high, low)
            doubt = [(x, x.rad()) for x in (low, high) if type(x) not in (fmpq, float)]
            low, high = _inward(low, 1), _inward(high, -1)
            points = cuts(values, low, high) if lines or curves or stairs else [low, high]
        if any(radius * 2 ** (ctx.prec - 40) > abs(x) for x, radius in doubt):
            raise Imprecise("a limit of an integral has too few digits")
        f = body(values)
        return direction * sum((integrate(real, f, a, b) for a, b in pairwise(points)), ZERO)

    return integrated


def _inward(end: Number, side: int) -> End:
    if type(end) in (fmpq, float):
        return end
    return middle(ordinary(end).upper() if side > 0 else ordinary(end).lower())
