"""The parts of a statement, its negation, and whether it may diverge."""

from collections.abc import Iterator

from symbolic.kernel.refusal import Refusal
from symbolic.terms.domains import is_trivial_bound, unfolded
from symbolic.terms.nodes import (
    INFINITY,
    And,
    Bind,
    Index,
    Or,
    Range,
    Rel,
    Sym,
    Term,
)

# The signs of left - right that each relation allows.
ALLOWED = {"=": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}
OPPOSITE = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


def negation(statement: Term) -> Term:
    match statement:
        case Rel(op, left, right) if op in OPPOSITE:
            return Rel(OPPOSITE[op], left, right)
        case And(parts):
            return Or(tuple(map(negation, parts)))
        case Or(parts):
            return And(tuple(map(negation, parts)))
    raise Refusal("only relations can be negated")


def claims(statement: Term) -> Iterator[Term]:
    return unfolded(statement, _without_infinity)


def _without_infinity(claim: Term) -> list[Term]:
    """x < oo claims only that x is defined."""
    if not is_trivial_bound(claim):
        return [claim]
    finite = (side for side in claim.children if side not in (INFINITY, -INFINITY))
    return [Rel("=", x, x) for x in finite if not isinstance(x, Sym | Index)]


def may_diverge(term: Term) -> bool:
    """Whether this very node is an integral, a series or the like."""
    match term:
        case Bind("integral" | "expectation" | "limit"):
            return True
        case Bind("sum" | "product" | "max" | "min", _, Range(low, high)):
            return low == -INFINITY or high == INFINITY
    return False


def is_improper(term: Term) -> bool:
    """Whether the term contains something that may diverge."""
    return "Bind(" in term.key and any(map(may_diverge, term.walk()))
