"""Finds the mathematics in a document, with the words that lead up to each piece."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from symbolic.checking.documents.macros import SKIP
from symbolic.checking.documents.tokens import (
    PARAGRAPH,
    SPACE,
    Source,
    Stream,
    Token,
    tokenise,
)
from symbolic.terms.outcomes import BadInput

DISPLAYS = (
    *("equation", "displaymath", "align", "alignat", "flalign", "aligned", "split", "gather"),
    *("gathered", "eqnarray", "multline", "IEEEeqnarray", "dmath"),
)
_CLOSING = {
    r"\[": r"\]",
    **{rf"\begin{{{n}{star}}}": rf"\end{{{n}{star}}}" for n in DISPLAYS for star in ("", "*")},
}
_INLINE = {"$": "$", r"\(": r"\)", r"\begin{math}": r"\end{math}"}
_REMARKS = (r"\intertext", r"\shortintertext", r"\tag", r"\footnote")
_NEW_CONTEXT = re.compile(
    r"\\(chapter|(sub)*section|paragraph|question|problem|exercise)"
    r"|\\begin\{(exercise|problem|question|example|theorem|lemma|proposition|frame)\*?\}",
    re.IGNORECASE,
)
_LIST = re.compile(r"\\(begin|end)\{(?:enumerate|itemize|description)\}")
_NUMBERED = re.compile(r"(?:problem|exercise|question)\s*\d", re.IGNORECASE)
_COMMENT = re.compile(r"%+\s*(?:derive[ -])?audit\s*:\s*(\w*)\s*:?(.*)", re.IGNORECASE)
LONGEST_LEAD = 400  # tokens


@dataclass(frozen=True)
class Passage:
    kind: str  # display, inline, or given by a comment
    tokens: list[Token]
    section: int
    lead: str = ""  # the words since the last display, with $ for each formula among them
    skipped: bool = False
    after_stop: bool = False  # the display before it ended its sentence


def passages(tokens: Iterable[Token]) -> list[Passage]:
    scanner = _Scanner()
    return list(scanner.scan(Stream(tokens)))


class _Scanner:
    def __init__(self) -> None:
        self.section = self.lists = 0
        self.words: list[str] = []
        self.skip_next = self.off = self.stopped = False

    def scan(self, stream: Stream) -> Iterator[Passage]:
        for token in stream:
            text = token.text
            if text == r"\end{document}":
                return
            if text[0] == "%":
                yield from self.comment(token)
            elif text == "$" and stream.waiting and stream.waiting[-1].text == "$":
                stream.take()
                yield from self.display(stream, "$")
                stream.accept("$")
            elif text in _CLOSING:
                stream.push([token] if text != r"\[" else [])
                yield from self.display(stream, _CLOSING[text])
            elif text in _INLINE:
                formula = [t for t in _formula(stream, _INLINE[text]) if t.text[0] != "%"]
                yield Passage("inline", formula, self.section, self.lead(), False, self.stopped)
                self.words.append("$")
            elif found := _LIST.fullmatch(text):
                self.lists += 1 if found[1] == "begin" else -1
            elif (
                text == r"\item"
                and self.lists == 1
                or _NEW_CONTEXT.fullmatch(text)
                or self.starts_exercise(token, stream)
            ):
                self.section, self.words = self.section + 1, []
            elif text in (r"\begin{proof}", r"\begin{solution}"):
                self.words.append("\nproof.")
            else:
                self.words.append("\n" if text == PARAGRAPH else SPACE if text[0] == "\\" else text)

    def starts_exercise(self, token: Token, stream: Stream) -> bool:
        """Whether a paragraph opens with words like "Problem 2.7", as a heading made by hand."""
        return (
            token.text[0] in "PEQ"
            and bool(_NUMBERED.match(token.text + stream.peek()))
            and "".join(self.words[-8:]).rstrip(" {")[-1:] in ("", "\n")
        )

    def lead(self) -> str:
        said = "".join(self.words[-LONGEST_LEAD:]).lower()
        return " ".join(re.findall(r"[^\W\d_]+|[$.,:;]", said))

    def display(self, stream: Stream, closing: str) -> Iterator[Passage]:
        body, kept = Stream(_formula(stream, closing)), []
        lead, section = self.lead(), self.section
        for token in body:
            if token.text[0] == "%":
                yield from self.comment(token)
            elif token.text in _REMARKS:
                body.accept("*")
                yield from self.scan(Stream(body.argument()))
            else:
                kept.append(token)
        yield Passage("display", kept, section, lead, self.skip_next or self.off, self.stopped)
        ends = (t.text for t in reversed(kept) if t.text[0] not in "\\ ~")
        self.stopped = next(ends, "") == "."
        self.words, self.skip_next = [], False

    def comment(self, token: Token) -> Iterator[Passage]:
        if not (found := _COMMENT.match(token.text)):
            return
        verb = found[1].lower()
        if SKIP.match(token.text):
            self.skip_next = True
        elif verb in ("off", "on"):
            self.off = verb == "off"
        elif verb == "given":
            typed = tokenise(Source("", found[2].replace("$", SPACE)))
            yield Passage("given", [token.saying(t.text) for t in typed] or [token], self.section)
        else:
            raise BadInput(f"{token.place}: after `audit:` write given, skip, off or on.")


def _formula(stream: Stream, closing: str) -> list[Token]:
    """All up to `closing`. As in TeX, the paragraph's end ends a formula that was left open."""
    taken: list[Token] = []
    depth = 0
    for token in stream:
        if token.text == closing and (closing != "$" or depth <= 0):
            break
        if token.text == PARAGRAPH and not _closes_soon(stream, closing):
            break
        depth += (token.text == "{") - (token.text == "}")
        taken.append(token.saying(SPACE) if token.text == PARAGRAPH else token)
    return taken


def _closes_soon(stream: Stream, closing: str) -> bool:
    """Whether a blank line is only a slip inside an environment."""
    ahead = (token.text for token in reversed(stream.waiting[-2000:]))
    return next((t for t in ahead if t == closing or t in _CLOSING), "") == closing != "$"
