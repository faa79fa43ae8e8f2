"""Choosing one value within its bounds."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from fractions import Fraction
from zlib import crc32

from flint import arb, fmpq

from symbolic.numeric.failures import Unevaluated
from symbolic.numeric.numbers import ONE, ZERO, Number, floor, middle, ordinary, sign, size


class Style(Enum):
    PLAIN = auto()  # 2, 3, 4
    FRACTION = auto()  # 3/2
    SMALL = auto()  # 1/2
    ODD = auto()  # 171/37: nothing special happens here
    LEAST = auto()  # the lower bound, if it is allowed
    MOST = auto()
    WIDE = auto()  # tens to thousands
    TINY = auto()  # down to 1e-9 from a bound
    HUGE = auto()  # up to 1e9


MILD = (Style.PLAIN, Style.FRACTION, Style.SMALL, Style.ODD, Style.ODD, Style.LEAST, Style.MOST)
EXTREME = (Style.WIDE, Style.TINY, Style.HUGE)


class Dice:
    """Numbers that depend on the seed alone. Seeding `random.Random` costs more than a draw."""

    def __init__(self, *seed: object) -> None:
        self.state = crc32(repr(seed).encode())

    def below(self, n: int) -> int:
        self.state = (self.state * 6364136223846793005 + 1442695040888963407) % (1 << 64)
        mixed = (self.state ^ self.state >> 29) * 0xBF58476D1CE4E5B9 % (1 << 64)
        return mixed * n >> 64

    def among(self, items: tuple | list) -> Number:
        return items[self.below(len(items))]


class Impossible(Unevaluated):
    """No value was found that the givens allow."""


@dataclass
class Box:
    """What the givens say of one value, once the earlier ones are known."""

    low: Number = None
    high: Number = None
    open_low: bool = False
    open_high: bool = False
    whole: bool = False
    fixed: Number = None
    options: list[Number] = field(default_factory=list)  # in rising order
    tests: list[Callable[[Number], bool]] = field(default_factory=list)

    def restrict(self, op: str, x: Number) -> None:
        if op == "=":
            self.fixed = x if self.fixed is None else self.fixed
            return
        if type(x) is not fmpq:  # move to a short rational just inside
            if size(ordinary(x)) > 1000:
                raise Impossible("a bound is too large")
            near = Fraction(float(x) + (1e-9 if op[0] == ">" else -1e-9) * abs(float(x)))
            x, op = fmpq(*near.limit_denominator(10**12).as_integer_ratio()), op[0]
        if op[0] == ">" and (self.low is None or x > self.low or x == self.low and op == ">"):
            self.low, self.open_low = x, op == ">"
        if op[0] == "<" and (self.high is None or x < self.high or x == self.high and op == "<"):
            self.high, self.open_high = x, op == "<"

    def choose(self, options: list[Number]) -> None:
        self.options = [x for x in options if self.allows(x)]
        if not self.options:
            raise Impossible("the givens allow no value here")

    def whole_ends(self) -> tuple[int | None, int | None]:
        low, high = self.low, self.high
        if low is not None:
            low = floor(low) + 1 if self.open_low else -floor(-low)
        if high is not None:
            high = -floor(-high) - 1 if self.open_high else floor(high)
        return low, high

    def allows(self, x: Number) -> bool:
        if self.low is not None and (x < self.low or self.open_low and x == self.low):
            return False
        if self.high is not None and (x > self.high or self.open_high and x == self.high):
            return False
        if self.options and not any(x is option or x == option for option in self.options):
            return False
        return not (self.whole and type(x) is fmpq and x.q != 1) and all(t(x) for t in self.tests)

    def draw(self, style: Style, dice: Dice, rank: int, is_size: bool) -> Number:
        """`rank` tells the symbols apart where the style alone would give them one value."""
        if self.fixed is not None:
            if self.allows(self.fixed):
                return self.fixed
            raise Impossible("the givens allow no value here")
        if options := self.options:
            ends = {
                Style.LEAST: options[0],
                Style.MOST: options[-1],
                Style.PLAIN: options[~rank % len(options)],
            }
            return ends[style] if style in ends else dice.among(options)
        for _ in range(12 if self.tests else 1):
            x = (
                fmpq(self._whole(style, dice, rank, is_size))
                if self.whole
                else self._real(style, dice, rank)
            )
            if self.allows(x):
                return x
            style = dice.among(MILD + EXTREME[:1])
        raise Impossible("the givens allow no value here")

    def _whole(self, style: Style, dice: Dice, rank: int, is_size: bool) -> int:
        low, high = self.whole_ends()
        step = {
            Style.PLAIN: 1 + rank % 4,
            Style.FRACTION: 2 + (rank and dice.below(3)),
            Style.SMALL: 1,
            Style.ODD: dice.below(5 if is_size else 9),
            Style.MOST: 3 + (rank and dice.below(2)),
            Style.WIDE: 5 + dice.below(10 if is_size else 60),
            Style.HUGE: dice.among((20, 33, 120) if is_size else (10**3, 10**6, 10**9)),
        }.get(style, 0)
        if low is None:
            return step * dice.among((1, 1, -1)) if high is None else high - step
        if high is None or high < low:
            return low + step
        if style in (Style.MOST, Style.HUGE):
            return high
        if style is Style.LEAST or style is Style.TINY:
            return low
        if style is Style.PLAIN and high - low > 1:
            return low + 1 + rank % min(high - low - 1, 4)
        return low + dice.below((high - low if style is Style.WIDE else min(high - low, 12)) + 1)

    def _real(self, style: Style, dice: Dice, rank: int) -> Number:
        low, high = self.low, self.high
        if style is Style.LEAST and low is not None and not self.open_low:
            return low
        if style is Style.MOST and high is not None and not self.open_high:
            return high
        step = _step(style, dice, rank)
        if low is None and high is None:
            if style is Style.LEAST:
                return dice.among((ZERO, -step, -ONE))
            return step if style is Style.PLAIN or dice.below(2) else -step
        if high is None:
            return low + step
        if low is None:
            return high - step
        if style is Style.HUGE:
            return high - (high - low) / floor(step)
        return low + (high - low) * (
            1 / (step + 1) if style is Style.PLAIN else step / (step + 1) if step >= 1 else step
        )


def _step(style: Style, dice: Dice, rank: int) -> fmpq:
    match style:
        case Style.PLAIN:
            return fmpq(2 + rank % 6)
        case Style.FRACTION:
            return fmpq(3 + 2 * dice.below(4), 2)
        case Style.SMALL | Style.LEAST:
            return fmpq(*dice.among(((1, 2), (1, 3), (2, 3), (1, 4), (3, 4), (2, 5))))
        case Style.ODD:
            return fmpq(11 + dice.below(dice.among((26, 200))), 37)
        case Style.MOST:
            return fmpq(dice.among((1, 4, 5, 7, 9)))
        case Style.WIDE:
            scale = fmpq(10) ** dice.among((-2, 1, 1, 2, 3))
            return fmpq(7 + dice.below(60), 7) * scale
        case Style.TINY:
            return fmpq(1, 10 ** dice.among((3, 6, 9, 9)))
    return 10 ** dice.among((4, 6, 9, 9)) + dice.among((ZERO, fmpq(1, 3)))


def smooth_value(box: Box, dice: Dice, place: tuple) -> Number:
    """A function known only by name is a positive bump, fitted into its bounds."""
    if box.fixed is not None:
        return box.fixed
    spread = ZERO
    for x in place:
        if isinstance(x, str):
            dice = Dice(dice.state, x)
        else:
            shifted = x - fmpq(1 + dice.below(9), 7)
            spread += shifted * shifted / (2 + dice.below(3))
    bump = (
        fmpq(2 + dice.below(7), 3)
        * arb(-(spread if type(spread) in (fmpq, arb) else middle(spread))).exp()
    )
    if box.low is not None and box.high is not None:
        return box.low + (box.high - box.low) * bump / 3
    if box.high is not None:
        return box.high - bump
    return bump if box.low is None or sign(box.low) < 0 else box.low + bump
