"""From observed outcomes or labels to the estimate, the posterior and the prediction."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from derivations.explore.laws import number
from derivations.explore.outcomes import cleaned, sides, tally
from symbolic.present import Page, Prose, adapt, render
from symbolic.present.escape import markdown_text, printable
from symbolic.present.instance import MOST_WRITTEN_OUT
from symbolic.present.tidy import decimal
from symbolic.syntax import plain, read
from symbolic.terms.nodes import Call, Term, Tuple, lift
from symbolic.terms.outcomes import BadInput

MOST_SHOWN = 12  # categories, in a summary or a worked derivation


@dataclass(frozen=True, repr=False)
class Worked:
    """Pages of the library with numbers in them."""

    pages: tuple[Page, ...]

    def latex(self, standalone: bool = False) -> str:
        return render(self.pages, "latex", standalone)

    def markdown(self) -> str:
        return render(self.pages, "markdown")

    def __repr__(self) -> str:
        return render(self.pages)

    def _repr_markdown_(self) -> str:
        return self.markdown()


@dataclass(frozen=True, repr=False)
class Belief:
    """Counts of categories under a Dirichlet prior. The numbers are exact fractions."""

    counts: Mapping[Any, int]
    prior: Mapping[Any, Fraction]
    missing: int = 0

    @property
    def size(self) -> int:
        return sum(self.counts.values())

    @property
    def alpha(self) -> dict[Any, Fraction]:
        """The posterior's parameters."""
        return {label: self.prior[label] + count for label, count in self.counts.items()}

    @property
    def estimate(self) -> Any:
        """By maximum likelihood; None without data."""
        return self._reported(_shares(self.counts)) if self.size else None

    @property
    def prediction(self) -> Any:
        """The probability of the next outcome."""
        return self._reported(_shares(self.alpha))

    @property
    def posterior(self) -> Any:
        """A frozen `scipy.stats` distribution."""
        from scipy import stats

        return stats.dirichlet([float(a) for a in self.alpha.values()])

    def update(self, data: Any) -> Belief:
        """The belief after these data too."""
        seen, missing = tally(data)
        counts = dict(self.counts)
        for label, count in seen.items():
            counts[self._category(label)] += count
        return replace(self, counts=counts, missing=self.missing + missing)

    def derivation(self, *parts: str) -> Worked:
        """The proofs of the `estimate`, `posterior` and `prediction`, with these numbers."""
        from derivations.catalogue import get

        if len(self.counts) > MOST_SHOWN:
            raise BadInput(f"Numbers are carried through for at most {MOST_SHOWN} categories.")
        results = self._results()
        if not self.size:
            del results["estimate"]
        if unknown := [part for part in parts if part not in results]:
            raise BadInput(f"There is no {unknown[0]!r} to derive: choose {' or '.join(results)}.")
        pages = []
        for part in parts or results:
            id, values = results[part]
            (page,) = adapt([get(id).page], values=values)
            pages.append(replace(page, section="", blocks=(*page.blocks, *self._conclusion(part))))
        return Worked(tuple(pages))

    def plot(self, axes: Any = None) -> Any:
        """The posterior of each category's probability."""
        from derivations.explore import plot_marginals

        return plot_marginals(self.alpha, axes=axes)

    def _reported(self, shares: dict[Any, Fraction]) -> Any:
        return shares

    def _category(self, label: Any) -> Any:
        if label in self.counts:
            return label
        if len(alike := [known for known in self.counts if _folded(known) == _folded(label)]) == 1:
            return alike[0]
        raise BadInput(f"{label!r} is not one of the categories {_listed(self.counts)}.")

    def _results(self) -> dict[str, tuple[str, dict[str, Any]]]:
        counts = {"m": list(self.counts.values())}
        both = {**counts, "alpha": [_written(a) for a in self.prior.values()]}
        return {
            "estimate": ("categorical.maximum", counts),
            "posterior": ("dirichlet.posterior", both),
            "prediction": ("dirichlet.predictive", both),
        }

    def _conclusion(self, part: str) -> list[Prose]:
        """The numbers that the page leaves as a formula."""
        if part == "estimate":
            return [("So the estimate is ", _term(self.estimate), ".")]
        if len(self.counts) <= MOST_WRITTEN_OUT:
            return []
        if part == "posterior":
            return [("So its parameters are ", _term(self.alpha), ".")]
        return [("So the predictions are ", _term(self.prediction), ".")]

    def _headline(self) -> str:
        alpha = [_written(a) for a in self.alpha.values()]
        shown = ", ".join(alpha[:MOST_SHOWN]) + ", …" * (len(alpha) > MOST_SHOWN)
        family = "Beta" if isinstance(self, CoinBelief) else "Dir"
        skipped = f" Left out as missing: {self.missing:,}." * bool(self.missing)
        return f"With N = {self.size:,}, the posterior is {family}({shown}).{skipped}"

    def _table(self) -> list[list[str]]:
        estimates, predictions = _shares(self.counts) if self.size else {}, _shares(self.alpha)
        rows = [
            [str(label), f"{count:,}", _both(estimates.get(label)), _both(predictions[label])]
            for label, count in list(self.counts.items())[:MOST_SHOWN]
        ]
        rest = [[f"{len(self.counts) - MOST_SHOWN:,} more", "…", "…", "…"]]
        header = ["outcome", "count", "maximum likelihood", "prediction"]
        return [header, *rows, *rest * (len(self.counts) > MOST_SHOWN)]

    def __repr__(self) -> str:
        table = [list(map(printable, row)) for row in self._table()]
        widths = [max(map(len, cells)) for cells in zip(*table, strict=True)]
        lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in table)
        return "\n".join([self._headline(), *lines])

    def _repr_markdown_(self) -> str:
        header, *rows = (" | ".join(map(markdown_text, row)) for row in self._table())
        lines = (f"| {line} |" for line in (header, ":-- | --: | --: | --:", *rows))
        return "\n".join([self._headline(), "", *lines])


@dataclass(frozen=True, repr=False)
class CoinBelief(Belief):
    """Successes, then failures, under a beta prior. The numbers are those of a success."""

    against_the_rest: bool = False

    @property
    def posterior(self) -> Any:
        from scipy import stats

        return stats.beta(*map(float, self.alpha.values()))

    def plot(self, axes: Any = None, **options: Any) -> Any:
        """The posterior. The options are those of `plot_density`."""
        from derivations.explore import plot_beta

        return plot_beta(*self.alpha.values(), ax=axes, **options)

    def _reported(self, shares: dict[Any, Fraction]) -> Any:
        return next(iter(shares.values()))

    def _category(self, label: Any) -> Any:
        success, failure = self.counts
        if meaning := sides([label, success]):
            return success if meaning[label] == meaning[success] else failure
        if self.against_the_rest:
            return success if _folded(label) == _folded(success) else failure
        if meaning := sides([label]):
            return success if meaning[label] else failure
        raise BadInput(f"{label!r} is neither {success!r} nor {failure!r}.")

    def _results(self) -> dict[str, tuple[str, dict[str, Any]]]:
        (heads, _), (a, b) = self.counts.values(), map(_written, self.prior.values())
        counts = {"m": heads, "N": self.size}
        return {
            "estimate": ("bernoulli.maximum", counts),
            "posterior": ("beta.posterior", {**counts, "a": a, "b": b}),
            "prediction": ("beta.predictive", {**counts, "a": a, "b": b}),
        }


def learn(
    data: Any, prior: Any = 1, success: Any = None, categories: Iterable[Any] | None = None
) -> Belief:
    """What the data say: a beta posterior for two-way outcomes, a Dirichlet one for labels.

    `prior` is one number for all outcomes, a list, or a mapping from each label. `success` sets one
    label against the rest. `categories` lists the possible labels, unseen ones included.
    """
    seen, missing = tally(data)
    if hasattr(prior, "items"):
        prior = {cleaned(label): a for label, a in prior.items()}
        categories = prior if categories is None and success is None else categories
    declared = getattr(getattr(data, "dtype", None), "categories", ())
    possible = [*dict.fromkeys([*map(cleaned, declared), *seen])]
    if categories is not None:
        if success is not None:
            raise BadInput("Give either success or categories, not both.")
        possible = _listed_categories(categories)
        prior = _prior(prior, possible)  # a list follows their order

    if success is not None:
        labels = _against_the_rest(cleaned(success), possible)
        start: Belief = CoinBelief(dict.fromkeys(labels, 0), _prior(prior, labels), 0, True)
    elif (meaning := sides(possible)) is not None:
        named = {is_success: label for label, is_success in reversed(meaning.items())}
        labels = [named.get(True, "success"), named.get(False, "failure")]
        start = CoinBelief(dict.fromkeys(labels, 0), _prior(prior, labels))
    else:
        labels = _categories(possible, len(declared) > 0) if categories is None else possible
        start = Belief(dict.fromkeys(labels, 0), _prior(prior, labels))
    return replace(start.update(seen), missing=missing)


def _against_the_rest(success: Any, possible: list[Any]) -> list[Any]:
    spellings = {_folded(label) for label in possible}
    if len(spellings) > 1 and _folded(success) not in spellings and not sides([success, *possible]):
        raise BadInput(f"The success {success!r} is not among {_listed(possible)}.")
    return [success, f"not {success}"]


def _listed_categories(given: Iterable[Any]) -> list[Any]:
    labels = [] if isinstance(given, str | int) else list(map(cleaned, given))
    if len(labels) < 2 or len(set(labels)) < len(labels):
        raise BadInput("categories must be a list of two or more labels, each given once.")
    return labels


def _categories(seen: list[Any], keep_order: bool) -> list[Any]:
    if measured := [label for label in seen if isinstance(label, float)]:
        raise BadInput(
            f"{measured[0]} is a measurement, not an outcome. For labels, list the categories."
        )
    spellings: dict[Any, Any] = {}
    for label in seen:
        if (other := spellings.setdefault(_folded(label), label)) != label:
            raise BadInput(f"Are {other!r} and {label!r} one category? List the categories to say.")
    if len(seen) < 2:
        raise BadInput(f"Only {seen[0]!r} occurs. List the categories, or name it as the success.")
    return seen if keep_order else sorted(seen, key=lambda x: (isinstance(x, str), _order(x)))


def _order(label: Any) -> tuple[float, str]:
    return (label, "") if isinstance(label, int) else (0, str(label).casefold())


def _prior(prior: Any, labels: list[Any]) -> dict[Any, Fraction]:
    if isinstance(prior, str) and isinstance(term := read(prior), Call) and term.name == "Beta":
        prior = list(map(plain, term.args[-2:]))
    if isinstance(prior, Mapping):
        prior = [prior[label] for label in labels if label in prior]
    elif isinstance(prior, str) or not isinstance(prior, Iterable):
        prior = [prior] * len(labels)
    if len(prior := list(prior)) != len(labels):
        raise BadInput(f"The prior needs one number, or one for each of {_listed(labels)}.")
    for a in prior:
        if number(a, "The prior") <= 0:
            raise BadInput(f"The prior's parameters must be above 0, not {a}.")
    return dict(zip(labels, map(_exact, prior), strict=True))


def _exact(a: Any) -> Fraction:
    """0.1 is a tenth, and 1/3 is a third."""
    near = Fraction(size := number(a, "The prior")).limit_denominator(10**6)
    return near if float(near) == size else Fraction(repr(size))


def _shares(weights: Mapping[Any, Any]) -> dict[Any, Fraction]:
    total = sum(weights.values())
    return {label: Fraction(weight) / total for label, weight in weights.items()}


def _term(numbers: Any) -> Term:
    return Tuple(tuple(map(lift, numbers.values()))) if isinstance(numbers, dict) else lift(numbers)


def _folded(label: Any) -> str:
    return str(label).casefold()


def _listed(labels: Iterable[Any]) -> str:
    labels = list(labels)
    return ", ".join(map(repr, labels[:MOST_SHOWN])) + ", …" * (len(labels) > MOST_SHOWN)


def _written(a: Fraction) -> str:
    return plain(decimal(a))


def _both(share: Fraction | None) -> str:
    if share is None or share.denominator == 1:
        return "none" if share is None else str(share)
    short = f"{float(share):.{4 if share < 0.9999 else 12}g}"
    sign = "=" if Fraction(short) == share else "≈"
    return f"{share} {sign} {short}" if share.denominator < 10**4 else short
