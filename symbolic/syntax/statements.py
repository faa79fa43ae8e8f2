"""Reading relations, lists of them, and quantifiers."""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice
from typing import TYPE_CHECKING

from symbolic.syntax import sets
from symbolic.syntax.dots import DOTS
from symbolic.syntax.drafts import mentions
from symbolic.syntax.tokens import Token
from symbolic.syntax.vocabulary import RELATIONS
from symbolic.terms.nodes import And, Bind, Index, Member, Or, Rel, Sym, Term, Tuple

if TYPE_CHECKING:
    from symbolic.syntax.parser import Parser

_NEGATED = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_STATING = frozenset(["in", *RELATIONS])
_AFTER_A_STATEMENT = frozenset(["and", "or", "for", ",", ";", "eof", ")", "]", "}", "\\}"])


def is_statement(term: Term) -> bool:
    return isinstance(term, Rel | Member | And | Or) or isinstance(term, Bind) and term.op == "all"


def statement(p: Parser) -> Term:
    """A statement, an expression, or a list of either."""
    p.descend()
    if start := p.accept("for"):
        p.accept("all")
        said = _introduction(p)
        p.accept(":", ",", ".")
        term = _bound(p, start, "all", said, _required(p, statement))
    else:
        term = listing(p)
        if p.token.kind == "," and p.peek().kind == "for":
            p.take()
        if is_statement(term) and p.accept("for"):
            term = quantified(p, term, "all")
    p.depth -= 1
    return term


def condition(p: Parser, lists: bool = True) -> Term:
    return _required(p, statement if lists else disjunction)


def _required(p: Parser, read: Callable[[Parser], Term]) -> Term:
    start = p.token
    if not is_statement(term := read(p)):
        p.fail("Expected a statement here, such as x > 0.", start)
    return term


def quantified(p: Parser, body: Term, op: str) -> Term:
    """`body` under the quantifiers that follow `for`. The first is the outermost."""
    start = p.peek(-1)
    p.descend()
    p.accept("all")
    said = _introduction(p)
    if p.token.kind in (",", "and", "for"):
        p.accept(",", "and")
        p.accept("for")
        body = quantified(p, body, op)
    p.depth -= 1
    return _bound(p, start, op, said, body)


def _introduction(p: Parser) -> Term:
    """`k`, `k in S`, `i, j in S` or `0 < x < 1`."""
    names = []
    while p.token.kind == "name" and p.peek().kind == "," and p.peek(3).kind in (",", "in"):
        names.append(Sym(p.take().text))
        p.take()
    if p.token.kind == "name" and p.peek().kind in ("name", ":"):
        return Sym(p.take().text)
    said = relation(p)
    return And((*(_about(name, said) for name in names), said)) if names else said


def _bound(p: Parser, start: Token, op: str, said: Term, body: Term) -> Term:
    variables, domain, conditions = sets.ranging(p, start, said, None, whole=op != "all")
    if conditions:
        exceptions = [c for c in conditions if isinstance(c, Rel) and c.op in _NEGATED]
        if op != "all" or len(exceptions) < len(conditions):
            p.fail("This range cannot be read.", start)
        body = Or((*(Rel(_NEGATED[c.op], c.left, c.right) for c in exceptions), body))
    for variable in reversed(variables):
        body = Bind(op, variable, domain, body)
    return body


def listing(p: Parser) -> Term:
    """Items between commas. In `a, b > 0` the relation holds for each."""
    start = p.token
    items = [disjunction(p)]
    while _another_item(p):
        place = p.place
        item = p.dots() or disjunction(p)
        is_range = isinstance(item, Member) and p.tokens[place + 1].kind == "="
        if is_range and isinstance(item, Member) and isinstance(index := item.element, Sym):
            said = _joined(p, start, items)
            if is_statement(said) and mentions(said, index.name):
                p.descend()  # and stays down, since the tree does
                items = [Bind("all", index, item.domain, said)]
                continue
        items.append(item)
    return _joined(p, start, items)


def _another_item(p: Parser) -> bool:
    token, after = p.token, p.peek()
    if token.kind == "name":
        return token.gap == 3
    if token.kind not in (",", ";", "where") or after.kind in ("for", "row", "end"):
        return False
    before = p.peek(-1)
    is_tight = before.kind == after.kind == "number" and not (token.gap or after.gap)
    if is_tight and p.depth == 1 and ("0" in (before.text, after.text[0]) or len(after.text) == 3):
        p.fail("Write a decimal with a point, or put a space after the comma of a list.")
    p.take()
    p.accept("and", "where")
    return True


def _joined(p: Parser, start: Token, items: list[Term]) -> Term:
    if len(items) == 1:
        return items[0]
    if not any(map(is_statement, items)):
        values = p.undotted("vector", items, start)
        return Tuple(tuple(values)) if len(values) > 1 else values[0]
    parts: list[Term] = []
    waiting: list[Term] = []
    for item in items:
        if not is_statement(item):
            waiting.append(item)
            continue
        if waiting and not isinstance(item, Rel | Member | And):
            break
        if any(subject is DOTS for subject in waiting):
            match p.undotted("vector", [*waiting, _subject(item)], start):
                case [Bind(_, index, domain, body)]:
                    item, waiting = Bind("all", index, domain, _about(body, item)), []
                case _:
                    break
        if not all(isinstance(subject, Sym | Index) for subject in waiting):
            break
        if parts and _is_sandwich(parts[-1], item):
            below = parts.pop()
            assert isinstance(below, Rel)
            for subject in (below.right, *waiting, _subject(item)):
                parts.append(And((Rel(below.op, below.left, subject), _about(subject, item))))
        else:
            parts += [*(_about(subject, item) for subject in waiting), item]
        waiting = []
    if waiting:
        p.fail("This list mixes values and statements.", start)
    return And(tuple(parts)) if len(parts) > 1 else parts[0]


def _is_sandwich(first: Term, second: Term) -> bool:
    """Whether these are the two ends of `0 < a, b < 1`."""
    match first, second:
        case Rel("<" | "<=", low, Sym() as a), Rel("<" | "<=", Sym() as b, high):
            return not low.free and not high.free and a != b
    return False


def _subject(said: Term) -> Term:
    if isinstance(said, And):
        return said.parts[0].children[-1]
    return said.children[0]


def _about(subject: Term, said: Term) -> Term:
    """What `said` says, of another subject."""
    old = _subject(said) if is_statement(said) and said.children else said

    def changed(term: Term) -> Term:
        return subject if term is old else term.map(changed) if is_statement(term) else term

    return changed(said)


def disjunction(p: Parser) -> Term:
    start = p.token
    parts = [_conjunction(p)]
    while p.accept("or"):
        parts.append(_conjunction(p))
    if len(parts) == 1:
        return parts[0]
    if not all(map(is_statement, parts)):
        p.fail("'or' joins statements, not values.", start)
    return Or(tuple(parts))


def _conjunction(p: Parser) -> Term:
    start = p.token
    parts = [relation(p)]
    while p.accept("and"):
        parts.append(relation(p))
    return _joined(p, start, parts)


def relation(p: Parser) -> Term:
    """An expression, or a chain of relations."""
    if p.token.kind == "(" and p.after_bracket().kind in _AFTER_A_STATEMENT and _holds_statement(p):
        return p.enclosed(lambda: condition(p))
    left = p.expression()
    links: list[Term] = []
    while p.token.kind in RELATIONS:
        op = p.take().kind
        right = p.expression()
        if op == "=" and not links and isinstance(left, Sym) and _at_run(p):
            return Member(left, sets.listed(p, right))
        links.append(Rel(op, left, right))
        left = right
    if p.accept("in"):
        links.append(sets.membership(p, left))
    return And(tuple(links)) if len(links) > 1 else links[0] if links else left


def _holds_statement(p: Parser) -> bool:
    for kind in p.inside():
        if kind in _STATING or kind in ("and", "or"):
            return True
        if kind == "for":
            break
    return p.peek().kind == "for"


def _at_run(p: Parser) -> bool:
    """Whether `k = 1` goes on as `, 2, ..., K`."""
    if p.token.kind not in (",", "dots"):
        return False
    for token in islice(p.level(p.place), 12):
        if token.kind not in (",", "number", "name", "+", "-"):
            return token.kind == "dots"
    return False
