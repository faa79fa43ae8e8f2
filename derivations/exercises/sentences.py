"""A sheet's sentences. Their formulas are only shown, so more is accepted than in a key."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from symbolic.present import Prose, prose
from symbolic.syntax import Scope, symbol_name
from symbolic.terms.outcomes import BadInput

# Signs that stand between formulas, and how each is shown.
_BETWEEN = {
    ",": ", ",
    **dict.fromkeys([r"\quad", r"\qquad"], ""),
    **dict.fromkeys([r"\ldots", r"\dots", "...", "…"], "…"),
    **dict.fromkeys([r"\to", r"\rightarrow", "->", "→"], " → "),
    **dict.fromkeys([r"\pm", "±"], " ±"),
}
_SPAN = re.compile(r"(\$\$.+?\$\$|\\\(.+?\\\)|\\\[.+?\\\]|(?<!\\)\$(?!\s)[^$]+(?<!\s)\$(?!\d))")
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\.\.\.|->|.")
_APPLIED = re.compile(r"(?<![A-Za-z\\_^])([A-Za-z])(?:\\left)?\([^()+*/^-]*\)")


def paragraphs(text: str, scope: Scope) -> list[Prose]:
    return [sentence(part, scope) for part in re.split(r"\n\s*\n", text) if part]


@lru_cache(maxsize=1024)
def sentence(text: str, scope: Scope) -> Prose:
    """Text and terms. A formula that cannot be read stays as it was typed."""
    pieces = enumerate(_SPAN.split(" ".join(text.split())))
    return tuple(
        part
        for n, piece in pieces
        for part in (_span(piece, scope) if n % 2 else _read(piece, scope))
    )


def unread(text: str, scope: Scope) -> list[str]:
    """The formulas that stay as they were typed."""
    return [x for x in sentence(text, scope) if isinstance(x, str) and _SPAN.fullmatch(x)]


def _read(text: str, scope: Scope) -> Prose:
    try:
        return prose(text, scope)
    except BadInput:
        return (text,)


def _span(span: str, scope: Scope) -> Prose:
    inside = span.strip("$") if span[0] == "$" else span[2:-2]
    formula = re.sub(r"(?<!\.)[.,;]$", "", inside := inside.strip())
    # p(x) keeps its brackets, which a product would lose.
    applied = {symbol_name(name) for name in _APPLIED.findall(formula)} - scope.symbols
    scope = replace(scope, functions=scope.functions | applied)
    try:
        parts = [part for piece in _pieces(formula) for part in _piece(piece, scope)]
    except BadInput:
        return _read(span, scope)
    return tuple(filter(None, (*parts, inside[len(formula) :])))


def _piece(piece: str, scope: Scope) -> Prose:
    if piece in _BETWEEN:
        return (_BETWEEN[piece],)
    return prose(rf"\({piece}\)", scope) if piece.strip() else ()


def _pieces(formula: str) -> Iterator[str]:
    """The formula, cut at each of those signs that no bracket holds."""
    depth = start = 0
    for token in _TOKEN.finditer(formula):
        depth += (token[0][-1] in "([{") - (token[0][-1] in ")]}")
        if not depth and token[0] in _BETWEEN:
            yield from (formula[start : token.start()], token[0])
            start = token.end()
    yield formula[start:]
