"""To SymPy and back. Importing this module imports SymPy, so import it where it is first needed."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from symbolic.terms.binding import body_at, component, fresh, substitute
from symbolic.terms.densities import written_out
from symbolic.terms.nodes import (
    EULER,
    INFINITY,
    INTEGERS,
    ONE,
    PI,
    REALS,
    TRUE,
    ZERO,
    Add,
    And,
    Apply,
    At,
    Bind,
    Call,
    Cases,
    Choices,
    Const,
    Counts,
    Div,
    E,
    Index,
    Interval,
    Member,
    Mul,
    Neg,
    Num,
    Or,
    Pow,
    Range,
    Rel,
    Sample,
    Simplex,
    Sym,
    Term,
    Tuple,
    call,
    derivative,
    lift,
)
from symbolic.terms.outcomes import BadInput

MOST_NODES = 5000
DEEPEST = 60
MOST_BITS = 20_000  # of a number that is read, or that SymPy is allowed to work out


class _OverRange(sympy.Function):
    """Its arguments are the body and (index, low, high), as for `Sum`. The index is bound."""

    nargs = 2
    is_commutative = True
    pick: Any
    word: str

    @classmethod
    def eval(cls, body: Any, limits: Any) -> Any:
        index, low, high = limits
        if not body.has(sympy.Indexed) and (high - low).is_Integer and 0 <= high - low < 100:
            return cls.pick(*(body.subs(index, low + step) for step in range(high - low + 1)))
        return None

    @property
    def bound_symbols(self) -> list[Any]:
        return [self.args[1][0]]

    @property
    def free_symbols(self) -> set[Any]:
        body, (index, low, high) = self.args
        inside = {symbol for symbol in body.free_symbols if not symbol.has(index)}
        return inside | low.free_symbols | high.free_symbols

    def _eval_subs(self, old: Any, new: Any) -> Any:
        body, (index, low, high) = self.args
        if old == index:
            return self.func(body, (index, low.subs(old, new), high.subs(old, new)))
        return None

    def _latex(self, printer: Any) -> str:
        body, index, low, high = map(printer._print, (self.args[0], *self.args[1]))
        return rf"\{self.word}_{{{low} \le {index} \le {high}}} \left({body}\right)"


class MinOver(_OverRange):
    """`MinOver(x[n], (n, 1, N))` is the least of x_1, ..., x_N."""

    pick, word = sympy.Min, "min"


class MaxOver(_OverRange):
    """`MaxOver(x[n], (n, 1, N))` is the greatest of x_1, ..., x_N."""

    pick, word = sympy.Max, "max"


CONSTANTS = {PI: sympy.pi, E: sympy.E, EULER: sympy.EulerGamma, INFINITY: sympy.oo}
RELATIONS = {"=": "==", "!=": "!=", "<": "<", "<=": "<=", ">": ">", ">=": ">="}
BINDERS = {
    "sum": sympy.Sum,
    "product": sympy.Product,
    "integral": sympy.Integral,
    "min": MinOver,
    "max": MaxOver,
}
_SAME = "exp sign floor factorial gamma zeta erf sin cos tan sinh cosh tanh binomial beta polygamma"
FUNCTIONS: dict[str, Any] = {
    **{name: getattr(sympy, name) for name in [*_SAME.split(), "sqrt", "digamma"]},
    "ln": sympy.log,
    "abs": sympy.Abs,
    "ceil": sympy.ceiling,
    "max": sympy.Max,
    "min": sympy.Min,
    "arcsin": sympy.asin,
    "arccos": sympy.acos,
    "arctan": sympy.atan,
}
_NAMES = {function: name for name, function in FUNCTIONS.items()}


def to_sympy(term: Term) -> Any:
    """The term with plain symbols, components as `Indexed`, and named densities written out.

    What SymPy has no node for, such as an integral over a simplex, becomes an inert function of
    the body, the variable and the domain: `integral(body, mu, Simplex(K, 1))`.
    """
    return _convert(written_out(term))


def _convert(term: Term) -> Any:
    if isinstance(term, Bind):
        return _binder(term)
    if isinstance(term, Index) and not isinstance(term.base, Sym):
        return _written_component(term)
    parts = [_convert(child) for child in term.children]
    match term:
        case Num(value):
            return sympy.Rational(value.numerator, value.denominator)
        case Sym(name):
            return sympy.Symbol(name)
        case Const():
            return CONSTANTS[term]
        case Index(Sym(name)):
            return sympy.IndexedBase(name)[tuple(parts[1:])]
        case Apply():
            return sympy.Function(str(parts[0]))(*parts[1:])
        case Add():
            return sympy.Add(*parts)
        case Neg():
            return -parts[0]
        case Mul():
            return sympy.Mul(*parts)
        case Div():
            return parts[0] / parts[1]
        case Pow():
            return sympy.Pow(*parts, evaluate=not _is_vast(*parts))
        case Call("indicator"):
            return _indicator(parts[0])
        case Call("factorial" | "gamma" | "binomial" | "zeta" | "digamma" | "polygamma" as name):
            small = not any(part.is_Number and abs(part) > 1000 for part in parts)
            return FUNCTIONS[name](*parts, evaluate=small)
        case Call(name):
            return FUNCTIONS[name](*parts)
        case Cases(values):
            return sympy.Piecewise(*zip(parts[: len(values)], parts[len(values) :], strict=True))
        case Tuple():
            return sympy.Tuple(*parts)
        case Rel(op) if op in RELATIONS:
            return sympy.Rel(*parts, RELATIONS[op], evaluate=False)
        case Rel(op):
            return sympy.Function(op)(*parts)
        case And():
            return sympy.And(*parts)
        case Or():
            return sympy.Or(*parts)
        case Member(x, Interval(low, high)):
            return _convert(And((Rel("<", low, x), Rel("<", x, high))))
        case Member(x, Choices(items)):
            return _convert(Or(tuple(Rel("=", x, item) for item in items)))
        case Member(x, Range(low, high)):
            whole = sympy.Contains(parts[0], sympy.Integers)
            return whole & _convert(And((Rel("<=", low, x), Rel("<=", x, high))))
        case Member():
            return sympy.Predicate("member")(*parts)
    return sympy.Function(type(term).__name__)(*parts)


def _is_vast(base: Any, exponent: Any) -> bool:
    coefficient = base.as_coeff_Mul()[0]
    if not (coefficient.is_Rational and exponent.is_Rational):
        return False
    return bool(
        (max(abs(coefficient.p), coefficient.q).bit_length() - 1) * abs(exponent) > MOST_BITS
    )


def _indicator(condition: Any) -> Any:
    return sympy.Piecewise((1, condition), (0, True))


def _written_component(term: Index) -> Any:
    if (found := component(term.base, *term.indices)) != term:
        return _convert(found)
    if not isinstance(term.base, Tuple):
        raise BadInput("Only a vector has components.")
    first, *rest = term.indices
    values = tuple(component(item, *rest) for item in term.base.items)
    return _convert(Cases(values, tuple(Rel("=", first, lift(k + 1)) for k in range(len(values)))))


def _binder(term: Bind) -> Any:
    x = sympy.Symbol(term.variable.name)
    match term.op, term.domain:
        case "sum", Choices(items):
            return sympy.Add(*(_convert(body_at(term, item)) for item in items))
        case op, Range(low, high) | Interval(low, high) if op in BINDERS:
            return BINDERS[op](_convert(term.body), (x, _convert(low), _convert(high)))
        case "derivative", At(point, ()):
            slope = sympy.Derivative(_convert(term.body), x)
            return slope if point == term.variable else sympy.Subs(slope, x, _convert(point))
        case "derivative", At(point, indices):
            by = _convert(Index(point, indices)) if isinstance(point, Sym) else None
            if by is not None:
                return sympy.Derivative(_convert(body_at(term, point)), by)
        case "limit", At(point):
            return sympy.Limit(_convert(term.body), x, _convert(point), "+-")
        case "vector", Range(Num(low), Num(high)) if high - low < 100:
            places = map(lift, range(int(low), int(high) + 1))
            return sympy.Tuple(*(_convert(body_at(term, k)) for k in places))
    head = sympy.Predicate("all") if term.op == "all" else sympy.Function(term.op)
    return head(_convert(term.body), x, _convert(term.domain))


def from_sympy(expression: Any) -> Term:
    """The term as one would write it: the coefficient first, and `1 - mu` rather than `-mu + 1`."""
    if isinstance(expression, int | Fraction):
        expression = sympy.Rational(expression.numerator, expression.denominator)
    if isinstance(expression, float):
        expression = sympy.Float(expression)
    if not isinstance(expression, sympy.Basic):
        raise BadInput(f"A SymPy expression is needed here, not a {type(expression).__name__}.")
    level, seen = [expression], 0
    for _ in range(DEEPEST):
        if (seen := seen + len(level)) > MOST_NODES:
            raise BadInput(f"The expression has more than {MOST_NODES} parts.")
        if not (level := [part for node in level for part in node.args]):
            return _term(expression)
    raise BadInput(f"The expression is nested more than {DEEPEST} deep.")


def _terms(parts: Any) -> tuple[Term, ...]:
    return tuple(map(_term, parts))


def _symbol(symbol: Any) -> Sym:
    if not isinstance(symbol, sympy.Symbol | sympy.IndexedBase | sympy.Idx):
        raise BadInput(f"A variable is needed here, not a {type(symbol).__name__}.")
    if isinstance(symbol, sympy.Dummy):
        return Sym(f"{symbol.name}_{symbol.dummy_index}")
    return Sym("lambda" if symbol.name == "lamda" else symbol.name)


def _term(e: Any) -> Term:
    for constant, value in CONSTANTS.items():
        if e is value:
            return constant
    match e:
        case sympy.Rational() | sympy.Float():
            return _number(e)
        case sympy.Symbol() | sympy.IndexedBase() | sympy.Idx():
            return _symbol(e)
        case sympy.Indexed():
            return Index(_symbol(e.base), _terms(e.indices))
        case sympy.Add():
            return _sum(e)
        case sympy.Mul() | sympy.Pow():
            return _product(e)
        case sympy.Piecewise():
            values, conditions = map(_terms, zip(*e.args, strict=True))
            if values == (ONE, ZERO) and conditions[1] == TRUE:
                return call("indicator", conditions[0])
            return Cases(values, conditions)
        case sympy.KroneckerDelta():
            return call("indicator", Rel("=", *_terms(e.args[:2])))
        case sympy.polygamma() if e.args[0] == 0:
            return call("digamma", _term(e.args[1]))
        case sympy.loggamma():
            return call("ln", call("gamma", _term(e.args[0])))
        case sympy.erfc():
            return 1 - call("erf", _term(e.args[0]))
        case sympy.RisingFactorial() | sympy.FallingFactorial():
            x, n = _terms(e.args)
            j = fresh("j", x.free | n.free)
            factor = x + j if isinstance(e, sympy.RisingFactorial) else x - j
            return Bind("product", j, Range(ZERO, n - 1), factor)
        case sympy.log() if len(e.args) == 2:
            return call("ln", _term(e.args[0])) / call("ln", _term(e.args[1]))
        case sympy.Sum() | sympy.Product() | sympy.Integral():
            return _bound(e, e.function, e.limits)
        case _OverRange():
            return _bound(e, e.args[0], e.args[1:])
        case sympy.Derivative():
            return _derivative(e)
        case sympy.Subs():
            names = [_symbol(variable).name for variable in e.variables]
            return substitute(_term(e.expr), dict(zip(names, _terms(e.point), strict=True)))
        case sympy.Limit():
            return Bind("limit", _symbol(e.args[1]), At(_term(e.args[2])), _term(e.args[0]))
        case sympy.Tuple():
            return Tuple(_terms(e.args))
        case sympy.Rel():
            return Rel(e.rel_op.replace("==", "="), _term(e.lhs), _term(e.rhs))
        case sympy.And():
            return And(_terms(e.args))
        case sympy.Or():
            return Or(_terms(e.args))
        case sympy.Contains() if e.args[1] in _SETS:
            return Member(_term(e.args[0]), _SETS[e.args[1]])
        case AppliedUndef():
            return _inert(e.func.__name__, _terms(e.args))
        case sympy.AppliedPredicate() if str(e.function.name) in ("all", "member"):
            return _inert(str(e.function.name), _terms(e.arguments))
    if e is sympy.true or e is sympy.false:
        return TRUE if e else Or(())
    if e is sympy.S.NegativeInfinity:
        return -INFINITY
    if e.func in _NAMES and not (e.func is sympy.zeta and len(e.args) > 1):
        return Call(_NAMES[e.func], _terms(e.args))
    raise BadInput(f"SymPy's {type(e).__name__} cannot be used here.")


_SETS = {
    sympy.Reals: REALS,
    sympy.Integers: INTEGERS,
    sympy.Naturals: Range(ONE, INFINITY),
    sympy.Naturals0: Range(ZERO, INFINITY),
}
_PAIRS: dict[str, Callable[[Term, Term], Term]] = {
    "member": Member,
    **{kind.__name__: kind for kind in (Range, Interval, Simplex, Counts, Sample)},
}


def _inert(name: str, args: tuple[Term, ...]) -> Term:
    match args:
        case (first, second) if name in _PAIRS:
            return _PAIRS[name](first, second)
        case (body, Sym() as x, Range() | Interval() | Simplex() | Counts() | Sample() as domain):
            if name in ("sum", "integral", "expectation", "vector", "all"):
                return Bind(name, x, domain, body)
    return Apply(Sym(name), args)


def _number(e: Any) -> Term:
    bits = max(map(abs, e._mpf_[2:])) if e.is_Float else max(abs(e.p), e.q).bit_length()
    if bits > MOST_BITS:
        raise BadInput(f"A number has more than {MOST_BITS} binary digits.")
    if not e.is_Float:
        return lift(Fraction(e.p, e.q))
    value = Fraction(repr(float(e)) if e._prec == 53 and bits < 1000 else str(e))
    return Neg(Num(-value)) if value < 0 else Num(value)


def _is_negative(e: Any) -> bool:
    return bool(e.as_coeff_Mul()[0].is_extended_negative)


def _sum(e: Any) -> Term:
    parts = sorted(e.as_ordered_terms(), key=lambda part: bool(part.is_Number))
    first = next((part for part in parts if not _is_negative(part)), parts[0])
    parts.remove(first)
    parts.sort(key=lambda part: (bool(part.is_Number), _is_negative(part)))
    return Add(_terms([first, *parts]))


def _product(e: Any) -> Term:
    above: list[Term] = []
    below: list[Term] = []
    negative = False
    for factor in sorted(sympy.Mul.make_args(e), key=_place):
        if factor.is_Number and factor.is_extended_negative:
            negative, factor = not negative, -factor
        if factor.is_Rational:
            above += [_number(sympy.Integer(factor.p))] * (factor.p != 1)
            below += [_number(sympy.Integer(factor.q))] * (factor.q != 1)
        elif not factor.is_Pow:
            above.append(_term(factor))
        elif factor.exp.is_Rational and factor.exp < 0:
            below.append(_power(factor.base, -factor.exp))
        else:
            above.append(_power(factor.base, factor.exp))
    term = Div(_joined(above), _joined(below)) if below else _joined(above)
    return Neg(term) if negative else term


def _place(factor: Any) -> tuple[Any, ...]:
    """Numbers, then constants, coefficients such as a binomial, powers, brackets, functions."""
    base = factor.base if factor.is_Pow else factor
    kinds = [
        factor.is_Number,
        base.is_number and not base.is_Function,
        isinstance(base, sympy.binomial),
        isinstance(base, sympy.Symbol | sympy.Indexed),
        base.is_Add,
        base.is_Function,
        True,
    ]
    return next(place for place, fits in enumerate(kinds) if fits), sympy.default_sort_key(base)


def _power(base: Any, exponent: Any) -> Term:
    if exponent is sympy.S.Half:
        return call("sqrt", _term(base))
    return _term(base) if exponent is sympy.S.One else Pow(_term(base), _term(exponent))


def _joined(factors: list[Term]) -> Term:
    return Mul(tuple(factors)) if len(factors) > 1 else factors[0] if factors else ONE


def _bound(e: Any, body: Any, limits: Any) -> Term:
    op = next(name for name, kind in BINDERS.items() if isinstance(e, kind))
    term = _term(body)
    for variable, *ends in limits:
        if len(ends) != 2:
            raise BadInput(f"The {op} over {variable} needs both of its limits.")
        domain = (Interval if op == "integral" else Range)(*_terms(ends))
        term = Bind(op, _symbol(variable), domain, term)
    return term


def _derivative(e: Any) -> Term:
    term = _term(e.expr)
    for variable, order in e.variable_count:
        by = _term(variable)
        if not (isinstance(by, Sym | Index) and order.is_Integer and order <= 10):
            raise BadInput("A derivative is taken by a variable, at most ten times.")
        for _ in range(order):
            term = derivative(term, by)
    return term
