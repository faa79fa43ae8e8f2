"""Numbers that an author has rounded."""

from __future__ import annotations

import re

from symbolic.checking.documents.report import Outcome, Why, unchecked
from symbolic.checking.documents.roles import Relation
from symbolic.checking.rounding import is_rounded
from symbolic.numeric import NoValue, evaluate
from symbolic.terms.nodes import Num, Rel, Term

ROUGHLY = 0.03  # the relative error that rounding on the way may have caused


def rounded(claim: Rel, relation: Relation) -> Outcome | None:
    """The verdict on two numbers that differ, if rounding explains it."""
    has_decimals = bool(re.search(r"\d\.\d|\d\{,\}\d|%", relation.text))
    if claim.op != "=" or not (
        has_decimals or relation.sign.relation == "approx" or _is_large(claim.right)
    ):
        return None
    if claim.free:
        return unchecked(Why.APPROXIMATE, "It has rounded numbers.") if has_decimals else None
    if is_rounded(claim.left, claim.right):
        return Outcome("tested", "It is right to the digits shown.")
    try:
        left, right = (evaluate(side, digits=8, seconds=2) for side in claim.children)
    except NoValue:
        return None
    allowed = 10 * ROUGHLY if relation.sign.relation == "approx" else ROUGHLY
    is_cut_short = is_rounded(claim.left, claim.right, slack=2)
    if is_cut_short or has_decimals and abs(left - right) <= allowed * abs(left):
        return unchecked(Why.APPROXIMATE, "It is nearly right, as after rounding on the way.")
    return None


def _is_large(term: Term) -> bool:
    return isinstance(term, Num) and term.value >= 20
