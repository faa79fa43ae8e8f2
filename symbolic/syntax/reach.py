"""How far a printed operator would be read to reach, which decides where brackets go."""

from symbolic.terms.nodes import Bind, Call, Mul, Num, Pow, Range, Sym, Term

_REACHING = frozenset(["sum", "product", "max", "min", "limit", "derivative"])
_BIG = ("sum", "product")


def flat_factors(product: Mul) -> list[Term]:
    nested = (flat_factors(f) if isinstance(f, Mul) else [f] for f in product.factors)
    return [factor for group in nested for factor in group]


def starts_with_number(term: Term) -> bool:
    is_postfix = isinstance(term, Pow) or isinstance(term, Call) and term.name == "factorial"
    return isinstance(term.children[0] if is_postfix else term, Num)


def is_logarithm(term: Term) -> bool:
    return isinstance(term, Call) and term.name == "ln"


def is_expectation(term: Term) -> bool:
    return isinstance(term, Bind) and term.op == "expectation"


def is_big(term: Term) -> bool:
    return isinstance(term, Bind) and term.op in _BIG


def reaches_on(term: Term) -> bool:
    """Whether the term would take in a factor written after it."""
    if is_logarithm(term):
        return is_big(term.children[0])
    return isinstance(term, Bind) and term.op in _REACHING


def stops_before(term: Term, rest: list[Term]) -> bool:
    """Whether a sum or product is seen to end where another one starts."""
    after = rest[0]
    if not (isinstance(term, Bind) and is_big(term) and isinstance(after, Bind) and is_big(after)):
        return False
    if _is_counted(term) or _is_counted(after) or any(map(reaches_on, term.body.walk())):
        return False
    if len(rest) > 1 and not stops_before(after, rest[1:2]):
        return False
    if after.variable == term.variable:
        return term.variable.name not in after.free
    return all(term.variable.key not in factor.key for factor in rest)


def _is_counted(term: Bind) -> bool:
    return not isinstance(term.domain, Range)


def would_part(body: Term, index: Sym) -> bool:
    """Whether a reader would end the body early, at a sum that does not use the index."""
    later = flat_factors(body)[1:] if isinstance(body, Mul) else []
    return any(
        isinstance(f, Bind) and is_big(f) and (index.name not in f.free or f.variable == index)
        for f in later
    )
