"""Terms as one line of Unicode, for a terminal."""

import re

from symbolic.syntax.names import GREEK, SUBSCRIPTS, SUPERSCRIPTS, pairs, parts
from symbolic.syntax.printing import Printer
from symbolic.terms.nodes import Const, Div, Num, Sym, Term

_MARKS = {"bar": "\u0304", "hat": "\u0302", "tilde": "\u0303"}
_LETTERS = {name: letter for name, letter in GREEK.items() if name not in ("Sigma", "Pi")}
_ONE_TOKEN = re.compile(r"[0-9]+|[^\W\d_]|∞")


def plain(term: Term) -> str:
    return _Plain().show(term)


def _word(text: str) -> str:
    return _LETTERS.get(text) or "".join(c if c.isprintable() else " " for c in text)


class _Plain(Printer):
    SIGNS = {
        **{sign: sign for sign in [*"+-=<>|eEd", "ln", "max", "min"]},
        **pairs("""
            != ≠   <= ≤   >= ≥   propto ∝   approx ≈   sim ~   in ∈   * ·   to →   dots …   cdots …
            pi π   oo ∞   euler γ   data D   unit e   partial ∂   N ℕ   N_0 ℕ₀   Z ℤ   R ℝ
            gamma Γ   digamma ψ   zeta ζ   beta B   binomial C   sqrt √
            sum Σ   product Π   integral ∫   limit lim
        """),
        "thin": " ",
        **{word: f" {word} " for word in ["and", "or", "for", "for all"]},
        "leibniz": "%s/%s",
        "at": "%s |",
        "cases": "cases(%s)",
        "next case": ", ",
        "if": "%s if %s",
        "otherwise": "%s otherwise",
    }

    def name(self, name: str, indices: tuple[Term, ...] = (), bold: bool = False) -> str:
        stem, accents, primes, subscript, superscript = parts(name)
        if all(accent in _MARKS for accent in accents):
            text = _word(stem) + "".join(_MARKS[accent] for accent in accents) + primes
        else:
            text = _word(stem + "".join(accents)) + primes
        above = ""
        if superscript:
            small = all(c in SUPERSCRIPTS for c in superscript)
            raised = "".join(SUPERSCRIPTS.get(c, c) for c in f"({superscript})")
            above = raised if small else f"^{{({_word(superscript)})}}"
        below = ",".join(map(_word, subscript.split(",")))
        if not indices:
            return text + self.script("_", below, is_name=True) + above
        shown = self.script("_", ",".join(map(self.small, indices)))
        if len(subscript) > 1 and subscript.isalpha():
            return f"{text}{shown}^{below}{above}"
        return (f"({text}{self.script('_', below)})" if below else text) + shown + above

    def function_name(self, name: str) -> str:
        return _word(name)

    def bracket(self, text: str, pair: str = "()") -> str:
        if pair == "||" and "|" in text:
            return f"abs({text})"
        return pair[0] + text + pair[1]

    def script(self, mark: str, text: str, is_name: bool = False) -> str:
        if not text:
            return ""
        if re.fullmatch(r"-?[0-9]+" if mark == "^" else "[0-9]+", text):
            return "".join((SUPERSCRIPTS if mark == "^" else SUBSCRIPTS)[c] for c in text)
        is_whole = _ONE_TOKEN.fullmatch(text) or is_name and text.isalpha() and text.isascii()
        return mark + (text if is_whole else f"({text})")

    def is_stacked(self, term: Div) -> bool:
        return False

    def call(self, name: str, args: tuple[Term, ...], enclose: bool = False) -> str:
        if name == "sqrt" and isinstance(args[0], Num | Sym | Const):
            return f"√{self.show(args[0])}"
        return super().call(name, args, enclose)
