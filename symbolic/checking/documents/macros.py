"""Expands a document's macros and the files that it inputs, within limits."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from symbolic.checking.documents.packages import COMMANDS, Command, fill
from symbolic.checking.documents.tokens import (
    Source,
    Stream,
    Token,
    is_blank,
    spell,
    tokenise,
    written,
)
from symbolic.present.files import read_text
from symbolic.terms.outcomes import BadInput

MOST_BYTES = 5_000_000  # of LaTeX or Markdown in one document; a 1,000-page book has about 3 MB
MOST_FROM_ONE_USE = 100_000  # tokens that one use of a macro may grow to
MOST_GROWTH = 20  # tokens that macros may add for each token typed
MOST_INPUTS = 2_000

# A macro that programs TeX is left alone, and so a formula that uses it is unreadable.
_PROGRAMMING = re.compile(r"\\(if(?!f$).*|.*@.*|expandafter|csname|futurelet|loop)")
_STRUCTURE = re.compile(r"\\((sub)*section|chapter|part|par|begin|end|item|\[|\]|\\|input)")
_END_OF_INPUT = "%end of input"
SKIP = re.compile(r"%+\s*(?:derive[ -])?audit\s*:\s*(skip|ignore)\b", re.IGNORECASE)


def read_file(path: Path, name: str, most: int = MOST_BYTES) -> Source:
    return Source(name, read_text(path, most, "Audit it in parts."))


@dataclass(frozen=True)
class Macro:
    body: list[Token]
    delimiters: tuple[str, ...] = ()  # what ends each argument; "" for a token or a group
    default: list[Token] | None = None  # of the first argument, if that is optional
    opening: str = ""

    def __call__(self, at: Token, stream: Stream) -> list[Token]:
        arguments = []
        if self.opening:
            stream.accept(self.opening)
        if self.default is not None:
            option = stream.option()
            arguments.append(fill(self.default, [], at) if option is None else option)
        for end in self.delimiters[len(arguments) :]:
            arguments.append(stream.until(end) if end else stream.argument())
        return fill(self.body, arguments, at)


@dataclass
class Expander:
    path: Path
    problems: list[str] = field(default_factory=list)  # files that had to be left out
    inputs: list[Path] = field(default_factory=list)
    macros: dict[str, Command] = field(default_factory=lambda: dict(COMMANDS))

    def expand(self, tokens: Iterable[Token]) -> Iterator[Token]:
        stream = Stream(tokens)
        self._open, self._bytes, self._skipping = [self.path.resolve()], 0, False
        self._allowance = MOST_FROM_ONE_USE + MOST_GROWTH * len(stream.waiting)
        floor, grown = len(stream.waiting), 0
        for token in stream:
            if len(stream.waiting) < floor:  # the author typed this one
                floor, grown, use = len(stream.waiting), 0, token
            if token.text == _END_OF_INPUT:
                self._open.pop()
            elif token.text in _PRIMITIVES and not token.final:
                before = len(stream.waiting)
                _PRIMITIVES[token.text](self, token, stream)
                if len(stream.waiting) > before:
                    floor = len(stream.waiting)
            elif token.text in self.macros and not token.final:
                produced = self.macros[token.text](token, stream)
                floor = min(floor, len(stream.waiting))
                stream.push(produced)
                grown += len(produced) + 1
                self._allowance -= len(produced) + 1
                if grown > MOST_FROM_ONE_USE or self._allowance < 0:
                    raise BadInput(
                        f"{use.place}: the macro {use.text} expands for ever, or past "
                        f"{MOST_FROM_ONE_USE:,} tokens. Look for a macro that uses itself."
                    )
            else:
                if not is_blank(token) or SKIP.match(token.text):
                    self._skipping = is_blank(token)
                yield token

    def _define(self, name: str, macro: Macro) -> None:
        if any(_PROGRAMMING.fullmatch(token.text) for token in macro.body):
            self.macros.pop(name, None)
        elif name.startswith("\\") and not _STRUCTURE.fullmatch(name):
            self.macros[name] = macro

    def _signature(self, stream: Stream) -> tuple[str, tuple[str, ...], list[Token] | None]:
        stream.accept("*")
        name, count = spell(stream.argument()), spell(stream.option() or [])
        return name, ("",) * (int(count) if re.fullmatch("[0-9]", count) else 0), stream.option()

    def _new_command(self, at: Token, stream: Stream) -> None:
        name, delimiters, default = self._signature(stream)
        macro = Macro(stream.argument(), delimiters, default)
        if at.text != r"\providecommand" or self.macros.get(name) is COMMANDS.get(name):
            self._define(name, macro)

    def _new_environment(self, at: Token, stream: Stream) -> None:
        name, delimiters, default = self._signature(stream)
        # Its own name stays in sight, since an exercise or a solution starts a new context.
        begin, end = (t._replace(final=True) for t in written(rf"\begin{{{name}}}\relax", at)[:2])
        self._define(begin.text, Macro([begin, *stream.argument()], delimiters, default))
        self._define(rf"\end{{{name}}}", Macro([*stream.argument(), end]))

    def _def(self, at: Token, stream: Stream) -> None:
        name = spell(stream.take())
        pattern = [token.text for token in stream.until("{") if not is_blank(token)]
        delimiters = tuple(
            "" if after.startswith("#") else after
            for text, after in zip(pattern, [*pattern[1:], "#"], strict=False)
            if text.startswith("#")
        )
        opening = pattern[0] if pattern and not pattern[0].startswith("#") else ""
        self._define(name, Macro(stream.until("}"), delimiters, opening=opening))

    def _let(self, at: Token, stream: Stream) -> None:
        name = spell(stream.take())
        stream.accept("=")
        for meaning in stream.take():
            if meaning.text in self.macros:
                self.macros[name] = self.macros[meaning.text]
            else:
                self._define(name, Macro([meaning._replace(final=True)]))

    def _operator(self, at: Token, stream: Stream) -> None:
        stream.accept("*")
        name = spell(stream.argument())
        self._define(name, Macro(fill(written(r"\operatorname{#1}", at), [stream.argument()], at)))

    def _paired(self, at: Token, stream: Stream) -> None:
        name, left, right = (spell(stream.argument()) for _ in range(3))
        macro = Macro(written(rf"\left{left} #2\right{right} ", at), ("", ""), [])

        def starred(use: Token, rest: Stream) -> list[Token]:
            rest.accept("*")
            return macro(use, rest)

        self.macros[name] = starred

    def _if_false(self, at: Token, stream: Stream) -> None:
        depth = 1
        for token in stream:
            if token.text == _END_OF_INPUT:
                self._open.pop()
            depth += bool(re.fullmatch(r"\\if(?!f$|thenelse).*", token.text))
            depth -= token.text == r"\fi" or (depth == 1 and token.text == r"\else")
            if not depth:
                return

    def _new_if(self, at: Token, stream: Stream) -> None:
        stream.take()

    def _package(self, at: Token, stream: Stream) -> None:
        stream.option()
        for name in reversed(spell(stream.argument()).split(",")):
            style = self.path.parent / f"{name.strip()}.sty"
            if self._is_inside(style) and style.resolve() not in self.inputs:
                self._enter(style, at, stream)

    def _input(self, at: Token, stream: Stream) -> None:
        if stream.peek() == "{":
            parts = [self.macros.get(token.text, token) for token in stream.argument()]
            tokens = [t for p in parts for t in (p.body if isinstance(p, Macro) else [p])]
        else:
            tokens = [*stream.take()]
            while stream.waiting and re.fullmatch(r"[\w./-]+", stream.waiting[-1].text):
                tokens += stream.take()
        name = spell(token for token in tokens if isinstance(token, Token)).strip('"')
        folders = (self.path.parent, Path(at.source.name).parent)
        choices = [folder / (name + suffix) for folder in folders for suffix in (".tex", "")]
        if self._skipping:
            stream.push(written(r"\[\]", at))  # an empty display uses up the comment
        elif found := next(filter(self._is_inside, choices), None):
            self._enter(found, at, stream)
        else:
            self.problems.append(
                f"{at.place}: {name} is no file within the document's folder, and was not read. "
                "To leave it out, put `% audit: skip` on the line before."
            )

    def _is_inside(self, path: Path) -> bool:
        try:
            return path.resolve().is_relative_to(self.path.parent.resolve()) and path.is_file()
        except (OSError, ValueError, RuntimeError):
            return False

    def _enter(self, path: Path, at: Token, stream: Stream) -> None:
        if path.resolve() in self._open:
            loop = " -> ".join(file.name for file in [*self._open, path])
            raise BadInput(f"{at.place}: these files input each other in a loop: {loop}.")
        source = read_file(path, path.as_posix())
        self._bytes += len(source.text)
        if self._bytes > MOST_BYTES or len(self.inputs) >= MOST_INPUTS:
            raise BadInput(
                f"{at.place}: the document inputs more than {MOST_INPUTS:,} files or "
                f"{MOST_BYTES // 10**6} MB. Audit it in parts."
            )
        tokens = list(tokenise(source))
        ends = (r"\endinput", r"\end{document}")
        end = next((n for n, token in enumerate(tokens) if token.text in ends), len(tokens))
        self._open.append(path.resolve())
        self.inputs.append(path.resolve())
        self._allowance += MOST_GROWTH * end
        stream.push([*tokens[:end], at.saying(_END_OF_INPUT)])


_PRIMITIVES: dict[str, Callable[[Expander, Token, Stream], None]] = {
    f"\\{name}": action
    for names, action in {
        "newcommand renewcommand providecommand DeclareRobustCommand": Expander._new_command,
        "newenvironment renewenvironment": Expander._new_environment,
        "def gdef": Expander._def,
        "let": Expander._let,
        "DeclareMathOperator": Expander._operator,
        "DeclarePairedDelimiter": Expander._paired,
        "iffalse": Expander._if_false,
        "newif": Expander._new_if,
        "usepackage RequirePackage": Expander._package,
        "input include subfile": Expander._input,
    }.items()
    for name in names.split()
}
