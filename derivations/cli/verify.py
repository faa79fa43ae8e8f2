from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import click

from derivations import catalogue
from derivations.cli.failure import Exit
from derivations.cli.sources import is_file, load
from symbolic.terms.outcomes import Status

if TYPE_CHECKING:
    from symbolic.proof import Derivation

LONGEST = 600  # seconds for one result
FEWEST_TO_SHARE = 4  # results; fewer are done before the workers would have started


@dataclass(frozen=True)
class Outcome:
    """What a worker sends back: words only, since a theorem would have to be proved again."""

    name: str
    status: Status
    steps: int
    axioms: tuple[str, ...]
    remarks: tuple[str, ...]


@click.command()
@click.argument("sources", nargs=-1, metavar="[ID | FILE.py | FILE.json]...")
def verify(sources: tuple[str, ...]) -> None:
    """Replay proofs, list their axioms, and test every step with numbers.

    With no argument it verifies the whole library and its lemmas.

    \b
    Examples:
      derive verify
      derive verify beta.variance dirichlet.integral
      derive verify mine.py saved.json
    """
    from symbolic.present.escape import printable
    from symbolic.present.sentences import counted
    from symbolic.proof import with_lemmas

    derivations = load(sources) if sources else with_lemmas(load(catalogue.IDS))
    total, outcomes = len(derivations), []
    shared = total >= FEWEST_TO_SHARE and not any(map(is_file, sources))
    for outcome in _in_parallel(derivations) if shared else map(_outcome, derivations):
        outcomes.append(outcome)
        place = f"[{len(outcomes):>{len(str(total))}}/{total}]"
        lines = [f"{place} {outcome.name}: {outcome.status}, {counted(outcome.steps, 'step')}"]
        details = [f"axioms: {'; '.join(outcome.axioms) or 'none'}", *outcome.remarks]
        lines += [f"{'':{len(place)}} {detail}" for detail in details]
        click.echo("\n".join(map(printable, lines)))
    statuses = Counter(outcome.status for outcome in outcomes)
    click.echo(f"\n{', '.join(f'{count} {status}' for status, count in statuses.items())}.")
    if statuses[Status.REFUTED] or statuses[Status.UNDECIDED]:
        raise SystemExit(Exit.REFUTED if statuses[Status.REFUTED] else Exit.UNDECIDED)


def _outcome(derivation: Derivation) -> Outcome:
    from symbolic import proof

    report = proof.verify(derivation)
    checked = enumerate(zip(report.steps, report.findings, strict=True), 1)
    remarks = tuple(
        f"step {number} is {step.status}, and numerically {finding.status}. {finding.describe()}"
        for number, (step, finding) in checked
        if step.status != Status.PROVED or finding.status not in (Status.PROVED, Status.TESTED)
    )
    return Outcome(
        report.id or report.title, report.status, len(report.steps), report.axioms, remarks
    )


def _saved_outcome(job: tuple[str, str]) -> Outcome:
    from symbolic.proof import loads

    return _outcome(loads(job[1])[0])


def _in_parallel(derivations: Sequence[Derivation]) -> Iterator[Outcome]:
    """In the order given, whichever finishes first."""
    from symbolic.proof import dumps
    from symbolic.workers import Crew

    def lost(job: tuple[str, str], fault: str) -> Outcome:
        return Outcome(job[0], Status.UNDECIDED, 0, (), (f"Its worker {fault}.",))

    jobs = [(derivation.id or derivation.title, dumps([derivation])) for derivation in derivations]
    waiting, done = deque(jobs), {}
    for job, outcome in Crew(seconds=LONGEST).run(_saved_outcome, jobs, lost):
        done[job] = outcome
        while waiting and waiting[0] in done:
            yield done[waiting.popleft()]
