"""The small edits that may turn a wrong answer into the right one, most telling first."""

from collections.abc import Iterator
from itertools import combinations

from symbolic.numeric.breaks import factors
from symbolic.present.page import Prose
from symbolic.terms.binding import places, replace, replace_at
from symbolic.terms.nodes import (
    ONE,
    ZERO,
    Add,
    Bind,
    Call,
    Div,
    Index,
    Mul,
    Neg,
    Num,
    Pow,
    Range,
    Sym,
    Term,
    Tuple,
    lift,
)

Edit = tuple[str, Prose, Term]  # its kind, what to say first, and the edited answer
MARK = Sym("%mark")


def edits(answer: Term, expected: Term) -> Iterator[Edit]:
    spots = list(places(answer))
    yield "sign", ("Check the sign. ",), _negated(answer)
    for path, part in spots:
        for new in _regrouped(part):
            yield "brackets", (), replace_at(answer, path, new)
    for path, part in spots:
        for new in _with_other_sign(part):
            yield "sign", ("Check the signs. ",), replace_at(answer, path, new)
    if isinstance(answer, Tuple) and len(answer.items) == 2:
        yield "order", ("The two values are in the wrong order. ",), Tuple(answer.items[::-1])
    ours, theirs = _symbols(answer), _symbols(expected)
    for a, b in combinations(ours, 2):
        swapped = replace(replace(replace(answer, a, MARK), b, a), MARK, b)
        yield "swap", (a, " and ", b, " seem to be swapped. "), swapped
    for path, part in spots:
        for new in _off_by_one(part):
            yield "off_by_one", ("It is off by one. ",), replace_at(answer, path, new)
    if isinstance(answer, Div):
        yield "reciprocal", ("It is upside down. ",), Div(answer.denominator, answer.numerator)
    for a in ours:
        for b in (b for b in dict.fromkeys(theirs + ours) if b != a):
            yield "symbol", ("It has ", a, " in place of ", b, ". "), replace(answer, a, b)
    bound = [part.variable for _, part in spots if isinstance(part, Bind)]
    for path, part in spots:
        if part in ours:
            for b in (b for b in dict.fromkeys(theirs + ours + bound) if b != part):
                yield (
                    "symbol",
                    ("It has ", part, " in place of ", b, ". "),
                    replace_at(answer, path, b),
                )
    for factor, product in _with_factor(answer, expected):
        yield "factor", ("The factor ", factor, " is missing. "), product


def _symbols(term: Term) -> list[Term]:
    vectors = {part.base for part in term.walk() if isinstance(part, Index)}
    found = (
        part for part in term.walk() if isinstance(part, Sym | Index) and part.free <= term.free
    )
    return [part for part in dict.fromkeys(found) if part not in vectors][:8]


def _negated(term: Term) -> Term:
    match term:
        case Neg(operand):
            return operand
        case Div(Neg(above), below):
            return Div(above, below)
        case Mul((Neg(first), *rest)):
            return Mul((first, *rest))
    return Neg(term)


def _sum(terms: tuple[Term, ...]) -> Term:
    return Add(terms) if len(terms) > 1 else terms[0] if terms else ZERO


def _product(parts: tuple[Term, ...]) -> Term:
    return Mul(parts) if len(parts) > 1 else parts[0]


def _with_other_sign(term: Term) -> Iterator[Term]:
    match term:
        case Add(terms):
            for i, part in enumerate(terms):
                yield Add((*terms[:i], _negated(part), *terms[i + 1 :]))
            if len(terms) == 2 and isinstance(terms[1], Neg):
                yield Add((terms[1].operand, Neg(terms[0])))
        case Pow(base, exponent):
            yield Pow(base, _negated(exponent))
        case Call("exp", (x,)):
            yield Call("exp", (_negated(x),))


def _off_by_one(term: Term) -> Iterator[Term]:
    match term:
        case Num(value) if value.denominator == 1:
            yield from (lift(value + step) for step in (1, -1))
        case Add((*rest, last)) if last in (ONE, -ONE):
            yield _sum(tuple(rest))
        case Add() | Sym() | Index():
            yield from (term + 1, term - 1)
        case Range(low, high) if not isinstance(high, Num | Sym | Add):
            yield Range(low + 1, high)


def _regrouped(term: Term) -> Iterator[Term]:
    """What it would be with brackets that a calculator needs and handwriting does not."""
    match term:
        case Add(terms) if len(terms) < 9:
            for i, part in enumerate(terms):
                for start in range(i + 1):
                    for stop in range(i + 1, len(terms) + 1):
                        for new in (
                            _absorbed(terms[start:i], part, terms[i + 1 : stop])
                            if stop - start > 1
                            else ()
                        ):
                            yield _sum((*terms[:start], new, *terms[stop:]))
        case Mul((*before, Div(above, below), last)):
            yield _product((*before, Div(above, below * last)))
        case Mul((Div(above, below), *rest)):
            yield Div(above, Mul((below, *rest)))
        case Div(Pow(base, exponent), below):
            yield Pow(base, Div(exponent, below))
        case Neg(Pow(base, exponent)):
            yield Pow(Neg(base), exponent)
    if isinstance(term, Div) and isinstance(inner := term.numerator, Div):
        yield Div(inner.numerator, Div(inner.denominator, term.denominator))


def _absorbed(before: tuple[Term, ...], part: Term, after: tuple[Term, ...]) -> Iterator[Term]:
    """The part, reaching over the terms beside it."""
    if before and isinstance(before[0], Neg):
        yield from map(Neg, _absorbed((before[0].operand, *before[1:]), part, after))
        return
    match part:
        case Div(above, below):
            yield Div(_sum((*before, above)), _sum((below, *after)))
        case Neg(Div(above, below)) if before:
            yield Div(_sum((*before, Neg(above))), _sum((below, *after)))
        case Neg(inner) if not before:
            yield Neg(_sum((inner, *after)))
            yield from map(Neg, _absorbed((), inner, after))
        case Pow(base, exponent) if not before:
            yield Pow(base, _sum((exponent, *after)))
        case Bind("sum" | "product" as op, k, domain, body) if not before:
            yield Bind(op, k, domain, _sum((body, *after)))
        case Mul((*rest, last)) if not before:
            yield Mul((*rest, _sum((last, *after))))
            yield from (Mul((*rest, new)) for new in _absorbed((), last, after))


def _with_factor(answer: Term, expected: Term) -> Iterator[tuple[Term, Term]]:
    if isinstance(answer, Tuple):
        return
    parts = expected.factors if isinstance(expected, Mul) else ()
    for factor in parts:
        yield factor, Mul((factor, *(answer.factors if isinstance(answer, Mul) else (answer,))))
    if isinstance(expected, Div):
        for below in dict.fromkeys([expected.denominator, *factors(expected.denominator)]):
            yield ONE / below, Div(answer, below)
        for above in factors(expected.numerator):
            yield above, Mul((above, answer))
