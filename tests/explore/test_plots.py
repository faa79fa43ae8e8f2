"""What is drawn is read back from the axes, and compared with SciPy or with the definitions."""

import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest
from scipy import stats
from sympy import Symbol

from derivations import beta, explore
from derivations.explore.gallery import FIGURES, SHAPES
from symbolic import BadInput, Model

EXPONENTIAL = (r"\lambda e^{-\lambda x}", "x", ["x > 0", r"\lambda > 0"])


def model(formula, variable, given):
    return Model(formula, variable=variable, given=given)


def is_curve_of(points, reference):
    x, y = points
    return y == pytest.approx(reference.pdf(x), rel=1e-4, abs=1e-200)


@pytest.mark.parametrize("shape", [(0.01, 0.01), (0.5, 3), (1e6, 1e6), (1e6, 0.01), (1, 1e6)])
def test_extreme_betas_are_right_and_in_sight(shape, drawn):
    ax, reference = explore.plot_beta(*shape), stats.beta(*shape)
    assert is_curve_of(drawn(ax), reference)
    low, high = ax.get_xlim()
    assert reference.cdf(high) - reference.cdf(low) > 0.97
    x, y = drawn(ax)
    in_sight = x[(y > 0.01 * ax.get_ylim()[1]) & (y < ax.get_ylim()[1])]
    assert np.ptp(in_sight) > 0.1 * (high - low)


def test_mean_mode_and_interval_are_marked(drawn, key):
    ax = explore.plot_beta(10, 2)
    assert drawn(ax, "mean")[0, 0] == pytest.approx(5 / 6, abs=1e-6)
    assert drawn(ax, "mode")[:, 0] == pytest.approx([0.9, 4.2616], abs=5e-5)
    shaded = ax.collections[0].get_paths()[0].vertices[:, 0]
    assert (shaded.min(), shaded.max()) == pytest.approx(stats.beta(10, 2).interval(0.95), abs=1e-5)
    assert sorted(key(ax)) == ["95%: 0.587 to 0.977", "mean 0.833", "mode 0.9"]


def test_a_u_shape_is_unbounded_at_both_ends(key):
    assert "unbounded at 0 and 1" in key(explore.plot_beta(0.5, 0.5))


def test_a_plot_uses_the_axes_given_and_keeps_what_is_there():
    _, ax = plt.subplots()
    assert explore.plot_density("Normal(x | 0, 1)", ax=ax) is ax
    explore.plot_density("Normal(x | 20, 9)", ax=ax)
    assert ax.get_xlim()[0] < -3 and ax.get_xlim()[1] > 29 and ax.get_ylim()[1] > 0.4


def test_a_typed_model(drawn):
    ax = explore.plot_density(model(*EXPONENTIAL), {"lambda": 4})
    assert is_curve_of(drawn(ax), stats.expon(0, 0.25))
    assert drawn(ax, "mode")[:, 0] == pytest.approx([0, 4], rel=1e-5)


def test_a_total_other_than_one_is_reported(key):
    ax = explore.plot_density(model("x (1-x)", "x", ["0 < x < 1"]))
    assert "divided by its total, 0.1667" in key(ax)


def test_a_derived_posterior(drawn):
    ax = explore.plot_density(beta.posterior(), {"a": 2, "b": 2, "m": 1, "l": 0})
    assert is_curve_of(drawn(ax), stats.beta(3, 2))


def test_a_derived_posterior_with_its_sample(drawn):
    posterior = model(*EXPONENTIAL).posterior("lambda", "e^(-lambda)")
    ax = explore.plot_density(posterior, {"x": [1, 2, 3]})
    assert is_curve_of(drawn(ax), stats.gamma(4, scale=1 / 7))


@pytest.mark.parametrize(
    "source", [("Beta(2, 3)",), ((2, np.float32(3)),), ("Beta(a, b)", {Symbol("a"): 2, "b": "6/2"})]
)
def test_other_ways_to_name_a_density(source, drawn):
    assert is_curve_of(drawn(explore.plot_density(*source)), stats.beta(2, 3))


def test_a_heavy_tail_does_not_hide_the_mode(key):
    ax = explore.plot_density(model("x^(-3/2) exp(-1/(2x))", "x", ["x > 0"]))
    assert {"mode 0.33", "no mean"} <= set(key(ax)) and ax.get_xlim()[1] < 100


@pytest.mark.parametrize("n", [60, 10**6])
def test_a_long_binomial(n, drawn):
    m, height = drawn(explore.plot_binomial(n, 0.3))
    assert height == pytest.approx(stats.binom(n, 0.3).pmf(m), rel=1e-5)


def test_the_legend_hides_no_curve(drawn):
    for ax in explore.figure("destination_marginals") + explore.figure("success_rate"):
        ax.figure.draw_without_rendering()
        top = ax.transData.transform(drawn(ax).T)[:, 1].max()
        assert top < ax.get_legend().get_window_extent().y0


def test_a_discrete_tail_leaves_out_its_edge(key):
    ax = explore.plot_binomial(10, 0.25, above=4)
    assert f"P(m > 4) = {stats.binom(10, 0.25).sf(4):.5f}" in key(ax)
    assert [bar.get_center()[0] for bar in ax.containers[0]] == pytest.approx(range(5, 11))


@pytest.mark.parametrize(("heads", "tails"), [(3, 0), (0, 5), (7, 3), (250_000, 750_000)])
def test_the_log_likelihood_of_tosses(heads, tails, drawn):
    ax = explore.plot_log_likelihood([1] * heads + [0] * tails)
    x, y = drawn(ax)
    assert y == pytest.approx(heads * np.log(x) + tails * np.log1p(-x), rel=1e-9, abs=1e-9)
    assert drawn(ax, "maximum")[0, 0] == pytest.approx(heads / (heads + tails), abs=1e-6)


@pytest.mark.parametrize(
    ("source", "values", "best"),
    [
        (EXPONENTIAL, {}, 1 / 2),
        (("1/theta", "x", ["0 <= x <= theta", "theta > 0"]), {}, 3.5),
        ("Normal(x | mu, v)", {"v": 2}, 2),
        ("Normal(x | 2, v)", {}, 1.5),
    ],
)
def test_the_maximum_for_other_models(source, values, best, drawn):
    source = source if isinstance(source, str) else model(*source)
    ax = explore.plot_log_likelihood([0.5, 2, 3.5], source, values=values)
    assert drawn(ax, "maximum")[0, 0] == pytest.approx(best, rel=1e-5)
    assert np.diff(ax.get_xlim()) < 100


def test_a_likelihood_without_a_maximum(key):
    logit = model("e^(eta x) / (1 + e^eta)", "x", ["x in {0, 1}", "eta in RR"])
    assert key(explore.plot_log_likelihood([1, 1, 1], logit)) == ["no single maximum"]


def test_a_likelihood_that_only_levels_off(key):
    formula = "Gamma((v+1)/2) / (sqrt(v pi) Gamma(v/2)) (1 + x^2/v)^(-(v+1)/2)"
    student = model(formula, "x", ["x in RR", "v > 0"])
    assert key(explore.plot_log_likelihood([0.1, -0.2, 0.3], student)) == ["no single maximum"]


def test_a_likelihood_with_two_maxima(drawn):
    ax = explore.plot_log_likelihood([-5, 5], model("1/(1 + (x-c)^2)", "x", ["x, c in RR"]))
    assert drawn(ax, "maximum")[0] == pytest.approx([-(24**0.5), 24**0.5], rel=1e-5)


def test_a_flat_top_is_in_sight(key):
    laplace = model("exp(-|x - c|) / 2", "x", ["x, c in RR"])
    ax = explore.plot_log_likelihood([101, 102, 108, 109], laplace)
    assert key(ax) == ["no single maximum"]
    assert 90 < ax.get_xlim()[0] < 102 and 108 < ax.get_xlim()[1] < 120


def test_an_improper_prior(drawn):
    prior = model("r^(-1/2)", "r", ["r > 0"])
    before, _, after = explore.plot_update(prior, [1, 2], "Poisson(k | r)")
    assert before.get_ylabel() == "improper density"
    assert is_curve_of(drawn(after), stats.gamma(3.5, scale=1 / 2))


def test_categories():
    ax = explore.plot_categorical({"Paris": 0.3, "Tokyo": 0.7})
    assert [bar.get_height() for bar in ax.patches] == [0.3, 0.7]
    assert [name.get_text() for name in ax.get_xticklabels()] == ["Paris", "Tokyo"]


def test_updating_a_gaussian_mean(drawn):
    prior, _, posterior = explore.plot_update("Normal(mu | 0, 4)", [1, 2, 3], "Normal(x | mu, 1)")
    assert is_curve_of(drawn(prior), stats.norm(0, 2))
    assert is_curve_of(drawn(posterior), stats.norm(6 / 3.25, 3.25**-0.5))


def test_updating_with_a_million_tosses(drawn):
    _, likelihood, posterior = explore.plot_update("Beta(mu | 2, 2)", np.arange(10**6) % 4 == 0)
    assert is_curve_of(drawn(posterior), stats.beta(250_002, 750_002))
    x, y = drawn(likelihood)
    assert (x[y.argmax()], y.max()) == pytest.approx((0.25, 1), abs=1e-6)


def test_a_sequence_follows_the_order_of_the_data():
    ax = explore.plot_sequence("Beta(mu | 1, 2)", "HHTTT", after=[0, 2, 5])
    for line, shape in zip(ax.lines, [(1, 2), (3, 2), (3, 5)], strict=True):
        assert is_curve_of(line.get_xydata().T, stats.beta(*shape))


def test_a_sequence_for_a_typed_model():
    ax = explore.plot_sequence("Gam(lambda | 2, 1)", [0.5, 1.5], model(*EXPONENTIAL), after=[2])
    assert is_curve_of(ax.lines[0].get_xydata().T, stats.gamma(4, scale=1 / 3))


def heat_at(ax, shares):
    """The value of the pixel that is drawn at these shares."""
    x, y = ax.transProjection.transform([shares])[0]
    left, right, bottom, top = ax.images[0].get_extent()
    pixels = ax.images[0].get_array()
    row, column = (y - bottom) / (top - bottom), (x - left) / (right - left)
    return pixels[int(row * len(pixels)), int(column * len(pixels))]


@pytest.mark.parametrize("alpha", [(1, 1, 1), (5, 3, 2), (0.01, 0.5, 2), (2e6, 1e6, 3e6)])
def test_the_heat_map_shows_the_density(alpha):
    ax, reference = explore.plot_dirichlet(alpha, ["A", "B", "C"]), stats.dirichlet(alpha)
    sharp = sum(alpha) > 1e3
    for shares in [reference.mean()] if sharp else [(0.5, 0.3, 0.2), (0.25, 0.3, 0.45)]:
        assert heat_at(ax, shares) == pytest.approx(reference.pdf(shares), rel=0.06)
    assert (ax.get_tlabel(), ax.get_llabel(), ax.get_rlabel()) == ("A", "B", "C")
    assert ("close up" in ax.get_title()) == sharp


@pytest.mark.parametrize(
    "alpha", [(0.01, 0.01, 0.01), (1e6, 1, 1), (1e6, 1e6, 1), (1e6, 0.01, 1), (1e6, 1e6, 0.01)]
)
def test_the_edges_of_the_simplex(alpha):
    ax = explore.plot_dirichlet(alpha)
    heat, norm = ax.images[0].get_array().compressed(), ax.images[0].norm
    assert heat.size > 20_000 and np.isfinite(heat).all()
    assert (norm(heat) > 0.5).sum() >= 5
    ax.figure.canvas.draw()
    explore.plot_dirichlet_surface(alpha).figure.canvas.draw()


def test_each_name_stands_at_its_corner():
    ax = explore.plot_dirichlet([2, 2, 2], ["A", "B", "C"])
    ax.figure.draw_without_rendering()
    corners = (ax.transProjection + ax.transData).transform(np.eye(3))
    for k, axis in enumerate([ax.taxis, ax.laxis, ax.raxis]):
        assert np.hypot(*(corners - axis.label.get_window_extent().p0).T).argmin() == k


def test_the_surface_is_as_high_as_the_mode():
    ax = explore.plot_dirichlet_surface([4, 3, 2])
    top = stats.dirichlet([4, 3, 2]).pdf([3 / 6, 2 / 6, 1 / 6])
    assert ax.collections[0].get_clim()[1] == pytest.approx(top)


def test_names_stay_text():
    names = [r"$\nothing$", "$5 or $6", "_x"]
    for plot in (explore.plot_dirichlet, explore.plot_dirichlet_surface, explore.plot_marginals):
        np.ravel(plot([2, 2, 2], names))[0].figure.canvas.draw()


SAMPLE = np.random.default_rng(0).normal(size=60)


def test_histogram(drawn):
    x, y = drawn(explore.plot_histogram([0.1, 0.3, 0.3, 0.45], 0.1))
    assert x[::2] == pytest.approx([0.1, 0.2, 0.3, 0.4, 0.5])
    assert y[1:-1:2] == pytest.approx([2.5, 0, 5, 2.5])


@pytest.mark.parametrize("width", [0.001, 0.3, 20])
def test_gaussian_kernel(width, drawn):
    x, y = drawn(explore.plot_kernel(SAMPLE, width))
    assert y == pytest.approx(stats.norm(SAMPLE, width).pdf(x[:, None]).mean(1), abs=1e-6)
    assert np.trapezoid(y, x) == pytest.approx(1, abs=0.01)


def test_kernel_of_a_large_sample(drawn):
    sample = np.random.default_rng(1).normal(size=20_000)
    x, y = drawn(explore.plot_kernel(sample, 0.1))[:, ::50]
    assert y == pytest.approx(stats.norm(sample, 0.1).pdf(x[:, None]).mean(1), abs=1e-5)


@pytest.mark.parametrize("plot", [explore.plot_histogram, explore.plot_kernel])
def test_an_outlier_counts_but_does_not_set_the_view(plot, drawn):
    ax = plot([*SAMPLE, 5000], 0.5)
    x, y = drawn(ax)
    assert ax.get_xlim()[1] < 5 and "1 more" in ax.get_xlabel()
    assert np.trapezoid(y[x < 10], x[x < 10]) == pytest.approx(60 / 61, abs=1e-3)


def test_box_kernel(drawn):
    x, y = drawn(explore.plot_kernel(SAMPLE, 0.5, kernel="box"))
    assert y == pytest.approx((abs(x[:, None] - SAMPLE) <= 0.25).mean(1) / 0.5)


@pytest.mark.parametrize("k", [1, 5, 60])
def test_nearest_neighbours(k, drawn):
    x, y = drawn(explore.plot_neighbours(SAMPLE, k))
    assert y == pytest.approx(k / (60 * 2 * np.sort(abs(x[:, None] - SAMPLE))[:, k - 1]))


@pytest.mark.parametrize("sample", [SAMPLE, [3], [2, 2, 2]])
def test_three_estimates_at_three_settings(sample):
    axes = explore.plot_smoothing(sample, truth="Normal(x | 0, 1)")
    kinds = [ax.get_title().split()[0] for ax in axes]
    assert kinds == ["Histogram,"] * 3 + ["Gaussian"] * 3 + ["Nearest"] * 3


@pytest.mark.parametrize(
    ("plot", "arguments", "cause"),
    [
        ("plot_beta", (-1, 2), "needs a > 0"),
        ("plot_beta", ("b", 2), "a must be a number"),
        ("plot_beta", (1e-9, 2), "accurately"),
        ("plot_density", ("Beta(1, 1)", {}, None, None, None, None, (2, 3)), "meets the support"),
        ("plot_beta", (1, 2, 3), "axes"),
        ("plot_density", ("Beta(a, b)", [1, 2]), "with its symbol"),
        ("plot_update", ("Beta(p | 1, 1)", [3], "Bin(m | 5, mu)"), "no parameter p"),
        ("plot_log_likelihood", (range(20_000), "Normal(x | mu, 1)"), "Round the data"),
        ("plot_binomial", (10, 1.2), "impossible"),
        ("plot_dirichlet", ([1, 0, 1],), "alpha_2 is 0"),
        ("plot_dirichlet", ([1, 1, 1, 1],), "plot_marginals"),
        ("plot_dirichlet", ([1, 1, 1], ["a", "b"]), "names"),
        ("plot_categorical", ([0.5, 0.6],), "sum to 1.1"),
        ("plot_marginals", (3,), "list"),
        ("plot_log_likelihood", ([],), "at least one"),
        ("plot_log_likelihood", ([0, 1, 2],), "Tosses are"),
        ("plot_log_likelihood", ([1, -2], "Poisson(k | r)"), "hold -2"),
        ("plot_log_likelihood", ([1], "Normal(x | mu, v)"), "mu or v"),
        ("plot_sequence", ("Beta(mu | 1, 1)", "HT", None, None, [3]), "from 0 to 2"),
        ("plot_histogram", ([], 1), "empty"),
        ("plot_histogram", ([0, 1], 1e-9), "bins"),
        ("plot_kernel", ([1, "x"], 1), "Observation 2"),
        ("plot_kernel", ([1], 0), "above 0"),
        ("plot_neighbours", ([1, 2], 3), "from 1 to 2"),
        ("figure", ("nothing",), "binomial"),
    ],
)
def test_bad_input_is_named_and_leaves_no_empty_figure(plot, arguments, cause):
    with pytest.raises(BadInput, match=cause):
        getattr(explore, plot)(*arguments)
    assert plt.get_fignums() == []


def test_without_the_extra_the_core_works_and_a_plot_says_what_to_install():
    code = """
import sys
sys.modules.update(dict.fromkeys(["numpy", "scipy", "matplotlib", "ipywidgets", "IPython"]))
from derivations import beta, explore
print(beta.mean().latex())
explore.plot_beta(2, 2)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert r"\frac{a}" in done.stdout
    assert 'pip install ".[notebooks]"' in done.stderr.splitlines()[-1]


class TestTheFiguresOfTheCourse:
    @pytest.mark.parametrize("name", FIGURES)
    def test_axes_are_labelled(self, name):
        for ax in explore.figure(name):
            if ax.name == "rectilinear":
                assert ax.get_xlabel() and ax.get_ylabel()
            assert ax.get_title()

    def test_binomial(self):
        bars = sorted(
            (b.get_center()[0], b.get_height()) for b in explore.figure("binomial")[0].patches
        )
        assert [height for _, height in bars] == pytest.approx(stats.binom(10, 0.25).pmf(range(11)))

    @pytest.mark.parametrize(
        ("name", "shapes"),
        [
            ("beta_shapes", SHAPES.values()),
            ("success_rate", [(1, 1), (10, 2), (100, 50)]),
            ("destination_marginals", [(1, 2)] * 3 + [(2, 2), (1, 3), (1, 3)]),
        ],
    )
    def test_beta_curves(self, name, shapes, drawn):
        for ax, shape in zip(explore.figure(name), shapes, strict=True):
            assert is_curve_of(drawn(ax), stats.beta(*shape))

    def test_one_head(self, drawn):
        prior, likelihood, posterior = map(drawn, explore.figure("one_head"))
        assert is_curve_of(prior, stats.beta(2, 2)) and is_curve_of(posterior, stats.beta(3, 2))
        assert likelihood[1] == pytest.approx(likelihood[0])

    def test_ten_visits(self, drawn):
        _, likelihood, posterior = explore.figure("ten_visits")
        assert drawn(likelihood, "maximum")[0, 0] == 1
        assert drawn(posterior, "mean")[0, 0] == pytest.approx(11 / 12, abs=1e-6)

    def test_the_height_at_the_mode(self, key):
        assert {"mode 0.9", "density at 0.9: 4.2616"} <= set(key(explore.figure("success_rate")[1]))

    def test_destination_maps(self):
        alphas = (1, 1, 1), (5, 3, 2), (50, 30, 20)
        for ax, alpha in zip(explore.figure("destination_maps"), alphas, strict=True):
            height = stats.dirichlet(alpha).pdf([0.5, 0.3, 0.2])
            assert heat_at(ax, [0.5, 0.3, 0.2]) == pytest.approx(height, rel=0.02)

    def test_eight_of_ten(self, drawn, key):
        (ax,) = explore.figure("eight_of_ten")
        assert np.interp(0.7, *drawn(ax)) == pytest.approx(2.5682, abs=5e-5)
        assert {"P(μ > 0.7) = 0.68726", "density at 0.7: 2.5682"} <= set(key(ax))
