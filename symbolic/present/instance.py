"""A term at given values, with its short sums, products and simplex integrals written out."""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice

from symbolic.present.tidy import tidy, whole
from symbolic.terms.binding import component
from symbolic.terms.nodes import (
    ZERO,
    Add,
    And,
    Apply,
    Bind,
    Call,
    Counts,
    Index,
    Interval,
    Mul,
    Neg,
    Range,
    Rel,
    Sample,
    Simplex,
    Sym,
    Term,
    Tuple,
    lift,
)

MOST_WRITTEN_OUT = 6  # terms of one sum: a longer one reads better under its sign

Values = Mapping[str, Term]

_JOINED: dict[str, Callable[[tuple[Term, ...]], Term]] = {
    "sum": lambda parts: tidy(Add(parts)),
    "product": lambda parts: tidy(Mul(parts)),
    "max": lambda parts: Call("max", parts) if len(parts) > 1 else parts[0],
    "min": lambda parts: Call("min", parts) if len(parts) > 1 else parts[0],
    "vector": Tuple,
    "all": And,
}
_OF_A_RANDOM_VARIABLE = frozenset(["E", "var", "Var", "cov", "Cov", "mode", "H"])


class Instance:
    """Puts values in. Whatever they do not touch stays as its author wrote it."""

    def __init__(self, values: Values) -> None:
        self.values = values
        self.eliminated: dict[Term, Term] = {}  # last coordinates that a reader needs to be told

    def __call__(self, term: Term) -> Term:
        return self._at(term, self.values)

    def _at(self, term: Term, values: Values) -> Term:
        if term.free.isdisjoint(values):
            return term
        match term:
            case Sym(name):
                return values[name]
            case Index(base, indices):
                indices = tuple(self._at(index, values) for index in indices)
                found = component(self._at(base, values), *indices)
                unresolved = isinstance(found, Index) and isinstance(found.base, Tuple)
                return Index(base, indices) if unresolved else found
            case Apply(Sym(name) as function, args, conditions):
                return Apply(
                    function,
                    self._arguments(name, args, values),
                    self._arguments("p", conditions, values),
                )
            case Sample(size, Bind() as law):  # a law is known by its sum, which has to stay one
                return Sample(self._at(size, values), self._kept(law, values))
            case Bind():
                return self._binder(term, values)
        return tidy(term.map(lambda child: self._at(child, values)))

    def _arguments(self, name: str, terms: tuple[Term, ...], values: Values) -> tuple[Term, ...]:
        """A vector that is written out needs no brackets of its own: L(x_1, x_2, y)."""
        found = tuple(self._argument(name, term, values) for term in terms)
        if name in _OF_A_RANDOM_VARIABLE:
            return found
        return tuple(x for t in found for x in (t.items if isinstance(t, Tuple) else (t,)))

    def _argument(self, function: str, term: Term, values: Values) -> Term:
        """E[x] stays a name, and p(m) becomes p(m = 3)."""
        if isinstance(term, Sym) and term.name in values and function == "p":
            return Rel("=", term, values[term.name])
        if function in _OF_A_RANDOM_VARIABLE or isinstance(term, Rel):
            variable = term.left if isinstance(term, Rel) else term
            named = variable.base if isinstance(variable, Index) else variable
            if isinstance(named, Sym):
                values = {name: value for name, value in values.items() if name != named.name}
        return self._at(term, values)

    def _binder(self, binder: Bind, values: Values) -> Term:
        name, domain = binder.variable.name, self._at(binder.domain, values)

        def body(value: Term) -> Term:
            return self._at(binder.body, {**values, name: value})

        match domain:
            case Range(low, high) if binder.op in _JOINED:
                first, last = whole(low), whole(high)
                if first is not None and last is not None and last - first < MOST_WRITTEN_OUT:
                    parts = tuple(body(lift(k)) for k in range(first, last + 1))
                    return _JOINED[binder.op](parts)
            case Counts(size, total) | Simplex(size, total):
                if (length := whole(size)) and length <= MOST_WRITTEN_OUT:
                    return self._coordinates(binder, length, total, body)
        return self._kept(binder, values)

    def _kept(self, binder: Bind, values: Values) -> Term:
        inner = {name: value for name, value in values.items() if name != binder.variable.name}
        domain = self._at(binder.domain, values)
        return Bind(binder.op, binder.variable, domain, self._at(binder.body, inner))

    def _coordinates(
        self, binder: Bind, length: int, total: Term, body: Callable[[Term], Term]
    ) -> Term:
        """A few count vectors one by one; else nested, with the last coordinate what is left."""
        name, is_sum = binder.variable.name, binder.op == "sum"
        if is_sum and (count := whole(total)) is not None:
            vectors = list(islice(_count_vectors(length, count), MOST_WRITTEN_OUT + 1))
            terms = Tuple(tuple(body(Tuple(vector)) for vector in vectors))
            if len(vectors) <= MOST_WRITTEN_OUT and name not in terms.free:
                return tidy(Add(terms.items))
        free = [Sym(f"{name}_{k}") for k in range(1, length)]
        left = [tidy(Add((total, *map(Neg, free[:k])))) for k in range(length)]
        nested = body(Tuple((*free, left[-1])))
        if name in nested.free:
            self.eliminated[Index(binder.variable, (lift(length),))] = left[-1]
        for variable, high in reversed(list(zip(free, left, strict=False))):
            domain = Range(ZERO, high) if is_sum else Interval(ZERO, high)
            nested = Bind(binder.op, variable, domain, nested)
        return nested


def _count_vectors(length: int, total: int) -> Iterator[tuple[Term, ...]]:
    if length == 1:
        yield (lift(total),)
        return
    for first in range(total, -1, -1):
        yield from ((lift(first), *rest) for rest in _count_vectors(length - 1, total - first))
