"""The reader's one error, and the limits on what it reads."""

from symbolic.terms.outcomes import BadInput

MAX_LENGTH = 100_000  # characters
MAX_NESTING = 40  # brackets, powers and operators inside one another
MAX_HEIGHT = 80  # levels of the tree that is read
MAX_DIGITS = 1_000

TOO_LARGE = "This is too large once it is written out."

_CONTEXT = 36


def room(text: str) -> int:
    """How long a term's key may grow: notation that repeats its operand doubles it each time."""
    return 100_000 + 60 * len(text)


class Unreadable(BadInput):
    """The text is not a formula. `position` is the offset at which reading stopped."""

    def __init__(self, reason: str, text: str, position: int) -> None:
        super().__init__(reason, text, position)
        self.reason, self.text, self.position = reason, text, position

    def __str__(self) -> str:
        start, end = max(0, self.position - _CONTEXT), self.position + _CONTEXT
        before = ("..." if start else "") + self.text[start : self.position]
        after = self.text[self.position : end] + ("..." if end < len(self.text) else "")
        line = "".join(c if c.isprintable() else " " for c in before + after)
        if not line.strip():
            return self.reason
        return f"{self.reason}\n  {line.rstrip()}\n  {' ' * len(before)}^"
