"""Sliders for the parameters of a distribution."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import ipywidgets

from derivations.explore import style
from derivations.explore.curves import plot_density
from derivations.explore.laws import Law, number
from derivations.explore.panels import Panel, Picture, Typeset
from derivations.explore.simplex import Dirichlet, paint, plot_dirichlet
from symbolic.present.escape import markdown_text
from symbolic.terms.outcomes import BadInput


class Sliders(Panel):
    """`sliders` holds a slider for each name, and `picture.ax` is what they draw on."""

    def __init__(self, sliders: Mapping[str, Any], picture: Picture) -> None:
        self.sliders, self.picture, self.message = sliders, picture, Typeset()
        super().__init__([*sliders.values(), self.message, picture])
        self.redraw()
        for slider in sliders.values():
            slider.observe(self._moved, "value")

    def draw(self, values: dict[str, float]) -> None:
        raise NotImplementedError

    def redraw(self) -> None:
        self.draw({name: slider.reading for name, slider in self.sliders.items()})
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


class DensitySliders(Sliders):
    def __init__(self, source: Any, sliders: Mapping[str, Any]) -> None:
        self.law = Law.of(source)
        super().__init__(sliders, Picture((6, 3.2), (0.12, 0.15, 0.84, 0.76)))

    def draw(self, values: dict[str, float]) -> None:
        plot_density(self.law.distribution(values), ax=self.picture.wipe())


class DirichletSliders(Sliders):
    def __init__(self, law: Dirichlet) -> None:
        self.names = law.names
        picture = Picture((6, 4.2), (0.12, 0.13, 0.66, 0.66), projection="ternary")
        plot_dirichlet(law.alpha, law.names, picture.ax)
        sliders = {f"alpha_{k}": _Shape(f"alpha_{k}", a) for k, a in enumerate(law.alpha, 1)}
        super().__init__(sliders, picture)

    def draw(self, values: dict[str, float]) -> None:
        paint(self.picture.ax, Dirichlet.of(list(values.values()), self.names))


class _Shape(ipywidgets.SelectionSlider):
    """Round values over several powers of ten, so that 1 and 0.5 can be hit exactly."""

    def __init__(self, name: str, start: Any) -> None:
        start = number(start, name)
        small = [0.01, 0.02, 0.05, *(n / 10 for n in range(1, 10)), 1.2, 1.5, 2.5]
        large = [12, 15, 20, 25, 30, 40, 50, 75, 100, 200, 500, 1000]
        stops = sorted({start, *small, *range(1, 11), *large})
        options = [(f"{stop:g}", stop) for stop in stops]
        super().__init__(options=options, value=start, description=style.symbol(name))

    @property
    def reading(self) -> float:
        return self.value


class _Span(ipywidgets.FloatSlider):
    def __init__(self, name: str, span: Any, whole: bool) -> None:
        if not isinstance(span, Sequence) or len(span) not in (2, 3):
            raise BadInput(f"Give {name} a range (low, high) or (low, start, high).")
        low, *middle, high = (number(x, name) for x in span)
        if not low <= (start := middle[0] if middle else (low + high) / 2) <= high or low == high:
            raise BadInput(f"The range of {name} must rise from low to high, not {span}.")
        step = 10.0 ** math.floor(math.log10((high - low) / 30))
        step, start = (max(step, 1), round(start)) if whole else (step, start)
        look = {"description": style.symbol(name), "readout_format": ".6~g"}
        super().__init__(start, min=low, max=high, step=step, **look)

    @property
    def reading(self) -> float:
        return float(f"{self.value:.12g}")


def beta_sliders(a: float = 2, b: float = 2) -> Sliders:
    return DensitySliders("Beta(mu | a, b)", {"a": _Shape("a", a), "b": _Shape("b", b)})


def dirichlet_sliders(alpha: Any = (2, 2, 2), names: Sequence[Any] | None = None) -> Sliders:
    return DirichletSliders(Dirichlet.of(alpha, names, 3))


def sliders(source: Any, ranges: Mapping[str, Sequence[float]]) -> Sliders:
    """For any named density or `Model`. A range is (low, high) or (low, start, high)."""
    law = Law.of(source)
    spans = {name: _Span(name, span, law.is_whole(name)) for name, span in ranges.items()}
    return DensitySliders(source, spans)
