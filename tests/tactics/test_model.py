import pickle
import subprocess
from fractions import Fraction

import mpmath
import pytest
import sympy

from symbolic import BadInput, CannotDerive, Model, given
from symbolic.present import render
from symbolic.proof import dumps, loads, verify
from symbolic.syntax import plain, read
from symbolic.tactics import closed_form, model, proposing

EXPONENTIAL = Model("lambda e^(-lambda x)", given=["x > 0", "lambda > 0", "a > 0", "b > 0"])
POISSON = Model("lambda^k e^(-lambda)/k!", "k", ["k in N_0", "lambda > 0"])
BINOMIAL = Model("binom(N, m) p^m (1-p)^(N-m)", "m", ["m in {0..N}", "N in NN", "0 < p < 1"])
GAMMA_PRIOR = "lambda^(a-1) e^(-b lambda)"
HALF_LOGISTIC = ("2 e^(-x)/(1 + e^(-x))^2", "x", "x > 0")


@pytest.mark.parametrize(
    ("density", "givens", "ask", "printed"),
    [
        ("Beta(x | a, b)", "0<x<1, a>0, b>0", "variance", "a b/((a + b)² (a + b + 1))"),
        ("N(x | mu, s^2)", "s > 0", "mgf", "exp(μ t + s² t²/2)"),
        ("k x^(k-1) e^(-x^k)", "x > 0, k > 0", "variance", "Γ(1 + 2/k) - Γ(1 + 1/k)²"),
        ("x^(a-1) e^(-x)/Gamma(a)", "x > 0, a > 0", "mgf", "(1 - t)^(-a)"),
        ("binom(n, x) p^x (1-p)^(n-x)", "x in {0..n}, n in NN, 0<p<1", "variance", "n p (1 - p)"),
        ("a^x/((e^a - 1) x!)", "x in NN, a > 0", "mean", "a/(1 - e^(-a))"),
    ],
)  # fmt: skip
def test_a_result_is_in_the_form_that_a_textbook_prints(density, givens, ask, printed):
    assert plain(getattr(Model(density, given=givens), ask)().term) == printed


def test_a_sum_over_the_sample_goes_last_so_that_its_reach_is_plain():
    mean = POISSON.posterior_mean("lambda", "e^(-lambda)")
    assert plain(mean.term) == "(1 + Σ_(n=1)^N k_n)/(N + 1)"


def test_the_sample_has_the_name_of_the_variable_and_its_own_size():
    assert BINOMIAL.mle("p").value({"m": [1, 2, 6], "N": 6}) == 0.5


def test_a_condition_on_the_sample_is_a_stated_hypothesis():
    estimate = POISSON.mle("lambda")
    assert "S > 0" in map(plain, estimate.givens)
    with pytest.raises(BadInput):
        estimate.value({"k": [0, 0]})


def test_the_posterior_is_named_with_its_update_rule():
    page = " ".join(EXPONENTIAL.posterior("lambda", GAMMA_PRIOR).render().split())
    assert "gamma density" in page
    assert "conjugate" in page
    assert "a_N = a + N and b_N = b + S" in page


def test_a_prior_that_bounds_the_parameter_counts_beside_the_sample():
    uniform = Model("1/theta", given=["0 <= x <= theta", "theta >= 3"])
    mean = uniform.posterior_mean("theta", "theta^(-3)")
    assert mean.value({"x": [1, 2]}) == 4
    assert mean.value({"x": [1, 6]}) == 8


def test_the_evidence_and_the_prediction_agree_with_quadrature():
    values = {"x": [1, Fraction(1, 2), 2], "a": 3, "b": 2, "x_new": 1}

    def evidence(total, count):
        return mpmath.quad(lambda r: r**count * mpmath.exp(-r * total) * prior(r), [0, mpmath.inf])

    def prior(rate):
        return 4 * rate**2 * mpmath.exp(-2 * rate)

    found = EXPONENTIAL.evidence("lambda", GAMMA_PRIOR).value(values)
    assert float(found) == pytest.approx(float(evidence(3.5, 3)), rel=1e-10)
    found = EXPONENTIAL.predictive("lambda", GAMMA_PRIOR).value(values)
    assert float(found) == pytest.approx(float(evidence(4.5, 4) / evidence(3.5, 3)), rel=1e-10)


def test_the_mgf_states_where_it_exists():
    assert "t < λ" in map(plain, EXPONENTIAL.mgf().givens)


def test_sympy_expressions_serve_as_text_does():
    x, rate = sympy.symbols("x r")
    assert Model(rate * sympy.exp(-rate * x), x, [x > 0, rate > 0]).mean().result == 1 / rate


def test_a_refusal_has_the_steps_so_far_and_no_traceback():
    with pytest.raises(CannotDerive) as caught:
        Model("1/(pi (1 + x^2))").mean()
    refusal = caught.value
    assert {step.status for step in refusal.steps} == {"proved"}
    [shown] = refusal._render_traceback_()
    assert "E[x] does not exist" in shown
    assert pickle.loads(pickle.dumps(refusal)).reason == refusal.reason


@pytest.mark.parametrize(
    ("density", "givens", "words"),
    [
        ("0", "0 < x < 1", "zero throughout"),
        ("(x - 1/2)^2 - 10^(-12)", "0 < x < 1", "At x = 1/2"),
        ("(x - 0.3) (x - 0.300001)", "0 < x < 1", "negative"),
        ("e^(-x)", "x in R", "diverges"),
    ],
)
def test_what_no_constant_makes_a_density_is_refused(density, givens, words):
    with pytest.raises(CannotDerive, match=words):
        Model(density, given=givens).normaliser()


def test_a_whole_that_converges_is_not_said_to_diverge(monkeypatch):
    monkeypatch.setattr(proposing, "_proposed", lambda term, givens: None)
    with pytest.raises(CannotDerive, match="No method"):
        Model("x^3/(e^x - 1)", given="x > 0").normaliser()


def test_a_question_that_runs_out_of_time_is_refused(monkeypatch):
    monkeypatch.setattr(model, "MOST_SECONDS", 0)
    with pytest.raises(CannotDerive, match="seconds"):
        Model("kappa e^(-kappa x)", given="x > 0, kappa > 7").variance()


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda: Model("2 x", "y", "0 < x < 1"), "mention y"),
        (lambda: Model("x > 1", given="x > 0"), "a formula is needed"),
        (lambda: Model("1/2", given="1 < abs(x) < 2").mean(), "not a range"),
        (lambda: EXPONENTIAL.mle("mu"), "Its parameters: lambda"),
        (lambda: EXPONENTIAL.posterior("lambda", "x"), "may not depend"),
    ],
)
def test_bad_input_is_named(ask, words):
    with pytest.raises(BadInput, match=words):
        ask()


def test_what_sympy_proposes_is_one_tested_step(monkeypatch):
    monkeypatch.setattr(proposing, "MOST_SECONDS", 60)
    monkeypatch.setattr(model, "MOST_SECONDS", 60)
    mean = Model(*HALF_LOGISTIC).mean()
    assert [step.status for step in mean.steps] == ["tested"]
    assert float(mean.value()) == pytest.approx(float(mpmath.log(4)))
    assert mean.theorem is None


def test_a_wrong_proposal_is_not_shown(monkeypatch):
    wrong = subprocess.CompletedProcess([], 0, pickle.dumps(read("ln(4) + 10^(-20)")))
    monkeypatch.setattr(subprocess, "run", lambda *args, **options: wrong)
    with pytest.raises(CannotDerive):
        Model(*HALF_LOGISTIC).mean()


def test_a_model_shows_as_mathematics():
    assert r"p(x) = \lambda e^{-\lambda x}" in EXPONENTIAL._repr_markdown_()


def test_closed_form_proves_the_value_and_leaves_what_has_none():
    context = given("a > 0", "n in NN")
    term = context.read("int_0^oo x e^(-a x) dx + sum_(k=1)^n k")
    theorem = closed_form(term, context.givens)
    assert (theorem.left, plain(theorem.right)) == (term, "1/a² + n (n + 1)/2")
    harmonic = context.read("sum_(k=1)^n 1/k")
    assert closed_form(harmonic, context.givens).right == harmonic
    with pytest.raises(CannotDerive, match="diverges"):
        closed_form(context.read("int_0^oo e^(a x) dx"), context.givens)


def pages():
    laplace = Model("e^(-abs(x - m)/s)/(2 s)", given="s > 0")
    erlang = Model("x^(k-1) e^(-x)/(k-1)!", given="x > 0, k in NN")
    asks = ("posterior", "posterior_mean", "posterior_mode", "evidence", "predictive")
    yield from (getattr(EXPONENTIAL, ask)("lambda", GAMMA_PRIOR) for ask in asks)
    yield from (laplace.entropy(), laplace.fisher("m"), laplace.mgf(), erlang.mode())
    yield from (BINOMIAL.variance(), BINOMIAL.mle("p"))


def test_the_pages_compile(typeset):
    assert typeset(render([derivation.page for derivation in pages()], "latex", True))


def test_saved_proofs_replay_and_hold_numerically():
    saved = dumps([POISSON.variance(), POISSON.mode(), EXPONENTIAL.mle("lambda")])
    assert all(verify(derivation).status == "proved" for derivation in loads(saved))


def test_a_page_says_which_checks_of_the_density_were_only_numerical():
    def said(derivation):
        return [line for line in derivation.render().splitlines() if "not proved" in line]

    assert said(Model("6 x (1-x)", given=["0 < x < 1"]).mean()) == []
    wavy = Model("(x - sin(x))/(pi^2/2 - 2)", given=["0 < x < pi"])
    for page in (wavy.normaliser(), loads(dumps([wavy.mean()]))[0]):
        assert ["nowhere negative" in line for line in said(page)] == [True]
    unsummed = Model("4/pi^2 x/sinh(x)", given=["x > 0"]).expectation("sinh(x) e^(-x)")
    assert "the total is 1" in said(unsummed)[0]


def test_an_equation_has_no_expectation():
    with pytest.raises(BadInput, match="is a statement"):
        Model("p(x) = e^(-x)", given=["x > 0"]).expectation("x = 2")


def test_a_named_density_serves_as_a_model_and_as_a_prior():
    counts = Model("Poisson(r)", given=["x in N_0", "r > 0"])
    mean = counts.posterior_mean("r", "Gamma(2, 3)")
    assert float(mean.value({"x": [1, 7, 0]})) == pytest.approx((2 + 8) / (3 + 3))
    with pytest.raises(BadInput, match="needs the given r ≤ 1"):
        counts.posterior("r", "Beta(2, 3)")
    with pytest.raises(BadInput, match="is a constant"):
        counts.posterior("r", "Beta(2, 3) + Beta(3, 2)")
    with pytest.raises(BadInput, match="needs its variable"):
        counts.expectation("Poisson(2)")
    with pytest.raises(BadInput, match="of a vector"):
        Model("Dir(a)")


def test_a_page_opens_with_one_sentence_and_explains_the_letters_that_it_brings_in():
    page = Model("Gamma(a, 1)", given=["x > 0", "a > 0"]).entropy().render()
    assert "Let a > 0 and p(x) = " in page and "ψ(z) is the derivative of ln Γ(z)" in page
    assert "Euler's constant" in EXPONENTIAL.expectation("ln x").render()
