"""Text to tokens. Spacing, sizes, fonts and remarks end here; runs of letters stay whole."""

import re
import unicodedata
from dataclasses import dataclass

from symbolic.syntax import vocabulary as known
from symbolic.syntax.errors import MAX_LENGTH, Unreadable
from symbolic.syntax.names import SUBSCRIPTS, SUPERSCRIPTS


@dataclass(slots=True)
class Token:
    kind: str  # a sign stands for itself; also number, name, word, tag, function, density, bad
    text: str
    start: int
    end: int
    gap: int = 0  # the space before it, as in `vocabulary.GAPS`
    font: str = ""  # as in `vocabulary.FONTS`, or "greek" for a letter that was not spelt out
    row: str = ""  # what starts a row before it: "\n", or a double backslash


_RAISED, _LOWERED = "".join(SUPERSCRIPTS.values()), "".join(SUBSCRIPTS.values())
_LEVELLED = str.maketrans(_RAISED + _LOWERED, "".join([*SUPERSCRIPTS, *SUBSCRIPTS]))
_KEPT = frozenset([*_RAISED, *_LOWERED, *known.FONT_LETTERS, "ℓ"])

_TOKEN = re.compile(
    rf"""(?P<space>[\s\u200b-\u200f\u2060-\u2062\ufeff]+)
    |(?P<word>[A-Za-z]+)
    |(?P<number>(?:0\{{,\}}[0-9]+|[0-9]+(?:(?:\.|\{{,\}}(?![0-9]{{3}}))[0-9]+)?|\.[0-9]+)
        (?P<power>[eE][-+−]?[0-9]+(?![.0-9]))?)
    |(?P<row>\\\\\*?(?:\[-?[0-9.]+\ ?[a-z]{{2}}\])?)
    |(?P<table>\\(?P<side>begin|end)\s*\{{(?P<layout>[A-Za-z]+)\*?\}}
        (?:\[[tbc]\])?(?:(?:(?<=\{{array\}})|(?<=at\}})|(?<=at\*\}}))\{{[^{{}}]*\}})?)
    |(?P<fence>\\(?:left|right)(?![A-Za-z])\s*(?:\.|\||\\[lr]?vert(?![A-Za-z]))?)
    |(?P<script>[{_RAISED}]+|[{_LOWERED}]+)
    |(?P<sign>\\not\s*=|\\(?:operatorname|tag|hspace)\*|\\[A-Za-z]+|\\.
        |<=>|==>|\.\.\.?|\*\*|[<>=:]=|=>|->|<>|.)""",
    re.VERBOSE | re.DOTALL,
)
_LATEX = re.compile(r"\\|(?<!\bin)(?<!\bin )(?<!∈)(?<!∈ )\{")
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_ARGUMENT = re.compile(r"\s*(\{|\\[A-Za-z]+|.|$)", re.DOTALL)
_FONT_SWITCH = re.compile(r"\s*\\(rm|bf|it)(?![A-Za-z])")
_SCRIPT = re.compile(r"\s*[_^]")


def is_latex(text: str) -> bool:
    """A backslash or a brace makes LaTeX, except the brace of a typed set."""
    return _LATEX.search(text) is not None


# What is left of a command in a Python string that lacks its r.
_SWALLOWED = re.compile(
    r"[\a\x08\f\v][a-z]+|\t(?:heta|au|imes|ext\w*|frac|ilde|anh?)(?![a-z])|\r(?:ho|ight\w*)(?![a-z])"
)


def tokenize(text: str) -> list[Token]:
    if len(text) > MAX_LENGTH:
        raise Unreadable(f"This is longer than {MAX_LENGTH:,} characters.", text, MAX_LENGTH)
    if found := _SWALLOWED.search(text):
        command = "\\" + found[0].translate(str.maketrans("\a\b\f\v\t\r", "abfvtr"))
        reason = f'Python has made a control character of {command}. Write r"...".'
        raise Unreadable(reason, text, found.start())
    scanner = _Scanner(is_latex(text))
    scanner.scan(text if text.isascii() else "".join(map(_ordinary, text)), 0)
    return [token for token in scanner.tokens if token.kind]


def _ordinary(character: str) -> str:
    """The usual form of a full-width or styled character. Offsets must not move."""
    usual = unicodedata.normalize("NFKC", character)
    return usual if len(usual) == 1 and character not in _KEPT else character


def _after_argument(text: str, start: int) -> int | None:
    first = _ARGUMENT.match(text, start)
    assert first
    if first[1] != "{":
        return first.end()
    depth = 1
    for brace in _BRACE.finditer(text, first.end()):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if not depth:
            return brace.end()
    return None


class _Scanner:
    def __init__(self, latex: bool) -> None:
        self.latex = latex
        self.tokens: list[Token] = []
        self.gap, self.row = 0, ""
        self.font = self.next_font = ""
        self.braces: list[tuple[str, str]] = []  # what each open brace is for, and the outer font
        self.next_brace = "group"
        self.fences: list[Token | None] = []  # for each open \left, its token if it is invisible
        self.tables = 0

    def emit(self, kind: str, text: str, start: int, end: int, font: str = "") -> None:
        font = self.next_font or self.font or font
        if kind == "_" and self.tokens and self.tokens[-1].kind == "|":
            self.tokens[-1].kind = "at"  # the bar of F(x)|_0^1
        self.tokens.append(Token(kind, text, start, end, self.gap, font, self.row))
        self.gap, self.row, self.next_font = 0, "", ""

    def scan(self, text: str, offset: int) -> None:
        position = 0
        while found := _TOKEN.match(text, position):
            kind, piece = found.lastgroup, found[0]
            start, position = offset + position, found.end()
            end = offset + position
            if kind == "sign":
                position = self.sign(piece, start, end, text, position)
            elif kind == "space":
                self.gap = self.gap or 1
                if "\n" in piece:
                    self.row = self.row or "\n"
            elif kind == "word":
                self.emit(kind, piece, start, end)
            elif kind == "number":
                if found["power"] and self.latex and not re.match(r"1[eE]|\d*\.", piece):
                    position = found.start("power")  # in LaTeX, 2e-1 is twice e, less one
                    piece = text[found.start() : position]
                self.emit(kind, piece.replace("{,}", "."), start, offset + position)
            elif kind == "script":
                mark = "^" if piece[0] in _RAISED else "_"
                self.emit(mark, mark, start, start)
                self.emit("{", "{", start, start)
                self.scan(piece.translate(_LEVELLED), start)
                self.emit("}", "}", end, end)
            elif kind == "fence":
                self.fence(piece, start, end, bool(_SCRIPT.match(text, position)))
            elif kind == "table":
                self.table(found["side"], found["layout"], start, end)
            elif self.tables:
                self.emit("row", piece, start, end)
            elif any(purpose == "font" for purpose, _ in self.braces[-1:]):
                self.emit(",", piece, start, end)
            else:
                self.gap, self.row = 1, "\\\\"

    def sign(self, piece: str, start: int, end: int, text: str, position: int) -> int:
        """Take one sign or command, and return the position from which to go on."""
        if piece == "{" and self.is_padding(text, position):
            return position + 1
        if piece == "{":
            if declared := _FONT_SWITCH.match(text, position):
                self.next_font = "bf" if declared[1] == "bf" else "rm"
            self.braces.append(("font" if self.next_font else self.next_brace, self.font))
            self.next_brace = "group"
            if self.next_font:
                self.font, self.next_font = self.next_font, ""
            elif self.braces[-1][0] != "font":
                self.emit("{", piece, start, end)
        elif piece == "}":
            purpose, self.font = self.braces.pop() if self.braces else ("group", "")
            if purpose != "font":
                self.emit("}", piece, start, end)
            if purpose == "braced" and (script := _SCRIPT.match(text, position)):
                return self.skip_remark(text, script.end())
        elif piece == "=" and self.is_unequal(start):
            self.tokens[-1].kind, self.tokens[-1].end = "!=", end
        elif piece in known.SIGNS:
            self.emit(known.SIGNS[piece], piece, start, end)
        elif piece in known.LETTERS:
            self.emit("name", known.LETTERS[piece], start, end, "greek")
        elif piece == "&" and self.tables:
            self.emit("&", piece, start, end)
        elif piece == "~" and not self.latex:
            self.emit("sim", piece, start, end)
        elif piece in known.GAPS:
            self.gap = max(self.gap, known.GAPS[piece])
        elif (command := piece.rstrip("*")) in known.FONTS:
            self.next_font = known.FONTS[command]
        elif command in known.REMARKS:
            self.next_brace = "font" if command in known.ANNOTATIONS else self.next_brace
            return self.skip_remark(text, position)
        elif piece == r"\substack":
            self.next_brace = "font"
        elif piece in (r"\underbrace", r"\overbrace"):
            self.next_brace = "braced"
        else:
            self.rare(piece, start, end)
        return position

    def is_padding(self, text: str, position: int) -> bool:
        """Whether these are the empty braces that give a sign its spacing, as in `a + {}`."""
        if (
            self.next_font
            or not text.startswith("}", position)
            or _SCRIPT.match(text, position + 1)
        ):
            return False
        return not self.tokens or self.tokens[-1].kind not in (
            "^",
            "_",
            "}",
            "frac",
            "binom",
            "root",
        )

    def skip_remark(self, text: str, start: int) -> int:
        if (after := _after_argument(text, start)) is not None:
            return after
        self.emit("{", "{", start, start + 1)  # which the parser finds to be unclosed
        return len(text)

    def is_unequal(self, start: int) -> bool:
        """Whether an equals sign completes `!=`. In `n!= 6` it follows a factorial."""
        if not self.tokens or (last := self.tokens[-1]).kind != "!" or last.end != start:
            return False
        before = self.tokens[-2:][0]
        return bool(last.gap) or not self.latex and before.text in ("i", "j", "k")

    def rare(self, piece: str, start: int, end: int) -> None:
        spelt = unicodedata.normalize("NFKD", piece)
        if piece[0] == "\\" and piece[1:] in known.FUNCTIONS:
            self.emit("function", known.FUNCTIONS[piece[1:]], start, end)
        elif piece in known.ACCENTS:
            self.emit("accent" if piece[0] == "\\" else "mark", known.ACCENTS[piece], start, end)
        elif piece in known.FONT_LETTERS:
            letter, font = known.FONT_LETTERS[piece]
            self.emit("number" if letter == "1" else "name", letter, start, end, font)
        elif piece == "∛":
            self.emit("function", "cbrt", start, end)
        elif piece == r"\Pr":
            self.emit("name", "P", start, end, "bb")
        elif piece.startswith(r"\not") and piece.endswith("="):
            self.emit("!=", piece, start, end)
        elif re.fullmatch("[0-9]+⁄[0-9]+", spelt):
            self.emit("fraction", spelt, start, end)
        elif re.fullmatch("[A-Za-z][\u0302-\u0304]", spelt):
            self.emit("name", spelt[0] + known.ACCENTS[spelt[1]], start, end)
        else:
            self.emit("bad", piece, start, end)

    def fence(self, piece: str, start: int, end: int, has_script: bool) -> None:
        r"""`\left` and `\right` matter only for bars, which they pair."""
        is_bar = piece.endswith(("|", "vert"))
        if piece.startswith(r"\left"):
            if is_bar:
                self.emit("(|", piece, start, end)
            elif piece.endswith("."):
                self.tokens.append(Token("", piece, start, end, self.gap, "", self.row))
            self.fences.append(self.tokens[-1] if is_bar or piece.endswith(".") else None)
            return
        left = self.fences.pop() if self.fences else None
        if left and left.kind == "(|":
            if is_bar:
                self.emit("|)", piece, start, end)
            else:
                left.kind = "|"
        elif is_bar:
            if left and has_script:
                left.kind = "("
                self.emit(")", piece, start, end)
            self.emit("|", piece, start, end)
        elif piece.endswith(".") and self.tokens and self.tokens[-1].kind == "end":
            self.emit("\\}", piece, start, end)

    def table(self, side: str, layout: str, start: int, end: int) -> None:
        if layout in known.TABLES:
            self.tables = max(0, self.tables + (1 if side == "begin" else -1))
            self.emit(side, layout, start, end)
        elif layout not in known.LAYOUTS:
            self.emit("bad", f"\\{side}{{{layout}}}", start, end)
