"""Sums, products and lists written with dots, as binders. An unclear pattern gives None."""

from fractions import Fraction

from symbolic.syntax.linear import linear, offset, written
from symbolic.terms.binding import fresh, substitute
from symbolic.terms.nodes import (
    INFINITY,
    ONE,
    ZERO,
    Bind,
    Call,
    Const,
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

DOTS = Const("...")
_HOLE = Sym("%")


def without_dots(op: str, items: list[Term]) -> list[Term] | None:
    """The items, with each run that has dots in it replaced by one binder."""
    done: list[Term] = []
    rest = iter(items)
    for item in rest:
        if item == DOTS:
            last = next(rest, None)
            run = _run(op, done, last) if done and last != DOTS else None
            if run is None:
                return None
            item = run
        done.append(item)
    return done


def _run(op: str, before: list[Term], last: Term | None) -> Term | None:
    """The binder for the run that ends in `last`. Its first items are taken off `before`."""
    if last is None and (len(before) < 2 or op == "vector"):
        return None
    values: list[tuple[Term, Term]] = []
    pattern = _pattern(before[-1], before[-2] if last is None else last, values)
    if len(set(values)) != 1 or "Bind(" in pattern.key:
        return None
    start, other = values[0]
    earlier = before[-2] if len(before) > 1 else None
    step = _step(pattern, start, earlier)
    if step is None:
        if last is None or not isinstance(start, Num) or isinstance(pattern, Sym) and earlier:
            return None
        step = Fraction(1)
    before.pop()
    while before and _tidy(_at(pattern, start - step)) == _tidy(before[-1]):
        start = written(linear(start - step))
        before.pop()
    # Two terms do not show a pattern: 1 + 2 + ... may go on with 3 or with 4.
    if last is None and (pattern == _HOLE or (offset(start, values[0][0]) or 0) / step < 2):
        return None
    return _binder(op, pattern, start, step, None if last is None else other)


def _binder(op: str, pattern: Term, start: Term, step: Fraction, end: Term | None) -> Term | None:
    k = fresh("k", Tuple((pattern, start, end or ONE)).free)
    base = linear(start)
    first = Fraction(base.get(ONE, 0) // step)
    base[ONE] = base.get(ONE, Fraction(0)) - first * step
    high: Term = INFINITY
    if end is not None:
        count = {atom: size / step for atom, size in linear(end - written(base)).items()}
        whole = all(c.denominator == 1 and isinstance(a, Sym | Num) for a, c in count.items())
        if not whole or all(size < 0 for atom, size in count.items() if atom != ONE or len(count) == 1):
            return None if step != -1 or base[ONE] or not isinstance(end, Num) else (
                Bind(op, k, Range(end, start), substitute(pattern, {_HOLE.name: k}))
            )
        high = written(count)
    if op == "vector" and first != 1:
        return None
    body = substitute(pattern, {_HOLE.name: written({**base, k: step})})
    return Bind(op, k, Range(lift(first), high), body)


def _pattern(first: Term, second: Term, values: list[tuple[Term, Term]]) -> Term:
    """What two terms share, with a hole where they differ. `values` gets what fills the holes."""
    if first == second:
        return first
    alike = type(first) is type(second) and len(first.children) == len(second.children) > 0
    if isinstance(first, Call) and isinstance(second, Call):
        alike = alike and first.name == second.name
    is_linear = all(isinstance(atom, Sym | Num) for atom in linear(first) | linear(second))
    if not alike or is_linear or isinstance(first, Bind):
        values.append((first, second))
        return _HOLE
    others = iter(second.children)
    return first.map(lambda child: _pattern(child, next(others), values))


def _step(pattern: Term, start: Term, earlier: Term | None) -> Fraction | None:
    if earlier is None:
        return None
    if pattern == _HOLE:
        return offset(earlier, start) or None
    steps = map(Fraction, (1, -1, 2, -2))
    return next((s for s in steps if _tidy(_at(pattern, start - s)) == _tidy(earlier)), None)


def _at(pattern: Term, value: Term) -> Term:
    return substitute(pattern, {_HOLE.name: written(linear(value))})


def _tidy(term: Term) -> Term:
    """The term as it is written at the start of a run: x for x^1, and 1 for x^0/0!."""
    match term := term.map(_tidy):
        case Pow(base, exponent) if exponent in (ZERO, ONE) or base == ONE:
            return ONE if exponent == ZERO else base
        case Call("factorial", (Num(value),)) if value in (0, 1, 2):
            return lift(max(value, Fraction(1)))
        case Div(numerator, denominator) if denominator == ONE:
            return numerator
        case Mul((first, second)) if ONE in (first, second):
            return second if first == ONE else first
        case Index() | Neg():
            return term
    return written(dict(sorted(linear(term).items())))
