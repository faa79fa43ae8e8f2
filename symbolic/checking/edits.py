"""The small edits that may turn a wrong answer into the right one, most telling first."""

from collections.abc import Iterator
from itertools import combinations

from symbolic.numeric.breaks import factors
from symbolic.present.page import Prose
from symbolic.terms.binding import Path, replace, replace_at
from symbolic.terms.nodes import (
    ONE,
    ZERO,
    Add,
    Apply,
    At,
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
    spots = list(_spots(answer))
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
        for what, new in _off_by_one(part):
            yield "off_by_one", (f"{what} is off by one. ",), replace_at(answer, path, new)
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


def _spots(term: Term, path: Path = ()) -> Iterator[tuple[Path, Term]]:
    """The parts that an edit may replace: not the name of a vector, function or bound variable."""
    yield path, term
    if not isinstance(term, At):
        for position, child in enumerate(term.children):
            if position or not isinstance(term, Bind | Index | Apply):
                yield from _spots(child, (*path, position))


def _symbols(term: Term) -> list[Term]:
    vectors = {part.children[0] for part in term.walk() if isinstance(part, Index | Apply | At)}
    found: Iterator[Term] = (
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


def _off_by_one(term: Term) -> Iterator[tuple[str, Term]]:
    match term:
        case Pow(base, exponent):
            for new in _neighbours(exponent):
                yield "An exponent", base if new == ONE else Pow(base, new)
        case Range(low, high):
            ends = [(x, high) for x in _neighbours(low)] + [(low, x) for x in _neighbours(high)]
            yield from (("A limit", Range(*pair)) for pair in ends)
    yield from (("One part", new) for new in _neighbours(term))


def _neighbours(term: Term) -> list[Term]:
    match term:
        case Num(value) if value.denominator == 1:
            return [lift(value + 1), lift(value - 1)]
        case Add((*rest, Num(value) | Neg(Num(value)) as last)) if value.denominator == 1:
            shifts = ((value if isinstance(last, Num) else -value) + step for step in (-1, 1))
            return [_sum((*rest, lift(n)) if n else tuple(rest)) for n in shifts]
        case Add() | Sym() | Index():
            return [term + 1, term - 1]
    return []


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
