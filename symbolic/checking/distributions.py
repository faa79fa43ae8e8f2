"""Moved to `symbolic.terms.distributions`."""

from symbolic.terms.distributions import at, generic_point, is_distribution, parameters

__all__ = ["at", "generic_point", "is_distribution", "parameters"]
