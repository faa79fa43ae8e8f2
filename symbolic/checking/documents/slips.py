"""The small change that makes a relation hold, which also shows that it was meant to."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from symbolic.checking.documents.probing import Givens, holds, probe
from symbolic.checking.edits import Edit, edits
from symbolic.checking.reports import words
from symbolic.numeric import Budget
from symbolic.syntax import plain
from symbolic.terms.binding import places, replace, replace_at
from symbolic.terms.nodes import (
    INFINITY,
    ONE,
    TWO,
    ZERO,
    Add,
    Apply,
    Bind,
    Call,
    Index,
    Neg,
    Pow,
    Rel,
    Sym,
    Term,
)

STEPS = 600_000
MOST_EDITS = 300
SHORT = 70  # characters of a mended side that a message may quote
SLIGHT = ("sign", "off_by_one", "exponent")
_EXPONENTS = ("Check the exponents. ",)


def slip(claim: Rel, givens: Givens, slight: bool = False) -> str | None:
    """A sentence on what to change. A `slight` change is to a sign, an exponent or a unit."""
    budget = Budget(STEPS)
    for name, side, other in ("right", claim.right, claim.left), ("left", claim.left, claim.right):
        changes = (edit for edit in _edits(side, other) if (edit[0] in SLIGHT) == slight)
        with budget.share(STEPS / 2) as part:
            for _, advice, mended in islice(changes, MOST_EDITS):
                if part.spent:
                    break
                sides = (other, mended) if name == "right" else (mended, other)
                candidate = Rel(claim.op, *sides)
                if _is_sound(mended, claim) and all(
                    holds(probe(candidate, givens, part, n)) for n in (2, 10)
                ):
                    return f"{words(advice)}{_change(side, mended, name)}"
    return None


def _is_sound(mended: Term, claim: Rel) -> bool:
    """Whether the edit has left alone the places where only a name can stand."""
    heads = (part.children[0] for part in mended.walk() if isinstance(part, Bind | Index | Apply))
    is_erased = (
        mended.key.count(ZERO.key) > claim.key.count(ZERO.key) and f"Div({ZERO.key}" in mended.key
    )
    return (
        not is_erased and mended.free <= claim.free and all(isinstance(head, Sym) for head in heads)
    )


def _edits(side: Term, other: Term) -> Iterator[Edit]:
    general = list(edits(side, other))
    yield from (edit for edit in general if edit[0] == "sign")
    for path, part in places(side):
        match part:
            case Pow(base):
                yield "exponent", _EXPONENTS, replace_at(side, path, base)
            case Sym() | Index() | Call() | Add():
                yield "exponent", _EXPONENTS, replace_at(side, path, part**TWO)
            case Neg(operand) if operand != INFINITY:
                yield "sign", ("Check the signs. ",), replace_at(side, path, operand)
        if isinstance(part, Pow):
            yield "exponent", _EXPONENTS, replace(side, part, part.base)
            for exponent in part.exponent + ONE, part.exponent - ONE:
                yield (
                    "exponent",
                    _EXPONENTS,
                    replace_at(side, path, part.base**exponent),
                )
    yield from (edit for edit in general if edit[0] != "sign")
    for factor in dict.fromkeys([TWO, *(part for part in other.walk() if isinstance(part, Sym))]):
        yield "factor", ("A factor ", factor, " is missing. "), factor * side
        yield "factor", ("There is a factor ", factor, " too many. "), side / factor


def _change(old: Term, new: Term, side: str) -> str:
    """The smallest part that differs, or all of a short side."""
    if len(plain(new)) <= SHORT:
        return f"It would hold with {plain(new)} on the {side}."
    while type(old) is type(new) and len(old.children) == len(new.children):
        changed = [(a, b) for a, b in zip(old.children, new.children, strict=True) if a != b]
        if len(changed) != 1 or not changed[0][0].children and len(plain(old)) <= SHORT:
            break
        old, new = changed[0]
    if len(plain(new)) > 2 * SHORT:
        return f"That change on the {side} would mend it."
    return f"It would hold with {plain(new)} for {plain(old)} on the {side}."
