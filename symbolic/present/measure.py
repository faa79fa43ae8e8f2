"""Estimates how much room TeX gives a printed formula, in ems of Computer Modern.

It follows TeX's own rules loosely, and errs on the wide side.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

DISPLAY, TEXT, SCRIPT, SCRIPTSCRIPT = range(4)
_SCALE = (1.0, 1.0, 0.8, 0.7)  # small fonts are wider than their size suggests
_AXIS = 0.25


def _table(groups: dict) -> dict:
    return {name: value for value, names in groups.items() for name in names.split()}


_WIDTHS = _table(
    {
        -0.17: r"\!",
        0.17: r"\,",
        0.28: r"\; \: , . ; : ! ' | [ ] \mid \vert \lvert \rvert",
        0.39: r"( ) i l t \iota",
        0.5: r"0 1 2 3 4 5 6 7 8 9 / b c e g j o q r s \{ \} \ell \epsilon \lfloor \rfloor",
        0.54: r"a d k p v y z I \theta",
        0.61: r"f h n u x \mu \lambda \eta \nu \pi \sigma \tau \beta \gamma",
        0.78: r"+ - = < > w \le \leq \ge \geq \ne \neq \times \propto \approx \sim",
        0.92: r"m H K N X \ln",
        1.0: r"\infty \quad \to \Rightarrow \Leftrightarrow",
        1.1: "M W",
        1.35: r"\dots \ldots \cdots \log \sin \cos",
        1.6: r"\exp \lim \tan \min",
        2.0: r"\qquad \max \sinh \cosh \tanh \Longrightarrow \Longleftrightarrow",
        2.9: r"\arcsin \arccos \arctan",
    }
) | {r"\cdot": 0.28, "\\ ": 0.34}
_KINDS = _table(
    {
        "sign": "+ -",
        "times": r"\times \cdot",
        "relation": r"= < > \le \leq \ge \geq \ne \neq \propto \approx \sim \in \to \mid :",
        "comma": ", ;",
        "open": r"( [ \{ \lvert \lfloor \lceil",
        "close": r") ] \} \rvert \rfloor \rceil",
        "operator": r"\sum \prod \int \lim \max \min \ln \log \exp \sin \cos \tan \sinh \cosh "
        r"\tanh \arcsin \arccos \arctan \operatorname",
        "space": r"\, \; \: \! \quad \qquad",
    }
)
_GLUE = {"sign": 0.45, "times": 0.45, "relation": 0.56, "comma": 0.17, "operator": 0.34}
_LETTERS = {
    char: width
    for width, chars in {0.3: "ijl.,;:'![]", 0.34: " f-", 0.4: "rst()I", 0.45: "cez"}.items()
    for char in chars
} | {"m": 0.84, "w": 0.73, "M": 0.92, "W": 1.03}
_FENCES = ((1.05, ""), (1.3, r"\big"), (1.9, r"\Big"), (2.6, r"\bigg"), (99.0, r"\Bigg"))
_UPRIGHT = re.compile(r"\\(text\w*|mathrm|operatorname)")
_DRESSED = re.compile(r"\\(math\w+|boldsymbol|bar|hat|tilde|dot|vec|overline|wide\w+)")
_TOKEN = re.compile(r"\\(?:begin|end)\{\w+\}|\\[a-zA-Z]+|\\.|\S")


class Box(NamedTuple):
    width: float
    height: float = 0.75
    depth: float = 0.25


@dataclass
class Atom:
    """A symbol or a construct with its scripts, which no line may break inside."""

    text: str
    kind: str  # a value of _KINDS, or "ordinary"
    box: Box
    spaced: bool = False  # the source has a space before it


def text_width(text: str) -> float:
    return sum(_LETTERS.get(c, 0.53 if c.isascii() and not c.isupper() else 0.78) for c in text)


def measure(latex: str, style: int = DISPLAY) -> Box:
    return _beside(atoms(latex, style))


def atoms(latex: str, style: int = DISPLAY) -> list[Atom]:
    r"""The formula's outer level. `\left` and `\right` get fixed sizes, so they may be parted."""
    return _Scanner(latex).row(style)


def _beside(row: list[Atom]) -> Box:
    widths, heights, depths = zip(Box(0, 0, 0), *(atom.box for atom in row), strict=True)
    return Box(sum(widths), max(heights), max(depths))


@dataclass
class _Scanner:
    source: str
    end: int = 0  # of the last token taken
    tokens: list[re.Match[str]] = field(init=False)

    def __post_init__(self) -> None:
        self.tokens = list(_TOKEN.finditer(self.source))[::-1]

    def peek(self) -> str:
        return self.tokens[-1][0] if self.tokens else ""

    def take(self) -> str:
        if not self.tokens:
            return ""
        self.end = self.tokens[-1].end()
        return self.tokens.pop()[0]

    def row(self, style: int) -> list[Atom]:
        row: list[Atom] = []
        opened: list[int] = []
        while (token := self.peek()) not in ("", "}", "&", "\\\\") and token[:5] != r"\end{":
            start = self.tokens[-1].start()
            spaced = start > self.end
            kind = {r"\left": "open", r"\right": "close"}.get(token, _KINDS.get(token, "ordinary"))
            if kind == "sign" and (not row or row[-1].kind in ("open", "relation", "comma")):
                kind = "ordinary"
            box = self.nucleus(style)
            if token == r"\left":
                opened.append(len(row))
            size = ""
            if token == r"\right" and opened:
                box, size = _fence(row[opened.pop() :], style)
            if token in (r"\sum", r"\prod", r"\lim", r"\max", r"\min") and style == DISPLAY:
                box = self.limits(box)
            else:
                box = self.scripts(box, style)
            if style <= TEXT:
                box = box._replace(width=box.width + _GLUE.get(kind, 0))
            text = self.source[start : self.end]
            if token == r"\right":
                text = (size and size + "r") + text.removeprefix(token)
            row.append(Atom(text, kind, box, spaced))
        return row

    def argument(self, style: int) -> Box:
        return self.nucleus(min(style, SCRIPTSCRIPT))

    def nucleus(self, style: int) -> Box:
        token, scale = self.take(), _SCALE[style]
        if token == "{":
            box = _beside(self.row(style))
            self.take()
            return box
        if token in (r"\left", r"\right"):
            self.take()
        elif token in (r"\frac", r"\tfrac", r"\dfrac", r"\binom"):
            style = {r"\tfrac": TEXT, r"\dfrac": DISPLAY}.get(token, style)
            over, under = self.argument(style + 1), self.argument(style + 1)
            margin = 0.24 if token != r"\binom" else 1.5 if style == DISPLAY else 0.95
            gap = 0.3 if style == DISPLAY else 0.05
            height = _AXIS + gap + over.height + over.depth - 0.1
            depth = gap + under.height + under.depth - _AXIS - 0.1
            return Box(max(over.width, under.width) + margin, height, depth)
        elif token == r"\sqrt":
            inner = self.argument(style)
            return Box(inner.width + scale, inner.height + 0.25, inner.depth)
        elif token.startswith(r"\begin{"):
            return self.table()
        elif _UPRIGHT.fullmatch(token):
            start = self.end
            self.argument(style)
            return Box(text_width(self.source[start + 1 : self.end - 1]) * scale)
        elif _DRESSED.fullmatch(token):
            inner = self.argument(style)
            return inner._replace(width=inner.width * (1.15 if "bold" in token else 1))
        elif token in (r"\sum", r"\prod", r"\int"):
            if style == DISPLAY:
                return Box(0.8, 1.4, 0.9) if token == r"\int" else Box(1.45, 1.05, 0.55)
            return Box(1.06 * scale, 0.85 * scale, 0.3 * scale)
        usual = 0.85 if token.lstrip("\\")[:1].isupper() else 0.66
        return Box(_WIDTHS.get(token, usual) * scale, 0.75 * scale, 0.25 * scale)

    def _attached(self, style: int) -> dict[str, Box]:
        found = {}
        while self.peek() in ("^", "_"):
            place = self.take()
            found[place] = self.argument(max(style + 1, SCRIPT))
        return found

    def scripts(self, base: Box, style: int) -> Box:
        width, height, depth = base
        for place, script in self._attached(style).items():
            width = max(width, base.width + script.width + 0.05)
            if place == "^":
                height = max(base.height + 0.15, 0.3 + script.height)
        return Box(width, height, depth)

    def limits(self, base: Box) -> Box:
        width, height, depth = base
        for place, limit in self._attached(DISPLAY).items():
            width, extent = max(width, limit.width), limit.height + limit.depth + 0.05
            height, depth = (height + extent, depth) if place == "^" else (height, depth + extent)
        return Box(width, height, depth)

    def table(self) -> Box:
        rows: list[list[Box]] = [[]]
        while True:
            rows[-1].append(_beside(self.row(TEXT)))
            if (separator := self.take()) == "\\\\":
                rows.append([])
            elif separator != "&":
                break
        columns = range(max(map(len, rows)))
        width = sum(max(row[n].width for row in rows if n < len(row)) + 1 for n in columns)
        half = sum(max(1.45, *(box.height + box.depth for box in row)) for row in rows) / 2
        return Box(width + 0.5, half + _AXIS, half - _AXIS)


def _fence(enclosed: list[Atom], style: int) -> tuple[Box, str]:
    """Sizes the bracket that opens `enclosed`, and gives the box and size of its partner."""
    inner = _beside(enclosed)
    reach = max(inner.height - _AXIS, inner.depth + _AXIS)
    size = next((name for extent, name in _FENCES if 1.8 * reach <= extent), r"\Bigg")
    half = next((extent for extent, name in _FENCES if name == size), 0) / 2
    height, depth = max(inner.height, half + _AXIS), max(inner.depth, half - _AXIS)
    box = Box(min(0.35 + 0.4 * reach, 1.05) * _SCALE[style], height, depth)
    opening = enclosed[0]
    opening.box, opening.text = box, (size and size + "l") + opening.text.removeprefix(r"\left")
    return box, size
