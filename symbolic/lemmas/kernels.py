"""Further integrals that densities reduce to, each from the beta or the Gaussian integral."""

from symbolic.lemmas.integrals import beta_integral, gamma_integral
from symbolic.proof import Derivation, antiderivative, cite, given, linearity, result, split
from symbolic.proof import substitute as put

ROOT = put("x = sqrt(t)", "t = x^2", 0, "oo")


@result("The power rule", id="lemma.power_rule")
def power_rule() -> Derivation:
    """It is a beta integral, so the power may be unbounded at zero."""
    return (
        given("a > 0", "c > 0")
        .calc("int_0^c x^(a-1) dx")
        .eq("c^a int_0^1 u^(a-1) (1-u)^(1-1) du", by=put("x = c u", "u = x/c", 0, 1))
        .eq("c^a (Gamma(a) Gamma(1)) / Gamma(a+1)", by=cite(beta_integral, a="a", b=1))
        .eq("c^a / a")
    )


@result("The power rule for a tail", id="lemma.power_tail")
def power_tail() -> Derivation:
    """Taking reciprocals brings the tail to zero."""
    return (
        given("a > 0", "c > 0")
        .calc("int_c^oo x^(-a-1) dx")
        .eq("int_0^(1/c) u^(a-1) du", by=put("x = 1/u", "u = 1/x", 0, "1/c"))
        .eq("1 / (a c^a)", by=cite(power_rule, a="a", c="1/c"))
    )


@result("The beta integral on the half-line", id="lemma.half_line_beta_integral")
def half_line_beta_integral() -> Derivation:
    """The map from $x$ to $x/(1+x)$ takes the half-line to the unit interval."""
    return (
        given("a > 0", "c > a")
        .calc("int_0^oo x^(a-1) / (1+x)^c dx")
        .eq("int_0^1 u^(a-1) (1-u)^(c-a-1) du", by=put("x = u/(1-u)", "u = x/(1+x)", 0, 1))
        .eq("(Gamma(a) Gamma(c-a)) / Gamma(c)", by=cite(beta_integral, a="a", b="c-a"))
    )


@result("Half of the Gaussian integral", id="lemma.half_gaussian")
def half_gaussian() -> Derivation:
    """It is a gamma integral in $x^2$."""
    return (
        given("a > 0")
        .calc("int_0^oo e^(-a x^2) dx")
        .eq("1/2 int_0^oo t^(1/2-1) e^(-a t) dt", by=ROOT)
        .eq("1/2 sqrt(pi/a)", by=cite(gamma_integral, a="1/2", b="a"))
    )


def _tail(body: str, half: Derivation, function: str, value: str) -> Derivation:
    """From c to infinity, by the half from zero and an antiderivative between zero and c."""
    width, whole = given("a > 0", "c in R"), f"int_c^oo {body} dx"
    steps = (split(0), antiderivative(function), half)
    cases = (width.given(side).calc(whole).eq(value, by=steps) for side in ("c > 0", "c <= 0"))
    return width.proof(*[half] * (not half.id), width.cases(*cases))


@result("The Gaussian tail", id="lemma.gaussian_tail")
def gaussian_tail() -> Derivation:
    """It differs from half of the Gaussian integral by the stretch between zero and $c$."""
    function = "1/2 sqrt(pi/a) erf(sqrt(a) x)"
    return _tail("e^(-a x^2)", half_gaussian(), function, "1/2 sqrt(pi/a) (1 - erf(sqrt(a) c))")


@result("The odd Gaussian tail", id="lemma.odd_gaussian_tail")
def odd_gaussian_tail() -> Derivation:
    """It differs from the integral from zero by the stretch between zero and $c$."""
    half = (
        given("a > 0")
        .calc("int_0^oo x e^(-a x^2) dx")
        .eq("1/2 int_0^oo e^(-a t) dt", by=ROOT)
        .eq("1/(2 a)", by=cite(gamma_integral, a=1, b="a"))
    )
    return _tail("x e^(-a x^2)", half, "-e^(-a x^2)/(2 a)", "e^(-a c^2)/(2 a)")


@result("The Cauchy-Schlömilch integral", name="Schlömilch's integral", id="lemma.schloemilch")
def schloemilch() -> Derivation:
    """Fold the part below $c$ onto the part above, and put $u = t - c^2/t$ in both. That leaves
    one awkward term twice, with opposite signs. It cancels once it is known to be finite."""
    width, root = given("c > 0"), "(u + sqrt(u^2 + 4c^2))/2"
    odd = "u/sqrt(u^2 + 4c^2) e^(-u^2)"
    half = (
        width.calc(f"int_0^oo {odd} du")
        .eq(
            "e^(4c^2) int_(2c)^oo e^(-v^2) dv",
            by=put("u = sqrt(v^2 - 4c^2)", "v = sqrt(u^2 + 4c^2)", "2c", "oo"),
        )
        .eq("e^(4c^2) sqrt(pi)/2 (1 - erf(2c))", by=cite(gaussian_tail, a=1, c="2c"))
    )
    gap = width.given("u > 0").calc(f"{root} - c^2/({root})").eq("u")
    unfolded = (put(f"t = {root}", "u = t - c^2/t", 0, "oo"), cite(gap, u="u", c="c"))
    weighted = (
        width.given("u > 0")
        .calc(f"c^2/({root})^2 e^(-u^2) d/du ({root})")
        .eq(f"1/2 (e^(-u^2) - {odd})")
    )
    bell = "e^(-(t - c^2/t)^2)"
    above = (
        width.calc(f"int_c^oo {bell} dt")
        .eq(f"1/2 int_0^oo (e^(-u^2) + {odd}) du", by=unfolded)
        .eq(f"1/2 int_0^oo e^(-u^2) du + 1/2 int_0^oo {odd} du", by=linearity)
    )
    below = (
        width.calc("int_0^c e^(-(s - c^2/s)^2) ds")
        .eq(f"int_c^oo c^2/t^2 {bell} dt", by=put("s = c^2/t", "t = c^2/s", "c", "oo"))
        .eq(f"1/2 int_0^oo (e^(-u^2) - {odd}) du", by=(*unfolded, cite(weighted, u="u", c="c")))
        .eq(f"1/2 int_0^oo e^(-u^2) du - 1/2 int_0^oo {odd} du", by=linearity)
    )
    value = "sqrt(pi)/4 {} e^(4c^2) sqrt(pi)/4 (1 - erf(2c))"
    known = (cite(half_gaussian, a=1), half)
    above, below = above.eq(value.format("+"), by=known), below.eq(value.format("-"), by=known)
    whole = (
        width.calc(f"int_0^oo {bell} dt")
        .eq(f"int_0^c {bell} dt + int_c^oo {bell} dt", by=split("c"))
        .eq("sqrt(pi)/2", by=(below, above))
    )
    return width.proof(half, above, below, "Now add the parts.", whole)


@result(
    "An integral with a reciprocal exponent",
    name="the reciprocal integral",
    id="lemma.reciprocal_integral",
)
def reciprocal_integral() -> Derivation:
    """Complete the square in $sqrt(x)$."""
    return (
        given("a > 0", "b > 0")
        .calc("int_0^oo x^(-1/2) e^(-a x - b/x) dx")
        .eq(
            "2/sqrt(a) e^(-2 sqrt(a b)) int_0^oo e^(-(t - sqrt(a b)/t)^2) dt",
            by=put("x = t^2/a", "t = sqrt(a x)", 0, "oo"),
        )
        .eq("sqrt(pi/a) e^(-2 sqrt(a b))", by=cite(schloemilch, c="(a b)^(1/4)"))
    )
