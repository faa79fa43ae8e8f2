"""The names that a working defines, such as E[x] or L(mu), written out where it uses them."""

from symbolic.checking.deciding import is_opaque
from symbolic.terms.binding import substitute
from symbolic.terms.nodes import Apply, At, Bind, Index, Sym, Term, derivative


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


class Names:
    def __init__(self, values: dict[Term, Term] | None = None) -> None:
        self.values = values or {}

    def define(self, label: Term, value: Term) -> None:
        self.values[label] = value

    def written_out(self, term: Term) -> Term:
        """A derivative by mu does reach into the value of a name, so this captures on purpose."""
        if not self.values:
            return term
        if term in self.values:
            return self.values[term]
        for label, value in self.values.items():
            if isinstance(term, Apply) and _is_mere_dependence(term, label):
                return value
            if isinstance(label, Apply | Index) and (found := self._instance(label, value, term)):
                return found
        if isinstance(term, Bind):
            if term.variable in self.values:
                return term
            return Bind(
                term.op, term.variable, self.written_out(term.domain), self.written_out(term.body)
            )
        return term if isinstance(term, Apply) and is_opaque(term) else term.map(self.written_out)

    def _slope(self, label: Apply, value: Term, term: Term) -> Term | None:
        """M''(0), where M(t) is defined."""
        match label, term:
            case Apply(Sym(name), (Sym() as t,), ()), Apply(Sym(primed), (point,), ()):
                if primed != name == primed.rstrip("'"):
                    for _ in range(len(primed) - len(name) - 1):
                        value = derivative(value, t)
                    return Bind("derivative", t, At(self.written_out(point)), value)
        return None

    def _instance(self, label: Apply | Index, value: Term, term: Term) -> Term | None:
        head, *slots = label.children
        if isinstance(label, Apply) and is_opaque(label):
            return None
        if isinstance(label, Apply) and (slope := self._slope(label, value, term)):
            return slope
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
