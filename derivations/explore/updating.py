"""What data do to a belief: the likelihood, and the way from prior to posterior."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib import colormaps

from derivations.explore import style
from derivations.explore.curves import abscissae, crown, draw, interval, mark
from derivations.explore.distributions import Distribution
from derivations.explore.laws import Law, by_symbol, named
from derivations.explore.logs import Array, value
from derivations.explore.outcomes import measurements, tosses
from derivations.explore.style import Axes, places
from derivations.explore.supports import FARTHEST, LARGEST
from symbolic.syntax import plain
from symbolic.terms.nodes import Call, Sym
from symbolic.terms.outcomes import BadInput

Given = Mapping[str, Any] | None
View = tuple[float, float]
MOST_STAGES = 12
UNNAMED = "The posterior"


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
    best, view = _summit(likelihood, sample.size)
    x, name = abscissae(likelihood, view), style.symbol(likelihood.variable)
    y = likelihood.log(x)
    (ax,) = style.panels(ax)
    ax.plot(x, y, color=style.BLUE, gid="curve")
    top = float(y.max())
    if best:
        words = f"maximum at {name} = {places(best, view)}"
        look = {"color": style.VERMILION, "clip_on": False, "gid": "maximum"}
        ax.plot(best, [top] * len(best), "o", label=words, **look)
        ax.vlines(best, 0.15, 0.9, style.VERMILION, ":", transform=ax.get_xaxis_transform())
    else:
        ax.plot([], [], " ", label="no single maximum")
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
    close = after.view()
    wide = before.view() if before.is_proper else close
    both = min(*wide, *close), max(*wide, *close)
    if 20 * np.ptp(close) > np.ptp(both):  # or the posterior would be a mere spike
        wide = close = both
    axes = style.panels(axes, 3)
    _draw_belief(axes[0], before, wide, style.GREEN, "Prior")
    _draw_likelihood(axes[1], replace(likelihood, support=before.support), close, bayes)
    _draw_belief(axes[2], after, close, style.BLUE, "Posterior")
    low, high = sorted(ax.get_ylim()[1] for ax in axes[::2])
    if high < 3 * low and not before.poles + after.poles:  # one scale, if it suits both
        for ax in axes[::2]:
            ax.set_ylim(top=high)
    return axes


def _draw_belief(ax: Axes, law: Distribution, view: View, colour: str, role: str) -> None:
    name, title = style.symbol(law.variable), f"{role} {law.name}".removesuffix(f" {UNNAMED}")
    if law.is_proper:
        draw(ax, law, view, colour, interval(law, 0.95, view))
        mark(ax, law)
        crown(ax, law)
    else:
        _draw_any(ax, law, view, colour)
    style.label(ax, name, "density" if law.is_proper else "improper density", title)


def _draw_likelihood(ax: Axes, likelihood: Distribution, view: View, bayes: "_Bayes") -> None:
    """It is no density, and for a large sample it is too small for a float."""
    log = likelihood.log(abscissae(likelihood, view))
    scaled, name = abs(log.max()) > 9, style.symbol(likelihood.variable)
    heights = np.exp(log - scaled * log.max())
    draw(ax, likelihood, view, style.ORANGE, heights=heights)
    if best := _summit(likelihood, bayes.sample.size)[0]:
        words = f"maximum at {places(best, view)}"
        shown = [x for x in best if view[0] <= x <= view[1]]
        look = {"color": "black", "markersize": 5, "clip_on": False, "gid": "maximum"}
        ax.plot(shown, [heights.max()] * len(shown), "o", label=words, **look)
        ax.set_ylim(top=ax.get_ylim()[1] / style.room_for_legend(ax))
        style.legend(ax, "upper left" if best[0] > np.mean(view) else "upper right")
    height = "relative likelihood" if scaled else "likelihood"
    style.label(ax, name, height, f"Likelihood of {bayes.told()}")


def plot_sequence(
    prior: Any,
    data: Any,
    model: Any = None,
    values: Given = None,
    after: Sequence[int] | None = None,
    ax: Axes = None,
) -> Axes:
    """The posterior `after` each of several numbers of observations, on one pair of axes."""
    bayes = _Bayes(prior, data, model, values)
    size = bayes.sample.size
    stages = sorted({0, *np.geomspace(1, size or 1, 4).round().clip(0, size).astype(int)})
    stages = stages if after is None else sorted(set(np.ravel(after).tolist()))
    if not 0 < len(stages) <= MOST_STAGES or any(n not in range(size + 1) for n in stages):
        raise BadInput(f"`after` needs 1 to {MOST_STAGES} whole numbers from 0 to {size}.")
    laws = [bayes.after(int(n)) for n in stages]
    lows, highs = zip(
        *(law.view() for law in laws if law.is_proper or law is laws[-1]), strict=True
    )
    (ax,) = style.panels(ax)
    shades = colormaps[style.HEAT](np.linspace(0.8, 0, len(laws)))
    for place, (n, law) in enumerate(zip(stages, laws, strict=True)):
        _draw_any(ax, law, (min(lows), max(highs)), shades[place])
        dashes = ("-", "--", "-.", ":")[(len(laws) - 1 - place) % 4]
        ax.lines[-1].set(
            linestyle=dashes, label=f"after {n:,}: {law.name}".removesuffix(f": {UNNAMED}")
        )
    style.label(ax, style.symbol(laws[0].variable), "density", "The posterior as the data arrive")
    crown(ax, laws[-1])
    return ax


def _summit(likelihood: Distribution, size: int) -> tuple[list[float], View]:
    """Each point where it is greatest, and the stretch around them."""
    (knots, log), support = likelihood.grid, likelihood.support
    # Far out, rounding in the gamma function puts ripples on a curve that only levels off.
    is_ripple = support.reach < FARTHEST and log[-1] > log.max() - 1e-4 * size > -np.inf
    has_none = likelihood.poles or (is_ripple and np.isinf(support.high))
    best = [] if has_none else [mode for mode in likelihood.modes if np.isfinite(mode)]
    near = knots[log > log.max() - 8]
    if best:
        near = near[abs(near) < 10 * (1 + max(map(abs, best)))]
    elif likelihood.poles or abs(near).max() > LARGEST / 10:
        ends = support.low, support.high
        near = (np.clip(0, *ends) + np.array([-10, 10])).clip(*ends)
    return best, likelihood.framed(near[0], near[-1])


def _draw_any(ax: Axes, law: Distribution, view: View, colour: Any) -> None:
    """An improper prior has no scale, so it is drawn as its formula stands."""
    heights = None if law.is_proper else np.exp(law.log(abscissae(law, view)))
    draw(ax, law, view, colour, heights=heights)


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
        given = by_symbol(values)
        own = self.belief.term.free.union(*(c.free for c in self.belief.conditions))
        self.known = self.belief.known({name: x for name, x in given.items() if name in own})
        self.values = {n: x for n, x in given.items() if n not in own or n in self.model.term.free}
        self.prior = self.belief.distribution(self.known)
        if self.prior.support.discrete:
            raise BadInput(f"The prior {self.prior.name} must be a density, not a mass function.")

    def likelihood(self, count: int) -> Distribution:
        return self.model.likelihood(self.sample[:count], self.belief.variable, self.values)

    def told(self) -> str:
        if not self.is_coin:
            return _many(self.sample.size)
        heads = int(self.sample.sum())
        return f"{_many(heads, 'head')}, {_many(self.sample.size - heads, 'tail')}"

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
        return replace(
            self.prior, formula=lambda x: self.prior.log(x) + likelihood.log(x), name=UNNAMED
        )
