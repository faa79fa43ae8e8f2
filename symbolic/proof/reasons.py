"""Say what a step of algebra did, from what changed between its two sides."""

from collections.abc import Iterable, Iterator

from symbolic.present.page import Prose
from symbolic.terms.binding import anonymous
from symbolic.terms.densities import DENSITIES
from symbolic.terms.nodes import (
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
)

Z = Sym("z")
RECURRENCE = Rel("=", call("gamma", Z + 1), Z * call("gamma", Z))
DIFFERENTIATE: Prose = ("differentiate",)
ALGEBRA: Prose = ("algebra",)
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
NOUNS = {"sum": "sum", "product": "product", "integral": "integral", "expectation": "expectation"}


def joined(reasons: Iterable[Prose]) -> Prose:
    return tuple(part for reason in dict.fromkeys(reasons) for part in ("; ", *reason))[1:]


def describe(before: Term, after: Term, givens: Iterable[Term]) -> Prose:
    """The reason for a step that the normal form proved."""
    used = [(given,) for given in givens_used(before, after, givens)]
    changes = list(_changes(before, after))[:1] or ([] if used else [_manner(before, after)])
    return joined([*changes, *used[:2]])


def describe_inference(before: Term, after: Term, givens: Iterable[Term]) -> Prose:
    """The reason for going from one statement to the next."""

    equation = after.body if isinstance(after, Bind) else after
    if len(_binders(before, "derivative")) > len(_binders(after, "derivative")):
        return DIFFERENTIATE
    if used := list(givens_used(before, after, givens)):
        return (used[0],)
    if isinstance(equation, Rel) and isinstance(unknown := equation.left, Sym | Index):
        return ("solve for ", unknown)
    return (
        ("clear the denominators",) if _count(before, Div) > _count(after, Div) else ("rearrange",)
    )


def givens_used(before: Term, after: Term, givens: Iterable[Term]) -> Iterator[Term]:
    """The given equations of which a side appears or vanishes."""
    old, new = (
        [anonymous(part) for part in side.walk() if isinstance(part, Sym | Bind)]
        for side in (before, after)
    )
    for given in givens:
        equation = given.body if isinstance(given, Bind) else given
        if isinstance(equation, Rel) and equation.op == "=":
            left = equation.left.base if isinstance(equation.left, Index) else equation.left
            head, rest = anonymous(left), anonymous(equation.right)
            traded = (head in old) != (head in new) or old.count(rest) != new.count(rest)
            if traded and (isinstance(left, Bind) or _shown(equation, before, after)):
                yield equation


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


def _changes(before: Term, after: Term) -> Iterator[Prose]:
    """The moves that are visible, the most telling first."""
    if len(_binders(before, "derivative")) > len(_binders(after, "derivative")):
        yield DIFFERENTIATE
    old, new = _binders(before, "sum", "product"), _binders(after, "sum", "product")
    explicit = [b for b in old if isinstance(b.domain, Range) and not b.domain.free]
    if explicit and not new:
        yield (f"write out the {explicit[0].op}",)
    changed = [n for n in DEFINED if bool(_calls(before, n)) != bool(_calls(after, n))]
    if densities := [name for name in changed if name in DENSITIES]:
        several = len(densities) > 1
        yield (
            "definitions of the densities" if several else f"definition of {DEFINED[densities[0]]}",
        )
    for name in changed:
        if _calls(before + after, "gamma", "factorial"):
            yield (f"definition of {DEFINED[name]}",)
    for binder in old:
        tests = [call.args[0] for call in _calls(binder, "indicator")]
        sifted = [t for t in tests if isinstance(t, Rel) and binder.variable in t.children]
        if sifted and sifted[0].op == "=" and not _calls(after, "indicator"):
            yield ("only the term ", sifted[0], " differs" if new else " is left")
    ranges = [{b.domain for b in side if isinstance(b.domain, Range)} for side in (old, new)]
    if ranges[0] and ranges[1] and ranges[0] != ranges[1]:
        lows, highs = ([{r.children[end] for r in side} for side in ranges] for end in (0, 1))
        if (lows[0] == lows[1]) != (highs[0] == highs[1]):
            yield (f"take the {'last' if lows[0] == lows[1] else 'first'} term separately",)
    if _calls(before, "ln") != _calls(after, "ln") and not _same_arguments(before, after, "ln"):
        yield ("laws of logarithms",)
    if _calls(before, "gamma") and _is_recurrence(before, after):
        yield (RECURRENCE,)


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
    if old and len(old) < len(new):
        return (f"split the {old[0].op}",)
    if new and len(old) > len(new) and old[0].op == new[0].op != "integral":
        return (f"combine the {new[0].op}s",)
    if old and new and isinstance(after, Mul | Div) and len(new[0].key) < len(old[0].key):
        if len(after.key) - len(new[0].key) > len(before.key) - len(old[0].key):
            return (f"take constants out of the {old[0].op}",)
    if _count(before, Pow) > _count(after, Pow) > 0 and not isinstance(before, Add):
        return ("collect the powers",)
    if isinstance(before, Add) and isinstance(after, Div) and _count(before, Div) > 1:
        return ("common denominator",)
    if isinstance(before, Add) and isinstance(after, Mul):
        return ("factorise",)
    return ("simplify",) if len(after.key) < len(before.key) else ALGEBRA
