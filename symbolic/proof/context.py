"""Givens, and the arguments that can be made under them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from symbolic.kernel import Facts, Refusal, Theorem
from symbolic.kernel.rules import ByCases
from symbolic.kernel.statements import claims
from symbolic.present import prose
from symbolic.present.page import Prose
from symbolic.proof.calc import Calc, as_moves
from symbolic.proof.derivation import Claim, Derivation, Display, Names, exchange, exemplified
from symbolic.proof.errors import explained
from symbolic.proof.induction import Induction
from symbolic.proof.moves import Formula, Spot
from symbolic.proof.search import prove, restated
from symbolic.proof.solving import Solving
from symbolic.proof.tools import Givens, discharge
from symbolic.syntax import Scope, plain, read, read_givens, read_label, symbol_name
from symbolic.terms.binding import bare
from symbolic.terms.nodes import REALS, And, Apply, Bind, Member, Num, Rel, Sym, Term, lift
from symbolic.terms.outcomes import BadInput


def given(*statements: Formula, example: Mapping[str, Formula] | None = None) -> Context:
    """The conditions of a derivation: given("a > 0", "b > 0").calc(...)."""
    return Context().given(*statements, example=example)


def _is_bound(claim: Term) -> bool:
    """Whether it only compares real symbols and numbers, as 0 < mu and a <= b do."""
    is_order = isinstance(claim, Rel) and claim.op in ("<", "<=", ">", ">=")
    return is_order and all(isinstance(side, Sym | Num) for side in claim.children)


def _with_bare_vectors(term: Term) -> Term:
    """A label such as p(m) is the same whether or not the reader knew m for a vector."""
    if isinstance(term, Apply):
        return term.map(bare)
    return term.map(_with_bare_vectors)


@dataclass(frozen=True)
class Context:
    stated: Givens = ()
    scope: Scope = Scope()
    hidden: Givens = ()  # an induction hypothesis
    known: tuple[Theorem, ...] = ()  # side facts, proved and kept out of sight
    names: Names = ()
    cites: tuple[Derivation, ...] = ()
    example: Names = ()

    @property
    def assumed(self) -> Givens:
        return self.stated + self.hidden

    @property
    def givens(self) -> Givens:
        return (*self.assumed, *(theorem.statement for theorem in self.known))

    def closed(self, theorem: Theorem) -> Theorem:
        """The theorem without the side facts among its givens."""
        return discharge(self.assumed, theorem, self.known)

    def seeing(self, *terms: Term) -> Context:
        """Read further lines with the symbols, vectors and functions of these terms in play."""
        return replace(self, scope=self.scope.including(*terms))

    def functions(self, *names: str) -> Context:
        """Read these letters as functions, so that h(x) is no product."""
        functions = frozenset(self.scope.functions) | frozenset(map(symbol_name, names))
        return replace(self, scope=replace(self.scope, functions=functions))

    def read_with_names(self, formula: Formula) -> tuple[Term, Names]:
        """The term, with labels such as E[mu] written out, and the labels that it used."""
        if isinstance(formula, str):
            term = read(formula, self.scope)
        elif isinstance(formula, Term | int | Fraction):
            term = lift(formula)
        else:
            from symbolic.terms.bridge import from_sympy

            term = from_sympy(formula)
        term = _with_bare_vectors(term) if self.names else term
        used = {
            plainly: name
            for name in self.names
            if (plainly := _with_bare_vectors(name[0])).key in term.key
        }
        meanings = {label: meaning for label, (_, meaning) in used.items()}
        return (exchange(term, meanings) if used else term), tuple(used.values())

    def read(self, formula: Formula) -> Term:
        return self.read_with_names(formula)[0]

    def given(self, *statements: Formula, example: Mapping[str, Formula] | None = None) -> Context:
        """More conditions. Conditions that nothing satisfies would prove anything: an error.

        Unknown functions cannot be sampled, so `example`, such as {"u(x)": "x^2"}, names some that
        fit. The numerical checks use them; the proof does not.
        """
        statements = tuple(s for x in statements for s in (x if isinstance(x, list) else [x]))
        texts = [statement for statement in statements if isinstance(statement, str)]
        terms, scope = read_givens(texts, self.scope)
        terms = tuple(self._as_meant(*pair, scope) for pair in zip(terms, texts, strict=True))
        terms += tuple(self.read(s) for s in statements if not isinstance(s, str))
        more = replace(self, stated=self.stated + terms, scope=scope.including(*terms))
        more = replace(more, example=self.example + tuple(more._functions(example or {})))
        if not more._can_hold():
            listed = "; ".join(map(plain, more.stated))
            raise BadInput(f"No values were found that satisfy all the givens: {listed}.")
        return more

    def _can_hold(self) -> bool:
        if Facts.of(self.stated).contradictory:
            return False
        if all(map(_is_bound, claims(And(self.stated)))):  # for these the kernel's test is exact
            return True
        from symbolic.numeric import witness

        return witness([exemplified(given, self.example) for given in self.stated]) is not None

    def _functions(self, example: Mapping[str, Formula]) -> Iterable[tuple[Term, Term]]:
        for head, formula in example.items():
            match read_label(head, self.scope):
                case Apply(Sym() as function, (Sym() as x,)):
                    yield function, Bind("vector", x, REALS, self.read(formula))
                case _:
                    raise BadInput(f"An example defines a function, such as u(x), not {head}.")

    def _as_meant(self, statement: Term, text: str, scope: Scope) -> Term:
        """`mu_j > 0` speaks of every j, unless an earlier condition has already picked one."""
        picked = {given.element for given in self.stated if isinstance(given, Member)}
        match statement:
            case Bind("all", j, _, body) if j in picked and j.name in read(text, scope).free:
                return body
        return statement

    def have(self, statement: Formula, by: Any = None) -> Context:
        """Prove a side fact, so that later lines may rely on it. The page does not show it."""
        goal, moves = self.read(statement), as_moves(by)
        with explained(goal, self.stated):
            spot = Spot(goal, self.givens, self.read)
            theorem = prove(goal, self.givens, [move.fact(spot)[0] for move in moves if move.fact])
        cites = tuple(derivation for move in moves for derivation in move.cites)
        return replace(self, known=(*self.known, theorem), cites=self.cites + cites)

    def naming(self, *sources: Any) -> Context:
        """Let lines use the names of these results or calculations, such as E[mu]."""
        derivations = [source() if callable(source) else source for source in sources]
        names = tuple(name for d in derivations for claim in d.claims for name in claim.names)
        return replace(self, names=self.names + names).seeing(*(label for label, _ in names))

    def calc(self, start: Formula, name: str | Term | None = None) -> Calc:
        """Begin a calculation. A `name` such as "E[mu]" is a label for its first line."""
        term, names = self.read_with_names(start)
        label = read_label(name, self.scope.including(term)) if isinstance(name, str) else name
        return Calc.begin(self, term, label, names)

    def suppose(self, equation: Formula) -> Solving:
        """Begin with an equation, to be solved line by line."""
        term, names = self.read_with_names(equation)
        display = Display(term, names=names)
        return Solving(self.stated, (display,), (), cites=self.cites, context=self, display=display)

    def induction(self, statement: Formula, on: str, start: int, for_all: str = "") -> Induction:
        """`for_all`, such as "r in (0, oo)", lets the hypothesis serve for every value of r."""
        return Induction.begin(self, self.read(statement), on, start, for_all)

    def proof(
        self,
        *parts: str | Prose | Derivation,
        shows: Iterable[Derivation] = (),
        result: Formula = None,
        lead: str = "",
    ) -> Derivation:
        """Sentences and calculations as one page, which shows what its last calculation does.

        If the `result` is not a right side, it must be in the statement or its conditions.
        """
        inner = [part for part in parts if isinstance(part, Derivation)]
        terms = [term for d in inner for term in d.page.terms()]
        scope = self.scope.including(*terms)
        blocks: list[Prose | Display] = []
        for part in parts:
            text = prose(part, scope) if isinstance(part, str) else part
            blocks += text.parts if isinstance(text, Derivation) else [text]
        shown = tuple(claim for d in tuple(shows) or inner[-1:] for claim in d.claims)
        cites = tuple(dict.fromkeys(cited for d in inner for cited in d.cites))
        general = frozenset[str]().union(*(d.general for d in inner))
        answer = None if result is None else self.read(result)
        derivation = Derivation(
            self.stated,
            tuple(blocks),
            shown,
            answer,
            prose(lead, scope),
            cites,
            general,
            self.example,
        )
        if not derivation.is_coherent():
            raise BadInput(f"The result {result} is no part of what was proved.")
        return derivation

    def cases(self, *branches: Derivation, shows: Formula = None) -> Derivation:
        """Join calculations made under further givens that together cover every case."""
        goal = branches[-1].statement if shows is None else self.read(shows)
        extras = [branch.givens[len(self.stated) :] for branch in branches]
        conditions = tuple(extra[0] if len(extra) == 1 else And(extra) for extra in extras)
        theorems = []
        parts: list[Prose | Derivation] = []
        with explained("These cases do not make a proof.", self.stated):
            for condition, branch in zip(conditions, branches, strict=True):
                if branch.theorem is None:
                    raise Refusal("a case that is only tested proves nothing")
                theorems.append(restated(branch.theorem, goal, (*self.givens, condition)))
                parts += [("If ", condition, ":"), branch]
            theorem = self.closed(Theorem(self.givens, ByCases(conditions, tuple(theorems))))
        whole = self.proof(*parts)
        claim = Claim(goal, theorem, branches[-1].claims[-1].names)
        return replace(whole, claims=(claim,), general=whole.general | And(conditions).free)
