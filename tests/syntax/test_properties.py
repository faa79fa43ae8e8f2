"""What is printed reads back as the same term, and no text raises anything but `Unreadable`."""

from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from symbolic.syntax import (
    Scope,
    Unreadable,
    latex,
    plain,
    read,
    read_answer,
    read_givens,
    read_label,
    read_working,
)
from symbolic.terms.binding import anonymous
from symbolic.terms.nodes import (
    INFINITY,
    ONE,
    PI,
    TRUE,
    Add,
    At,
    Bind,
    Cases,
    Div,
    E,
    Index,
    Interval,
    Mul,
    Neg,
    Num,
    Pow,
    Range,
    Rel,
    Sym,
    call,
    derivative,
)

SEEDED = settings(
    derandomize=True, deadline=None, max_examples=300, suppress_health_check=list(HealthCheck)
)
NAMES = [
    "a",
    "b",
    "N",
    "K",
    "mu",
    "x",
    "t",
    "gamma",
    "beta",
    "psi",
    "B",
    "C",
    "sigma_0",
    "mu_ML",
    "xbar",
    "muhat_1",
    "x'",
    "thetastar",
    "rate",
]
_, SCOPE = read_givens(["alpha_k > 0 for k in {1..K}", "j in {1..K}"], Scope(frozenset(NAMES)))
k, j, t = Sym("k"), Sym("j"), Sym("t")
UNARY = [
    "exp",
    "ln",
    "sqrt",
    "abs",
    "floor",
    "ceil",
    "factorial",
    "gamma",
    "digamma",
    "sin",
    "erf",
    "sign",
]

leaves = st.one_of(
    st.sampled_from(NAMES).map(Sym),
    st.sampled_from(["0", "1", "2", "10", "0.25"]).map(Fraction).map(Num),
    st.sampled_from([PI, E, k, *(Index(Sym("alpha"), (i,)) for i in (k, j, ONE, j + 1))]),
)


def larger(terms):
    several = st.lists(terms, min_size=2, max_size=3).map(tuple)
    relations = st.builds(Rel, st.sampled_from(["=", "<", ">=", "!="]), terms, terms)
    ends = st.one_of(leaves, st.just(INFINITY), terms)
    ops = st.sampled_from(["sum", "product", "max"])
    return st.one_of(
        several.map(Add),
        several.map(Mul),
        several.map(Mul),
        terms.map(Neg),
        st.builds(Div, terms, terms),
        st.builds(Pow, terms, terms),
        st.builds(call, st.sampled_from(UNARY), terms),
        st.builds(call, st.sampled_from(["binomial", "beta", "max", "Bern"]), terms, terms),
        st.builds(call, st.just("indicator"), relations),
        st.builds(lambda a, b, holds: Cases((a, b), (holds, TRUE)), terms, terms, relations),
        st.builds(Bind, ops, st.sampled_from([k, j]), st.builds(Range, leaves, ends), terms),
        st.builds(Bind, st.just("integral"), st.just(t), st.builds(Interval, leaves, ends), terms),
        st.builds(
            Bind, st.sampled_from(["derivative", "limit"]), st.just(t), leaves.map(At), terms
        ),
        st.builds(derivative, terms, st.sampled_from([t, Index(Sym("alpha"), (j,))])),
    )


def flat(term):
    """Brackets around a product inside a product are not printed."""
    term = term.map(flat)
    if not isinstance(term, Mul):
        return term
    return Mul(tuple(g for f in term.factors for g in (f.factors if isinstance(f, Mul) else [f])))


@pytest.mark.parametrize("printer", [latex, plain])
@SEEDED
@given(term=st.recursive(leaves, larger, max_leaves=10))
def test_what_is_printed_reads_back(printer, term):
    text = printer(term)
    assert anonymous(flat(read(text, SCOPE))) == anonymous(flat(term)), text
    assert "+ -" not in text


PIECES = [
    r"a",
    r"x",
    r"k",
    r"K",
    r"N",
    r"d",
    r"e",
    r"E",
    r"B",
    r"C",
    r"psi",
    r"mu",
    r"alpha",
    r"dx",
    r"nk",
    r"ML",
    r"0",
    r"1",
    r"12",
    r"0.5",
    r"1e5",
    r"+",
    r"-",
    r"*",
    r"/",
    r"^",
    r"_",
    r"!",
    r"'",
    r"|",
    r",",
    r";",
    r":",
    r".",
    r"...",
    r"=",
    r"<",
    r"!=",
    r"~",
    r"(",
    r")",
    r"[",
    r"]",
    r"{",
    r"}",
    r"(",
    r")",
    r"{",
    r"}",
    r"\{",
    r"\}",
    r"&",
    r"\\",
    r"%",
    r"²",
    r"₀",
    r"√",
    r"½",
    r"Σ",
    r"∂",
    r"sum",
    r"prod",
    r"int",
    r"lim",
    r"diff",
    r"max",
    r"ln",
    r"log",
    r"sqrt",
    r"Gamma",
    r"for",
    r"all",
    r"in",
    r"and",
    r"or",
    r"if",
    r"otherwise",
    r"cases",
    r"oo",
    r"Dir",
    r"Mult",
    r"Beta",
    r"Exp",
    r"Simplex",
    r"Counts",
    r"R",
    r"\frac",
    r"\binom",
    r"\sqrt",
    r"\left.",
    r"\right|",
    r"\left(",
    r"\right)",
    r"\left|",
    r"\mid",
    r"\to",
    r"\bar",
    r"\mathbb",
    r"\mathrm",
    r"\text",
    r"\mathbf",
    r"\quad",
    r"\choose",
    r"\delta",
    r"\overset",
    r"\begin{cases}",
    r"\end{cases}",
    r"\underbrace",
    r"\Rightarrow",
    r"_{k=1}^K",
    r"_0^1",
    r"d/dx",
    r"(a,b)",
    r"x_k",
    r"{}",
    r"\frac{d}{dx}",
] + [" ", " ", " ", "\n"]


def read_every_way(text):
    for reader in (read, read_answer, read_label):
        with suppress(Unreadable):
            term = reader(text, SCOPE)
            assert latex(term) and plain(term)
    with suppress(Unreadable):
        read_givens([text], alongside=[text])
    for chain in read_working(text, SCOPE):
        assert len(chain.members) == len(chain.signs) + 1


@SEEDED
@given(st.one_of(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), st.text(max_size=20)))
def test_only_unreadable_is_raised(text):
    read_every_way(text)
