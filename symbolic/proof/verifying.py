"""Check a derivation twice over: replay it in the kernel, and test each step with numbers."""

from dataclasses import dataclass

from symbolic.numeric import Finding, examine
from symbolic.proof.derivation import Derivation, Step
from symbolic.proof.saving import dumps, loads
from symbolic.terms.outcomes import Status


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
    findings = tuple(examine(step.statement, step.givens) for step in replayed.steps)
    return Report(replayed.id, replayed.title, replayed.axioms, replayed.steps, findings)
