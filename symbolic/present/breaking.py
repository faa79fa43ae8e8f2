"""Breaks a long formula into lines, at the outermost operators that will do."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from symbolic.present.measure import DISPLAY, Atom, atoms, measure
from symbolic.syntax import latex, plain
from symbolic.terms.nodes import (
    ONE,
    TRUE,
    Apply,
    Call,
    Cases,
    Div,
    E,
    Mul,
    Pow,
    Sym,
    Term,
    call,
    lift,
)

# What a break costs: for being a break, by where it falls, and for each bracket around it.
_LINE, _BRACKET = 5, 12
_COSTS = {"relation": 0, "sign": 1, "comma": 3, "product": 7, "anywhere": 200}


@dataclass(frozen=True)
class Piece:
    """Text that stays together. `opening` replaces the space before it at the start of a line."""

    text: str
    width: float
    cost: float | None  # of a break before it; None forbids one
    opening: str = ""


def _lines(pieces: list[Piece], room: float, indent: float) -> list[str]:
    """The cheapest lines that fit. After the first they have `indent` less room."""
    best: dict[int, tuple[float, int]] = {0: (0, 0)}  # the cost up to a break, and the one before
    for start, first in enumerate(pieces):
        if start not in best:
            continue
        used, placed = indent if start else 0, False
        for end in range(start + 1, len(pieces) + 1):
            used += pieces[end - 1].width
            if used > room and placed:
                break
            cost = pieces[end].cost if end < len(pieces) else 0
            if cost is not None and (start == 0 or first.cost is not None):
                placed = True
                cost += best[start][0] + _LINE + 2 * (1 - used / room) ** 2
                best[end] = min(best.get(end, (cost, start)), (cost, start))
    breaks = [len(pieces)]
    while breaks[-1]:
        breaks.append(best[breaks[-1]][1])
    return [
        (pieces[start].opening if start else "")
        + "".join(p.text for p in pieces[start:end]).strip()
        for start, end in pairwise(reversed(breaks))
    ]


def latex_lines(term: Term, room: float, style: int = DISPLAY) -> list[str]:
    """LaTeX for each line, in `room` ems. The caller indents all but the first by a quad."""
    if latex_width(whole := latex(term), style) <= room:
        return [whole]
    row = atoms(latex(_breakable(term, room - 4)), style)
    return _lines(list(_latex_pieces(row)), room, indent=2.3)


@lru_cache(maxsize=4096)
def latex_width(formula: str, style: int = DISPLAY) -> float:
    return measure(formula, style).width


def _breakable(term: Term, room: float) -> Term:
    """The same value, with whatever is stacked and too wide spelled along the line."""

    def too_wide(part: Term) -> bool:
        return latex_width(latex(part)) > room

    if not too_wide(term):
        return term
    match term:
        case Div(over, under) if too_wide(ONE / under):
            inverse = under ** lift(-1)
            term = inverse if over == ONE else over * inverse
        case Div(over, under):
            term = Mul((ONE / under, *(over.factors if isinstance(over, Mul) else (over,))))
        case Call("sqrt", (radicand,)):
            term = radicand ** (ONE / 2)
        case Pow(base, exponent) if base == E:
            term = call("exp", exponent)
        case Pow(base, exponent) if latex_width(latex(exponent)) > room / 2:
            term = Apply(Sym("pow"), (base, exponent))
        case Call("binomial", args):
            term = Apply(Sym("C"), args)
        case Cases((value, *values), (condition, *conditions)):
            rest = [Cases(tuple(values), tuple(conditions))] if values else []
            term = value if condition == TRUE else Apply(Sym("if"), (condition, value, *rest))
    return term.map(lambda part: _breakable(part, room))


def _latex_pieces(row: list[Atom]) -> Iterator[Piece]:
    depth = 0
    for before, atom in pairwise([row[0], *row]):
        place = _place(before, atom)
        cost = None if place is None else _COSTS[place] + _BRACKET * depth
        opening = {"product": r"\times ", "sign": "{}", "relation": "{}"}.get(place or "", "")
        apart = atom.spaced or (before.text[-1].isalpha() and "\\" in before.text)
        yield Piece(" " * apart + atom.text, atom.box.width, cost, opening)
        depth += (atom.kind == "open") - (atom.kind == "close")


_NO_FACTOR = re.compile(r"\\text|\\frac\{(\\partial|\\mathrm\{d\})")


def _place(before: Atom, atom: Atom) -> str | None:
    """What kind of place lies between two atoms."""
    if atom.kind in ("relation", "sign", "times"):
        return "sign" if atom.kind == "times" else atom.kind
    if before.kind == "comma" or atom.text.startswith(r"\text"):
        return "comma"
    ends_factor = before.kind in ("ordinary", "close", "space")
    starts_factor = atom.kind in ("ordinary", "open", "operator") and atom.text != r"\mathrm{d}"
    if atom.spaced and ends_factor and starts_factor and not _NO_FACTOR.match(before.text):
        return "product"
    return None if atom.kind in ("close", "comma") else "anywhere"


def plain_lines(term: Term, room: float) -> list[str]:
    """Plain text for each line, in `room` columns. The caller indents all but the first by two."""
    if len(whole := plain(term)) <= room:
        return [whole]
    return _lines(list(_plain_pieces(whole)), room, indent=2)


def _plain_pieces(text: str) -> Iterator[Piece]:
    depth, before = 0, ""
    for word in re.findall(r" ?[^ ]{1,24}", text):
        if word[0] != " ":
            place = "anywhere"
        elif re.fullmatch(r" [-+−]", word):
            place = "sign"
        elif re.fullmatch(r" [=<>!≤≥≠∝]+", word):
            place = "relation"
        else:
            place = "anywhere" if re.fullmatch(r" [-+−=<>≤≥/*]", before) else "product"
        yield Piece(word, len(word), _COSTS[place] + _BRACKET * depth)
        depth += sum(map(word.count, "([{")) - sum(map(word.count, ")]}"))
        before = word


Breaker = Callable[[Term, float], list[str]]
