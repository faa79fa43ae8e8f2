"""Times the library from cold beside `import sympy`, beside SymPy's answer, and as K or N grows."""

from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

from timing import DERIVE, IMPORT_SYMPY, cold, peak, timed

from derivations import catalogue

SYMPY_VARIANCE = """
from sympy import *
mu, a, b = symbols("mu a b", positive=True)
mean = lambda f: integrate(f * mu**(a-1) * (1-mu)**(b-1) / beta(a, b), (mu, 0, 1))
simplify(mean(mu**2) - mean(mu)**2)
"""
PYTHON = "import derivations; derivations.get('beta.variance')"


def from_cold() -> None:
    unit = cold(*IMPORT_SYMPY, repeats=5)
    runs = {
        "import sympy": unit,
        "show beta.variance": cold(*DERIVE, "show", "beta.variance", repeats=5),
        "  in Python": cold("-c", f"{PYTHON}.latex()", repeats=5),
        "  as a notebook shows it": cold("-c", f"{PYTHON}._repr_markdown_()", repeats=5),
        "  SymPy's bare answer": cold("-c", SYMPY_VARIANCE),
        "show --all": cold(*DERIVE, "show", "--all", repeats=3),
    }
    each = {id: cold(*DERIVE, "show", id, repeats=2) for id in catalogue.IDS}
    ranked = sorted(each, key=lambda id: each[id])
    runs["the median result"] = each[ranked[len(ranked) // 2]]
    runs[f"the slowest: {ranked[-1]}"] = each[ranked[-1]]
    print(f"{'from cold':<36} {'ms':>6} {'ratio':>6} {'MB':>5}")
    for name, (seconds, _, megabytes) in runs.items():
        print(f"{name:<36} {1000 * seconds:>6.0f} {seconds / unit.seconds:>6.2f} {megabytes:>5.0f}")
    slow = [id for id in ranked if each[id].seconds > 2 * unit.seconds]
    print(f"{len(slow)} of {len(each)} results take over twice as long as the import.")


def growth() -> None:
    variance, likelihood = map(catalogue.get, ("dirichlet.variance", "bernoulli.log_likelihood"))
    jobs: dict[str, Callable[[int], Any]] = {
        "K, a value": lambda size: variance.value({"alpha": range(1, size + 1), "j": 1}),
        "K, a worked example": lambda size: variance.latex(values={"alpha": range(1, size + 1)}),
        "N, a worked example": lambda size: likelihood.latex(values={"x": [0, 1] * (size // 2)}),
    }
    print(f"\n{'from 100 to 1,000':<22} {'ms':>6} {'ms':>6} {'time':>6} {'memory':>7}")
    for name, job in jobs.items():
        small, large = (
            median(timed(partial(job, size + 2 * n))[0] for n in range(3)) for size in (100, 1000)
        )
        less, more = (peak(partial(job, size)) for size in (110, 1100))
        times = f"{1000 * small:>6.0f} {1000 * large:>6.0f} {large / small:>5.1f}x"
        print(f"{name:<22} {times} {more / less:>6.1f}x")


if __name__ == "__main__":
    from_cold()
    growth()
