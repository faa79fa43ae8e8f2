"""The mode: by the derivative for a density, and by the ratio of neighbours for a mass function."""

from contextlib import suppress
from dataclasses import replace

from symbolic.kernel import Facts, Refusal, Theorem
from symbolic.kernel.rules import Algebra
from symbolic.present.page import Prose
from symbolic.proof import Context, Derivation, prove
from symbolic.proof.derivation import Claim
from symbolic.syntax import plain
from symbolic.tactics.density import Density
from symbolic.tactics.forms import best, tidy, times
from symbolic.tactics.logarithms import log_of
from symbolic.tactics.maxima import Maximiser, Peak, subscripted
from symbolic.tactics.pieces import breaks
from symbolic.tactics.products import factored, linear, polynomial, sign
from symbolic.tactics.ranges import End, Span
from symbolic.tactics.refusals import CannotDerive, Depends, Needs, NoMethod
from symbolic.tactics.working import Part, Working, assuming, settled
from symbolic.terms.binding import substitute
from symbolic.terms.nodes import And, Member, Rel, Sym, Term, call, rel

MOST_COMPARED = 50


def mode(density: Density) -> Derivation:
    if density.span.is_discrete:
        return _among_few(density) or _at_a_corner(density) or _by_ratio(density)
    context = density.context()
    try:
        known, peak, parts = _by_slope(density, context)
    except Needs as need:
        known, peak, parts = _with_borderline(density, context, need)
    context, claim = assuming(context, peak.within), peak.claim(assuming(known, peak.within))
    lead = ("The mode is ", Rel("=", _name(density), peak.point), ", in that")
    return density.page("Mode", context, parts, [claim], lead, peak.point)


def _name(density: Density) -> Sym:
    return subscripted(density.x, "mode")


def _by_slope(density: Density, context: Context) -> tuple[Context, Peak, list[Part]]:
    x, formula, (low, high) = density.x, density.formula, density.span.ends
    # By custom a density that is highest at a finite end has its mode there, included or not.
    span = Span(End(low, True), End(high, True))

    def attempt(known: Context) -> tuple[Peak, list[Part]]:
        within = (*known.givens, span.interior.holding(x))
        facts, function, label, opening = Facts.of(within), formula, density.label, []
        is_positive = not density.has_cases and facts.holds(rel(formula, ">", 0))
        if is_positive and polynomial(facts, formula, x) is None:
            function, label = log_of(facts, formula), call("ln", label)
            opening = [Working(within, call("ln", formula), label).then(function)]
        peak = Maximiser(function, x, span, known.givens, label, _name(density), "density").peak()
        return peak, [("Follow the sign of the derivative of ", label, "."), *opening, *peak.parts]

    known, (peak, parts) = settled(context, attempt)
    return known, peak, parts


def _with_borderline(
    density: Density, context: Context, need: Needs
) -> tuple[Context, Peak, list[Part]]:
    """Given k >= 1 where k > 1 is needed, the same formula may give the end of the range."""
    strict = need.condition
    if not (isinstance(strict, Rel) and strict.op in ("<", ">")):
        raise need
    if not Facts.of(context.givens).holds(Rel(strict.op + "=", strict.left, strict.right)):
        raise need
    equal = Rel("=", strict.left, strict.right)
    borderline = assuming(context, equal)
    within = (*borderline.givens, density.span.interior.holding(density.x))
    simpler = Working(within, density.formula, density.label)
    simpler.then(tidy(Facts.of(within), density.formula), (equal,))
    try:
        known, peak, parts = _by_slope(density, assuming(context, strict))
        _, end, more = _by_slope(replace(density, formula=simpler.line), borderline)
    except CannotDerive:
        raise need from None
    if not Facts.of(borderline.givens).holds(rel(peak.point, "=", end.point)):
        raise need
    first = ("First let ", strict, ".")
    second = ("If ", equal, ", the same formula gives ", end.point, ", and the density is")
    return known, peak, [first, *parts, second, simpler, *more]


def _page(density: Density, point: Term, parts: list[Part], claim: Claim, why: Prose) -> Derivation:
    """The givens name the mode, so that the page's statement holds it."""
    context = assuming(density.context(), Rel("=", _name(density), point))
    lead = ("The mode is ", _name(density), *why)
    return density.page("Mode", context, parts, [claim], lead, point)


def _among_few(density: Density) -> Derivation | None:
    givens, span, x = density.context().givens, density.span, density.x
    facts = Facts.of(givens)
    if (points := span.points(facts, MOST_COMPARED)) is None:
        return None
    values = []
    for point in points:
        value, label = (substitute(t, {x.name: point}) for t in (density.formula, density.label))
        values.append(Working(givens, value, label).then(best(facts, value)))
    if all(facts.holds(rel(value.line, "=", values[0].line)) for value in values[1:]):
        raise CannotDerive("All the values are equally likely, so there is no one mode.")
    for point, top in zip(points, values, strict=True):
        highest = And(tuple(rel(top.start, ">=", v.start) for v in values if v is not top))
        if facts.holds(highest):
            names = tuple((v.label, v.start) for v in values if v.label)
            claim = Claim(highest, Theorem(givens, Algebra(highest)), names)
            parts: list[Part] = [("Compare the probabilities.",), *values]
            return _page(density, point, parts, claim, (", since",))
    if len(points) == 2:
        raise Depends("The mode", rel(values[1].line, ">=", values[0].line), facts)
    return None


def _at_a_corner(density: Density) -> Derivation | None:
    k, context = density.x, density.context()
    within = assuming(context, Member(k, density.span.domain))
    facts = Facts.of(within.givens)
    for point in breaks(facts, density.formula, k):
        top, label = (substitute(t, {k.name: point}) for t in (density.formula, density.label))
        with suppress(Refusal):
            facts.require(Member(point, density.span.domain))
            lower = Working(within.givens, density.formula, density.label, ((label, top),))
            theorem = prove(rel(density.formula, "<=", top), within.givens)
            lower.add(theorem, ("the cases on each side of ", point))
            parts: list[Part] = [("Compare each probability with the one at the corner.",), lower]
            return _page(density, point, parts, lower.claim(within), (", since",))
    return None


def _by_ratio(density: Density) -> Derivation:
    k, context, (low, high) = density.x, density.context(), density.span.ends
    if not density.span.low.is_finite:
        raise NoMethod("No method here finds this mode.")
    outer = Facts.of(context.givens)
    later = Span(End(tidy(outer, low + 1), True), density.span.high, True)
    within = (*context.givens, Member(k, later.domain))
    facts, before = Facts.of(within), {k.name: k - 1}
    label = density.label / substitute(density.label, before)
    ratio = Working(within, density.formula / substitute(density.formula, before), label)
    ratio.then(best(facts, ratio.start))
    excess = ratio.line - 1
    if facts.holds(rel(excess, "=", 0)):
        reason = "All the values are equally likely, so there is no one mode."
        raise CannotDerive(reason, ratio.steps)
    unknown = [base for base, _ in factored(facts, excess).powers if not sign(facts, base)]
    closing: Prose
    if facts.holds(falls := rel(ratio.line, "<=", 1)):
        point, closing = low, ("So the first is the greatest.",)
        ratio.add(Theorem(within, Algebra(falls)), ("the givens",))
    elif facts.holds(rises := rel(ratio.line, ">=", 1)) and density.span.high.is_finite:
        point, closing = high, ("So the last is the greatest.",)
        ratio.add(Theorem(within, Algebra(rises)), ("the givens",))
    elif len(unknown) == 1 and (line := linear(facts, unknown[0], k)):
        turn = tidy(outer, -line[0] / line[1])
        gap = factored(facts, turn - k)
        rate = tidy(facts, factored(facts, excess).over(facts, gap).term)
        if facts.holds(rel(rate, "<", 0)):
            raise CannotDerive("The probabilities fall and then rise.", ratio.steps)
        for claim in (rel(rate, ">", 0), rel(turn, ">=", low), rel(turn - 1, "<", high)):
            if not facts.holds(claim):
                raise Needs("The mode", claim, facts)
        point = call("floor", turn) if turn.free else tidy(outer, call("floor", turn))
        ratio.then(1 + times(rate, turn - k), ("set 1 apart",))
        closing = (
            *("Since ", rel(rate, ">", 0), ", they rise up to ", point, " and then fall. If "),
            *(turn, " is whole, the value before it is just as likely."),
        )
    else:
        equation = plain(rel(ratio.line, "=", 1))
        raise NoMethod(f"No closed-form root of {equation} was found.", ratio.steps)
    idea = ("The probabilities rise for as long as the ratio of neighbours is at least one.",)
    shown = ratio.claim(assuming(context, within[-1]))
    return _page(density, point, [idea, ratio, closing], shown, (", since",))
