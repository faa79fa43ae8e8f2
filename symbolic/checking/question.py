"""Reading what the lecturer supplies. A fault here raises, since no verdict could be trusted."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from symbolic.checking.proofs import Givens
from symbolic.kernel import Facts
from symbolic.numeric import witness
from symbolic.syntax import Scope, is_statement, plain, read_givens
from symbolic.terms.nodes import Num, Term, lift
from symbolic.terms.outcomes import BadInput

Formula = Any  # text, a term, a number or a SymPy expression
MOST_GIVENS = 100


def as_term(formula: Formula) -> Term:
    """The term for anything but text."""
    if isinstance(formula, Term):
        return formula
    if type(formula) in (int, Fraction) and len(Num(abs(Fraction(formula))).key) < 1000:
        return lift(formula)
    from symbolic.terms.bridge import from_sympy

    return from_sympy(formula)


def listed(given: Formula | Iterable[Formula]) -> tuple[Formula, ...]:
    """One given, or several."""
    if given is None:
        return ()
    if hasattr(given, "stated"):  # the result of `symbolic.given`
        return given.stated
    return tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)


def read_question(given: tuple[Formula, ...], alongside: Formula) -> tuple[Givens, Scope]:
    """The givens, and the scope in which the key or working `alongside` is read."""
    if len(given) > MOST_GIVENS:
        raise BadInput(f"There are more than {MOST_GIVENS} givens.")
    ready = tuple(as_term(g) for g in given if not isinstance(g, str))
    texts = [g for g in given if isinstance(g, str) and g.strip()]
    if isinstance(alongside, str):
        stated, scope = read_givens(texts, Scope().including(*ready), [alongside])
    else:
        stated, scope = read_givens(texts, Scope().including(*ready, as_term(alongside)))
    givens = stated + ready
    for term in ready:
        if not is_statement(term):
            raise BadInput(f"A given must be a statement, such as a > 0, and not {plain(term)}.")
    if witness(givens) is None:
        certain = Facts.of(givens).contradictory
        problem = (
            "The givens contradict each other"
            if certain
            else "No values were found that satisfy the givens"
        )
        raise BadInput(f"{problem}: {'; '.join(map(plain, givens))}.")
    return givens, scope
