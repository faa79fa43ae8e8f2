"""Say what a step of algebra did, from what changed between its two sides."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import product

from symbolic.kernel import Facts, Refusal
from symbolic.present.page import Prose
from symbolic.terms.binding import anonymous, height
from symbolic.terms.densities import DENSITIES
from symbolic.terms.nodes import (
    ONE,
    TWO,
    ZERO,
    Add,
    Bind,
    Call,
    Div,
    Index,
    Mul,
    Num,
    Pow,
    Range,
    Rel,
    Sym,
    Term,
    call,
    rel,
)

Z = Sym("z")
RECURRENCE = Rel("=", call("gamma", Z + 1), Z * call("gamma", Z))
DIFFERENTIATE: Prose = ("differentiate",)
REARRANGE: Prose = ("rearrange",)
CLEAR: Prose = ("clear the denominators",)
LOGARITHMS: Prose = ("laws of logarithms",)
SIGNS: Prose = ("from the signs",)
SQUARES: Prose = ("a square is not negative",)
DEFINED = {
    "Bern": "the Bernoulli distribution",
    "Bin": "the binomial distribution",
    "Beta": "the beta density",
    "Cat": "the categorical distribution",
    "Mult": "the multinomial distribution",
    "Dir": "the Dirichlet density",
    "Normal": "the Gaussian density",
    "Gam": "the gamma density",
    "Poisson": "the Poisson distribution",
    "beta": "the beta function",
    "binomial": "the binomial coefficient",
}
NOUNS = ("sum", "product", "integral", "expectation")


def joined(reasons: Iterable[Prose]) -> Prose:
    return tuple(part for reason in dict.fromkeys(reasons) for part in ("; ", *reason))[1:]


def describe(before: Term, after: Term, givens: Iterable[Term], op: str = "=") -> Prose:
    """The reason for a step that the normal form proved."""
    if op != "=":
        return SQUARES if _squares(before) > _squares(after) else SIGNS
    used = list(givens_used(before, after, tuple(givens)))[:2]
    changes = list(_changes(before, after))[:1]
    if changes == [LOGARITHMS] and any(_calls(given, "ln") for given in used):
        changes = []
    return joined([*changes, *((given,) for given in used)]) or _manner(before, after)


def describe_inference(before: Term, after: Term, givens: Iterable[Term]) -> Prose:
    """The reason for going from one statement to the next."""
    givens, statement = tuple(givens), _unquantified(after)
    if len(_binders(before, "derivative")) > len(_binders(after, "derivative")):
        return DIFFERENTIATE
    if not (isinstance(statement, Rel) and statement.op == "="):
        return SIGNS
    if isinstance(before, Bind) and before.domain in (b.domain for b in _binders(after, "sum")):
        totals = (g for g in givens if isinstance(g, Rel) and _is_sum_of(g.left, before))
        return joined([("sum over ", before.variable), *((total,) for total in totals)])
    if used := [given for given in givens if _is_traded(given, before, after)]:
        return (used[0],)
    if isinstance(unknown := statement.left, Sym | Index | Pow):
        return ("solve for ", unknown)
    return CLEAR if _count(before, Div) > _count(after, Div) else REARRANGE


def _unquantified(statement: Term) -> Term:
    return statement.body if isinstance(statement, Bind) else statement


def _is_sum_of(total: Term, each: Bind) -> bool:
    """Whether this is the sum of the left sides of the equations."""
    left = each.body.children[0]
    return anonymous(total) == anonymous(Bind("sum", each.variable, each.domain, left))


def givens_used(before: Term, after: Term, givens: tuple[Term, ...]) -> Iterator[Term]:
    """The given equations that show in the step, and without which it would not hold."""
    for given in givens:
        if _is_traded(given, before, after):
            # Its left side may be needed only for its sign.
            sign = rel(_unquantified(given).children[0], ">", 0)
            others = [other for other in givens if other != given]
            with suppress(Refusal):
                weaker = Facts.of(others + [sign] * Facts.of(givens).holds(sign))
                if weaker.normal(before - after) == ZERO:
                    continue
            yield _unquantified(given)


def _is_traded(given: Term, before: Term, after: Term) -> bool:
    """Whether a side of this equation appears or vanishes."""
    equation = _unquantified(given)
    if not (isinstance(equation, Rel) and equation.op == "="):
        return False
    old, new = (
        [anonymous(part) for part in side.walk() if isinstance(part, Sym | Bind)]
        for side in (before, after)
    )
    left = equation.left.base if isinstance(equation.left, Index) else equation.left
    head, rest = anonymous(left), anonymous(equation.right)
    if isinstance(given, Bind) and isinstance(left, Bind):
        return bool(_binders(before, left.op)) and not _binders(after, left.op)
    traded = (head in old) != (head in new) or old.count(rest) != new.count(rest)
    return traded and (isinstance(left, Bind) or _shown(equation, before, after))


def _shown(definition: Rel, before: Term, after: Term) -> bool:
    """Whether what it defines, and what that stands for, are both in sight."""
    symbols = before.free | after.free
    meaning = {part.base for part in definition.right.walk() if isinstance(part, Index)}
    wanted = {base.name for base in meaning if isinstance(base, Sym)} or definition.right.free
    return bool(definition.left.free & symbols) and wanted <= symbols


def _count(term: Term, kind: type) -> int:
    return sum(isinstance(part, kind) for part in term.walk())


def _calls(term: Term, *names: str) -> set[Call]:
    return {part for part in term.walk() if isinstance(part, Call) and part.name in names}


def _binders(term: Term, *ops: str) -> list[Bind]:
    return [part for part in term.walk() if isinstance(part, Bind) and part.op in ops]


def _squares(term: Term) -> int:
    return sum(isinstance(part, Pow) and part.exponent == TWO for part in term.walk())


def _changes(before: Term, after: Term) -> Iterator[Prose]:
    """The moves that are visible, the most telling first."""
    if fewer := len(_binders(before, "derivative")) - len(_binders(after, "derivative")):
        yield DIFFERENTIATE if fewer > 0 else ("recognise a derivative",)
    old, new = _binders(before, "sum", "product"), _binders(after, "sum", "product")
    explicit = [b for b in old if isinstance(b.domain, Range) and not b.domain.free]
    if explicit and not new:
        yield (f"write out the {explicit[0].op}",)
    changed = [name for name in DEFINED if _is_unfolded(before, after, name)]
    if densities := [name for name in changed if name in DENSITIES]:
        yield (
            "definitions of the densities"
            if densities[1:]
            else f"definition of {DEFINED[densities[0]]}",
        )
    for name in changed:
        if _calls(before + after, "gamma", "factorial"):
            yield (f"definition of {DEFINED[name]}",)
    if (tests := _singled_out(old)) and not _singled_out(new):
        alone = old[-1].op == "sum" and _has_factor(old[-1].body, call("indicator", tests[0]))
        listed = tuple(part for test in tests for part in (" and ", test))[1:]
        terms = "the terms " if tests[1:] else "the term "
        yield ("only ", terms, *listed, " is left") if alone else ("single out ", terms, *listed)
    yield from _moved_ends(old, new)
    if _calls(before, "ln") != _calls(after, "ln") and not _same_arguments(before, after, "ln"):
        yield LOGARITHMS
    if _calls(before, "gamma") and _is_recurrence(before, after):
        yield (RECURRENCE,)


def _is_unfolded(before: Term, after: Term, name: str) -> bool:
    """Whether calls have come or gone, other than by splitting or joining sums of them."""
    old, new = (side.key.count(f"Call({name!r}") for side in (before, after))
    holders = [sum(repr(name) in b.key for b in _binders(t, *NOUNS)) for t in (before, after)]
    return bool(old) != bool(new) or old != new and holders[0] == holders[1]


def _singled_out(binders: list[Bind]) -> list[Term]:
    """The tests [k = j] on an index that one of these sums or products binds."""
    tests = (
        test
        for binder in binders
        for (test,) in sorted(found.args for found in _calls(binder.body, "indicator"))
        if isinstance(test, Rel) and test.op == "=" and test.left == binder.variable
    )
    return list(dict.fromkeys(tests))


def _has_factor(term: Term, factor: Term) -> bool:
    parts = term.factors if isinstance(term, Mul) else term.children[:1] * isinstance(term, Div)
    return term == factor or any(_has_factor(part, factor) for part in parts)


def _moved_ends(old: list[Bind], new: list[Bind]) -> Iterator[Prose]:
    """Whether terms have left or joined the ends of a sum or product."""
    ranges = [{b.domain for b in side if isinstance(b.domain, Range)} for side in (old, new)]
    gone, come = sorted(ranges[0] - ranges[1]), sorted(ranges[1] - ranges[0] or ranges[1])
    moves: dict[Term, list[str]] = {ONE: [], -ONE: []}
    for was, now in product(gone, come):
        with suppress(Refusal):
            growth = was.low - now.low, now.high - was.high
            for end, terms in zip(("first", "last"), growth, strict=True):
                moves.get(Facts.of(()).normal(terms), []).append(end)
    if all(moves.values()) and len(gone) == len(come) == 1:
        yield ("renumber the terms",)
    for verb, ends in ("bring in", moves[ONE]), ("take out", moves[-ONE]):
        if ends and not all(moves.values()):
            yield (
                f"{verb} the {'first and last terms' if len(set(ends)) > 1 else ends[0] + ' term'}",
            )


def _same_arguments(before: Term, after: Term, name: str) -> bool:
    old, new = _calls(before, name), _calls(after, name)
    return bool(old and new) and (old <= new or new <= old)


def _is_recurrence(before: Term, after: Term) -> bool:
    """Whether Γ at a shifted argument has gone, and left a factor."""

    def shifted(term: Term) -> int:
        arguments = (gamma.args[0] for gamma in _calls(term, "gamma"))
        return sum(
            any(isinstance(p, Num) for p in x.walk()) for x in arguments if isinstance(x, Add)
        )

    return shifted(before) > shifted(after) and not _binders(after, "integral")


def _manner(before: Term, after: Term) -> Prose:
    old, new = _binders(before, *NOUNS), _binders(after, *NOUNS)
    for op in NOUNS:
        had, has = len(_binders(before, op)), len(_binders(after, op))
        if 0 < had < has and height(after) <= height(before):
            return (f"split the {op}",)
        if had > has > 0 and op != "integral" and height(after) == height(before):
            return (f"combine the {op}s",)
    is_lighter = len(old) == len(new) > 0 and old[0].op != "product" and old[0].body != new[0].body
    if is_lighter and _outside(after) > _outside(before):
        return (f"take constants out of the {old[0].op}",)
    if _repeated_bases(before) - _repeated_bases(after):
        return ("collect the powers",)
    if isinstance(before, Add) and isinstance(after, Div) and _count(before, Div) > 1:
        return ("common denominator",)
    if isinstance(before, Add) and isinstance(after, Mul) and isinstance(after.factors[-1], Add):
        return ("factorise",)
    return (
        ("simplify",)
        if _count(after, Term) <= _count(before, Term) and height(after) <= height(before)
        else REARRANGE
    )


def _outside(term: Term) -> int:
    """The size of all but the sums and integrals."""
    return 0 if isinstance(term, Bind) else 1 + sum(map(_outside, term.children))


def _repeated_bases(term: Term) -> set[Term]:
    bases = Counter(p.base for p in term.walk() if isinstance(p, Pow) and p.exponent.free)
    return {base for base, count in bases.items() if count > 1}
