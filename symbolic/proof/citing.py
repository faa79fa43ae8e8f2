"""Use a result that is already proved: as it stands, differentiated, or from right to left."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from symbolic.kernel import Facts, Refusal, Theorem
from symbolic.kernel.axioms import Linearity, UnderTheIntegral, formula
from symbolic.kernel.rules import Differentiate, Instantiate, Specialise
from symbolic.present.page import Cite, Prose
from symbolic.proof.derivation import Claim, Derivation, Display
from symbolic.proof.matching import guess
from symbolic.proof.moves import Formula, Mismatch, Move, Spot
from symbolic.proof.search import equate, side_conditions
from symbolic.proof.tools import Givens, chain, discharge, flipped, inside, rewrite
from symbolic.syntax import plain, symbol_name
from symbolic.terms.binding import anonymous, bare, body_at, substitute
from symbolic.terms.nodes import ZERO, Bind, Member, Mul, Rel, Sym, Term, lift
from symbolic.terms.outcomes import BadInput


def instantiate(theorem: Theorem, values: Mapping[str, Term], givens: Givens) -> Theorem:
    """The theorem for these values. What its givens define, such as l = N - m, follows suit."""
    values = {name: value for name, value in values.items() if bare(value) != Sym(name)}
    facts = Facts.of(givens)
    for given in theorem.givens:
        match given:
            case Rel("=", Sym(name), meaning) if name not in values:
                if not facts.holds(substitute(given, values)):
                    values[name] = substitute(meaning, values)
    using = side_conditions(givens, (substitute(given, values) for given in theorem.givens))
    rule = Instantiate(theorem, tuple(map(Sym, values)), tuple(values.values()))
    known = (*givens, *(fact.statement for fact in using))
    return discharge(givens, Spot(theorem.statement, known, lift).apply(rule), using)


def instance(theorem: Theorem, values: Mapping[str, Term], givens: Givens) -> Theorem:
    """As `instantiate`, and a statement for all r is taken at the value of r."""
    statement = theorem.statement
    if not isinstance(statement, Bind):
        return instantiate(theorem, values, givens)
    name = statement.variable.name
    general = instantiate(theorem, {n: v for n, v in values.items() if n != name}, givens)
    value = values.get(name, statement.variable)
    assert isinstance(general.statement, Bind)
    using = [*side_conditions(givens, [Member(value, general.statement.domain)]), general]
    return Theorem(givens, Specialise(general.statement, value), using)


def fitted(term: Term, theorem: Theorem, givens: Givens) -> Theorem:
    """The theorem with `term` as its left side, from which it may differ by algebra or a factor."""
    wanted = theorem.left
    if anonymous(term) == anonymous(wanted):
        return theorem
    try:
        return chain(givens, equate(givens, term, wanted), theorem)
    except Refusal:
        if not (isinstance(term, Bind) and isinstance(wanted, Bind) and term.op != "product"):
            raise Mismatch("it does not fit the line") from None
    with suppress(Refusal):
        body = body_at(wanted, term.variable)
        factor = _quotient(Facts.of(inside(givens, term)), term.body, body)
        pulled = Theorem(givens, Linearity(term, (factor,), (body,)))
        rest = Bind(term.op, term.variable, term.domain, body)
        known = chain(givens, equate(givens, rest, wanted), theorem)
        return chain(givens, pulled, rewrite(givens, pulled.right, (0, 1), known))
    raise Refusal(f"no part of it is a multiple of {plain(wanted)}")


def _quotient(facts: Facts, above: Term, below: Term) -> Term:
    """By subtracting exponents, so that a shared factor may vanish."""
    (top, ours), (bottom, theirs) = facts.factored(above), facts.factored(below)
    powers = dict(ours)
    for base, exponent in theirs:
        powers[base] = facts.normal(powers.get(base, ZERO) - exponent)
    return Mul((top / bottom, *(base**e for base, e in powers.items() if e != ZERO)))


def cite(source: Any, /, **values: Formula) -> Move:
    """A result, a calculation or a theorem as a move. Values that are not named are guessed."""
    if isinstance(source, Move):
        return source
    derivation, theorem = _proved(source)
    why = _reference(derivation)

    def named(spot: Spot) -> dict[str, Term]:
        return {symbol_name(name): spot.read(value) for name, value in values.items()}

    def at(spot: Spot) -> tuple[Theorem, Prose]:
        statement = theorem.statement
        statement = statement.body if isinstance(statement, Bind) else statement
        if not isinstance(statement, Rel) or not _same_kind(statement.left, spot.term):
            raise Mismatch(f"no part of it has the form that {plain(statement)} needs")
        guessed = guess(statement.left, spot.term)
        try:
            found = instance(theorem, guessed | named(spot), spot.givens)
            return fitted(spot.term, found, spot.givens), why
        except Refusal:
            with suppress(Refusal):
                return fitted(spot.term, fact(spot)[0], spot.givens), why
            raise

    def fact(spot: Spot) -> tuple[Theorem, Prose]:
        return instance(theorem, named(spot), spot.givens), why

    return Move(at, (derivation,) if derivation.id else derivation.cites, fact)


def _same_kind(pattern: Term, term: Term) -> bool:
    if isinstance(pattern, Bind) and isinstance(term, Bind):
        return pattern.op == term.op and type(pattern.domain) is type(term.domain)
    return type(pattern) is type(term)


def _proved(source: Any) -> tuple[Derivation, Theorem]:
    found = (
        known(source) if isinstance(source, Theorem) else source() if callable(source) else source
    )
    if not isinstance(found, Derivation):
        raise BadInput(f"by= takes a move, a result or a calculation, not {source!r}.")
    if found.theorem is None:
        raise BadInput(f"{found.title} is only tested, so it cannot be cited.")
    return found, found.theorem


def known(theorem: Theorem, name: str = "") -> Derivation:
    """A theorem that has no page. A reason gives its name, or else its statement."""
    return Derivation(theorem.givens, (), (Claim(theorem.statement, theorem),), name=name)


def _reference(derivation: Derivation) -> Prose:
    if derivation.id:
        return (Cite(derivation.id, derivation.name),)
    if derivation.name or not derivation.parts:
        return (derivation.name or derivation.statement,)
    match derivation.parts[-1]:
        case Display(label=Term() as label):
            return (label, " from above")
        case Display(start=Bind("derivative")):
            return ("the derivative above",)
    return ("from above",)


def axiom(name: str, words: str = "") -> Derivation:
    return known(formula(name), words)


def backwards(source: Any) -> Derivation:
    """The same equation, to be used from right to left."""
    derivation, theorem = _proved(source)
    turned = flipped(theorem)
    return replace(derivation, claims=(Claim(turned.statement, turned),))


def under_derivative(source: Any) -> Move:
    """Use an identity inside derivatives. Its givens must leave their variables free."""
    derivation, identity = _proved(source)

    def at(spot: Spot) -> tuple[Theorem, Prose]:
        binders = [spot.binder("derivative")]
        while isinstance(inner := binders[-1].body, Bind) and inner.op == "derivative":
            binders.append(inner)
        theorem = identity
        for binder in reversed(binders):
            rule = Differentiate(theorem, binder.variable)
            theorem = Spot(theorem.statement, theorem.givens, spot.read).apply(rule)
        points = {binder.variable.name: binder.domain.children[0] for binder in reversed(binders)}
        found = instantiate(theorem, points, spot.givens)
        return fitted(spot.term, found, spot.givens), _reference(derivation)

    return Move(at, cite(derivation).cites)


def under_the_integral(source: Any, variable: Formula, weight: Formula, at: Formula) -> Move:
    """Get an integral by differentiating a known one by an exponent, which brings `weight` down."""
    derivation, identity = _proved(source)

    def move(spot: Spot) -> tuple[Theorem, Prose]:
        spot.binder("integral", "sum")
        t = spot.symbol(variable)
        rule = UnderTheIntegral(identity, t, spot.read(weight))
        slope = Spot(identity.statement, identity.givens, spot.read).apply(rule)
        found = instantiate(slope, {t.name: spot.read(at)}, spot.givens)
        return fitted(spot.term, found, spot.givens), ("differentiate under the integral by ", t)

    return Move(move, cite(derivation).cites)
