"""The commands of physics, bm and beamer, rewritten as plain LaTeX."""

import re
from collections.abc import Callable

from symbolic.checking.documents.tokens import Stream, Token, spell, written

Command = Callable[[Token, Stream], list[Token]]

# The number of arguments, and what stands for the command.
TEMPLATES: dict[str, tuple[int, str]] = {
    **dict.fromkeys(["bm", "pmb", "vb", "vectorbold", "va", "vu"], (1, r"\boldsymbol{#1}")),
    **dict.fromkeys(["abs", "absolutevalue", "vqty"], (1, r"\left|#1\right|")),
    **dict.fromkeys(["ev", "expval", "expectationvalue"], (1, r"\langle #1\rangle")),
    **dict.fromkeys(["qq", "qqtext"], (1, r"\quad\text{ #1 }\quad")),
    **dict.fromkeys(["qc", "qcomma"], (0, r",\quad")),
    **{
        f"q{word}": (0, rf"\quad\text{{ {word} }}\quad")
        for word in re.findall(r"\w+", "if then else otherwise unless given using assume since")
        + re.findall(r"\w+", "let for all even odd integer and or as in")
    },
    **dict.fromkeys(["ensuremath", "lefteqn", "shoveleft", "shoveright", "Aboxed"], (1, "#1")),
    **dict.fromkeys(["boxed", "cancel", "bcancel", "xcancel", "smash", "mathclap"], (1, "#1")),
    **dict.fromkeys(["textcolor", "mathcolor", "cancelto"], (2, "#2")),
    **dict.fromkeys(["nicefrac", "sfrac", "flatfrac"], (2, r"\frac{#1}{#2}")),
    **dict.fromkeys(["color", "label", "hphantom", "vphantom", "phantom", "vspace"], (1, "")),
    "norm": (1, r"\left\|#1\right\|"),
    "pqty": (1, r"\left(#1\right)"),
    "bqty": (1, r"\left[#1\right]"),
    "Bqty": (1, r"\left\{#1\right\}"),
    "order": (1, r"\mathcal{O}(#1)"),
    "hspace": (1, r"\quad"),
    "xspace": (0, ""),
}


def fill(body: list[Token], arguments: list[list[Token]], at: Token) -> list[Token]:
    """A macro's body with its arguments put in. They keep their places; the rest is `at`'s."""
    filled: list[Token] = []
    for token in body:
        if token.text.startswith("##"):
            filled.append(at.saying(token.text[1:]))
        elif token.text[0] == "#" and token.text[1:].isdigit():
            number = int(token.text[1:])
            filled += arguments[number - 1] if 0 < number <= len(arguments) else []
        else:
            filled.append(Token(token.text, at.source, at.offset, token.final))
    return filled


def _say(text: str, at: Token, *arguments: list[Token]) -> list[Token]:
    return fill(written(text, at), list(arguments), at)


def _template(count: int, text: str) -> Command:
    def command(at: Token, stream: Stream) -> list[Token]:
        if count:
            stream.accept("*")
            stream.option()
        return _say(text, at, *(stream.argument() for _ in range(count)))

    return command


def _derivative(d: str) -> Command:
    def command(at: Token, stream: Stream) -> list[Token]:
        stream.accept("*")
        order = stream.option()
        parts = [stream.argument()]
        while stream.peek() == "{" and len(parts) < (3 if d == r"\partial" else 2):
            parts.append(stream.argument())
        if len(parts) == 3:
            return _say(rf"\frac{{{d}^2 #1}}{{{d} #2 {d} #3}}", at, *parts)
        power = f"^{{{spell(order)}}}" if order else ""
        top = parts[0] if len(parts) == 2 else []
        return _say(rf"\frac{{{d}{power} #1}}{{{d} #2{power}}}", at, top, parts[-1])

    return command


def _differential(at: Token, stream: Stream) -> list[Token]:
    order = stream.option()
    power = f"^{{{spell(order)}}}" if order else ""
    return _say(rf"\,\mathrm{{d}}{power} #1", at, stream.argument() if stream.peek() == "{" else [])


def _quantity(at: Token, stream: Stream) -> list[Token]:
    if stream.peek() == "{":
        return _say(r"\left\{#1\right\}", at, stream.argument())
    return []  # it only sizes the bracket that follows


def _evaluated(at: Token, stream: Stream) -> list[Token]:
    stream.accept("*")
    bracketed = stream.peek() in ("(", "[") and stream.take()
    return _say(r"\left[#1\right]", at, stream.until("|") if bracketed else stream.argument())


def _overlay(at: Token, stream: Stream) -> list[Token]:
    """Every slide of a frame at once."""
    stream.option("<", ">")
    return stream.argument() if stream.peek() == "{" else []


def _only(at: Token, stream: Stream) -> list[Token]:
    """What one slide shows in place of another's is left out: the last slide counts."""
    closed = not spell(stream.option("<", ">") or []).endswith("-")
    shown = stream.argument()
    return [] if closed and stream.peek() == r"\only" else shown


def _alternative(at: Token, stream: Stream) -> list[Token]:
    shown = _overlay(at, stream)
    stream.argument()
    return shown


COMMANDS: dict[str, Command] = {
    f"\\{name}": command
    for name, command in {
        **{name: _template(*template) for name, template in TEMPLATES.items()},
        **dict.fromkeys(["dv", "derivative"], _derivative(r"\mathrm{d}")),
        **dict.fromkeys(["pdv", "pderivative", "partialderivative"], _derivative(r"\partial")),
        **dict.fromkeys(["dd", "differential"], _differential),
        **dict.fromkeys(["qty", "quantity"], _quantity),
        **dict.fromkeys(["eval", "evaluated"], _evaluated),
        **dict.fromkeys(["uncover", "visible", "onslide", "alert", "action"], _overlay),
        **dict.fromkeys(["pause", "structure"], _overlay),
        "only": _only,
        "alt": _alternative,
    }.items()
}
