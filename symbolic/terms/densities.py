"""The named densities: the one definition that proofs, numbers and plots all draw on.

A density is a `Call` whose first argument is the point. A vector argument is a `Tuple` or a
`vector` binder, which carries its length.
"""

from collections.abc import Callable

from symbolic.terms.binding import component, fresh
from symbolic.terms.nodes import ONE, PI, Bind, Call, Range, Term, Tuple, call, lift


def length(vector: Term) -> Term:
    match vector:
        case Tuple(items):
            return lift(len(items))
        case Bind("vector", _, Range(_, high), _):
            return high
    raise ValueError("a vector of known length is needed here")


def _across(op: str, body: Callable[..., Term], *vectors: Term) -> Term:
    k = fresh("k", Tuple(vectors).free)
    components = (component(vector, k) for vector in vectors)
    return Bind(op, k, Range(ONE, length(vectors[0])), body(*components))


def _gamma(x: Term) -> Term:
    return call("gamma", x)


def _bernoulli(x: Term, mu: Term) -> Term:
    return mu**x * (1 - mu) ** (1 - x)


def _binomial(m: Term, n: Term, mu: Term) -> Term:
    return call("binomial", n, m) * mu**m * (1 - mu) ** (n - m)


def _beta(mu: Term, a: Term, b: Term) -> Term:
    return _gamma(a + b) / (_gamma(a) * _gamma(b)) * mu ** (a - 1) * (1 - mu) ** (b - 1)


def _categorical(x: Term, mu: Term) -> Term:
    return _across("product", pow, mu, x)


def _multinomial(m: Term, mu: Term, n: Term) -> Term:
    ways = call("factorial", n) / _across("product", lambda m_k: call("factorial", m_k), m)
    return ways * _categorical(m, mu)


def _dirichlet(mu: Term, alpha: Term) -> Term:
    constant = _gamma(_across("sum", lift, alpha)) / _across("product", _gamma, alpha)
    return constant * _across("product", lambda mu_k, alpha_k: mu_k ** (alpha_k - 1), mu, alpha)


def _gaussian(x: Term, mean: Term, variance: Term) -> Term:
    return 1 / call("sqrt", 2 * PI * variance) * call("exp", -((x - mean) ** 2 / (2 * variance)))


def _gamma_density(x: Term, shape: Term, rate: Term) -> Term:
    return rate**shape / _gamma(shape) * x ** (shape - 1) * call("exp", -(rate * x))


def _poisson(k: Term, rate: Term) -> Term:
    return rate**k * call("exp", -rate) / call("factorial", k)


DENSITIES: dict[str, Callable[..., Term]] = {
    "Bern": _bernoulli,
    "Bin": _binomial,
    "Beta": _beta,
    "Cat": _categorical,
    "Mult": _multinomial,
    "Dir": _dirichlet,
    "Normal": _gaussian,
    "Gam": _gamma_density,
    "Poisson": _poisson,
}


def written_out(term: Term) -> Term:
    """The term with each named density replaced by its formula."""
    term = term.map(written_out)
    if isinstance(term, Call) and term.name in DENSITIES:
        return DENSITIES[term.name](*term.args)
    return term
