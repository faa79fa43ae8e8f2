"""A theorem exists only if its rule has accepted it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, NoReturn, dataclass_transform, final

from symbolic.kernel.facts import Facts
from symbolic.kernel.refusal import Refusal
from symbolic.kernel.statements import is_improper
from symbolic.terms.nodes import Rel, Term

RULES: dict[str, type[Rule]] = {}


@dataclass_transform(frozen_default=True, eq_default=False)
class Rule:
    """A record of one inference. The kernel's own modules define all the kinds there are."""

    __match_args__: ClassVar[tuple[str, ...]]
    keeps_defined: ClassVar[bool] = False  # its premises have shown the conclusion to be defined

    def __init_subclass__(cls) -> None:
        if not cls.__module__.startswith("symbolic.kernel."):
            raise TypeError("the set of rules is closed")
        RULES[cls.__name__] = dataclass(frozen=True, eq=False, repr=False)(cls)

    def conclude(self, facts: Facts) -> Term:
        raise NotImplementedError

    def axioms(self) -> Iterable[str]:
        return ()

    def fields(self) -> list[Any]:
        return [getattr(self, name) for name in self.__match_args__]

    def parts(self) -> Iterator[Any]:
        for field in self.fields():
            yield from field if isinstance(field, tuple) else (field,)


@final
class Theorem:
    """`statement` holds for all real values that satisfy `givens`.

    One thing is left open: an equation whose right side has an integral or series claims that the
    left side is defined and equal to it *if the right side converges*. So a calculation that ends
    in a closed form shows that each of its lines converges.

    The theorems in `using` serve the rule as further facts.
    """

    __slots__ = ("givens", "rule", "statement", "using")
    givens: tuple[Term, ...]
    rule: Rule
    using: tuple[Theorem, ...]
    statement: Term

    def __init__(self, givens: Iterable[Term], rule: Rule, using: Iterable[Theorem] = ()) -> None:
        givens, using = tuple(givens), tuple(using)
        if RULES.get(type(rule).__name__) is not type(rule) or hasattr(self, "statement"):
            raise Refusal("this is not one of the kernel's rules")
        for term in (*givens, *rule.parts()):
            if isinstance(term, Term) and ("'%" in term.key or "'#" in term.key):
                raise Refusal("a name may not start with % or #")
        facts = Facts.of(givens)
        for theorem in using:
            facts = Facts.of((*facts.statements, outright(cite(facts, theorem))))
        with facts.working():
            statement = rule.conclude(facts)
            if not rule.keeps_defined:
                facts.require_defined(statement)
        for name, value in zip(self.__slots__, (givens, rule, statement, using), strict=True):
            object.__setattr__(self, name, value)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a theorem cannot be changed")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("a theorem cannot be changed")

    def __init_subclass__(cls) -> None:
        raise TypeError("only the kernel makes theorems")

    def __reduce__(self) -> tuple[Any, ...]:
        return Theorem, (self.givens, self.rule, self.using)

    @property
    def premises(self) -> tuple[Theorem, ...]:
        return (*self.using, *(part for part in self.rule.parts() if isinstance(part, Theorem)))

    @property
    def left(self) -> Term:
        return relation(self.statement).left

    @property
    def right(self) -> Term:
        return relation(self.statement).right


def cite(facts: Facts, theorem: Theorem) -> Term:
    """The statement of a theorem whose givens follow from the facts."""
    if type(theorem) is not Theorem:
        raise Refusal("only a theorem can be cited")
    for given in theorem.givens:
        if given not in facts.statements:
            facts.require(given)
    return theorem.statement


def is_provisional(statement: Term) -> bool:
    """Whether the statement, as a theorem, waits on the convergence of its right side."""
    return isinstance(statement, Rel) and statement.op == "=" and is_improper(statement.right)


def outright(statement: Term) -> Term:
    if is_provisional(statement):
        raise Refusal("the right side is not known to converge")
    return statement


def relation(statement: Term) -> Rel:
    if not isinstance(statement, Rel):
        raise Refusal("a relation is needed here")
    return statement


def equation(statement: Term) -> Rel:
    if (found := relation(statement)).op != "=":
        raise Refusal("an equation is needed here")
    return found
