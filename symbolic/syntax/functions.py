"""Reading calls: known functions, named densities, and functions known only by name."""

from __future__ import annotations

from collections.abc import Callable
from inspect import signature
from itertools import pairwise
from typing import TYPE_CHECKING

from symbolic.syntax import brackets, operators, statements, symbols
from symbolic.syntax.dots import DOTS
from symbolic.syntax.drafts import is_tag
from symbolic.syntax.names import words
from symbolic.syntax.tokens import Token
from symbolic.syntax.vectors import vectorised
from symbolic.syntax.vocabulary import QUANTITIES, RELATIONS
from symbolic.terms.binding import fresh
from symbolic.terms.densities import DENSITIES
from symbolic.terms.nodes import (
    FUNCTIONS,
    ONE,
    ZERO,
    Apply,
    Bind,
    Call,
    Div,
    E,
    Index,
    Mul,
    Neg,
    Num,
    Pow,
    Range,
    Rel,
    Sym,
    Term,
    Tuple,
    call,
    lift,
)

if TYPE_CHECKING:
    from symbolic.syntax.parser import Parser

ARITY = {name: len(signature(formula).parameters) for name, formula in DENSITIES.items()}

# Functions that the tree has no name for, in terms of those it has.
_DERIVED: dict[str, Callable[[Term], Term]] = {
    "log": lambda x: call("ln", x),
    "cbrt": lambda x: x ** Div(ONE, lift(3)),
    "erfc": lambda x: 1 - call("erf", x),
    "trigamma": lambda x: call("polygamma", 1, x),
    "loggamma": lambda x: call("ln", call("gamma", x)),
    "logit": lambda x: call("ln", x / (1 - x)),
    "sigmoid": lambda x: 1 / (1 + call("exp", -x)),
    "cot": lambda x: call("cos", x) / call("sin", x),
    "sec": lambda x: 1 / call("cos", x),
    "csc": lambda x: 1 / call("sin", x),
    "coth": lambda x: call("cosh", x) / call("sinh", x),
    "sech": lambda x: 1 / call("cosh", x),
    "arctanh": lambda x: call("ln", (1 + x) / (1 - x)) / 2,
    "arcsinh": lambda x: call("ln", x + call("sqrt", x**2 + 1)),
    "arccosh": lambda x: call("ln", x + call("sqrt", x**2 - 1)),
}
_OPENERS = ("(", "[", "\\{")
_NOT_A_FACTOR = frozenset([",", ";", "mid", "in", *RELATIONS])
_BESIDE_A_LAW = frozenset(["eof", ",", ";", "for", "and", *RELATIONS])
_LETTERED = frozenset(words("Gamma gamma B beta psi Psi zeta C N I delta Sigma Pi sigma Phi"))
_OFTEN_FACTORS = frozenset(["N", "delta", "sigma"])


def arguments(p: Parser) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
    """The arguments in the bracket here, and those after its bar or semicolon."""

    def listed() -> tuple[Term, ...]:
        start = p.token
        items = [statements.disjunction(p)]
        while p.accept(","):
            items.append(p.dots() or statements.disjunction(p))
        if not any(item is DOTS for item in items):
            return tuple(items)
        return tuple(p.undotted("vector", items, start))

    def both() -> tuple[tuple[Term, ...], tuple[Term, ...]]:
        before = listed()
        if not (bar := p.accept("|", "mid", ";")):
            return before, ()
        if bar.kind == "|" and is_divergence:
            p.accept("|")
        p.bar_ends = False
        return before, listed()

    inside, is_divergence = p.inside(), p.peek(-1).text == "KL"
    p.in_arguments += 1
    found = p.enclosed(both, bar_ends=inside.count("|") % 2 == 1 or is_divergence)
    p.in_arguments -= 1
    return found


def _values(p: Parser, token: Token, *counts: int) -> tuple[Term, ...]:
    """The arguments of a known function, which are expressions."""

    def listed() -> list[Term]:
        items = [p.expression()]
        while p.accept(","):
            items.append(p.expression())
        return items

    if p.token.kind not in (*_OPENERS, "{"):
        p.fail(f"Expected the arguments of {token.text} here, in brackets.")
    values = p.enclosed(listed)
    if counts and len(values) not in counts:
        plural = "s" * (counts != (1,))
        p.fail(f"{token.text} takes {' or '.join(map(str, counts))} argument{plural}.", token)
    return tuple(values)


def function(p: Parser) -> Term:
    token = p.token
    name = token.text
    if name in ("max", "min"):
        return _extremum(p)
    p.take()
    if name == "indicator":
        return indicator(p)
    if name in ("pow", "ratio"):
        return (Pow if name == "pow" else Div)(*_values(p, token, 2))
    if name == "binomial" and p.token.kind == "(" and {"|", "mid"} & {*p.inside()}:
        return _density(p, token, "Bin")
    if FUNCTIONS.get(name) == 2:
        return Call(name, _values(p, token, 2))
    base = _base(p) if name == "log" else None
    exponent = None
    if p.accept("^"):
        exponent = p.signed(p.script)
    if name == "log" and p.token.kind == "(" and "," in p.inside() and base is None:
        operand, base = _values(p, token, 2)
    else:
        operand = _operand(p, token)
    if isinstance(exponent, Neg):
        if exponent.operand != ONE or f"arc{name}" not in (*FUNCTIONS, *_DERIVED):
            p.fail("A negative power of a function is ambiguous. Write it after a bracket.", token)
        name, exponent = f"arc{name}", None
    term = _DERIVED[name](operand) if name in _DERIVED else Call(name, (operand,))
    if base is not None and base != E:
        term = Div(term, call("ln", base))
    return term if exponent is None else Pow(term, exponent)


def _base(p: Parser) -> Term | None:
    if p.accept("_"):
        return p.script()
    if p.token.text in ("2", "10") and not p.token.gap and p.peek().kind == "(" and not p.latex:
        return p.number()
    return None


def _operand(p: Parser, token: Token) -> Term:
    """A bracket, or else the next factor and the plain symbols after it: ln 2πσ²."""
    if p.token.kind in _OPENERS and (p.token.kind, p.peek().kind) != ("\\{", "begin"):
        spaced = p.latex or p.token.gap
        if p.after_bracket().kind == "!" and token.text in ("ln", "log") and spaced:
            return p.power()
        (operand,) = _values(p, token, 1)
        if token.text in ("ln", "log") and spaced and p.token.kind == "^":
            exponent = p.tokens[p.place + 1 : p.script_end()]
            if any(token.kind == "name" for token in exponent):
                return Pow(operand, p.exponent())  # ln (1-μ)^(N-m) is the logarithm of a power
        return operand
    if p.token.kind == "{":
        return p.power()
    factors = [p.signed(p.power)]
    widest = 1 if p.latex or isinstance(factors[0], Num) else 0
    while p.token.gap <= widest and symbols.is_monomial(factors[-1]) and symbols.at_monomial(p):
        factors.append(p.power())
    if p.token.kind == "root" and not p.token.gap and symbols.is_monomial(factors[-1]):
        p.fail(f"Show with brackets whether this root is inside the {token.text}.")
    return Mul(tuple(factors)) if len(factors) > 1 else factors[0]


def _extremum(p: Parser) -> Term:
    token = p.token
    if p.peek().kind not in _OPENERS:
        return operators.big_operator(p)
    p.move_to(p.place + 1)
    if "," not in p.inside():
        p.move_to(p.place - 1)
        return operators.big_operator(p)
    if "dots" in p.inside():
        match arguments(p):
            case ((Bind("vector", index, domain, body),), ()):
                return Bind(token.text, index, domain, body)
        p.fail("The pattern that these dots continue is not clear.", token)
    return Call(token.text, _values(p, token))


def root(p: Parser) -> Term:
    is_tex = p.take().text != "√"
    degree = p.enclosed(p.expression) if is_tex and p.token.kind == "[" else None
    p.descend()
    if p.token.kind in ("(", "{"):
        operand = p.enclosed(lambda: brackets.group(p))
    else:
        operand = p.argument() if is_tex else p.atom()
    p.depth -= 1
    return call("sqrt", operand) if degree is None else Pow(operand, Div(ONE, degree))


def binomial(p: Parser) -> Term:
    p.take()
    whole = p.argument()
    if p.token.kind != "{":
        return call("binomial", whole, p.argument())
    return p.enclosed(lambda: chosen(p, whole))


def chosen(p: Parser, whole: Term) -> Term:
    """The binomial coefficient or, if several counts are listed here, the multinomial one."""
    if p.token.kind == "{" and "," in p.inside():
        return p.enclosed(lambda: chosen(p, whole))
    start = p.token
    counts = [p.expression()]
    while p.accept(","):
        counts.append(p.dots() or p.expression())
    match p.undotted("product", counts, start):
        case [Bind("product", k, domain, Index() as count)]:
            below: Term = Bind("product", k, domain, call("factorial", count))
        case [count] if len(counts) == 1:
            return call("binomial", whole, count)
        case listed if listed == counts:
            below = Mul(tuple(call("factorial", count) for count in counts))
        case _:
            p.fail("The pattern that these dots continue is not clear.", start)
    return Div(call("factorial", whole), below)


def double_factorial(n: Term) -> Term:
    i = fresh("i", n.free)
    return Bind("product", i, Range(ZERO, call("ceil", n / 2) - 1), n - 2 * i)


def indicator(p: Parser) -> Term:
    p.accept("_")
    if p.token.kind not in (*_OPENERS, "{"):
        p.fail("Expected a condition in brackets here.")
    if p.peek().kind in _OPENERS and p.partners[p.place + 1] + 1 == p.partners[p.place]:
        return p.enclosed(lambda: indicator(p))
    return call("indicator", p.enclosed(lambda: statements.condition(p)))


def density(p: Parser) -> Term:
    before, token = p.peek(-1), p.take()
    if p.token.kind not in _OPENERS:
        p.fail(f"Expected the arguments of {token.text} here, in brackets.")
    has_bar = not {"|", "mid", ";"}.isdisjoint(p.inside())
    if token.text == "Beta" and not _stands_alone(p) and not has_bar and p.inside().count(",") == 1:
        return Call("beta", _values(p, token, 2))
    if token.text != "Exp":
        return _density(p, token, token.text)
    if not has_bar and before.kind != "sim":
        return Call("exp", _values(p, token, 1))
    *point, rate = [value for values in arguments(p) for value in values]
    if len(point) > 1 or any(map(statements.is_statement, [*point, rate])):
        p.fail("Exp takes 1 parameter.", token)
    return call("Gam", *point, 1, rate)


def _stands_alone(p: Parser) -> bool:
    """Whether the call whose bracket opens here is no part of a larger formula."""
    return {p.peek(-2).kind, p.after_bracket().kind} <= _BESIDE_A_LAW


def _density(p: Parser, token: Token, name: str) -> Term:
    """A density at a point or, with one argument fewer, a distribution."""
    point, parameters = arguments(p)
    if any(map(statements.is_statement, point + parameters)):
        p.fail(f"The arguments of {name} must be expressions.", token)
    if name in ("Dir", "Cat", "Mult"):
        count = ARITY[name] - 1
        if name == "Mult":
            point, parameters = (
                (point, _total_last(parameters)) if parameters else (_total_last(point), ())
            )
        point = _gathered(point, 1 if parameters else count)  # Dir(2, 1, 1)
        parameters = _gathered(parameters, count)
    elif parameters and len(point) > 1:
        p.fail(f"{name} is a density of one variable.", token)
    missing = ARITY[name] - len(point + parameters)
    if missing not in ((0,) if parameters else (0, 1)):
        plural = "s" * (ARITY[name] > 2)
        p.fail(f"{name} takes {ARITY[name] - 1} parameter{plural}.", token)
    return Call(name, point + parameters)


def _total_last(parameters: tuple[Term, ...]) -> tuple[Term, ...]:
    """Many books write Mult(n, p)."""
    first, *rest = parameters
    return (*rest, first) if first in (Sym("n"), Sym("N")) else parameters


def _gathered(values: tuple[Term, ...], count: int) -> tuple[Term, ...]:
    """`count` arguments, of which the first may have been written as bare components."""
    size = len(values) - count + 1
    if size < 2 or any(isinstance(value, Tuple) for value in values):
        return values
    return (Tuple(values[:size]), *values[size:])


def lettered(p: Parser) -> Term | None:
    """The call of a known function whose name is a letter, if one starts here."""
    token, place = p.token, p.place
    name = token.text
    if name not in _LETTERED or token.kind != "name":
        return None
    is_symbol = name in p.scope.symbols
    if name in ("Sigma", "Pi"):
        is_operator = p.peek().kind == "_" and p.peek(4).kind == "=" and not is_symbol
        return operators.big_operator(p) if is_operator else None
    p.take()
    term = None
    if name == "delta":
        term = _kronecker(p)
    elif name in ("psi", "Psi"):
        term = None if is_symbol and (p.token.gap or p.token.kind == "^") else _polygamma(p, token)
    elif name == "I":
        bracket = p.place + (p.token.kind == "_")
        if bracket in p.partners and not is_symbol:
            kinds = {inner.kind for inner in p.level(bracket + 1)}
            term = indicator(p) if token.font == "bb" or kinds & {"in", *RELATIONS} else None
    elif name in ("sigma", "Phi"):
        term = None if is_symbol else _squashing(p, token)
    elif name == "Gamma" and (p.token.kind, p.peek().kind) == ("'", "(") and not is_symbol:
        p.take()
        (x,) = _values(p, token, 1)
        term = call("gamma", x) * call("digamma", x)
    elif name == "Gamma" and p.token.kind == "^" and not is_symbol:
        p.take()
        exponent = p.script()
        term = Pow(call("gamma", *_values(p, token, 1)), exponent)
    elif p.token.kind in (("(", "[", "{") if name == "Gamma" else ("(",)):
        term = _lettered_call(p, token, is_symbol)
    if term is None:
        p.move_to(place)
    return term


def _lettered_call(p: Parser, token: Token, is_symbol: bool) -> Term | None:
    name, inside = token.text, p.inside()
    commas = inside.count(",")
    has_bar = "mid" in inside or ";" in inside or inside.count("|") % 2 == 1
    if name in p.scope.functions:
        return None
    if name == "N":
        return _density(p, token, "Normal") if commas or token.font == "cal" else None
    if name in ("Gamma", "gamma") and (commas or has_bar):
        is_density = token.font != "greek" or has_bar or _stands_alone(p) and not p.labels
        return _density(p, token, "Gam") if is_density else None
    if name in ("B", "beta", "C"):
        if name == "beta" and has_bar:
            return _density(p, token, "Beta")
        if name == "B" and not (commas or has_bar or is_symbol) and _holds_vector(p):
            return _multivariate_beta(p, token)
        if commas != 1 or has_bar:
            return None
        return Call("binomial" if name == "C" else "beta", _values(p, token, 2))
    if name == "gamma" and token.font == "greek" or is_symbol and (p.token.gap or name == "zeta"):
        return None
    return Call(name.lower(), _values(p, token, 1))


def _holds_vector(p: Parser) -> bool:
    inside = p.tokens[p.place + 1 : p.partners[p.place]]
    return any(
        t.text in p.scope.vectors and after.kind != "_" for t, after in pairwise([*inside, p.token])
    )


def _multivariate_beta(p: Parser, token: Token) -> Term:
    (vector,) = vectorised(_values(p, token, 1), [0], p.scope.vectors, p.scope)
    if not isinstance(vector, Bind):
        p.fail("B takes two numbers, or one vector.", token)
    k, span, alpha = vector.variable, vector.domain, vector.body
    return Bind("product", k, span, call("gamma", alpha)) / call(
        "gamma", Bind("sum", k, span, alpha)
    )


def _is_always_called(p: Parser, name: str) -> bool:
    return all(after.kind == "(" for token, after in pairwise(p.tokens) if token.text == name)


def _squashing(p: Parser, token: Token) -> Term | None:
    """The logistic sigmoid, or the normal distribution function, if the letter has no other use."""
    if p.labels or token.text in p.scope.functions or not _is_always_called(p, token.text):
        return None
    if "," in p.inside() or token.text == "sigma" and (p.token.gap or not p.scope.symbols):
        return None
    (x,) = _values(p, token, 1)
    if token.text == "sigma":
        return _DERIVED["sigmoid"](x)
    return (1 + call("erf", x / call("sqrt", 2))) / 2


def _polygamma(p: Parser, token: Token) -> Term | None:
    primes = 0
    while p.accept("'"):
        primes += 1
    order: Term = lift(primes)
    if not primes and p.token.kind in ("^", "_") and p.after_script().kind == "(":
        is_order = p.peek(2).kind == "(" if p.token.kind == "^" else p.peek().kind != "name"
        if is_order and "," not in (t.kind for t in p.level(p.script_end() + 1)):
            p.take()
            order = p.script()
    if p.token.kind != "(" or "," in p.inside():
        return None
    (operand,) = _values(p, token, 1)
    return call("digamma", operand) if order == lift(0) else call("polygamma", order, operand)


def _kronecker(p: Parser) -> Term | None:
    if "delta" in p.scope.vectors or p.token.kind != "_" or p.script_end() > p.place + 12:
        return None
    p.take()
    match symbols.subscript(p):
        case (Sym(name),) if is_tag(name) and len(name) == 3 and set(name[1:]) <= set("ijklmn"):
            return call("indicator", Rel("=", Sym(name[1]), Sym(name[2])))
        case (first, second) if first.free or second.free:
            return call("indicator", Rel("=", first, second))
    return None


def at_call(p: Parser) -> bool:
    """Whether the name here is plainly that of a function."""
    name = p.token.text
    if p.peek().kind not in ("(", "[", "'") or name in p.scope.symbols:
        return False
    return name in p.scope.functions or name in QUANTITIES or name in _LETTERED - _OFTEN_FACTORS


def is_applied(p: Parser, token: Token, term: Term) -> bool:
    """Whether the symbol just read is a function of the bracket after it, and not a factor."""
    if p.token.kind not in _OPENERS:
        return False
    match term:
        case Sym(name):
            pass
        case Index(Sym(base), indices) if flat := symbols.spelling(base, indices):
            name = flat
        case _:
            return False
    inside, is_round = p.inside(), p.token.kind == "("
    is_symbol = name in p.scope.symbols or isinstance(term, Index) and token.text in p.scope.vectors
    is_quantity = token.text in QUANTITIES or token.font == "bb"
    if is_quantity and (token.font in ("bb", "rm", "text") or len(token.text) > 1):
        return not (is_symbol and p.token.gap)
    if token.text == "E" or token.text == "H" and not is_round:
        return not is_symbol or not (p.token.gap or is_round)
    if not is_round:
        is_iverson = not _NOT_A_FACTOR.isdisjoint(inside)
        is_function = p.labels or name in p.scope.functions
        return is_function and not (is_symbol or is_iverson or p.token.gap)
    if "for" in inside or p.token.gap and not p.latex:
        return False
    if not _NOT_A_FACTOR.isdisjoint(inside) or inside.count("|") % 2:
        return True
    if "'" in name and name.replace("'", "") in p.scope.functions:
        return True
    if name == "P" and not is_symbol and _is_always_called(p, name):
        return True
    if is_symbol:
        is_plain = "+" not in inside and "-" not in inside and not p.token.gap
        return is_plain and (p.labels or name in p.scope.functions)
    if token.font in ("rm", "text", "cal") or name in p.scope.functions:
        return True
    return p.labels and not p.token.gap


def applied(p: Parser, token: Token, function: Sym) -> Term:
    if token.text == "V" and token.font == "bb":
        function = Sym("var")
    return Apply(Sym(QUANTITIES.get(function.name, function.name)), *arguments(p))
