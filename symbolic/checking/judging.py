"""Verdicts on terms. A student's answer, a line of working and a document all come here."""

from collections.abc import Iterable
from dataclasses import replace

from flint import arb

from symbolic.checking.customs import implied, other_readings, with_dependence
from symbolic.checking.deciding import SECONDS, allowance, decide
from symbolic.checking.proofs import Givens, worked_out
from symbolic.checking.proportion import CONSTANT, FACTOR, up_to
from symbolic.checking.reports import symbol
from symbolic.checking.rounding import is_rounded
from symbolic.checking.verdict import RIGHT, Verdict
from symbolic.kernel import Facts
from symbolic.numeric import Budget, Finding, examine, witness
from symbolic.numeric.compiler import SIGNS
from symbolic.numeric.plan import claims, peeled
from symbolic.numeric.sampling import space_of
from symbolic.numeric.words import sentence, spelled_point
from symbolic.terms.nodes import And, Div, Num, Pow, Rel, Term, Tuple, call, rel
from symbolic.terms.outcomes import Status

Names = tuple[str, str]
SIDES = ("the left side", "the right side")
ORDER = [Status.REFUTED, Status.UNREADABLE, Status.UNDECIDED, Status.TESTED, Status.PROVED]
HEADLINES = {
    "=": ("Equal", "Not equal"),
    "approx": ("Equal as rounded", "Not equal"),
    "propto": ("Equal up to a constant factor", "Not proportional"),
    "plus_constant": ("Equal up to an added constant", "Not equal up to a constant"),
    "implies": ("It follows", "It does not follow"),
    "iff": ("Equivalent", "Not equivalent"),
}


def judge(
    left: Term,
    relation: str,
    right: Term,
    givens: Iterable[Term] = (),
    *,
    variables: Iterable[str] = (),
    seconds: float = SECONDS,
    names: Names = SIDES,
) -> Verdict:
    """Whether `left` stands in the relation to `right` wherever the givens hold.

    The relation is =, !=, <, <=, >, >= or approx; propto or plus_constant, as functions of the
    `variables`; or implies or iff, between statements. The left side is the one that is trusted:
    a hint edits the right, and the right must be defined where the left is. `names` are what
    the message calls the two.
    """
    givens, variables, budget = tuple(givens), tuple(variables), allowance(seconds)

    def verdict_on(sides: Term, givens: Givens) -> Verdict:
        ours, theirs = sides.children
        if isinstance(ours, Tuple) or isinstance(theirs, Tuple):
            return _several(ours, relation, theirs, givens, budget, names)
        return _single(ours, relation, theirs, givens, variables, budget, names)

    try:
        sides, givens = Tuple((left, right)), givens + implied(left, right, givens)
        verdict = verdict_on(with_dependence(sides, givens), givens)
        if verdict.status is Status.REFUTED and verdict.finding:
            for words, meant, assumed in other_readings(sides, givens, verdict.finding):
                if verdict_on(meant, assumed).correct:
                    reason = f"it holds if {words}, and nothing says whether that is meant"
                    return _verdict(Finding(Status.UNDECIDED, reason=reason), relation, right)
        return replace(verdict, term=right)
    except RecursionError:
        return _verdict(Finding(Status.UNDECIDED), relation, right, "It is nested too deeply.")


def worst(statuses: Iterable[Status]) -> Status:
    return min(statuses, key=ORDER.index, default=Status.PROVED)


def best(verdicts: Iterable[Verdict]) -> Verdict:
    """The verdict on the kindest of several readings."""
    return max(verdicts, key=lambda verdict: ORDER.index(verdict.status))


def _verdict(finding: Finding, relation: str, right: Term, detail: str = "") -> Verdict:
    yes, no = HEADLINES.get(relation, ("It holds", "It does not hold"))
    headline = {
        Status.PROVED: f"{yes} (proved).",
        Status.TESTED: f"{yes} (tested at {finding.points} points)."
        if finding.points > 1
        else f"{yes} (tested).",
        Status.REFUTED: f"{no}.",
    }.get(finding.status, "Undecided.")
    detail = "" if finding.status in RIGHT else detail or sentence(finding.reason)
    return Verdict(finding.status, headline, right, detail, finding)


def _single(
    left: Term,
    relation: str,
    right: Term,
    givens: Givens,
    variables: Iterable[str],
    budget: Budget,
    names: Names,
) -> Verdict:
    if relation in ("implies", "iff"):
        return _logical(left, relation, right, givens, budget, names)
    if relation in ("propto", "plus_constant"):
        kind = FACTOR if relation == "propto" else CONSTANT
        finding, varying = up_to(kind, left, right, variables, givens, budget)
        return _verdict(finding, relation, right, _not_constant(finding, kind, varying))
    if relation == "approx":
        return _approximate(left, right, givens, budget, names)
    if relation not in SIGNS:
        return _verdict(
            Finding(Status.UNDECIDED, reason="this relation cannot be checked"), relation, right
        )
    claim = Rel(relation, left, right)
    finding = decide(_with_real_roots(claim, givens), givens, budget)
    verdict = _verdict(finding, relation, right, finding.describe(*names, symbol))
    if finding.status is Status.REFUTED and relation == "=":
        return replace(verdict, claim=claim, givens=givens)
    return verdict


def _with_real_roots(term: Term, givens: Givens) -> Term:
    """The cube root of a negative number is its real root, though other powers have no value."""
    if "Div(#1/1,#" not in term.key:
        return term
    match term := term.map(lambda part: _with_real_roots(part, givens)):
        case Pow(base, Div(Num(1), Num(n)) as root) if n % 2 == 1:
            if not Facts.of(givens).holds(rel(base, ">=", 0)):
                return call("sign", base) * call("abs", base) ** root
    return term


def _not_constant(finding: Finding, kind: str, variables: list[str]) -> str:
    if not finding.counterexample:
        return ""
    what = "ratio" if kind == FACTOR else "difference"
    listed, primed = (", ".join(symbol(name + mark) for name in variables) for mark in ("", "'"))
    where = spelled_point(finding.counterexample, symbol)
    return f"At {where} the {what} of the two is not the same at {listed} as at {primed}."


def _approximate(left: Term, right: Term, givens: Givens, budget: Budget, names: Names) -> Verdict:
    """A decimal must be right to the digits that it shows. Anything else has no stated error."""
    exact = _single(left, "=", right, givens, (), budget, names)
    if exact.correct:
        return exact
    if is_rounded(left, right):
        return _verdict(Finding(Status.TESTED), "approx", right)
    if exact.status is Status.REFUTED and is_rounded(left, right, slack=10) is False:
        return exact
    return _verdict(
        Finding(Status.UNDECIDED, reason="an approximation has no stated error"), "approx", right
    )


def _several(
    left: Term, relation: str, right: Term, givens: Givens, budget: Budget, names: Names
) -> Verdict:
    ours, theirs = (side.items if isinstance(side, Tuple) else (side,) for side in (left, right))
    if len(ours) != len(theirs):
        detail = f"There should be {len(ours)} value{'s' * (len(ours) != 1)}, not {len(theirs)}."
        return _verdict(Finding(Status.REFUTED, counterexample={}), relation, right, detail)
    verdicts = []
    for a, b in zip(ours, theirs, strict=True):
        nested = isinstance(a, Tuple) or isinstance(b, Tuple)
        verdicts.append(
            _several(a, relation, b, givens, budget, names)
            if nested
            else _single(a, relation, b, givens, (), budget, names)
        )
        if verdicts[-1].status is Status.REFUTED:
            break
    verdict = min(verdicts, key=lambda v: ORDER.index(v.status))
    detail = (
        verdict.detail
        and f"Value {verdicts.index(verdict) + 1}: {verdict.detail[0].lower()}{verdict.detail[1:]}"
    )
    claim = Rel("=", left, right) if verdict.claim else None
    return replace(verdict, term=right, detail=detail, claim=claim)


def _logical(
    left: Term, relation: str, right: Term, givens: Givens, budget: Budget, names: Names
) -> Verdict:
    ways = [(left, right, names), (right, left, names[::-1])][: 1 + (relation == "iff")]
    findings = []
    for premise, conclusion, (first, second) in ways:
        finding = _follows(premise, conclusion, givens, budget)
        if finding.status is Status.REFUTED:
            point = finding.counterexample
            where = f"at {spelled_point(point, symbol)} " if point else ""
            return _verdict(
                finding, relation, right, sentence(f"{where}{first} holds, and {second} does not")
            )
        findings.append(finding)
    return _verdict(min(findings, key=lambda f: ORDER.index(f.status)), relation, right)


def _is_bound(claim: Term) -> bool:
    return getattr(peeled(claim)[1], "op", "=") != "="


def _follows(premise: Term, conclusion: Term, givens: Givens, budget: Budget) -> Finding:
    """An equation may have several families of solutions, so each symbol is solved for in turn."""
    premise = worked_out(premise, givens, budget)
    if witness(assumed := (*givens, premise)) is None:
        # A wrong line may have no solution in range, and the next still be a fair step from it.
        rough = tuple(claim for given in givens for claim in claims(given) if not _is_bound(claim))
        if (
            rough != givens
            and (found := _follows(premise, conclusion, rough, budget)).status in RIGHT
        ):
            return found
        reason = "no values were found at which the earlier statement holds"
        return Finding(Status.UNDECIDED, reason=reason)
    finding = decide(conclusion, assumed, budget)
    last = premise.parts[-1] if isinstance(premise, And) and premise.parts else premise
    if finding.status is Status.TESTED and isinstance(last, Rel) and last.op == "=":
        plan = space_of(givens, [premise]).plan
        for name in sorted(last.free - plan.solved - plan.roles.sizes)[:6]:
            other = examine(conclusion, assumed, 6, budget, arb, name)
            if other.status is Status.REFUTED:
                return other
    return finding
