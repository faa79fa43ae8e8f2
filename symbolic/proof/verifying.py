"""Check a derivation twice over: replay it in the kernel, and test each step with numbers."""

from dataclasses import dataclass

from symbolic.numeric import Finding, examine
from symbolic.proof.derivation import Derivation, Step, exemplified
from symbolic.proof.saving import dumps, loads
from symbolic.terms.outcomes import Status

POINTS = 4  # for each step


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


def verify(derivation: Derivation) -> Report:
    [replayed] = loads(dumps([derivation]))

    def tested(step: Step) -> Finding:
        statement, *givens = (
            exemplified(term, replayed.example) for term in (step.statement, *step.givens)
        )
        return examine(statement, givens, effort=POINTS)

    findings = tuple(map(tested, replayed.steps))
    return Report(replayed.id, replayed.title, replayed.axioms, replayed.steps, findings)
