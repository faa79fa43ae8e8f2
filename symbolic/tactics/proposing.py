"""The last resort: SymPy proposes a closed form, in a process that can be stopped."""

import pickle
import subprocess
import sys
from contextlib import suppress
from itertools import islice
from time import thread_time
from typing import Any

from symbolic.kernel import Facts, Refusal
from symbolic.kernel.limits import LIMIT
from symbolic.proof.derivation import Step
from symbolic.proof.tools import Givens
from symbolic.syntax import plain
from symbolic.tactics.closing import work_out
from symbolic.tactics.refusals import Diverges, NoMethod
from symbolic.tactics.working import Working
from symbolic.terms.nodes import INTEGERS, Member, Rel, Sym, Term, rel
from symbolic.terms.outcomes import Status

MOST_SECONDS = 4
PROBES = 2
MOST_BYTES = 350 * 2**20


def work_out_or_propose(working: Working) -> Working:
    """As `work_out`, but with SymPy to fall back on, and a second opinion on divergence."""
    start, kept = working.line, len(working.steps)
    try:
        return work_out(working)
    except (NoMethod, Diverges) as refusal:
        point, converges = _probed(start, working.givens)
        # Parts that diverge may cancel in a whole that converges.
        if isinstance(refusal, Diverges) and not converges:
            raise
        if point is not None:
            raise Diverges(f"Numerically, {plain(start)} diverges{point}.", refusal.steps) from None
        del working.steps[kept:]
        with suppress(Refusal):
            if step := _proposed(start, working.givens):
                working.steps.append(step)
                return working
        reason = f"No method here finds a closed form for {plain(start)}, and SymPy found none."
        raise NoMethod(reason, refusal.steps) from None


def _probed(term: Term, givens: Givens) -> tuple[str | None, bool]:
    """Words for a point at which the term diverges, and whether it has a value at all of a few."""
    from symbolic import numeric
    from symbolic.numeric.words import spelled_point

    converges = True
    for point in islice(numeric.points(givens, [term]), PROBES):
        try:
            numeric.evaluate(term, point, digits=10, seconds=0.5)
        except numeric.Diverges:
            shown = {name: value for name, value in point.items() if name in term.free}
            return f" at {spelled_point(shown)}" * bool(shown), False
        except numeric.NoValue:
            converges = False
    return None, converges


def _proposed(term: Term, givens: Givens) -> Step | None:
    """A `tested` step from the term to a closed form, if mpmath confirms SymPy's answer."""
    from symbolic.numeric import examine

    facts = Facts.of(givens)
    assumptions = {
        name: {
            "real": True,
            "positive": facts.holds(rel(Sym(name), ">", 0)) or None,
            "integer": facts.holds(Member(Sym(name), INTEGERS)) or None,
        }
        for name in term.free
    }
    try:
        answer = subprocess.run(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            input=pickle.dumps((term, assumptions)),
            capture_output=True,
            timeout=min(MOST_SECONDS, LIMIT.deadline - thread_time()),
            check=True,
        )
    except subprocess.SubprocessError:
        return None
    statement = Rel("=", term, pickle.loads(answer.stdout))
    if "Bind(" in statement.right.key or examine(statement, givens).status != Status.TESTED:
        return None
    return Step(statement, givens, ("proposed by SymPy, and confirmed numerically",))


def serve() -> None:
    import sympy

    from symbolic.terms.bridge import from_sympy, to_sympy

    with suppress(ImportError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    term, assumptions = pickle.load(sys.stdin.buffer)
    problem = to_sympy(term)
    known: dict[Any, Any] = {
        symbol: sympy.Symbol(symbol.name, **assumptions[symbol.name])
        for symbol in problem.free_symbols
    }
    found = problem.xreplace(known).doit().replace(sympy.Piecewise, lambda first, *_: first.expr)
    found = sympy.simplify(found).xreplace({new: old for old, new in known.items()})
    pickle.dump(from_sympy(found), sys.stdout.buffer)
