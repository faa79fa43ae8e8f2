"""Every result of the library, by id and in teaching order."""

from __future__ import annotations

from difflib import get_close_matches
from importlib import import_module
from typing import TYPE_CHECKING

from symbolic.terms.outcomes import BadInput

if TYPE_CHECKING:
    from symbolic.proof import Derivation, Result

FAMILIES = {
    "bernoulli": "normalisation mean variance entropy log_likelihood mle maximum",
    "binomial": "pascal theorem normalisation mean variance as_sum",
    "beta": "integral normalisation mean variance mode uniform evidence posterior sequential"
    " predictive shrinkage",
    "categorical": "normalisation mean likelihood mle maximum",
    "multinomial": "theorem normalisation mean variance covariance binomial_case",
    "dirichlet": "integral normalisation mean variance covariance mode log_mean marginal beta_case"
    " evidence posterior predictive",
    "gaussian": "normalisation mean variance mle_mean mle_variance bias posterior predictive",
    "exponential_family": "bernoulli binomial categorical beta dirichlet gaussian mean"
    " conjugate_prior",
    "nonparametric": "histogram local_estimate kernel nearest_neighbours",
}
IDS = tuple(f"{family}.{name}" for family, names in FAMILIES.items() for name in names.split())


def _result(id: str) -> Result:
    if id not in IDS:
        nearest = get_close_matches(id.lower(), IDS, n=1, cutoff=0.6)
        hint = f"Did you mean {nearest[0]}?" if nearest else "`derive list` shows them all."
        raise BadInput(f"There is no result {id!r}. {hint}")
    family, name = id.split(".")
    return getattr(import_module(f"derivations.{family}"), name)


def get(id: str) -> Derivation:
    """A result, or one of the lemmas that the results cite, such as lemma.gamma_integral."""
    if id.startswith("lemma."):
        from symbolic.proof import with_lemmas

        for derivation in with_lemmas(map(get, IDS)):
            if derivation.id == id:
                return derivation
    return _result(id)()


def title(id: str) -> str:
    return _result(id).title
