"""The names that a working defines, such as E[x] or L(mu), written out where it uses them."""

import re

from symbolic.checking.deciding import is_opaque
from symbolic.numeric.plan import roles
from symbolic.terms.binding import substitute
from symbolic.terms.nodes import Apply, At, Bind, Index, Sym, Term, derivative

LIKELIHOODS = frozenset(["L", "ell"])  # a prime on any other bare name makes a new one, as in a'
ORDER = re.compile(r"\^\(([1-4])\)")  # of the derivative in M^(2)


def _is_mere_dependence(term: Apply, label: Term) -> bool:
    """The L in dL/dmu is read as L(mu), whether it was defined as L or as L(mu, sigma)."""
    if isinstance(label, Apply):
        return (
            term.function == label.function
            and set(term.args) < set(label.args)
            and not is_opaque(label)
        )
    return (
        term.function == label
        and all(isinstance(x, Sym | Index) for x in term.args)
        and not is_opaque(term)
    )


def _as_used(slot: Term, value: Term) -> Term:
    """The x of p(x) is read as the whole sample, but its formula may be for one observation."""
    match slot:
        case Bind("vector", _, _, Index(Sym(name) as x)):
            return x if name in value.free - roles([value]).vectors else slot
    return slot


def head_of(term: Term) -> str:
    """The L of L, or of L(mu)."""
    head = term.function if isinstance(term, Apply) else term
    return head.name if isinstance(head, Sym) else ""


class Names:
    def __init__(self, values: dict[Term, Term] | None = None) -> None:
        self.values = values or {}

    def define(self, label: Term, value: Term) -> None:
        self.values.pop(label, None)  # the latest is looked at first
        self.values[label] = value

    def written_out(self, term: Term) -> Term:
        """A derivative by mu does reach into the value of a name, so this captures on purpose."""
        if not self.values:
            return term
        if term in self.values:
            return self.values[term]
        for label, value in reversed(self.values.items()):
            if slope := self._slope(label, value, term):
                return slope
            if isinstance(term, Apply) and _is_mere_dependence(term, label):
                return value
            if isinstance(label, Apply | Index) and (found := self._instance(label, value, term)):
                return found
        if isinstance(term, Bind):
            if term.op == "derivative" and (body := self._quantity(term.body)):
                return Bind(term.op, term.variable, term.domain, body)
            if term.variable in self.values:
                return term
            return Bind(
                term.op, term.variable, self.written_out(term.domain), self.written_out(term.body)
            )
        return term if isinstance(term, Apply) and is_opaque(term) else term.map(self.written_out)

    def _quantity(self, term: Term) -> Term | None:
        """The H of dH/dmu is H[x], if no other H is defined."""
        if not isinstance(term, Apply) or term.conditions or term in self.values:
            return None
        alike = [x for x in self.values if isinstance(x, Apply) and x.function == term.function]
        return self.values[alike[0]] if len(alike) == 1 and is_opaque(alike[0]) else None

    def _slope(self, label: Term, value: Term, term: Term) -> Term | None:
        """M''(0), L'(mu) or L', where M(t), L(mu; x) or L is defined."""
        name, primed = head_of(label), head_of(term)
        if order := ORDER.search(primed):
            primed = ORDER.sub("'" * int(order[1]), primed)
        if not name or primed == name or primed.replace("'", "") != name:
            return None
        ours, theirs = (x.args[:1] if isinstance(x, Apply) else () for x in (label, term))
        if name in LIKELIHOODS and not (ours or theirs):
            used = roles([value])
            ours = tuple(map(Sym, value.free - used.vectors - used.sizes))
        match ours or theirs, theirs or ours:
            case (Sym() as t,), (point,) if t.name in value.free:
                for _ in range(primed.count("'") - 1):
                    value = derivative(value, t)
                return Bind("derivative", t, At(self.written_out(point)), value)
        return None

    def _instance(self, label: Apply | Index, value: Term, term: Term) -> Term | None:
        head, *slots = (_as_used(part, value) for part in label.children)
        if any(slot in self.values for slot in slots):
            return None  # L(thetahat) is the value at one point
        if isinstance(label, Apply):
            is_formula = all(isinstance(x, Sym) and x.name in value.free for x in slots)
            # From p(x) one knows p(1), but p(mu) is another function.
            if is_opaque(label) and not (is_formula and term.free <= head.free and term.children):
                return None
        if term == head and isinstance(label, Apply):
            return value
        if (
            type(term) is not type(label)
            or term.children[0] != head
            or len(term.children) != len(label.children)
        ):
            return None
        pairs = zip(slots, term.children[1:], strict=True)
        named = {slot.name: self.written_out(x) for slot, x in pairs if isinstance(slot, Sym)}
        return substitute(value, named) if len(named) == len(slots) else None
