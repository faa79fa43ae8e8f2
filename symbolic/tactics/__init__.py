"""Floor 5: recognise, integrate, maximise and update a prior."""

from symbolic.tactics.closing import closed_form
from symbolic.tactics.model import Model
from symbolic.tactics.refusals import CannotDerive

__all__ = ["CannotDerive", "Model", "closed_form"]
