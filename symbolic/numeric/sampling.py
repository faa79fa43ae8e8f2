"""Seeded points that satisfy the givens: readable ones first, then edges and extremes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

from flint import arb, ctx, fmpq

from symbolic.numeric.comparing import Outcome, is_estimated, tester
from symbolic.numeric.compiler import Compiler, Values, compiled, weight
from symbolic.numeric.draws import EXTREME, MILD, Box, Dice, Impossible, Style, smooth_value
from symbolic.numeric.failures import Exhausted, NoValue
from symbolic.numeric.functions import divide
from symbolic.numeric.numbers import ONE, ZERO, Number, ordinary, whole
from symbolic.numeric.plan import Plan, Roles, Total, peeled, roles
from symbolic.numeric.rules import matcher, narrower, zeros
from symbolic.numeric.tolerances import CLOSED, ESTIMATED
from symbolic.numeric.vectors import Place, Vector
from symbolic.numeric.work import Budget, spend, working
from symbolic.terms.binding import substitute
from symbolic.terms.nodes import INFINITY, Bind, Interval, Or, Range, Rel, Sym, Term

# The first points give every symbol one style, and the rest mix them.
OPENING = (Style.PLAIN, Style.FRACTION, Style.LEAST, Style.MOST, Style.ODD, Style.SMALL)
MILD_POINTS = 14
UNIFORM = dict(enumerate(OPENING)) | dict(enumerate((*EXTREME, Style.HUGE), MILD_POINTS))
ROOMY = [number for number, style in UNIFORM.items() if style in (Style.WIDE, Style.HUGE)][:2]
ATTEMPTS = 24
STEPS_FOR_A_POINT = 150_000
PATIENCE = 150_000


class Space:
    """The points that some givens allow. Use `space_of`, which shares them."""

    def __init__(self, givens: tuple[Term, ...], used: Roles, unknown: str) -> None:
        self.plan = plan = Plan(givens, used, unknown)
        self.roles = plan.roles
        self.rules = {
            name: [
                (matcher(rule.domains, rule.use), narrower(rule.claim), weight(rule.claim))
                # An equation is solved within the bounds, so those come first.
                for rule in sorted(
                    rules,
                    key=lambda r: isinstance(r.claim, Or) + 2 * (getattr(r.claim, "op", "") == "="),
                )
            ]
            for name, rules in plan.rules.items()
        }
        left = [claim for claim in plan.claims if claim not in plan.settled]
        self.checks = [tester(claim) for claim in left if not is_estimated(claim)]
        # These take quadrature, so they are checked only at a point that is going to matter.
        self.hypotheses = [tester(claim) for claim in left if is_estimated(claim)]
        self.exact = not any(_is_endless(claim) for claim in left)
        self.precision = ESTIMATED if any(map(is_estimated, plan.claims)) else CLOSED
        many = self.roles.vectors | self.roles.functions
        self.endless = many & frozenset().union(*(c.free for c in plan.claims if _is_endless(c)))
        self.scalars = [name for name in plan.order if name not in many]
        self.free = [name for name in plan.order if name not in plan.solved | self.roles.functions]
        self.counters = self.roles.counters - many - plan.rules.keys()
        self.rank: dict[str, int] = {}
        for group in True, False:
            members = [n for n in plan.order if (n in plan.whole | self.counters) == group]
            self.rank |= {name: rank for rank, name in enumerate(members)}
        self._found: dict[int, tuple[Values | None, float]] = {}

    def point(self, number: int) -> Values | None:
        return self._find(number)[0]

    def _find(self, number: int) -> tuple[Values | None, float]:
        """The point, and the steps that the search has taken so far. A miss counts for more."""
        if number not in self._found:
            spent, budget = self._find(number - 1)[1] if number else 0, Budget(STEPS_FOR_A_POINT)
            attempts = ATTEMPTS if spent < PATIENCE else 2 if spent < 2 * PATIENCE else 0
            values = self._search(number, {}, attempts, budget)
            spent += (STEPS_FOR_A_POINT - budget.steps) * (1 if values else 2)
            self._found[number] = values, spent
        return self._found[number]

    def points(self, count: int) -> Iterator[tuple[int, Values]]:
        misses = 0
        for number in range(count if self.roles.symbols else 1):
            if (values := self.point(number)) is not None:
                yield number, values
            elif (misses := misses + 1) > max(number, 17):
                return

    def pinned(self, number: int, pins: Values, budget: Budget) -> Values | None:
        """A point at which some symbols have set values. A large one may need large neighbours."""
        with budget.share(STEPS_FOR_A_POINT) as part:
            found = (self._search(style, pins, 3, part) for style in (number, *ROOMY))
            return next(filter(None, found), None)

    def _search(self, number: int, pins: Values, attempts: int, budget: Budget) -> Values | None:
        """A point in the style of that number."""
        with working(budget, self.precision):
            for attempt in range(attempts):
                try:
                    values = self._solved(number, attempt, pins)
                    if all(check(values).outcome is Outcome.HOLDS for check in self.checks):
                        return values
                except Exhausted:
                    break
                except NoValue:
                    continue
        return None

    def loosely(self, number: int, pins: Values) -> Values:
        """A first attempt at such a point, unchecked. Call it inside `working`."""
        return _Draw(self, number, 0, pins).values

    def admits(self, values: Values) -> bool:
        """Whether the costly givens hold too. Call it inside `working`."""
        return all(holds(values).outcome is Outcome.HOLDS for holds in self.hypotheses)

    def _solved(self, number: int, attempt: int, pins: Values) -> Values:
        """An equation that is left over is met by moving one of the symbols that it rests on."""
        values = _Draw(self, number, attempt, pins).values
        for claim in self.plan.unsolved:
            if isinstance(claim, Rel) and not is_estimated(claim):
                if tester(claim)(values).outcome is Outcome.HOLDS:
                    continue
                fixed = self.plan.solved | self.plan.whole | self.roles.sizes | pins.keys()
                movable = self.plan.ancestors(claim.free) - fixed
                for name in [name for name in self.scalars if name in movable][-1:]:
                    gap = compiled(claim.left - claim.right)

                    def residual(
                        x: Number, name: str = name, gap: Number = gap, pins: Values = pins
                    ) -> Number:
                        return gap(_Draw(self, number, attempt, {**pins, name: x}).values)

                    pins = {**pins, name: Dice(number).among(zeros(residual, Box()))}
                    values = _Draw(self, number, attempt, pins).values
        return values


def _is_endless(claim: Term) -> bool:
    domains = peeled(claim)[0].values()
    return any(isinstance(domain, Interval) or INFINITY.key in domain.key for domain in domains)


@lru_cache(maxsize=256)
def _shared(givens: tuple[Term, ...], used: Roles, unknown: str) -> Space:
    return Space(givens, used, unknown)


def space_of(givens: Iterable[Term], terms: Iterable[Term | str] = (), unknown: str = "") -> Space:
    """The points for the givens, with values for the symbols of `terms` as well."""
    givens = tuple(givens)
    known = _shared(givens, roles(()), unknown)
    used = roles(Sym(term) if isinstance(term, str) else term for term in terms)
    new = Roles(*map(frozenset.difference, used, known.roles))
    return _shared(givens, new, unknown) if any(new) else known


class _Draw:
    """One attempt at a point. Components are drawn when they are asked for."""

    def __init__(self, space: Space, number: int, attempt: int, pins: Values) -> None:
        self.space, self.number, self.attempt, self.pins = space, number, attempt, pins
        self.values: Values = {}
        self.known: dict[tuple, Number] = {}
        for name in space.plan.order:
            lazy = Vector(lambda place, name=name: self._component(name, place))  # type: ignore[misc]
            exact = name in space.scalars and type(x := self._component(name, ())) is fmpq
            # An irrational value is found afresh at each precision.
            self.values[name] = x if exact else lazy

    def _style(self, name: str, place: Place, dice: Dice) -> Style:
        number, attempt = self.number, self.attempt
        if number in UNIFORM and attempt < 2 and not (attempt and name in self.space.roles.sizes):
            return UNIFORM[number]
        if attempt > ATTEMPTS - 4:
            return EXTREME[attempt % 3]
        extreme = number >= MILD_POINTS and attempt < 8 or attempt > 12
        return dice.among(EXTREME if extreme and dice.below(5) < 2 else MILD)

    def _box(self, name: str, place: Place, dice: Dice) -> Box:
        box = Box(low=ONE, whole=True) if name in self.space.counters else Box()
        spend(15)
        for matches, narrow, cost in self.space.rules.get(name, ()):
            for values in matches(self.values, place):
                spend(cost + 5)
                narrow(values, box, dice)
        return box

    def _component(self, name: str, place: Place) -> Number:
        if not all(type(k) is int for k in place):
            return self._chosen(name, place)
        if (found := self.known.get((name, place))) is None:
            found = self.known.get((name, place, ctx.prec))
        if found is None:
            found = self._chosen(name, place)
            self.known[(name, place) if type(found) is fmpq else (name, place, ctx.prec)] = found
        return found

    def _chosen(self, name: str, place: Place) -> Number:
        for total in self.space.plan.totals.get(name, ()):
            if (found := self._within_total(name, place, total)) is not None:
                return found
        return self._drawn(name, place)[0]

    def _drawn(self, name: str, place: Place) -> tuple[Number, Box]:
        space = self.space
        is_function = name in space.roles.functions and place
        dice = Dice(self.number, self.attempt, name, () if is_function else place)
        box = self._box(name, place, dice)
        if is_function:
            return smooth_value(box, dice, place), box
        if not all(type(k) is int for k in place):
            raise Impossible("an index is not a whole number")
        if (
            name in self.pins
            and box.fixed is None
            and (not place or place[-1] == 1 + self.number % 2)
        ):
            box.fixed = self.pins[name]
        rank = space.rank[name] + sum(place) - len(place) + self.attempt
        style = self._style(name, place, dice)
        return ordinary(box.draw(style, dice, rank, name in space.roles.sizes)), box

    def _within_total(self, name: str, place: Place, total: Total) -> Number | None:
        """The component, if the total covers it. Its whole row is then chosen at once."""
        binder, slots = total.binder, total.use.children[1:]
        along = slots.index(binder.variable)
        for values in [self.values] if total.is_table else _row_matcher(total)(self.values, place):
            gap = compiled(total.residual)

            def residual(at: Number, values: Values = values, gap: Number = gap) -> Number:
                return gap({**values, name: Vector(at)})

            is_scaled = total.is_table or name in self.space.roles.functions
            if is_scaled or not isinstance(binder.domain, Range):
                if (
                    key := (name, place[: along * (not total.is_table)], ctx.prec)
                ) not in self.known:
                    start = residual(lambda _: ZERO)
                    self.known[key] = divide(
                        start, start - residual(lambda p: self._drawn(name, p)[0])
                    )
                return self._drawn(name, place)[0] * self.known[key]
            low, high = Compiler(arb).span(binder.domain)(values)
            if high - low > 2000:
                raise Impossible("a vector is too long")
            row = {
                (other := (*place[:along], k, *place[along + 1 :])): self._drawn(name, other)
                for k in range(low, high + 1)
            }
            dice = Dice(self.number, self.attempt, name, next(iter(row)))
            chosen = _fitted(row, residual, dice)
            if not all(box.allows(chosen[other]) for other, (_, box) in row.items()):
                raise Impossible("the givens allow no value here")
            self.known |= {(name, other): x for other, x in chosen.items() if type(x) is fmpq}
            return chosen[place]
        return None


def _row_matcher(total: Total) -> Number:
    return _cached_matcher(tuple(total.domains.items()), total.binder, total.use)


@lru_cache(maxsize=256)
def _cached_matcher(domains: tuple[tuple[str, Term], ...], binder: Bind, use: Term) -> Number:
    along = {binder.variable.name: Sym("%row")}
    return matcher({**dict(domains), "%row": binder.domain}, substitute(use, along))


def _fitted(
    row: dict[Place, tuple[Number, Box]], residual: Number, dice: Dice
) -> dict[Place, Number]:
    """The drawn values, changed so that the residual vanishes."""
    boxes = {place: box for place, (_, box) in row.items()}
    loose = [place for place, box in boxes.items() if box.fixed is None or box.options]
    if all(box.whole or box.options for box in boxes.values()):
        return _shared_out(row, loose, residual, dice)
    start = {place: x for place, (x, _) in row.items()}
    if all(boxes[place].low is not None for place in loose):
        start |= {place: boxes[place].low for place in loose}
        steps = {place: row[place][0] - start[place] for place in loose}
        if not any(steps.values()):
            steps |= dict.fromkeys(loose[-1:], ONE)
    else:
        steps = dict.fromkeys(loose[-1:], ONE)

    def moved(t: Number) -> dict[Place, Number]:
        return start | {place: start[place] + t * step for place, step in steps.items()}

    gap = residual(start.__getitem__)
    return moved(divide(gap, gap - residual(moved(ONE).__getitem__)) if gap != 0 else ZERO)


def _shared_out(
    row: dict[Place, tuple[Number, Box]], loose: list[Place], residual: Number, dice: Dice
) -> dict[Place, Number]:
    """Whole numbers with the right total: from their least values, the rest is dealt at random."""
    chosen = {place: x for place, (x, _) in row.items()}
    room: dict[Place, Number] = {}
    for place in loose:
        box = row[place][1]
        low, high = (box.options[0], box.options[-1]) if box.options else box.whole_ends()
        chosen[place] = chosen[place] - 3 if low is None else ZERO + low
        room[place] = None if high is None else high - chosen[place]
    gap = residual(chosen.__getitem__)
    with suppress(IndexError):
        rise = residual((chosen | {loose[0]: chosen[loose[0]] + 1}).__getitem__) - gap
        left = whole(divide(-gap, rise))
        while left and left > 0 and (open_ := [place for place in loose if room[place] != 0]):
            spend(len(loose))
            place = dice.among(open_)
            share = 1 + dice.below(
                left if room[place] is None else min(left, int(room[place]) or 1)
            )
            chosen[place], left = chosen[place] + share, left - share
            room[place] = None if room[place] is None else room[place] - share
    return chosen
