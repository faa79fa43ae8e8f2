"""Reading several lines of working, as chains of members with relation signs between them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from symbolic.syntax.errors import Unreadable
from symbolic.syntax.reading import NOTHING, Source, trimmed
from symbolic.syntax.scope import Scope
from symbolic.syntax.settling import settle
from symbolic.syntax.tokens import Token
from symbolic.syntax.vocabulary import BRACKETS, CLOSERS, RELATIONS
from symbolic.terms.nodes import Term

_CONNECTIVES = ("implies", "iff")
_OPERATORS = ("+", "-", "*", "/")
_CONDITIONS = ("for", "if", "where")
_DIVIDERS = frozenset([*RELATIONS, *_CONNECTIVES, *_CONDITIONS, ",", ";", ":", "and", "or"])
_LONGEST_PIN = 16  # tokens, in a case that no word introduces, such as a = b = 1/2
_LEAD = re.compile(
    r"(?:\\text\{\s*)?(?:(?:and )?(?:so(?: that)?|hence|thus|therefore|then|finally|i\.e\.|that is"
    r"|giving|yielding|we (?:get|have|find|obtain)|(?:(?:which|this|that) )?(?:gives|yields|means))"
    r"(?![a-z])[ ,:]*)+",
    re.IGNORECASE,
)
_OPENING = re.compile(
    r"""(?:(?:since|now|but|also|in\ particular|for\ example)[ ,:]+)?
    (?:(?:(?P<if>if|for(?:\ (?:all|any|each|every))?|when(?:ever)?|provided|(?-i:At)
        |(?:in\ the\ )?(?:base\ |special\ )?case(?:\ ?\d+(?=:)|\ where|\ of)?)
    |(?P<suppose>(?:suppos|assum)(?:e|ing))
    |(?P<let>let|define|(?:put|set)(?:ting)?|(?:tak|substitut)(?:e|ing)|using|with|given)
    )(?:\ that)?[ ,:}]+(?![ =<>+*/]))?""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True)
class Piece:
    """A stretch of the text, with the term that it is or the reason why it is none."""

    start: int
    end: int
    term: Term | None
    error: Unreadable | None = None
    is_label: bool = False  # it starts its chain, and is one symbol or a quantity such as E[x]


@dataclass(frozen=True)
class Sign:
    op: str  # as in `Rel`
    position: int


@dataclass(frozen=True)
class Chain:
    """`signs[i]` stands between `members[i]` and `members[i + 1]`, on one row or over several."""

    members: tuple[Piece, ...]
    signs: tuple[Sign, ...]
    connective: Sign | None = None  # "implies" or "iff", if one leads to this chain
    condition: Piece | None = None  # what follows "for", "if" or "where"
    opening: str = ""  # the kind of word that introduces it: "if", "suppose" or "let"
    joint: str = ""  # what parts it from a chain before it in its row, such as "," or "and"
    statement: Piece | None = None  # all of it as one term, if it may be something supposed


@dataclass
class Stretch:
    """A chain in tokens."""

    connective: Token | None = None
    members: list[list[Token]] = field(default_factory=lambda: [[]])
    signs: list[Token] = field(default_factory=list)
    condition: list[Token] | None = None
    has_alternatives: bool = False
    opening: str = ""
    joint: str = ""
    kinds: set[str] = field(default_factory=set)  # in its members, so that no comma rescans them

    @property
    def tokens(self) -> list[Token]:
        pairs = zip(self.signs, self.members[1:], strict=True)
        return [*self.members[0], *(token for sign, rest in pairs for token in (sign, *rest))]

    @property
    def is_case(self) -> bool:
        """Whether words with no sign say something of a symbol, as "n is even" does."""
        is_about = "name" in self.kinds and not self.kinds.isdisjoint(["word", "in"])
        is_task = any(token.text in ("the", "a", "an") for token in self.members[0][:1])
        return (
            self.opening in ("if", "suppose") and is_about and ("in" in self.kinds or not is_task)
        )

    def add(self, token: Token) -> None:
        if self.condition is None:
            self.members[-1].append(token)
            self.kinds.add(token.kind)
        else:
            self.condition.append(token)

    def take_alternative(self, token: Token) -> None:
        """`x = 1 or x = 2` is one member, which is a statement."""
        self.members, self.signs, self.has_alternatives = [[*self.tokens, token]], [], True
        self.kinds.add(token.kind)


def read_working(text: str, scope: Scope = NOTHING) -> tuple[Chain, ...]:
    """The chains in an `align` body or in plain lines. Only too long a text raises."""
    source = Source(text, scope)
    return tuple(_chain(source, stretch) for stretch in stretches(source))


def _chain(source: Source, stretch: Stretch) -> Chain:
    signs = tuple(Sign(token.kind, token.start) for token in stretch.signs)
    beside = [sign.position for sign in signs] or [0]
    members = tuple(
        _piece(source, tokens, beside[max(place - 1, 0)], place == 0 and bool(signs))
        for place, tokens in enumerate(stretch.members)
    )
    lead, condition = stretch.connective, stretch.condition
    statement = None
    if stretch.opening or stretch.joint or len(stretch.tokens) < _LONGEST_PIN:
        statement = _piece(source, stretch.tokens, 0, False) if signs else members[0]
    return Chain(
        members,
        signs,
        Sign(lead.kind, lead.start) if lead else None,
        _piece(source, condition, 0, False) if condition else None,
        stretch.opening if signs or stretch.has_alternatives or stretch.is_case else "",
        stretch.joint,
        statement,
    )


def _piece(source: Source, tokens: list[Token], position: int, leads: bool) -> Piece:
    if not (tokens := trimmed(tokens)):
        error = Unreadable("One side of this sign is missing.", source.text, position)
        return Piece(position, position, None, error)
    start, end = tokens[0].start, tokens[-1].end
    if leads and (label := source.label(tokens)) is not None:
        return Piece(start, end, label, is_label=True)
    try:
        return Piece(start, end, settle(source.draft(tokens), source.text, source.scope))
    except Unreadable as error:
        return Piece(start, end, None, error)


def stretches(source: Source) -> list[Stretch]:
    found = [Stretch()]
    rows = [_with_words(source, kept) for row in _rows(source) if (kept := _without_remark(row))]
    depth = 0
    for number, row in enumerate(rows):
        if row[0].kind in (*RELATIONS, *_CONNECTIVES):
            depth = 0  # a bracket left open spoils one member only
        following = rows[number + 1][0].kind if number + 1 < len(rows) else ""
        if number and not depth and not _continues(source, rows[number - 1], row, following):
            found.append(Stretch())
        for place, token in enumerate(row):
            current = found[-1]
            if token.kind == "opening":
                current.opening = token.text
            elif depth or token.kind not in _DIVIDERS and token.gap < 3:
                current.add(token)
            elif token.kind in _CONNECTIVES:
                found.append(Stretch(token, joint=token.kind if place else ""))
            elif current.condition is not None and not (place == 0 and token.kind in RELATIONS):
                current.condition.append(token)
            elif token.kind in (":", ",") and _ends_case(current, row, place):
                found.append(Stretch(joint=":"))
            elif token.kind == "or" or current.has_alternatives:
                current.take_alternative(token)
            elif token.kind in RELATIONS:
                current.signs.append(token)
                current.members.append([])
                current.condition = None
            elif not current.signs and _ends_heading(current, row, place):
                current.members[-1].clear()
                current.opening, current.kinds = "", set()
            elif current.signs and _opens_condition(current, row, place):
                current.condition = []
            elif current.signs and current.members[-1] and _starts_statement(row, place):
                found.append(Stretch(joint=token.kind if token.kind in _DIVIDERS else ","))
                if token.kind not in _DIVIDERS:
                    found[-1].add(token)
            else:
                current.add(token)
            depth = max(0, depth + (token.kind in BRACKETS) - (token.kind in CLOSERS))
    for stretch in found:
        if stretch.condition and stretch.condition[0].kind == "all":
            del stretch.condition[0]
    return [stretch for stretch in found if stretch.signs or trimmed(stretch.members[0])]


def _rows(source: Source) -> Iterator[list[Token]]:
    breaks = ["\\\\"] if any(token.row == "\\\\" for token in source.tokens) else ["\n"]
    row: list[Token] = []
    for token in source.tokens:
        if token.row in breaks and row:
            yield row
            row = []
        row.append(token)
    yield row


def _without_remark(row: list[Token]) -> list[Token]:
    """The row without a reason in words that is set apart at its end."""
    for place, token in enumerate(row):
        is_text = any(t.font == "text" for t in row[place : place + 1 + (token.kind == "(")])
        if place and token.gap == 3 and is_text and token.kind not in (*_DIVIDERS, "density"):
            is_prose = any(t.kind == "word" for t in row[place:]) or not _has_relation(row, place)
            if is_prose and row[place - 1].kind not in (*_OPERATORS, *_DIVIDERS):
                return row[:place]
    while row and row[-1].kind == "and":
        row = row[:-1]
    return row


def _with_words(source: Source, row: list[Token]) -> list[Token]:
    """The row with one token for a word such as "hence", and one for a word such as "if"."""
    is_added = row[0].text in ("and", "where") and not _LEAD.match(source.text, row[0].start)
    if is_added and _has_relation(row, 1):
        row = row[1:]
    tokens: list[Token] = []
    end, depth, may_open, has_relation = 0, 0, True, False
    for token in row:
        if token.start < end:
            continue
        may_lead = not tokens or token.kind in ("word", "and") and has_relation
        if may_lead and (found := _LEAD.match(source.text, token.start)):
            token, may_open = Token("implies", found[0], *found.span()), True
        elif may_open and (found := _OPENING.match(source.text, token.start)) and found[0]:
            token, may_open = Token("opening", found.lastgroup or "", *found.span()), False
        else:
            may_open = token.kind in _CONNECTIVES
        tokens.append(token)
        end = token.end if token.kind in ("implies", "opening") else 0
        has_relation |= depth <= 0 and token.kind in (*RELATIONS, "in")
        depth += (token.kind in BRACKETS) - (token.kind in CLOSERS)
    return row if tokens[-1].kind in ("implies", "opening") and len(tokens) == 1 else tokens


def _ends_case(current: Stretch, row: list[Token], place: int) -> bool:
    if current.opening not in ("if", "suppose") and current.joint not in (",", "and"):
        return False
    if row[place].kind == ":":
        return bool(current.signs) or current.has_alternatives or current.is_case
    return not current.signs and current.is_case and _has_relation(row, place + 1)


def _ends_heading(current: Stretch, row: list[Token], place: int) -> bool:
    """As in "m: y ~ N(0, 1)", or "For a maximum, dL/dmu = 0"."""
    if row[place].kind != ",":
        return row[place].kind == ":"
    is_prose = "word" in current.kinds or any(t.kind == "function" for t in current.members[0][-1:])
    return is_prose and _has_relation(row, place + 1)


def _continues(source: Source, above: list[Token], row: list[Token], following: str) -> bool:
    first = row[0]
    if first.kind == "opening":
        return above[-1].kind in _CONNECTIVES
    if first.kind in (*RELATIONS, "*", "/") or above[-1].kind in (
        *RELATIONS,
        *_OPERATORS,
        *_CONNECTIVES,
    ):
        return True
    if _has_relation(row, 0):
        return first.kind in _OPERATORS and (first.gap == 3 or first.kind == "+")
    if first.kind in _OPERATORS or first.gap == 3:
        return True
    return source.latex and following not in RELATIONS and _has_relation(above, 0)


def _has_relation(row: list[Token], start: int) -> bool:
    depth = 0
    for place in range(start, len(row)):
        kind = row[place].kind
        if depth <= 0 and kind in (*RELATIONS, "in"):
            return True
        if depth <= 0 and start and kind in _DIVIDERS:
            return False
        depth += (kind in BRACKETS) - (kind in CLOSERS)
    return False


def _opens_condition(current: Stretch, row: list[Token], place: int) -> bool:
    """A word such as "for" does, and so does a comma between an equation and a bound."""
    if row[place].kind != ",":
        return row[place].kind in _CONDITIONS
    signs = {token.kind for token in row[place:]} & RELATIONS
    is_equation = current.signs[-1].kind == "="
    return is_equation and bool(signs) and signs <= {"<", "<=", ">", ">=", "!="}


def _starts_statement(row: list[Token], place: int) -> bool:
    """Whether a comma or a wide gap here separates two statements."""
    if row[place].kind in _DIVIDERS:
        after = place + 1 + any(token.kind == "and" for token in row[place + 1 : place + 2])
        return _has_relation(row, after)
    is_joined = row[place].kind in _OPERATORS or row[place - 1].kind in _OPERATORS
    return place > 0 and not is_joined and _has_relation(row, place)
