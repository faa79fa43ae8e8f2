"""The figures of the course, by name."""

from collections.abc import Callable
from typing import Any

from derivations.explore import style
from derivations.explore.curves import plot_beta, plot_binomial
from derivations.explore.simplex import plot_dirichlet, plot_dirichlet_surface, plot_marginals
from derivations.explore.style import Axes
from derivations.explore.updating import plot_update
from symbolic.terms.outcomes import BadInput

SHAPES = {
    "flat": (1, 1),
    "rising": (10, 1),
    "falling": (1, 10),
    "bell": (5, 5),
    "U": (0.5, 0.5),
    "one-sided U": (0.3, 0.7),
}
DESTINATIONS = ("Paris", "Tokyo", "Buenos Aires")


def _beta_shapes(axes: Any) -> list[Axes]:
    axes = style.panels(axes, len(SHAPES), rows=2)
    for ax, (name, shape) in zip(axes, SHAPES.items(), strict=True):
        style.entitle(ax, f"{plot_beta(*shape, ax, level=None).get_title()}: {name}")
    return axes


def _success_rate(axes: Any) -> list[Axes]:
    start, early, late = style.panels(axes, 3)
    return [plot_beta(1, 1, start), plot_beta(10, 2, early, at=0.9), plot_beta(100, 50, late)]


def _destinations(axes: Any) -> list[Axes]:
    axes = style.panels(axes, 6, rows=2)
    before = plot_marginals([1, 1, 1], DESTINATIONS, axes[:3])
    return before + plot_marginals([2, 1, 1], DESTINATIONS, axes[3:])


def _row(plot: Callable[..., Axes], projection: str, *alphas: Any) -> Callable[[Any], list[Axes]]:
    def row(axes: Any) -> list[Axes]:
        axes = style.panels(axes, len(alphas), projection=projection)
        return [plot(alpha, DESTINATIONS, ax) for alpha, ax in zip(alphas, axes, strict=True)]

    return row


FIGURES: dict[str, Callable[[Any], list[Axes]]] = {
    "binomial": lambda ax: [plot_binomial(10, 0.25, ax)],
    "beta_shapes": _beta_shapes,
    "one_head": lambda axes: plot_update("Beta(mu | 2, 2)", "H", axes=axes),
    "success_rate": _success_rate,
    "ten_visits": lambda axes: plot_update("Beta(mu | 1, 1)", [1] * 10, axes=axes),
    "eight_of_ten": lambda ax: [plot_beta(1 + 8, 1 + 2, ax, above=0.7, at=0.7)],
    "destination_marginals": _destinations,
    "destination_maps": _row(plot_dirichlet, "ternary", [1, 1, 1], [5, 3, 2], [50, 30, 20]),
    "dirichlet_surfaces": _row(plot_dirichlet_surface, "3d", [0.1] * 3, [1] * 3, [10] * 3),
}


def figure(name: str, axes: Any = None) -> list[Axes]:
    if name not in FIGURES:
        raise BadInput(f"There is no figure {name!r}. There is {', '.join(FIGURES)}.")
    return FIGURES[name](axes)
