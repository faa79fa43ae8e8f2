"""What the normal form and the signs decide, and what they must leave alone."""

import threading

import pytest

from symbolic.kernel import Exhausted, Facts, Refusal, Theorem, limited
from symbolic.kernel.rules import Algebra
from symbolic.proof import prove
from symbolic.syntax import plain, read, read_givens

SIMPLEX = "K in NN; mu_k >= 0; sum_(k=1)^K mu_k = 1; j in {1..K}"


def stated(statement, givens):
    terms, scope = read_givens(filter(None, givens.split("; ")), alongside=[statement])
    return read(statement, scope), terms


@pytest.mark.parametrize(
    ("statement", "givens"),
    [
        ("Gamma(a+2)/Gamma(a) = a (a+1)", "a > 0"),
        ("binom(N, m) = binom(N, N-m)", "N in N_0; m in {0..N}"),
        ("ln(a b^2) = ln a + 2 ln b", "a > 0; b > 0"),
        ("sqrt(x^2) = -x", "x < 0"),
        ("x^0 = 1", ""),
        ("erf(x) + arctan(y) < 1 + pi/2", ""),
        ("(101-k)!/(100-k)! = 101 - k", "k in {1..100}"),
        ("sum_(k=1)^100 k^2 = 338350", ""),
        ("mu^m mu^l = mu^N", "mu >= 0; m >= 0; l >= 0; N = m + l"),
        ("sum_(k=1)^N (x_k + 1) = sum_(k=1)^N x_k + N", "N in N_0"),
        ("sum_(k=1)^K [k = j] mu_k = mu_j", SIMPLEX),
        ("mu_j <= 1", SIMPLEX),
        ("prod_(k=1)^K (mu_k t^[k = j])^2 = t^2 prod_(k=1)^K mu_k^2", SIMPLEX + "; t > 0"),
        ("a b > 1", "a > 1; b > 1"),
        ("x^2 - x + 1 > 0", ""),
        ("m >= 1", "m in Z; m > 0"),
        ("e^x - 1 != 0", "x > 0"),
        ("ln x < m", "0 < x < e^m"),
        ("u != 0", "c > 0; 1/c < u < 1 + 1/c"),
        ("sin(x) > 0", "0 < x < pi"),
        ("sin(x)^2 cos(x) + cos(x)^3 = cos(x)", ""),
        ("cos(x + pi) = -cos(-x)", ""),
        ("sin(5 pi/6) + arctan(-1) = 1/2 - pi/4", ""),
        ("sqrt((a - 10^11)^2) = a - 10^11", "a > 10^12"),
        ("d/dx (x^a) = a x^(a-1)", "x > 0"),
        ("abs(x) + x >= 0", ""),
    ],
)
def test_it_is_proved(statement, givens):
    goal, terms = stated(statement, givens)
    assert prove(goal, terms).statement == goal


@pytest.mark.parametrize(
    ("statement", "givens"),
    [
        ("x/x = 1", "x >= 0"),
        ("0^x = 0", "x >= 0"),
        ("x^a x^(-a) = 1", "x >= 0; a > 0"),
        ("x^a > 0", "x >= 0; a >= 0"),
        ("sqrt(x^2) = x", ""),
        ("(x^2)^(1/2) = x", "x != 0"),
        ("sqrt(x y) = sqrt(x) sqrt(y)", "x y > 0"),
        ("ln(x^2) = 2 ln x", "x != 0"),
        ("(-1)^x = (-1)^x", ""),
        ("Gamma(a+1) = a Gamma(a)", "a > -1"),
        ("sum_(k=1)^N 1 = N", "N in Z"),
        ("sum_(k=1)^N 1 > 0", "N in N_0"),
        ("sum_(k=1)^(N+1) k = sum_(k=1)^N k + N + 1", "N in Z"),
        ("sum_(k=1)^N [k = j] = 1", "N in NN; j in NN"),
        ("sum_(k=1)^N k x_k = k sum_(k=1)^N x_k", "N in NN"),
        ("prod_(k=1)^N 0 = 0", "N in N_0"),
        ("sum_(k=4)^N Gamma(-1) k = 1", "N in {0..2}"),
        ("int_0^1 1/x dx - int_0^1 1/x dx = 0", ""),
        ("0 * int_1^oo 1/x dx = 0", ""),
        ("(int_0^oo 1 dx) / (int_0^oo 1 dx) = 1", ""),
        ("1 / (int_0^oo 1 dx) > 0", ""),
        ("(sum_(k=1)^oo 1/k)^0 = 1", ""),
        ("sum_(k=1)^oo 1/k > 0", ""),
        ("d/dx abs(x) = sign(x)", ""),
        ("d/dx sqrt(x) >= 0", "x >= 0"),
        ("d/dx y = 0", "y = x^2"),
        ("sin(x) > 0", "0 <= x < pi"),
        ("arcsin(-x) = -arcsin(x)", ""),
        ("m >= 1", "m > 0"),
        ("1 = 2", "x > 1; x < 0"),
        ("1 = 2", "m in Z; 0 < m < 1"),
    ],
)
def test_it_is_refused(statement, givens):
    with pytest.raises(Refusal):
        prove(*stated(statement, givens))


def test_a_refusal_names_the_missing_fact():
    with pytest.raises(Refusal) as refused:
        prove(*stated("ln(a b) = ln a + ln b", "a > 0"))
    assert plain(refused.value.missing) == "a b > 0"


def test_an_answer_does_not_depend_on_the_earlier_questions():
    facts = Facts(stated("x", "x > 0")[1])
    assert facts.holds(read("exp(x) - 1 > 0"))
    assert facts.holds(read("e^x - 1 != 0"))


@pytest.mark.parametrize(
    "statement", ["(a+b+c+d)^1000 = 1", "(10^9)! = 1", "9^9^9^9 = 1", "d^9/dN^9 Gamma(N)^N = 1"]
)
def test_what_is_too_large_is_refused(statement):
    goal, givens = stated(statement, "N > 0")
    with pytest.raises(Refusal, match="too large"):
        Theorem(givens, Algebra(goal))


def test_a_limit_binds_its_own_thread_alone():
    goal, givens = stated("(p + q)^3 > p^3", "p > 0; q > 0")
    elsewhere = []
    with limited(work=1):
        worker = threading.Thread(target=lambda: elsewhere.append(prove(goal, givens)))
        worker.start(), worker.join()
        with pytest.raises(Exhausted):
            prove(goal, givens)
    assert elsewhere[0].statement == prove(goal, givens).statement
