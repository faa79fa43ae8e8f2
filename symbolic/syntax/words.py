"""What a run of letters is: a known name, a product of symbols, a subscript, or prose."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from symbolic.syntax.names import ACCENT, GREEK, STEM
from symbolic.syntax.scope import Scope
from symbolic.syntax.tokens import Token
from symbolic.syntax.vocabulary import (
    DENSITIES,
    ENGLISH,
    ESTIMATES,
    FUNCTIONS,
    KEYWORDS,
    LIBRARIES,
    QUANTITIES,
)

_SYMBOL = re.compile(rf"(?:{STEM})(?:{ACCENT})*")
_JOINED = "sqrt|exp|log|ln|sinh|cosh|tanh|sin|cos|tan"
_PIECE = re.compile(rf"{_JOINED}|{_SYMBOL.pattern}")
_ALIASES = {"lamda": "lambda", "lam": "lambda", "PI": "pi", "GAMMA": "Gamma", "Pr": "P"}
_SETS = {"NN": "N", "RR": "R", "ZZ": "Z"}
_ARITHMETIC = frozenset(["+", "-", "*", "/", "^", "(", "number", "root"])
_LONGEST_GUESS = 3  # letters, in a product of symbols that are not all in play


def spell_out(tokens: list[Token], scope: Scope, latex: bool) -> list[Token]:
    """The tokens with each word settled. What keeps the kind "word" is prose."""
    speller = _Speller(tokens, scope, latex)
    spelt: list[Token] = []
    for place, token in enumerate(tokens):
        if token.kind == "." and spelt and spelt[-1].text in LIBRARIES:
            spelt.pop()
        elif token.kind != "word" or token.text in LIBRARIES and speller.kind(place + 1) == ".":
            spelt.append(token)
        elif token.text in ("x", "X") and speller.is_times(place):
            spelt.append(_as(token, "*", "×"))
        elif len(token.text) == 1:
            spelt.append(_as(token, "name", token.text))
        else:
            spelt += speller.settle(place)
    return spelt


def _as(token: Token, kind: str, text: str) -> Token:
    return Token(kind, text, token.start, token.end, token.gap, token.font, token.row)


class _Speller:
    def __init__(self, tokens: list[Token], scope: Scope, latex: bool) -> None:
        self.tokens, self.scope, self.latex = tokens, scope, latex

    def kind(self, place: int) -> str:
        return self.tokens[place].kind if 0 <= place < len(self.tokens) else ""

    @cached_property
    def in_play(self) -> set[str]:
        alone = {t.text for t in self.tokens if t.kind == "word" and len(t.text) == 1}
        return alone | self.scope.stems | {"e"}

    @cached_property
    def has_arithmetic(self) -> bool:
        return any(token.kind in _ARITHMETIC for token in self.tokens)

    def settle(self, place: int) -> list[Token]:
        token = self.tokens[place]
        word, upright = token.text, token.font in ("rm", "text")
        called = self.kind(place + 1) in ("(", "[", "\\{")
        if _SYMBOL.fullmatch(word) and not self.is_two_letters(word):
            return [_as(token, "name", word)]
        if word in self.scope.stems:
            return [_as(token, "name", word)]
        if self.is_tag(place):
            return [_as(token, "tag", word)]
        if word in KEYWORDS:
            return [_as(token, KEYWORDS[word], word)]
        if word == "choose" and not (called and not token.gap):
            return [_as(token, "choose", word)]
        if word == "to" and self.kind(place - 2) == "=":
            return [_as(token, "dots", "..")]
        if word == "Exp" and called:
            return [_as(token, "density", word)]
        if re.fullmatch("[nN]C[kmrx]", word) and not called and "C" not in self.scope.stems:
            kinds = ("(", "name", "choose", "name", ")")
            return [_as(token, kind, text) for kind, text in zip(kinds, f"({word})", strict=True)]
        if word in DENSITIES and called:
            return [_as(token, "density", DENSITIES[word])]
        if (name := word.lower() if called else word) in FUNCTIONS:
            return [_as(token, "function", FUNCTIONS[name])]
        if word in _ALIASES:
            return [_as(token, "name", _ALIASES[word])]
        if word in _SETS and self.kind(place - 1) in ("in", "word", "_", "(", "{"):
            return [replace(token, kind="name", text=_SETS[word], font="bb")]
        if word in QUANTITIES and (called or self.kind(place + 1) in ("_", "=")):
            return [_as(token, "name", word)]
        if not self.latex and (stem := self.subscripted_stem(word)):
            below = word[len(stem) :]
            kind = "name" if len(below) == 1 else "tag"
            return [_as(token, *pair) for pair in (("name", stem), ("_", "_"), (kind, below))]
        pieces = _PIECE.findall(word) if not self.is_two_letters(word) else list(word)
        if upright and not (pieces[0] == "d" and len(pieces) == 2):
            is_name = called or self.kind(place + 1) in ("_", "=") or token.font == "rm"
            return [_as(token, "name", word) if is_name and word not in ENGLISH else token]
        return list(self.split(token, pieces)) if self.is_product(word, pieces) else [token]

    def subscripted_stem(self, word: str) -> str | None:
        """`xm` is x_m if that is in play and x is not, and `alphak` is a component."""
        if not (found := _SYMBOL.match(word)):
            return None
        stem, below, scope = found[0], word[found.end() :], self.scope
        is_name = f"{stem}_{below}" in scope.symbols and not {stem, below} <= scope.symbols
        return stem if is_name or (stem in scope.vectors and below in tuple("ijk")) else None

    def is_times(self, place: int) -> bool:
        """Whether the letter stands for ×, as in `7 x 10^-12`."""
        is_between = self.kind(place - 1) == self.kind(place + 1) == "number"
        is_power = (
            is_between and self.tokens[place + 1].text == "10" and self.kind(place + 2) == "^"
        )
        return is_power and self.tokens[place].text not in self.scope.stems

    def is_two_letters(self, word: str) -> bool:
        """In LaTeX, `nu` and `xi` are products when their letters are in play."""
        stems = self.scope.stems
        return self.latex and len(word) == 2 and word not in stems and stems.issuperset(word)

    def is_tag(self, place: int) -> bool:
        """Whether the word is the whole of a script, as in `x_{nk}` or `mu_ML`."""
        token, before = self.tokens[place], place - 1
        while self.kind(before) in ("number", ",", "word", "name") and place - before < 6:
            before -= 1
        if self.kind(before) in ("{", "(") and self.kind(place + 1) in ("}", ")", ",", "number"):
            script = self.kind(before - 1)
            return script == "_" or script == "^" and token.text in ESTIMATES
        whole = token.text in ESTIMATES
        if self.kind(place - 1) == "_":
            return whole or not self.latex or token.font in ("rm", "text")
        return whole and self.kind(place - 1) == "^"

    def is_product(self, word: str, pieces: list[str]) -> bool:
        strangers = {piece for piece in pieces if len(piece) == 1} - self.in_play
        if not strangers:
            return True
        if word.lower() in ENGLISH and word[1:].islower():
            return False
        if len(word) == 2 and word[0] in "Nn" and not self.scope.stems:
            return True  # Np
        if len(pieces) == 2 and (pieces[0] == "d" or pieces[0] in FUNCTIONS):
            return self.latex or self.has_arithmetic or pieces[0] != "d"
        if len(pieces) > _LONGEST_GUESS:
            return False
        spelt_out = any(piece in GREEK or piece in FUNCTIONS for piece in pieces)
        return self.latex or len(strangers) == 1 and (self.has_arithmetic or spelt_out)

    def split(self, token: Token, pieces: list[str]) -> Iterator[Token]:
        start, gap, row = token.start, token.gap, token.row
        for piece in pieces:
            kind = "function" if piece in FUNCTIONS else "name"
            yield Token(kind, piece, start, start + len(piece), gap, token.font, row)
            start, gap, row = start + len(piece), 0, ""
