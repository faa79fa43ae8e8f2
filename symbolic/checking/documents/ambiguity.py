"""Other ways to read a side, where notation does not say how far an operator reaches."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from symbolic.terms.binding import places, replace_at
from symbolic.terms.nodes import Add, Bind, Call, Div, Mul, Neg, Pow, Term, call, lift

_BARE_LOGARITHM = re.compile(
    r"\\l(?:n|og)(?![a-z])(?!\s*(?:\\left|\\[bB]igg?l?)?\s*(?:[(\[]|\\\{))"
)
_RAISED_LOGARITHM = re.compile(r"\\l(?:n|og)(?![a-z]).*[)\]]\s*\^")
MOST_READINGS = 12


def readings(term: Term, text: str) -> list[Term]:
    """The term as it was read comes first."""
    changes: list[Callable[[Term], Iterator[Term]]] = [_short_product, _long_sum, _parameters]
    changes += [_logarithm_reach] * bool(_BARE_LOGARITHM.search(text))
    changes += [_logarithm_power] * bool(_RAISED_LOGARITHM.search(text))
    changes += [_slash_reach] * ("/" in text)
    found = [term]
    for change in changes:
        found.append(_throughout(term, change))
        for path, part in places(term):
            found += [replace_at(term, path, new) for new in change(part)]
    return list(dict.fromkeys(found))[:MOST_READINGS]


def in_base(term: Term, base: int) -> Term:
    """With `log` in bits or in decimal digits."""
    term = term.map(lambda child: in_base(child, base))
    return term / call("ln", base) if isinstance(term, Call) and term.name == "ln" else term


def _throughout(term: Term, change: Callable[[Term], Iterator[Term]]) -> Term:
    term = term.map(lambda child: _throughout(child, change))
    return next(change(term), term)


def _product(factors: tuple[Term, ...]) -> Term:
    return Mul(factors) if len(factors) > 1 else factors[0] if factors else lift(1)


def _short_product(term: Term) -> Iterator[Term]:
    """A product sign that ends before the factors that lack its index."""
    match term:
        case Bind("product", k, domain, Mul(factors)):
            uses = [n for n, factor in enumerate(factors) if k.name in factor.free]
            for end in range(max(uses, default=0) + 1, len(factors)):
                yield Mul((Bind("product", k, domain, _product(factors[:end])), *factors[end:]))


def _long_sum(term: Term) -> Iterator[Term]:
    """A sum, a derivative or a limit that takes in the terms after it."""
    for n, part in enumerate(term.terms[:-1] if isinstance(term, Add) else ()):
        if isinstance(part, Bind) and part.op in ("sum", "derivative", "limit"):
            before, after = term.children[:n], term.children[n + 1 :]
            for end in range(len(after), 0, -1):
                if f"Bind('{part.op}'" not in Add(after[:end]).key:
                    longer = Bind(
                        part.op, part.variable, part.domain, Add((part.body, *after[:end]))
                    )
                    yield Add((*before, longer, *after[end:]))


def _parameters(term: Term) -> Iterator[Term]:
    """A density whose parameters follow another book's convention."""
    match term:
        case Call("Gam", (x, shape, scale)):
            yield call("Gam", x, shape, 1 / scale)
        case Call("Normal", (x, mean, spread)) if not isinstance(spread, Pow):
            yield from (call("Normal", x, mean, other) for other in (spread**2, 1 / spread))
        case Call("Bin", (m, mu, n)):
            yield call("Bin", m, n, mu)


def _logarithm_reach(term: Term) -> Iterator[Term]:
    match term:
        case Mul(factors):
            for n, factor in enumerate(factors[:-1]):
                if isinstance(factor, Call) and factor.name == "ln":
                    yield _product((*factors[:n], call("ln", Mul(factor.args + factors[n + 1 :]))))
        case Div(Call("ln", (x,)), below):
            yield call("ln", x / below)
        case Call("ln", (Mul((first, *rest)),)):
            yield Mul((call("ln", first), *rest))


def _logarithm_power(term: Term) -> Iterator[Term]:
    match term:
        case Pow(Call("ln", (x,)), exponent):
            yield call("ln", x**exponent)
        case Call("ln", (Pow(x, exponent),)):
            yield call("ln", x) ** exponent


def _slash_reach(term: Term) -> Iterator[Term]:
    match term:
        case Mul(factors):
            for n, factor in enumerate(factors[:-1]):
                sign, factor = (Neg, factor.operand) if isinstance(factor, Neg) else (lift, factor)
                if isinstance(factor, Div):
                    below = Mul((factor.denominator, *factors[n + 1 :]))
                    yield _product((*factors[:n], sign(factor.numerator / below)))
        case Div(above, Mul((first, *rest))):
            yield Mul((above / first, *rest))
