"""What all plots share: colours, axes and the way numbers and names are written."""

import math
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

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
        height = 3.8 if projection else 3.2 if count == 1 else 2.8 if rows == 1 else 2.3 * rows
        width = (5.2 if projection else 6) if count == 1 else (4 if projection else 3.3) * columns
        figure = plt.figure(figsize=(width, height), layout="constrained")
        return [
            figure.add_subplot(rows, columns, n + 1, projection=projection) for n in range(count)
        ]
    axes = list(np.ravel(given))
    if len(axes) != count:
        raise BadInput(f"This plot needs {count} axes, and was given {len(axes)}.")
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
    ax.locator_params("x", nbins=5 if abs(high) < 1000 * (high - low) else 2)  # long numbers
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
    points = ax.get_position().height * ax.figure.get_figheight() * 72
    return max(0.5, 1 - (13 * rows + 8) / points)


def symbol(name: str) -> str:
    return plain(Sym(name))


def rounded(x: float, spread: float) -> str:
    """With enough digits to place it in a stretch of that width."""
    places = max(0, 3 - math.ceil(math.log10(spread or 1) - 1e-9))
    digits = max(1, min(15, places + 1 + math.floor(math.log10(abs(x) or 1))))
    near = round(x, places) + 0.0
    return f"{near:.0f}" if not places and abs(x) < 1e15 else f"{near:.{digits}g}"
