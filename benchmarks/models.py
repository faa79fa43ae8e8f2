"""Time `Model`, with its steps and proof, beside SymPy's bare answer, in one run.

Each question starts from a new model, so its time includes reading the density, checking that
its total is 1, and proving any lemma for the first time. Times are of the processor.
"""

import statistics
from collections.abc import Callable
from functools import partial
from typing import Any

import sympy
from timing import DERIVE, IMPORT_SYMPY, cold, timed

from symbolic import Model
from symbolic.tactics.ranges import span_of
from symbolic.terms.bridge import to_sympy
from symbolic.workers import Crew

LIMIT = 10  # seconds for each of SymPy's answers

# name: (density, givens). The variable is x, and each letter is positive unless it is mu or t.
FAMILIES = {
    "gamma": ("b^a/Gamma(a) x^(a-1) e^(-b x)", "x > 0; a > 0; b > 0; t < b"),
    "beta": ("x^(a-1) (1-x)^(b-1)/B(a, b)", "0 < x < 1; a > 0; b > 0"),
    "Gaussian": ("e^(-(x-mu)^2/(2 s^2))/sqrt(2 pi s^2)", "x in R; s > 0"),
    "Weibull": ("k/s (x/s)^(k-1) e^(-(x/s)^k)", "x > 0; k > 0; s > 0"),
    "Laplace": ("e^(-abs(x-mu)/b)/(2 b)", "x in R; b > 0"),
    "log-normal": ("e^(-(ln(x)-mu)^2/(2 s^2))/(x s sqrt(2 pi))", "x > 0; s > 0"),
    "inverse gamma": ("b^a/Gamma(a) x^(-a-1) e^(-b/x)", "x > 0; a > 2; b > 0"),
    "Maxwell": ("sqrt(2/pi) x^2/a^3 e^(-x^2/(2 a^2))", "x > 0; a > 0"),
    "Pareto": ("a c^a/x^(a+1)", "x > c; c > 0; a > 2"),
    "parabola": ("6 x (c-x)/c^3", "0 < x < c; c > 0"),
    "Poisson": ("a^x e^(-a)/x!", "x in N_0; a > 0"),
    "binomial": ("binom(n, x) p^x (1-p)^(n-x)", "x in {0..n}; n in NN; 0 < p < 1"),
    "geometric": ("p (1-p)^(x-1)", "x in NN; 0 < p < 1"),
}
WITHOUT_ENTROPY = ("Poisson", "binomial")


def questions() -> list[tuple[str, str]]:
    asks = ("normaliser", "mean", "variance", "entropy")
    return [(f, a) for f in FAMILIES for a in asks if a != "entropy" or f not in WITHOUT_ENTROPY]


def model_of(family: str) -> Model:
    density, givens = FAMILIES[family]
    return Model(density, "x", givens.split("; "))


def ours(family: str, ask: str) -> None:
    derivation = getattr(model_of(family), ask)()
    assert all(step.status == "proved" for step in derivation.steps)


def sympys(question: tuple[str, str]) -> float:
    family, ask = question
    model = model_of(family)
    span = span_of(model.variable, model.givens)[0]
    plain = [to_sympy(term) for term in (model.density, *span.ends)]
    kinds: dict[str, Any] = {"mu": {"real": True}, "n": {"positive": True, "integer": True}}
    kinds["x"] = {"integer": True, "nonnegative": True} if span.is_discrete else {"real": True}
    if not span.is_discrete and plain[1] != -sympy.oo:
        kinds["x"] = {"positive": True}
    names = {s.name: s for term in plain for s in term.free_symbols}
    known = {s: sympy.Symbol(n, **kinds.get(n, {"positive": True})) for n, s in names.items()}
    f, low, high = (term.xreplace(known) for term in plain)
    x = known[names["x"]]

    def mean(g: Any) -> Any:
        return (sympy.summation if span.is_discrete else sympy.integrate)(g * f, (x, low, high))

    answers: dict[str, Callable[[], Any]] = {
        "normaliser": lambda: mean(1),
        "mean": lambda: mean(x),
        "variance": lambda: mean(x**2) - mean(x) ** 2,
        "entropy": lambda: mean(-sympy.expand_log(sympy.log(f))),
    }
    return timed(lambda: sympy.simplify(answers[ask]()))[0]


def beside_sympy() -> None:
    times = {"Model": [timed(partial(ours, *question))[0] for question in questions()]}
    answers = Crew(size=1, seconds=2 * LIMIT).run(sympys, questions(), lost=lambda *_: LIMIT)
    times["SymPy"] = [min(seconds, LIMIT) for _, seconds in answers]
    print(f"{len(questions())} questions on {len(FAMILIES)} families")
    print(f"{'':8}{'median ms':>12}{'total s':>10}{'timed out':>11}")
    for name, seconds in times.items():
        median, stopped = 1000 * statistics.median(seconds), seconds.count(LIMIT)
        print(f"{name:8}{median:12.1f}{sum(seconds):10.2f}{stopped:11}")
    ratios = [f(times["SymPy"]) / f(times["Model"]) for f in (statistics.median, sum)]
    print(f"{'ratio':8}{ratios[0]:12.1f}{ratios[1]:10.1f}")


def by_interface() -> None:
    """A moment of a Gaussian expands into as many integrals as its order, and one more."""

    def moment(centre: str, order: int) -> Any:
        return Model(f"N(x | {centre}, v)", "x", ["v > 0"]).moment(order)

    command = (*DERIVE, "solve", "N(x | m, v)", "--given", "v > 0", "--moment")
    interfaces: dict[str, Callable[[int], object]] = {
        "Python": lambda order: moment("a", order),
        "notebook": lambda order: moment("b", order)._repr_markdown_(),
        "command, cold": lambda order: cold(*command, str(order)),
        "import sympy": lambda order: cold(*IMPORT_SYMPY),
    }
    print(f"\n{'ms':16}{'E[x^2]':>10}{'E[x^20]':>10}")
    for name, work in interfaces.items():
        print(f"{name:16}" + "".join(f"{1000 * timed(partial(work, n))[0]:10.0f}" for n in (2, 20)))


if __name__ == "__main__":
    beside_sympy()
    by_interface()
