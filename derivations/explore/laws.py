"""A formula for one variable under its conditions: a named density, or a typed model."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from numbers import Rational, Real
from typing import Any

import numpy as np

from derivations.explore.distributions import Distribution
from derivations.explore.logs import Array, Values, holds, logarithm, value
from derivations.explore.supports import FARTHEST, LARGEST, SMALLEST, Support, bounded_by, breaks
from symbolic.present.tidy import decimal
from symbolic.syntax import plain, read, symbol_name
from symbolic.terms.binding import fresh, substitute
from symbolic.terms.densities import written_out
from symbolic.terms.nodes import (
    INFINITY,
    REALS,
    ZERO,
    And,
    Call,
    Member,
    Range,
    Rel,
    Sym,
    Term,
    lift,
    rel,
)
from symbolic.terms.outcomes import BadInput

MOST_CATEGORIES = 60
MOST_DISTINCT = 10_000  # values in a sample whose likelihood is drawn


def _count(k: Term, most: Term = INFINITY) -> Term:
    return Member(k, Range(ZERO, most))


def _probability(p: Term) -> Term:
    return And((rel(0, "<=", p), rel(p, "<=", 1)))


def _positive(*terms: Term) -> list[Term]:
    return [rel(term, ">", 0) for term in terms]


# The customary names of each density's arguments, and the conditions on them.
_NAMED: dict[str, tuple[str, Callable[..., list[Term]]]] = {
    "Bern": ("x mu", lambda x, mu: [_count(x, lift(1)), _probability(mu)]),
    "Bin": ("m N mu", lambda m, n, mu: [_count(m, n), _count(n), _probability(mu)]),
    "Beta": ("mu a b", lambda mu, a, b: [_probability(mu), *_positive(a, b)]),
    "Normal": ("x mu variance", lambda x, _, variance: [Member(x, REALS), *_positive(variance)]),
    "Gam": ("x a b", _positive),
    "Poisson": ("k lambda", lambda k, rate: [_count(k), *_positive(rate)]),
}


def number(given: Any, name: str) -> float:
    """A parameter as a float. It may also be a fraction, or a formula such as "1/4"."""
    if isinstance(given, str) and not (term := read(given)).free:
        given = float(value(term, {}))
    if not (isinstance(given, Real) or getattr(given, "is_number", False)):
        raise BadInput(f"{name} must be a number, not {given!r}.")
    size: Any = given if isinstance(given, Rational) else float(given)  # a huge int has no float
    if not abs(size) <= FARTHEST:
        raise BadInput(f"{name} must be a finite number, below {FARTHEST:g} in size.")
    return float(given)


def components(vector: Any, names: Any, symbol: str) -> tuple[tuple[float, ...], tuple[str, ...]]:
    """The numbers of a list or a mapping, and their names if they have any."""
    if hasattr(vector, "items"):
        pairs = dict(vector.items())
        vector, names = pairs.values(), list(pairs) if names is None else names
    if isinstance(vector, str) or not isinstance(vector, Iterable):
        raise BadInput(f"{symbol} must be a list with a number for each category, not {vector!r}.")
    numbers = tuple(number(x, f"{symbol}_{k}") for k, x in enumerate(vector, 1))
    if not 2 <= len(numbers) <= MOST_CATEGORIES:
        raise BadInput(f"A plot shows from 2 to {MOST_CATEGORIES} categories, not {len(numbers)}.")
    if names is not None and (isinstance(names, str) or len(names) != len(numbers)):
        raise BadInput(f"There are {len(numbers)} categories, so give a list of as many names.")
    return numbers, () if names is None else tuple(map(str, names))


def by_symbol(values: Mapping[Any, Any] | None) -> dict[str, Any]:
    if not isinstance(values := {} if values is None else values, Mapping):
        raise BadInput(f"Give each value with its symbol, as in {{'a': 2}}, not as {values!r}.")
    return {symbol_name(str(name)): x for name, x in values.items()}


def literal(x: float) -> Term:
    """The shortest decimal that is this float."""
    return decimal(Fraction(repr(x)))


def named(name: str, variable: str, **parameters: Any) -> Call:
    return Call(name, (Sym(variable), *(literal(number(v, n)) for n, v in parameters.items())))


@dataclass(frozen=True)
class Law:
    term: Term
    variable: str
    conditions: Mapping[Term, Term]  # each condition, and how a message words it

    @classmethod
    def of(cls, source: Any) -> "Law":
        """From a `Model`, a named density, a derivation that ends in one, or a beta's (a, b)."""
        if isinstance(source, tuple | list) and len(source) == 2:
            source = named("Beta", "mu", a=source[0], b=source[1])
        if hasattr(source, "variable") and hasattr(source, "givens"):
            return cls._typed(source.density, source.variable.name, source.givens)
        term = read(source) if isinstance(source, str) else getattr(source, "term", source)
        if isinstance(term, Call) and term.name in _NAMED:
            customary, *parameters = _NAMED[term.name][0].split()
            if len(term.args) == len(parameters):  # Beta(2, 3)
                term = Call(term.name, (fresh(customary, term.free), *term.args))
        if not (isinstance(term, Call) and term.name in _NAMED and isinstance(term.args[0], Sym)):
            raise BadInput(
                f"This is not one of the densities {', '.join(_NAMED)}, as in 'Beta(mu | 2, 3)'."
                " For Cat and Dir there are plot_categorical and plot_dirichlet."
                " Give any other formula its support: Model(formula, variable='x', given=[...])."
            )
        names, conditions = _NAMED[term.name]
        worded = conditions(*map(Sym, names.split()))
        return cls(term, term.args[0].name, dict(zip(conditions(*term.args), worded, strict=True)))

    @classmethod
    def _typed(cls, term: Term, variable: str, givens: tuple[Term, ...]) -> "Law":
        conditions = {given: given for given in givens}
        for given in givens:
            match given:
                case Rel("=", Sym(name), meaning) if name not in (variable, *meaning.free):
                    term = substitute(term, {name: meaning})
                    kept = (pair for pair in conditions.items() if pair[1] != given)
                    conditions = {substitute(c, {name: meaning}): words for c, words in kept}
        return cls(term, variable, conditions)

    def name(self, values: Values) -> str:
        numbers = {name: literal(float(x)) for name, x in values.items()}
        if isinstance(self.term, Call) and self.term.name in _NAMED:
            return plain(substitute(self.term, numbers))
        return ", ".join(
            map(plain, [self.term, *(rel(Sym(n), "=", x) for n, x in numbers.items())])
        )

    def known(self, values: Mapping[str, Any] | None, *unknown: str) -> dict[str, float]:
        """The values of all the other symbols, if they meet the conditions."""
        known = {name: number(x, name) for name, x in by_symbol(values).items()}
        bounding = (c.free for c in self.conditions if self.variable in c.free)
        needed = self.term.free.union(*bounding) - {self.variable, *unknown}
        if missing := sorted(needed - set(known)):
            example = ", ".join(f"{name!r}: 1" for name in missing)
            raise BadInput(f"{plain(self.term)} needs values, as in {{{example}}}.")
        if extra := sorted(set(known) - needed.union(*(c.free for c in self.conditions))):
            raise BadInput(f"There is no {extra[0]} in {plain(self.term)}.")
        known = {name: x for name, x in known.items() if name not in (self.variable, *unknown)}
        for condition, words in self.conditions.items():
            if condition.free <= set(known) and not holds(condition, known):
                raise BadInput(f"{self.name(known)} is impossible: it needs {plain(words)}.")
        for shape in self._shapes():
            size = value(shape, known) if shape.free <= set(known) else 0
            if size > 2 * LARGEST or 0 < size < SMALLEST:
                raise BadInput(
                    f"Only counts and shapes from {SMALLEST:g} to {LARGEST:g} are drawn accurately."
                )
        return known

    def _shapes(self) -> Iterator[Term]:
        """The arguments of the gamma function, in any of its spellings."""
        for part in written_out(self.term).walk():
            if isinstance(part, Call) and part.name in ("gamma", "beta", "factorial", "binomial"):
                yield from part.args

    def support(self, name: str, known: Values, *extremes: Values) -> Support:
        """Where the conditions let one symbol lie. The least and greatest data may cut it short."""
        found = bounded_by(self._about(name, {name, *known}), name, known)
        if found.low > found.high or (found.low == found.high and not found.discrete):
            raise BadInput(f"{self.name(known)} is impossible: no {name} meets its conditions.")
        whole = And((self.term, *self.conditions))
        cuts = {x for more in ({}, *extremes) for x in breaks(whole, name, {**known, **more})}
        inside = sorted(
            x
            for x in cuts
            if found.low < x < found.high
            and not np.isclose(x, [found.low, found.high], 1e-12, 0).any()
        )
        under_gamma = any(name in shape.free for shape in self._shapes())
        return replace(found, reach=LARGEST if under_gamma else FARTHEST, breaks=tuple(inside))

    def is_whole(self, name: str) -> bool:
        symbol = Sym(symbol_name(name))
        ranged = (c for c in self.conditions if isinstance(c, Member) and c.element == symbol)
        return any(isinstance(condition.domain, Range) for condition in ranged)

    def _about(self, name: str, within: set[str]) -> Iterator[Term]:
        for condition in self.conditions:
            for part in condition.parts if isinstance(condition, And) else [condition]:
                if name in part.free and part.free <= within:
                    yield part

    def _log(self, name: str, values: Values, anyway: Array = False) -> Array:
        """The log-formula, where the conditions on `name` and on the variable hold."""
        conditions = {*self._about(name, set(values)), *self._about(self.variable, set(values))}
        allowed = reduce(np.logical_and, (holds(c, values) for c in conditions), np.True_)
        return np.where(allowed | anyway, logarithm(self.term, values), -np.inf)

    def distribution(self, values: Mapping[str, Any] | None = None) -> Distribution:
        known = self.known(values)
        support = self.support(self.variable, known)
        ends = [] if support.discrete else [support.low, support.high]

        def log(x: Array) -> Array:
            at = {**known, self.variable: x}
            # At an open end, the formula gives the limit.
            return self._log(self.variable, at, np.isin(x, ends))

        return Distribution(log, support, self.variable, self.name(known))

    def likelihood(
        self, sample: Array, parameter: str | None, values: Mapping[str, Any] | None = None
    ) -> Distribution:
        """The probability of an independent sample, as a function of one parameter."""
        parameter = self._parameter(parameter, by_symbol(values))
        known = self.known(values, parameter)
        seen, counts = np.unique(sample, return_counts=True)
        if seen.size > MOST_DISTINCT:
            raise BadInput(
                f"A likelihood is drawn for at most {MOST_DISTINCT:,} distinct values."
                " Round the data to fewer digits."
            )
        for condition in self._about(self.variable, {self.variable, *known}):
            if not (inside := holds(condition, {**known, self.variable: seen})).all():
                raise BadInput(f"The data hold {seen[~inside][0]:g}, but {plain(condition)}.")

        def log(theta: Array) -> Array:
            total = np.zeros(np.shape(theta))
            pieces = 1 + seen.size * total.size // 200_000
            for part in np.array_split(np.arange(seen.size), pieces):
                at = {**known, parameter: np.asarray(theta)[..., None], self.variable: seen[part]}
                total += (self._log(parameter, at) * counts[part]).sum(-1)
            return total

        extremes = ({self.variable: x} for x in (*seen[:1], *seen[-1:]))
        support = self.support(parameter, known, *extremes)
        return Distribution(log, support, parameter, "The likelihood")

    def _parameter(self, name: str | None, values: Mapping[str, Any]) -> str:
        names = sorted(self.term.free - {self.variable, *values})
        if name is None and len(names) == 1:
            return names[0]
        if name is not None:
            if (name := symbol_name(str(name))) not in self.term.free - {self.variable}:
                raise BadInput(f"There is no parameter {name} in {plain(self.term)}.")
            return name
        choices = " or ".join(names) or "none is left without a value"
        raise BadInput(f"Name the parameter of {plain(self.term)} that varies: {choices}.")


def distribution(source: Any, values: Mapping[str, Any] | None = None) -> Distribution:
    """The numbers behind a plot: `mean`, `modes`, `interval(level)`, `pdf(x)` and `cdf(x)`."""
    if isinstance(source, Distribution):
        return source
    law = Law.of(source)
    if hasattr(source, "claims") and any(map(np.ndim, (values := by_symbol(values)).values())):
        # A derived posterior, with its sample: the derivation works out each parameter.
        numbers = (replace(source, answer=x).value(values) for x in law.term.children[1:])
        term = Call(source.term.name, (Sym(law.variable), *(literal(float(x)) for x in numbers)))
        return Law.of(term).distribution()
    return law.distribution(values)
