"""Evaluate a sum or integral by a lemma, differentiated by a parameter if a weight calls for it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from symbolic.kernel import Facts, Refusal, Theorem
from symbolic.kernel.axioms import Linearity, UnderTheIntegral
from symbolic.present.page import Cite, Prose
from symbolic.present.tidy import tidy as folded
from symbolic.proof import Derivation
from symbolic.proof.tools import Givens, algebra, chain, inside
from symbolic.tactics.forms import best, lightly, neat, size, tidy, times, written
from symbolic.tactics.products import factored, is_call, product_of, separated
from symbolic.tactics.refusals import require_convergence
from symbolic.tactics.working import Link, put
from symbolic.terms.binding import body_at, substitute
from symbolic.terms.nodes import ONE, REALS, Bind, Div, Member, Mul, Rel, Sym, Term, call, rel

Lemma = Callable[[], Derivation]
DIFFERENTIATED = ("", ", differentiated", ", differentiated twice", ", differentiated repeatedly")


@dataclass(frozen=True)
class Kernel:
    """A lemma, to be differentiated by each parameter in `by`, which brings down its weight.

    A weight is a function of the variable that the lemma binds.
    """

    lemma: Lemma
    by: tuple[tuple[str, Callable[[Term], Term]], ...] = ()

    @property
    def why(self) -> Prose:
        page = self.lemma()
        cited = Cite(page.id, page.name) if page.id else page.name
        return (cited, DIFFERENTIATED[min(len(self.by), 3)])


def _binder(theorem: Theorem) -> Bind:
    assert isinstance(theorem.left, Bind)
    return theorem.left


def _restated(theorem: Theorem, givens: Givens, body: Term) -> Theorem:
    """The theorem with this body on its left, and its right side worked out."""
    binder = _binder(theorem)
    left = Bind(binder.op, binder.variable, binder.domain, body)
    right = tidy(Facts.of(givens), theorem.right)
    return chain(
        givens, algebra(givens, left, binder), theorem, algebra(givens, theorem.right, right)
    )


@cache
def _general(kernel: Kernel) -> Theorem:
    theorem = kernel.lemma().theorem
    assert theorem
    if not kernel.by:
        return theorem
    plain, (name, weight) = _binder(theorem), kernel.by[-1]
    weights = [weight(plain.variable) for _, weight in kernel.by]
    body = product_of([*(w ** weights.count(w) for w in dict.fromkeys(weights)), plain.body])
    earlier = _general(Kernel(kernel.lemma, kernel.by[:-1]))
    givens, factor = earlier.givens, weight(_binder(earlier).variable)
    if plain.op == "integral":
        return _restated(
            Theorem(givens, UnderTheIntegral(earlier, Sym(name), factor)), givens, body
        )
    # A power series in x is differentiated by ln x.
    x, s = Sym(name), Sym("s")
    scaled = {name: call("exp", s)}
    smooth = (*(g for g in theorem.givens if g != Member(x, REALS)), *_positive(kernel))
    near = tuple(substitute(given, scaled) for given in smooth)
    slope = Theorem(near, UnderTheIntegral(put(earlier, scaled, near), s, factor))
    givens = (*smooth, rel(x, ">", 0))
    return _restated(put(slope, {"s": call("ln", x)}, givens), givens, body)


def _positive(kernel: Kernel) -> Givens:
    """In (x + y)^N the other term is positive too, so that the power is smooth."""
    return (rel(Sym("y"), ">", 0),) * ("y" in kernel.lemma().statement.free)


def evaluation(kernel: Kernel, values: Mapping[str, Term], binder: Bind, givens: Givens) -> Link:
    """The lemma for these values, over the variable and the domain of `binder`."""
    general, facts = _general(kernel), Facts.of(givens)
    values = {name: tidy(facts, value) for name, value in values.items()}
    conditions = [substitute(given, values) for given in general.givens]
    require_convergence(
        givens, (c for c in conditions if not isinstance(c, Rel) or c.op != "="), binder
    )
    found = put(general, values, givens)
    body = neat(Facts.of(inside(givens, binder)), body_at(_binder(found), binder.variable))
    standard = Bind(binder.op, binder.variable, binder.domain, body)
    if binder.op == "sum":  # as the lemma has it, so that the reader sees what was put in
        value = lightly(found.right)
    else:
        value = (best if kernel.by else neat)(facts, found.right)
    links = algebra(givens, standard, found.left), found, algebra(givens, found.right, value)
    page = kernel.lemma()
    return Link(chain(givens, *links), kernel.why, (page,) if page.id else ())


def constant_between(binder: Bind, body: Term, givens: Givens) -> Term:
    """The factor by which the binder's body differs from `body`, if it is a multiple of it."""
    facts, x = Facts.of(inside(givens, binder)), binder.variable
    ours, theirs = (separated(facts, factored(facts, term), x)[0] for term in (binder.body, body))
    return written(facts, ours.over(facts, theirs))


def _steady_factor(term: Term, x: Sym) -> Term:
    match term:
        case _ if x.name not in term.free:
            return term
        case Mul(factors):
            return product_of(_steady_factor(factor, x) for factor in factors)
        case Div(above, below):
            return folded(_steady_factor(above, x) / _steady_factor(below, x))
    return ONE


def _as_typed(coefficient: Term, binder: Bind, givens: Givens) -> Term:
    """A constant such as 1/B(a, b) leaves the binder as it was typed, not as gamma functions."""
    typed = _steady_factor(binder.body, binder.variable)
    if any(is_call(part, "beta", "binomial") for part in typed.walk()):
        with suppress(Refusal):
            kept = times(tidy(Facts.of(givens), coefficient / typed), typed)
            return min(kept, coefficient, key=size)
    return coefficient


def as_combination(
    binder: Bind, parts: Sequence[tuple[Term, Link]], givens: Givens, why: Prose = ()
) -> Link:
    """The binder as the sum of each coefficient times the left side of its link."""
    if len(parts) == 1 and parts[0][0] == ONE:
        link = parts[0][1]
        whole = chain(givens, algebra(givens, binder, link.theorem.left), link.theorem)
        return Link(whole, link.why, link.cites)
    links = tuple(link for _, link in parts)
    coefficients = tuple(_as_typed(c, binder, givens) for c, _ in parts)
    bodies = tuple(_binder(link.theorem).body for link in links)
    theorem = Theorem(givens, Linearity(binder, coefficients, bodies))
    usual = f"split the {binder.op}" if len(parts) > 1 else f"take constants out of the {binder.op}"
    return Link(theorem, why or (usual,), sequels=links)


def by_kernel(kernel: Kernel, values: Mapping[str, Term], binder: Bind, givens: Givens) -> Link:
    link = evaluation(kernel, values, binder, givens)
    constant = constant_between(binder, _binder(link.theorem).body, givens)
    return as_combination(binder, [(constant, link)], givens)
