"""Terms as LaTeX that pdflatex, MathJax and KaTeX all accept."""

import re

from symbolic.syntax.names import GREEK, is_letter, pairs, parts, words
from symbolic.syntax.printing import Printer
from symbolic.terms.nodes import Div, Index, Sym, Term

_TALL = re.compile(r"\\(?:frac|binom|sum|prod|int|begin|left)(?![a-z])")
_FENCES = {
    "{": r"\{",
    "}": r"\}",
    "⌊": r"\lfloor ",
    "⌋": r"\rfloor",
    "⌈": r"\lceil ",
    "⌉": r"\rceil",
}
_ACCENTS = {"bar": r"\bar{%s}", "hat": r"\hat{%s}", "tilde": r"\tilde{%s}", "cal": r"\mathcal{%s}"}
_COMMANDS = words("""pi exp ln sin cos tan arcsin arccos arctan sinh cosh tanh max min zeta sum
    in to propto approx sim cdots""")
_LETTERS = {letter: name for name, letter in GREEK.items()}


def latex(term: Term) -> str:
    return _Latex().show(term)


def latex_pieces(term: Term) -> list[str]:
    """The top-level terms or factors, each with its leading sign, for breaking a long line."""
    return [piece.strip() for piece in _Latex().pieces(term)]


def _word(text: str) -> str:
    """A letter, a number or an upright word."""
    text = _LETTERS.get(text, text)
    if text in GREEK:
        return f"\\{text}"
    is_indices = re.fullmatch(r"[0-9]*[A-Za-z]?[0-9]*|[ijkln]{2}", text)
    return text if is_indices else _upright(text)


def _upright(text: str) -> str:
    """Whatever TeX might obey is left out."""
    return r"\mathrm{" + re.sub(r"[^A-Za-z0-9]+", r"\\ ", text) + "}"


class _Latex(Printer):
    SIGNS = {
        **{sign: sign for sign in "+-=<>e"},
        **{name: f"\\{name}" for name in _COMMANDS},
        **pairs(r"""
            != \ne   <= \le   >= \ge   * \cdot   | \mid   oo \infty   euler \gamma   dots \ldots
            gamma \Gamma   digamma \psi   beta \mathrm{B}   sign \mathrm{sgn}
            product \prod   integral \int   limit \lim
            Normal \mathcal{N}   data \mathcal{D}   unit \mathbf{e}
        """),
        "thin": r" \, ",
        **{name: rf"\mathbb{{{name}}}" for name in "ENZR"},
        "N_0": r"\mathbb{N}_0",
        **{word: rf" \text{{ {word} }} " for word in ["and", "or", "for", "for all"]},
        "frac": r"\frac{%s}{%s}",
        "leibniz": r"\frac{%s}{%s}",
        "d": r"\mathrm{d}",
        "partial": r"\partial ",
        "at": r"\left. %s \right|",
        "cases": r"\begin{cases} %s \end{cases}",
        "next case": r" \\ ",
        "if": r"%s & \text{if } %s",
        "otherwise": r"%s & \text{otherwise}",
    }

    def name(self, name: str, indices: tuple[Term, ...] = (), bold: bool = False) -> str:
        stem, accents, primes, subscript, superscript = parts(name)
        text = _word(stem) if is_letter(stem) else self.function_name(stem)
        if bold:
            text = rf"\boldsymbol{{{text}}}"
        for accent in accents:
            text = _ACCENTS.get(accent, "%s") % text
        below = ",".join(map(_word, subscript.split(","))) if subscript else ""
        above = "*" * accents.count("star") + (f"({_word(superscript)})" if superscript else "")
        if indices:
            shown = [self.small(index) for index in indices]
            is_short = all(isinstance(i, Sym) and len(i.name) == 1 for i in indices)
            if below and not above and not primes and len(subscript) > 1 and subscript.isalpha():
                above = below
            elif below:
                text, primes = f"{{{text}{primes}{self.script('_', below)}}}", ""
            below = ("" if is_short else ",").join(shown)
        if primes and above:
            text, primes = f"{{{text}{primes}}}", ""
        return text + primes + self.script("_", below) + self.script("^", above)

    def function_name(self, name: str) -> str:
        return _upright(name)

    def bracket(self, text: str, pair: str = "()") -> str:
        left, right = (_FENCES.get(side, side) for side in pair)
        if _TALL.search(text) or pair == "||" and "|" in text:
            return rf"\left{left.strip()} {text} \right{right}"
        if pair == "||":
            return rf"\lvert {text} \rvert"
        return f"{left}{text}{' ' * right[-1].isalpha()}{right}"

    def script(self, mark: str, text: str) -> str:
        if not text:
            return ""
        return mark + (text if len(text) == 1 and text.isalnum() else f"{{{text}}}")

    def is_stacked(self, term: Div) -> bool:
        return not self.in_script

    def call(self, name: str, args: tuple[Term, ...], enclose: bool = False) -> str:
        if name == "sqrt":
            return rf"\sqrt{{{self.show(args[0])}}}"
        if name == "binomial":
            return rf"\binom{{{self.show(args[0])}}}{{{self.show(args[1])}}}"
        text = super().call(name, args, enclose)
        if name == "polygamma" and not text.startswith(r"\psi"):
            return rf"\psi^{{({self.small(args[0])})}}{self.closed(args[1])}"
        return text

    def joint(self, left: Term, left_text: str, right: Term, right_text: str) -> str:
        joint = super().joint(left, left_text, right, right_text)
        is_word = right_text.startswith(r"\mathrm") and not isinstance(right, Index)
        return self.SIGNS["thin"] if joint == " " and is_word else joint
