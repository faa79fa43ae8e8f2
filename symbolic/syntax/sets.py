"""Reading sets, and the statements that say what a variable runs over."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from symbolic.syntax.dots import DOTS
from symbolic.syntax.drafts import OpenRange, is_tag
from symbolic.syntax.linear import linear, offset, written
from symbolic.syntax.tokens import Token
from symbolic.terms.nodes import (
    INFINITY,
    INTEGERS,
    ONE,
    REALS,
    ZERO,
    And,
    Bind,
    Choices,
    Counts,
    Index,
    Interval,
    Member,
    Range,
    Rel,
    Simplex,
    Sym,
    Term,
    Tuple,
)

if TYPE_CHECKING:
    from symbolic.syntax.parser import Parser

_POSITIVE = Interval(ZERO, INFINITY)
_FROM_0, _FROM_1 = Range(ZERO, INFINITY), Range(ONE, INFINITY)
_NUMBERS: dict[str, Term] = {
    "N": _FROM_1,
    "Z": INTEGERS,
    "R": REALS,
    **dict.fromkeys(["N0", "Z>=0", "Z0+", "Z+0", "N>=0"], _FROM_0),
    **dict.fromkeys(["N+", "N>0", "N1", "N*", "N>=1", "Z+", "Z>0", "Z>=1"], _FROM_1),
    **dict.fromkeys(["R+", "R>0"], _POSITIVE),
}
_FLIPPED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def membership(p: Parser, element: Term) -> Term:
    """The statement that `element` is in the set here. A closed end makes it inequalities."""
    found, closed = _set(p)
    if not any(closed):
        return Member(element, found)
    assert isinstance(found, Interval)
    below, above = ("<=" if end else "<" for end in closed)
    if found.high == INFINITY:
        return Rel(_FLIPPED[below], element, found.low)
    if found.low == -INFINITY:
        return Rel(above, element, found.high)
    return And((Rel(below, found.low, element), Rel(above, element, found.high)))


def domain(p: Parser) -> Term:
    return _set(p)[0]


def _set(p: Parser) -> tuple[Term, tuple[bool, ...]]:
    """A set and, for an interval, whether each end belongs to it."""
    token = p.token
    if token.kind in ("{", "\\{"):
        return p.enclosed(lambda: listed(p)), ()
    if token.kind in ("(", "["):
        p.take()
        low = p.expression()
        p.accept(";") or p.expect(",")
        high = p.expression()
        closer = p.accept("]") or p.expect(")")
        closed = token.kind == "[" and low != -INFINITY, closer.kind == "]" and high != INFINITY
        return Interval(low, high), closed
    if token.kind in ("Simplex", "Counts") or token.text in ("Delta", "C"):
        return _vectors(p), ()
    if token.text in ("N", "Z", "R"):
        return _numbers(p)
    if token.kind != "number":
        p.fail(r"Expected a set here, such as (0, 1), {1, ..., K} or \mathbb{N}.")
    return listed(p), ()


def _vectors(p: Parser) -> Term:
    token = p.take()
    sizes = [p.script()] if token.kind == "name" and p.expect("_") else []
    if p.accept("("):
        sizes.append(p.expression())
        if p.accept(","):
            sizes.append(p.expression())
        p.expect(")")
    is_simplex = token.text in ("Simplex", "Delta")
    if is_simplex and len(sizes) == 1:
        sizes.append(ONE)
    if len(sizes) != 2:
        p.fail("This set takes the number of components and their total.", token)
    return (Simplex if is_simplex else Counts)(*sizes)


def _numbers(p: Parser) -> tuple[Term, tuple[bool, ...]]:
    token = p.take()
    spelling = token.text
    if not p.token.gap and p.token.text in ("0", "+"):
        spelling += p.take().text
    while p.accept("_", "^"):
        end = p.partners.get(p.place)
        script = p.tokens[p.place + 1 : end] if end else [p.token]
        spelling += "".join(t.text if t.kind == "number" else t.kind for t in script)
        p.move_to(end or p.place)
        p.take()
    if spelling == "N" and p.accept("cup"):
        spelling += "0" if p.token.kind in ("{", "\\{") and domain(p) == Choices((ZERO,)) else "?"
    if spelling in ("R>=0", "R0+", "R+0"):
        return _POSITIVE, (True, False)
    if spelling not in _NUMBERS:
        p.fail("This set of numbers cannot be read.", token)
    return _NUMBERS[spelling], ()


def listed(p: Parser, first: Term | None = None) -> Term:
    """The elements of a set, with dots or without."""
    start = p.token
    items = [first or p.dots() or p.expression()]
    while p.token.kind in (",", "dots"):
        if items[-1] is not DOTS and len(items) > 1 and items[-2] is DOTS and first:
            break
        p.accept(",")
        if p.accept("dots"):
            items.append(DOTS)
            if p.token.kind != "," and (p.at_factor() or p.token.kind == "-"):
                items.append(p.expression())
        else:
            items.append(p.expression())
    runs: list[list[Term]] = [[]]
    for item in items:
        runs.append([]) if item is DOTS else runs[-1].append(item)
    steady = all(offset(a, b) == 1 for run in runs for a, b in pairwise(run))
    if len(runs) == 1:
        low = offset(ZERO, items[0])
        is_run = steady and len(items) > 1 and low is not None and low.denominator == 1
        return Range(items[0], items[-1]) if is_run else Choices(tuple(items))
    if not steady or len(runs) > 3 or len(runs) == 3 and (runs[0] or runs[2]) or not any(runs):
        p.fail("Dots in a set must stand for consecutive integers.", start)
    return Range(runs[0][0] if runs[0] else -INFINITY, runs[-1][-1] if runs[-1] else INFINITY)


def ranging(
    p: Parser, token: Token, said: Term, high: Term | None, whole: bool
) -> tuple[tuple[Sym, ...], Term, tuple[Term, ...]]:
    """The variables that `said` introduces, their domain, and any further conditions on them."""
    unknown = Range(ONE, high) if high else OpenRange(token.start)
    match said:
        case Sym(name) if is_tag(name):
            return tuple(map(Sym, name[1:4])), unknown, ()
        case Sym():
            return (said,), unknown, ()
        case Tuple(items) if len(items) < 5 and all(isinstance(item, Sym) for item in items):
            return tuple(item for item in items if isinstance(item, Sym)), unknown, ()
        case Rel("=", Bind("sum", k, Range(low, size), Index(Sym() as m, (i,))), total) if (
            low == ONE and i == k
        ):
            return (m,), Counts(size, total), ()
        case Rel("=", Sym() as index, low) if high:
            return (index,), Range(low, high), ()
        case Member(Sym() as index, found) if not high:
            return (index,), found, ()
        case Rel(">" | ">=" as op, Sym() as index, low) if whole and not low.free:
            return (index,), Range(_moved(low, op == ">"), high or INFINITY), ()
        case Rel(">", Sym() as index, low) if not whole:
            return (index,), Interval(low, INFINITY), ()
        case Rel("<" | "<=" | ">" | ">=" | "!=", Sym() as index, Sym(name) as other) if whole:
            is_open = said.op != "!=" or (token.kind == "sum" and not high)
            both = is_open and name in "ijkl" and name not in p.scope.symbols and name != index.name
            if both and not any(t.text == name for t in p.tokens if t.start < token.start):
                return (index, other), unknown, (said,)
            return (index,), unknown, (said,)
        case Rel("!=", Sym() as index, _):
            return (index,), unknown, (said,)
        case Rel("<" | "<=" | ">" | ">=", Sym() as index, _):
            return (index,), unknown if whole else REALS, (said,)
        case And((Rel("<" | "<=" as a, low, Sym() as index), Rel("<" | "<=" as b, same, top))) if (
            same == index
        ):
            if whole or index.name in "ijkn":
                return (index,), Range(_moved(low, a == "<"), _moved(top, -(b == "<"))), ()
            if a == b == "<":
                return (index,), Interval(low, top), ()
            return (index,), REALS, said.parts
        case And((first, *rest)) if len(rest) < 4 and not isinstance(first, And):
            indices, found, conditions = ranging(p, token, first, high, whole)
            for part in rest:
                is_new = isinstance(part, Member | Rel) and part.children[0] not in indices
                if is_new and part.children[1:] == first.children[1:]:
                    indices += ranging(p, token, part, high, whole)[0]
                elif is_new and isinstance(part, Member):
                    p.fail("Give each variable its own sum or its own 'for'.", token)
                else:
                    conditions += (part,)
            return indices, found, conditions
    raise p.error("Say what this runs over, as in k = 1 to K.", token)


def _moved(end: Term, by: int) -> Term:
    return written(linear(end + by)) if by else end
