"""How long a student waits: for a slider, for a large update, and for a whole notebook."""

import statistics
import sys
import time
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import timing

from derivations import explore


def timed(action):
    """Seconds of waiting, and of CPU."""
    start = time.perf_counter()
    cpu = timing.timed(action)[0]
    return time.perf_counter() - start, cpu


def sweep(widget, name, stops=None):
    """Each move ends with the new PNG in the widget."""
    slider = widget.sliders[name]
    stops = stops or [stop for _, stop in slider.options]
    return [timed(partial(setattr, slider, "value", x)) for x in stops if x != slider.value]


def update(data):
    belief = explore.learn(data)
    return belief.estimate, belief.prediction, belief.posterior


def rows():
    sys.path[0] = str(Path(__file__).parent.parent)  # or `notebooks` would be this script
    from notebooks.refresh import NOTEBOOKS, executed

    random = np.random.default_rng(0)
    binomial = explore.sliders("Bin(m | N, mu)", {"N": (1, 200), "mu": (0, 1)})
    yield "beta slider", sweep(explore.beta_sliders(), "a"), 0.1
    yield "ternary slider", sweep(explore.dirichlet_sliders(), "alpha_1"), 0.1
    yield "binomial slider, N to 200", sweep(binomial, "N", range(1, 200, 6)), 0.1
    yield "kernel slider", sweep(explore.smoothing_slider(random.normal(size=200)), "h"), 0.1
    coin = explore.coin(seed=0)
    yield "toss of the coin", [timed(coin.toss) for _ in range(40)], 0.1

    draws = random.integers(3, size=10**6)
    labels = np.array(["Paris", "Tokyo", "Lima"])[draws].tolist()
    update([1])  # SciPy loads
    for name, data in {
        "ten tosses": [1] * 10,
        "a million tosses, array": draws == 0,
        "a million labels, list": labels,
        "a million labels, pandas": pd.Series(labels),
    }.items():
        yield name, [timed(partial(update, data)) for _ in range(5)], 1
    yield "  a bare Counter of that list", [timed(partial(Counter, labels)) for _ in range(5)], 1
    for path in NOTEBOOKS:
        yield path.name, [timed(partial(executed, path))], 20


def main():
    print(f"{'ms':30}", *(f"{head:>11}" for head in ("median", "slowest", "median CPU", "goal")))
    for name, times, goal in rows():
        waits, work = zip(*times, strict=True)
        figures = (statistics.median(waits), max(waits), statistics.median(work), goal)
        print(f"{name:30}", *(f"{1000 * figure:11,.1f}" for figure in figures), flush=True)


if __name__ == "__main__":
    main()
