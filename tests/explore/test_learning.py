from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from derivations import beta, dirichlet
from derivations.explore import learn
from symbolic import BadInput

TRIPS = ["Paris", "Tokyo", "Paris", "Lima", "Paris"]


@pytest.mark.parametrize(
    "data",
    [
        [1, 0, 1, 1],
        (0.0, 1.0, 1.0, 1.0),
        "HTHH",
        "t h h h",
        ["Yes", "no ", " yes", "YES", "", None],
        ["Heads", "tails", "heads", "heads"],
        ["1", "0", "1", "1"],
        iter([True, False, True, True]),
        {1: 3, 0: 1},
        np.array([True, False, True, True]),
        np.array([[1], [0], [1], [1]], np.uint8),
        np.array([1, np.nan, 0, 1, 1]),
        np.ma.array([1, 0, 1, 1, 0], mask=[0, 0, 0, 0, 1]),
        pd.Series([1, 0, None, 1, 1], dtype="Int64"),
        pd.Series([True, False, None, True, True], dtype="boolean"),
        pd.Series(["y", "n", None, "y", "y"], dtype="category"),
        pd.DataFrame({"toss": list("HTHH")}),
    ],
)
def test_three_in_four_however_they_are_written(data):
    belief = learn(data, prior=(2, 3))
    assert (belief.estimate, belief.prediction) == (Fraction(3, 4), Fraction(5, 9))
    assert (belief.posterior.dist.name, belief.posterior.args) == ("beta", (5, 4))


@pytest.mark.parametrize(
    "options",
    [
        {"prior": "Beta(mu | 2, 3)"},
        {"prior": {"T": 3, "H": 2}},
        {"prior": (3, 2), "categories": ["T", "H"]},
    ],
)
def test_a_coins_prior_however_it_is_written(options):
    assert learn("HTHH", **options).posterior.args == (5, 4)


def test_many_categories_end_in_their_numbers():
    pages = repr(learn(range(8), prior=2).update([7, 7]).derivation()).replace(" ", "")
    assert "1/10,3/10)" in pages and "3,3,5)" in pages and "3/26,5/26)" in pages


def test_ten_visits_in_ten_years():
    belief = learn([1] * 10)
    assert (belief.estimate, belief.prediction) == (1, Fraction(11, 12))
    assert r"\frac{11}{12}" in belief.derivation("prediction").markdown()


def test_only_failures():
    assert learn(["no", "no"]).prediction == Fraction(1, 4)


def test_eight_of_ten():
    posterior = learn([1] * 8 + [0] * 2).posterior
    assert (posterior.pdf(0.7), posterior.sf(0.7)) == pytest.approx((2.5682, 0.68726), abs=5e-5)


def test_no_data_leave_the_prior():
    belief = learn([], prior=(1, 3))
    assert (belief.estimate, belief.prediction) == (None, Fraction(1, 4))
    assert r"\frac{1}{4}" in belief.derivation().latex()


def test_the_numbers_are_those_of_the_proved_results():
    coin = learn("HHT", prior=(0.1, 1 / 3))
    proved = beta.predictive().value({"a": Fraction(1, 10), "b": Fraction(1, 3), "m": 2, "N": 3})
    assert float(coin.prediction) == pytest.approx(float(proved), rel=1e-14)
    for j, share in enumerate(learn(TRIPS, prior=[1, 2, 3]).prediction.values(), 1):
        proved = dirichlet.predictive().value({"alpha": [1, 2, 3], "m": [1, 3, 1], "j": j})
        assert float(share) == pytest.approx(float(proved), rel=1e-14)


def test_labels():
    belief = learn(pd.Series(TRIPS))
    assert belief.estimate == {
        "Lima": Fraction(1, 5),
        "Paris": Fraction(3, 5),
        "Tokyo": Fraction(1, 5),
    }
    assert belief.posterior.alpha.tolist() == [2, 4, 2]
    assert [ax.get_xlabel() for ax in belief.plot()] == ["Lima", "Paris", "Tokyo"]


@pytest.mark.parametrize(
    "options",
    [
        {"data": ["b", "B", "a"], "categories": ["c", "b", "a"]},
        {"data": ["b", "b", "a"], "prior": {"c": 1, "b": 1, "a": 1}},
        {"data": pd.Series(pd.Categorical(["b", "b", "a"], categories=["c", "b", "a"]))},
    ],
)
def test_an_unseen_category_keeps_a_chance(options):
    belief = learn(**options)
    assert list(belief.counts.items()) == [("c", 0), ("b", 2), ("a", 1)]
    assert (belief.estimate["c"], belief.prediction["c"]) == (0, Fraction(1, 6))


def test_one_label_against_the_rest():
    assert learn(TRIPS, success="paris").posterior.args == (4, 3)
    assert learn([0, 0, 1], success=0).estimate == Fraction(2, 3)
    assert learn([0, 0], success=1).estimate == 0


def test_two_batches_give_what_one_does():
    assert learn("HH").update([0, 1]).alpha == {"H": 4, "failure": 2}
    assert learn(TRIPS[:4]).update(TRIPS[4:]).alpha == learn(TRIPS).alpha


def test_missing_values_are_counted_aloud():
    assert "Left out as missing: 2." in repr(learn([1, None, float("nan"), 0]))


@pytest.mark.parametrize("data", ["HHT", TRIPS, np.arange(10**6) % 3 == 0, np.arange(10**6) % 3])
def test_the_derivation_typesets(data, typeset):
    assert typeset(learn(data, prior=0.5).derivation().latex(standalone=True))


def test_labels_stay_text():
    shown = learn(["<b>x</b>", "$a$ | b"])._repr_markdown_()
    assert "<b>" not in shown and "$a$" not in shown and r"\|" in shown


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"data": 5}, "list"),
        ({"data": "Paris"}, "labels in a list"),
        ({"data": np.eye(3)}, "one column"),
        ({"data": [[1, 0], [0, 1]]}, "one outcome"),
        ({"data": pd.Series(TRIPS).value_counts()}, "may hold counts"),
        ({"data": [0.3, 0.7]}, "measurement"),
        ({"data": ["Paris"]}, "Only 'Paris'"),
        ({"data": ["a", "A", "b"]}, "one category"),
        ({"data": {"H": -1}}, "whole number"),
        ({"data": TRIPS, "success": "Pariss"}, "not among"),
        ({"data": TRIPS, "categories": ["Paris", "Tokyo"]}, "'Lima' is not one"),
        ({"data": TRIPS, "prior": (1, 2)}, "one for each"),
        ({"data": [1], "prior": 0}, "above 0"),
        ({"data": range(20_000)}, "different labels"),
    ],
)
def test_bad_data(options, cause):
    with pytest.raises(BadInput, match=cause):
        learn(**options)
