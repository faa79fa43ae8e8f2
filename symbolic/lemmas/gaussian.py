"""The Gaussian integral and its first two moments."""

from symbolic.lemmas.integrals import gamma_integral
from symbolic.proof import (
    Derivation,
    cite,
    given,
    result,
    split,
    substitute,
    under_the_integral,
)

WIDTH = given("a > 0")
REFLECT = substitute("x = -u", "u = -x", 0, "oo")
ROOT = substitute("u = sqrt(t)", "t = u^2", 0, "oo")


@result("The Gaussian integral", id="lemma.gaussian_integral")
def gaussian_integral() -> Derivation:
    """The two halves are equal, and each is a gamma integral."""
    return (
        WIDTH.calc("int_(-oo)^oo e^(-a x^2) dx")
        .eq("int_(-oo)^0 e^(-a x^2) dx + int_0^oo e^(-a x^2) dx", by=split(0))
        .eq("2 int_0^oo e^(-a u^2) du", by=REFLECT)
        .eq("int_0^oo t^(1/2 - 1) e^(-a t) dt", by=ROOT)
        .eq("Gamma(1/2) / a^(1/2)", by=cite(gamma_integral, a="1/2", b="a"))
        .eq("sqrt(pi / a)")
    )


@result("The shifted Gaussian integral", id="lemma.shifted_gaussian_integral")
def shifted_gaussian_integral() -> Derivation:
    """Moving the curve sideways does not change the area under it."""
    return (
        WIDTH.given("m in R")
        .calc("int_(-oo)^oo e^(-a (x-m)^2) dx")
        .eq("int_(-oo)^oo e^(-a u^2) du", by=substitute("x = u + m", "u = x - m", "-oo", "oo"))
        .eq("sqrt(pi / a)", by=gaussian_integral)
    )


@result("The odd Gaussian integral", id="lemma.odd_gaussian_integral")
def odd_gaussian_integral() -> Derivation:
    """The two halves cancel, but only because each is finite. So find one half first."""
    half = (
        WIDTH.calc("int_0^oo u e^(-a u^2) du")
        .eq("1/2 int_0^oo e^(-a t) dt", by=ROOT)
        .eq("1 / (2 a)", by=cite(gamma_integral, a=1, b="a"))
    )
    whole = (
        WIDTH.calc("int_(-oo)^oo x e^(-a x^2) dx")
        .eq("int_(-oo)^0 x e^(-a x^2) dx + int_0^oo x e^(-a x^2) dx", by=split(0))
        .eq("-int_0^oo u e^(-a u^2) du + int_0^oo x e^(-a x^2) dx", by=REFLECT)
        .eq("-1/(2 a) + 1/(2 a)", by=(half, half))
        .eq(0)
    )
    return WIDTH.proof(half, "Then add the halves.", whole)


@result("The second Gaussian integral", id="lemma.second_gaussian_integral")
def second_gaussian_integral() -> Derivation:
    """Differentiating the Gaussian integral by $a$ brings down $-x^2$."""
    return (
        WIDTH.calc("int_(-oo)^oo x^2 e^(-a x^2) dx")
        .eq("-d/da (sqrt(pi / a))", by=under_the_integral(gaussian_integral, "a", "-x^2", at="a"))
        .eq("1/(2 a) sqrt(pi / a)")
    )
