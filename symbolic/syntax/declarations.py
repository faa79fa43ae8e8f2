"""What a given says about names: that one is a function, a symbol, or a kind of number."""

import re
from dataclasses import replace

from symbolic.syntax.reading import Source
from symbolic.syntax.scope import Scope
from symbolic.syntax.vocabulary import ENGLISH, RELATIONS
from symbolic.terms.nodes import And, Const, Member, Rel, Term

_KINDS = {
    "integer": "in ZZ",
    "positive integer": "in NN",
    "natural": "in NN",
    "nonnegative integer": "in NN_0",
    "real": "in RR",
    "positive": "> 0",
    "positive real": "> 0",
    "nonnegative": ">= 0",
    "nonnegative real": ">= 0",
    "negative": "< 0",
}
_IN_WORDS = re.compile(
    rf"(?:\\text\{{ ?| )(?:is |are )?(?:an? )?({'|'.join(_KINDS)})(?: number)?s? ?\}}?\.?$"
)
_BUILT_IN = frozenset(["Gamma", "gamma", "B", "beta", "psi", "zeta", "E"])
_BEFORE_A_SUBJECT = frozenset([":", ",", "and", *RELATIONS])


def in_symbols(text: str) -> str:
    """A given that ends in words, as in `N is a positive integer`, with a set in their place."""
    found = _IN_WORDS.search(text := text.replace("non-negative", "nonnegative"))
    return f"{text[: found.start()]} {_KINDS[found[1]]}" if found else text


def with_functions(scope: Scope, sources: list[Source]) -> Scope:
    """`f(x) = ...` and `h(x) >= 0` declare functions."""
    names = set()
    for source in sources:
        kinds = [",", *(token.kind for token in source.tokens), ""]
        for place, token in enumerate(source.tokens, 1):
            if (
                kinds[place : place + 2] != ["name", "("]
                or kinds[place - 1] not in _BEFORE_A_SUBJECT
            ):
                continue
            end = place + 2
            while kinds[end] in ("name", ",", "_", "number"):
                end += 1
            if kinds[end] == ")" and kinds[end + 1] in ("in", *RELATIONS):
                names.add(token.text)
    names -= _BUILT_IN | scope.symbols
    return replace(scope, functions=frozenset(scope.functions) | names) if names else scope


def with_names(scope: Scope, sources: list[Source], drafts: list[Term]) -> Scope:
    """`0 < pi < 1` makes pi a symbol, and `rate > 0` makes a name of a word."""
    names = {name for draft in drafts for name in _declared_constants(draft)}
    letters = {name for draft in drafts for name in draft.free}
    for source in sources:
        kinds = [",", *(token.kind for token in source.tokens), ","]
        for token, before, after in zip(source.tokens, kinds, kinds[2:], strict=False):
            if token.kind != "word" or token.text in ENGLISH or letters.issuperset(token.text):
                continue
            if {before, after} <= {*RELATIONS, "in", ","} and len(kinds) > 3:
                names.add(token.text)
    return replace(scope, symbols=frozenset(scope.symbols) | names)


def _declared_constants(draft: Term) -> list[str]:
    match draft:
        case And(parts):
            return [name for part in parts for name in _declared_constants(part)]
        case Rel("=", Const("e" | "pi" as name)) | Member(Const("e" | "pi" as name)):
            return [name]
        case Rel() if not draft.free:
            return [s.name for s in draft.children if isinstance(s, Const) and s.name != "oo"]
    return []
