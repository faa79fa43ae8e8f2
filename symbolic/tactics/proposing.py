"""The last resort: SymPy proposes a closed form, in a process that can be stopped."""

import pickle
import subprocess
import sys
from contextlib import suppress
from typing import Any

from symbolic.kernel import Facts
from symbolic.proof.derivation import Step
from symbolic.proof.tools import Givens
from symbolic.terms.nodes import INTEGERS, Member, Rel, Sym, Term, rel
from symbolic.terms.outcomes import Status

MOST_SECONDS = 4
MOST_BYTES = 400 * 2**20


def proposed(term: Term, givens: Givens) -> Step | None:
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
            timeout=MOST_SECONDS,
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
