"""Floor 1: values of terms, and points that satisfy givens. It owes nothing to the kernel."""

from symbolic.numeric.completing import BrokenGiven, complete
from symbolic.numeric.examining import FULL, Finding, examine, points, witness
from symbolic.numeric.failures import Diverges, NoValue, OutsideDomain, Undefined, Unevaluated
from symbolic.numeric.values import evaluate
from symbolic.numeric.words import spelled
from symbolic.numeric.work import Budget

__all__ = [
    "FULL",
    "BrokenGiven",
    "Budget",
    "Diverges",
    "Finding",
    "NoValue",
    "OutsideDomain",
    "Undefined",
    "Unevaluated",
    "complete",
    "evaluate",
    "examine",
    "points",
    "spelled",
    "witness",
]
