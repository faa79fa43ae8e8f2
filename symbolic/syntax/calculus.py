"""Reading integrals, derivatives, limits and evaluation bars. A fraction may be a derivative."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symbolic.syntax import brackets, operators, sets, symbols
from symbolic.syntax.drafts import OpenBar
from symbolic.syntax.errors import MAX_NESTING, TOO_LARGE
from symbolic.syntax.names import parts
from symbolic.syntax.tokens import Token
from symbolic.terms.binding import substitute
from symbolic.terms.nodes import (
    ONE,
    ZERO,
    Apply,
    At,
    Bind,
    Div,
    Index,
    Interval,
    Num,
    Simplex,
    Sym,
    Term,
    call,
    derivative,
)

if TYPE_CHECKING:
    from symbolic.syntax.parser import Parser

_SYMBOL = ("name", "accent")


def _is_d(token: Token) -> bool:
    return token.kind == "partial" or token.kind == "name" and token.text == "d"


def at_differential(p: Parser) -> bool:
    token = p.token
    if not p.integrals or token.text != "d" or token.kind != "name":
        return False
    if token.font == "rm":
        return True
    return p.peek().kind in _SYMBOL and not (p.peek().gap and "d" in p.scope.symbols)


def _differential(p: Parser) -> Sym:
    p.take()
    if p.token.kind not in _SYMBOL:
        p.fail("Expected the variable of integration here.")
    return symbols.variable(p)


def integral(p: Parser) -> Term:
    token = p.take()
    if p.token.kind == "(" and "," in p.inside():
        return p.enclosed(lambda: operators.called(p, "integral"))
    variable, domain = _limits(p, token)
    p.integrals.append(None)
    if at_differential(p):
        p.integrals[-1] = _differential(p)
        follows = p.token.kind in ("/", "*") or p.at_factor()
        body = p.product(ONE if p.token.kind in ("/", "*") else None) if follows else ONE
    else:
        body = p.signed(p.product)
    if p.integrals[-1] is None:
        body = p.expression(body)
        if at_differential(p):
            p.integrals[-1] = _differential(p)
    if (variable := p.integrals.pop() or variable) is None:
        p.fail("This integral has no differential, such as dx.", token)
    return Bind("integral", variable, domain, body)


def _limits(p: Parser, token: Token) -> tuple[Sym | None, Term]:
    high = p.signed(p.script) if p.accept("^") else None
    if not p.accept("_"):
        p.fail("An integral needs its limits.", token)
    end = p.partners.get(p.place, p.place) + 1
    if high is None and p.tokens[end].kind != "^" and p.token.kind not in ("-", "+", "number"):
        domain = p.enclosed(lambda: sets.domain(p)) if p.place in p.partners else sets.domain(p)
        if not isinstance(domain, Interval | Simplex):
            p.fail("An integral runs over an interval or a simplex.", token)
        return None, domain
    variable, low = point(p)
    if high is None:
        p.expect("^")
        high = p.signed(p.script)
    return variable, Interval(low, high)


def point(p: Parser) -> tuple[Sym | None, Term]:
    """A limit, which may name its variable: `0` or `{t=0}`."""

    def named() -> tuple[Sym, Term]:
        variable = symbols.variable(p)
        p.expect("=")
        return variable, p.expression()

    if p.token.kind in ("{", "(") and "=" in p.inside():
        return p.enclosed(named)
    return None, p.signed(p.script)


def fraction(p: Parser) -> Term:
    p.take()
    if _is_d(p.token) and p.peek().kind == "{" and _is_d(p.peek(2)) and p.peek(3).kind in _SYMBOL:
        start = p.take()
        return _derivative(p, start, 1, p.enclosed(lambda: _variables(p, 1)), None)
    if p.token.kind == "{" and _at_leibniz(p):
        return _leibniz(p)
    if p.token.kind == "{" and p.integrals and p.integrals[-1] is None:
        return Div(p.enclosed(lambda: _numerator(p)), p.argument())
    return Div(p.argument(), p.argument())


def _numerator(p: Parser) -> Term:
    """A numerator that may end in the differential of the integral around it."""
    term = ONE if at_differential(p) else brackets.group(p)
    if at_differential(p):
        p.integrals[-1] = _differential(p)
    return term


def _at_leibniz(p: Parser) -> bool:
    below = p.partners[p.place] + 1
    opener, d, after = p.tokens[below : below + 3]
    if not (_is_d(p.peek()) and opener.kind == "{" and _is_d(d) and after.kind in _SYMBOL):
        return False
    is_marked = d.kind == "partial" or d.font == "rm"
    return p.peek(2).kind != "_" and (is_marked or "d" not in p.scope.symbols)


def _leibniz(p: Parser) -> Term:
    start = p.token

    def above() -> tuple[int, Term | None]:
        p.take()
        order = _order(p)
        if p.token.kind == "}":
            return order, None
        outer, p.labels = p.labels, True  # in df(x)/dx, f is a function
        body = p.expression()
        p.labels = outer
        return order, body

    order, body = p.enclosed(above)
    variables = p.enclosed(lambda: _variables(p, order))
    return _derivative(p, start, order, variables, body)


def _order(p: Parser) -> int:
    if not p.accept("^"):
        return 1
    order = p.script()
    if not isinstance(order, Num) or order.value not in range(1, MAX_NESTING):
        p.fail("The order of a derivative must be a small whole number.", p.peek(-1))
    return int(order.value)


def _variables(p: Parser, order: int) -> list[Sym | Index]:
    variables: list[Sym | Index] = []
    while _is_d(p.token) and len(variables) < order:
        p.take()
        name, indices, _ = symbols.decorated(p, powers=False)
        variables += [Index(Sym(name), indices) if indices else Sym(name)] * _order(p)
    return variables


def _derivative(
    p: Parser, start: Token, order: int, variables: list[Sym | Index], body: Term | None
) -> Term:
    if order == 1 and len(variables) == 2 and _is_deviation(variables[0]):
        return _derivative(p, start, 1, variables[:1], body) / (2 * variables[0])  # by a variance
    if len(variables) != order:
        p.fail("The orders above and below this derivative differ.", start)
    if body is None:
        body = _operand(p)
    elif isinstance(body, Sym | Index) and body not in variables:
        # dy/dx says that y depends on x, so it must not read as zero.
        base, *indices = body.children or (body,)
        name = symbols.flat_name(p, min(base.free, default=""), tuple(indices))
        body = Apply(Sym(name), tuple(dict.fromkeys(variables)))
    for variable in reversed(variables):
        body = derivative(body, variable)
    return body


def _is_deviation(variable: Term) -> bool:
    return any(parts(name).stem in ("sigma", "s", "tau") for name in variable.free)


def _operand(p: Parser) -> Term:
    """What d/dx acts on: the rest of the product, or a bracket that is set apart from it."""
    if p.token.kind in ("(", "[", "\\{"):
        after = p.after_bracket()
        if after.kind in ("*", "at") or after.gap > p.latex and after.kind != "/":
            return p.atom()
    return p.signed(lambda: p.product(stop_at_bar=True))


def at_typed_derivative(p: Parser) -> bool:
    slash = p.place + 1
    if p.peek().kind == "^":
        slash = p.partners.get(p.place + 2, p.place + 2) + 1
    elif p.peek().kind == "name" and not p.peek().gap:
        slash += 1
    over, d, after = p.tokens[slash : slash + 3]
    is_symbol = "d" in p.scope.symbols and (after.gap or slash == p.place + 2)
    return over.kind == "/" and _is_d(d) and after.kind in _SYMBOL and not is_symbol


def typed_derivative(p: Parser) -> Term:
    start = p.take()
    order = _order(p)
    body = None if p.token.kind == "/" else symbols.bare(p)
    p.expect("/")
    return _derivative(p, start, order, _variables(p, order), body)


def called_derivative(p: Parser) -> Term:
    """`diff(f, x)` or `diff(f, x, 2)`."""

    def inside() -> Term:
        body = p.expression()
        p.expect(",")
        name, indices, _ = symbols.decorated(p, powers=False)
        order = 1
        if p.accept(","):
            if p.token.text not in tuple("123456789"):
                p.fail("The order of a derivative must be a small whole number.")
            order = int(p.take().text)
        for _ in range(order):
            body = derivative(body, Index(Sym(name), indices) if indices else Sym(name))
        return body

    p.take()
    if p.token.kind != "(":
        p.unexpected()
    return p.enclosed(inside)


def limit(p: Parser) -> Term:
    def approach(arrow: str) -> tuple[Sym, Term]:
        variable = symbols.variable(p)
        p.expect(arrow)
        return variable, p.expression()

    def called() -> Term:
        body = p.expression()
        p.expect(",")
        variable, target = approach(",")
        return Bind("limit", variable, At(target), body)

    p.take()
    if p.token.kind == "(":
        return p.enclosed(called)
    if not p.accept("_") or p.token.kind not in ("{", "("):
        p.fail("Say where this limit is taken.")
    variable, target, side = p.enclosed(lambda: (*approach("to"), _side(p)))
    body = p.signed(p.product)
    if side and len(body.key) * len(target.key) > 100 * p.room:
        p.fail(TOO_LARGE)
    if side:  # a limit from one side is the limit, from both, of the function folded onto that side
        distance: Term = call("abs", variable if target == ZERO else variable - target)
        distance = distance if side == "+" else -distance
        body = substitute(body, {variable.name: distance if target == ZERO else target + distance})
    return Bind("limit", variable, At(target), body)


def at_side(p: Parser) -> bool:
    """Whether the superscript here is that of 0^+ or 1^-."""
    sign = 1 + (p.peek().kind == "{")
    return p.peek(sign).kind in ("+", "-") and p.peek(sign + 1).kind in ("}", ")")


def _side(p: Parser) -> str:
    if not p.accept("^"):
        return ""
    return (p.enclosed(p.take) if p.token.kind == "{" else p.take()).kind


def between(p: Parser, body: Term) -> Term:
    """`body` at the point below, or its change from there to the point above."""
    start = p.token
    high = point(p)[1] if p.accept("^") else None
    p.expect("_")
    variable, low = point(p)
    if high is None and p.accept("^"):
        high = point(p)[1]
    if high is None and variable is None:
        p.fail("Say which variable takes this value, as in x = 0.", start)
    return OpenBar(
        body, (low, high) if high else (low,), variable.name if variable else "", start.start
    )
