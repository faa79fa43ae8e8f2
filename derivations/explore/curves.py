"""A density or a mass function of one variable."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

import numpy as np

from derivations.explore import style
from derivations.explore.distributions import Distribution
from derivations.explore.laws import components, distribution, named, number
from derivations.explore.logs import Array
from derivations.explore.style import Axes, places
from symbolic.terms.outcomes import BadInput

MOST_BARS = 25  # each is an artist of its own, and more would slow a slider
MOST_STEMS = 150
Shaded = tuple[float, float, str]  # from, to, and its words in the legend


def plot_density(
    source: Any,
    values: Mapping[str, Any] | None = None,
    ax: Axes = None,
    level: float | None = 0.95,
    above: float | None = None,
    at: float | None = None,
    view: tuple[float, float] | None = None,
) -> Axes:
    """A named density such as "Beta(mu | 2, 3)" or a `Model`, with its mean, mode and interval.

    With `above`, the tail beyond that point is shaded in place of the interval. `at` is a point
    whose height is shown, and `view` the stretch that is drawn.
    """
    law = distribution(source, values)
    view, x = law.view() if view is None else _checked(view, law), style.symbol(law.variable)
    height = "probability" if law.support.discrete else "density"
    shaded = None if level is None else interval(law, number(level, "level"), view)
    if above is not None:
        cut = number(above, "above")
        shaded = np.nextafter(cut, np.inf), np.inf, f"P({x} > {cut:g}) = {1 - law.cdf(cut):.5f}"
    point = None if at is None else number(at, "at")
    (ax,) = style.panels(ax)
    draw(ax, law, view, shaded=shaded)
    mark(ax, law)
    if point is not None:
        words = f"{height} at {point:g}: {law.pdf(point):.5g}"
        ax.plot(point, law.pdf(point), "s", color="black", fillstyle="none", ms=9, label=words)
    if abs(law.log_total) > 1e-3:
        ax.plot([], [], " ", label=f"divided by its total, {Decimal(law.log_total).exp():.4g}")
    style.label(ax, x, height, law.name)
    if law.support.discrete:
        ax.locator_params("x", integer=all(p == round(p) for p in law.support.points))
        if 0 < len(ax.patches) <= 13:
            ax.locator_params("x", nbins=14)
    crown(ax, law)
    return ax


def _checked(view: Any, law: Distribution) -> tuple[float, float]:
    low, high = (number(x, "view") for x in view) if np.shape(view) == (2,) else (1, 0)
    if low > high or not abscissae(law, (low, high)).size:
        raise BadInput(f"The view must be a range (low, high) that meets the support, not {view}.")
    return low, high


def interval(law: Distribution, level: float, view: tuple[float, float]) -> Shaded:
    low, high = law.interval(level)
    return low, high, f"{100 * level:g}%: {places((low, high), view, 'to')}"


def crown(ax: Axes, law: Distribution) -> None:
    """Sets the legend above the curves, where it hides nothing."""
    room = style.room_for_legend(ax)
    if not law.poles:
        ax.set_ylim(top=max(ax.get_ylim()[1], _tallest(ax) / room))
    for line in ax.lines:
        if line.get_gid() in ("mean", "estimate"):
            line.set_ydata([0, room])
    left = law.quantile(0.5) > np.mean(ax.get_xlim())
    style.legend(ax, "upper " + ("center" if len(law.poles) > 1 else "left" if left else "right"))


def _tallest(ax: Axes) -> float:
    curves = [line.get_ydata().max() for line in ax.lines if line.get_gid() == "curve"]
    return min(max(curves + [bar.get_height() for bar in ax.patches]), ax.get_ylim()[1])


def plot_beta(a: float, b: float, ax: Axes = None, **options: Any) -> Axes:
    return plot_density(named("Beta", "mu", a=a, b=b), ax=ax, **options)


def plot_binomial(n: int, mu: float, ax: Axes = None, **options: Any) -> Axes:
    return plot_density(named("Bin", "m", N=n, mu=mu), ax=ax, **options)


def plot_categorical(mu: Any, names: Sequence[Any] | None = None, ax: Axes = None) -> Axes:
    """One bar for each category. `mu` is a list of probabilities, or a mapping from the names."""
    shares, labels = components(mu, names, "mu")
    if min(shares) < 0 or abs(sum(shares) - 1) > 1e-9:
        raise BadInput(f"Probabilities are at least 0 and sum to 1. These sum to {sum(shares):g}.")
    (ax,) = style.panels(ax)
    ax.bar(ticks := range(1, len(shares) + 1), shares, color=style.BLUE, alpha=0.6)
    style.label(ax, "category", "probability", "Categorical distribution")
    ax.set_xticks(ticks, labels or map(str, ticks), parse_math=False)
    return ax


def abscissae(law: Distribution, view: tuple[float, float]) -> Array:
    """Points across the view, and more of them wherever the curve is steep."""
    low, high = view
    if law.support.points:
        return np.array(law.support.points)
    if law.support.discrete:
        return np.unique(np.linspace(np.ceil(low), np.floor(high), 2000).round())
    knots, inset = law.grid[0], (high - low) * np.geomspace(1e-9, 0.01, 25)
    x = np.r_[np.linspace(low, high, 401), knots[:: 1 + knots.size // 300], low + inset]
    x = np.unique(np.r_[x, high - inset, law.modes])
    return x[
        (low <= x)
        & (x <= high)
        & (law.support.low < x)
        & (x < law.support.high)
        & ~np.isin(x, law.poles)
    ]


def draw(
    ax: Axes,
    law: Distribution,
    view: tuple[float, float],
    colour: str = style.BLUE,
    shaded: Shaded | None = None,
    heights: Array = None,
) -> None:
    """The curve or the bars. Axes that already hold a curve grow to show both."""
    x = abscissae(law, view)
    y = law.pdf(x) if heights is None else heights
    low, high, words = shaded or (-np.inf, np.inf, "")
    top, limits = _ceiling(law, x, y) * 1.08, view
    if law.support.discrete and x.size <= MOST_STEMS:
        inside, gap = (low <= x) & (x <= high), min(np.diff(np.sort(x)), default=1)
        if x.size <= MOST_BARS:
            ax.bar(x[inside], y[inside], 0.8 * gap, color=colour, alpha=0.6, label=words)
            ax.bar(x[~inside], y[~inside], 0.8 * gap, color="white", edgecolor=colour)
        else:
            ax.vlines(x[inside], 0, y[inside], colour, linewidth=2, alpha=0.6, label=words)
            ax.plot(x, y, ".", color=colour, markersize=4, gid="curve")
        limits = x.min() - 0.7 * gap, x.max() + 0.7 * gap
    else:
        ax.plot(x, y, color=colour, gid="curve")
        part = np.unique(np.clip(x, max(low, x[0]), min(high, x[-1])))
        fill = np.minimum(np.interp(part, x, y), 1000 * top)
        ax.fill_between(part, fill, color=colour, alpha=0.18, linewidth=0, label=words)
    if not ax.get_autoscaley_on():
        top = max(top, ax.get_ylim()[1])
        limits = min(limits[0], ax.get_xlim()[0]), max(limits[1], ax.get_xlim()[1])
    ax.set(xlim=limits, ylim=(0, top))


def _ceiling(law: Distribution, x: Array, y: Array) -> float:
    """The greatest height worth showing: a pole runs off the top."""
    clear = np.isfinite(y)
    for pole in law.poles:
        clear &= abs(x - pole) > 0.015 * (x[-1] - x[0])
    return float(y[clear].max())


def mark(ax: Axes, law: Distribution) -> None:
    """The mean, and the modes or poles."""
    view = ax.get_xlim()
    if law.mean is None:
        ax.plot([], [], " ", label="no mean")
    else:
        words = f"mean {places([law.mean], view)}"
        ax.axvline(law.mean, color=style.VERMILION, linestyle="--", label=words, gid="mean")
    modes = places(law.modes, view)
    look = {"color": "black", "linestyle": "", "clip_on": False, "gid": "mode", "zorder": 4}
    if law.poles:
        top = [ax.get_ylim()[1]] * len(law.poles)
        rising = law.pdf(np.clip(law.poles, *abscissae(law, view)[[0, -1]]))
        ax.vlines(law.poles, np.minimum(rising, top), top, color=style.BLUE)
        ax.plot(law.poles, top, marker="^", label=f"unbounded at {modes}", **look)
    elif law.modes:
        heights = [law.pdf(mode) for mode in law.modes]
        ax.plot(law.modes, heights, marker="o", markersize=5, label=f"mode {modes}", **look)
    else:
        ax.plot([], [], " ", label="no single mode")
