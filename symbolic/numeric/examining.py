"""Testing a statement at many points."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from typing import Any

from symbolic.numeric.comparing import Outcome, Reading, is_estimated, tester
from symbolic.numeric.compiler import Values
from symbolic.numeric.failures import Diverges, NoValue, OutsideDomain, Undefined
from symbolic.numeric.hiding import hidden_bits
from symbolic.numeric.numbers import Real
from symbolic.numeric.probing import MOST_BREAKS, at_breaks, break_terms, nudged
from symbolic.numeric.sampling import MILD_POINTS, Space, space_of
from symbolic.numeric.tolerances import CLOSED, ESTIMATED, HIGHEST
from symbolic.numeric.values import inward, outward, shown, to_mpf, watched
from symbolic.numeric.words import said, sentence, spelled, spelled_point
from symbolic.numeric.work import Budget, extra_bits, working
from symbolic.terms.binding import body_at, fresh
from symbolic.terms.nodes import And, Bind, Interval, Member, Term
from symbolic.terms.outcomes import Status

FULL = 40
COSTLY_POINTS = 24  # in its place, where each point takes quadrature or a series
STEPS_FOR_EACH_POINT = 60_000
STEPS_FOR_AN_EXTREME = 20_000


@dataclass(frozen=True)
class Finding:
    """`left` and `right` are the sides at the counterexample: numbers, or why there is none."""

    status: Status  # tested, refuted or undecided
    points: int = 0  # at which the statement held
    counterexample: dict[str, Any] | None = None
    left: Any = None
    right: Any = None
    reason: str = ""  # why it is undecided
    diverged: int = 0  # the points at which both sides diverge
    gap: Any = None  # right - left

    def describe(
        self,
        left: str = "the left side",
        right: str = "the right side",
        spell: Callable[[str], str] = str,
    ) -> str:
        """A sentence that gives the counterexample, or the reason why there is no verdict."""
        if self.counterexample is None:
            return sentence(self.reason)
        where = f"at {spelled_point(self.counterexample, spell)} " if self.counterexample else ""
        if self.left is None or self.right is None:
            differ = self.gap and f"the two differ by {spelled(abs(self.gap))}"
            return sentence(where + (differ or self.reason or "it does not hold"))
        sides = [f"{name} {said(x)}" for name, x in ((left, self.left), (right, self.right))]
        is_slight = self.gap and self.left and _is_slight(self.gap, self.left)
        differ = f": they differ by {spelled(abs(self.gap))}" if is_slight else ""
        return sentence(f"{where}{sides[0]}, and {sides[1]}{differ}")


def _is_slight(gap: Any, side: Any) -> bool:
    if isinstance(gap, Fraction) != isinstance(side, Fraction):  # mpmath takes no Fraction
        gap, side = (to_mpf(inward("", x)) if isinstance(x, Fraction) else x for x in (gap, side))
    return abs(gap) * 10**5 < abs(side)


def examine(
    statement: Term,
    givens: Iterable[Term] = (),
    effort: int = FULL,
    budget: Budget | None = None,
    real: Real | None = None,
    unknown: str = "",
) -> Finding:
    """Test a statement at `effort` points. The first four have sizes from 1 to 4.

    From an effort of `FULL`, it also visits both sides of each break, and uses enough digits to
    see the smallest term. By default mpmath finds agreement. A refutation always rests on balls.
    The last given, if it is an equation, is met by solving it for `unknown`.
    """
    givens = tuple(givens)
    while (
        isinstance(statement, Bind)
        and statement.op == "all"
        and isinstance(statement.domain, Interval)
    ):
        x = fresh(statement.variable.name, And((statement, *givens)).free)
        givens, statement = (*givens, Member(x, statement.domain)), body_at(statement, x)
    if real is None:
        from symbolic.numeric.floats import Float as real
    budget = budget or Budget(max(effort, 12) * 8 * STEPS_FOR_EACH_POINT)
    return _Examination(statement, space_of(givens, [statement], unknown), budget).run(effort, real)


class _Kind(Enum):
    MILD = auto()
    BREAK = auto()
    EXTREME = auto()


class _Examination:
    def __init__(self, statement: Term, space: Space, budget: Budget) -> None:
        self.statement, self.space, self.budget = statement, space, budget
        self.related = _related(statement, space)
        self.held = self.diverged = self.unknown = self.seen = 0
        self.poles: list[tuple[Values, Reading]] = []
        self.reason = self.doubt = ""  # a doubt stands however many points hold

    def run(self, effort: int, real: Real) -> Finding:
        statement, budget = self.statement, self.budget
        test = tester(statement, real)
        hidden = hidden_bits(statement) if effort >= FULL else None
        for kind, values in self._points(effort):
            needed = kind is not _Kind.EXTREME
            if budget.spent:
                self.unknown += needed and self.held < 4
                self.reason = self.reason or "it takes too much work to evaluate"
                if kind is _Kind.BREAK:
                    self.doubt = "it takes too much work to visit all its breaks"
                break
            steps = budget.steps / (2 if not self.held else 3) if needed else STEPS_FOR_AN_EXTREME
            steps = steps if statement.free else budget.steps
            with budget.share(steps) as part, working(part, CLOSED):
                before, reading = self.held, test(values)
                finding = self._record(reading, values, needed)
                is_telling = kind is _Kind.BREAK or needed and before < 2
                if hidden and is_telling and self.held > before and not reading.is_exact:
                    finding = self._look_closer(hidden, values, kind)
            if finding:
                return finding
            if self.held and not statement.free:
                break
        return self._summary(min(effort, 4) if statement.free else 1)

    def _points(self, effort: int) -> Iterator[tuple[_Kind, Values]]:
        statement, space = self.statement, self.space
        count = effort if statement.free else MILD_POINTS
        count = min(count, COSTLY_POINTS) if effort == FULL and is_estimated(statement) else count
        breaks = break_terms(statement) if effort >= FULL else []
        if len(breaks) > MOST_BREAKS:
            self.doubt = "it has too many breaks to visit"
        special = ((_Kind.BREAK, values) for values in at_breaks(breaks, space, self.budget))
        for number, values in space.points(count):
            if number >= MILD_POINTS:
                yield from special
            yield _Kind.MILD if number < MILD_POINTS else _Kind.EXTREME, values
        yield from special

    def _look_closer(
        self, hidden: Callable[[Values], float], values: Values, kind: _Kind
    ) -> Finding | None:
        """Test a point again, with the digits that its smallest part calls for."""
        if kind is _Kind.BREAK and is_estimated(self.statement):
            return None
        with extra_bits(ESTIMATED - CLOSED):
            bits = hidden(values)
        if not bits:
            return None
        if bits < HIGHEST:
            reading = tester(self.statement, finer=int(bits))(values)
            if reading.outcome is Outcome.FAILS:
                return self._refutation(values, reading)
            if reading.outcome is Outcome.HOLDS:
                return None
        if kind is _Kind.MILD:
            self.doubt = "a difference could be too small to see"
        return None

    def _record(self, reading: Reading, values: Values, needed: bool) -> Finding | None:
        outcome, left, right, _ = reading
        self.seen += 1
        if outcome is Outcome.HOLDS:
            self.held += bool(self.held) or self.space.admits(values)
            return None
        problems = [side for side in (left, right) if isinstance(side, NoValue)]
        self.reason = self.reason or str(
            problems[0] if problems else "the two sides could not be told apart"
        )
        if outcome is Outcome.UNKNOWN:
            self.unknown += needed
        elif len(problems) == 2 or right is None and problems:
            self.diverged += any(isinstance(problem, Diverges) for problem in problems)
        elif problems and isinstance(problems[0], Diverges) and not needed:
            self.doubt = "at extreme values, " + str(problems[0])
        elif (
            outcome is Outcome.FAILS
            or isinstance(problems[0], Diverges)
            or isinstance(right, OutsideDomain)
        ):
            return self._refutation(values, reading)
        elif isinstance(right, Undefined):
            self.poles.append((values, reading))
        return None

    def _refutation(self, values: Values, reading: Reading) -> Finding | None:
        if not self.space.admits(values):
            return None
        if not self.space.exact:
            self.doubt = "it fails at a point that may not satisfy the givens"
            return None
        with working(Budget(10 * STEPS_FOR_EACH_POINT), CLOSED):
            point = _described(self.space, values, self.related, self.statement)
            left, right = (
                x if x is None or isinstance(x, NoValue) else outward(x) for x in reading[1:3]
            )
            gap = None if reading.gap is None else -outward(reading.gap)
        return Finding(Status.REFUTED, self.held, point, left, right, gap=gap)

    def _in_a_region(self) -> tuple[Values, Reading] | None:
        """A pole that is no mere edge: one of most points, or one that a nudge does not escape."""
        statement, poles = self.statement, self.poles
        if len(poles) > 2 * self.held and (len(poles) > 8 or not statement.free):
            return poles[0]
        if not self.space.plan.ancestors(statement.free) <= set(self.space.scalars):
            return None
        test = tester(statement)
        for pole in poles[:6]:
            with self.budget.share(STEPS_FOR_EACH_POINT) as part:
                around = nudged(pole[0], self.space, part)
                with working(part, CLOSED):
                    match list(map(test, around)):
                        case [Reading(_, left, Undefined()), Reading(Outcome.HOLDS)]:
                            if not isinstance(left, NoValue):
                                return pole
        return None

    def _summary(self, enough: int) -> Finding:
        if pole := self._in_a_region():
            with working(Budget(max(0, self.budget.steps) + STEPS_FOR_EACH_POINT), CLOSED):
                if finding := self._refutation(*pole):
                    return finding
        is_enough = self.held >= min(enough, (self.seen + 1) // 2) > 0
        if is_enough and self.unknown <= self.held and not self.doubt:
            return Finding(Status.TESTED, self.held, diverged=self.diverged)
        reason = self.doubt or self.reason or "no values were found that satisfy the givens"
        return Finding(Status.UNDECIDED, self.held, reason=reason, diverged=self.diverged)


def _related(statement: Term, space: Space) -> list[str]:
    """The symbols that a counterexample must show: the statement's own and those behind them."""
    names = space.plan.ancestors(statement.free)
    return [name for name in space.plan.order if name in names]


def _described(space: Space, values: Values, names: list[str], *terms: Term) -> dict[str, Any]:
    watching, asked = watched(values)
    for term in (*space.plan.claims, *terms):
        if not term.free.isdisjoint(space.roles.vectors & set(names)) and (
            term in terms or not is_estimated(term)
        ):
            tester(term)(watching)
    asked |= {name: {()} for name in space.scalars}
    point: dict[str, Any] = {}
    for name in names:
        with suppress(NoValue):
            point |= shown(values, [name], asked) if name not in space.roles.functions else {}
    return point


def points(
    givens: Iterable[Term], terms: Iterable[Term | str] = (), count: int = FULL
) -> Iterator[dict[str, Any]]:
    """Values that satisfy the givens, as `evaluate` takes them, also for the symbols of `terms`.

    A vector whose length no given states has its components on demand.
    """
    space = space_of(givens, terms)
    for _, values in space.points(count):
        with working(Budget(50 * STEPS_FOR_EACH_POINT), CLOSED):
            if not space.admits(values):
                continue
            point = _described(space, values, space.plan.order)
        yield point | {name: values[name] for name in space.endless | values.keys() - point.keys()}


def witness(givens: Iterable[Term]) -> dict[str, Any] | None:
    """One point that satisfies the givens, if any is found."""
    return next(points(givens), None)
