"""How the kernel says no."""

from symbolic.terms.nodes import Term


class Refusal(Exception):
    """The kernel does not accept a step. `missing` is the side condition that it lacked, if any."""

    def __init__(self, reason: str, missing: Term | None = None) -> None:
        super().__init__(reason)
        self.missing = missing


class Exhausted(Exception):
    """A budget ran out. It is not a `Refusal`, so that no attempt inside the kernel swallows it."""
