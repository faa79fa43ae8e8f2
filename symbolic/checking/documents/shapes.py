"""Marks of a relation that fails for an innocent reason."""

import math
import re
from contextlib import suppress
from fractions import Fraction

from symbolic.checking.documents.probing import fails
from symbolic.numeric import Finding, NoValue, evaluate
from symbolic.numeric.plan import roles
from symbolic.terms.nodes import ONE, Add, Bind, Call, Index, Mul, Neg, Num, Rel, Term
from symbolic.terms.outcomes import BadInput

_LARGE, _SMALL = ("n", "N", "M", "D", "nu"), ("epsilon", "delta", "Delta", "h")


def size(term: Term) -> int:
    return sum(1 for _ in term.walk())


def is_sum(term: Term) -> bool:
    match term:
        case Add() | Neg() | Bind("sum") | Call("ln"):
            return True
        case Mul(factors):
            return any(is_sum(factor) and not isinstance(factor, Add) for factor in factors)
    return False


def is_mirrored(claim: Rel) -> bool:
    """Whether the sides differ in signs and numbers only. A step of algebra changes more."""
    return _skeleton(claim.left) == _skeleton(claim.right)


def _skeleton(term: Term) -> Term:
    if isinstance(term, Neg):
        return _skeleton(term.operand)
    return ONE if isinstance(term, Num) else term.map(_skeleton)


def components(side: Term) -> set[Term]:
    """Those that are singled out, like a_{n-1}, and may obey a recurrence."""
    return {part for part in side.walk() if isinstance(part, Index) and part.free <= side.free}


def is_in_other_units(claim: Rel, finding: Finding) -> bool:
    """Degrees, per cent or thousands."""
    if any(isinstance(part, Call) and re.search("sin|cos|tan", part.name) for part in claim.walk()):
        return "Const('pi')" not in claim.key
    if not (fails(finding) and finding.left and finding.right):
        return False
    ratio = abs(float(finding.left) / float(finding.right))
    return any(
        math.isclose(max(ratio, 1 / ratio), unit, rel_tol=0.01) for unit in (60, 100, 1e3, 1e6)
    )


def only_drops_terms(claim: Rel) -> bool:
    left, right = (set(x.terms if isinstance(x, Add) else [x]) for x in claim.children)
    return right < left


def is_asymptotic(claim: Rel, finding: Finding) -> bool:
    """Whether the sides come together as a size grows or a step shrinks."""
    limits = dict.fromkeys(_LARGE, Fraction(10**6)) | dict.fromkeys(_SMALL, Fraction(1, 10**6))
    point = finding.counterexample or {}
    for name in sorted((claim.free - roles([claim]).sizes) & limits.keys() & point.keys()):
        with suppress(NoValue, BadInput):
            left, right = (
                evaluate(x, point | {name: limits[name]}, 8, 0.5) for x in claim.children
            )
            if abs(left - right) <= abs(left) / 1000:
                return True
    return False


def is_slope(term: Term) -> bool:
    return isinstance(term, Bind) and term.op == "derivative"


def may_be_implicit(claim: Rel) -> bool:
    """Whether a derivative holds fixed a letter that often stands for a function."""
    slopes = (part.children for part in claim.walk() if is_slope(part))
    return any(
        (body.free - x.free) & set("fgquvyz") - roles([body]).vectors for x, _, body in slopes
    )
