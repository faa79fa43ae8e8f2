"""Where a formula changes its form: at the breaks of |.|, max, min, indicators and cases."""

from collections.abc import Iterator

from symbolic.kernel import Facts
from symbolic.kernel.statements import negation
from symbolic.present.tidy import tidy as folded
from symbolic.tactics.forms import negated, tidy
from symbolic.tactics.products import factored, is_call, linear, sign
from symbolic.terms.nodes import (
    ONE,
    ZERO,
    Add,
    Call,
    Cases,
    Interval,
    Member,
    Range,
    Rel,
    Sym,
    Term,
    call,
    rel,
)


def _tests(term: Term) -> Iterator[Term]:
    """The terms on whose signs the form depends."""
    for part in term.walk():
        match part:
            case Call("abs" | "sign", (argument,)):
                yield argument
            case Call("max" | "min", (first, *others)):
                yield from (first - other for other in others)
            case Rel(_, left, right):
                yield left - right
            case Member(element, Interval() | Range() as domain):
                yield from (element - end for end in domain.children if "'oo'" not in end.key)


def breaks(facts: Facts, term: Term, x: Sym) -> list[Term]:
    """The points at which the form may change."""
    points = []
    for test in _tests(term):
        if x.name in test.free:
            for base, _ in factored(facts, test).powers:
                points += _zeros(facts, base, x) if x.name in base.free else []
    return list(dict.fromkeys(points))


def _zeros(facts: Facts, base: Term, x: Sym) -> list[Term]:
    if (line := linear(facts, base, x)) and sign(facts, line[1]):
        return [tidy(facts, -line[0] / line[1])]
    for part in base.walk():
        if is_call(part, "ln") and part.children == (x,):
            y = Sym(x.name + "'")
            if line := linear(facts, _swapped(base, part, y), y):
                return [tidy(facts, call("exp", -line[0] / line[1]))]
    for part in base.walk():  # |x - m| = h, which the kernel writes with a square root
        if isinstance(base, Add) and part.key.startswith("Pow(Pow("):
            y = Sym(x.name + "'")
            if (line := linear(facts, _swapped(base, part, y), y)) and x.name not in line[0].free:
                inner, level = part.children[0].children[0], -line[0] / line[1]
                return _zeros(facts, inner - level, x) + _zeros(facts, inner + level, x)
    return []


def _swapped(term: Term, old: Term, new: Term) -> Term:
    return new if term == old else term.map(lambda part: _swapped(part, old, new))


def _is_false(facts: Facts, statement: Term) -> bool:
    return facts.holds(rel(call("indicator", statement), "=", 0)) or (
        isinstance(statement, Rel) and facts.holds(negation(statement))
    )


def resolved(facts: Facts, term: Term) -> Term:
    """The term in the form that it has under these facts."""
    if isinstance(term, Cases):
        for value, condition in zip(term.values, term.conditions, strict=True):
            if facts.holds(condition):
                return resolved(facts, value)
            if not _is_false(facts, condition):
                return term
        return ZERO
    changed = term.map(lambda part: resolved(facts, part))
    match changed:
        case Call("indicator", (statement,)):
            return ONE if facts.holds(statement) else ZERO if _is_false(facts, statement) else term
        case Call("abs", (argument,)) if facts.holds(rel(argument, ">=", 0)):
            return argument
        case Call("abs", (argument,)) if facts.holds(rel(argument, "<=", 0)):
            return negated(argument)
        case Call("max" | "min" as name, options):
            for option in options:
                if all(
                    facts.holds(rel(option, ">=" if name == "max" else "<=", o)) for o in options
                ):
                    return option
    return changed if changed == term else folded(changed)
