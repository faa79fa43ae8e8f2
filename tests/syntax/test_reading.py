"""Each spelling is read as the same term as a plain, fully bracketed one."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from symbolic.syntax import Unreadable, plain, read, read_answer, read_givens, split_label
from symbolic.syntax import symbol_name as name_of
from symbolic.terms.binding import anonymous
from symbolic.terms.nodes import ONE, Add, Bind, Div, Index, Mul, Neg, Pow, Range, Sym, call

_, SCOPE = read_givens(
    ["a, b > 0", "0 < mu < 1", "sigma > 0", "x in R", "N in NN", "m in {0..N}", "j in {1..K}"]
    + ["alpha_k > 0", "alpha_0 = sum_(k=1)^K alpha_k"]
)


def table(text):
    return [tuple(map(str.strip, row.split("  ==  "))) for row in text.strip().splitlines()]


def test_the_tree_is_the_formula_as_written():
    a, b, k = Sym("a"), Sym("b"), Sym("k")
    assert read("(a+1)-1") == Add((Add((a, ONE)), Neg(ONE)))
    assert read("-a b^a") == Neg(Mul((a, Pow(b, a))))
    assert read("Gamma(a)/b a") == Mul((Div(call("gamma", a), b), a))
    assert read("sum_(k=1)^b a_k + 1") == Bind("sum", k, Range(ONE, b), Index(a, (k,))) + 1


SPELLINGS = table(r"""
$$\displaystyle \dfrac{a \cdot b}{\left(a+b\right)^{2}}\,.$$  ==  (a*b)/((a+b)^2)
（ａ＋ｂ）／２  ==  (a+b)/2
σ²μ⁻¹ − α₀  ==  sigma^2*mu^(-1) - alpha_0
¼√x  ==  (1/4)*sqrt(x)
Nmu(1-mu)  ==  N*mu*(1-mu)
mlnmu  ==  m*ln(mu)
\mu^N-m  ==  (mu^N) - m
\frac56  ==  5/6
\sqrt(a b)  ==  sqrt(a*b)
\sqrt[3]{x}  ==  x^(1/3)
a^1/2  ==  (a^1)/2
a**b**2  ==  a^(b^2)
e^-x^2  ==  e^(-(x^2))
x/2sigma^2  ==  x/(2*sigma^2)
x/2 sigma^2  ==  (x/2)*sigma^2
x/2*sigma^2  ==  (x/2)*sigma^2
1/2(x-mu)^2  ==  (1/2)*(x-mu)^2
Γ(a+b)/Γ(a)Γ(b)  ==  gamma(a+b)/(gamma(a)*gamma(b))
N!/m!(N-m)!  ==  factorial(N)/(factorial(m)*factorial(N-m))
1e-3 + 50%  ==  0.001 + 50/100
{N \choose m}  ==  binomial(N, m)
{}^N C_m  ==  C(N, m)
N choose m  ==  nCr(N, m)
\binom{N}{a, b}  ==  N!/(a! b!)
\binom{N}{\alpha_1 \alpha_2 \ldots \alpha_K}  ==  N!/(prod_k alpha_k!)
\ln 2\pi\sigma^2  ==  ln(2*pi*sigma^2)
\ln\mu (1-\mu)  ==  ln(mu)*(1-mu)
\ln (1-\mu)^{N-m}  ==  ln((1-mu)^(N-m))
log(x)^2  ==  \ln^2 x
\log_2 x  ==  ln(x)/ln(2)
np.log(x)  ==  \mathrm{ln}\, x
\operatorname{exp}\left\{ x \right\}  ==  EXP(x)
||x| - |a||  ==  abs(abs(x) - abs(a))
\lfloor x \rfloor \lceil a \rceil  ==  floor(x) ceil(a)
\beta(a, b) \gamma(1 - x)  ==  B(a, b) * gamma * (1 - x)
1/\mathrm{Beta}(a, b)  ==  1/B(a, b)
\psi^{(1)}(a)  ==  trigamma(a)
\mathcal{N}(x; \mu, \sigma^2)  ==  Normal(x | mu, sigma^2)
\mathrm{Exp}(x; a)  ==  Gam(x | 1, a)
\mathrm{Dir}(\boldsymbol{p} \mid \alpha_1, \ldots, \alpha_K)  ==  Dir(p | alpha)
\underbrace{a + b}_{\text{total}} x  ==  (a + b) x
\bar y \hat{\mu}_{\text{ML}}  ==  ybar muhat_ML
\mathbb{1}[x > 0] \delta_{j,K}  ==  [x > 0] [j = K]
\begin{cases} 1, & x > 0 \\ 0 & \text{otherwise.} \end{cases}  ==  cases(1 if x > 0, 0 otherwise)
\sum_k \alpha_k  ==  Sum(alpha[k], (k, 1, K))
Σ(k=1 to K) α_k  ==  sum_(k=1)^K alpha_k
\sum_{0 \le k < N} k  ==  sum_(k=0)^(N-1) k
\sum_{k \ne j} \alpha_k  ==  sum_k cases(alpha_k if k != j, 0 otherwise)
\prod_k \alpha_k \prod_k k \alpha_k  ==  (prod_k alpha_k) (prod_k k alpha_k)
\sum_k \alpha_k \sum_{i=1}^k i  ==  sum_k (alpha_k (sum_(i=1)^k i))
\alpha_1 + \alpha_2 + \cdots + \alpha_K  ==  sum_k alpha_k
a(a+1)\cdots(a+N-1)  ==  prod_(r=0)^(N-1) (a + r)
N(N-1)\cdots(N-m+1)  ==  prod_(r=0)^(m-1) (N - r)
1 + x + \frac{x^2}{2!} + \cdots  ==  sum_(r=0)^oo x^r/r!
\int_0^1 dx\, x^2  ==  integrate(x^2, (x, 0, 1))
\int_1^a \frac{dx}{x}  ==  int_1^a 1/x dx
\int\limits_{\mathbb{R}} x + 1 \,{\rm d}x  ==  int_(-oo)^oo (x + 1) dx
\left[ x^2 \right]_a^b  ==  b^2 - a^2
2 \left. x^2 + x \right|_{x=a}  ==  2 (a^2 + a)
\frac{\mathrm{d}^2 x^3}{\mathrm{d}x^2}  ==  d/dx (d/dx (x^3))
\frac{\partial}{\partial \alpha_j} \ln \alpha_j  ==  diff(ln(alpha_j), alpha_j)
\lim_{x \to 0^+} \ln x  ==  limit(ln(abs(x)), x, 0)
sum(alpha_k)^2/N  ==  (sum_k alpha_k)^2/N
sum(alpha_k - mu)^2  ==  sum_k (alpha_k - mu)^2
x_bar  ==  xbar
Bern(x | |a|)  ==  Bern(x; abs(a))
\mathrm{KL}[P\,||\,Q]  ==  KL(P | Q)
a + {} 0{,}125  ==  a + 0.125
a \overset{(1)}{=} b  ==  a = b
""")


@pytest.mark.parametrize(("spelling", "meaning"), SPELLINGS)
def test_spellings(spelling, meaning):
    assert anonymous(read(spelling, SCOPE)) == anonymous(read(meaning, SCOPE))


def test_a_subscript_is_an_index_only_where_something_ranges_it():
    assert [type(read(text, SCOPE)) for text in ["alpha_0", "x_m", "sigma_0"]] == [Sym] * 3
    indexed = ["alpha_1", "alpha_K", "alpha_j", "alpha_r", "alpha_(K+1)"]
    assert {type(read(text, SCOPE)) for text in indexed} == {Index}
    assert read("y_K + sum_(k=1)^K y_k").terms[0] == Index(Sym("y"), (Sym("K"),))


ANSWERS = table(r"""
= a/b  ==  a/b
\mu_{ML} = \hat\mu = m/N  ==  m/N
\mu_j^{ML} = m/N  ==  m/N
\sigma_N^2 = a  ==  a
mean = a  ==  a
\therefore \text{posterior mean} = a  ==  a
\mu \sim \Gamma(a, b)  ==  Gam(a, b)
\ln p(\mathcal{D} \mid \mu) = m \ln\mu  ==  m ln mu
M_X(t) = e^t  ==  e^t
dL/dmu = m/mu  ==  m/mu
mu | D ~ Beta(a+m, b)  ==  Beta(a+m, b)
a' = a+m, b' = b  ==  (a+m, b)
a_N = a+m \quad b_N = b  ==  (a+m, b)
N(1-mu) = m  ==  N*(1-mu) = m
m/mu = N  ==  m/mu = N
""")


@pytest.mark.parametrize(("answer", "meaning"), ANSWERS)
def test_a_label_is_dropped_and_any_other_left_side_is_kept(answer, meaning):
    assert read_answer(answer, SCOPE) == read(meaning, SCOPE)


def test_the_label_is_available():
    label, value = split_label(r"\mathbb{E}[\mu] = a", SCOPE)
    assert (plain(label), value) == ("E[μ]", Sym("a"))


@pytest.mark.parametrize(
    "marked",
    [
        *["▶", "a +▶", "a =▶", "a ▶(b", "a▶)", "a ▶@ b", "a/▶/b", "a +▶+ b", "2 ▶3", "0▶,5", "▶|x"],
        *[
            "▶no idea",
            r"▶the answer is \frac{a}{b}",
            r"a \text{ ▶maybe}",
            "▶print(a)",
            r"▶\input{a}",
        ],
        *[r"\frac{a}▶", r"x^2▶^3 \,", r"▶\int_0^1 x", r"▶\sum_r r", "1 + 2 + 4 + ▶... + 2^N"],
        *["▶gamma(a, b, x, N)", "2 ▶(a, b)", "x_▶{(1)}", "1{▶,}000", r"x^\mathrm{▶T} x"],
    ],
)
def test_unreadable_text_is_pointed_at(marked):
    with pytest.raises(Unreadable) as refusal:
        read_answer(marked.replace("▶", ""), SCOPE)
    assert refusal.value.position == marked.index("▶")


def test_the_message_has_a_pointer():
    with pytest.raises(Unreadable) as refusal:
        read("a (b + 1")
    assert str(refusal.value) == "This bracket is never closed.\n  a (b + 1\n    ^"


@pytest.mark.parametrize(
    "text",
    [
        *("(" * 5000 + "a" + ")" * 5000, "2^" * 5000 + "2", "-" * 5000 + "a", "a/" * 5000 + "a"),
        *("ln " * 5000 + "a", r"\sqrt" * 5000 + " a", "|" * 5000 + "a", "int_0^1 " * 5000),
        *("9" * 5000, "a " * 60_000, "logit(" * 30 + "a" + ")" * 30, "x" + "|_(x=x+x)" * 30),
    ],
    ids=lambda text: text[:8],
)
def test_input_past_a_limit_is_refused_in_a_thread_too(text):
    with ThreadPoolExecutor(1) as pool, pytest.raises(Unreadable):
        pool.submit(read, text).result()


def test_long_flat_input_and_deep_input_within_the_limits():
    assert len(read(" + ".join(f"{n} a^{n}" for n in range(2000))).terms) == 2000
    assert plain(read(r"\frac{" * 39 + "a" + "}{b}" * 39)).count("/") == 39


def test_symbol_names():
    assert {name_of(text) for text in [r"\alpha", "α", "alpha"]} == {"alpha"}
    assert [name_of(t) for t in [r"\sigma_{0}", r"\bar{x}", "rate"]] == ["sigma_0", "xbar", "rate"]
    with pytest.raises(Unreadable):
        name_of("a + b")
