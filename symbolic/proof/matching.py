"""Guess the values that turn a lemma's left side into a given term. The kernel checks the guess."""

from collections.abc import Mapping

from symbolic.terms.binding import substitute
from symbolic.terms.nodes import ONE, Add, Bind, Index, Mul, Neg, Num, Pow, Sym, Term


def guess(pattern: Term, term: Term) -> dict[str, Term]:
    values: dict[str, Term] = {}
    _match(pattern, term, {}, values)
    return values


def _match(pattern: Term, term: Term, bound: Mapping[Sym, Bind], values: dict[str, Term]) -> None:
    """`bound` maps the pattern's bound variables to the term's binders."""
    ours = {binder.variable.name for binder in bound.values()}
    match pattern, term:
        case Sym(name), _ if pattern not in bound and not ours & term.free:
            values.setdefault(name, term)
        case Index(Sym(name) as base, (Sym() as k,)), _ if base not in bound and k in bound:
            if ours & term.free <= bound[k].variable.free:
                values.setdefault(name, Bind("vector", bound[k].variable, bound[k].domain, term))
        case Add((unknown, Neg(Num() as shift))), _ if unknown not in bound:
            _match(unknown, _plus(term, shift), bound, values)
        case Bind(op), Bind() if op == term.op:
            _match(pattern.domain, term.domain, bound, values)
            _match(pattern.body, term.body, {**bound, pattern.variable: term}, values)
        case Mul(factors), _:
            renaming = {old.name: binder.variable for old, binder in bound.items()}
            offered = _collected(term, ours)
            for factor in factors:
                if partner := _partner(substitute(factor, renaming), offered):
                    offered.remove(partner)
                    _match(factor, partner, bound, values)
        case _ if type(pattern) is type(term) and len(pattern.children) == len(term.children):
            for part, other in zip(pattern.children, term.children, strict=True):
                _match(part, other, bound, values)


def _collected(term: Term, variables: set[str]) -> list[Term]:
    """Its factors, with the powers of one base joined: mu^2 mu^(a-1) as mu^(a-1+2)."""
    exponents: dict[Term, list[Term]] = {}
    for factor in _factors(term):
        base, exponent = factor.children if isinstance(factor, Pow) else (factor, ONE)
        exponents.setdefault(base, []).append(exponent)
    factors: list[Term] = []
    for base, found in exponents.items():
        if found[1:] and base.free & variables:
            parts = sorted(found, key=lambda exponent: not exponent.free)
            factors.append(base ** Add(tuple(t for e in parts for t in _summands(e))))
        else:
            factors += (base if exponent == ONE else base**exponent for exponent in found)
    return factors


def _factors(term: Term) -> list[Term]:
    return [f for part in term.factors for f in _factors(part)] if isinstance(term, Mul) else [term]


def _summands(term: Term) -> tuple[Term, ...]:
    return term.terms if isinstance(term, Add) else (term,)


def _partner(factor: Term, offered: list[Term]) -> Term | None:
    """The factor that looks most like this one."""

    def likeness(other: Term) -> tuple[bool, ...]:
        same_base = isinstance(factor, Pow) and other.children[:1] == (factor.base,)
        return other == factor, same_base, other.fields()[0] == factor.fields()[0]

    return max((t for t in offered if type(t) is type(factor)), key=likeness, default=None)


def _plus(term: Term, shift: Term) -> Term:
    terms = list(_summands(term))
    if Neg(shift) not in terms[1:]:
        return term + shift
    terms.pop(terms.index(Neg(shift), 1))
    return Add(tuple(terms)) if terms[1:] else terms[0]
