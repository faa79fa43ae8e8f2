"""Callbacks are called directly: in a notebook, one that raises would go unnoticed."""

from fractions import Fraction

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from scipy import stats

from derivations import bernoulli, beta, explore
from derivations.exercises import load_sheet
from derivations.explore import studying
from derivations.explore.learning import learn
from symbolic import BadInput, Model, check, check_working


def squeezed(markdown):
    return "".join(markdown.split())


def test_beta_sliders_redraw_at_every_stop(drawn):
    widget = explore.beta_sliders(2, 3)
    for _, a in widget.sliders["a"].options[::3]:
        before = widget.picture.value
        widget.sliders["a"].value = a
        x, y = drawn(widget.picture.ax)
        assert y == pytest.approx(stats.beta(a, 3).pdf(x), rel=1e-4, abs=1e-200)
        assert widget.picture.value != before
    assert len(widget.picture.ax.lines) == 3


def test_a_redrawn_picture_is_the_one_drawn_afresh():
    for make, name, start, end in [
        (explore.beta_sliders, "a", 0.01, 1000),
        (lambda a: explore.dirichlet_sliders([a, 2, 2]), "alpha_1", 1000, 0.5),
        (lambda a: explore.dirichlet_sliders([a, 2, 2]), "alpha_1", 0.5, 5),
    ]:
        moved = make(start)
        moved.sliders[name].value = end
        assert moved.picture.value == make(end).picture.value


def test_dirichlet_sliders():
    widget = explore.dirichlet_sliders({"x": 2, "y": 2, "z": 2})
    widget.sliders["alpha_2"].value = 5
    top = stats.dirichlet([2, 5, 2]).pdf([1 / 6, 4 / 6, 1 / 6])
    assert widget.picture.ax.images[0].get_array().max() == pytest.approx(top, rel=1e-3)
    assert widget.picture.ax.get_llabel() == "y"


def test_sliders_for_a_count_move_in_whole_steps():
    widget = explore.sliders("Bin(m | N, mu)", {"N": (1, 8), "mu": (0, 1)})
    widget.sliders["N"].value += widget.sliders["N"].step
    heights = sorted(bar.get_height() for bar in widget.picture.ax.patches)
    assert heights == pytest.approx(sorted(stats.binom(5, 0.5).pmf(range(6))))


def test_an_impossible_setting_is_explained_and_can_be_left(drawn):
    flat = Model("1/(b-a)", variable="x", given=["a < x < b"])
    widget = explore.sliders(flat, {"a": (0, 0, 3), "b": (0, 1, 3)})
    widget.sliders["a"].value = 2
    assert "impossible" in widget.message.markdown
    assert widget.picture.layout.visibility == "hidden"
    widget.sliders["b"].value = 3
    assert (widget.message.markdown, widget.picture.layout.visibility) == ("", "visible")
    assert drawn(widget.picture.ax)[0, [0, -1]] == pytest.approx([2, 3], abs=1e-6)


def test_the_axis_holds_still_while_the_curve_moves():
    widget = explore.sliders("Normal(x | 0, sigma^2)", {"sigma": (0.01, 2, 4)})
    limits = widget.picture.ax.get_xlim()
    widget.sliders["sigma"].value = 1
    assert widget.picture.ax.get_xlim() == limits
    widget.sliders["sigma"].value = 0.01
    assert np.ptp(widget.picture.ax.get_xlim()) < 0.1


@pytest.mark.parametrize("estimate", ["histogram", "kernel", "neighbours"])
def test_the_smoothing_slider(estimate, drawn):
    sample = np.random.default_rng(0).normal(size=40)
    widget = explore.smoothing_slider(sample, estimate, truth="Normal(0, 1)")
    (slider,) = widget.sliders.values()
    for _, stop in slider.options[:1] + slider.options[-1:]:
        slider.value = stop
        afresh = getattr(explore, f"plot_{estimate}")(sample, stop)
        assert drawn(widget.picture.ax) == pytest.approx(drawn(afresh))


def test_the_coin(click, drawn):
    coin = explore.coin(prior=(2, 2))
    assert "ML" not in coin.formulas.markdown
    for _ in range(3):
        click(coin.buttons["Add a head"])
    x, y = drawn(coin.picture.ax)
    assert y == pytest.approx(stats.beta(5, 2).pdf(x), rel=1e-4)
    assert drawn(coin.picture.ax, "mean")[0, 0] == pytest.approx(5 / 7)
    assert drawn(coin.picture.ax, "estimate")[0, 0] == 1
    for formula in (r"\mid5,2)", r"\mu^{4}", r"\frac{5}{7}", r"\frac{m}{m+l}=1"):
        assert formula in squeezed(coin.formulas.markdown).replace("^4", "^{4}")
    click(coin.buttons["Start again"])
    assert coin.belief.prediction == Fraction(1, 2)


def test_the_coins_formula_keeps_a_third_exact():
    assert r"\mid\frac{1}{3}" in squeezed(explore.coin(prior=1 / 3).formulas.markdown)


def test_tosses_follow_the_bias(click):
    coin = explore.coin(prior=0.5, bias=0.2, seed=0)
    for words in ["Toss", "Toss 10", "Add a tail", *["Toss 100"] * 10]:
        click(coin.buttons[words])
    assert coin.belief.size == 1012
    assert coin.belief.estimate == pytest.approx(0.2, abs=0.04)


def test_a_derivation_is_revealed_a_step_at_a_time(click):
    derivation = beta.variance()
    widget = explore.reveal("beta.variance")
    pages = [widget.text.markdown]
    while not widget.buttons["Next step"].disabled:
        click(widget.buttons["Next step"])
        pages.append(widget.text.markdown)
    assert len(set(pages)) == len(derivation.steps) + 1
    assert r"\Gamma" not in pages[0] and r"\Gamma" in pages[1]
    assert "take away" not in pages[2]
    assert pages[-1] == derivation.markdown()
    click(widget.buttons["Back"])
    assert widget.text.markdown == pages[-2]
    click(widget.buttons["Show all"])
    assert widget.text.markdown == pages[-1]


@pytest.fixture
def box(monkeypatch):
    monkeypatch.setattr(studying, "REACTION_SECONDS", 0)
    return explore.answer_box(load_sheet("beta")["mean"])


def test_an_answer_is_read_as_it_is_typed(box):
    box.field.value = "a/(a+"
    assert "Not a whole formula" in box.reply.markdown
    box.field.value = "a/a+b"
    assert r"\frac{a}{a}+b" in squeezed(box.reply.markdown)
    assert box.mark is None


@pytest.mark.parametrize(
    ("answer", "words"),
    [("1 - b/(a+b)", "Right"), ("a/b", "Wrong"), ("a/(", "No verdict"), ("", "No answer")],
)
def test_an_answer_gets_its_verdict(box, click, answer, words):
    box.field.value = answer
    click(box.buttons["Check"])
    assert words in box.reply.markdown
    box.field.value = "a"
    assert words not in box.reply.markdown


def test_keystrokes_that_enter_overtook_are_marked_too(box, monkeypatch):
    monkeypatch.setattr(studying, "REACTION_SECONDS", np.inf)
    box.field.value = "a/(a"
    box._entered(box.field, {"event": "submit"}, [])
    box.field.value = "a/(a+b)"
    assert box.mark.correct and "Right" in box.reply.markdown


def test_an_answer_stays_text(box, click):
    box.field.value = "<img src=x> [a](b)"
    click(box.buttons["Check"])
    assert "<img" not in box.reply.markdown


def test_hints_come_before_the_solution(box, click):
    for taken in range(len(box.exercise.hints)):
        assert box.buttons["Solution"].disabled
        click(box.buttons["Hint"])
        assert box.help.markdown.count("Hint") == taken + 1
    assert box.buttons["Hint"].disabled
    assert r"\frac{a}{a+b}" not in squeezed(box.question.markdown + box.help.markdown)
    click(box.buttons["Solution"])
    assert r"\frac{a}{a+b}" in squeezed(box.help.markdown)


def test_an_exercise_that_asks_for_working(click):
    box = explore.answer_box(load_sheet("binomial")["second-moment"])
    box.field.value = "E[m^2] = N mu (1-mu) + (N mu)^2\n= N mu + N (N-1) mu^2"
    click(box.buttons["Check"])
    assert box.mark.correct


def test_the_check_cell_marks_each_line_and_runs_nothing():
    shell = InteractiveShell.instance()
    try:
        shell.run_line_magic("load_ext", "derivations.explore")
        shell.user_ns["N"] = -5
        cell = "(m+1)^2 = m^2 + 1\n= 1 + m^2"
        working = shell.run_cell_magic(
            "check", r"m \in \{0, \ldots, {N}\},\; N in NN; N > 2;", cell
        )
    finally:
        InteractiveShell.clear_instance()
    assert [link.correct for link in working.links] == [False, True]
    assert working._repr_markdown_().count("[wrong]") == 1


@pytest.mark.parametrize(
    "make",
    [
        bernoulli.mean,
        lambda: check("a/b", "a b^-1", given=["a > 0", "b > 0"]),
        lambda: check_working("2 (x+1) = 2x + 2"),
        lambda: Model("2 x", variable="x", given=["0 < x < 1"]),
        lambda: load_sheet("beta")["mean"],
        lambda: learn(np.ones(3)).derivation("prediction"),
    ],
)
def test_what_ends_a_cell_is_typeset(make):
    assert "$" in make()._repr_markdown_()


@pytest.mark.parametrize(
    ("widget", "arguments", "cause"),
    [
        ("beta_sliders", (0, 1), "needs a > 0"),
        ("dirichlet_sliders", ([1, 1],), "triangle"),
        ("sliders", ("Beta(mu | a, 1)", {"a": 3}), "range"),
        ("sliders", ("Beta(mu | a, 1)", {"a": (3, 1)}), "rise"),
        ("smoothing_slider", ([1, 2], "spline"), "histogram or"),
        ("coin", (1, 1.5), "probability"),
        ("reveal", (3,), "derivation"),
        ("answer_box", ("mean",), "one exercise"),
    ],
)
def test_bad_input(widget, arguments, cause):
    with pytest.raises(BadInput, match=cause):
        getattr(explore, widget)(*arguments)
