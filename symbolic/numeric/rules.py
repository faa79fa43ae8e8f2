"""A plan's rules, compiled: each narrows the box from which a value is drawn."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction

from flint import arb, ctx, fmpq

from symbolic.numeric import breaks
from symbolic.numeric.comparing import Outcome, instances, tester
from symbolic.numeric.compiler import Compiler, Values, compiled
from symbolic.numeric.draws import Box, Dice, Impossible
from symbolic.numeric.failures import Undefined
from symbolic.numeric.numbers import ONE, ZERO, Number, is_zero, sign
from symbolic.numeric.plan import HOLE, claims, isolated
from symbolic.numeric.quadrature import Function
from symbolic.numeric.vectors import Place
from symbolic.terms import nodes
from symbolic.terms.nodes import INTEGERS, Member, Or, Rel, Sym, Term

Narrow = Callable[[Values, Box, Dice], None]
MIRRORED = {"=": "=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


def matcher(domains: dict[str, Term], use: Term) -> Callable[[Values, Place], Iterator[Values]]:
    """The values of a claim's quantified variables at which `use` is the component at a place."""
    slots = use.children[1:]
    bound = {
        slot.name: i
        for i, slot in enumerate(slots)
        if isinstance(slot, Sym) and slot.name in domains
    }
    guards = [
        (
            name,
            Compiler(arb).truth(Member(Sym(name), domain)) if name in bound else instances(domain),
        )
        for name, domain in domains.items()
    ]
    fixed = [(i, compiled(slot)) for i, slot in enumerate(slots) if i not in bound.values()]

    def extend(values: Values, place: Place, depth: int) -> Iterator[Values]:
        if depth == len(guards):
            if all(f(values) == place[i] for i, f in fixed):
                yield values
            return
        name, guard = guards[depth]
        if name in bound:
            x = place[bound[name]]
            if guard(inner := {**values, name: fmpq(x) if type(x) is int else x}):
                yield from extend(inner, place, depth + 1)
        else:
            for x in guard(values):
                yield from extend({**values, name: x}, place, depth + 1)

    def matches(values: Values, place: Place) -> Iterator[Values]:
        return extend(values, place, 0) if len(place) == len(slots) else iter(())

    return matches


def narrower(claim: Term) -> Narrow:
    match claim:
        case Member(x, domain) if x == HOLE and domain == INTEGERS:
            return lambda values, box, dice: setattr(box, "whole", True)
        case Or(parts) if parts:
            branches = [[narrower(c) for c in claims(part) if "?" in c.free] for part in parts]
            choices = [_value(part) for part in parts]

            def one_of(values: Values, box: Box, dice: Dice) -> None:
                if all(choices):
                    box.choose(sorted((f(values) for f in choices if f), key=float))
                else:
                    for narrow in dice.among(branches):
                        narrow(values, box, dice)

            return one_of
        case Rel(op, left, right) if op in MIRRORED:
            for side, other, way in (left, right, op), (right, left, MIRRORED[op]):
                if side == HOLE and "?" not in other.free:
                    end = compiled(other)
                    return lambda values, box, dice: box.restrict(way, end(values))  # noqa: B023
            if breaks.is_linear(left - right, "?"):
                return _linear(op, left - right)
            if op == "=":
                return _solving(left - right)
    test = tester(claim)
    return lambda values, box, dice: box.tests.append(
        lambda x: test({**values, "?": x}).outcome is Outcome.HOLDS
    )


def _value(claim: Term) -> Callable[[Values], Number] | None:
    match claim:
        case Rel("=", left, right) if left == HOLE and "?" not in right.free:
            return compiled(right)
    return None


def _linear(op: str, gap: Term) -> Narrow:
    f = compiled(gap)

    def narrow(values: Values, box: Box, dice: Dice) -> None:
        start = f({**values, "?": ZERO})
        if direction := sign(rise := f({**values, "?": ONE}) - start):
            box.restrict(op if direction > 0 else MIRRORED[op], -start / rise)
        elif "<=>"[sign(start) + 1] not in op:
            raise Impossible("the givens allow no value here")

    return narrow


def _solving(gap: Term) -> Narrow:
    f, formula = compiled(gap), isolated(gap, nodes.ZERO)

    def narrow(values: Values, box: Box, dice: Dice) -> None:
        if formula:
            box.restrict("=", compiled(formula)(values))
        else:
            box.restrict("=", dice.among(zeros(lambda x: f({**values, "?": x}), box)))

    return narrow


def _enclosure(g: Function, x: fmpq) -> list[Number]:
    """A ball around x across which g is certain to change its sign, if there is a narrow one."""
    for lost in 24, 48, ctx.prec // 3:
        radius = abs(x) / 2 ** (ctx.prec - lost)
        if g(x - radius) * g(x + radius) < 0:
            return [arb(x, 2 * radius)]
    return []


def zeros(g: Function, box: Box) -> list[Number]:
    """Where g vanishes within the box: as a rational if it is one, else as a narrow ball."""
    low, high = (
        -math.inf if box.low is None else box.low,
        math.inf if box.high is None else box.high,
    )
    found = []
    for x in breaks.roots(arb, g, low, high):
        near = Fraction(int(x.p), int(x.q)).limit_denominator(1 << 40)
        with suppress(Undefined, Impossible):
            if is_zero(g(short := fmpq(near.numerator, near.denominator))):
                found.append(short)
            elif abs(g(x)) * 2 ** (ctx.prec // 2) < 1 + abs(g(x + abs(x) / 2**20)):
                found += _enclosure(g, x)
    if not (found := [x for x in found if box.allows(x)]):
        raise Impossible("an equation has no solution here")
    return found
