"""The small change that makes a relation hold, which also shows that it was meant to."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from symbolic.checking.documents.probing import Givens, holds, probe
from symbolic.checking.edits import Edit, edits
from symbolic.checking.reports import words
from symbolic.numeric import Budget
from symbolic.numeric.comparing import is_estimated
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

STEPS = 900_000  # for each side
MOST_EDITS = 300
SHORT = 70  # characters of a mended side that a message may quote
SLIGHT = ("sign", "off_by_one", "exponent")
_EXPONENTS = ("Check the exponents. ",)


def slip(claim: Rel, givens: Givens, slight: bool = False) -> str | None:
    """A sentence on what to change. A `slight` change is to a sign, an exponent or a unit."""
    for name in sorted(("right", "left"), key=lambda name: is_estimated(getattr(claim, name))):
        side, other = claim.children[:: 1 if name == "left" else -1]
        changes = (edit for edit in _edits(side, other) if (edit[0] in SLIGHT) == slight)
        budget = Budget(STEPS if slight else STEPS / 3)
        for advice, mended in islice(dict.fromkeys(edit[1:] for edit in changes), MOST_EDITS):
            candidate = replace_at(claim, (int(name == "right"),), mended)
            if budget.spent:
                break
            is_near = _is_sound(mended, side, claim) and holds(probe(candidate, givens, budget))
            if is_near and holds(probe(candidate, givens, Budget(STEPS), 10)):
                return f"{words(advice)}{_change(side, mended, name)}"
    return None


def _is_sound(mended: Term, side: Term, claim: Rel) -> bool:
    """The edit must not erase a term, nor touch a place where only a name can stand."""
    erasures = (f"Div({ZERO.key}", f"Mul([{ZERO.key}")
    if any(mended.key.count(zero) > side.key.count(zero) for zero in erasures):
        return False
    heads = (part.children[0] for part in mended.walk() if isinstance(part, Bind | Index | Apply))
    return mended.free <= claim.free and all(isinstance(head, Sym) for head in heads)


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
