"""Where the likelihood, or the likelihood times a prior, is greatest."""

from contextlib import suppress

from symbolic.kernel import Facts, Refusal, Theorem
from symbolic.kernel.axioms import Linearity
from symbolic.proof import Context, Derivation
from symbolic.proof.tools import algebra, chain, rewrite
from symbolic.syntax import plain
from symbolic.tactics.forms import ordered_sum
from symbolic.tactics.logarithms import log_of
from symbolic.tactics.maxima import Maximiser, Peak, subscripted
from symbolic.tactics.products import sum_of, summands
from symbolic.tactics.refusals import NoMethod
from symbolic.tactics.samples import Sample
from symbolic.tactics.working import Part, Working
from symbolic.terms.nodes import ONE, ZERO, Add, Apply, Bind, Rel, Term, call


def _logarithm(sample: Sample, working: Working, value: Term) -> Working:
    why = ("laws of logarithms",)
    with suppress(Refusal):
        return working.then(value, why)
    # Terms with a denominator are summed apart, or they would be brought over a common one.
    givens, line = working.givens, working.line
    path = (0,) * isinstance(line, Add)
    total = line.children[0] if path else line
    assert isinstance(total, Bind)
    parts = tuple(
        sample.across("sum", t).body for t in summands(log_of(sample.one, sample.density.formula))
    )
    split = rewrite(
        givens, line, path, Theorem(givens, Linearity(total, (ONE,) * len(parts), parts))
    )
    return working.add(chain(givens, split, algebra(givens, split.right, value)), why)


def estimate(sample: Sample, prior: Term | None = None) -> Derivation:
    density, theta = sample.density, sample.theta
    what = "posterior" if prior else "likelihood"
    start: Term = sample.across("sum", call("ln", density.formula))
    kernel, rest = sample.kernel, sample.rest
    if prior:
        facts = Facts.of((*sample.abstract.givens, sample.span.interior.holding(theta)))
        terms = summands(log_of(facts, prior))
        start = start + call("ln", prior)
        kernel = ordered_sum([kernel, *(t for t in terms if theta.name in t.free)])
        rest = ordered_sum([rest, *(t for t in terms if theta.name not in t.free)])
    label = Apply(sample.fresh("ell", "g"), (theta,))
    name = subscripted(theta, "MAP" if prior else "ML")

    def attempt(context: Context) -> Peak:
        return Maximiser(kernel, theta, sample.span, context.givens, label, name, what).peak()

    abstract, peak = sample.settled(attempt)
    if sample.span.is_discrete and peak.point not in sample.span.ends:
        raise NoMethod(f"No method here finds the best whole number for {plain(theta)}.")
    known = sample.concrete(abstract)
    anywhere = sample.concrete(abstract, peak.within)
    logarithm = _logarithm(sample, Working(anywhere.givens, start), sum_of([kernel, rest]))
    value = sample.in_full(Working(known.givens, peak.point, name))
    if not value.steps:
        value.then(value.line)
    claims = [value.claim(known), peak.claim(anywhere)]
    subject = "log-likelihood plus the log-prior" if prior else "log-likelihood"
    parts: list[Part] = [
        *sample.confinement(),
        (f"The {subject} is",),
        logarithm,
        ("Call that ", label, ".")
        if rest == ZERO
        else ("Without the terms free of ", theta, ", that is ", Rel("=", label, kernel), "."),
        *peak.parts,
        ("So the estimate is",),
        value,
    ]
    title = "Posterior mode" if prior else "Maximum-likelihood estimate"
    lead = (
        *(("The prior is proportional to ", prior, ". ") if prior else ()),
        *("With ", label, f" for the {subject}, up to a constant, the estimate is"),
    )
    return density.page(title, anywhere, parts, claims, lead, value.line)
