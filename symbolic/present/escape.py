"""Keeps text as text in a terminal, in LaTeX and in Markdown."""

import re
import unicodedata

_UNSAFE = ("Cc", "Cs", "Zl", "Zp")
_REORDERING = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def printable(text: str) -> str:
    """One line, with no character that a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(map(_harmless, text))


def _harmless(char: str) -> str:
    if char.isspace():
        return " "
    return "\ufffd" if unicodedata.category(char) in _UNSAFE or char in _REORDERING else char


def _commands(chars: str, names: str) -> dict[str, str]:
    return {char: f"\\{name}" for char, name in zip(chars, names.split(), strict=True)}


# Only what the default fonts have, so that a fragment asks nothing of the preamble.
_MATH = {
    **_commands(
        "αβγδεϵζηθϑικλμνξπρσςτυφϕχψωΓΔΘΛΞΠΣΥΦΨΩ",
        "alpha beta gamma delta varepsilon epsilon zeta eta theta vartheta iota kappa lambda mu nu "
        "xi pi rho sigma varsigma tau upsilon varphi phi chi psi omega "
        "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega",
    ),
    **_commands(
        "≤≥≠≈≡∝∼±∓×÷·⋅•∞∂∇∑∏∫√∈∉⊂⊆∪∩∅∀∃→←↔↦⇒⇐⇔∣ℓ✓§¶†",
        "leq geq neq approx equiv propto sim pm mp times div cdot cdot bullet infty partial nabla "
        "Sigma Pi int surd in notin subset subseteq cup cap emptyset forall exists to leftarrow "
        "leftrightarrow mapsto Rightarrow Leftarrow Leftrightarrow mid ell checkmark S P dagger",
    ),
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο−′<>|", "ABEZHIKMNOPTXo-'<>|", strict=True)),
    **{char: rf"\mathbb{{{name}}}" for char, name in zip("ℝℕℤℚ𝔼", "RNZQE", strict=True)},
    **{char: f"{{}}^{name}" for char, name in zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ", "0123456789+-n", strict=True)},
    **{char: f"{{}}_{name}" for char, name in zip("₀₁₂₃₄₅₆₇₈₉ₖₙ", "0123456789kn", strict=True)},
} | {"°": r"{}^\circ", "$": r"\$", "\\": r"\backslash", "{": r"\{", "}": r"\}", "~": r"\sim"}
_TEXT = {
    **{char: f"\\{char}" for char in "#%&_"},
    **{c: f"{{{n}}}" for c, n in _commands("ßæÆœŒøØłŁı…", "ss ae AE oe OE o O l L i dots").items()},
    **dict(zip("‘’“”„«»–—‐‑⁄", "` ' `` '' ,, `` '' -- --- - - /".split(), strict=True)),  # noqa: SIM905
    "^": r"\^{}",
    '"': "''",
    "`": "{`}",
    "€": "EUR",
    "£": r"{\itshape\char36}",
    "¿": "?`",
    "¡": "!`",
    "đ": "d",
    "Đ": "D",
    "ð": "d",
    "þ": "th",
    "Þ": "Th",
    "\ufffd": "?",
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0326\u0327\u0328",
        "`'^~=u.\"rHvdccc",
        strict=True,
    )
)


def latex_text(text: str) -> str:
    """ASCII LaTeX for text. A character that pdflatex has no glyph for shows as its code."""
    text = re.sub(r'(?<![^\s(])"(?=\S)', "“", unicodedata.normalize("NFC", printable(text)))
    # No line can break inside a word, so a very long one gets places where it may.
    pieces = re.split(r"(\S{24}(?=\S{4}))", text)
    escaped = ("".join(map(_latex_char, piece)) for piece in pieces)
    return "".join(piece + r"\allowbreak{}" * (n % 2) for n, piece in enumerate(escaped))


def _latex_char(char: str) -> str:
    if char in _MATH:
        return rf"\ensuremath{{{_MATH[char]}}}"
    if char in _TEXT or char.isascii():
        return _TEXT.get(char, char)
    if unicodedata.category(char) in ("Cf", "Mn"):
        return ""
    decomposed = unicodedata.normalize("NFKD", char)
    base, marks = decomposed[0], decomposed[1:]
    if marks and base.isascii() and all(mark in _ACCENTS for mark in marks):
        for mark in marks:
            base = f"\\{_ACCENTS[mark]}{{{base}}}"
        return base
    if decomposed != char and "\u0338" not in marks:  # a dropped stroke would negate the meaning
        return "".join(map(_latex_char, decomposed))
    return f"[U+{ord(char):04X}]"


def markdown_text(text: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]#|~]", r"\\\g<0>", printable(text))
    escaped = escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    # Both GitHub and Jupyter look for mathematics after a backslash has been removed.
    return escaped.replace("$", "<span>$</span>")


# MathJax and KaTeX disagree on escapes inside \text, so these become look-alikes.
_LOOK_ALIKES = str.maketrans("\\{}$%#&_^~*<>`[]", "＼｛｝＄％＃＆＿＾∼∗＜＞‘()")


def markdown_math_text(text: str) -> str:
    r"""Text for the inside of `\text{...}` in Markdown's mathematics."""
    return printable(text).translate(_LOOK_ALIKES)


_SPELLED_OUT = {
    r"\,": r"\thinspace ",
    r"\!": r"\negthinspace ",
    r"\;": r"\ ",
    r"\:": r"\ ",
    r"\{": r"\lbrace ",
    r"\}": r"\rbrace ",
    r"\|": r"\Vert ",
    "\\\\": r"\cr ",
    "|": r"\vert ",
    "<": r"\lt ",
    ">": r"\gt ",
    "*": r"\ast ",
    "_": " _ ",
}


def markdown_math(latex: str) -> str:
    """The same mathematics, with nothing that GitHub reads as an escape, emphasis or a tag."""
    safe = re.sub(r"\\.|[|<>*]|(?<=[^\w\s])_", lambda m: _SPELLED_OUT.get(m[0], m[0]), latex)
    return re.sub(" +", " ", safe).strip()
