import pytest

from symbolic.numeric import Budget, examine, points, witness
from symbolic.syntax import read, read_givens


def sample(*texts):
    return list(points(read_givens(texts)[0]))


def finding(statement, *texts, **options):
    givens, scope = read_givens(texts, alongside=[statement])
    return examine(read(statement, scope), givens, **options)


def test_points_satisfy_the_givens_and_visit_the_edges():
    found = sample("N in NN", "m in {0..N}", "l = N - m", "0 <= mu <= 1")
    assert all(0 <= p["m"] <= p["N"] == p["m"] + p["l"] and 0 <= p["mu"] <= 1 for p in found)
    for name, edge in ("m", 0), ("l", 0), ("N", 1), ("mu", 0), ("mu", 1):
        assert edge in [p[name] for p in found]


def test_points_reach_both_signs_and_the_stated_extremes():
    found = [p["x"] for p in sample("x in R")]
    sizes = [abs(x) for x in found if x]
    assert min(found) < 0 < max(found)
    assert min(sizes) * 10**9 <= 1 and max(sizes) >= 10**9


def test_vectors_meet_their_totals_at_every_length():
    found = sample("K in NN", "mu in Simplex(K)", "N in NN", "m in Counts(K, N)")
    assert all(sum(p["mu"]) == 1 and sum(p["m"]) == p["N"] for p in found)
    assert {1, 2, 3, 4} < {len(p["mu"]) for p in found}


def test_contradictory_givens_have_no_witness():
    assert witness(read_givens(["a > b", "b > a"])[0]) is None


@pytest.mark.parametrize(
    ("statement", "status"),
    [
        ("Gamma(2a) = 2^(2a-1) Gamma(a) Gamma(a+1/2)/sqrt(pi)", "tested"),
        ("int_0^oo x^(a-1) e^(-x) dx = Gamma(a)", "tested"),
        ("ln(a) <= a - 1", "tested"),
        ("ln(a) < a - 1", "refuted"),
        ("a = a + e^(-1000)", "refuted"),
        ("a = min(a, 10^15)", "refuted"),
        ("a = a + max(0, 10^-6 - (a - 12)^2)", "refuted"),
        ("a = a + e^(-10^9)", "undecided"),
        ("a = a + " + " + ".join(f"|a-{k}| - |{k}-a|" for k in range(21)), "undecided"),
    ],
    ids=range(9),
)
def test_statements(statement, status):
    assert finding(statement, "a > 0").status == status


def test_an_irrational_solution_of_a_given_refutes_no_consequence():
    given = "-N/s + sum_(n=1)^N (x_n - mu)^2/s^3 = 0"
    assert finding("N s^2 = sum_(n=1)^N (x_n - mu)^2", "s > 0", given).status == "tested"


def test_a_spent_budget_decides_nothing():
    assert finding("a = a + 1", "a > 0", budget=Budget(0)).status == "undecided"
