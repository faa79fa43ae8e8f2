"""A place in a list of tokens, with the brackets paired and the means to complain."""

from collections.abc import Iterator
from typing import NoReturn

from symbolic.syntax.errors import MAX_NESTING, Unreadable
from symbolic.syntax.tokens import Token
from symbolic.syntax.vocabulary import BRACKETS, CLOSERS

TOO_DEEP = f"This is nested more than {MAX_NESTING} deep."
_LOOKAHEAD = 6


class Cursor:
    def __init__(self, text: str, tokens: list[Token]) -> None:
        self.text = text
        end = tokens[-1].end if tokens else 0
        self.tokens = tokens + [Token("eof", "", end, end)] * _LOOKAHEAD
        self.place = 0
        self.token = self.tokens[0]
        self.depth = 0
        self.partners: dict[int, int] = {}
        self._pair_brackets()

    def _pair_brackets(self) -> None:
        """Any closer ends any opener here, since `(0, 1]` is an interval."""
        opened: list[int] = []
        for place, token in enumerate(self.tokens):
            if token.kind in BRACKETS:
                opened.append(place)
                if len(opened) > MAX_NESTING:
                    self.fail(TOO_DEEP, token)
            elif token.kind in CLOSERS:
                if not opened:
                    self.fail("This bracket closes nothing.", token)
                self.partners[opened.pop()] = place
            elif token.kind in ("bad", "word"):
                self.unexpected(token)
        if opened:
            self.fail("This bracket is never closed.", self.tokens[opened[-1]])

    def peek(self, ahead: int = 1) -> Token:
        return self.tokens[self.place + ahead]

    def move_to(self, place: int) -> None:
        self.place, self.token = place, self.tokens[place]

    def take(self) -> Token:
        token = self.token
        if token.kind == "eof":
            self.unexpected()
        self.place += 1
        self.token = self.tokens[self.place]
        return token

    def accept(self, *kinds: str) -> Token | None:
        return self.take() if self.token.kind in kinds else None

    def expect(self, kind: str) -> Token:
        if self.token.kind != kind:
            wanted = "a symbol" if kind == "name" else f"'{kind}'"
            self.fail(f"Expected {wanted} here.")
        return self.take()

    def level(self, place: int) -> Iterator[Token]:
        """The tokens from `place` to the end of its bracket, without those in inner brackets."""
        while (token := self.tokens[place]).kind != "eof" and token.kind not in CLOSERS:
            yield token
            place = self.partners.get(place, place) + 1

    def inside(self) -> list[str]:
        """The kinds of token directly inside the bracket that opens here."""
        return [token.kind for token in self.level(self.place + 1)]

    def after_bracket(self) -> Token:
        return self.tokens[self.partners[self.place] + 1]

    def script_end(self) -> int:
        """The place after the `^` or `_` here, and its token or bracket."""
        return self.partners.get(self.place + 1, self.place + 1) + 1

    def after_script(self) -> Token:
        return self.tokens[self.script_end()]

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING + 2:  # the statement and its innermost symbol count too
            self.fail(TOO_DEEP)

    def error(self, reason: str, token: Token | None = None) -> Unreadable:
        return Unreadable(reason, self.text, (token or self.token).start)

    def fail(self, reason: str, token: Token | None = None) -> NoReturn:
        raise self.error(reason, token)

    def unexpected(self, token: Token | None = None) -> NoReturn:
        token = token or self.token
        shown = repr(self.text[token.start : token.end][:30] or token.text).replace("\\\\", "\\")
        if token.kind == "eof":
            self.fail("The formula ends too soon." if self.place else "There is no formula.")
        if token.kind == "word":
            self.fail(f"{shown} is not a known name or a product of the symbols in play.", token)
        if token.kind == "bad":
            self.fail(f"{shown} is not notation that can be read.", token)
        self.fail(f"Did not expect {shown} here.", token)
