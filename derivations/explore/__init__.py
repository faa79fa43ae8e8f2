"""Plots, widgets and learning from data, for notebooks. They need the `notebooks` extra."""

from importlib import import_module
from typing import Any

from symbolic.terms.outcomes import BadInput

# Each name loads on first use, so that `learn` does not wait for matplotlib.
_HOMES = {
    "laws": "distribution",
    "curves": "plot_density plot_beta plot_binomial plot_categorical",
    "updating": "plot_log_likelihood plot_update plot_sequence",
    "simplex": "plot_dirichlet plot_dirichlet_surface plot_marginals",
    "smoothing": "plot_histogram plot_kernel plot_neighbours plot_smoothing",
    "gallery": "figure",
    "learning": "learn",
    "sliding": "sliders beta_sliders dirichlet_sliders smoothing_slider",
    "tossing": "coin",
    "studying": "reveal answer_box",
    "magics": "load_ipython_extension",
}
_HOME = {name: home for home, names in _HOMES.items() for name in names.split()}
_EXTRA = ("numpy", "scipy", "matplotlib", "mpltern", "ipywidgets", "IPython")
__all__ = sorted(_HOME)


class MissingExtra(BadInput, ImportError):
    pass


def __getattr__(name: str) -> Any:
    if name not in _HOME:
        raise AttributeError(f"module 'derivations.explore' has no attribute {name!r}")
    try:
        return getattr(import_module(f"derivations.explore.{_HOME[name]}"), name)
    except ModuleNotFoundError as error:
        if (library := (error.name or "").partition(".")[0]) not in _EXTRA:
            raise
        raise MissingExtra(
            f"{name} needs {library}, which comes with the notebooks extra. In the project's"
            ' folder, run: pip install ".[notebooks]"'
        ) from None


def __dir__() -> list[str]:
    return __all__
