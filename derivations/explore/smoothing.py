"""Densities estimated from a sample alone: histogram, kernel and nearest neighbours."""

from collections.abc import Callable, Sequence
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
    points, width = _sorted(sample), _width(width, "width")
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
    points, width = _sorted(sample), _width(width, "width")
    if kernel not in KERNELS:
        raise BadInput(f"There is no kernel {kernel!r}: choose {' or '.join(KERNELS)}.")
    term, reach = KERNELS[kernel]
    x = _across(points, width * min(1.1 * reach, 3))
    if width < 3 * (x[1] - x[0]):  # a bump could fall between two of them
        step = width * reach / 12
        x = np.union1d(x, (np.round(_thinned(points) / step)[:, None] + np.arange(-13, 14)) * step)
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
    points = _sorted(sample)
    if number(k, "k") not in range(1, points.size + 1):
        raise BadInput(f"k must be a whole number from 1 to {points.size}, the sample's size.")
    k = int(k)
    # The k nearest points are a run. It moves on by one as x passes each of these.
    switches = (points[:-k] + points[k:]) / 2
    peaks = (points[: points.size - k + 1] + points[k - 1 :]) / 2
    x = np.union1d(_across(points, 0.1 * (np.ptp(points) or 1)), _thinned(peaks))
    first = np.searchsorted(switches, x)
    radius = np.maximum(x - points[first], points[first + k - 1] - x)
    x, y = x[radius > 0], k / (points.size * 2 * radius[radius > 0])
    top = min(y.max(), 3 * np.quantile(y, 0.9))  # a spike runs off the top
    return _show(ax, points, x, y, f"Nearest neighbours, K = {k}", truth, top)


def plot_smoothing(
    sample: Any,
    widths: Sequence[float] | None = None,
    bandwidths: Sequence[float] | None = None,
    neighbours: Sequence[int] | None = None,
    axes: Any = None,
    truth: Any = None,
) -> list[Axes]:
    """A row for each estimate, smoothed more from left to right. The settings suit the sample."""
    points = _sorted(sample)
    quartiles = np.ptp(np.quantile(points, [0.25, 0.75])) / 1.35
    scale = min(points.std(), quartiles or np.inf) or 1

    def spaced(middle: float) -> list[float]:
        return [float(f"{middle * factor:.1g}") for factor in (0.2, 1, 4)]

    counts = [int(np.clip(k, 1, points.size)) for k in spaced(points.size**0.55)]
    rows: list[tuple[Callable[..., Axes], Sequence[float]]] = [
        (plot_histogram, spaced(2 * scale * points.size ** (-1 / 3)) if widths is None else widths),
        (
            plot_kernel,
            spaced(0.5 * scale * points.size**-0.2) if bandwidths is None else bandwidths,
        ),
        (plot_neighbours, counts if neighbours is None else neighbours),
    ]
    if len({np.shape(settings) for _, settings in rows}) > 1 or not np.size(rows[0][1]):
        raise BadInput("Give lists of one length for widths, bandwidths and neighbours (three).")
    jobs = [(plot, setting) for plot, settings in rows for setting in settings]
    axes = style.panels(axes, len(jobs), rows=3)
    law, margin = truth and distribution(truth), 0.1 * (np.ptp(points) or 1)
    for ax, (plot, setting) in zip(axes, jobs, strict=True):
        plot(points, setting, ax, law).set_xlim(points[0] - margin, points[-1] + margin)
        if law and ax is not axes[0]:
            ax.get_legend().remove()
    return axes


def _sorted(sample: Any) -> Array:
    if not (points := np.sort(measurements(sample))).size:
        raise BadInput("The sample is empty.")
    return points


def _width(given: Any, name: str) -> float:
    if (width := number(given, name)) <= 0:
        raise BadInput(f"The {name} must be above 0, not {width:g}.")
    return width


def _across(points: Array, margin: float) -> Array:
    return np.linspace(points[0] - margin, points[-1] + margin, 1001)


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
    (ax,) = style.panels(ax)
    ax.plot(x, y, color=style.BLUE, linewidth=1.2, gid="curve")
    ax.fill_between(x, np.minimum(y, 2 * top), color=style.BLUE, alpha=0.18, linewidth=0)
    rug = _thinned(points)
    ax.plot(rug, np.zeros(rug.size), "|", color="black", markersize=8, markeredgewidth=0.6)
    if law:
        grid = np.linspace(x[0], x[-1], 400)
        ax.plot(grid, true := law.pdf(grid), "--", color=style.VERMILION, label="true density")
        top = max(top, np.nanquantile(true, 0.99))
        style.legend(ax, "upper left")
    ax.set(xlim=(x[0], x[-1]), ylim=(0, 1.1 * top))
    style.label(ax, "x", "density", title)
    return ax
