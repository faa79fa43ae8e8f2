"""Floor 3: givens, calculations, cases and induction, which together make a `Derivation`."""

from symbolic.proof.citing import backwards, cite, under_derivative, under_the_integral
from symbolic.proof.context import Context, given
from symbolic.proof.derivation import Derivation, Step
from symbolic.proof.errors import Unproved, WrongLine
from symbolic.proof.moves import (
    antiderivative,
    differentiate,
    independence,
    linearity,
    peel,
    shift,
    split,
    substitute,
    swap,
    termwise,
    unfold,
)
from symbolic.proof.result import Result, result, with_lemmas
from symbolic.proof.saving import dumps, loads
from symbolic.proof.search import prove
from symbolic.proof.verifying import Report, verify

__all__ = [
    "Context", "Derivation", "Report", "Result", "Step", "Unproved", "WrongLine", "antiderivative",
    "backwards", "cite", "differentiate", "dumps", "given", "independence", "linearity", "loads",
    "peel", "prove", "result", "shift", "split", "substitute", "swap", "termwise",
    "under_derivative", "under_the_integral", "unfold", "verify", "with_lemmas",
]  # fmt: skip
