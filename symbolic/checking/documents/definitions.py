"""What a document says that a name stands for, and putting that in its place."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from symbolic.numeric.plan import HOLE, isolated
from symbolic.syntax.names import parts
from symbolic.terms.binding import anonymous, fresh, replace, substitute
from symbolic.terms.nodes import (
    TWO,
    Apply,
    At,
    Bind,
    Call,
    Div,
    Index,
    Neg,
    Num,
    Pow,
    Rel,
    Sym,
    Term,
    call,
)

if TYPE_CHECKING:
    from symbolic.checking.documents.statements import Statement

# p(x) and p(y) are different functions, told apart by the letters in their brackets.
OVERLOADED = frozenset(["p", "P", "q", "pi"])


@dataclass(frozen=True, eq=False)
class Definition:
    """`name` = `value`, also at other arguments and indices. Custom has no `origin`."""

    name: Term
    value: Term
    origin: Statement | None = None
    is_doubtful: bool = False  # it may have been meant otherwise

    @property
    def is_custom(self) -> bool:
        return self.origin is None and "'" not in head(self.name)

    @property
    def is_special_value(self) -> bool:
        """Like mu_0 = 0 or x = mu, which may hold for one sentence only."""
        is_bare = not self.value.free or isinstance(self.value, Sym) and not self.is_decorated
        return isinstance(self.name, Sym | Index) and is_bare

    @property
    def is_instance(self) -> bool:
        """Whether it picks one value of a variable, as a case does, or the root of an equation."""
        is_root = self.origin is not None and self.origin.above is not None
        is_plain = isinstance(self.name, Sym | Index) and not self.is_decorated
        return self.is_special_value or (is_root and is_plain)

    @property
    def is_decorated(self) -> bool:
        return isinstance(self.name, Sym) and parts(self.name.name).stem != self.name.name

    def at(self, use: Term) -> Term | None:
        """The value of `use`, if it is the name or an instance of it."""
        if use == self.name or isinstance(use, Bind) and anonymous(use) == anonymous(self.name):
            return self.value
        slots: dict[Term, Term] = {}
        if head(use) != head(self.name) or not self._fits(self.name, use, slots):
            return None
        marks = {slot: Sym(f"%slot{n}") for n, slot in enumerate(slots)}
        value = self.value
        for slot in sorted(slots, key=lambda slot: not slot.children):
            is_symbol = isinstance(slot, Sym)
            value = (
                substitute(value, {slot.name: marks[slot]})  # type: ignore[attr-defined]
                if is_symbol
                else replace(value, slot, marks[slot])
            )
        return substitute(value, {marks[slot].name: new for slot, new in slots.items()})

    def _fits(self, pattern: Term, use: Term, slots: dict[Term, Term]) -> bool:
        match pattern, use:
            case Apply(f, args, conditions), Apply(g, others, more):
                is_alike = f == g and (len(args), len(conditions)) == (len(others), len(more))
                pairs = zip(args + conditions, others + more, strict=False)
                return is_alike and all(self._fills(a, b, slots) for a, b in pairs)
            case Index(base, indices), Index(other, more):
                pairs = zip(indices, more, strict=False)
                is_alike = base == other and len(indices) == len(more)
                return is_alike and all(self._fills(a, b, slots) for a, b in pairs)
        return False

    def _fills(self, pattern: Term, use: Term, slots: dict[Term, Term]) -> bool:
        if isinstance(pattern, Rel) and isinstance(use, Rel):
            is_alike = (pattern.op, pattern.left) == (use.op, use.left)
            return is_alike and self._fills(pattern.right, use.right, slots)
        if pattern == use:
            return True
        if isinstance(pattern, Index) and isinstance(use, Index) and pattern.base == use.base:
            return self._fits(pattern, use, slots)
        if isinstance(pattern, Sym | Index) and isinstance(use, Sym | Index):
            is_whole = any(isinstance(x, Index) and x.base == pattern for x in self.value.walk())
            if is_whole or (isinstance(pattern, Index) and pattern.base == use):
                return False  # p(y) is about all the data, and p(y_i) about one point
        is_slot = isinstance(pattern, Sym | Index) and pattern.key in self.value.key
        if not is_slot or not pattern.free <= self.value.free or isinstance(use, Rel | Bind):
            return False
        if head(self.name) in OVERLOADED and use.free and _stems(use).isdisjoint(_stems(pattern)):
            return False
        return slots.setdefault(pattern, use) == use


def _stems(term: Term) -> set[str]:
    return {parts(name).stem for name in term.free}


def head(name: Term) -> str:
    """What the definitions of a name are filed under."""
    match name:
        case Sym(text) | Index(Sym(text)) | Apply(Sym(text)):
            return text
    return anonymous(name).key


def is_name(term: Term) -> bool:
    """A symbol, a component, a function known by name, or a slope that only its name can give."""
    if isinstance(term, Bind) and term.op == "derivative":
        return (
            isinstance(term.body, Apply | Sym) or isinstance(term.body, Bind) and is_name(term.body)
        )
    return isinstance(term, Sym | Index | Apply)


def named(side: Term) -> Term | None:
    """The one name in a side such as ln p(x), 1/s^2 or E[x]^2."""
    match side:
        case _ if is_name(side):
            return side
        case Call("ln", (inner,)) | Pow(inner, Num() | Neg(Num())) | Div(Num(), inner) | Neg(inner):
            return named(inner)
    return None


def solved(side: Term, value: Term) -> tuple[Term, Term] | None:
    """The name in `side`, and what `side = value` makes of it."""
    match side:
        case _ if is_name(side):
            return side, value
        case Pow(inner, Num() | Neg(Num()) as n) if named(inner):
            return solved(inner, call("sqrt", value) if n == TWO else value ** (1 / n))
        case Call(_, (inner,)) | Div(_, inner) | Neg(inner) if named(side):
            found = isolated(side.map(lambda child: HOLE if child is inner else child), value)
            return solved(inner, found) if found else None
    return None


def names(term: Term, bound: frozenset[str] = frozenset()) -> Iterator[Term]:
    """The names in a term, outermost first. The brackets of E[...] are not looked into."""
    if is_name(term) and not (isinstance(term, Sym | Index) and head(term) in bound):
        yield term
    if isinstance(term, Bind):
        is_plain_slope = term.op == "derivative" and term.domain.children[0] == term.variable
        for part in term.domain.children[is_plain_slope:]:
            yield from names(part, bound)
        yield from names(term.body, bound if is_plain_slope else bound | term.variable.free)
    elif not isinstance(term, Index):
        for child in term.children[isinstance(term, Apply) :]:
            yield from (n for n in names(child, bound) if is_name(n) and _is_reachable(term, n))


def _is_reachable(outer: Term, name: Term) -> bool:
    return not isinstance(outer, Apply) or isinstance(name, Apply)


def rewritten(term: Term, definition: Definition) -> Term:
    """Each use replaced as a reader would: a binder around it takes hold of the value's symbols."""
    if is_name(term) and (value := definition.at(term)) is not None:
        return value
    if isinstance(term, Bind) and term.variable.name == head(definition.name):
        domain = term.domain if term.op == "derivative" else rewritten(term.domain, definition)
        return Bind(term.op, term.variable, domain, term.body)
    if isinstance(term, Index | Apply) and isinstance(definition.name, Sym):
        base = term.children[0]
        return term.map(lambda child: child if child is base else rewritten(child, definition))
    return term.map(lambda child: rewritten(child, definition))


def slope_of(use: Term) -> Definition | None:
    """f''(x) as the second derivative of f."""
    match use:
        case Apply(Sym(name), (_,), ()) if "'" in name:
            x = fresh("x", use.free)
            value: Term = Apply(Sym(name.replace("'", "", 1)), (x,))
            return Definition(Apply(Sym(name), (x,)), Bind("derivative", x, At(x), value))
    return None
