"""Filling in the values that follow from the ones that a user gave."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from flint import fmpq

from symbolic.numeric.comparing import Outcome, Reading, instances, is_estimated, tester
from symbolic.numeric.compiler import Values, compiled
from symbolic.numeric.failures import NoValue, Undefined
from symbolic.numeric.numbers import size
from symbolic.numeric.plan import HOLE, claims, isolated, peeled, roles, uses
from symbolic.numeric.tolerances import CLOSED, TYPED
from symbolic.numeric.values import inward, outward
from symbolic.numeric.work import Budget, working
from symbolic.terms.binding import replace
from symbolic.terms.nodes import ONE, ZERO, Bind, Index, Range, Rel, Sym, Term
from symbolic.terms.outcomes import BadInput


class BrokenGiven(BadInput):
    """Values that do not satisfy `given`."""

    def __init__(self, message: str, given: Term) -> None:
        super().__init__(message)
        self.given = given


def complete(
    givens: Iterable[Term],
    values: Mapping[str, Any],
    terms: Iterable[Term] = (),
    spell: Callable[[Term], str] | None = None,
) -> dict[str, Any]:
    """The values, with the lengths of lists and the symbols that the givens define.

    The sums in `terms` tell the lengths too. `spell` prints the given that the values break.
    """
    givens, values = tuple(givens), dict(values)
    parts = [(claim, given) for given in givens for claim in claims(given)]
    known = {name: inward(name, value) for name, value in values.items()}
    vectors = roles([*(claim for claim, _ in parts), *terms]).vectors
    for name in vectors & values.keys():
        if type(known[name]) is fmpq:
            raise BadInput(f"{name} has components: give it a list.")
    for term in [*(claim for claim, _ in parts), *terms]:
        for name, vector, length in _lengths(term, values):
            if known.setdefault(name, fmpq(length)) != length:
                raise BadInput(f"{vector} has {length} components, but {name} = {values[name]}.")
            values.setdefault(name, length)
    with working(Budget(5e7), CLOSED):
        while found := next(filter(None, (_defined(claim, known) for claim, _ in parts)), None):
            values[found[0]], known[found[0]] = found[1], inward(*found)
        rounded = _has_floats(list(values.values()))
        for claim, given in parts:
            if claim.free <= known.keys() and not is_estimated(claim):
                reading = tester(claim)(known)
                if reading.outcome in (Outcome.FAILS, Outcome.NO_VALUE) and not (
                    rounded and _is_near(claim, reading)
                ):
                    raise BrokenGiven(_complaint(given, claim, reading, values, spell), given)
    return values


def _lengths(term: Term, values: Mapping[str, Any]) -> Iterator[tuple[str, str, int]]:
    for binder in term.walk():
        match binder:
            case Bind(_, k, Range(low, Sym(name)), body) if low == ONE:
                for part in body.walk():
                    if isinstance(part, Index) and isinstance(part.base, Sym) and k in part.indices:
                        found: Any = values.get(part.base.name)
                        for _ in range(part.indices.index(k)):
                            found = found[0] if _is_list(found) and len(found) else None
                        if _is_list(found) and (binder.op == "all" or name not in values):
                            yield name, part.base.name, len(found)


def _is_list(value: Any) -> Any:
    return hasattr(value, "__len__") and not isinstance(value, str)


def _defined(claim: Term, known: Values) -> tuple[str, Any] | None:
    domains, body = peeled(claim)
    if not (
        isinstance(body, Rel) and body.op == "=" and len(missing := claim.free - known.keys()) == 1
    ):
        return None
    use, *others = uses(body, name := min(missing)) or [ZERO]
    gap = replace(body.left - body.right, use, HOLE)
    if others or name in gap.free or not (formula := isolated(gap, ZERO)):
        return None
    try:
        if use == Sym(name) and not domains:
            return name, outward(compiled(formula)(known))
        match use, list(domains.items()):
            case Index(_, (Sym(k),)), [(variable, Range(low, _) as span)] if (
                k == variable and low == ONE
            ):
                return name, [
                    outward(compiled(formula)({**known, k: x})) for x in instances(span)(known)
                ]
    except NoValue:
        pass
    return None


def _has_floats(value: Any) -> bool:
    if _is_list(value):
        return any(map(_has_floats, value))
    return isinstance(value, float) or hasattr(value, "_mpf_")


def _is_near(claim: Term, reading: Reading) -> bool:
    """Three floats of 1/3 do not quite sum to 1."""
    if getattr(peeled(claim)[1], "op", "") != "=" or reading.outcome is not Outcome.FAILS:
        return False
    return size(reading.left - reading.right) < size(reading.right) - TYPED


def _complaint(
    given: Term,
    claim: Term,
    reading: Reading,
    values: Mapping[str, Any],
    spell: Callable[[Term], str] | None,
) -> str:
    names = ", ".join(f"{name} = {_text(values[name])}" for name in sorted(claim.free))
    message = f"With {names}, the given {spell(given) + ' ' if spell else 'on them '}does not hold"
    if isinstance(reading.left, Undefined):
        return f"{message}: {reading.left}."
    if (
        isinstance(claim, Rel)
        and getattr(claim.left, "op", "") == "sum"
        and reading.outcome is Outcome.FAILS
    ):
        return f"{message}: they sum to {float(reading.left):.15g}."
    return f"{message}."


def _text(value: Any) -> str:
    if not _is_list(value):
        return str(value)
    return f"({', '.join([*map(_text, list(value)[:12]), *['...'] * (len(value) > 12)])})"
