"""Densities estimated from a sample alone: histogram, kernel and nearest neighbours."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from derivations.explore import style
from derivations.explore.laws import distribution, number
from derivations.explore.logs import Array, logarithm
from derivations.explore.outcomes import measurements
from derivations.explore.style import Axes
from symbolic.terms.nodes import Sym, call, rel
from symbolic.terms.outcomes import BadInput

MOST_BINS = 100_000
_U = Sym("u")
# Each kernel, and how many widths away it is still felt.
KERNELS = {
    "gaussian": (call("Normal", _U, 0, 1), 6.0),
    "box": (call("indicator", rel(call("abs", _U), "<=", Fraction(1, 2))), 0.5),
}


def plot_histogram(sample: Any, width: float, ax: Axes = None, truth: Any = None) -> Axes:
    """Bins of one width, with edges at its multiples. `truth` is a density to compare with."""
    points, width = ordered(sample), _width(width, "width")
    # Rounded first, since 0.3 / 0.1 falls just short of 3.
    bins = np.floor(np.round(points / width, 9))
    if bins[-1] - bins[0] >= MOST_BINS:
        raise BadInput(f"The width {width:g} makes more than {MOST_BINS:,} bins.")
    counts = np.bincount((bins - bins[0]).astype(int))
    edges = (bins[0] + np.arange(counts.size + 1)) * width
    heights = np.repeat(counts / (points.size * width), 2)
    title = f"Histogram, Δ = {width:g}"
    return _show(ax, points, np.repeat(edges, 2), np.r_[0, heights, 0], title, truth)


def plot_kernel(
    sample: Any, width: float, ax: Axes = None, truth: Any = None, kernel: str = "gaussian"
) -> Axes:
    """The average of one bump for each point: `gaussian` with that deviation, or a `box`."""
    points, width = ordered(sample), _width(width, "width")
    if kernel not in KERNELS:
        raise BadInput(f"There is no kernel {kernel!r}: choose {' or '.join(KERNELS)}.")
    term, reach = KERNELS[kernel]
    x = _across(points, width * min(1.1 * reach, 3))
    if width < 3 * (x[1] - x[0]):  # a bump could fall between two of them
        step = width * reach / 12
        x = np.union1d(
            x, (np.round(_thinned(_bulk(points)) / step)[:, None] + np.arange(-13, 14)) * step
        )
    seen, counts = _pooled(points, width)
    starts = np.searchsorted(seen, x - reach * width)
    ends = np.searchsorted(seen, x + reach * width, "right")
    near = np.concatenate([np.arange(*span) for span in zip(starts, ends, strict=True)])
    at = np.repeat(np.arange(x.size), ends - starts)
    bumps = counts[near] * np.exp(logarithm(term, {"u": (x[at] - seen[near]) / width}))
    y = np.bincount(at, bumps, x.size) / (points.size * width)
    return _show(ax, points, x, y, f"{kernel.capitalize()} kernel, h = {width:g}", truth)


def plot_neighbours(sample: Any, k: int, ax: Axes = None, truth: Any = None) -> Axes:
    """K / (N V), where V is the length of the shortest interval around x that holds k points."""
    points = ordered(sample)
    if number(k, "k") not in range(1, points.size + 1):
        raise BadInput(f"k must be a whole number from 1 to {points.size}, the sample's size.")
    k = int(k)
    # The k nearest points are a run. It moves on by one as x passes each of these.
    switches = (points[:-k] + points[k:]) / 2
    peaks = (points[: points.size - k + 1] + points[k - 1 :]) / 2
    x = np.union1d(_across(points, _margin(points)), _thinned(peaks))
    first = np.searchsorted(switches, x)
    radius = np.maximum(x - points[first], points[first + k - 1] - x)
    x, y = x[radius > 0], k / (points.size * 2 * radius[radius > 0])
    top = min(y.max(), 3 * np.quantile(y, 0.9))  # a spike runs off the top
    return _show(ax, points, x, y, f"Nearest neighbours, K = {k}", truth, top)


# Each estimate, with the symbol of its smoothing parameter.
ESTIMATES: dict[str, tuple[Callable[..., Axes], str]] = {
    "histogram": (plot_histogram, "Delta"),
    "kernel": (plot_kernel, "h"),
    "neighbours": (plot_neighbours, "K"),
}


def settings(points: Array, estimate: str, factors: Iterable[float]) -> list[float]:
    """Round multiples of a smoothing parameter that suits the sample."""
    size, quartiles = points.size, np.ptp(np.quantile(points, [0.25, 0.75])) / 1.35
    scale = min(points.std(), quartiles or np.inf) or 1
    usual = {
        "histogram": 2 * scale * size ** (-1 / 3),
        "kernel": 0.5 * scale * size**-0.2,
        "neighbours": size**0.55,
    }
    near = [float(f"{usual[estimate] * factor:.1g}") for factor in factors]
    return [int(np.clip(k, 1, size)) for k in near] if estimate == "neighbours" else near


def plot_smoothing(
    sample: Any,
    widths: Sequence[float] | None = None,
    bandwidths: Sequence[float] | None = None,
    neighbours: Sequence[int] | None = None,
    axes: Any = None,
    truth: Any = None,
) -> list[Axes]:
    """A row for each estimate, smoothed more from left to right. The settings suit the sample."""
    points = ordered(sample)
    rows = [
        settings(points, estimate, (0.2, 1, 4)) if given is None else given
        for estimate, given in zip(ESTIMATES, (widths, bandwidths, neighbours), strict=True)
    ]
    if {np.shape(row) for row in rows} != {(np.size(rows[0]) or 1,)}:
        raise BadInput("Give lists of one length for widths, bandwidths and neighbours (three).")
    jobs = [(plot, x) for (plot, _), row in zip(ESTIMATES.values(), rows, strict=True) for x in row]
    axes = style.panels(axes, len(jobs), rows=3)
    law, view = truth and distribution(truth), _across(points, _margin(points))[[0, -1]]
    for ax, (plot, setting) in zip(axes, jobs, strict=True):
        plot(points, setting, ax, law).set_xlim(view)
        if law and ax is not axes[0]:
            ax.get_legend().remove()
    return axes


def ordered(sample: Any) -> Array:
    if not (points := np.sort(measurements(sample))).size:
        raise BadInput("The sample is empty.")
    return points


def _width(given: Any, name: str) -> float:
    if (width := number(given, name)) <= 0:
        raise BadInput(f"The {name} must be above 0, not {width:g}.")
    return width


def _across(points: Array, margin: float) -> Array:
    bulk = _bulk(points)
    return np.linspace(bulk[0] - margin, bulk[-1] + margin, 1001)


def _bulk(points: Array) -> Array:
    """Without the few points, if any, that lie so far out that the rest would be a spike."""
    low, high = points[points.size // 40], points[-1 - points.size // 40]
    return points[(2 * low - high <= points) & (points <= 2 * high - low)] if low < high else points


def _margin(points: Array) -> float:
    return 0.1 * (np.ptp(_bulk(points)) or 1)


def _thinned(points: Array, most: int = 500) -> Array:
    return points[np.unique(np.linspace(0, points.size - 1, most).round().astype(int))]


def _pooled(points: Array, width: float) -> tuple[Array, Array]:
    """The points and their counts. In a large sample, very close ones are taken together."""
    if points.size <= 2000:
        return points, np.ones(points.size)
    _, group, counts = np.unique((points * 200 / width).round(), False, True, True)
    return np.bincount(group, points) / counts, counts


def _show(
    ax: Axes, points: Array, x: Array, y: Array, title: str, truth: Any, top: float | None = None
) -> Axes:
    law, top = truth and distribution(truth), top or y.max()
    hidden = points.size - _bulk(points).size
    view = _across(points, _margin(points))[[0, -1]] if hidden else (x[0], x[-1])
    (ax,) = style.panels(ax)
    ax.plot(x, y, color=style.BLUE, linewidth=1.2, gid="curve")
    ax.fill_between(x, np.minimum(y, 2 * top), color=style.BLUE, alpha=0.18, linewidth=0)
    rug = _thinned(points)
    ax.plot(rug, np.zeros(rug.size), "|", color="black", markersize=8, markeredgewidth=0.6)
    if law:
        grid = np.union1d(np.linspace(view[0], view[1], 400), _across(points, _margin(points)))
        ax.plot(grid, true := law.pdf(grid), "--", color=style.VERMILION, label="true density")
        top = max(top, np.nanquantile(true, 0.99))
        style.legend(ax, "upper left")
    ax.set(xlim=view, ylim=(0, 1.1 * top))
    style.label(ax, "x" + f" ({hidden:,} more far out)" * bool(hidden), "density", title)
    return ax
