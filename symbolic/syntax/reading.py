"""Reading one formula, label or answer."""

import re
from itertools import pairwise

from symbolic.syntax.errors import MAX_HEIGHT, Unreadable
from symbolic.syntax.parser import Parser
from symbolic.syntax.scope import Scope
from symbolic.syntax.settling import settle
from symbolic.syntax.symbols import spelling
from symbolic.syntax.tokens import Token, is_latex, tokenize
from symbolic.syntax.vocabulary import BRACKETS, CLOSERS, RELATIONS
from symbolic.syntax.words import spell_out
from symbolic.terms.nodes import (
    Apply,
    Bind,
    Call,
    Const,
    Div,
    Index,
    Mul,
    Neg,
    Num,
    Pow,
    Sym,
    Term,
    Tuple,
)

NOTHING = Scope()
_LABEL_SIGNS = ("=", "approx", "propto", "sim", ":")


class Source:
    """A text in tokens, of which any stretch can be read."""

    def __init__(self, text: str, scope: Scope) -> None:
        self.text, self.scope, self.latex = text, scope, is_latex(text)
        self.words = tokenize(text)
        self.tokens = spell_out(self.words, scope, self.latex)

    def draft(self, tokens: list[Token], labels: bool = False) -> Term:
        parser = Parser(self.text, trimmed(tokens), self.scope, self.latex, labels)
        term = parser.statement()
        if parser.token.kind in ("choose", "over"):
            parser.move_to(0)
            term = parser.group()
        if parser.token.kind != "eof":
            parser.unexpected()
        if len(term.key) > 4 * MAX_HEIGHT and _is_too_tall(term):
            parser.fail(f"This has more than {MAX_HEIGHT} levels.", tokens[0])
        return term

    def term(self, tokens: list[Token], labels: bool = False) -> Term:
        draft = self.draft(tokens, labels)
        return settle(draft, self.text, self.scope, labels)

    def label(self, tokens: list[Token]) -> Term | None:
        """What the tokens name, if they are one symbol or a quantity that the scope lacks."""
        kinds = {token.kind for token in tokens}
        if "word" in kinds and kinds <= {"word", "name"}:
            return Sym(" ".join(token.text for token in tokens)) if len(tokens) < 4 else None
        if tokens and re.fullmatch(
            "[A-Z]{3,5}", name := self.text[tokens[0].start : tokens[-1].end]
        ):
            return Sym(name)  # such as MSE
        if len(tokens) > 1 and tokens[-1].kind == "*" and tokens[-2].kind != "^":
            tokens = tokens[:-1]
        if [token.kind for token in tokens[1:2]] in (["|"], ["mid"]):
            tokens = tokens[:1]  # the law of `mu | D`
        try:
            term = settle(self.draft(tokens, labels=True), self.text, self.scope, labels=True)
        except Unreadable:
            return self._described(tokens)
        return term if _is_label(term, self.scope) else None

    def _described(self, tokens: list[Token]) -> Term | None:
        """A name and one bracket that holds no formula, as in P(at least one six)."""
        outer = [tokens[place] for place in top_level(tokens)]
        kinds = [token.kind for token in outer]
        is_call = (
            kinds[:1] == ["name"] and kinds[-1] in ("(", "[", "\\{") and tokens[-1].kind in CLOSERS
        )
        if not is_call or (len(kinds) > 2 and (len(kinds) != 4 or kinds[1] != "_")):
            return None
        if outer[0].text in self.scope.symbols and outer[0].text not in ("p", "P"):
            return None
        inside = self.text[outer[-1].end : tokens[-1].start]
        return Apply(
            Sym(outer[0].text), (Sym(" ".join(re.findall(r"(?<![\\\w])\w+", inside)) or "?"),)
        )


def trimmed(tokens: list[Token]) -> list[Token]:
    """The tokens without the punctuation that ends a sentence, or braces around them all."""
    end = len(tokens)
    while end and tokens[end - 1].kind in (".", ",", ";"):
        end -= 1
    tokens = tokens[:end]
    if end > 2 and tokens[0].kind == "{" and len(top_level(tokens)) == 1:
        return tokens[1:-1] if tokens[-1].kind == "}" else tokens
    return tokens


def top_level(tokens: list[Token]) -> list[int]:
    """The places of the tokens that no bracket holds, opening brackets among them."""
    places, depth = [], 0
    for place, token in enumerate(tokens):
        if depth == 0:
            places.append(place)
        depth = max(0, depth + (token.kind in BRACKETS) - (token.kind in CLOSERS))
    return places


def _is_too_tall(term: Term) -> bool:
    level = [term]
    for _ in range(MAX_HEIGHT):
        if not (level := [child for node in level for child in node.children]):
            return False
    return True


def _is_label(term: Term, scope: Scope) -> bool:
    match term:
        case Sym() | Index():
            return True
        case Tuple(items):
            return all(_is_label(item, scope) for item in items)
    return _is_new_quantity(term, scope)


def _is_new_quantity(term: Term, scope: Scope) -> bool:
    match term:
        case Sym(name) | Index(Sym(name)):
            return name not in scope.symbols
        case Apply(Sym(name), args, conditions):
            is_product = len(args) == 1 and not conditions and args[0].children and len(name) == 1
            if is_product and name not in "EHPp" and not isinstance(args[0], Bind | Index):
                return name not in scope.symbols
            return True
        case Pow(base, exponent) if not exponent.free:
            return _is_new_quantity(base, scope)
        case Call("ln" | "sqrt", (inner,)) | Neg(inner) | Bind("derivative", _, _, inner):
            return _is_new_quantity(inner, scope)
    return False


def read(text: str, scope: Scope = NOTHING) -> Term:
    """An expression, a statement, or several values as a `Tuple`."""
    source = Source(text, scope)
    is_bold = any(token.font == "bf" for token in source.tokens)
    return settle(source.draft(source.tokens), text, scope, labels=is_bold and not scope.samples)


def read_label(text: str, scope: Scope = NOTHING) -> Term:
    """The name of a quantity, such as `p(x = 1 | D)`: a name before a bracket is a function."""
    source = Source(text, scope)
    return source.term(source.tokens, labels=True)


def split_label(text: str, scope: Scope = NOTHING) -> tuple[Term | None, Term]:
    """An answer's label, if it has one, and the answer. Several values have a `Tuple` of each."""
    source = Source(text, scope)
    tokens = trimmed(source.tokens)
    if tokens and tokens[0].kind == "implies":
        del tokens[0]
    level = top_level(tokens)
    signs = [place for place in level if tokens[place].kind in (*RELATIONS, ":")]
    if not signs:
        return None, _value(source, tokens)
    commas = [place for place in level if tokens[place].kind in (",", ";", "and")]
    rows = [place for place in level if _starts_apart(tokens, place)]
    if len(signs) > 1 and commas + rows:
        cuts = pairwise(sorted([0, *commas, *(place + 1 for place in commas), *rows, len(tokens)]))
        pairs = [_labelled(source, tokens[a:b]) for a, b in cuts if b > a and a not in commas]
        labels = tuple(label for label, _ in pairs if label is not None)
        if len(labels) == len(pairs) > 1:
            return Tuple(labels), Tuple(tuple(source.term(rest) for _, rest in pairs))
    label, rest = _labelled(source, tokens)
    if not rest:
        raise Unreadable("The formula ends too soon.", text, tokens[-1].end)
    return label, _value(source, rest)


def _value(source: Source, tokens: list[Token]) -> Term:
    """`5/6 (0.83)`, `0.8(3)` and `1½` are seldom meant as products."""
    kinds = [token.kind for token in tokens]
    is_number = {*kinds[:-3]} <= {"number", "fraction", "/", "frac", "{", "}"} and len(kinds) > 3
    has_point = any("." in token.text for token in tokens)
    if is_number and has_point and kinds[-3:] == ["(", "number", ")"]:
        reason = "A number in brackets follows another. Give one value, or write * between them."
        raise Unreadable(reason, source.text, tokens[-3].start)
    term = source.term(tokens)
    match term.operand if isinstance(term, Neg) else term:
        case Mul((Num(), Div(Num(above), Num(below)))) if above < below and "*" not in kinds:
            reason = "This may be a mixed number or a product. Write + or * before the fraction."
            raise Unreadable(reason, source.text, tokens[0].end)
    return term


def _starts_apart(tokens: list[Token], place: int) -> bool:
    """Whether a symbol starts a new row or follows a quad, with no sign before it."""
    token = tokens[place]
    is_apart = token.kind in ("name", "accent") and bool(token.gap == 3 or token.row)
    return is_apart and place > 0 and tokens[place - 1].kind not in (*RELATIONS, *"+-*/")


def _labelled(source: Source, tokens: list[Token]) -> tuple[Term | None, list[Token]]:
    """The first label, and what is left when every leading label is dropped."""
    first, start = None, 0
    for place in top_level(tokens):
        if tokens[place].kind not in _LABEL_SIGNS:
            continue
        label = source.label(tokens[start:place])
        is_ratio = tokens[place].kind == ":"
        is_value = (
            (start > 0 or is_ratio)
            and label is not None
            and not _is_new_quantity(label, source.scope)
        )
        if place > 0 and (label is None or is_value):
            break
        first, start = first or label, place + 1
    return first, tokens[start:]


def read_answer(text: str, scope: Scope = NOTHING) -> Term:
    return split_label(text, scope)[1]


def symbol_name(text: str) -> str:
    r"""The plain name of a symbol: `\alpha`, `α` and `alpha` are all "alpha"."""
    try:
        source = Source(text, NOTHING)
        term = source.draft(source.tokens)
    except Unreadable:
        if text.isascii() and text.isidentifier() and text[0] != "_":
            return text
        raise
    match term:
        case Sym(name) | Const(name):
            return name
        case Index(Sym(base), indices) if flat := spelling(base, indices):
            return flat
    if text.isascii() and text.isidentifier():
        return text
    raise Unreadable("Expected one symbol.", text, 0)
