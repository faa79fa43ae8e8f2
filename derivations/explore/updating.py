"""What data do to a belief: the likelihood, and the way from prior to posterior."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib import colormaps

from derivations.explore import style
from derivations.explore.curves import abscissae, draw
from derivations.explore.distributions import Distribution
from derivations.explore.laws import Law, named
from derivations.explore.logs import Array, value
from derivations.explore.outcomes import measurements, tosses
from derivations.explore.style import Axes, rounded
from symbolic.syntax import plain, symbol_name
from symbolic.terms.nodes import Call, Sym
from symbolic.terms.outcomes import BadInput

Given = Mapping[str, Any] | None
MOST_STAGES = 12


def plot_log_likelihood(
    data: Any,
    model: Any = None,
    parameter: str | None = None,
    values: Given = None,
    ax: Axes = None,
) -> Axes:
    """The log-likelihood of a sample, with its maximum. Without a model, the data are tosses."""
    law, sample = _observed(model, data, "mu")
    if not sample.size:
        raise BadInput("A log-likelihood needs at least one observation.")
    likelihood = law.likelihood(sample, parameter, values)
    knots, log = likelihood.grid
    best = [mode for mode in likelihood.modes if np.isfinite(mode)][-1:]
    # Where the curve only levels off, as with no maximum, its far reaches tell nothing.
    centre = best[0] if best else 0
    near = knots[(log > log.max() - 8) & (abs(knots - centre) < 10 * (1 + abs(centre)))]
    view = likelihood.framed(*(near[[0, -1]] if near.size else (-10, 10)))
    x, name = abscissae(likelihood, view), style.symbol(likelihood.variable)
    y = likelihood.log(x)
    (ax,) = style.panels(ax)
    ax.plot(x, y, color=style.BLUE, gid="curve")
    top = float(y.max())
    if best and not likelihood.poles:
        words = f"maximum at {name} = {rounded(best[0], view[1] - view[0])}"
        ax.plot(best, [top], "o", color=style.VERMILION, label=words, clip_on=False, gid="maximum")
        ax.axvline(best[0], color=style.VERMILION, linestyle=":")
    else:
        ax.plot([], [], " ", label="no maximum")
    depth = max(top - np.quantile(np.interp(np.linspace(*view), x, y), 0.06, method="higher"), 1)
    depth = depth if np.isfinite(depth) else 10
    ax.set(xlim=view, ylim=(top - depth, top + 0.1 * depth))
    style.label(ax, name, "log-likelihood", f"{plain(law.term)}, {_many(sample.size)}")
    style.legend(ax, "lower center")
    return ax


def plot_update(
    prior: Any, data: Any, model: Any = None, values: Given = None, axes: Any = None
) -> list[Axes]:
    """Prior, likelihood and posterior side by side. Without a model, the data are tosses."""
    bayes = _Bayes(prior, data, model, values)
    before, after = bayes.after(0), bayes.after(bayes.sample.size)
    likelihood = bayes.likelihood(bayes.sample.size)
    axes, name = style.panels(axes, 3), style.symbol(before.variable)
    wide, close = before.view(), after.view()
    if 20 * (close[1] - close[0]) > (both := max(*wide, *close) - min(*wide, *close)) > 0:
        wide = close = min(*wide, *close), min(*wide, *close) + both
    draw(axes[0], before, wide, style.GREEN)
    style.label(axes[0], name, "density", f"Prior {before.name}")
    # A likelihood is no density, and for a large sample it is too small for a float.
    likelihood = replace(likelihood, support=before.support)
    log = likelihood.log(abscissae(likelihood, close))
    scaled = abs(log.max()) > 9
    draw(axes[1], likelihood, close, style.ORANGE, heights=np.exp(log - scaled * log.max()))
    height = "relative likelihood" if scaled else "likelihood"
    style.label(axes[1], name, height, f"Likelihood of {bayes.told(bayes.sample.size)}")
    draw(axes[2], after, close)
    style.label(axes[2], name, "density", f"Posterior {after.name}")
    return axes


def plot_sequence(
    prior: Any,
    data: Any,
    model: Any = None,
    values: Given = None,
    after: Iterable[int] | None = None,
    ax: Axes = None,
) -> Axes:
    """The posterior `after` each of several numbers of observations, on one pair of axes."""
    bayes = _Bayes(prior, data, model, values)
    size = bayes.sample.size
    stages = sorted({0, *np.geomspace(1, size or 1, 4).round().clip(0, size).astype(int)})
    stages = stages if after is None else sorted(set(after))
    if not 0 < len(stages) <= MOST_STAGES or any(n not in range(size + 1) for n in stages):
        raise BadInput(f"`after` needs 1 to {MOST_STAGES} whole numbers from 0 to {size}.")
    laws = [bayes.after(int(n)) for n in stages]
    lows, highs = zip(*(law.view() for law in laws), strict=True)
    (ax,) = style.panels(ax)
    shades = colormaps[style.HEAT](np.linspace(0.8, 0, len(laws)))
    for place, (n, law) in enumerate(zip(stages, laws, strict=True)):
        draw(ax, law, (min(lows), max(highs)), shades[place])
        dashes = ("-", "--", "-.", ":")[(len(laws) - 1 - place) % 4]
        ax.lines[-1].set(linestyle=dashes, label=f"after {n:,}: {law.name}".removesuffix(": "))
    style.label(ax, style.symbol(laws[0].variable), "density", "The posterior as the data arrive")
    style.legend(ax)
    return ax


def _many(count: int, thing: str = "observation") -> str:
    return f"{count:,} {thing}" + "s" * (count != 1)


def _observed(model: Any, data: Any, parameter: str) -> tuple[Law, Array]:
    if model is None:
        outcome = Sym("y" if parameter == "x" else "x")
        return Law.of(Call("Bern", (outcome, Sym(parameter)))), tosses(data)
    return Law.of(model), measurements(data)


class _Bayes:
    """A prior, and a sample whose first observations update it."""

    def __init__(self, prior: Any, data: Any, model: Any, values: Given) -> None:
        self.belief, self.is_coin = Law.of(prior), model is None
        self.model, self.sample = _observed(model, data, self.belief.variable)
        given = {symbol_name(name): x for name, x in (values or {}).items()}
        own = self.belief.term.free.union(*(c.free for c in self.belief.conditions))
        self.known = self.belief.known({name: x for name, x in given.items() if name in own})
        self.values = {n: x for n, x in given.items() if n not in own or n in self.model.term.free}
        self.prior = self.belief.distribution(self.known)
        if self.prior.support.discrete:
            raise BadInput(f"The prior {self.prior.name} must be a density, not a mass function.")

    def likelihood(self, count: int) -> Distribution:
        return self.model.likelihood(self.sample[:count], self.belief.variable, self.values)

    def told(self, count: int) -> str:
        heads = int(self.sample[:count].sum()) if self.is_coin else 0
        tossed = f"{_many(heads, 'head')}, {_many(count - heads, 'tail')}"
        return tossed if self.is_coin else _many(count)

    def after(self, count: int) -> Distribution:
        if not count:
            return self.prior
        match self.belief.term:
            case Call("Beta", (_, a, b)) if self.is_coin:
                heads = int(self.sample[:count].sum())
                first, second = float(value(a, self.known)), float(value(b, self.known))
                term = named("Beta", self.prior.variable, a=first + heads, b=second + count - heads)
                return Law.of(term).distribution()
        likelihood = self.likelihood(count)
        return replace(self.prior, formula=lambda x: self.prior.log(x) + likelihood.log(x), name="")
