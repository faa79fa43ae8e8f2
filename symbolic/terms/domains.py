"""What it means to lie in a domain, in terms of plain relations."""

from collections.abc import Callable, Iterable, Iterator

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
    Interval,
    Member,
    Or,
    Range,
    Rel,
    Sample,
    Simplex,
    Term,
)


def unfolded(statement: Term, restate: Callable[[Term], Iterable[Term]]) -> Iterator[Term]:
    """The statement as relations, `x in INTEGERS`, disjunctions, and these under `all`.

    `restate` gives the claims that stand for a single relation.
    """

    def claims(part: Term) -> Iterator[Term]:
        return unfolded(part, restate)

    match statement:
        case And(parts):
            for part in parts:
                yield from claims(part)
        case Bind("all", variable, domain, body):
            yield from (Bind("all", variable, domain, claim) for claim in claims(body))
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
            yield from restate(statement)


def is_trivial_bound(statement: Term) -> bool:
    """Whether it only says that something is finite, as x < oo does."""
    match statement:
        case Rel("<" | "<=", left, right) | Rel(">" | ">=", right, left):
            return left != right and (left == -INFINITY or right == INFINITY)
    return False
