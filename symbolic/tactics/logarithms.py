"""The logarithm of a product and its derivative, term by term, as one would write them."""

from collections.abc import Iterator

from symbolic.kernel import Facts
from symbolic.tactics.forms import negated, ordered_sum, tidy, times
from symbolic.tactics.products import summands
from symbolic.terms.nodes import (
    ONE,
    Call,
    Div,
    E,
    Mul,
    Pow,
    Sym,
    Term,
    call,
    derivative,
    rel,
)


def log_of(facts: Facts, term: Term) -> Term:
    return ordered_sum(_logarithms(facts, term))


def _logarithms(facts: Facts, term: Term) -> Iterator[Term]:
    def are_positive(*parts: Term) -> bool:
        return all(facts.holds(rel(part, ">", 0)) for part in parts)

    match term:
        case _ if term == ONE:
            return
        case Call("exp", (exponent,)):
            yield from summands(exponent)
        case Pow(base, exponent) if base == E:
            yield from summands(exponent)
        case Mul(factors) if are_positive(*factors):
            for factor in factors:
                yield from _logarithms(facts, factor)
        case Div(above, below) if are_positive(above, below):
            yield from _logarithms(facts, above)
            yield from map(negated, _logarithms(facts, below))
        case Pow(base, exponent) if are_positive(base):
            yield times(exponent, call("ln", base))
        case Call("sqrt", (base,)):
            yield times(ONE / 2, call("ln", base))
        case _:
            yield call("ln", term)


def slope_of(facts: Facts, term: Term, x: Sym) -> Term:
    return ordered_sum(tidy(facts, derivative(p, x)) for p in summands(term) if x.name in p.free)
