"""What statements and domains mean, in terms of plain relations."""

from collections.abc import Iterator

from symbolic.kernel.refusal import Refusal
from symbolic.terms.binding import component, fresh
from symbolic.terms.nodes import (
    INFINITY,
    INTEGERS,
    ONE,
    ZERO,
    And,
    Bind,
    Choices,
    Counts,
    Index,
    Interval,
    Member,
    Or,
    Range,
    Rel,
    Sample,
    Simplex,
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
    """The statement as relations, `x in INTEGERS`, disjunctions, and these under `all`."""
    match statement:
        case And(parts):
            for part in parts:
                yield from claims(part)
        case Bind("all", variable, domain, body):
            yield from (Bind("all", variable, domain, claim) for claim in claims(body))
        case Rel("<" | "<=", left, right) | Rel(">" | ">=", right, left) if (
            left == -INFINITY or right == INFINITY
        ) and left != right:
            finite = [side for side in (left, right) if side not in (INFINITY, -INFINITY)]
            yield from (Rel("=", x, x) for x in finite if not isinstance(x, Sym | Index))
        case Member(x, Range(low, high)):
            yield Member(x, INTEGERS)
            yield from claims(And((Rel("<=", low, x), Rel("<=", x, high))))
        case Member(x, Interval(low, high)):
            yield from claims(And((Rel("<", low, x), Rel("<", x, high))))
        case Member(x, Choices(items)):
            yield Or(tuple(Rel("=", x, item) for item in items))
        case Member(x, Simplex(size, total) | Counts(size, total) as domain):
            k = fresh("k", statement.free)
            each = Interval(ZERO, INFINITY) if type(domain) is Simplex else Range(ZERO, INFINITY)
            yield from claims(Bind("all", k, Range(ONE, size), Member(component(x, k), each)))
            yield Rel("=", Bind("sum", k, Range(ONE, size), component(x, k)), total)
        case Member(x, Sample(size, Bind(_, _, support, _))):
            n = fresh("n", statement.free)
            yield from claims(Bind("all", n, Range(ONE, size), Member(component(x, n), support)))
        case _:
            yield statement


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
