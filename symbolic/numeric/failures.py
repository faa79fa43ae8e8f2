"""The ways in which a term may have no value."""

from symbolic.terms.outcomes import BadInput


class NoValue(BadInput):
    """A term has no value here, or none was found."""


class Undefined(NoValue):
    """It has no real value, as at a division by zero."""


class OutsideDomain(Undefined):
    """It has none nearby either, as with the logarithm of a negative number."""


class Diverges(NoValue):
    """An integral, series or limit does not converge."""


class Unevaluated(NoValue):
    """It may well have a value, but none was found."""


class Imprecise(Unevaluated):
    """More digits may find it."""


class Exhausted(Unevaluated):
    """The work or the time allowed ran out."""
