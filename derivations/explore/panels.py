"""The parts of a widget: a figure that redraws in place, and typeset text."""

from collections.abc import Callable
from io import BytesIO
from typing import Any

import ipywidgets
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from derivations.explore.style import Axes


class Panel(ipywidgets.VBox):
    """A widget that also has a still form, for a reader whose notebook is not running."""

    def still(self) -> dict[str, Any]:
        raise NotImplementedError

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        name = {"text/plain": f"<{type(self).__name__} widget>"}
        return {**super()._repr_mimebundle_(**options), **name, **self.still()}


class Typeset(ipywidgets.Output):
    """Markdown with mathematics, set by the notebook as it sets a cell's output."""

    markdown = ""

    def show(self, markdown: str) -> None:
        self.markdown = markdown
        data = {"text/markdown": markdown, "text/plain": markdown}
        self.outputs = ({"output_type": "display_data", "data": data, "metadata": {}},)


class Picture(ipywidgets.Image):
    """One pair of axes, kept between redraws: making them anew takes longer than a slider may."""

    def __init__(
        self,
        size: tuple[float, float] = (6, 3.2),
        box: tuple[float, float, float, float] = (0.12, 0.15, 0.84, 0.76),
        **kind: Any,
    ) -> None:
        super().__init__(format="png", layout={"width": f"{size[0] * 100:.0f}px"})
        self.canvas = FigureCanvasAgg(Figure(size, dpi=100, facecolor="white"))
        self.ax: Axes = self.canvas.figure.add_axes(box, **kind)

    def wipe(self) -> Axes:
        ax = self.ax
        for artist in (*ax.lines, *ax.collections, *ax.patches, *ax.texts):
            artist.remove()
        ax.containers.clear()
        ax.set_autoscale_on(True)
        return ax

    def refresh(self) -> None:
        self.canvas.draw()
        pixels = Image.frombuffer("RGBA", self.canvas.get_width_height(), self.canvas.buffer_rgba())  # type: ignore[arg-type]
        pixels.convert("RGB").save(file := BytesIO(), "png", compress_level=1)
        self.value = file.getvalue()

    def still(self) -> dict[str, Any]:
        return {"image/png": bytes(self.value)}


def button(words: str, action: Callable[[], Any], **look: Any) -> ipywidgets.Button:
    made = ipywidgets.Button(description=words, layout={"width": "auto"}, **look)
    made.on_click(lambda _: action())
    return made
