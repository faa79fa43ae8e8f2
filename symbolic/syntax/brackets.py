"""Reading what stands in brackets: a group, a list, a condition, a vector or a table of cases."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symbolic.syntax import calculus, functions, statements, symbols
from symbolic.syntax.dots import DOTS
from symbolic.syntax.vectors import is_vector
from symbolic.syntax.vocabulary import RELATIONS
from symbolic.terms.nodes import (
    ONE,
    TRUE,
    Apply,
    Bind,
    Cases,
    Div,
    Index,
    Range,
    Sym,
    Term,
    Tuple,
    call,
)

if TYPE_CHECKING:
    from symbolic.syntax.parser import Parser

_FENCES = {"(|": "abs", "⌊": "floor", "⌈": "ceil"}
_BESIDE_A_LIST = frozenset(["eof", ",", ";", "(", ")", "{", "}", "and", "_", *RELATIONS])


def group(p: Parser) -> Term:
    term = p.expression()
    if p.accept("choose"):
        return functions.chosen(p, term)
    return Div(term, p.expression()) if p.accept("over") else term


def bracket(p: Parser) -> Term:
    opener, before = p.token, p.peek(-1)
    inside = p.inside()
    if opener.kind == "\\{" and inside == ["begin"]:
        return p.enclosed(lambda: table(p))
    if opener.kind == "{" and not inside:
        if p.peek(2).kind in ("^", "_") and (chosen := _combinations(p)):
            return chosen
        p.fail("These braces are empty.")
    if opener.kind == "[" and not {"in", *RELATIONS}.isdisjoint(inside):
        return call("indicator", p.enclosed(lambda: statements.condition(p)))
    if "for" in inside:
        term = p.enclosed(lambda: _comprehension(p))
    elif "," in inside:
        term = p.enclosed(lambda: _list(p))
        if not p.in_arguments and not {before.kind, p.token.kind} <= _BESIDE_A_LIST:
            p.fail("A list of values cannot be part of a formula.", opener)
    else:
        term = p.enclosed(lambda: group(p))
    if p.token.kind == "^" and opener.kind == "[" and p.after_script().kind == "_":
        return calculus.between(p, term)
    if p.token.kind != "_":
        return term
    if opener.kind == "{" and isinstance(term, Sym) or is_vector(term):
        p.take()
        return Index(term, symbols.subscript(p))
    if opener.kind == "(" and p.peek(3).kind == "=" and p.peek(4).text == "1":
        return _indexed_vector(p, term)
    return calculus.between(p, term)


def _combinations(p: Parser) -> Term | None:
    """The binomial coefficient as `{}^N C_m`."""
    place = p.place
    p.move_to(place + 3)
    whole = p.script()
    if p.token.text == "C" and p.peek().kind == "_":
        p.move_to(p.place + 2)
        return call("binomial", whole, p.script())
    p.move_to(place)
    return None


def _indexed_vector(p: Parser, body: Term) -> Term:
    """The limits of `(body)_{k=1}^K`."""
    start = p.take()
    index, low = calculus.point(p)
    p.expect("^")
    if index is None or low != ONE:
        p.fail("The components of a vector are counted from 1.", start)
    return Bind("vector", index, Range(ONE, p.script()), body)


def _list(p: Parser) -> Term:
    start = p.token
    items = [p.expression()]
    while p.accept(","):
        items.append(p.dots() or p.expression())
    if not any(item is DOTS for item in items):
        return Tuple(tuple(items))
    vector, *others = p.undotted("vector", items, start)
    if others:
        p.fail("The pattern that these dots continue is not clear.", start)
    return vector


def _comprehension(p: Parser) -> Term:
    body = p.expression()
    start = p.expect("for")
    vector = statements.quantified(p, body, "vector")
    if not (isinstance(vector, Bind) and vector.op == "vector" and vector.body is body):
        p.fail("A vector has one index, with a range.", start)
    return vector


def fenced(p: Parser) -> Term:
    kind = p.token.kind
    term = p.enclosed(p.expression)
    return Apply(Sym("E"), (term,)) if kind == "⟨" else call(_FENCES[kind], term)


def bars(p: Parser) -> Term:
    opener = p.take()
    outer, p.bar_ends = p.bar_ends, True
    term = p.expression()
    p.bar_ends = outer
    if not p.accept("|"):
        p.fail("This bar is never closed.", opener)
    return call("abs", term)


def typed_cases(p: Parser) -> Term:
    p.take()
    if p.token.kind != "(":
        p.fail("Expected the cases here, in brackets.")
    return p.enclosed(lambda: _cases(p, (",", ";")))


def table(p: Parser) -> Term:
    if p.token.text == "pmatrix":
        return p.enclosed(lambda: _column(p))
    if "cases" not in p.token.text and p.peek(-1).kind != "\\{":
        p.fail("A matrix cannot be read.")
    return p.enclosed(lambda: _cases(p, ("row",)))


def _column(p: Parser) -> Term:
    """A column of two, which is how some write a binomial coefficient."""
    above = p.expression()
    if not p.accept("row"):
        p.fail("A matrix cannot be read.")
    return call("binomial", above, p.expression())


def _cases(p: Parser, separators: tuple[str, ...]) -> Term:
    values: list[Term] = []
    conditions: list[Term] = []
    punctuation = {",", ".", ";", ":", "&"} - set(separators)
    while True:
        values.append(p.expression())
        while p.accept(*punctuation):
            pass
        if p.accept("otherwise"):
            conditions.append(TRUE)
        else:
            p.accept("if", "for")
            conditions.append(statements.condition(p, lists="row" in separators))
        while p.accept(*punctuation):
            pass
        if not p.accept(*separators) or p.token.kind == "end":
            return Cases(tuple(values), tuple(conditions))
