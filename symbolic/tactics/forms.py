"""Write a term as a textbook would. This only proposes: the kernel checks each use."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from math import floor

from symbolic.kernel import Facts, Refusal
from symbolic.present.tidy import literal, whole
from symbolic.present.tidy import tidy as folded
from symbolic.tactics.products import (
    Power,
    Product,
    factored,
    is_call,
    monomials,
    polynomial,
    product_of,
    sum_of,
    summands,
)
from symbolic.terms.nodes import (
    EULER,
    INTEGERS,
    ONE,
    TWO,
    ZERO,
    Add,
    Apply,
    Bind,
    Call,
    Const,
    Div,
    E,
    Interval,
    Member,
    Mul,
    Neg,
    Num,
    Pow,
    Rel,
    Sym,
    Term,
    call,
    lift,
    rel,
)

SHORT = 7
LONG = 12  # a result of more symbols may be shorter term by term
HALF = Fraction(1, 2)
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "!=": "!=", "=": "="}
SPECIAL = ("gamma", "beta", "factorial", "binomial", "digamma", "polygamma")


def size(term: Term) -> int:
    return sum(not isinstance(part, Neg | Mul) for part in term.walk())


def negated(term: Term) -> Term:
    if isinstance(term, Add):
        return ordered_sum(map(negated, term.terms))
    return term.operand if isinstance(term, Neg) else ZERO if term == ZERO else Neg(term)


def ordered_sum(terms: Iterable[Term]) -> Term:
    """The terms in their order, except that a sum does not open with a minus if it need not."""
    parts = list(summands(sum_of(terms)))
    first = next((n for n, part in enumerate(parts) if not isinstance(part, Neg)), 0)
    return sum_of(parts[first : first + 1] + parts[:first] + parts[first + 1 :])


def exponential(exponent: Term) -> Term:
    """A raised exponent has to be short, and free of fractions."""
    is_plain = not any(isinstance(part, Div | Call | Bind) for part in exponent.walk())
    if is_plain and size(exponent) <= SHORT and E.key not in exponent.key:
        return folded(E**exponent)
    return call("exp", exponent)


def lightly(term: Term) -> Term:
    """Only the arithmetic that one does in one's head."""
    return folded(term.map(lightly))


def times(*factors: Term) -> Term:
    """The factors side by side, with one sign in front."""
    product = product_of(f.operand if isinstance(f, Neg) else f for f in factors)
    return Neg(product) if sum(isinstance(f, Neg) for f in factors) % 2 else product


@lru_cache(maxsize=4096)
def tidy(facts: Facts, term: Term) -> Term:
    """The shorter of the factored and the multiplied-out form."""
    if isinstance(term, Sym | Const) and not facts.solved:
        return term
    product = factored(facts, term)
    as_product = written(facts, product)
    if absorbed := _with_exponential_inside(facts, product):
        as_product = min(written(facts, absorbed), as_product, key=size)
    if not any(isinstance(base, Add) and e == ONE for base, e in product.powers):
        return as_product
    as_sum = collected(facts, term)
    if has_logarithm(as_sum):
        leeway = 12 if len(product.powers) == 1 else 4
    else:  # a common factor is worth showing
        leeway = -2 * (sum((literal(e) or 1) > 0 for _, e in product.powers) > 1)
    return as_sum if size(as_sum) < size(as_product) + leeway else as_product


def _with_exponential_inside(facts: Facts, product: Product) -> Product | None:
    """1 - e^(-a) rather than (e^a - 1) e^(-a)."""
    powers = dict(product.powers)
    brackets = [b for b, e in powers.items() if E.key in b.key and whole(e) in (1, -1)]
    if E not in powers or len(brackets) != 1 or not isinstance(brackets[0], Add):
        return None
    side = powers.pop(brackets[0])
    inside = facts.normal(brackets[0] * E ** (powers.pop(E) * side))
    return Product(product.coefficient, (*powers.items(), (inside, side)))


def best(facts: Facts, term: Term) -> Term:
    """The form for a result. It may keep Γ(1 + 1/k) or B(a, b) whole, where that is shorter."""
    forms = [neat(facts, term)]
    with suppress(Refusal):
        forms.insert(0, tidy(facts, term))
        if (frozen := _frozen(forms[-1])) != forms[-1]:
            kept = _thawed(tidy(facts, frozen))
            cancels = _specials(forms[0]) < _specials(kept)
            forms[:1] = [forms[0], kept] if cancels else [kept]
        if isinstance(term, Add) and size(forms[0]) > LONG and "Bind(" not in term.key:
            apart = ordered_sum(best(facts, part) for part in term.terms)
            forms[:0] = [apart] * (1.1 * size(apart) < size(forms[0]))
    # What was merely left as written must be clearly shorter to be preferred.
    return min(forms, key=lambda form: size(form) * (1.3 if form is forms[-1] else 1))


def _specials(term: Term) -> int:
    return len({part for part in term.walk() if is_call(part, *SPECIAL)})


def neat(facts: Facts, term: Term) -> Term:
    """The term in its own shape, with sums, arguments and exponents worked out."""
    match term:
        case Bind() | Rel() | Call("indicator"):
            return term
        case Add() if not any(isinstance(part, Call | Bind) for part in term.walk()):
            return min(tidy(facts, term), folded(term.map(lambda t: neat(facts, t))), key=size)
        case Call("exp", (exponent,)):
            return exponential(tidy(facts, exponent))
        case Call("gamma", (argument,)) if argument.free:
            return _base(facts, call("gamma", facts.normal(argument)))
        case Call(name, args) if name in SPECIAL:
            return Call(name, tuple(_argument(facts, argument) for argument in args))
        case Div(_, Div()) if "Bind(" not in term.key:
            return tidy(facts, term)
        case Pow(base, exponent):
            return folded(Pow(neat(facts, base), _argument(facts, exponent)))
    return folded(term.map(lambda part: neat(facts, part)))


def _argument(facts: Facts, term: Term) -> Term:
    """1 + 1/k rather than (k + 1)/k, unless the quotient is shorter."""
    return min(expanded(facts, term), tidy(facts, term), key=size)


def _exponent(facts: Facts, term: Term) -> Term:
    as_sum, as_product = expanded(facts, term), tidy(facts, term)
    leeway = 0 if "Call(" in as_sum.key or not isinstance(as_product, Div) else 2
    return as_sum if size(as_sum) < size(as_product) + leeway else as_product


def _frozen(term: Term) -> Term:
    if isinstance(term, Call) and term.name in SPECIAL and term.free:
        return Apply(Sym(f"{term.name}!"), term.args)
    return term if isinstance(term, Bind) else term.map(_frozen)


def _thawed(term: Term) -> Term:
    match term:
        case Apply(Sym(name), args) if name.endswith("!"):
            return Call(name[:-1], args)
    return term.map(_thawed)


def has_logarithm(term: Term) -> bool:
    return "Call('ln'" in term.key


def _place(term: Term) -> tuple[int, str]:
    """Numbers, constants, letters, brackets, and then functions."""
    if term == EULER:
        return 2, "~"
    kinds = (Num, Const, Sym, Add)
    rank = next((n for n, kind in enumerate(kinds) if isinstance(term, kind)), len(kinds))
    return rank, f"{len(summands(term)):03}{term.key.swapcase()}"


def _monomial_place(monomial: Product, direction: int) -> tuple[object, ...]:
    letters = [(b, literal(e) or Fraction(1)) for b, e in monomial.powers if isinstance(b, Sym)]
    degree = sum(abs(e) for _, e in letters) + len(monomial.powers) - len(letters)
    is_quotient = monomial.coefficient.denominator > 1 or any(e < 0 for _, e in letters)
    order = sorted((_place(base), -e) for base, e in letters)
    return not monomial.powers, direction * degree, is_quotient, order


def expanded(facts: Facts, term: Term) -> Term:
    """Powers of one letter fall, as in a^2 + a + 1. Otherwise they rise, as in a + b c."""
    parts = monomials(facts, term)
    direction = -1 if len({base for part in parts for base, _ in part.powers}) == 1 else 1
    parts.sort(key=lambda part: _monomial_place(part, direction))
    if len(parts) == 2 and parts[0] != Product() == parts[1] and _follows_one(facts, parts[0]):
        parts.reverse()
    return ordered_sum(written(facts, part) for part in parts)


def _follows_one(facts: Facts, monomial: Product) -> bool:
    """1 + e^t, 1 + 1/k and 1 + x for a variable of integration, but a + 1."""
    match monomial.powers, facts.statements[-1:]:
        case [(base, _)], [Member(x, Interval())] if base == x:
            return True
        case [(Sym(), exponent)], _ if exponent == ONE:
            return False
    return not facts.holds(Member(monomial.term, INTEGERS))


def collected(facts: Facts, term: Term) -> Term:
    """A sum with one term for each logarithm or special function, and simple logarithms merged."""
    groups: dict[tuple[Power, ...], list[Term]] = {}
    constants = (EULER,) if has_logarithm(facts.normal(term)) else (EULER, E)
    for monomial in monomials(facts, term):
        special = tuple(
            p for p in monomial.powers if p[0] in constants or isinstance(p[0], Call | Apply)
        )
        plain = tuple(power for power in monomial.powers if power not in special)
        groups.setdefault(special, []).append(Product(monomial.coefficient, plain).term)
    if list(groups) == [()]:
        return expanded(facts, term)
    terms: list[Term] = []
    logarithms: dict[tuple[Power, ...], list[tuple[Term, Fraction]]] = {}
    for special, parts in sorted(groups.items(), key=lambda group: len(group[0])):
        factor = factored(facts, sum_of(parts))
        match special:
            case ():
                terms.append(tidy(facts, sum_of(parts)))
            case ((Call("ln", (argument,)), exponent),) if exponent == ONE:
                logarithms.setdefault(factor.powers, []).append((argument, factor.coefficient))
            case _:
                terms.append(written(facts, Product(factor.coefficient, factor.powers + special)))
    merged = [_one_logarithm(facts, *group) for group in logarithms.items()]
    return ordered_sum(merged + terms)


def _one_logarithm(
    facts: Facts, factor: tuple[Power, ...], parts: list[tuple[Term, Fraction]]
) -> Term:
    unit = min(abs(c) for _, c in parts) * (1 if any(c > 0 for _, c in parts) else -1)
    if any((c / unit).denominator > 1 or abs(c / unit) > 6 for _, c in parts):
        return ordered_sum(_one_logarithm(facts, factor, [part]) for part in parts)
    inside = written(facts, Product(powers=tuple((base, lift(c / unit)) for base, c in parts)))
    return times(written(facts, Product(unit, factor)), call("ln", inside))


def _base(facts: Facts, base: Term) -> Term:
    match base:
        case Add():
            forms = collected(facts, base), expanded(facts, base), *_squares(facts, base)
            return min(forms, key=size)
        case Call("polygamma", (order, argument)) if order == ZERO:
            return call("digamma", _argument(facts, argument))
        case Call("gamma", (argument,)) if _is_factorial(facts, argument):
            return call("factorial", _argument(facts, argument - 1))
        case Call("ln", (argument,)):
            inside = _base(facts, argument)
            if len(parts := summands(inside)) == 2 and not isinstance(parts[0], Neg):
                inside = Add(parts[::-1]) if parts[1] == ONE else inside
            return call("ln", inside)
        case Call("indicator", (Rel(op, side, _),)) if len(parts := summands(side)) == 2:
            varying, fixed = sorted(parts, key=lambda part: not part.free)
            scale = factored(facts, varying).coefficient
            op = op if scale > 0 else MIRRORED[op]
            return call(
                "indicator", Rel(op, tidy(facts, varying / scale), tidy(facts, -fixed / scale))
            )
        case Call(name, args) if name != "indicator":
            return Call(name, tuple(_argument(facts, argument) for argument in args))
        case Apply(function, args):
            return Apply(function, tuple(_argument(facts, argument) for argument in args))
        case Mul() | Neg() | Div():
            return tidy(facts, base)
    return base


def _squares(facts: Facts, term: Add) -> Iterator[Term]:
    """The sum with the square completed in a letter, where that leaves fewer terms."""
    for part in term.terms if len(term.terms) > 3 else ():
        if isinstance(part, Pow) and isinstance(part.base, Sym) and part.exponent == TWO:
            match polynomial(facts, term, part.base):
                case [c, b, a] if a == ONE and len(summands(b)) == 1:
                    rest = expanded(facts, c - b**2 / 4)
                    yield ordered_sum([expanded(facts, part.base + b / 2) ** 2, rest])


def _is_factorial(facts: Facts, argument: Term) -> bool:
    is_past_one = any((whole(part) or 0) > 0 for part in summands(argument))
    return is_past_one and facts.holds(Member(argument, INTEGERS))


def _without_whole_parts(product: Product) -> tuple[Fraction, list[Power]]:
    """Whole powers of numbers join the coefficient, and 2^(1/2)/2 becomes 2^(-1/2)."""
    coefficient, powers = product.coefficient, list[Power]()
    for base, exponent in product.powers:
        if isinstance(base, Num) and (e := literal(exponent)) is not None:
            coefficient *= base.value ** floor(e)
            e -= floor(e)
            if e and coefficient.denominator % base.value == 0:
                coefficient, e = coefficient * base.value, e - 1
            powers += [(base, lift(e))] * bool(e)
        else:
            powers.append((base, exponent))
    return coefficient, powers


def _with_larger_gammas(facts: Facts, powers: list[Power]) -> list[Power]:
    """z Γ(z) is Γ(z + 1)."""
    for gamma, exponent in powers:
        if is_call(gamma, "gamma") and ((z := gamma.children[0]), exponent) in powers:
            rest = [power for power in powers if power[0] not in (gamma, z)]
            larger = call("gamma", facts.normal(z + 1))
            return _with_larger_gammas(facts, [*rest, (larger, exponent)])
    return powers


def _quotient(above: Iterable[Term], below: Iterable[Term]) -> Term:
    def joined(factors: Iterable[Term]) -> Term:
        parts, value = [], Fraction(1)
        for factor in factors:
            if isinstance(factor, Num):
                value *= factor.value
            else:
                parts.append(factor)
        return product_of([lift(value), *parts])

    numerator, denominator = joined(above), joined(below)
    return numerator if denominator == ONE else Div(numerator, denominator)


def _raised(base: Term, exponent: Term) -> Term:
    if literal(exponent) == HALF:
        return call("sqrt", base)
    return base if exponent == ONE else Pow(base, exponent)


def _by_exponent(facts: Facts, powers: list[Power]) -> Iterator[tuple[bool, Term]]:
    """Each factor, and whether it goes below the line. Equal exponents share one bracket."""

    def place(power: Power) -> tuple[int, bool, str]:
        rank, spelling = _place(base := power[0])
        return rank, not (isinstance(base, Sym) and facts.is_integer(base)), spelling

    shared: dict[Term, tuple[list[Term], list[Term]]] = {}
    for base, exponent in sorted(powers, key=place):
        if isinstance(base, Pow) and base.exponent == TWO:
            base, exponent = call("abs", base.base), facts.normal(2 * exponent)
        shown = _argument(facts, exponent)
        below = all(isinstance(part, Neg) for part in summands(shown))
        shown = negated(shown) if below else shown
        if whole(shown) is None and facts.holds(rel(base, ">=", 0)):
            shared.setdefault(shown, ([], []))[below].append(_base(facts, base))
        else:
            yield below, _raised(_base(facts, base), shown)
    for shown, (upper, lower) in shared.items():
        yield not upper, _raised(_quotient(upper, lower) if upper else _quotient(lower, []), shown)


def written(facts: Facts, product: Product) -> Term:
    if not product.coefficient:
        return ZERO
    coefficient, powers = _without_whole_parts(product)
    exponent = sum_of(e for base, e in powers if base == E)
    if (whole(exponent) or 0) < 0:
        exponent = ZERO  # 1/e keeps its place among the powers
    else:
        powers = [power for power in powers if power[0] != E]
    powers = _with_larger_gammas(facts, powers)
    factors = sorted(_by_exponent(facts, powers), key=lambda factor: _factor_place(factor[1]))
    above = [lift(abs(coefficient.numerator)), *(f for below, f in factors if not below)]
    if exponent != ZERO:
        above.append(exponential(_exponent(facts, exponent)))
    below = [lift(coefficient.denominator), *(f for below, f in factors if below)]
    match above, below:
        case [_], [Num(unit), Pow(Add() as base, e)] if coefficient == unit == 1 and e.free:
            return Pow(base, negated(e))
    if coefficient > 0:
        return _quotient(above, below)
    for n, factor in enumerate(above):  # (1 - a)/b rather than -(a - 1)/b, unless a > 1
        is_difference = isinstance(factor, Add) and any(isinstance(p, Neg) for p in factor.terms)
        if is_difference and not facts.holds(rel(factor, ">=", 0)):
            return _quotient([*above[:n], negated(factor), *above[n + 1 :]], below)
    return Neg(_quotient(above, below))


def _factor_place(factor: Term) -> float:
    if is_call(factor, "sqrt"):
        return 0.5 if isinstance(factor.children[0], Num) else 2.5
    return _place(factor.base if isinstance(factor, Pow) else factor)[0]


def rebuilt(term: Term, change: Callable[[Term], Term | None]) -> Term:
    """The term with its outermost parts changed, wherever `change` has something to offer."""
    return change(term) or term.map(lambda part: rebuilt(part, change))
