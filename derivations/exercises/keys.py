"""An exercise's key: read or derived once, then given its numbers."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from inspect import getmembers, isfunction, signature
from typing import TYPE_CHECKING

from derivations.exercises.fields import one_of
from symbolic.numeric import complete
from symbolic.present.instance import Instance
from symbolic.present.tidy import as_number, as_term
from symbolic.syntax import Scope, plain, read_answer, read_givens, split_label
from symbolic.terms.nodes import And, Term
from symbolic.terms.outcomes import BadInput

if TYPE_CHECKING:
    from derivations.exercises.exercise import Exercise
    from symbolic.proof import Derivation

ARGUMENTS = ("order", "function", "parameter", "prior")  # that a question for `Model` may take


@dataclass(frozen=True)
class Key:
    term: Term
    givens: tuple[Term, ...]
    stated: tuple[Term, ...]  # the sheet's own givens: those of a derivation may betray its result
    scope: Scope
    wrong: tuple[Term, ...] = ()
    derivation: Derivation | None = None
    label: Term | None = None
    values: tuple[tuple[str, Term], ...] = ()  # that have been put in, with those that they imply

    def put_in(self, term: Term) -> Term:
        return Instance(dict(self.values))(term) if self.values else term

    def at(self, values: Mapping[str, Term]) -> Key:
        """The key with numbers for these symbols. The givens may refuse them: `BrokenGiven`."""
        numbers = {name: as_number(value) for name, value in values.items()}
        known = complete(self.givens, numbers, [self.term], plain)
        implied = {name: term for name in known if (term := as_term(known[name]))}
        key = replace(self, values=tuple((implied | dict(values)).items()))
        givens = (key.put_in(given) for given in self.givens)
        return replace(
            key,
            term=key.put_in(self.term),
            givens=tuple(given for given in givens if given.free),
            wrong=tuple(map(key.put_in, self.wrong)),
        )


@contextmanager
def field(name: str) -> Iterator[None]:
    """Names the field in any complaint."""
    try:
        yield
    except BadInput as error:
        raise BadInput(f"`{name}`: {error}") from error


def general_key(exercise: Exercise) -> Key:
    """The key in symbols."""
    texts = (*exercise.shared, *exercise.given)
    derivation = _derivation(exercise, texts)
    with field("given"):
        formulas = filter(None, [exercise.answer, exercise.density])
        stated, scope = read_givens(texts, alongside=formulas)
    if derivation is None:
        with field("answer"):
            (label, term), givens = split_label(exercise.answer, scope), stated
    else:
        label, term, givens = None, derivation.term, derivation.givens
        scope = Scope().including(*givens, term)
        if exercise.result:  # a model's givens include the sheet's already
            stated = _beside_result(exercise, stated, scope)
            givens = tuple(dict.fromkeys((*givens, *stated)))
    scope = scope.including(*givens, term)
    with field("wrong"):
        wrong = tuple(read_answer(known.answer, scope) for known in exercise.wrong)
    return Key(term, givens, stated, scope, wrong, derivation, label)


def _beside_result(exercise: Exercise, stated: tuple[Term, ...], scope: Scope) -> tuple[Term, ...]:
    """What the whole sheet says of a number mu does not bind a result about a vector mu."""
    shared = stated[: len(exercise.shared)]
    scalars = And(shared).free - Scope().including(*shared).vectors.keys()
    clashing = scalars & scope.vectors.keys()
    with field("given"):
        own = read_givens(exercise.given, scope)[0]
    return (*(given for given in shared if given.free.isdisjoint(clashing)), *own)


def _derivation(exercise: Exercise, givens: tuple[str, ...]) -> Derivation | None:
    if exercise.result:
        from derivations import catalogue

        with field("result"):
            return catalogue.get(exercise.result)
    return _from_model(exercise, givens) if exercise.density else None


def _from_model(exercise: Exercise, givens: tuple[str, ...]) -> Derivation:
    from symbolic import CannotDerive, Model

    questions = {
        name: list(signature(method).parameters)[1:]
        for name, method in getmembers(Model, isfunction)
        if name[0] != "_" and "Derivation" in str(signature(method).return_annotation)
    }
    with field("ask"):
        needed = questions[one_of(*questions)(exercise.ask)]
    arguments = {name: value for name in ARGUMENTS if (value := getattr(exercise, name))}
    if odd := sorted(arguments.keys() ^ needed):
        verb = "needs" if odd[0] in needed else "takes no"
        raise BadInput(f"asking for {exercise.ask} {verb} `{odd[0]}`.")
    try:
        with field("density"):
            model = Model(exercise.density, exercise.variable or "x", givens)
            return getattr(model, exercise.ask)(**arguments)
    except CannotDerive as error:
        raise BadInput(f"the key cannot be derived. {error}") from error
