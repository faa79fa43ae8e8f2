"""Cuts a display into chains: members with relation signs between them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from symbolic.checking.documents.passages import DISPLAYS
from symbolic.checking.documents.tokens import SPACE, Stream, Token, spell


def _commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


RELATIONS = {
    sign: relation
    for relation, signs in {
        "=": r"= \equiv ≡",
        ":=": r"\coloneqq \coloneq \triangleq \doteq \eqqcolon \defeq ≔",
        "!=": r"\neq \ne ≠",
        "<": r"< \lt",
        ">": r"> \gt",
        "<=": r"\leq \le \leqslant \leqq ≤",
        ">=": r"\geq \ge \geqslant \geqq ≥",
        "approx": r"\approx \simeq \cong \approxeq ≈",
        "propto": r"\propto ∝",
        "sim": r"\sim ∼",
        "in": r"\in ∈",
        "to": r"\to \rightarrow \longrightarrow \notin \subset \subseteq \ll \gg \mapsto \gets "
        r"\leftarrow \xrightarrow →",
    }.items()
    for sign in signs.split()
}
ARROWS = _commands(
    "Rightarrow Longrightarrow implies Leftrightarrow Longleftrightarrow iff therefore"
) | {"⇒", "⇔"}
_BREAKS = _commands("forall exists because land wedge lor vee colon Leftarrow impliedby") | {":"}
_OPERATORS = _commands("cdot times pm mp div ast") | set("+-*/−·×")
_DOTS = _commands("ldots dots cdots dotsc vdots") | {"…"}
_ROWS = _commands("\\ cr newline")
_WIDE = _commands("quad qquad")
_NARROW = _commands(", ; : ! > thinspace negthinspace medspace thickspace enspace") | {"~", "\\ "}
_SILENT = _commands(
    "nonumber notag displaystyle textstyle displaybreak allowbreak qedhere relax hfill mathrel "
    "mathbin protect nobreak strut square blacksquare qed checkmark Box"
)
_SMALL = _commands("small footnotesize scriptsize tiny")
_TEXT = _commands("text mbox textrm textit textbf textnormal hbox mathrm textsf emph")
_OPENING = _commands("{ lbrace langle lfloor lceil lbrack") | set("([")
_CLOSING = _commands("} rbrace rangle rfloor rceil rbrack") | set(")]")
_STACKED = _commands("overset stackrel underset")
_LINKING_WORDS = re.compile(
    r"\W*(and|or|where|with|for|if|iff|when|since|by|as|so|then|thus|hence|otherwise|else|because|"
    r"given|using|from|subject|such|while|but|let|i\.e|s\.t|e\.g)\b|\W*$",
    re.IGNORECASE,
)
_ENVIRONMENT = re.compile(r"\\(begin|end)\{(\w+)\*?\}")


@dataclass(frozen=True)
class Sign:
    relation: str  # a key of RELATIONS' values; "!" is an equation that is demanded
    token: Token


@dataclass
class Chain:
    """There is one more member than there are signs. The first is empty if a sign opens it."""

    members: list[list[Token]] = field(default_factory=lambda: [[]])
    signs: list[Sign] = field(default_factory=list)
    lead: str = ""  # the words or the arrow before it, inside the display
    aside: bool = False  # a condition or a reason, beside the main line
    cut: set[int] = field(default_factory=set)  # members that may go on past where they were cut


@dataclass(frozen=True)
class _Item:
    """A piece that stands outside every bracket."""

    kind: str  # math, operator, sign, row, tab, wide, comma, stop, words, arrow
    tokens: list[Token]
    meaning: str = ""


def chains(tokens: list[Token]) -> list[Chain]:
    rows: list[list[_Item]] = [[]]
    for item in _items(tokens):
        if item.kind == "row":
            rows.append([])
        else:
            rows[-1].append(item)
    columns: dict[int, _Column] = {}
    for row in rows:
        for number, cell in enumerate(_cells(row)):
            columns.setdefault(number, _Column(aside=number > 0)).add_row(cell)
    found = [chain for column in columns.values() for chain in column.chains if chain.signs]
    order = {id(token): n for n, token in enumerate(tokens)}
    return sorted(found, key=lambda chain: order.get(id(chain.signs[0].token), 0))


def _items(tokens: list[Token]) -> Iterator[_Item]:
    stream = Stream(tokens)
    depth, is_empty, after_table = 0, True, False
    for token in stream:
        text = token.text
        environment = _ENVIRONMENT.fullmatch(text)
        layouts = ("subequations", *DISPLAYS, "array" if is_empty else "")
        if environment and environment[2] in layouts and not (depth and environment[1] == "begin"):
            if environment[1] == "begin":
                if environment[2] in ("alignat", "array", "IEEEeqnarray"):
                    stream.option(), stream.argument()
                elif re.fullmatch(r"\[[tbc]\]", spell(reversed(stream.waiting[-3:]))):
                    stream.option()
        elif text == r"\end{array}" or text in _SILENT:
            pass
        elif environment:
            inner = stream.until(text.replace("begin", "end", 1), text)
            yield _Item("math", [token, *inner, token.saying(text.replace("begin", "end", 1))])
            after_table = True
            continue
        elif text in _ROWS:
            _skip_row_options(stream)
            if depth and _opens_with_relation(stream):
                depth = 0  # a bracket was left open, which must not swallow the rows below
            if not depth:
                yield _Item("row", [token])
        elif text == "&" or text in _WIDE:
            if not depth:
                yield _Item("tab" if text == "&" else "wide", [token])
        elif text == SPACE or text in _NARROW:
            yield _Item("space", [token])
            continue
        elif text in (r"\left", r"\right") and stream.peek() == ".":
            stream.take()
            if depth and after_table:  # the empty bracket that closes a list of cases
                depth -= 1
                yield _Item("math", [token, token.saying(".")])
            elif text == r"\left" and _reaches_bar(stream):
                yield _Item("math", [token, token.saying(".")])
        elif depth:
            depth += (text in _OPENING) - (text in _CLOSING)
            yield _Item("math", _group(token, stream))
        else:
            depth += text in _OPENING
            yield (item := _outer_item(token, stream))
            is_empty = is_empty and not item.tokens
        after_table = False


def _reaches_bar(stream: Stream) -> bool:
    """Whether `\\left.` opens an evaluation, and not the second row of a bracket."""
    rest = Stream(reversed(stream.waiting[-1000:]))
    rest.until(r"\right", r"\left")
    return rest.peek() in ("|", r"\vert", r"\rvert")


def _group(token: Token, stream: Stream) -> list[Token]:
    return [token, *stream.until("}"), token.saying("}")] if token.text == "{" else [token]


def _skip_row_options(stream: Stream) -> None:
    ahead = spell(reversed(stream.waiting[-12:]))
    if ahead.startswith("*"):
        stream.take()
    if re.match(r"\*?\[\s*-?[\d.]*\s*(pt|ex|em|mm|cm|in|\\[a-z]+)\s*\]", ahead):
        stream.option()


def _opens_with_relation(stream: Stream) -> bool:
    """Whether the next row has its relation sign at the point of alignment."""
    ahead: list[str] = []
    for token in reversed(stream.waiting):
        if token.text in _ROWS:
            break
        ahead += [token.text] if token.text != SPACE else []
    pairs = zip(["&", *ahead], ahead, strict=False)
    return any("&" in pair and not RELATIONS.keys().isdisjoint(pair) for pair in pairs)


def _outer_item(token: Token, stream: Stream) -> _Item:
    text = token.text
    if text == ":" and stream.peek() == "=":
        return _Item("sign", stream.take(), ":=")
    if text == r"\not" and stream.peek() in RELATIONS:
        return _Item("sign", [token], "!=" if stream.take()[0].text == "=" else "to")
    if text in RELATIONS:
        follower = stream.waiting[-1].text if stream.waiting else ""
        if joined := {"=:": ":=", "<=": "<=", ">=": ">=", "==": "="}.get(text + follower):
            stream.take()
        if text == r"\xrightarrow":
            stream.option(), stream.argument()
        return _Item("sign", [token], joined or RELATIONS[text])
    if text in _STACKED:
        return _stacked(token, stream)
    if text in _TEXT:
        words = stream.argument()
        said = "".join(SPACE if t.text in _NARROW else t.text for t in words)
        if _LINKING_WORDS.match(said) or (text != r"\mathrm" and SPACE in said.strip()):
            return _Item("words", words, said.strip().lower())
        return _Item("math", [token, token.saying("{"), *words, token.saying("}")])
    if text == "{":
        group = _group(token, stream)
        inner = [t for t in group[1:-1] if t.text != SPACE]
        if not inner and stream.peek() not in ("_", "^"):
            return _Item("space", [])
        if inner and inner[0].text in _SMALL:
            return _Item("words", group, "by")
        is_sign = inner and all(t.text in RELATIONS or t.text in _OPERATORS for t in inner)
        if is_sign or (inner and inner[0].text in _STACKED):
            stream.push(inner)
            return _Item("space", [])
        return _Item("math", group)
    if text in ("_", "^"):
        return _Item(
            "math", [token, *(t for first in stream.take() for t in _group(first, stream))]
        )
    if text == ".":
        if (follower := stream.waiting[-1].text if stream.waiting else "").isdigit():
            return _Item("math", [token])
        if follower == ".":
            while stream.accept("."):
                pass
            return _Item("math", [token.saying(r"\ldots")])
        return _Item("stop", [token])
    kinds = {"operator": _OPERATORS, "arrow": ARROWS, "words": _BREAKS, "comma": (",", ";")}
    return _Item(next((k for k, texts in kinds.items() if text in texts), "math"), [token], text)


def _stacked(token: Token, stream: Stream) -> _Item:
    note, base = stream.argument(), stream.argument()
    marks = [t for t in base if t.text not in (SPACE, "{", "}")]
    if len(marks) == 1 and marks[0].text in ARROWS:
        return _Item("arrow", marks, marks[0].text)
    if len(marks) == 1 and (relation := RELATIONS.get(marks[0].text)):
        said = re.sub(r"\\(text|math)\w*|[{}. ]", "", spell(note)).lower()
        if said in ("def", r"\triangle", r"\delta"):
            relation = ":="
        return _Item("sign", marks, "!" if said in ("!", "?", "set", "d") else relation)
    left, right = token.saying("{"), token.saying("}")
    return _Item("math", [token, left, *note, right, left, *base, right])


def _cells(row: list[_Item]) -> Iterator[list[_Item]]:
    """The row's columns: a tab that follows a finished formula starts the next."""
    cell: list[_Item] = []
    aligned = filled = signed = False
    for position, item in enumerate(row):
        if item.kind == "tab" and filled:
            following = next((i.kind for i in row[position + 1 :] if i.kind != "space"), "")
            if signed or following != "sign":
                yield cell
                cell, aligned, filled, signed = [], False, False, False
                continue
        aligned = aligned or item.kind == "tab"
        signed = signed or item.kind == "sign"
        if item.kind in ("math", "sign", "operator"):
            filled = aligned and item.kind == "math"
        cell.append(item)
    yield cell


class _Column:
    """Joins the rows of one column into chains."""

    def __init__(self, aside: bool) -> None:
        self.aside = aside
        self.chains: list[Chain] = []
        self.main: Chain | None = None  # the chain that the next row may go on with
        self.is_open = False  # its last member may go on
        self._row_went_on = False

    def add_row(self, row: list[_Item]) -> None:
        lead, previous = "", None
        for separators, piece in _pieces(row):
            words = " ".join(item.meaning for item in separators if item.kind in ("words", "arrow"))
            lead = f"{lead} {words}".strip()
            if not (solid := [item for item in piece if item.kind not in ("space", "tab")]):
                self.is_open &= not any(item.kind in ("comma", "stop") for item in separators)
                continue
            has_sign = any(item.kind == "sign" for item in solid)
            if solid[0].kind == "sign" and (previous or self.main):
                chain = previous or self.main
            elif previous is None and self.main and not lead and self._goes_on(piece, solid):
                chain = self.main
            else:
                if previous and not has_sign and solid[0].tokens[0].text not in ("(", r"\ldots"):
                    previous.cut.add(len(previous.members) - 1)
                is_reason = bool(lead) and lead not in ("and", *ARROWS)
                is_beside = previous is not None and (is_reason or self._row_went_on)
                chain = Chain(lead=lead, aside=self.aside or (is_beside and lead not in ARROWS))
                self.chains.append(chain)
            assert chain
            if previous is None:
                self._row_went_on = bool(chain.signs)
            if previous is None or (has_sign and chain.aside == self.aside):
                self.main = chain
            self.is_open = chain is self.main or self.is_open
            _extend(chain, piece)
            lead, previous = "", chain
        if lead in ARROWS:
            self.is_open = False

    def _goes_on(self, piece: list[_Item], solid: list[_Item]) -> bool:
        """Whether a row that does not open with a relation sign continues the member above."""
        assert self.main
        if _last(self.main.members[-1]) in ("", *_OPERATORS):
            return True
        if not self.is_open:
            return False
        kinds = [item.kind for item in piece if item.kind != "space"]
        if "sign" not in kinds:
            return True
        is_left_side = "tab" in kinds and kinds[0] != "tab"
        if not self.main.signs:
            return solid[0].kind == "operator"
        is_minus = solid[0].meaning in ("-", "−")
        return solid[0].kind == "operator" and (not is_minus or "tab" in kinds and not is_left_side)


def _last(member: list[Token]) -> str:
    return next((t.text for t in reversed(member) if t.text != SPACE and t.text not in _NARROW), "")


def _extend(chain: Chain, piece: list[_Item]) -> None:
    """An operator or a sign that ends one row and opens the next is there once."""
    is_first = True
    for item in piece:
        member = chain.members[-1]
        last = _last(member)
        if item.kind == "sign":
            if last or not (is_first and chain.signs):
                chain.signs.append(Sign(item.meaning, item.tokens[0]))
                chain.members.append([])
        elif item.kind != "tab" and (member or item.kind != "space"):
            is_repeat = is_first and item.kind == "operator" and last == item.meaning
            member += [] if is_repeat else item.tokens
        is_first = is_first and item.kind in ("space", "tab")


def _pieces(row: list[_Item]) -> Iterator[tuple[list[_Item], list[_Item]]]:
    """The formulas of a row, each with the separators that stand before it."""
    solid = [n for n, item in enumerate(row) if item.kind not in ("space", "tab", "wide")]
    separators: list[_Item] = []
    piece: list[_Item] = []
    passed = 0
    for position, item in enumerate(row):
        passed += passed < len(solid) and solid[passed] == position
        if item.kind == "wide":
            before = row[solid[passed - 1]].kind if passed else ""
            after = row[solid[passed]].kind if passed < len(solid) else ""
            separates = before == after == "math"
        elif item.kind == "comma":
            separates = _ends_statement(piece, row[position + 1 :])
        else:
            separates = item.kind in ("words", "arrow", "stop")
        if separates:
            if any(part.kind not in ("space", "tab") for part in piece):
                yield separators, piece
                separators, piece = [], []
            separators.append(item)
        elif item.kind != "wide":
            piece.append(item)
    yield separators, piece


def _ends_statement(before: list[_Item], after: list[_Item]) -> bool:
    """Whether a comma parts two statements, and not the items of `a, b > 0` or `i = 1, ..., n`."""
    solid = [item for item in after[:60] if item.kind not in ("space", "tab")]
    if not solid or solid[0].kind in ("wide", "words", "arrow"):
        return True
    if not any(item.kind == "sign" for item in before):
        return False
    written = [item.tokens[0].text for item in before if item.kind != "space"]
    if written[-1] in _DOTS or solid[0].tokens[0].text in _DOTS:
        return False
    for item in solid:
        if item.kind == "sign":
            return True
        if item.kind in ("wide", "words", "arrow") or item.tokens[0].text in _DOTS:
            break
    return False
