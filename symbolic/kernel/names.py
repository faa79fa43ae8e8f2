"""Everything that is assumed: general theorems of analysis, none about a distribution."""

from enum import StrEnum


class Axiom(StrEnum):
    FINITE_SUMS = "finite sums and products"
    PEELING = "peeling off the last coordinate"
    LINEARITY = "linearity and splitting of integrals and series"
    SUBSTITUTION = "monotone substitution"
    FUNDAMENTAL_THEOREM = "the fundamental theorem of calculus"
    TONELLI = "Tonelli's theorem"
    EULER = "Euler's integral for the gamma function"
    LOGARITHM = "the bound ln t <= t - 1"
    EXPECTATION = "linearity of expectation, and independence"
    UNDER_THE_INTEGRAL = "differentiating under the integral by an exponent"
    SERIES = "the exponential, negative binomial, logarithmic and zeta series"
    GAMMA_VALUES = "the gamma function at 1/2 and 1, and its reflection and duplication"
    FIRST_DERIVATIVE_TEST = "the first-derivative test"
