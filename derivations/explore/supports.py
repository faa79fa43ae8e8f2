"""Where a variable may lie, and a first grid across it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import special

from derivations.explore.logs import Array, Values, value
from symbolic.terms.nodes import Call, Choices, Div, Interval, Member, Pow, Range, Rel, Sym, Term

FARTHEST = 1e100
LARGEST = 1e10  # of a count or a shape: past it, ln Gamma has too few digits after the point
SMALLEST = 1e-6  # of a shape: below it, a density is hard to tell from one with no finite total


@dataclass(frozen=True)
class Support:
    """An interval, the whole numbers in it, or a few listed points."""

    low: float
    high: float
    discrete: bool = False
    points: tuple[float, ...] = ()
    reach: float = FARTHEST  # beyond it, a tail is continued as a power
    breaks: tuple[float, ...] = ()  # where the formula may jump, bend or blow up

    def contains(self, x: Array) -> Array:
        if self.points:
            return np.isin(x, self.points)
        return (self.low <= x) & (x <= self.high) & (np.round(x) == x if self.discrete else True)

    def knots(self) -> Array:
        """A first grid, which reaches every scale."""
        if self.points:
            return np.unique(self.points)
        if self.discrete:
            steps = np.union1d(np.arange(1000), np.geomspace(1000, LARGEST, 300).round())
            k = np.r_[self.low + steps, self.high - steps, steps, -steps, np.round(self.breaks)]
            return np.unique(k[np.isfinite(k) & self.contains(k)])
        x = self.point(np.sinh(np.linspace(-1, 1, 801) * np.arcsinh(np.log(FARTHEST))))
        x = np.r_[x, self.beside_breaks(1e-9).ravel()]
        # Next to an end that is not zero, a float has few digits left for the distance.
        for end in filter(np.isfinite, (self.low, self.high)):
            x = x[abs(x - end) > 1e-14 * abs(end)]
        return np.unique(x[self.contains(x) & (abs(x) <= self.reach)])

    def beside_breaks(self, distance: float) -> Array:
        """A row for each break: the points just below and just above it."""
        breaks = np.array(self.breaks)[:, None]
        return breaks + distance * (1 + abs(breaks)) * np.array([-1, 1])

    def point(self, t: Array) -> Array:
        """The real line is mapped onto the support, so that a power at an end becomes a decay."""
        low, high = self.low, self.high
        if self.discrete:
            return np.round(t)
        if np.isfinite(low) and np.isfinite(high):
            inset = (high - low) * special.expit(-np.abs(t))
            return np.where(t < 0, low + inset, high - inset)
        if np.isfinite(low) or np.isfinite(high):
            return low + np.exp(t) if np.isfinite(low) else high - np.exp(-t)
        return np.sinh(t)

    def stretched(self, x: Array) -> tuple[Array, Array]:
        """The t of each point, and ln(dx/dt) there."""
        if self.discrete:
            return x, np.zeros_like(x)
        if np.isinf(self.low) and np.isinf(self.high):
            return np.arcsinh(x), np.log(np.hypot(1, x))
        above, below, width = (
            np.log(gap) if np.all(np.isfinite(gap)) else 0.0
            for gap in (x - self.low, self.high - x, self.high - self.low)
        )
        return above - below, above + below - width


def bounded_by(conditions: Iterable[Term], name: str, known: Values) -> Support:
    """From the conditions that bound the symbol outright."""

    def at(term: Term) -> float:
        return float(value(term, known))

    low, high, discrete = -np.inf, np.inf, False
    for condition in conditions:
        match condition:
            case Member(Sym(), Choices(items)):
                points = tuple(map(at, items))
                return Support(min(points), max(points), True, points)
            case Member(Sym(), Range(first, last) | Interval(first, last) as domain):
                low, high = max(low, at(first)), min(high, at(last))
                discrete |= isinstance(domain, Range)
            case Rel(op, left, right) if op[0] in "<>":
                small, large = (left, right) if op[0] == "<" else (right, left)
                if large == Sym(name) and name not in small.free:
                    low = max(low, at(small))
                elif small == Sym(name) and name not in large.free:
                    high = min(high, at(large))
                elif small == Call("abs", (Sym(name),)) and name not in large.free:
                    low, high = max(low, -at(large)), min(high, at(large))
    return Support(np.ceil(low), np.floor(high), True) if discrete else Support(low, high)


def breaks(term: Term, name: str, known: Values) -> Iterator[float]:
    """Where a comparison, an absolute value, a divisor or a base is zero, if it is linear."""
    for part in term.walk():
        match part:
            case Rel(_, left, right):
                inner = left - right
            case Call("abs" | "ln", (inner,)) | Div(_, inner) | Pow(inner, _):
                pass
            case _:
                continue
        if name in inner.free and inner.free <= {name, *known}:
            start, one, two = value(inner, {**known, name: np.arange(3.0)}).tolist()
            if 0 < abs(slope := one - start) < np.inf and np.isclose(two - one, slope):
                yield -start / slope
