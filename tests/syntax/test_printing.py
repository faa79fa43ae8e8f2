import pytest

from symbolic.syntax import latex, latex_pieces, plain, read, read_givens, read_label
from symbolic.terms.nodes import Sym, lift

_, SCOPE = read_givens(["mu in Simplex(K)", "alpha_k > 0 for k in {1..K}", "j in {1..K}"])

ROWS = r"""
N - (m + a)  ==  N - (m + a)
(a+1)-1  ==  (a + 1) - 1
a + (-b)  ==  a - b
2 * 3^x  ==  2 \cdot 3^x
m ln(x) + ln(1-x)  ==  m \ln x + \ln(1 - x)
ln(x) m  ==  \ln(x) m
x^(N/2)  ==  x^{N/2}
(a/b)^2  ==  \left( \frac{a}{b} \right)^2
B(alpha_j + m, N/2)  ==  \mathrm{B}\left( \alpha_j + m, \frac{N}{2} \right)
(sum_k mu_k)^2  ==  \left( \sum_{k=1}^K \mu_k \right)^2
(sum_k mu_k) a  ==  \left( \sum_{k=1}^K \mu_k \right) a
(prod_k mu_k) (prod_k alpha_k)  ==  \prod_{k=1}^K \mu_k \prod_{k=1}^K \alpha_k
int_0^1 x dx  ==  \int_0^1 x \, \mathrm{d}x
Dir(mu | alpha + e_j)  ==  \mathrm{Dir}(\boldsymbol{\mu} \mid \boldsymbol{\alpha} + \mathbf{e}_j)
sum_(m in Counts(K, N)) m_j  ==  \sum_{m_1+\cdots+m_K=N} m_j
d/dt (e^t) |_(t=0)  ==  \left. \frac{\mathrm{d}}{\mathrm{d}t} (e^t) \right|_{t=0}
xbar sigma_ML^2  ==  \bar{x} \sigma_{\mathrm{ML}}^2
m in {0..N}  ==  m \in \{0, \ldots, N\}
alpha_k > 0 for k in {1..K}  ==  \alpha_k > 0 \text{ for } k = 1, \ldots, K
"""


@pytest.mark.parametrize("row", ROWS.strip().splitlines())
def test_latex(row):
    typed, printed = row.split("  ==  ")
    assert latex(read(typed, SCOPE)) == printed
    assert read(printed, SCOPE) == read(typed, SCOPE)


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("E[x]", r"\mathbb{E}[x]"),
        ("Var(x)", r"\mathrm{var}[x]"),
        ("ln p(D | mu)", r"\ln p(\mathcal{D} \mid \boldsymbol{\mu})"),
        ("mu_j^ML", r"\mu_j^{\mathrm{ML}}"),
    ],
)
def test_labels(typed, printed):
    assert latex(read_label(typed, SCOPE)) == printed


def test_plain():
    assert plain(read("Gamma(a+b)/(2 sigma_0^2) x^(a-1)")) == "Γ(a + b)/(2 σ₀²) · x^(a-1)"


def test_pieces():
    assert latex_pieces(read("a b - c + 1")) == ["a b", "- c", "+ 1"]


def test_names_stay_text():
    assert latex(Sym(r"\input{x}$")) == r"\mathrm{\ input\ x\ }"
    assert "\x1b" not in plain(Sym("\x1b[2J"))


def test_a_number_of_any_length_prints():
    assert plain(lift(10**5000)) == "1" + "0" * 5000
