"""Equations being solved: which are set up, and whether each later one follows."""

from collections.abc import Callable, Sequence

from symbolic.checking.judging import judge
from symbolic.checking.proofs import Givens
from symbolic.checking.verdict import Verdict
from symbolic.numeric.comparing import is_estimated
from symbolic.numeric.sampling import space_of
from symbolic.syntax import Chain
from symbolic.terms import binding
from symbolic.terms.nodes import (
    ZERO,
    And,
    At,
    Bind,
    Call,
    Div,
    Index,
    Member,
    Neg,
    Or,
    Pow,
    Range,
    Rel,
    Sym,
    Term,
)
from symbolic.terms.outcomes import Status


class Equations:
    def __init__(self, givens: Givens, seconds: Callable[[], float]) -> None:
        self.givens, self.seconds = givens, seconds
        self.known: list[Term] = []  # since the last wrong one
        self.premises: list[Term] = []  # those of them that follow from no other
        self.varied: set[Term] = set()  # where a derivative has been set to zero
        self.subjects: set[str] = set()  # the symbols that they are about
        self.names: dict[Term, Term] = {}  # the decorated name of each unknown
        self.has_stepped = False

    def assume(self, equation: Term, about: frozenset[str], follows: bool = False) -> None:
        self.known.append(equation)
        self.premises += [] if follows else [equation]
        self.subjects |= about

    def forget(self) -> None:
        self.known, self.premises = [], []

    @property
    def free(self) -> frozenset[str]:
        return And(tuple(self.known)).free

    def sets_up(self, chain: Chain, i: int, statement: Rel, later: Sequence[Chain]) -> bool:
        """Whether a relation that is no identity is there to be solved by the lines after it."""
        at_an_end = not i and not statement.left.free or i == len(chain.signs) - 1
        is_whole = len(chain.signs) == 1
        has_number = not (statement.left.free and statement.right.free)
        if not (statement.free and later and (is_whole or at_an_end and has_number)):
            return False
        if works_out(statement):
            return self._is_solved_by(statement, later[0])
        varied = _varied(chain) - self.varied if ZERO in statement.children else set()
        if varied and not chain.connective:
            self.varied |= varied
            return True
        goes_on = self.known and not statement.free.isdisjoint(self.subjects)
        if goes_on and (self.has_stepped or chain.connective or not self._widens(statement, later)):
            return False
        return bool(later[0].connective) and has_number or _is_solved_in(later, statement)

    def _is_solved_by(self, statement: Rel, chain: Chain) -> bool:
        """Whether the next line gives a limit of its integral, or a value that solves it."""
        match [piece.term for piece in chain.members], statement.left:
            case [Sym(name) as x, Term() as value], Bind(op, _, domain) if name in statement.free:
                if op == "integral" and name in domain.free:
                    return True
                root = Rel("=", x, value)
                return judge(
                    statement, "implies", root, self.givens, seconds=self.seconds()
                ).correct
        return False

    def _widens(self, statement: Rel, later: Sequence[Chain]) -> bool:
        """Whether it is the second of a pair.

        Then it brings in a further symbol of the question, or the last line draws on both.
        """
        plan = space_of(self.givens, [statement, *self.known]).plan
        new = plan.ancestors(statement.free) - plan.ancestors(self.free) - plan.solved
        end = And(tuple(piece.term for piece in later[-1].members if piece.term)).free
        is_joined = end & new and end & self.free - statement.free
        return bool(new & And(self.givens).free or is_joined) and statement.op == "="

    def step(self, statement: Term, givens: Givens, chain: Chain) -> Verdict:
        """It follows from the last equation, or else from all of them, at every index."""
        self.has_stepped = True
        op = chain.connective.op if chain.connective else "implies"

        def from_(premise: Term, name: str, op: str) -> Verdict:
            names = (name, "this line")
            return judge(premise, op, statement, givens, seconds=self.seconds(), names=names)

        verdict = from_(self.known[-1], "the line before", op)
        every = tuple(dict.fromkeys(_at_every_index(x, givens) for x in self.premises))
        if verdict.correct or op == "iff" or every == (self.known[-1],):
            return verdict
        together = from_(And(every), "every line before", op)
        return together if together.status is not Status.REFUTED else verdict

    def unknown(self, label: Term, value: Term, chain: Chain) -> Term | None:
        """The symbol being solved for, if the label is a decorated name for it: mu_ML for mu."""
        head = _head(label)
        taken = self.free | And(self.givens).free
        if not (self.known and isinstance(head, Sym)) or head.name in taken:
            return None
        plan = space_of(self.givens, self.known[-1:]).plan
        others = sorted(self.free - value.free, key=lambda name: (-len(name), name))
        stems = [name for name in others if head.name.startswith(name)]
        real = [name for name in others if name not in plan.whole | plan.solved]
        if len(found := stems[:1] or (real if chain.connective else [])) != 1:
            return None
        unknown = binding.replace(label, head, Sym(found[0]))
        if self.names.get(unknown, label) != label and self.known[-1].children[0] == unknown:
            return None  # mu_MAP, once mu_ML has been found
        self.names[unknown] = label
        return unknown


def subject(term: Term) -> Term:
    """What stands inside a fixed power, a logarithm or a reciprocal."""
    match term:
        case Pow(inner, fixed) | Div(fixed, inner) if not fixed.free:
            return subject(inner)
        case Call("ln" | "sqrt", (inner,)) | Neg(inner):
            return subject(inner)
    return term


def _head(term: Term) -> Term:
    """The symbol in x_k or in sigma^2."""
    term = subject(term)
    return term.base if isinstance(term, Index) else term


def works_out(statement: Rel) -> bool:
    """A derivative, integral or series, and a formula in its symbols, are meant as an identity."""
    left, right = statement.left, statement.right
    is_operation = isinstance(left, Bind) and is_estimated(left)
    return is_operation and not is_estimated(right) and bool(left.free & right.free)


def _varied(chain: Chain) -> set[Term]:
    parts = (part for member in chain.members if member.term for part in member.term.walk())
    return {
        part
        for part in parts
        if isinstance(part, At) or isinstance(part, Sym) and part.name.endswith("'")
    }


def _is_solved_in(later: Sequence[Chain], statement: Rel) -> bool:
    pieces = (c.members[:1] if c.members[0].is_label else c.members for c in later)
    terms = (x.term for members in pieces for x in (members[0], members[-1]) if x.term)
    ends = (_head(x.parts[0].children[0] if isinstance(x, Or) else x) for x in terms)
    return any(isinstance(x, Sym) and x.name.startswith(tuple(statement.free)) for x in ends)


def _at_every_index(equation: Term, givens: Givens) -> Term:
    indices = {k for part in equation.walk() if isinstance(part, Index) for k in part.indices}
    for part in And(givens).walk():  # the range may be stated, or be that of a sum in a given
        match part:
            case Member(Sym() as k, Range() as domain) | Bind(_, k, Range() as domain) if (
                k in indices and k.name in equation.free
            ):
                equation = Bind("all", k, domain, equation)
    return equation
