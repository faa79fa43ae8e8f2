"""What is in play when a formula is read."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from symbolic.syntax.linear import offset
from symbolic.syntax.names import parts
from symbolic.terms.nodes import (
    EULER,
    INFINITY,
    ONE,
    Apply,
    At,
    Bind,
    Choices,
    Counts,
    Index,
    Member,
    Range,
    Sample,
    Simplex,
    Sym,
    Term,
)

Shape = tuple[Range | None, ...]  # the range of each index of a vector, where it is known


@dataclass(frozen=True)
class Scope:
    symbols: frozenset[str] = frozenset()  # vectors among them
    vectors: Mapping[str, Shape] = field(default_factory=dict, hash=False)
    functions: frozenset[str] = frozenset()
    indices: frozenset[str] = frozenset()  # symbols that are given a finite range of integers
    ranges: Mapping[str, Term] = field(default_factory=dict, hash=False)  # for a bare sum
    samples: Mapping[str, Sample] = field(default_factory=dict, hash=False)
    variables: frozenset[str] = frozenset()  # symbols that have been integrated over
    has_euler: bool = False  # then a γ that is no symbol is Euler's constant

    @cached_property
    def stems(self) -> frozenset[str]:
        names = (*self.symbols, *self.functions, *self.ranges, *self.variables)
        return frozenset(parts(name).stem for name in names)

    def including(self, *terms: Term) -> Scope:
        """This scope and what the terms show. A range that is already known stays as it is."""
        survey = _Survey()
        for term in terms:
            survey.visit(term, {})
        ranges = {**survey.bound_ranges, **self.ranges, **survey.stated_ranges}
        vectors = dict(self.vectors)
        for name, uses in survey.uses.items():
            shape = vectors.get(name) or (None,) * len(uses[0])
            fitting = [use for use in uses if len(use) == len(shape)]
            vectors[name] = tuple(
                known or _best([use[place] for use in fitting], ranges)
                for place, known in enumerate(shape)
            )
        finite = {
            name
            for name, domain in survey.stated_ranges.items()
            if isinstance(domain, Range) and domain.high != INFINITY
        }
        return Scope(
            frozenset(self.symbols) | survey.symbols,
            vectors,
            frozenset(self.functions) | survey.functions,
            self.indices | finite,
            ranges,
            {**self.samples, **survey.samples},
            self.variables | survey.variables,
            self.has_euler or any(EULER.key in term.key for term in terms),
        )


def _best(uses: list[Term | None], ranges: Mapping[str, Term]) -> Range | None:
    """The range of an index: as binders run over it, or else that of a free index in its place."""
    bound = [use for use in uses if isinstance(use, Range)]
    free = [ranges.get(use.name) for use in uses if isinstance(use, Sym)]
    finite = [span for span in free if isinstance(span, Range) and span.high != INFINITY]
    best = None
    for span in bound + finite:
        best = _wider(best, span)
    return best


def _wider(first: Term | None, second: Range) -> Range:
    if not isinstance(first, Range) or first == second:
        return second
    low = second.low if (offset(first.low, second.low) or 0) < 0 else first.low
    grows = (offset(first.high, second.high) or 0) > 0 or second.high.free and not first.high.free
    return Range(low, second.high if grows else first.high)


class _Survey:
    def __init__(self) -> None:
        self.symbols: set[str] = set()
        self.functions: set[str] = set()
        self.variables: set[str] = set()
        self.uses: dict[str, list[tuple[Term | None, ...]]] = {}
        self.bound_ranges: dict[str, Term] = {}
        self.stated_ranges: dict[str, Term] = {}
        self.samples: dict[str, Sample] = {}

    def use(self, name: str, *indices: Term | None) -> None:
        self.uses.setdefault(name, []).append(indices)

    def visit(self, term: Term, bound: dict[str, Range | None]) -> None:
        children = term.children
        match term:
            case Sym(name):
                if name not in bound:
                    self.symbols.add(name)
            case Index(Sym(name), indices):
                self.use(name, *(bound.get(i.name, i) if type(i) is Sym else None for i in indices))
            case Apply(Sym(name)):
                self.functions.add(name)
                children = children[1:]
            case Member(Sym(name), Range() | Choices() as domain) if name not in bound:
                self.stated_ranges.setdefault(name, domain)
            case Member(Sym(name), Simplex(size) | Counts(size) | Sample(size) as domain):
                self.use(name, Range(ONE, size))
                if isinstance(domain, Sample):
                    self.samples[name] = domain
            case Bind(op, Sym(name), domain, body):
                self.visit(body, {**bound, name: self.binder(op, name, domain, bound)})
                children = (domain,)
        for child in children:
            self.visit(child, bound)

    def binder(
        self, op: str, name: str, domain: Term, bound: dict[str, Range | None]
    ) -> Range | None:
        match domain:
            case Range() if domain.free.isdisjoint(bound):
                self.bound_ranges[name] = _wider(self.bound_ranges.get(name), domain)
                return domain
            case Simplex(size) | Counts(size) | Sample(size):
                self.use(name, Range(ONE, size))
                if isinstance(domain, Sample):
                    self.samples.setdefault(name, domain)
            case At(_, component) if component:
                self.use(name, *[None] * len(component))
        if op == "integral":
            self.variables.add(name)
        return None
