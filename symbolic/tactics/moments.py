"""The questions whose answer is an expectation."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from symbolic.kernel import Facts, Refusal
from symbolic.present.page import Prose
from symbolic.proof import Context, Derivation
from symbolic.proof.derivation import Step
from symbolic.proof.tools import chain, inside, rewrite
from symbolic.syntax import plain
from symbolic.tactics.density import Density
from symbolic.tactics.forms import best, exponential, ordered_sum, size, times
from symbolic.tactics.logarithms import log_of, slope_of
from symbolic.tactics.products import sum_of
from symbolic.tactics.proposing import work_out_or_propose
from symbolic.tactics.refusals import CannotDerive, Diverges, Needs, NoMethod
from symbolic.tactics.working import Part, Working, settled
from symbolic.terms.binding import fresh
from symbolic.terms.nodes import (
    ONE,
    REALS,
    ZERO,
    Add,
    And,
    Apply,
    Member,
    Mul,
    Rel,
    Sym,
    Term,
    call,
    derivative,
)


def expected(function: Term) -> Term:
    return Apply(Sym("E"), (function,))


def _worked(
    context: Context,
    start: Term,
    label: Term,
    may_assume: Callable[[Term], bool] = lambda condition: False,
) -> tuple[Context, Working]:
    def attempt(known: Context) -> Working:
        return work_out_or_propose(Working(known.givens, start, label))

    with _finding(label):
        return settled(context, attempt, may_assume)


@contextmanager
def _finding(label: Term) -> Iterator[None]:
    """Let a refusal name the quantity, rather than only some integral along the way."""
    try:
        yield
    except Needs as need:
        need.name(plain(label))
        raise
    except Diverges as refusal:
        refusal.reason = f"{plain(label)} does not exist. {refusal.reason}"
        raise


def _page(density: Density, title: str, idea: Prose, found: tuple[Context, Working]) -> Derivation:
    context, working = found
    return density.page(title, context, [idea, working], [working.claim(context)])


def _verb(density: Density) -> str:
    return "Sum" if density.span.is_discrete else "Integrate"


def normaliser(density: Density) -> Derivation:
    try:
        found = density.total
    except (NoMethod, Diverges):
        found = _worked(density.context(), density.mean_of(ONE), Sym("Z"))
    advice = " Dividing by the total gives a distribution." * (found[1].line != ONE)
    idea = (f"{_verb(density)} over the support.{advice}",)
    return _page(density, "Normaliser", idea, found)


def expectation(density: Density, function: Term, title: str) -> Derivation:
    found = _worked(density.context(function), density.mean_of(function), expected(function))
    idea = (f"{_verb(density)} ", function, " times ", density.label, " over the support.")
    return _page(density, title, idea, found)


def mgf(density: Density) -> Derivation:
    t = fresh("t", density.symbols | density.x.free)
    function = exponential(t * density.x)
    context = density.context(t)
    is_open = t.name not in And(context.stated).free

    def may_assume(condition: Term) -> bool:
        """Where the function exists is part of the answer, unless the givens have settled it."""
        is_gap = isinstance(condition, Rel) and condition.op == "!="
        return t.name in condition.free and (is_open or is_gap)

    label = Apply(Sym("M"), (t,))
    idea = (label, " is the expectation of ", function, ".")
    found = _worked(context, density.mean_of(function), label, may_assume)
    return _page(density, "Moment generating function", idea, found)


def variance(density: Density) -> Derivation:
    x, label = density.x, Apply(Sym("var"), (density.x,))
    try:
        context, mean = _worked(density.context(), density.mean_of(x), expected(x))
    except Needs:  # the second moment needs more, so name its condition
        _worked(density.context(), density.mean_of(x**2), expected(x**2))
        raise
    parts: list[Part]
    if density.span.domain == REALS and mean.theorem:
        square = (x if mean.line == ZERO else x - mean.line) ** 2
        context, spread = _worked(context, density.mean_of(square), label)
        parts = [("First the mean.",), mean, ("Then the mean square distance from it.",), spread]
        return density.page("Variance", context, parts, [spread.claim(context)])
    context, second = _worked(context, density.mean_of(x**2), expected(x**2))
    names = ((expected(x**2), second.start), (expected(x), mean.start))
    whole = Working(context.givens, Add((second.start, -(mean.start**2))), label, names)
    line, why = Add((second.line, -(mean.line**2))), ("the moments from above",)
    if second.theorem and mean.theorem:
        first = rewrite(context.givens, whole.start, (0,), second.theorem)
        both = rewrite(context.givens, first.right, (1, 0, 0), mean.theorem)
        whole.add(chain(context.givens, first, both), why)
    else:
        whole.steps.append(Step(Rel("=", whole.start, line), context.givens, why))
    with suppress(Refusal):
        whole.then(best(Facts.of(context.givens), line))
    closing = ("Then take the square of the mean from the second moment.",)
    parts = [("First two moments.",), mean, second, closing, whole]
    return density.page("Variance", context, parts, [whole.claim(context)])


def entropy(density: Density) -> Derivation:
    x, label = density.x, Apply(Sym("H"), (density.x,))

    def attempt(context: Context) -> Working:
        raw, split = [], []
        for piece in density.pieces:
            binder = piece.span.total(x, Mul((piece.formula, call("ln", piece.formula))))
            logarithm = log_of(Facts.of(inside(context.givens, binder)), piece.formula)
            raw.append(-binder)
            split.append(-piece.span.total(x, Mul((piece.formula, logarithm))))
        working = Working(context.givens, ordered_sum(raw), label, density.names())
        if split != raw and not density.span.choices:
            working.then(ordered_sum(split), ("laws of logarithms",))
        return work_out_or_propose(working)

    idea = ("The entropy is the expectation of ", -call("ln", density.label), ".")
    with _finding(label):
        return _page(density, "Entropy", idea, settled(density.context(), attempt))


def fisher(density: Density, theta: Sym) -> Derivation:
    density = density.as_product() if density.span.is_discrete else density
    x, context = density.x, density.context()
    if theta.name in And(tuple(piece.span.domain for piece in density.pieces)).free:
        raise CannotDerive(
            f"The support depends on {plain(theta)}, so the model is not regular and has no Fisher"
            " information in the usual sense."
        )
    scores, totals = list[Part](), []
    pieces = density.smooth_pieces()
    for piece in pieces:
        within = (*context.givens, Member(x, piece.span.domain))
        facts = Facts.of(within)
        score = Working(within, derivative(call("ln", piece.formula), theta), names=density.names())
        logarithm = log_of(facts, piece.formula)
        score.then(derivative(logarithm, theta), ("laws of logarithms",))
        score.then(slope_of(facts, logarithm, theta), ("differentiate",))
        score.then(min(score.line, best(facts, score.line), key=size))
        scores += [("For ", piece.span.interior.holding(x), ":")] * (len(pieces) > 1)
        scores.append(score)
        totals.append(piece.span.total(x, times(score.line**2, piece.formula)))
    context, working = _worked(context, sum_of(totals), Apply(Sym("I"), (theta,)))
    idea = ("The information is the mean square of the score, the slope of the logarithm.",)
    parts: list[Part] = [idea, *scores, ("So",), working]
    page = density.page("Fisher information", context, parts, [working.claim(context)])
    return replace(page, general=theta.free)
