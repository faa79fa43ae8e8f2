"""The Dirichlet distribution: over its triangle, as a surface, and one component at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from textwrap import fill
from typing import Any

import mpltern  # noqa: F401  (it registers the ternary projection)
import numpy as np
from matplotlib.colors import LogNorm, Normalize
from matplotlib.ticker import FuncFormatter, MaxNLocator
from scipy import special

from derivations.explore import style
from derivations.explore.curves import plot_density
from derivations.explore.laws import components, literal, named
from derivations.explore.logs import Array, logarithm
from derivations.explore.style import Axes
from derivations.explore.supports import LARGEST
from symbolic.syntax import plain
from symbolic.terms.nodes import Call, Sym, Tuple
from symbolic.terms.outcomes import BadInput

PIXELS = 200
_CORNERS = (0.5, 1.09, "bottom"), (0, -0.12, "top"), (1, -0.12, "top")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True)
class Dirichlet:
    alpha: tuple[float, ...]
    names: tuple[str, ...]

    @classmethod
    def of(cls, alpha: Any, names: Sequence[Any] | None, size: int | None = None) -> "Dirichlet":
        """From a list of parameters, or a mapping from each category's name to its parameter."""
        numbers, labels = components(alpha, names, "alpha")
        for k, a in enumerate(numbers, 1):
            if not 0 < a <= LARGEST:
                raise BadInput(f"alpha_{k} is {a:g}, but must be above 0 and at most {LARGEST:g}.")
        if size and len(numbers) != size:
            raise BadInput(
                f"A triangle shows {size} categories, not {len(numbers)}. Try plot_marginals."
            )
        symbols = (f"μ{k + 1}".translate(_SUBSCRIPTS) for k in range(len(numbers)))
        return cls(numbers, labels or tuple(symbols))

    @property
    def title(self) -> str:
        return f"Dir({', '.join(plain(literal(a)) for a in self.alpha)})"

    @property
    def mean(self) -> Array:
        return np.array(self.alpha) / sum(self.alpha)

    @cached_property
    def window(self) -> tuple[Array, float]:
        """The triangle worth drawing, as the least value of each share and the length of a side."""
        alpha = np.array(self.alpha)
        least = special.betaincinv(alpha, alpha.sum() - alpha, 1e-5)
        side = max(1 - least.sum(), 1e-10)
        if side > 0.15:
            return np.zeros(3), 1.0
        least = np.maximum(least - 0.1 * side, 0)
        return least, float(1 - least.sum())

    def density(self, place: Array, margin: float) -> Array:
        """At barycentric places in the window. On an edge, where it may be infinite, a place moves
        in by `margin`. A ridge that hugs an edge more closely than that is widened to be seen."""
        least, side = self.window
        shares, inset = np.maximum(least + side * place, margin * side), margin * side
        shares = np.where((self.mean < inset) & (shares < 3 * inset), self.mean, shares)
        shares /= shares.sum(-1, keepdims=True)
        names = ("mu_1", "mu_2", "mu_3")
        term = Call("Dir", (Tuple(tuple(map(Sym, names))), Tuple(tuple(map(literal, self.alpha)))))
        return np.exp(logarithm(term, dict(zip(names, shares.T, strict=True))).T)

    def scale(self, density: Array) -> Normalize:
        """Linear from zero; logarithmic if the density is unbounded, which would hide the rest."""
        if min(self.alpha) >= 1:
            return Normalize(0, density.max())
        return LogNorm(max(density.min(), density.max() * 1e-6), density.max())


def plot_dirichlet(alpha: Any, names: Sequence[Any] | None = None, ax: Axes = None) -> Axes:
    """A ternary heat map, with the mean marked. A sharp density is shown close up."""
    law = Dirichlet.of(alpha, names, 3)
    (ax,) = style.panels(ax, projection="ternary")
    image = ax.imshow([[np.nan]], cmap=style.HEAT, origin="lower", aspect=ax.get_aspect())
    bar = ax.figure.colorbar(image, cax=ax.inset_axes([1.04, 0.35, 0.04, 0.65]), label="density")
    bar.ax.tick_params(labelsize="small")
    dot = {"color": "white", "markeredgecolor": "black", "clip_on": False}
    ax.plot([], [], [], "o", label="mean", gid="mean", **dot)
    ax.legend(loc="upper left", fontsize="small", frameon=False, handletextpad=0, borderaxespad=0)
    for axis, name, (x, y, side) in zip(
        (ax.taxis, ax.laxis, ax.raxis), law.names, _CORNERS, strict=True
    ):
        # Placed by hand: finding a place anew at each redraw takes a quarter of its time.
        axis.set_label_coords(x, y)
        name = fill(name, 14) if side == "top" else name
        axis.set_label_text(name, parse_math=False, ha="center", va=side, rotation=0)
        axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 2.5, 5, 10]))
        axis.set_major_formatter(FuncFormatter(lambda x, _: f"{round(x, 12):.12g}"))
    ax.tick_params(labelsize="x-small", labelrotation="horizontal")
    paint(ax, law)
    return ax


def paint(ax: Axes, law: Dirichlet) -> None:
    """Fills a heat map that `plot_dirichlet` laid out. A slider calls only this."""
    least, side = law.window
    ax.set_ternary_min(*least)
    x, y = ax.transProjection.transform(least + side * np.eye(3)).T
    top, across = np.meshgrid(*[(np.arange(PIXELS) + 0.5) / PIXELS] * 2, indexing="ij")
    place = np.stack([top, 1 - across - top / 2, across - top / 2], -1)
    inside = place.min(-1) > -1.5 / PIXELS
    density = np.full(inside.shape, np.nan)
    density[inside] = law.density(place[inside], 1 / PIXELS)
    (image,), (mean,) = ax.images, ax.lines
    scale, limits = law.scale(density[inside]), (ax.get_xlim(), ax.get_ylim())
    image.set(data=density.clip(scale.vmin or 0), extent=(x[1], x[2], y[1], y[0]))
    image.set(norm=scale, clip_path=ax.patch, interpolation="nearest")
    ax.set(xlim=limits[0], ylim=limits[1])
    image.colorbar.ax.minorticks_off()
    image.colorbar.formatter = FuncFormatter(lambda height, _: f"{height:.3g}")
    mean.set_data(*ax.transProjection.transform(law.mean[None]).T)
    style.entitle(ax, law.title + ", close up" * (side < 1), y=1.2)


def plot_dirichlet_surface(alpha: Any, names: Sequence[Any] | None = None, ax: Axes = None) -> Axes:
    """The density as a height over the triangle. Where it is unbounded, the surface stops short."""
    law, steps = Dirichlet.of(alpha, names, 3), 60
    counts = [(i, j, steps - i - j) for i in range(steps + 1) for j in range(steps + 1 - i)]
    place = np.array(counts) / steps
    height = law.density(place, 1e-9 if min(law.alpha) >= 1 else 0.5 / steps)
    corners = np.array([[0, 1], [-0.866, -0.5], [0.866, -0.5]])
    (ax,) = style.panels(ax, projection="3d")
    ax.plot(*corners[[0, 1, 2, 0]].T, color=style.GREY, linewidth=1, zorder=0)
    surface = ax.plot_trisurf(*(place @ corners).T, Z=height, cmap=style.HEAT, antialiased=False)
    surface.set(clim=(0, height.max()), rasterized=True)
    for (x, y), name in zip(1.25 * corners, law.names, strict=True):
        ax.text(x, y, 0, name, ha="center", va="center", parse_math=False, zorder=9)
    ax.set(xticks=[], yticks=[], zlim=(0, 1.05 * height.max()), zlabel="density")
    ax.locator_params("z", nbins=4)
    ax.tick_params("z", pad=0, labelsize="small")
    ax.ticklabel_format(axis="z", scilimits=(-2, 3))
    ax.zaxis.labelpad = -3
    ax.view_init(elev=32, azim=-35)
    ax.set_box_aspect((1, 1, 0.65), zoom=0.88)
    ax.xaxis.line.set_color("none")
    ax.yaxis.line.set_color("none")
    style.entitle(ax, law.title + ", close up" * (law.window[1] < 1), y=0.95)
    return ax


def plot_marginals(alpha: Any, names: Sequence[Any] | None = None, axes: Any = None) -> list[Axes]:
    """Each share alone, which has a beta distribution."""
    law = Dirichlet.of(alpha, names)
    axes = style.panels(axes, len(law.alpha), rows=(len(law.alpha) + 2) // 3)
    for k, (ax, name) in enumerate(zip(axes, law.names, strict=True)):
        others = float(f"{sum(law.alpha[:k] + law.alpha[k + 1 :]):.15g}")
        plot_density(named("Beta", "mu", a=law.alpha[k], b=others), ax=ax)
        ax.set_xlabel(name, parse_math=False)
        if len(law.title) < 20:
            style.entitle(ax, f"{law.title}: {ax.get_title()}")
    return axes
