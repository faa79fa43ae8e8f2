"""A coin to toss, while the posterior and the prediction follow."""

from itertools import pairwise
from typing import Any

import ipywidgets
import numpy as np

from derivations import beta
from derivations.explore import style
from derivations.explore.curves import crown, plot_density
from derivations.explore.laws import distribution, named, number
from derivations.explore.learning import learn
from derivations.explore.panels import Panel, Picture, Typeset, button
from symbolic.present import Page, render
from symbolic.present.instance import Instance
from symbolic.present.tidy import decimal
from symbolic.syntax import read_label
from symbolic.terms.densities import written_out
from symbolic.terms.nodes import And, Call, Sym, Term, lift, rel
from symbolic.terms.outcomes import BadInput


class Coin(Panel):
    """`belief` is what the tosses so far have taught."""

    def __init__(self, prior: Any, bias: float | None, seed: int | None) -> None:
        self.random = np.random.default_rng(seed)
        self.bias = self.random.uniform(0.1, 0.9) if bias is None else number(bias, "bias")
        if not 0 <= self.bias <= 1:
            raise BadInput(f"The bias is a probability, from 0 to 1, not {bias}.")
        self.start = learn({"H": 0, "T": 0}, prior)
        self.picture, self.formulas = Picture(), Typeset()
        actions = {
            "Toss": lambda: self.toss(1),
            "Toss 10": lambda: self.toss(10),
            "Toss 100": lambda: self.toss(100),
            "Add a head": lambda: self.observe_tosses(1, 0),
            "Add a tail": lambda: self.observe_tosses(0, 1),
            "Start again": self.restart,
        }
        self.buttons = {words: button(words, action) for words, action in actions.items()}
        super().__init__([ipywidgets.HBox([*self.buttons.values()]), self.picture, self.formulas])
        self.restart()

    def restart(self) -> None:
        self.belief = self.start
        self.observe_tosses(0, 0)

    def toss(self, times: int = 1) -> None:
        heads = int(self.random.binomial(times, self.bias))
        self.observe_tosses(heads, times - heads)

    def observe_tosses(self, heads: int, tails: int) -> None:
        self.belief = self.belief.update({"H": heads, "T": tails})
        a, b = self.belief.alpha.values()
        law = distribution(named("Beta", "mu", a=a, b=b))
        ax = plot_density(law, ax=self.picture.wipe())
        (mean,) = (line for line in ax.lines if line.get_gid() == "mean")
        mean.set_label(mean.get_label().replace("mean", "prediction"))
        if (estimate := self.belief.estimate) is not None:
            mark = {"color": style.GREEN, "linestyle": ":", "linewidth": 3, "gid": "estimate"}
            ax.axvline(float(estimate), label=f"max. likelihood {float(estimate):.3g}", **mark)
            low, high = ax.get_xlim()
            slack = 0.01 * (high - low)
            ax.set_xlim(min(low, float(estimate) - slack), max(high, float(estimate) + slack))
        crown(ax, law)
        self.picture.refresh()
        self.formulas.show(self._formulas())

    def _formulas(self) -> str:
        heads, tails = self.belief.counts.values()
        a, b = map(decimal, self.belief.prior.values())
        instance = Instance({"a": a, "b": b, "m": lift(heads), "l": lift(tails)})
        posterior, prediction = beta.posterior().term, beta.predictive().term
        density = instance(posterior)
        assert isinstance(density, Call)
        formula = Instance(dict(zip("ab", density.args[1:], strict=True)))(_FORMULA)
        lines = [
            ("Heads: ", _equal(Sym("m"), heads), ". Tails: ", _equal(Sym("l"), tails), "."),
            ("Posterior: ", _equal(posterior, density, formula)),
            (
                "Prediction: ",
                _equal(read_label("p(x = 1 | D)"), prediction, self.belief.prediction),
            ),
        ]
        if heads + tails:
            ratio = Sym("m") / (Sym("m") + Sym("l"))
            lines.append(
                ("Maximum likelihood: ", _equal(Sym("mu_ML"), ratio, self.belief.estimate))
            )
        return render([Page("", "", blocks=tuple(lines))], "markdown")

    def still(self) -> dict[str, Any]:
        return self.picture.still()


_FORMULA = written_out(Call("Beta", (Sym("mu"), Sym("a"), Sym("b"))))


def _equal(*sides: Any) -> Term:
    return And(tuple(rel(left, "=", right) for left, right in pairwise(sides)))


def coin(prior: Any = (2, 2), bias: float | None = None, seed: int | None = None) -> Coin:
    """Without a `bias`, the coin has a secret one, which `.bias` gives away."""
    return Coin(prior, bias, seed)
