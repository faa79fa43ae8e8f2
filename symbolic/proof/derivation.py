"""A proof that prints: its page is read off its theorems, so the two cannot drift apart."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from symbolic.kernel import Theorem
from symbolic.kernel.theorem import is_provisional, relation
from symbolic.present.page import LOGICAL, Block, Chain, Cite, Line, Page, Prose
from symbolic.syntax import plain, symbol_name
from symbolic.terms.binding import anonymous, substitute
from symbolic.terms.nodes import Bind, Rel, Term, Tuple
from symbolic.terms.outcomes import Status

if TYPE_CHECKING:
    import sympy

Names = tuple[tuple[Term, Term], ...]  # a label such as E[mu], and the term that it stands for


def exchange(term: Term, table: Mapping[Term, Term]) -> Term:
    """Swap labels for their terms, or back. A label shows its symbols, so binders may bind them."""
    return table[term] if term in table else term.map(lambda part: exchange(part, table))


def labelled(term: Term, names: Names) -> Term:
    return exchange(term, {meaning: label for label, meaning in names}) if names else term


def exemplified(term: Term, example: Names) -> Term:
    return substitute(term, {name: value for function, value in example for name in function.free})


@dataclass(frozen=True)
class Step:
    """One line. Without a theorem it is only `tested`. A step of `iff` also has its converse."""

    statement: Term
    givens: tuple[Term, ...]
    why: Prose
    theorem: Theorem | None = None
    relation: str = "="
    routine: bool = False
    converse: Theorem | None = None

    @property
    def status(self) -> Status:
        return Status.PROVED if self.theorem else Status.TESTED

    @property
    def reason(self) -> str:
        words = (
            p if isinstance(p, str) else p.name if isinstance(p, Cite) else plain(p)
            for p in self.why
        )
        return "".join(words)

    @property
    def line(self) -> Term:
        return self.statement if self.relation in LOGICAL else relation(self.statement).right


@dataclass(frozen=True)
class Display:
    """Steps that follow on from each other."""

    start: Term
    steps: tuple[Step, ...] = ()
    label: Term | None = None
    names: Names = ()  # the labels that its lines use

    def is_coherent(self) -> bool:
        above = self.start
        for step in self.steps:
            if step.relation == "iff" and not (step.converse and step.converse.statement == above):
                return False
            link = Rel(step.relation, above, step.line)
            if step.relation not in LOGICAL and anonymous(link) != anonymous(step.statement):
                return False
            above = step.line
        return True

    def chain(self) -> Chain:
        lines = (Line(s.relation, s.line, s.why, s.status, s.routine) for s in self.steps)
        shown = Chain(self.start, tuple(lines)).map(lambda term: labelled(term, self.names))
        return Chain(shown.start, shown.lines, self.label)


@dataclass(frozen=True)
class Claim:
    """What a derivation shows. It has no theorem if one of its steps is only tested."""

    statement: Term
    theorem: Theorem | None = None
    names: Names = ()
    converse: Theorem | None = None


@dataclass(frozen=True, repr=False, eq=False)
class Derivation:
    givens: tuple[Term, ...]
    parts: tuple[Prose | Display, ...]
    claims: tuple[Claim, ...]
    answer: Term | None = None  # by default, the right side of each claim
    lead: Prose = ()  # the words before the claims
    cites: tuple[Derivation, ...] = ()
    general: frozenset[str] = frozenset()  # the symbols of its induction or cases
    example: Names = ()  # functions that fit the givens, for the numerical checks
    id: str = ""
    title: str = "Derivation"
    name: str = ""  # how a reason refers to it: "the beta integral"
    section: str = ""

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(
            step for part in self.parts if isinstance(part, Display) for step in part.steps
        )

    @property
    def statement(self) -> Term:
        return self.claims[-1].statement

    @property
    def theorem(self) -> Theorem | None:
        return self.claims[-1].theorem

    @property
    def term(self) -> Term:
        """The result, as written."""
        if self.answer:
            return self.answer
        sides = [relation(_unquantified(claim.statement)).right for claim in self.claims]
        return sides[0] if len(sides) == 1 else Tuple(tuple(sides))

    @cached_property
    def result(self) -> sympy.Expr:
        from symbolic.terms.bridge import to_sympy

        return to_sympy(self.term)

    def value(self, values: Mapping[str, Any] | None = None, digits: int = 30) -> Any:
        """The result as an mpmath number. Values that break a given are refused."""
        from symbolic.numeric import complete, evaluate

        needed = _needed(self.term, self.givens)
        known = {symbol_name(name): value for name, value in (values or {}).items()}
        relevant = tuple(given for given in self.givens if given.free <= needed)
        known = {name: value for name, value in known.items() if name in needed}
        known = complete(relevant, known, [self.term], plain)
        if isinstance(self.term, Tuple):
            return tuple(evaluate(item, known, digits) for item in self.term.items)
        return evaluate(self.term, known, digits)

    def theorems(self) -> Iterator[Theorem]:
        """Every theorem that it rests on, once, and each after its premises."""
        shown: tuple[Step | Claim, ...] = (*self.steps, *self.claims)
        stack = [(t, False) for item in shown for t in (item.theorem, item.converse) if t][::-1]
        seen: set[Theorem] = set()
        while stack:
            theorem, ready = stack.pop()
            if ready:
                yield theorem
            elif theorem not in seen:
                seen.add(theorem)
                stack += [(theorem, True), *((premise, False) for premise in theorem.premises)]

    def is_coherent(self) -> bool:
        """Whether each line and claim is its theorem's, and the result is part of a claim."""
        shown: tuple[Step | Claim, ...] = (*self.steps, *self.claims)
        if not self.claims or any(i.theorem and i.theorem.statement != i.statement for i in shown):
            return False
        if all(step.theorem for step in self.steps) and not all(c.theorem for c in self.claims):
            return False
        said = [*self.givens, *(claim.statement for claim in self.claims)]
        displays = (part for part in self.parts if isinstance(part, Display))
        return all(display.is_coherent() for display in displays) and (
            self.answer is None or any(self.answer.key in term.key for term in said)
        )

    @cached_property
    def axioms(self) -> tuple[str, ...]:
        return tuple(sorted({str(name) for t in self.theorems() for name in t.rule.axioms()}))

    @cached_property
    def page(self) -> Page:
        blocks: tuple[Block, ...] = tuple(
            part.chain() if isinstance(part, Display) else part for part in self.parts
        )
        statements = tuple(labelled(claim.statement, claim.names) for claim in self.claims)
        lead = self.lead + self._conditions()
        return Page(
            self.id, self.title, self.givens, statements, blocks, self.section, lead, self.general
        )

    def _conditions(self) -> Prose:
        """Whatever the claims' theorems assume beyond the givens."""
        words: dict[Prose, None] = {}
        for claim in self.claims:
            assumed = claim.theorem.givens if claim.theorem else ()
            for extra in (labelled(g, claim.names) for g in assumed if g not in self.givens):
                words[extra, " exactly when" if claim.converse else " implies"] = None
            if is_provisional(claim.statement):
                words[("provided that the right side converges,",)] = None
        return tuple(part for phrase in words for part in (" ", *phrase))[not self.lead :]

    def render(self, format: str = "text", standalone: bool = False, **options: Any) -> str:
        """The page. The options are `rename`, `values` and `brief`, as for `derive show`."""
        from symbolic.present import adapt, render

        return render(adapt([self.page], **options), format, standalone)

    def latex(self, standalone: bool = False, **options: Any) -> str:
        return self.render("latex", standalone, **options)

    def markdown(self, **options: Any) -> str:
        return self.render("markdown", **options)

    def __repr__(self) -> str:
        return self.render()

    def _repr_markdown_(self) -> str:
        return self.markdown()


def _unquantified(statement: Term) -> Term:
    return _unquantified(statement.body) if isinstance(statement, Bind) else statement


def _needed(term: Term, givens: tuple[Term, ...]) -> frozenset[str]:
    """The term's symbols, and those that the givens tie to them by an equation or a range."""
    needed = term.free
    for _ in givens:
        for given in givens:
            body = _unquantified(given)
            is_equation = isinstance(body, Rel) and body.op == "="
            if needed & given.free and is_equation:
                needed |= given.free
            elif isinstance(given, Bind) and needed & body.free:
                needed |= given.domain.free
    return needed
