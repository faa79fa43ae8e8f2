"""Expressions and statements exactly as written. Nothing here simplifies or reorders."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from threading import RLock
from typing import Any, ClassVar, NoReturn, Self, dataclass_transform
from weakref import WeakValueDictionary

_ALIVE: WeakValueDictionary[tuple[Any, ...], Any] = WeakValueDictionary()
_MAKING = RLock()


class Term:
    """An immutable tree. Terms that are written alike are one object, so they compare quickly."""

    __match_args__: ClassVar[tuple[str, ...]]
    key: str  # spells the whole tree, which gives a stable order and a quick search
    children: tuple[Term, ...]
    free: frozenset[str]
    _fields: tuple[Any, ...]

    def __new__(cls, *fields: Any) -> Self:
        if len(fields) < len(cls.__match_args__):
            fields += tuple(getattr(cls, name) for name in cls.__match_args__[len(fields) :])
        if (term := _ALIVE.get(identity := (cls, fields))) is None:
            term = object.__new__(cls)
            vars(term).update(zip(cls.__match_args__, fields, strict=True), _fields=fields)
            term._describe()
            with _MAKING:
                term = _ALIVE.setdefault(identity, term)
        return term

    def _describe(self) -> None:
        children: list[Term] = []
        spelling = []
        for field in self._fields:
            if type(field) is tuple:
                children += field
                spelling.append(f"[{','.join([item.key for item in field])}]")
            elif isinstance(field, Term):
                children.append(field)
                spelling.append(field.key)
            else:
                spelling.append(repr(field))
        free = frozenset().union(*[child.free for child in children])
        key = f"{type(self).__name__}({','.join(spelling)})"
        vars(self).update(key=key, children=tuple(children), free=free)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a term cannot be changed")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._fields

    def fields(self) -> list[Any]:
        return list(self._fields)

    def map(self, change: Callable[[Term], Term]) -> Self:
        """The same node over changed children. It does not guard against capture."""
        if not self.children:
            return self
        fields = [
            tuple(map(change, f)) if type(f) is tuple else change(f) if isinstance(f, Term) else f
            for f in self._fields
        ]
        return type(self)(*fields)

    def walk(self) -> Iterator[Term]:
        """This term and all that it contains, outermost and leftmost first."""
        stack = [self]
        while stack:
            yield (term := stack.pop())
            stack += reversed(term.children)

    def __lt__(self, other: Term) -> bool:
        return self.key < other.key

    def __repr__(self) -> str:
        return self.key

    def __add__(self, other: Operand) -> Term:
        return Add((*(self.terms if isinstance(self, Add) else (self,)), lift(other)))

    def __sub__(self, other: Operand) -> Term:
        return self + Neg(lift(other))

    def __mul__(self, other: Operand) -> Term:
        return Mul((*(self.factors if isinstance(self, Mul) else (self,)), lift(other)))

    def __truediv__(self, other: Operand) -> Term:
        return Div(self, lift(other))

    def __pow__(self, other: Operand) -> Term:
        return Pow(self, lift(other))

    def __neg__(self) -> Term:
        return Neg(self)

    def __radd__(self, other: int | Fraction) -> Term:
        return lift(other) + self

    def __rsub__(self, other: int | Fraction) -> Term:
        return lift(other) - self

    def __rmul__(self, other: int | Fraction) -> Term:
        return lift(other) * self

    def __rtruediv__(self, other: int | Fraction) -> Term:
        return lift(other) / self


# Much quicker than the weak table, and it keeps short-lived terms for their next use.
Term.__new__ = lru_cache(maxsize=16384)(Term.__new__)  # type: ignore[assignment]

Operand = Term | int | Fraction
NODES: dict[str, type[Term]] = {}


@dataclass_transform(frozen_default=True, eq_default=False)
def node(kind: Any) -> Any:
    NODES[kind.__name__] = kind
    kind.__match_args__ = tuple(kind.__annotations__)  # type: ignore[misc]
    return kind


@node
class Num(Term):
    """A number that is not negative. A value that is not whole was written as a decimal."""

    value: Fraction

    def _describe(self) -> None:
        key = f"#{self.value.numerator:x}/{self.value.denominator:x}"
        vars(self).update(key=key, children=(), free=frozenset())


@node
class Sym(Term):
    """A real variable, a vector or a function, by its plain name: mu, alpha_0, mu_ML, xbar."""

    name: str

    def _describe(self) -> None:
        vars(self).update(key=repr(self.name), children=(), free=frozenset([self.name]))


@node
class Const(Term):
    name: str  # pi, e, euler or oo


@node
class Index(Term):
    """A component. A vector is a function of its index, and a matrix of two."""

    base: Term
    indices: tuple[Term, ...]


@node
class Apply(Term):
    """A function or quantity known only by name: h(x), E[mu], p(x = 1 | D)."""

    function: Term
    args: tuple[Term, ...]
    conditions: tuple[Term, ...] = ()


@node
class Add(Term):
    """A sum. One that stands inside another was written in brackets."""

    terms: tuple[Term, ...]


@node
class Neg(Term):
    operand: Term


@node
class Mul(Term):
    factors: tuple[Term, ...]


@node
class Div(Term):
    numerator: Term
    denominator: Term


@node
class Pow(Term):
    """Defined for a positive base, for 0 to a power >= 0 (0^0 = 1), and for whole powers."""

    base: Term
    exponent: Term


@node
class Call(Term):
    """A known function (see `FUNCTIONS`) or a named density (see `densities`)."""

    name: str
    args: tuple[Term, ...]


@node
class Cases(Term):
    """The value of the first condition that holds. `TRUE` stands for "otherwise"."""

    values: tuple[Term, ...]
    conditions: tuple[Term, ...]


@node
class Tuple(Term):
    """A vector written out and counted from 1, or several values at once."""

    items: tuple[Term, ...]


@node
class Bind(Term):
    """`variable` runs over `domain` in `body`. The domain is outside the variable's scope.

    op            domain
    sum           Range (to oo for a series), Counts or Choices
    product       Range
    integral      Interval or Simplex
    max, min      Range
    expectation   Sample
    derivative    At
    limit         At
    vector        Range: the vector whose components are the body
    all           Range, Interval or Choices: the statement that the body holds throughout
    """

    op: str
    variable: Sym
    domain: Term
    body: Term

    def _describe(self) -> None:
        super()._describe()
        vars(self)["free"] = self.domain.free | (self.body.free - self.variable.free)


@node
class Range(Term):
    """The integers from `low` to `high`, both included. Either may be infinite."""

    low: Term
    high: Term


@node
class Interval(Term):
    """The reals strictly between `low` and `high`. Either may be infinite."""

    low: Term
    high: Term


@node
class Choices(Term):
    """A finite set that is not a run of integers, such as {-1, 1}."""

    items: tuple[Term, ...]


@node
class Simplex(Term):
    """Vectors of `size` positive reals with the sum `total`, measured by all but the last."""

    size: Term
    total: Term


@node
class Counts(Term):
    """Vectors of `size` integers >= 0 with the sum `total`."""

    size: Term
    total: Term


@node
class Sample(Term):
    """Vectors of `size` independent draws. `law` is the sum or integral of one draw's density."""

    size: Term
    law: Term


@node
class At(Term):
    """Where a derivative or limit is taken; for a vector, also the component that varies.

    The plain d/dx is the derivative that binds x and is taken at x.
    """

    point: Term
    component: tuple[Term, ...] = ()


@node
class Rel(Term):
    op: str  # =, !=, <, <=, >, >=; outside the kernel also propto, approx, sim
    left: Term
    right: Term


@node
class Member(Term):
    element: Term
    domain: Term


@node
class And(Term):
    """All the statements hold. A chain such as 0 < mu < 1 is one of these."""

    parts: tuple[Term, ...]


@node
class Or(Term):
    parts: tuple[Term, ...]


def lift(value: Operand) -> Term:
    """A term for a Python number: -3/4 becomes the negation of a quotient."""
    return value if isinstance(value, Term) else _number(value)


@lru_cache(maxsize=1024)
def _number(value: int | Fraction) -> Term:
    if value < 0:
        return Neg(lift(-value))
    if value.denominator == 1:
        return Num(Fraction(value))
    return Div(lift(value.numerator), lift(value.denominator))


def call(name: str, *args: Operand) -> Call:
    return Call(name, tuple(map(lift, args)))


def rel(left: Operand, op: str, right: Operand) -> Rel:
    return Rel(op, lift(left), lift(right))


def derivative(body: Term, variable: Sym | Index) -> Bind:
    """d/dx, or the partial derivative by one component of a vector."""
    if isinstance(variable, Index):
        assert isinstance(variable.base, Sym)
        return Bind("derivative", variable.base, At(variable.base, variable.indices), body)
    return Bind("derivative", variable, At(variable), body)


ZERO, ONE, TWO = lift(0), lift(1), lift(2)
PI, E, EULER, INFINITY = Const("pi"), Const("e"), Const("euler"), Const("oo")
TRUE = And(())
REALS = Interval(-INFINITY, INFINITY)
INTEGERS = Range(-INFINITY, INFINITY)

# The number of arguments of each known function; None is two or more.
# The argument of `indicator` is a statement, and its value is 1 or 0.
FUNCTIONS: dict[str, int | None] = {
    **dict.fromkeys(["exp", "ln", "sqrt", "abs", "sign", "floor", "ceil", "indicator"], 1),
    **dict.fromkeys(["factorial", "gamma", "digamma", "zeta", "erf"], 1),
    **dict.fromkeys(["sin", "cos", "tan", "arcsin", "arccos", "arctan"], 1),
    **dict.fromkeys(["sinh", "cosh", "tanh"], 1),
    **dict.fromkeys(["binomial", "beta", "polygamma"], 2),
    **dict.fromkeys(["max", "min"], None),
}
