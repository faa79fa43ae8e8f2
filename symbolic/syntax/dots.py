"""Sums, products and lists written with dots, as binders. An unclear pattern gives None."""

from fractions import Fraction

from symbolic.syntax.linear import linear, offset, written
from symbolic.terms.binding import fresh, replace, substitute
from symbolic.terms.nodes import (
    INFINITY,
    ONE,
    ZERO,
    Bind,
    Call,
    Const,
    Div,
    Mul,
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
_LONGEST_KEY = 3_000  # matching a pattern takes time that is quadratic in its size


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
    if len(before[-1].key) + len((last or ONE).key) > _LONGEST_KEY:
        return None
    if last is None:
        return None if op == "vector" else _endless(op, before)
    values: list[tuple[Term, Term]] = []
    pattern = _pattern(before[-1], last, values)
    if len(values) != 1 or "Bind(" in pattern.key:
        return None
    start, end = values[0]
    earlier = before[-2] if len(before) > 1 else None
    step = _step(pattern, start, earlier)
    if step is None:
        if not isinstance(start, Num) or pattern == _HOLE and earlier:
            return None
        step = Fraction(1)
    count = _count(pattern, start, step, before)
    del before[-count:]
    return _binder(op, pattern, written(linear(start - step * (count - 1))), step, end)


def _endless(op: str, before: list[Term]) -> Term | None:
    """A series needs three terms to show its pattern: 1 + 2 + ... may go on with 3 or with 4."""
    for number in sorted({term for term in before[-1].walk() if isinstance(term, Num)}):
        pattern = replace(before[-1], number, _HOLE)
        if (count := _count(pattern, number, Fraction(1), before)) >= 3:
            del before[-count:]
            return _binder(op, pattern, lift(number.value - count + 1), Fraction(1), None)
    return None


def _count(pattern: Term, start: Term, step: Fraction, before: list[Term]) -> int:
    """How many of the last items fit the pattern."""
    count = 1
    while count < len(before):
        if _tidy(_at(pattern, start - step * count)) != _tidy(before[-1 - count]):
            break
        count += 1
    return count


def _binder(op: str, pattern: Term, start: Term, step: Fraction, end: Term | None) -> Term | None:
    taken = Tuple((pattern, start, end or ONE)).free
    k = fresh("n" if end == Sym("N") else "k" if end == Sym("K") else "i", taken)
    base = linear(start)
    first = Fraction(base.get(ONE, 0) // step)
    base[ONE] = base.get(ONE, Fraction(0)) - first * step
    high: Term = INFINITY
    if end is not None:
        count = {atom: size / step for atom, size in linear(end - written(base)).items()}
        if not all(c.denominator == 1 and isinstance(a, Sym | Num) for a, c in count.items()):
            return None
        high = written(count)
        sizes = [size for atom, size in count.items() if atom != ONE]
        if max(sizes, default=count.get(ONE, 0) - first) < 0:
            return None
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
    if alike and not is_linear and not isinstance(first, Bind):
        others = iter(second.children)
        return first.map(lambda child: _pattern(child, next(others), values))
    for start, end in values[:1]:
        if offset(second - first, end - start) == 0:
            return written({_HOLE: Fraction(1), **linear(first - start)})
    values.append((first, second))
    return _HOLE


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
    return written(dict(sorted(linear(term).items())))
