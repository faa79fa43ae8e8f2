"""A distribution that the user types, and the questions that can be asked of it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property

from symbolic.kernel import Exhausted, Facts, Refusal, limited
from symbolic.present.page import Page
from symbolic.proof import Context, Derivation
from symbolic.proof.moves import Formula
from symbolic.syntax import plain, symbol_name
from symbolic.tactics import moments
from symbolic.tactics.bayes import Posterior
from symbolic.tactics.density import Density, without_definitions
from symbolic.tactics.estimates import estimate
from symbolic.tactics.modes import mode
from symbolic.tactics.products import is_call
from symbolic.tactics.ranges import Span
from symbolic.tactics.refusals import Needs, NoMethod
from symbolic.tactics.samples import Sample
from symbolic.terms.densities import DENSITIES
from symbolic.terms.distributions import at, generic_point, is_distribution
from symbolic.terms.nodes import REALS, And, Call, Member, Rel, Sym, Term
from symbolic.terms.outcomes import BadInput

MOST_SECONDS = 8
OF_A_VECTOR = ("Cat", "Mult", "Dir")


def _placed(term: Term, symbol: Sym) -> Term:
    term = term.map(lambda child: _placed(child, symbol))
    term = at(term, symbol) if is_distribution(term) else term
    if isinstance(term, Call) and term.name in OF_A_VECTOR and term.args[0] == symbol:
        raise BadInput(f"{term.name} is the density of a vector, and a model has one variable.")
    return term


class Model:
    """A density or mass function in one variable. The givens state its support and parameters.

    Each question returns a `Derivation`, or raises `CannotDerive` with the reason.
    """

    def __init__(
        self, density: Formula, variable: Formula = "x", given: Formula | Iterable[Formula] = ()
    ) -> None:
        self.variable = Sym(symbol_name(str(variable)))
        statements = [given] if isinstance(given, str) else list(given)
        self._context = Context().seeing(self.variable).given(*statements)
        self.givens = self._context.stated
        self.density = self._formula(density, self.variable)
        if self.variable.name not in And((self.density, *self.givens)).free:
            raise BadInput(
                f"Neither the density nor the givens mention {plain(self.variable)}."
                " Name the variable, and give its range."
            )

    def _formula(self, formula: Formula, of: Sym | None = None) -> Term:
        """A density `of` a symbol may have a label, or be just a name such as Beta(a, b)."""
        term = self._context.read(formula)
        if of and isinstance(term, Rel) and term.op in ("=", "propto"):
            term = term.right
        if of:
            term = _placed(term, of)
        if pointless := next(filter(is_distribution, term.walk()), None):
            example = plain(at(pointless, self.variable))
            raise BadInput(f"{plain(pointless)} needs its variable, as in {example}.")
        if isinstance(term, Rel | And | Member):
            raise BadInput(f"{plain(term)} is a statement, and a formula is needed.")
        self._context = self._context.seeing(term)
        return term

    @cached_property
    def _function(self) -> Density:
        return Density.of(self.density, self.variable, self.givens)

    @cached_property
    def _nonnegative(self) -> Density:
        return self._function.nonnegative()

    @property
    def parameters(self) -> tuple[str, ...]:
        return tuple(sorted(self._function.symbols))

    def _parameter(self, name: Formula) -> Sym:
        if (found := symbol_name(str(name))) not in self.parameters:
            known = ", ".join(self.parameters) or "none"
            raise BadInput(f"{name} is not a parameter of this density. Its parameters: {known}.")
        return Sym(found)

    def _answer(self, id: str, question: Callable[[Density], Derivation]) -> Derivation:
        try:
            with limited(seconds=MOST_SECONDS):
                density = self._nonnegative if id == "normaliser" else self._nonnegative.checked
                return replace(question(density), id=f"model.{id}")
        except Exhausted:
            raise NoMethod(f"No answer was found in {MOST_SECONDS} seconds.") from None
        except Refusal as refusal:
            match refusal.missing:
                case Rel(op) as missing if op != "=" and missing.free <= self._function.symbols:
                    raise Needs("This", missing, Facts.of(self._function.givens)) from None
            raise NoMethod("No method here finds this in closed form.") from None

    def normaliser(self) -> Derivation:
        """The total of the function, which need not be 1."""
        return self._answer("normaliser", moments.normaliser)

    def mean(self) -> Derivation:
        return self._answer("mean", lambda d: moments.expectation(d, d.x, "Mean"))

    def variance(self) -> Derivation:
        return self._answer("variance", moments.variance)

    def moment(self, order: Formula) -> Derivation:
        """The expectation of x to this power, which may be a symbol that the givens constrain."""
        power = self.variable ** self._formula(order)
        return self._answer("moment", lambda d: moments.expectation(d, power, "Moment"))

    def expectation(self, function: Formula) -> Derivation:
        term = without_definitions(self._formula(function), self.givens)
        return self._answer("expectation", lambda d: moments.expectation(d, term, "Expectation"))

    def mode(self) -> Derivation:
        return self._answer("mode", mode)

    def entropy(self) -> Derivation:
        return self._answer("entropy", moments.entropy)

    def mgf(self) -> Derivation:
        """The moment generating function, in t."""
        return self._answer("mgf", moments.mgf)

    def fisher(self, parameter: Formula) -> Derivation:
        """The Fisher information in one draw."""
        theta = self._parameter(parameter)
        return self._answer(f"fisher.{theta.name}", lambda d: moments.fisher(d, theta))

    def mle(self, parameter: Formula) -> Derivation:
        """The maximum-likelihood estimate from x_1, ..., x_N, the other parameters being known."""
        theta = self._parameter(parameter)
        return self._answer(f"mle.{theta.name}", lambda d: estimate(Sample(d, theta)))

    def _require_sense(self, prior: Term, theta: Sym) -> None:
        """A named density must vary with theta, and its formula holds only on its support."""
        for part in prior.walk():
            if is_call(part, "beta") and theta.name not in prior.free:
                meant = plain(Call("Beta", (theta, *part.children)))
                raise BadInput(f"In this prior, {plain(part)} is a constant. Did you mean {meant}?")
            if isinstance(part, Call) and part.name in DENSITIES and part.args[0] == theta:
                _, inside = generic_point(Call(part.name, part.args[1:]))
                ends = zip((">=", "<="), inside.children[1].children, strict=True)
                for need in (Rel(op, theta, end) for op, end in ends if end not in REALS.children):
                    if not Facts.of(self.givens).holds(need):
                        raise BadInput(f"The prior {plain(part)} needs the given {plain(need)}.")

    def _updated(
        self, id: str, parameter: Formula, prior: Formula, ask: Callable[[Posterior], Derivation]
    ) -> Derivation:
        theta = self._parameter(parameter)
        named = self._formula(prior, theta)
        self._require_sense(named, theta)
        term = without_definitions(named, self.givens)
        if self.variable.name in term.free:
            raise BadInput(f"The prior may not depend on the variable {plain(self.variable)}.")
        return self._answer(id, lambda d: ask(Posterior(Sample(d, theta, term), term)))

    def posterior(self, parameter: Formula, prior: Formula) -> Derivation:
        """The prior is given up to a constant, and may be improper if the posterior is proper."""
        return self._updated("posterior", parameter, prior, Posterior.density)

    def posterior_mean(self, parameter: Formula, prior: Formula) -> Derivation:
        return self._updated("posterior_mean", parameter, prior, Posterior.mean)

    def posterior_mode(self, parameter: Formula, prior: Formula) -> Derivation:
        return self._updated(
            "posterior_mode", parameter, prior, lambda p: estimate(p.sample, p.prior)
        )

    def evidence(self, parameter: Formula, prior: Formula) -> Derivation:
        """The probability of the sample under the prior, once that is normalised."""
        return self._updated("evidence", parameter, prior, Posterior.evidence)

    def predictive(self, parameter: Formula, prior: Formula) -> Derivation:
        """The density of one more draw, x_new, given the sample."""
        return self._updated("predictive", parameter, prior, Posterior.predictive)

    def _render(self, format: str) -> str:
        from symbolic.present import render

        label = Density(self.density, self.variable, Span(), self.givens).label
        statement = Rel("=", label, self.density)
        page = Page("model", "Model", self.givens, (statement,), claim=("The distribution is",))
        return render([page], format)

    def __repr__(self) -> str:
        return self._render("text")

    def _repr_markdown_(self) -> str:
        return self._render("markdown")
