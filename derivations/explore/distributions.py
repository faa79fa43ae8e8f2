"""The numbers that a plot shows, found from nothing but a log-density and its support."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import optimize

from derivations.explore.logs import Array
from derivations.explore.supports import Support
from symbolic.terms.outcomes import BadInput

_MOST_KNOTS = 200_000


@dataclass(frozen=True, eq=False)
class Distribution:
    """A density or mass function of one variable. It is divided by its `total` throughout."""

    formula: Callable[[Array], Array]  # the logarithm, up to a constant
    support: Support
    variable: str = "x"
    name: str = ""

    def log(self, x: Array) -> Array:
        with np.errstate(invalid="ignore"):
            return np.broadcast_to(self.formula(x), np.shape(x))

    def _checked(self, x: Array) -> Array:
        log = self.log(x)
        if np.isnan(log).any():
            place = min(x[np.isnan(log)], key=lambda point: abs(np.log(abs(point) + 1e-300)))
            raise BadInput(f"{self.name} is negative or undefined at {self.variable} = {place:g}.")
        return np.where(log == np.inf, -np.inf, log)  # a single point has no weight

    @cached_property
    def grid(self) -> tuple[Array, Array]:
        """Knots and the log-density there, split until no cell matters by itself."""
        x = self.support.knots()
        log = self._checked(x)
        if not np.isfinite(log).any():
            raise BadInput(f"{self.name} is zero everywhere.")
        for _ in range(0 if self.support.points else 40):
            t, stretch = self.support.stretched(x)
            coarse = _coarse(t, log + stretch) | _coarse(t, log + stretch + np.log1p(abs(x)))
            inside = t[:-1][coarse, None] + np.diff(t)[coarse, None] * [0.25, 0.5, 0.75]
            new = np.setdiff1d(self.support.point(inside), x)
            if not new.size or x.size > _MOST_KNOTS:
                break
            x, log = np.r_[x, new], np.r_[log, self._checked(new)]
            x, log = x[order := np.argsort(x)], log[order]
        return x, log

    def _tail(self, log: Array, side: int) -> float:
        """The logarithm of what lies beyond the first (0) or last (-1) knot."""
        x, end = self.grid[0], (self.support.low, self.support.high)[side]
        if self.support.discrete and np.isfinite(end):
            return -np.inf
        with np.errstate(divide="ignore"):
            scale = np.log(abs(x - end) if np.isfinite(end) else abs(x))
        weight, depth = log + scale, abs(scale - scale[side])
        if weight[side] < weight.max() - 500:
            return -np.inf
        # Fitted as a power of the distance, times a smooth factor that is nearly constant.
        three = [side, *(np.flatnonzero(depth > step)[side] for step in (1, 2.5))]
        shape = np.c_[np.ones(3), depth[three], np.exp(depth[three])]
        decay = np.linalg.lstsq(shape, weight[three], rcond=None)[0][1]
        slowest = 1e-9 if np.isfinite(end) else 1e-3
        return weight[side] - np.log(decay) if decay > slowest else np.inf

    @cached_property
    def _growth(self) -> dict[float, float]:
        """Each break at which the density grows like a power of 1/distance, with that power."""
        if self.support.discrete or not self.support.breaks:
            return {}
        near, far = (self.log(self.support.beside_breaks(gap)).max(1) for gap in (1e-13, 1e-12))
        rises = zip(self.support.breaks, near.tolist(), far.tolist(), strict=True)
        return {
            x: power
            for x, high, low in rises
            if 0.01 < (power := (high - low) / np.log(10)) < np.inf
        }

    @cached_property
    def _weights(self) -> tuple[Array, Array, float]:
        """The probability at each knot and up to each knot, and the logarithm of the total."""
        x, log = self.grid
        t, stretch = self.support.stretched(x)
        tails = [self._tail(log, side) for side in (0, -1)]
        if np.inf in tails:
            raise BadInput(f"{self.name} has no finite total, so it is no distribution.")
        if steep := [place for place, power in self._growth.items() if power > 0.7]:
            raise BadInput(f"{self.name} rises too steeply at {steep[0]:g} to be added up.")
        top = (log + stretch).max()
        height, (before, after) = np.exp(log + stretch - top), np.exp(np.array(tails) - top)
        gaps = np.ones(x.size - 1) if self.support.points else np.diff(t)
        edge = float(self.support.discrete)
        left, right = height * np.r_[edge, gaps] / 2, height * np.r_[gaps, edge] / 2
        mass = left + right
        mass[0] += before
        below = np.cumsum(mass) - right + edge * height / 2
        mass[-1] += after
        return mass / mass.sum(), below / mass.sum(), top + np.log(mass.sum())

    @property
    def is_proper(self) -> bool:
        return all(self._tail(self.grid[1], side) < np.inf for side in (0, -1))

    @property
    def log_total(self) -> float:
        return self._weights[2]

    def pdf(self, x: Array) -> Array:
        """The density, or the probability of a discrete value."""
        x = np.asarray(x, float)
        log = np.where(self.support.contains(x), self.log(x), -np.inf)
        with np.errstate(over="ignore"):
            return np.exp(log - self.log_total)[()]

    def cdf(self, x: float) -> float:
        """The probability of at most x."""
        knots, below = self.grid[0], self._weights[1]
        if x >= self.support.high or x < self.support.low:
            return float(x >= self.support.high)
        if self.support.points:
            return float(below[np.searchsorted(knots, x, "right") - 1])
        if self.support.discrete:
            return float(np.interp(np.floor(x), knots, below))
        return float(np.interp(x, knots, below)) if x > self.support.low else 0.0

    def quantile(self, p: Array) -> Array:
        knots, below = self.grid[0], self._weights[1]
        if self.support.points:
            return knots[np.searchsorted(below, np.asarray(p) - 1e-12)]
        if self.support.discrete:
            return np.ceil(np.interp(p, below, knots) - 1e-9)
        return np.interp(p, below, knots)

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """The central interval: as much probability lies below it as above."""
        if not 0 < level < 1:
            raise BadInput(f"The level must lie between 0 and 1, such as 0.95, not {level}.")
        low, high = self.quantile([(1 - level) / 2, (1 + level) / 2])
        return float(low), float(high)

    @cached_property
    def mean(self) -> float | None:
        """None if the distribution has no mean."""
        (x, log), mass = self.grid, self._weights[0]
        mean = mass @ x
        for side, end in ((0, self.support.low), (-1, self.support.high)):
            if np.isinf(end):
                beyond = np.exp(self._tail(log + np.log1p(abs(x)), side) - self.log_total)
                counted = np.exp(self._tail(log, side) - self.log_total) * x[side]
                mean += np.sign(end) * beyond - counted if beyond < np.inf else np.nan
        return float(mean) if np.isfinite(mean) else None

    @cached_property
    def poles(self) -> tuple[float, ...]:
        """Where the density grows without bound."""
        log = self.grid[1]
        ends = tuple(
            end
            for side, inward, end in ((0, 1, self.support.low), (-1, -2, self.support.high))
            if np.isfinite(end) and not self.support.discrete
            if not self.log(np.array(end)) < np.inf and log[side] > log[inward] + 1e-12
        )
        return tuple(sorted([*ends, *self._growth]))

    @cached_property
    def modes(self) -> tuple[float, ...]:
        """Where it is greatest or unbounded: nowhere if its top is flat."""
        x, log = self.grid
        if self.poles:
            return self.poles
        mass = np.exp(log - log.max()) * (np.gradient(x) if x.size > 1 else 1)
        if self.support.discrete:
            tied = log > log.max() - 1e-8
            flat = tied.sum() > 2 and mass[tied].sum() > 0.01 * mass.sum()
            return () if flat else tuple(map(float, np.sort(x[tied][np.argsort(-log[tied])[:2]])))
        if mass[log > log.max() - 1e-13].sum() > 0.01 * mass.sum():
            return ()
        near = np.flatnonzero(log > log.max() - 1e-3)
        runs = np.split(near, np.flatnonzero(np.diff(near) > 50) + 1)
        peaks = np.array([self._peak(run[np.argmax(log[run])], run) for run in runs])
        heights = np.nan_to_num(self.log(peaks), nan=log.max())
        return tuple(map(float, peaks[heights > heights.max() - 1e-7]))

    def _peak(self, best: int, run: Array) -> float:
        x, log = self.grid
        for side, end in ((0, self.support.low), (-1, self.support.high)):
            if x[run[side]] == x[side] and log[side] > log[best] - 1e-9:
                return end
        low, high = x[max(best - 1, 0)], x[min(best + 1, x.size - 1)]
        found = optimize.minimize_scalar(
            lambda s: -max(self.log(np.array(low + s * (high - low))), log[best] - 1),
            bounds=(0, 1),
        )
        return low + found.x * (high - low) if -found.fun > log[best] else x[best]

    def view(self) -> tuple[float, float]:
        """The stretch worth drawing: all of a bounded support, unless it is mostly empty."""
        far_low, low, high, far_high = self.quantile([0.0005, 0.025, 0.975, 0.9995])
        shown = [max(far_low, 2 * low - high), min(far_high, 2 * high - low)]
        if self.mean is not None:
            return self.framed(min(shown[0], self.mean), max(shown[1], self.mean))
        first, third = self.quantile([0.25, 0.75])  # such a tail would leave the bulk a spike
        return self.framed(*np.clip(shown, 7 * first - 6 * third, 7 * third - 6 * first))

    def framed(self, low: float, high: float) -> tuple[float, float]:
        first, last = self.support.low, self.support.high
        width = max(high - low, 4 if self.support.discrete else 1e-11 * abs(high), 1e-90)
        if self.support.points or 20 * width > last - first:
            return first, last
        low = first if low - first < width / 2 else low - width / 10
        high = last if last - high < width / 2 else max(high, low + width) + width / 10
        return low, high


def _coarse(t: Array, log: Array) -> Array:
    """The cells that hold much of the weight, bend too much, or may hide a narrow peak."""
    log = np.maximum(log - log.max(), -1e300)
    step = abs(np.diff(log))
    share = np.exp(np.maximum(log[:-1], log[1:])) * np.diff(t)
    share /= share.sum() or 1
    summit = (log > np.r_[-np.inf, log[:-1]]) & (log >= np.r_[log[1:], -np.inf])
    summit[np.argsort(np.where(summit, -log, np.inf))[12:]] = False
    hidden = (summit[:-1] | summit[1:]) & (step > 0.01)
    hidden = np.convolve(hidden, [1, 1, 1])[1:-1] > 0 if hidden.size else hidden
    return hidden | (share > 1e-3) | (share * np.minimum(step, 1) ** 2 > 1e-8)
