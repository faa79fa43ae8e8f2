"""Reading what the lecturer supplies. A fault here raises, since no verdict could be trusted."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from typing import Any

from flint import arb

from symbolic.checking.proofs import Givens
from symbolic.kernel import Facts
from symbolic.numeric import evaluate, examine, spelled, witness
from symbolic.numeric.compiler import stated_total
from symbolic.syntax import Scope, is_statement, plain, read_givens, symbol_name
from symbolic.terms.binding import fresh, substitute
from symbolic.terms.nodes import (
    INTEGERS,
    ONE,
    ZERO,
    Bind,
    Index,
    Member,
    Num,
    Range,
    Rel,
    Sym,
    Term,
    lift,
)
from symbolic.terms.outcomes import BadInput, Status

Formula = Any  # text, a term, a number or a SymPy expression
MOST_GIVENS = 100
_SIGNS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<="}


def as_term(formula: Formula) -> Term:
    """The term for anything but text."""
    if isinstance(formula, Term):
        return formula
    if type(formula) in (int, Fraction) and len(Num(abs(Fraction(formula))).key) < 1000:
        return lift(formula)
    from symbolic.terms.bridge import from_sympy

    term = from_sympy(formula)
    return substitute(term, {name: Sym(_plain_name(name)) for name in term.free})


def _plain_name(name: str) -> str:
    r"""SymPy users write \mu or alpha0 for what the reader calls mu or alpha_0."""
    with suppress(BadInput):
        return symbol_name(name)
    return name


def listed(given: Formula | Iterable[Formula]) -> tuple[Formula, ...]:
    """One given, or several."""
    if given is None:
        return ()
    if hasattr(given, "stated"):  # the result of `symbolic.given`
        return given.stated
    return tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)


def _assumptions(formula: Formula) -> Iterator[Term]:
    """What a SymPy expression's symbols were declared to be."""
    symbols = sorted(getattr(formula, "free_symbols", ()), key=str)
    scope = Scope().including(as_term(formula)) if symbols else Scope()
    for symbol in symbols:
        if isinstance(x := as_term(symbol), Sym):
            match scope.vectors.get(x.name):
                case None:
                    yield from _declared(symbol, x)
                case (Range() as span,):
                    k = fresh("k", scope.symbols)
                    yield from (Bind("all", k, span, c) for c in _declared(symbol, Index(x, (k,))))


def _declared(symbol: Any, x: Term) -> Iterator[Term]:
    yield from [Member(x, INTEGERS)] * bool(symbol.is_integer)
    signs = (op for name, op in _SIGNS.items() if getattr(symbol, f"is_{name}"))
    yield from (Rel(op, x, ZERO) for op in islice(signs, 1))


def require_probabilities(key: Term) -> None:
    for total in filter(None, map(stated_total, key.walk())):
        if examine(Rel("=", total, ONE), real=arb).status is Status.REFUTED:
            found = spelled(evaluate(total))
            raise BadInput(f"In the expected answer, the probabilities sum to {found}, not to 1.")


def read_question(given: tuple[Formula, ...], alongside: Formula) -> tuple[Givens, Scope]:
    """The givens, and the scope in which the key or working `alongside` is read."""
    if len(given) > MOST_GIVENS:
        raise BadInput(f"There are more than {MOST_GIVENS} givens.")
    ready = (*(as_term(g) for g in given if not isinstance(g, str)), *_assumptions(alongside))
    texts = [g for g in given if isinstance(g, str) and g.strip()]
    items = alongside if isinstance(alongside, tuple | list) else [alongside]
    terms = [as_term(x) for x in items if not isinstance(x, str)]
    others = [x for x in items if isinstance(x, str)]
    stated, scope = read_givens(texts, Scope().including(*ready, *terms), others)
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
