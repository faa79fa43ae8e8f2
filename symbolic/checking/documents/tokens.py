"""TeX's tokens, each of which remembers where its author typed it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple


@dataclass(frozen=True)
class Place:
    file: str
    line: int
    column: int
    cell: int | None = None  # in a notebook; the line and column are still the file's

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


@dataclass(eq=False)
class Source:
    """A file, or a cell of the `notebook` with the offset in it of each character."""

    name: str
    text: str
    notebook: Source | None = None
    offsets: Sequence[int] = ()
    cell: int | None = None

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]

    def place(self, offset: int) -> Place:
        file = self.notebook or self
        offset = self.offsets[offset] if self.notebook else offset
        line = bisect_right(file._line_starts, offset)
        return Place(self.name, line, offset - file._line_starts[line - 1] + 1, self.cell)


class Token(NamedTuple):
    """A command, a run of letters, a comment, `\\begin{name}`, a space or one other character."""

    text: str
    source: Source
    offset: int
    final: bool = False  # no macro may expand it

    @property
    def place(self) -> Place:
        return self.source.place(self.offset)

    def saying(self, text: str) -> Token:
        return Token(text, self.source, self.offset)


SPACE, PARAGRAPH = " ", r"\par"
_VERBATIM = r"[vV]erbatim\*?|lstlisting|minted|comment|alltt|semiverbatim|filecontents\*?"
_TOKEN = re.compile(
    rf"""(?P<verbatim>\\begin\{{(?P<kind>{_VERBATIM})\}}(?s:.*?)(?:\\end\{{(?P=kind)\}}|\Z)
        | \\(?:verb\*?|lstinline)(?P<fence>[^a-zA-Z\s{{\[]).{{0,500}}?(?P=fence)
        | \\(?:url|href)\{{[^{{}}\n]*\}})
    | (?P<environment>\\(?:begin|end)\s*\{{[a-zA-Z*]+\}})
    | (?P<space>\s+)
    | %.* | \\[a-zA-Z@]+ | \\(?s:.) | [a-zA-Z]+ | \#+\d | .""",
    re.VERBOSE,
)


def tokenise(source: Source, start: int = 0, end: int | None = None) -> Iterator[Token]:
    for found in _TOKEN.finditer(source.text, start, len(source.text) if end is None else end):
        text = found[0]
        if found.lastgroup == "environment":
            text = "".join(text.split())
        elif found.lastgroup:
            text = PARAGRAPH if found.lastgroup == "space" and text.count("\n") > 1 else SPACE
        elif text[1:].isspace():
            text = text[0] + SPACE
        yield Token(text, source, found.start())


def written(text: str, at: Token) -> list[Token]:
    """The tokens of `text`, as if all had been typed at one place."""
    return [at.saying(token.text) for token in tokenise(Source("", text))]


def spell(tokens: Iterable[Token]) -> str:
    parts = [""]
    for token in tokens:
        after_command = parts[-1][:1] == "\\" and parts[-1][-1].isalpha()
        parts.append(SPACE * (after_command and token.text[0].isalpha()) + token.text)
    return " ".join("".join(parts).split(SPACE)).strip()


def is_blank(token: Token) -> bool:
    return token.text == SPACE or token.text[0] == "%"


class Stream:
    """Tokens to be read, with TeX's ways of taking an argument."""

    def __init__(self, tokens: Iterable[Token]) -> None:
        self.waiting = list(tokens)[::-1]

    def __iter__(self) -> Iterator[Token]:
        while self.waiting:
            yield self.waiting.pop()

    def push(self, tokens: Sequence[Token]) -> None:
        self.waiting += reversed(tokens)

    def peek(self) -> str:
        """The next token that is not blank."""
        return next((t.text for t in reversed(self.waiting) if not is_blank(t)), "")

    def take(self) -> list[Token]:
        return next(([token] for token in self if not is_blank(token)), [])

    def accept(self, text: str) -> bool:
        return self.peek() == text and bool(self.take())

    def until(self, closing: str, opening: str = "") -> list[Token]:
        """All up to the next `closing` outside braces. One that is missing costs a paragraph."""
        taken: list[Token] = []
        depth = 0
        for token in self:
            if token.text == closing and depth <= 0:
                break
            if token.text == PARAGRAPH and closing != "}":
                self.push([token])
                break
            nested = closing if opening else "}"
            depth += (token.text in ("{", opening)) - (token.text in ("}", nested))
            taken.append(token)
        return taken

    def argument(self) -> list[Token]:
        if self.accept("{"):
            return self.until("}")
        if self.peek() in ("", "}"):
            return []
        (token,) = self.take()
        if token.text.isalpha() and len(token.text) > 1:
            self.push([token.saying(token.text[1:])])
            return [token.saying(token.text[0])]
        return [token]

    def option(self, opening: str = "[", closing: str = "]") -> list[Token] | None:
        return self.until(closing, opening) if self.accept(opening) else None
