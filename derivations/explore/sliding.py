"""Sliders for the parameters of a distribution, and for the smoothing of an estimate."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import ipywidgets
import numpy as np

from derivations.explore import smoothing, style
from derivations.explore.curves import plot_density
from derivations.explore.laws import Law, distribution, number
from derivations.explore.panels import Panel, Picture, Typeset
from derivations.explore.simplex import Dirichlet, paint, plot_dirichlet
from symbolic.present.escape import markdown_text
from symbolic.terms.outcomes import BadInput

# Round values over several powers of ten, so that 1 and 0.5 can be hit exactly.
SHAPES = (
    *(0.01, 0.02, 0.05, *(n / 10 for n in range(1, 10)), 1.2, 1.5, 2.5, *range(1, 11)),
    *(12, 15, 20, 25, 30, 40, 50, 75, 100, 200, 500, 1000),
)


class Sliders(Panel):
    """`sliders` holds a slider for each name, and `picture.ax` is what they draw on."""

    def __init__(
        self, sliders: Mapping[str, Any], picture: Picture, draw: Callable[[dict[str, float]], Any]
    ) -> None:
        self.sliders, self.picture, self.draw, self.message = sliders, picture, draw, Typeset()
        super().__init__([*sliders.values(), self.message, picture])
        self.redraw()
        for name, slider in sliders.items():
            slider.description, slider.layout.width = style.symbol(name), picture.layout.width
            slider.observe(self._moved, "value")

    def redraw(self) -> None:
        # A slider's steps add up to 0.30000000000000004.
        self.draw({name: float(f"{slider.value:.12g}") for name, slider in self.sliders.items()})
        self.picture.refresh()

    def _moved(self, _: Any) -> None:
        trouble = ""
        try:
            self.redraw()
        except BadInput as error:
            trouble = markdown_text(str(error))
        self.message.show(trouble)
        self.picture.layout.visibility = "hidden" if trouble else "visible"

    def still(self) -> dict[str, Any]:
        return self.picture.still()


def beta_sliders(a: float = 2, b: float = 2) -> Sliders:
    shapes = {"a": _stops(number(a, "a"), SHAPES), "b": _stops(number(b, "b"), SHAPES)}
    return _for_density(Law.of("Beta(mu | a, b)"), shapes)


def dirichlet_sliders(alpha: Any = (2, 2, 2), names: Sequence[Any] | None = None) -> Sliders:
    law = Dirichlet.of(alpha, names, 3)
    picture = Picture((6, 4.2), (0.12, 0.13, 0.66, 0.66), projection="ternary")
    ax = plot_dirichlet(law.alpha, law.names, picture.ax)
    shapes = {f"alpha_{k}": _stops(a, SHAPES) for k, a in enumerate(law.alpha, 1)}
    return Sliders(shapes, picture, lambda at: paint(ax, Dirichlet(tuple(at.values()), law.names)))


def sliders(source: Any, ranges: Mapping[str, Sequence[float]]) -> Sliders:
    """For any named density or `Model`. A range is (low, high) or (low, start, high)."""
    law = Law.of(source)
    return _for_density(law, {n: _span(n, span, law.is_whole(n)) for n, span in ranges.items()})


def smoothing_slider(sample: Any, estimate: str = "kernel", truth: Any = None) -> Sliders:
    """For the `histogram`, `kernel` or `neighbours` estimate of a sample."""
    if estimate not in smoothing.ESTIMATES:
        raise BadInput(f"There is no {estimate!r}: choose {' or '.join(smoothing.ESTIMATES)}.")
    (plot, name), points = smoothing.ESTIMATES[estimate], smoothing.ordered(sample)
    start, *stops = smoothing.settings(points, estimate, [1, *np.geomspace(0.05, 10, 60)])
    law, picture = truth and distribution(truth), Picture()
    return Sliders(
        {name: _stops(start, stops)},
        picture,
        lambda at: plot(points, at[name], picture.wipe(), law),
    )


def _for_density(law: Law, sliders: Mapping[str, Any]) -> Sliders:
    picture = Picture()
    held: list[float] = []

    def draw(values: dict[str, float]) -> None:
        """An axis that followed the curve would hide its movement, so it holds while it can."""
        density = law.distribution(values)
        low, high = density.view()
        if held and not density.support.discrete:
            wider = min(held[0], low), max(held[1], high)
            low, high = wider if np.ptp(wider) < 8 * (high - low) else (low, high)
        held[:] = low, high
        plot_density(density, ax=picture.wipe(), view=(low, high))

    return Sliders(sliders, picture, draw)


def _stops(start: float, stops: Iterable[float]) -> ipywidgets.SelectionSlider:
    options = [(f"{stop:g}", stop) for stop in sorted({start, *stops})]
    return ipywidgets.SelectionSlider(options=options, value=start)


def _span(name: str, span: Any, whole: bool) -> ipywidgets.FloatSlider:
    if not isinstance(span, tuple | list) or len(span) not in (2, 3):
        raise BadInput(f"Give {name} a range (low, high) or (low, start, high).")
    low, *middle, high = (number(x, name) for x in span)
    if not low <= (start := middle[0] if middle else (low + high) / 2) <= high or low == high:
        raise BadInput(f"The range of {name} must rise from low to high, not {span}.")
    power = math.floor(math.log10((high - low) / 30))
    power, start = (max(power, 0), round(start)) if whole else (power, start)
    digits = f".{max(0, -power)}f"
    return ipywidgets.FloatSlider(start, min=low, max=high, step=10.0**power, readout_format=digits)
