"""Shorthand that a document may use and an answer may not, spelled out for the reader."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from symbolic.checking.documents.tokens import SPACE, Stream, Token, spell, written

# The reader takes these for symbols. No author's own symbol is called so.
LOW, HIGH, SIZE = "UnstatedLow", "UnstatedHigh", "UnstatedSize"
CONSTANT, SIGN = "UnstatedConstant", "UnstatedSign"
UNSTATED = frozenset([LOW, HIGH, SIZE, CONSTANT, SIGN])

_GROUP = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_SCRIPTS = rf"(?:_(?:{_GROUP}|\\mathrm{_GROUP}|\w)|\^\{{\(\w\)\}})*"
_TRANSPOSE = (
    r"\^ ?\{? ?(?:\\(?:math\w+|text|rm) ?\{? ?T\}?|\\top|\\intercal|T(?![a-zA-Z]))(?: ?\})?"
)
_INNER_PRODUCT = re.compile(
    rf"(?<![\\a-zA-Z])(\{{)?([a-z]{_SCRIPTS})(?(1)\}})"
    r"\^(?:\\mathrm\{T\}|T|\\top|\{T\}) ?\2(?![_^])"
)
_INVERSE = re.compile(
    rf"(?<![\\a-zA-Z])((?:[fghFGA]|\\Phi|\\mathrm\{{\w+\}}){_SCRIPTS})\^\{{-1\}}({_SCRIPTS})"
    r"(?= ?(?:\\left)?\()"
)
_SET = re.compile(r"(?:\\mathcal ?\{?[A-Z]\}?|\\Omega|\\Theta|[A-Z])(?:_\w)?")
_CONSTANT = re.compile(
    r"\\(?:text\w*|mathrm|mbox|operatorname)\{ ?const(?:ant|\.)? ?\}|\bconst\b\.?"
)
_DIFFERENTIAL = re.compile(r"\\mathrm\{d\}(?: ?\\left)? ?[(\[]")
_AMBIGUOUS = re.compile(
    r"""\\int.*(?<![\\a-zA-Z]{2})d\}?[ ]?\\?[a-zA-Z]+\^  # d x^2
    | (?<![\^_\d.])\d+[ ]?\\[dt]?frac(?:\{\d+\}|\d){2}  # a mixed number
    | \\(?:sum|prod)_\{\w[ ]?(?:\\neq?|<|>)[ ]?\w\}(?!\^)  # over one index, or over pairs
    | (?<![\w}'])\([a-z]\)\^  # a rising factorial
    | \\exp[ ]?-""",
    re.VERBOSE,
)

MATRIX_ALGEBRA = re.compile(
    rf"(?<!_\w)(?<!=\d\}})(?<!=\w\}}){_TRANSPOSE}|\\(?:det|nabla|otimes|tr|Tr|mqty|vdot)\b"
    r"|\{(?:tr|Tr|trace|det|diag|rank|vec)\}|\\begin\{\w*matrix\}|\\begin\{array\}\{c+\}"
)
NEXT_STEP = re.compile(r"\^\{\((?:\\)?([a-zA-Z]+) ?[+-] ?\d\)\}")  # a label, or a power
# Away from gamma functions and factorials, these are more often the author's own.
TAKEN_LETTER = re.compile(r"(?:\\[pP]si|\\zeta|\\beta|(?<![\\a-zA-Z{])[BC])'*(?:\\left)?\(")
APPROXIMATE = re.compile(r"(?<![\\a-zA-Z])(?:[Oo]|\\mathcal ?\{?O\}?)(?:\\left)?\(")
BOLD = re.compile(
    r"(?:\\(?:boldsymbol|mathbf|vec|underline|textbf) ?\{?|\{ ?\\bf )"
    r"(?:\\(?:bar|hat|tilde|widehat) ?\{?)?"
    r" ?\\?(?:var)?([a-zA-Z]+)[ }]*(_?)"
)


@dataclass
class Prepared:
    text: str
    names: dict[str, str] = field(default_factory=dict)  # what each stand-in should be called
    is_guess: bool = False  # the shorthand has other readings

    def stand_in(self, name: str) -> str:
        word = "Standin" + chr(ord("a") + len(self.names) % 26) * (1 + len(self.names) // 26)
        self.names[word] = re.sub(r"\\mathrm|[\\{} ]", "", name)
        return rf"\mathrm{{{word}}}"


def prepared(tokens: list[Token]) -> Prepared:
    text = spell(_with_limits(Stream(tokens)))
    # TeX ignores a space before a bracket, so it cannot tell a product from a call.
    text = re.sub(r"(?<=[\w}']) (?=\(|\\left ?\()", "", text).replace(r"\!", "")
    found = Prepared(text)
    text = _INNER_PRODUCT.sub(lambda m: f" {found.stand_in(f'{m[2]}ᵀ{m[2]}')} ", text)
    text = _INVERSE.sub(lambda m: found.stand_in(f"{m[1]}{m[2]}⁻¹"), text)
    text = _CONSTANT.sub(rf"\\mathrm{{{CONSTANT}}}", text)
    text = re.sub(r"(?<=\d)(?:\{,\}|\\,)(?=\d{3}(?!\d))", "", text)  # between thousands
    if re.search(r"\\(?:pm|mp)\b", text):
        text = re.sub(
            r"\\(pm|mp)\b", lambda m: rf"{'+-'[m[1] == 'mp']}\mathrm{{{SIGN}}}\cdot ", text
        )
        found.is_guess = True
    text = re.sub(rf"\\rangle ?_(?:{_GROUP}|\w)", r"\\rangle ", text)
    found.is_guess |= bool(_AMBIGUOUS.search(text))
    if r"\int" in text and (start := _DIFFERENTIAL.search(text)):
        text, found.is_guess = _by_substitution(text, start.start()), True
    found.text = text + r"\,"  # whatever it holds, it is LaTeX
    return found


def _with_limits(stream: Stream) -> Iterator[Token]:
    """Integrals with no limits or over a named set, and sums over one, get limits by name."""
    for token in stream:
        yield token
        if token.text not in (r"\int", r"\sum"):
            continue
        stream.accept(r"\limits")
        below = stream.argument() if stream.accept("_") else None
        if below and below[-1].text.startswith(r"\math"):
            below += [token.saying("{"), *stream.argument(), token.saying("}")]
        said = spell(below or [])
        variable, _, domain = said.rpartition(r"\in ")
        is_unstated = stream.peek() != "^" and (not said or _SET.fullmatch(domain.strip()))
        if token.text == r"\int" and is_unstated:
            yield from written(rf"_{{\mathrm{{{LOW}}}}}^{{\mathrm{{{HIGH}}}}}", token)
        elif is_unstated and variable:
            yield from written(rf"_{{{variable}=1}}^{{\mathrm{{{SIZE}}}}}", token)
        elif below is not None:
            yield from (token.saying("_"), token.saying("{"), *below, token.saying("}"))
        yield token.saying(SPACE) if stream.peek() != "^" else stream.take()[0]


def _by_substitution(text: str, start: int) -> str:
    """d(2u) as the derivative of 2u, times du."""
    inner = text[start + len(r"\mathrm{d}") :]
    letters = set(re.findall(r"[t-z]", re.sub(r"\\[a-zA-Z]+", "", inner)))
    if len(letters) != 1:
        return text
    (x,) = letters
    slope = rf"\left(\frac{{\mathrm{{d}}}}{{\mathrm{{d}}{x}}} {inner}\right)"
    return rf"{text[:start]} \cdot {slope} \, \mathrm{{d}}{x}"
