"""Check a derivation twice over: replay it in the kernel, and test each step with numbers."""

from dataclasses import dataclass

from symbolic.numeric import Budget, Finding, examine
from symbolic.proof.derivation import Derivation, Step, exemplified
from symbolic.proof.saving import dumps, loads
from symbolic.terms.nodes import ZERO, Add, Bind, Neg, Rel, Term
from symbolic.terms.outcomes import Status

MOST_WORK = 6e7  # enough for a double integral on each side


@dataclass(frozen=True)
class Report:
    id: str
    title: str
    axioms: tuple[str, ...]
    steps: tuple[Step, ...]
    findings: tuple[Finding, ...]  # what the numbers say of each step

    @property
    def status(self) -> Status:
        """The worst that either check found."""
        seen = {step.status for step in self.steps} | {found.status for found in self.findings}
        worse = (status for status in (Status.REFUTED, Status.UNDECIDED) if status in seen)
        proved = all(step.status == Status.PROVED for step in self.steps)
        return next(worse, Status.PROVED if proved else Status.TESTED)


def verify(derivation: Derivation, points: int = 4) -> Report:
    """Each step is tested at this many points."""
    [replayed] = loads(dumps([derivation]))

    def tested(step: Step) -> Finding:
        statement, *givens = (
            exemplified(term, replayed.example) for term in (step.statement, *step.givens)
        )
        found = examine(_balanced(statement), givens, points, Budget(MOST_WORK))
        if found.status == Status.UNDECIDED and step.converse:
            # Numbers that meet a line with a derivative in it are found through the next line.
            *others, above = givens
            return examine(_balanced(above), [*others, statement], points, Budget(MOST_WORK))
        return found

    findings = tuple(map(tested, replayed.steps))
    return Report(replayed.id, replayed.title, replayed.axioms, replayed.steps, findings)


def _balanced(statement: Term) -> Term:
    """a + b = 0 as a = -b, since agreement is relative, and nothing is close to 0 but 0."""
    match statement:
        case Rel("=", Add((*terms, last)), zero) if zero == ZERO:
            return Rel("=", Add(tuple(terms)), Neg(last))
        case Bind("all", k, domain, body):
            return Bind("all", k, domain, _balanced(body))
    return statement
