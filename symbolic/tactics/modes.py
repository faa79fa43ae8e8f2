"""The mode: by the derivative for a density, and by the ratio of neighbours for a mass function."""

from contextlib import suppress
from dataclasses import replace

from symbolic.kernel import Facts, Refusal, Theorem
from symbolic.kernel.rules import Algebra
from symbolic.present.page import Prose
from symbolic.proof import Context, Derivation
from symbolic.proof.derivation import Claim
from symbolic.proof.tools import discharge
from symbolic.syntax import plain
from symbolic.tactics.density import Density
from symbolic.tactics.forms import best, tidy
from symbolic.tactics.logarithms import log_of
from symbolic.tactics.maxima import Maximiser, Peak
from symbolic.tactics.products import factored, linear, polynomial, sign, whole
from symbolic.tactics.ranges import End, Span
from symbolic.tactics.refusals import CannotDerive, Needs, NoMethod
from symbolic.tactics.working import Working, settled
from symbolic.terms.binding import substitute
from symbolic.terms.nodes import And, Member, Sym, Term, call, rel

MOST_COMPARED = 50


def mode(density: Density) -> Derivation:
    if density.span.is_discrete:
        return _among_few(density) or _by_ratio(density)
    x, formula = density.x, density.formula
    # By custom a density that is highest at a finite end has its mode there, included or not.
    span = Span(*(End(end, True) for end in density.span.ends))

    def attempt(context: Context) -> tuple[list[Working], Term, Peak]:
        within = (*context.givens, span.interior.holding(x))
        facts, function, label, opening = Facts.of(within), formula, density.label, []
        if not density.has_cases and polynomial(facts, formula, x) is None:
            function, label = log_of(facts, formula), call("ln", label)
            opening = [Working(within, call("ln", formula), label).then(function)]
        return opening, label, Maximiser(function, x, span, context.givens, label, "density").peak()

    context, (opening, label, peak) = settled(density.context(), attempt)
    context = replace(context, stated=(*context.stated, *peak.elsewhere))
    theorem = context.closed(discharge(context.givens, peak.theorem))
    names = ((label, theorem.left), (substitute(label, {x.name: peak.point}), theorem.right))
    idea = ("Follow the sign of the derivative of ", label, ".")
    claim = Claim(theorem.statement, theorem, names)
    parts = [idea, *opening, *peak.parts]
    return density.page("Mode", context, parts, [claim], _lead(peak.point), peak.point)


def _lead(point: Term) -> Prose:
    return ("The mode is ", point, ":")


def _with_mode(density: Density, point: Term) -> Context:
    """The givens, with a name for the mode, so that the page's statement holds it."""
    context = density.context()
    return replace(
        context, stated=(*context.stated, rel(Sym(f"{density.x.name}_mode"), "=", point))
    )


def _among_few(density: Density) -> Derivation | None:
    givens, span, x = density.context().givens, density.span, density.x
    facts = Facts.of(givens)
    if span.choices:
        points = list(span.choices.items)
    else:
        gap = whole(facts.normal(span.ends[1] - span.ends[0])) if span.high.is_finite else None
        if gap is None or gap > MOST_COMPARED:
            return None
        points = [tidy(facts, span.ends[0] + n) for n in range(gap + 1)]
    values = [
        Working(
            givens,
            (value := substitute(density.formula, {x.name: p})),
            substitute(density.label, {x.name: p}),
        ).then(best(facts, value))
        for p in points
    ]
    for point, top in zip(points, values, strict=True):
        highest = And(tuple(rel(top.start, ">=", v.start) for v in values if v is not top))
        if facts.holds(highest):
            names = tuple((v.label, v.start) for v in values if v.label)
            claim = Claim(highest, Theorem(givens, Algebra(highest)), names)
            parts = [("Compare the probabilities.",), *values]
            return density.page(
                "Mode", _with_mode(density, point), parts, [claim], _lead(point), point
            )
    if len(points) == 2:
        raise Needs("The mode", rel(values[1].line, ">=", values[0].line), facts)
    return None


def _by_ratio(density: Density) -> Derivation:
    k, context, (low, high) = density.x, density.context(), density.span.ends
    if not density.span.low.is_finite:
        raise NoMethod("No method here finds this mode.")
    before = Span(End(tidy(Facts.of(context.givens), low + 1), True), density.span.high, True)
    within = (*context.givens, Member(k, before.domain))
    facts, outer, earlier = Facts.of(within), Facts.of(context.givens), {k.name: k - 1}
    label = density.label / substitute(density.label, earlier)
    ratio = Working(within, density.formula / substitute(density.formula, earlier), label)
    ratio.then(best(facts, ratio.start))
    excess = ratio.line - 1
    if facts.holds(rel(excess, "=", 0)):
        raise CannotDerive(
            "All the values are equally likely, so there is no one mode.", ratio.steps
        )
    cases: list[tuple[tuple[Term, ...], str]]
    unknown = [b for b, _ in factored(facts, excess).powers if not sign(facts, b)]
    if facts.holds(rel(excess, "<=", 0)):
        point, cases = low, [((), "<=")]
    elif facts.holds(rel(excess, ">=", 0)) and density.span.high.is_finite:
        point, cases = high, [((), ">=")]
    elif len(unknown) == 1 and (line := linear(facts, unknown[0], k)):
        turn = tidy(outer, -line[0] / line[1])
        for claim in (rel(turn, ">=", low), rel(turn - 1, "<", high)):
            if not outer.holds(claim):
                raise Needs("The mode", claim, outer)
        point, cases = (
            call("floor", turn),
            [((rel(k, "<=", turn),), ">="), ((rel(k, ">", turn),), "<")],
        )
    else:
        raise NoMethod(
            f"No closed-form root of {plain(rel(ratio.line, '=', 1))} was found.", ratio.steps
        )
    claims = []
    for condition, op in cases:
        with suppress(Refusal):
            theorem = Theorem((*within, *condition), Algebra(rel(ratio.start, op, 1)))
            claims.append(Claim(theorem.statement, theorem, ((label, ratio.start),)))
    if len(claims) < len(cases):
        raise NoMethod("The probabilities could not be shown to rise and then fall.", ratio.steps)
    named = _with_mode(density, point)
    idea = ("The probabilities rise for as long as the ratio of neighbours is at least one.",)
    shown = [Working(c.theorem.givens, ratio.start, label) for c in claims if c.theorem]
    parts: list = [idea, ratio]
    for working, claim, (condition, _) in zip(shown, claims, cases, strict=True):
        assert claim.theorem
        parts += [("If ", *condition, ":")] * bool(condition)
        parts.append(working.add(claim.theorem, ("the sign of ", tidy(facts, excess))))
    named = replace(named, stated=(*named.stated, within[-1]))
    return density.page("Mode", named, parts, claims, _lead(point), point)
