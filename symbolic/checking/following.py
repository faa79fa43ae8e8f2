"""Following a working: which signs define a name, set up an equation, or make a claim."""

import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from symbolic.checking.deciding import SECONDS, is_opaque
from symbolic.checking.judging import judge
from symbolic.checking.names import Names
from symbolic.checking.proofs import Givens
from symbolic.checking.proportion import label_variables
from symbolic.checking.verdict import Verdict, unreadable
from symbolic.numeric.compiler import SIGNS
from symbolic.numeric.sampling import space_of
from symbolic.syntax import Chain, Unreadable, is_statement, symbol_name
from symbolic.terms import binding
from symbolic.terms.nodes import ZERO, And, Apply, Bind, Index, Member, Pow, Range, Rel, Sym, Term
from symbolic.terms.outcomes import Status

CONSTANTS = frozenset(["const", "constant"])
WORDS = re.compile(r"(\\text\w*\{|[^\W\d_]|[\s.,:;'&}-]|\\\\)*")


@dataclass(frozen=True, repr=False, kw_only=True)
class Link(Verdict):
    """The verdict on one relation sign. `term` is its right side."""

    number: int
    line: int
    left: Term | None
    relation: str
    role: str = ""  # or "a definition", "an equation to solve" or "from the last equation"
    opens: bool = False  # it is the first of its chain

    @property
    def right(self) -> Term | None:
        return self.term

    @property
    def is_definition(self) -> bool:
        return self.role == "a definition"


class Follower:
    def __init__(self, text: str, givens: Givens, variables: Sequence[str], seconds: float) -> None:
        self.text, self.givens = text, givens
        self.variables = tuple(map(symbol_name, variables))
        self.deadline = time.monotonic() + seconds
        self.names = Names()
        self.equations: list[Term] = []  # those being solved, since the last wrong one
        self.problem: Verdict | None = None

    def links(self, chains: Sequence[Chain]) -> Iterator[Link]:
        for chain in chains:
            piece = chain.members[0]
            is_remark = piece.error and WORDS.fullmatch(self.text, piece.start, piece.end)
            if not chain.signs and not is_remark:
                reason = "This line has no relation sign that joins it to the others."
                self.problem = self.problem or unreadable(
                    piece.error or Unreadable(reason, self.text, piece.start)
                )
        chains = [chain for chain in chains if chain.signs]
        number = 0
        for place, chain in enumerate(chains):
            for i, (role, verdict) in enumerate(self._chain(chain, chains[place + 1 :])):
                sign, number = chain.signs[i], number + 1
                yield Link(
                    **vars(replace(verdict, term=chain.members[i + 1].term)),
                    number=number,
                    line=self.text.count("\n", 0, sign.position) + 1,
                    left=chain.members[i].term,
                    relation=sign.op,
                    role=role,
                    opens=not i,
                )

    def _chain(self, chain: Chain, later: Sequence[Chain]) -> Iterator[tuple[str, Verdict]]:
        label = chain.members[0].term if chain.members[0].is_label else None
        terms = [piece.term and self.names.written_out(piece.term) for piece in chain.members]
        if (
            label
            and self.equations
            and terms[-1]
            and (unknown := self._unknown(label, terms[-1], chain))
        ):
            terms[0] = unknown
        condition = chain.condition and chain.condition.term
        givens = (*self.givens, condition) if condition and is_statement(condition) else self.givens
        defines = label is not None and terms[0] == label and self._is_new(label, terms[1])
        equation, value = None, terms[-1]
        for i, sign in enumerate(chain.signs):
            left, right = terms[i], terms[i + 1]
            if left is None or right is None:
                error = chain.members[i].error or chain.members[i + 1].error
                yield (
                    "",
                    unreadable(
                        error or Unreadable("This cannot be read.", self.text, sign.position)
                    ),
                )
                continue
            if (
                not i
                and defines
                and sign.op in ("=", "propto", "sim", "approx")
                or self._names_the_end(right, sign.op)
            ):
                yield "a definition", Verdict(Status.PROVED, "A definition.")
                if i or not defines:
                    self.names.define(right, value := left)
                continue
            role, verdict = "", self._identity(left, sign.op, right, givens, label)
            if not verdict.correct and sign.op in SIGNS:
                statement = Rel(sign.op, left, right)
                if self._sets_up(chain, i, statement, later):
                    role, verdict = (
                        "an equation to solve",
                        Verdict(Status.PROVED, "An equation to solve."),
                    )
                    equation, value = statement, left
                    self.equations += [statement] * (i < len(chain.signs) - 1)
                elif self.equations:
                    step = self._step(statement, givens, chain)
                    if not i or step.correct:
                        role, verdict, equation = (
                            "from the last equation",
                            step,
                            equation or statement,
                        )
                if equation and not verdict.correct:
                    self.equations.clear()
            yield role, verdict
        if isinstance(equation, Rel) and terms[-1]:
            equals = all(sign.op == "=" for sign in chain.signs)
            self.equations.append(Rel("=", equation.left, terms[-1]) if equals else equation)
        if label and value and (defines or label in self.names.values) and chain.signs[0].op == "=":
            if all(sign.op == "=" for sign in chain.signs):
                self.names.define(label, value)

    def _is_new(self, label: Term, value: Term | None) -> bool:
        """Whether nothing has a claim on a leading name: no given, equation or use in its value."""
        if not isinstance(label, Sym | Index):
            return not any(label.key in given.key for given in self.givens)
        name = min(label.children[0].free if label.children else label.free)
        in_use = And((*self.equations, value or ZERO)).free
        return name not in in_use and name not in space_of(self.givens).plan.solved

    def _names_the_end(self, term: Term, op: str) -> bool:
        is_name = isinstance(term, Apply) and is_opaque(term)
        return op == "=" and is_name and not any(term.key in given.key for given in self.givens)

    def _unknown(self, label: Term, value: Term, chain: Chain) -> Term | None:
        """The symbol being solved for, if the label is a decorated name for it: mu_ML for mu."""
        head = label.children[0] if isinstance(label, Index) else label
        pending = And(tuple(self.equations)).free
        if not isinstance(head, Sym) or head.name in pending | And(self.givens).free:
            return None
        plan = space_of(self.givens, self.equations[-1:]).plan
        others = sorted(pending - value.free, key=len, reverse=True)
        stems = [name for name in others if head.name.startswith(name)]
        real = [name for name in others if name not in plan.whole | plan.solved] * bool(
            chain.connective
        )
        if not (found := stems[:1] or real) or found[1:]:
            return None
        return binding.replace(label, head, Sym(found[0]))

    def _sets_up(self, chain: Chain, i: int, statement: Rel, later: Sequence[Chain]) -> bool:
        """Whether a relation that is no identity is there to be solved by the lines after it."""
        to_zero = ZERO in statement.children and (i == len(chain.signs) - 1 or not i)
        stationary = to_zero and any(
            getattr(part, "op", "") == "derivative"
            for x in chain.members
            if x.term
            for part in x.term.walk()
        )
        if not statement.free or not later or not (to_zero or len(chain.signs) == 1):
            return False
        if stationary and not chain.connective:
            return True
        if self.equations:
            return False
        ends = [x.term for c in later for x in (c.members[0], c.members[-1]) if x.term]
        heads = [x.children[0] if isinstance(x, Index) or _is_square(x) else x for x in ends]
        solved = any(isinstance(x, Sym) and x.name.startswith(tuple(statement.free)) for x in heads)
        return bool(later[0].connective) or solved or to_zero and chain.members[0].is_label

    def _seconds(self) -> float:
        return max(0, min(SECONDS, self.deadline - time.monotonic()))

    def _identity(
        self, left: Term, op: str, right: Term, givens: Givens, label: Term | None
    ) -> Verdict:
        if op == "=" and CONSTANTS & (left.free | right.free):
            op, zeros = "plus_constant", dict.fromkeys(CONSTANTS, ZERO)
            left, right = binding.substitute(left, zeros), binding.substitute(right, zeros)
        variables = self.variables or label_variables(label, left)
        return judge(left, op, right, givens, variables=variables, seconds=self._seconds())

    def _step(self, statement: Rel, givens: Givens, chain: Chain) -> Verdict:
        """It follows from the last equation, or else from all of them, at every index."""
        op = chain.connective.op if chain.connective else "implies"
        names = ("the line before", "this line")
        last = self.equations[-1]
        verdict = judge(last, op, statement, givens, seconds=self._seconds(), names=names)
        every = tuple(dict.fromkeys(_at_every_index(x, givens) for x in self.equations))
        if verdict.correct or op == "iff" or every == (last,):
            return verdict
        together = judge(
            And(every),
            op,
            statement,
            givens,
            seconds=self._seconds(),
            names=("every line before", "this line"),
        )
        return together if together.status is not Status.REFUTED else verdict


def _is_square(term: Term) -> bool:
    return isinstance(term, Pow) and not term.exponent.free


def _at_every_index(equation: Term, givens: Givens) -> Term:
    indices = {k for part in equation.walk() if isinstance(part, Index) for k in part.indices}
    for given in givens:
        match given:
            case Member(Sym() as k, Range() as domain) if k in indices and k.name in equation.free:
                equation = Bind("all", k, domain, equation)
    return equation
