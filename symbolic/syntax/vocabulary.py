"""The spellings that the reader knows, each with the token that it stands for."""

from symbolic.syntax.names import GREEK, words


def _table(text: str) -> dict[str, str]:
    """From lines of `meaning spelling spelling ...`, which `;;` also separates."""
    rows = (row.split() for row in text.replace(";;", "\n").splitlines())
    return {spelling: row[0] for row in rows for spelling in row[1:]}


FUNCTIONS = _table("""
    exp exp ;; ln ln ;; log log ;; sqrt sqrt ;; cbrt cbrt ;; abs abs fabs ;; sign sign sgn
    floor floor ;; ceil ceil ceiling ;; factorial factorial fact ;; erf erf ;; erfc erfc
    digamma digamma ;; trigamma trigamma ;; polygamma polygamma
    loggamma loggamma lgamma gammaln lngamma ;; logit logit ;; sigmoid sigmoid expit
    sin sin ;; cos cos ;; tan tan ;; cot cot ;; sec sec ;; csc csc
    sinh sinh ;; cosh cosh ;; tanh tanh ;; coth coth ;; sech sech
    arcsin arcsin asin ;; arccos arccos acos ;; arctan arctan atan
    arctanh arctanh artanh atanh ;; arcsinh arcsinh arsinh asinh ;; arccosh arccosh arcosh acosh
    binomial binomial binom choose comb combin ncr nchoosek ;; pow pow power
    ratio rational fraction
    max max maximum ;; min min minimum ;; indicator indicator
""")

DENSITIES = _table("""
    Bern Bern Bernoulli Ber ;; Bin Bin Binom Binomial ;; Beta Beta Bet
    Cat Cat Categorical ;; Mult Mult Multinomial Multi ;; Dir Dir Dirichlet
    Normal Normal Gaussian Norm ;; Gam Gam ;; Poisson Poisson Poiss Pois Poi
""")

# Quantities of a distribution. They are known by name only, and written with square brackets.
QUANTITIES = _table("""
    E E ;; H H ;; var var Var VAR ;; cov cov Cov ;; corr corr Corr ;; mode mode Mode
    mean mean Mean ;; median median Median ;; sd sd SD std ;; KL KL ;; bias bias Bias
""")

KEYWORDS = _table("""
    sum sum Sum SUM summation ;; product prod Prod product Product
    integral int integral Integral integrate ;; limit lim limit Limit ;; diff diff Derivative
    oo oo inf infty infinity Infinity Inf ;; euler EulerGamma
    in in ;; for for forall ;; all all every each any ;; and and ;; or or ;; cases cases
    if if when ;; otherwise otherwise else elsewhere ;; where where with
    Simplex Simplex ;; Counts Counts ;; propto propto
""")

# Subscripts and superscripts that name an estimate.
ESTIMATES = frozenset(["ML", "MLE", "MAP", "ml", "mle", "map", "new", "old", "post", "prior"])

# Short words that would otherwise pass for products of letters.
ENGLISH = frozenset(
    words("""am an as at be by do go he hi id is it me my no of oh ok on so to up us we um eg ie
    ans are but can did due get got has how idk its let may nan nil not now one our out see set
    six tbd ten the too try two use via was who why yes you lg mod det arg sup""")
)

LIBRARIES = frozenset(["math", "np", "numpy", "sp", "sympy", "scipy", "special"])

SIGNS = _table(r"""
    + + ;; - - − – — ‐ ‑ ‒ ;; * * · × ⋅ ∙ • ∗ \cdot \times \ast \star \cdotp \bullet
    / / ÷ ∕ ⁄ \div \slash ;; ^ ^ ** ˆ ;; _ _ ;; ! ! ;; ' ' ′ ’ \prime ;; % % \% ;; . . 。
    , , 、 ;; ; ; ;; : : \colon ;; dots .. ... … ⋯ \dots \ldots \cdots \dotsc \dotsb \dotsm
    = = == := ≔ ≡ \equiv \coloneqq \triangleq ;; != ≠ <> \ne \neq
    < < \lt ;; > > \gt ;; <= <= ≤ ⩽ ≦ \le \leq \leqslant \leqq
    >= >= ≥ ⩾ ≧ \ge \geq \geqslant \geqq
    propto ∝ \propto ;; approx ≈ ≃ \approx \simeq ;; sim ∼ \sim ;; in ∈ \in
    to -> → \to \rightarrow
    implies => ==> ⇒ ⟹ ∴ \Rightarrow \implies \Longrightarrow \therefore
    iff <=> ⇔ ⟺ \iff \Leftrightarrow \Longleftrightarrow
    and ∧ \land \wedge ;; or ∨ \lor \vee ;; for ∀ \forall ;; cup ∪ \cup
    ( ( \lparen ;; ) ) \rparen ;; [ [ \lbrack ;; ] ] \rbrack ;; { { ;; } }
    \{ \{ \lbrace ;; \} \} \rbrace ;; ⌊ ⌊ \lfloor ;; ⌋ ⌋ \rfloor ;; ⌈ ⌈ \lceil ;; ⌉ ⌉ \rceil
    ⟨ ⟨ \langle ;; ⟩ ⟩ \rangle ;; | | ∣ │ \vert ;; (| \lvert ;; |) \rvert
    mid \mid \| \Vert ‖ \parallel
    sum ∑ Σ \sum ;; product ∏ Π \prod ;; integral ∫ \int ;; limit \lim ;; oo ∞ \infty
    root √ \sqrt ;; partial ∂ \partial ;; over \over ;; choose \choose
    frac \frac \dfrac \tfrac \cfrac \nicefrac \sfrac ;; binom \binom \dbinom \tbinom
""")

LETTERS = {
    **{letter: name for name, letter in GREEK.items()},
    **{f"\\{name}": name for name in GREEK},
    **{f"\\var{name}": name for name in ["epsilon", "theta", "phi", "rho", "Gamma"]},
    "∆": "Delta",
    "ɑ": "alpha",
    "ß": "beta",
}

ACCENTS = _table("""
    bar \\bar \\overline \u0304 \u0305 ;; hat \\hat \\widehat \u0302
    tilde \\tilde \\widetilde \u0303
""")

FONTS = _table(r"""
    rm \mathrm \operatorname \mathsf \mathtt \mathit \mathop ;; cal \mathcal \mathscr
    text \text \textrm \textit \textbf \textsf \texttt \textnormal \mbox \hbox
    bf \mathbf \boldsymbol \bm \pmb \vec ;; bb \mathbb \mathbbm \mathds \Bbb
""")

FONT_LETTERS = {
    **{letter: (name, "bb") for letter, name in zip("ℕℝℤ𝔼ℙ𝕍𝟙", "NRZEPV1", strict=True)},
    **{letter: (name, "cal") for letter, name in zip("𝒩𝒟ℒ", "NDL", strict=True)},
}

# How wide a gap each command leaves: 1 is a space, 2 a thin space that was asked for, 3 a quad.
GAPS = {
    **dict.fromkeys(words(r"\, \; \: \> \thinspace \medspace \thickspace \enspace"), 2),
    **dict.fromkeys(["\\ ", "\\\n", "~"], 2),
    **dict.fromkeys([r"\quad", r"\qquad", "&"], 3),
    **dict.fromkeys(
        words(r"""$ \( \) \[ \] \! \displaystyle \textstyle \scriptstyle \limits \nolimits \nonumber
        \notag \big \Big \bigg \Bigg \bigl \bigr \Bigl \Bigr \biggl \biggr \Biggl \Biggr \bigm
        \Bigm \middle \rm \bf \it \boxed \mathstrut \strut \allowbreak \qedhere \mathord \mathrel
        \mathbin \ensuremath \smash \mathclap \lefteqn \small \displaybreak `
        \space"""),
        0,
    ),
}

# Commands whose first argument is a remark, with no bearing on the value.
ANNOTATIONS = frozenset([r"\overset", r"\underset", r"\stackrel", r"\textcolor"])
REMARKS = ANNOTATIONS | frozenset(
    words(r"""\label \tag \color \hspace \vspace \phantom
    \hphantom \vphantom \intertext \shortintertext""")
)

LAYOUTS = frozenset(
    words(
        "align aligned alignat alignedat flalign equation split gather gathered eqnarray multline "
        "multlined displaymath math"
    )
)
TABLES = frozenset(["cases", "dcases", "array", "matrix", "pmatrix"])

RELATIONS = frozenset(["=", "!=", "<", "<=", ">", ">=", "propto", "approx", "sim"])
BRACKETS = dict(
    zip(words(r"( [ { \{ (| ⌊ ⌈ ⟨ begin"), words(r") ] } \} |) ⌋ ⌉ ⟩ end"), strict=True)
)
CLOSERS = frozenset(BRACKETS.values())
