"""Sentences: reading one that holds formulas between dollar signs, and wording lists."""

import re
from collections.abc import Sequence

from symbolic.present.page import Prose
from symbolic.syntax import Scope, read, read_label
from symbolic.terms.nodes import Bind, Term
from symbolic.terms.outcomes import BadInput

# As in Pandoc, a lone dollar opens before a non-space and closes after one, where no digit follows.
_SPAN = re.compile(
    r"\\\$|\$\$(.+?)\$\$|\\\((.+?)\\\)|\\\[(.+?)\\\]|\$(?=\S)((?:\\.|[^$\\])+)(?<=\S)\$(?!\d)"
    r"|\$( [^$]+ )\$(?!\d)",
    re.DOTALL,
)


def prose(text: str, scope: Scope | None = None) -> Prose:
    r"""Text and terms. `\$` and a price such as $5 stay text; an unreadable formula is an error."""
    parts: list[str | Term] = []
    words, position = "", 0
    for span in _SPAN.finditer(text):
        words, position = words + text[position : span.start()], span.end()
        if span.lastindex:
            parts += [words, _formula(span[span.lastindex], scope or Scope())]
            words = ""
        else:
            words += "$"
    return tuple(part for part in (*parts, words + text[position:]) if part)


def listed(terms: Sequence[Term]) -> Prose:
    """As a sentence lists them: a, b and c. Items that have commas of their own take semicolons."""
    comma, last = ("; ", "; and ") if any(isinstance(t, Bind) for t in terms) else (", ", " and ")
    joints = ["", *[comma] * (len(terms) - 2), last]
    return tuple(part for pair in zip(joints, terms, strict=False) for part in pair if part)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _formula(text: str, scope: Scope) -> Term:
    try:
        return read(text, scope)
    except BadInput as error:
        try:
            return read_label(text, scope)
        except BadInput:
            raise error from None
