"""Update a prior with a sample: the posterior, its mean, the evidence and the prediction.

Where the posterior is of a known family, its integrals are worked once with a letter for each
parameter, and the update rule is put in at the end.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from symbolic.kernel import Facts, Refusal, Theorem
from symbolic.present.page import Prose
from symbolic.present.sentences import listed
from symbolic.proof import Context, Derivation
from symbolic.proof.derivation import Claim
from symbolic.proof.tools import algebra, chain, rewrite
from symbolic.tactics.closing import work_out
from symbolic.tactics.density import Piece, require_nonnegative
from symbolic.tactics.families import Family, recognised
from symbolic.tactics.forms import best, neat, tidy, times, written
from symbolic.tactics.products import factored, product_of, separated
from symbolic.tactics.refusals import CannotDerive, Needs, NoMethod, require_convergence
from symbolic.tactics.samples import Sample
from symbolic.tactics.working import Part, Working, assuming, knowing, put, settled
from symbolic.terms.binding import substitute
from symbolic.terms.nodes import ONE, Apply, Bind, Rel, Sym, Term, call, rel

DATA = Sym("D")


class Posterior:
    def __init__(self, sample: Sample, prior: Term) -> None:
        self.sample, self.prior, self.theta = sample, prior, sample.theta
        theta, span = sample.theta, sample.span
        self.caveats = require_nonnegative(
            "prior", theta, Piece(sample.prior_span, prior), sample.base
        )
        self.inside = (span if span.is_discrete else span.interior).holding(theta)
        facts = Facts.of((*sample.abstract.givens, self.inside))
        self.likelihood = tidy(facts, call("exp", sample.kernel))
        self.kernel = written(
            facts, separated(facts, factored(facts, self.likelihood * prior), theta)[1]
        )
        self.abstract, found = sample.settled(self._recognised)
        self.family = found[0] if found else None
        values = found[1] if found else ()
        letters = (
            [sample.fresh(f"{c}_{sample.size.name}") for c in self.family.letters]
            if self.family
            else []
        )
        self.update: dict[Sym, Term] = dict(zip(letters, values, strict=True))
        self.shape = self.family.shape(theta, *letters) if self.family else self.kernel
        self.letter = sample.density.letter
        self.label = Apply(self.letter, (theta,), (DATA,))

    def _total(self, body: Term) -> Bind:
        return self.sample.span.total(self.theta, body)

    def _recognised(self, context: Context) -> tuple[Family, tuple[Term, ...]] | None:
        total, span = self._total(self.kernel), self.sample.span
        facts = Facts.of(context.givens)
        if span.is_finite and not facts.holds(order := rel(span.ends[0], "<", span.ends[1])):
            raise Needs("The posterior", order, facts)
        if found := recognised(total, context.givens):
            positive = [rel(value, ">", 0) for value in found[1][found[0].unbounded :]]
            require_convergence(context.givens, positive, total)
        return found

    def _worked(self, start: Term, label: Term, *more: Term) -> tuple[Context, Working]:
        """Work a term out in the family's letters. What that needs of them joins `abstract`."""

        def attempt(context: Context) -> Working:
            return work_out(Working(context.givens, start, label))

        if not self.family:
            context, working = self.sample.settled(attempt, assuming(self.abstract, *more))
            self.abstract = replace(
                context, stated=tuple(g for g in context.stated if g not in more)
            )
            return context, working
        positive = [rel(letter, ">", 0) for letter in list(self.update)[self.family.unbounded :]]
        general = assuming(self.abstract, *positive, *more)
        letters = {letter.name for letter in self.update}
        context, working = settled(general, attempt, lambda c: not letters.isdisjoint(c.free))

        def require(known: Context) -> None:
            for condition in context.stated[len(general.stated) :]:
                require_convergence(
                    (*known.givens, *more), [self._updated(condition)], self._updated(start)
                )

        self.abstract = self.sample.settled(require, self.abstract)[0]
        return context, working

    def _updated(self, term: Term) -> Term:
        return substitute(term, {letter.name: value for letter, value in self.update.items()})

    @cached_property
    def _normalised(self) -> tuple[Context, Working, Working]:
        """The total of the shape, and the shape divided by it."""
        theta = self.theta
        context, total = self._worked(self._total(self.shape), Sym("Z"))
        assert total.theorem
        context = knowing(context, [total.theorem])
        givens = (*context.givens, self.inside)
        ratio = Working(givens, self.shape / total.start)
        ratio.then(self.shape / total.line, (Sym("Z"), " from above"))
        if self.family and self.family.density:
            named = call(self.family.density, theta, *self.update)
            return context, total, ratio.then(named)
        return context, total, ratio.then(best(Facts.of(givens), ratio.line))

    def _definitions(self) -> tuple[Term, ...]:
        return tuple(Rel("=", letter, value) for letter, value in self.update.items())

    def _likelihood(self, givens: tuple[Term, ...]) -> Working:
        sample, x = self.sample, self.sample.density.x
        one = sample.one
        steady = separated(one, factored(one, sample.density.formula), self.theta)[0]
        constant, varying = separated(one, steady, x)
        factors = [tidy(Facts.of(sample.base), constant.term**sample.size)]
        factors += [sample.across("product", written(one, varying))] * bool(varying.powers)
        working = Working(
            givens,
            sample.across("product", sample.density.formula),
            Apply(self.letter, (DATA,), (self.theta,)),
        )
        for constants in (factors, [call("exp", sample.rest)]):
            with suppress(Refusal):
                return working.then(
                    product_of([*constants, self.likelihood]), ("collect the powers",)
                )
        raise NoMethod("The likelihood could not be written in terms of its statistics.")

    def _opening(self) -> tuple[list[Part], Working]:
        """The page as far as the posterior, and its chain up to the shape's ratio."""
        context, total, ratio = self._normalised
        likelihood = self._likelihood(self.sample.concrete(self.abstract, self.inside).givens)
        givens = self._with_total().givens
        joint = times(likelihood.start, self.prior)
        names = ((likelihood.label, likelihood.start),) if likelihood.label else ()
        bayes = Working(givens, joint / self._total(joint), self.label, names)
        bayes.then(
            self.kernel / self._total(self.kernel), ("factors free of ", self.theta, " cancel")
        )
        shown = replace(bayes, steps=list(bayes.steps), givens=(*givens, *self._definitions()))
        if self.update:
            shown.then(ratio.start, ("the update rule",))
        shown.steps += ratio.steps
        parts: list[Part] = [*self.sample.confinement(), ("The likelihood is",), likelihood]
        parts += [self._naming(), total, ("So by Bayes' theorem",), shown]
        return parts, bayes

    def _with_total(self) -> Context:
        """The page's givens, and the fact that the denominator of Bayes' theorem converges."""
        context, total, _ = self._normalised
        known = self.sample.concrete(self.abstract, self.inside)
        values = {letter.name: value for letter, value in self.update.items()}
        assert total.theorem
        return knowing(known, [put(context.closed(total.theorem), values, known.givens)])

    def _naming(self) -> Prose:
        opening = ("Times the prior, it is proportional to ", self.kernel, ".")
        if not self.family:
            return (*opening, " The total of that is")
        prior_total = self.sample.prior_span.total(self.theta, self.prior)
        prior = recognised(prior_total, self.sample.base)
        conjugate = " The prior has that form too, so it is conjugate." * bool(
            prior and prior[0] is self.family
        )
        rule = listed(self._definitions())
        article = "an" if self.family.name[0] in "aeiou" else "a"
        form = f" That is the form of {article} {self.family.name} density.{conjugate}"
        return (*opening, form, " The update rule is ", *rule, ", and the total is")

    def _finished(
        self, context: Context, working: Working, *more: Term
    ) -> tuple[Context, Claim, Working]:
        """Put the update rule and the statistics into a result that was worked in letters."""
        known = self.sample.concrete(self.abstract, *more)
        assert working.theorem
        values = {letter.name: value for letter, value in self.update.items()}
        known = self._with_total() if self.inside in more else known
        general = put(context.closed(working.theorem), values, known.givens)
        facts = Facts.of((*self.abstract.givens, *more))
        value = (neat if self.inside in more else best)(facts, general.right)
        last = Working(known.givens, general.left, working.label).add(general, ())
        last.then(value)
        self.sample.in_full(last)
        shown = replace(
            working, steps=list(working.steps), givens=(*known.givens, *self._definitions())
        )
        if self.update:
            shown.then(value, ("the update rule",))
        shown.givens = known.givens
        return known, last.claim(known), self.sample.in_full(shown)

    def _page(self, title: str, context: Context, parts: list[Part], claim: Claim) -> Derivation:
        lead = ("Take a prior proportional to ", self.prior, ", and a sample ", DATA, ". Then")
        return self.sample.density.page(title, context, [*parts, *self.caveats], [claim], lead)

    def density(self) -> Derivation:
        parts, bayes = self._opening()
        context, _, ratio = self._normalised
        known, claim, shown = self._finished(assuming(context, self.inside), ratio, self.inside)
        assert claim.theorem and bayes.theorem and isinstance(parts[-1], Working)
        parts[-1].steps += shown.steps[len(ratio.steps) :]
        middle = algebra(known.givens, bayes.line, claim.theorem.left)
        theorem: Theorem = known.closed(chain(known.givens, bayes.theorem, middle, claim.theorem))
        return self._page(
            "Posterior",
            known,
            parts,
            Claim(theorem.statement, theorem, ((self.label, bayes.start),)),
        )

    def _average(
        self, title: str, function: Term, label: Term, idea: Prose, *more: Term
    ) -> Derivation:
        posterior = self._normalised[2].line
        context, working = self._worked(self._total(times(function, posterior)), label, *more)
        parts, _ = self._opening()
        known, claim, shown = self._finished(context, working, *more)
        return self._page(title, known, [*parts, idea, shown], claim)

    def mean(self) -> Derivation:
        label = Apply(Sym("E"), (self.theta,), (DATA,))
        return self._average("Posterior mean", self.theta, label, ("Its mean is",))

    def predictive(self) -> Derivation:
        sample, density = self.sample, self.sample.density
        new = sample.fresh(f"{density.x.name}_new" if "_" not in density.x.name else "y")
        where = [sample.fixed_support.holding(new)]
        if sample.span != sample.prior_span:
            # Only a draw that every possible theta allows has this one formula.
            ends = [end for end in sample.span.ends if end in sample.statistics]
            where = [
                substitute(sample.support.holding(new), {self.theta.name: end}) for end in ends
            ]
        function = substitute(density.formula, {density.x.name: new})
        idea = ("Average the density of a new draw over the posterior.",)
        label = Apply(self.letter, (new,), (DATA,))
        return self._average("Predictive distribution", function, label, idea, *where)

    def evidence(self) -> Derivation:
        sample = self.sample
        try:
            whole = sample.prior_span.total(self.theta, self.prior)
            mass = work_out(Working(sample.base, whole, Sym("Z_0")))
        except CannotDerive as error:
            raise CannotDerive(
                f"The evidence needs a proper prior. {error.reason}", error.steps
            ) from None
        start = self._total(times(self.likelihood, self.prior))
        abstract, total = sample.settled(
            lambda c: work_out(Working(c.givens, start, Sym("Z"))), self.abstract
        )
        known = sample.concrete(abstract)
        likelihood = self._likelihood(sample.concrete(abstract, self.inside).givens)
        assert likelihood.label and total.theorem and mass.theorem
        constant = (
            product_of(f for f in likelihood.line.children if self.theta.name not in f.free)
            if likelihood.line != self.likelihood
            else ONE
        )
        names = (
            (likelihood.label, likelihood.start),
            (Sym("Z"), total.start),
            (Sym("Z_0"), mass.start),
        )
        joint = self._total(times(likelihood.start, self.prior))
        known = knowing(known, [mass.theorem])
        evidence = Working(known.givens, joint / mass.start, Apply(self.letter, (DATA,)), names)
        ratio = total.start / mass.start
        evidence.then(times(constant, ratio), ("take constants out of the integral",))
        place = (len(evidence.line.children) - 1,) * (evidence.line != ratio)
        above = rewrite(known.givens, evidence.line, (*place, 0), total.theorem)
        below = rewrite(known.givens, above.right, (*place, 1), mass.theorem)
        evidence.add(chain(known.givens, above, below), ("the totals from above",))
        evidence.then(times(constant, best(Facts.of(abstract.givens), total.line / mass.line)))
        parts: list[Part] = [*sample.confinement(), ("The likelihood is",), likelihood]
        parts += [
            ("The prior has the total",),
            mass,
            ("With the likelihood's factors in ", self.theta, " it has the total"),
            total,
        ]
        parts += [
            ("The evidence is the average of the likelihood over the prior.",),
            sample.in_full(evidence),
        ]
        return self._page("Evidence", known, parts, evidence.claim(known))
