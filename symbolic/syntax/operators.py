"""Reading sums, products, maxima and minima over an index."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from symbolic.syntax import sets, statements, symbols
from symbolic.syntax.drafts import OpenRange, is_tag
from symbolic.syntax.tokens import Token
from symbolic.syntax.vocabulary import CLOSERS, RELATIONS
from symbolic.terms.nodes import (
    ONE,
    TRUE,
    ZERO,
    Add,
    And,
    Bind,
    Cases,
    Index,
    Interval,
    Num,
    Range,
    Rel,
    Sym,
    Term,
)

if TYPE_CHECKING:
    from symbolic.syntax.parser import Parser

_OPS = {"Sigma": "sum", "Pi": "product", "max": "max", "min": "min"}
_ENDS = frozenset(["+", "-", ",", "eof", *RELATIONS, *CLOSERS])


def big_operator(p: Parser) -> Term:
    token = p.take()
    op = _OPS.get(token.text, token.kind)
    has_head = p.token.kind == "(" and p.peek(2).kind == "="
    if p.token.kind == "(" and not has_head and {",", "for"} & {*p.inside()}:
        return p.enclosed(lambda: called(p, op))
    high = p.signed(p.script) if p.accept("^") else None
    below = _below(p) if p.accept("_") or has_head else None
    if high is None and p.accept("^"):
        high = p.signed(p.script)
    if below is None or isinstance(below, Num):
        body = p.atom() if _is_called(p, token) else p.signed(p.product)
        domain: Term = Range(below or ONE, high) if high else OpenRange(token.start)
        return Bind(op, _only_index(p, token, body), domain, body)
    indices, domain, conditions = sets.ranging(p, token, below, high, whole=True)
    body = p.signed(lambda: p.product(index=indices[0].name if len(indices) == 1 else ""))
    terms = [body]
    while op == "sum" and _goes_on(p, indices[0].name):
        terms.append(p.signed(p.product))
    body = Add(tuple(terms)) if len(terms) > 1 else body
    if conditions:
        if op not in ("sum", "product"):
            p.fail(f"A condition under {op} cannot be read.", token)
        holds = conditions[0] if len(conditions) == 1 else And(conditions)
        body = Cases((body, ZERO if op == "sum" else ONE), (holds, TRUE))
    for index in reversed(indices):
        body = Bind(op, index, domain, body)
    return body


def _goes_on(p: Parser, index: str) -> bool:
    """Whether the next term has the index as a subscript, where it would mean nothing outside."""
    if p.token.kind not in ("+", "-") or index in p.scope.symbols or index in p.scope.indices:
        return False
    end = p.place + 1
    while p.tokens[end].kind not in _ENDS:
        end = p.partners.get(end, end) + 1
    term = p.tokens[p.place + 1 : end]
    if any(t.kind in ("sum", "product", "dots", "for") or t.text in _OPS for t in term):
        return False
    return any(mark.kind == "_" and t.text == index for mark, t in pairwise(term))


def _is_called(p: Parser, token: Token) -> bool:
    """Whether a bracket is the whole body, as in `sum(x_n)/N`. In `sum(x_n - mu)^2` it is not."""
    is_word = token.text.isascii() and token.text.isalpha() and token.text not in ("Sigma", "Pi")
    if not is_word or p.token.kind != "(" or p.token.start != token.end:
        return False
    return p.after_bracket().kind != "^" or {"+", "-"}.isdisjoint(p.inside())


def _below(p: Parser) -> Term:
    if p.token.kind == "number":
        return p.script()
    if p.token.kind == "name" and p.peek().kind == "=" and not p.peek().gap:
        index = Sym(p.take().text)
        p.take()
        return Rel("=", index, p.script())
    if p.token.kind not in ("{", "(") or p.peek().kind == "tag":
        return symbols.subscript(p)[0]
    return p.enclosed(lambda: statements.listing(p))


def _only_index(p: Parser, token: Token, body: Term) -> Sym:
    """The index of a sum that names none: the one letter that the body has as a subscript."""
    subscripts = (i for term in body.walk() if isinstance(term, Index) for i in term.indices)
    letters = {i for i in subscripts if isinstance(i, Sym) and i.name in body.free}
    letters = {i for i in letters if i.name in "ijkn"} or letters
    if len(letters) != 1 or is_tag(min(letters).name):
        p.fail("Say which index this runs over.", token)
    return min(letters)


def called(p: Parser, op: str) -> Term:
    """The inside of `Sum(f, (k, 1, K))`, `sum(f, k, 1, K)` or `sum(f for k in {1..K})`."""
    body = p.expression()
    if p.accept("for"):
        return statements.quantified(p, body, op)
    p.expect(",")

    def limits() -> Term:
        index = symbols.variable(p)
        p.accept(",") or p.expect("=")
        low = p.expression()
        p.accept("dots") or p.expect(",")
        domain = (Interval if op == "integral" else Range)(low, p.expression())
        return Bind(op, index, domain, body)

    return p.enclosed(limits) if p.token.kind in ("(", "[") else limits()


def starts_afresh(p: Parser, index: str, after_density: bool) -> bool:
    """Whether another sum or product, or a prior, starts here and has no use for `index`."""
    place = p.place + (p.token.kind in ("*", "/"))
    first = p.tokens[place]
    is_prior = first.kind == "density" or (
        first.text in ("N", "p") and p.tokens[place + 1].kind == "("
    )
    if first.kind not in ("sum", "product") and not (after_density and is_prior):
        return False
    while (token := p.tokens[place]).kind not in _ENDS:
        if token.kind in ("sum", "product") and p.tokens[place + 1].kind == "_":
            below = place + 2 + (p.tokens[place + 2].kind in ("{", "("))
            if p.tokens[below].text == index:
                return True
        end = p.partners.get(place, place) + 1
        for inner in p.tokens[place:end]:
            if inner.text == index or inner.kind == "tag" and index in inner.text:
                return False
        place = end
    return True
