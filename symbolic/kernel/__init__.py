"""Floor 1: the only trusted code. It returns a `Theorem` or raises a `Refusal`."""

from symbolic.kernel import axioms, rules
from symbolic.kernel.facts import Facts
from symbolic.kernel.limits import limited
from symbolic.kernel.names import Axiom
from symbolic.kernel.refusal import Exhausted, Refusal
from symbolic.kernel.theorem import RULES, Rule, Theorem

__all__ = [
    "RULES", "Axiom", "Exhausted", "Facts", "Refusal", "Rule", "Theorem", "axioms", "limited",
    "rules",
]  # fmt: skip
