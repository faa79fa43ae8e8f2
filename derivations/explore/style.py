"""What all plots share: colours, axes and the way numbers and names are written."""

import math
from collections.abc import Iterable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.layout_engine import ConstrainedLayoutEngine

from symbolic.syntax import plain
from symbolic.terms.nodes import Sym
from symbolic.terms.outcomes import BadInput

Axes = Any  # plain, ternary or three-dimensional

# Okabe and Ito's palette. Marks also differ in dashes or shape, so none rests on colour alone.
BLUE, ORANGE, GREEN, VERMILION, GREY = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#555555"
HEAT = "viridis"


def panels(given: Any, count: int = 1, rows: int = 1, projection: str | None = None) -> list[Axes]:
    """The caller's axes, or those of a new figure."""
    if given is None:
        columns = math.ceil(count / rows)
        height = 3.8 if projection else 3.2 if count == 1 else 2.8 if rows == 1 else 2.5 * rows
        width = (5.2 if projection else 6) if count == 1 else (4 if projection else 3.3) * columns
        layout = ConstrainedLayoutEngine(w_pad=0.15 if projection else 0.05, h_pad=0.08)
        figure = plt.figure(figsize=(width, height), layout=layout)
        return [
            figure.add_subplot(rows, columns, n + 1, projection=projection) for n in range(count)
        ]
    axes = list(np.ravel(given))
    if len(axes) != count:
        raise BadInput(f"This plot needs {count} axes, and was given {len(axes)}.")
    if not all(isinstance(ax, plt.Axes) for ax in axes):
        raise BadInput(f"{given!r} stands where matplotlib's axes belong.")
    if projection and any(ax.name != projection for ax in axes):
        raise BadInput(f"This plot needs axes made with projection={projection!r}.")
    return axes


def label(ax: Axes, x: str, y: str, title: str) -> None:
    ax.set_xlabel(x, parse_math=False)
    ax.set_ylabel(y, parse_math=False)
    entitle(ax, title)
    ax.spines[["top", "right"]].set_visible(False)
    ax.ticklabel_format(axis="x", useOffset=False, scilimits=(-4, 9))
    ax.ticklabel_format(axis="y", useOffset=False, scilimits=(-3, 5))
    low, high = ax.get_xlim()
    long_numbers = max(abs(low), abs(high)) > 1000 * (high - low)
    ax.locator_params("x", nbins=2 if long_numbers else 5)
    ax.locator_params("y", nbins=5)


def entitle(ax: Axes, title: str, **placing: Any) -> None:
    shortened = title if len(title) <= 70 else title[:69] + "…"
    ax.set_title(shortened, fontsize="medium", parse_math=False, **placing)


def legend(ax: Axes, place: str = "best") -> None:
    if ax.get_legend_handles_labels()[0]:
        box = ax.legend(loc=place, fontsize="small", framealpha=0.85, edgecolor="none")
        for text in box.get_texts():
            text.set_parse_math(False)


def room_for_legend(ax: Axes) -> float:
    """The share of the height that is left under the legend."""
    rows = len(ax.get_legend_handles_labels()[0])
    points = ax.bbox.height * 72 / ax.figure.dpi
    if cell := ax.get_subplotspec():  # the layout has yet to make way for the title and the labels
        points = min(
            points, ax.figure.bbox.height * 72 / ax.figure.dpi / cell.get_geometry()[0] - 66
        )
    return max(0.45, 1 - (13 * rows + 12) / max(points, 1))


def symbol(name: str) -> str:
    return plain(Sym(name))


def places(points: Iterable[float], view: tuple[float, float], joint: str = "and") -> str:
    return f" {joint} ".join(_rounded(x, view[1] - view[0]) for x in points)


def _rounded(x: float, spread: float) -> str:
    """With enough digits to place it in a stretch of that width."""
    size = math.ceil(math.log10(spread or 1) - 1e-9)
    decimals = max(3 - size, min(0, 5 - size))  # whole numbers stay whole while they are known
    if abs(x) > 1e-5 * spread:  # below that, it may be zero but for rounding
        decimals = max(decimals, 1 - math.floor(math.log10(abs(x))))
    x = round(x, decimals + 2)  # or noise would round a mean and an equal mode apart
    return f"{round(x, decimals) + 0.0:.15g}"
